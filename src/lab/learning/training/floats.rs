//! A list of floats that begins on a cache line, so that no vector load straddles two lines.

use std::ops::{Deref, DerefMut};

const LINE_BYTES: usize = 64;

pub struct Floats {
    store: Vec<f32>,
    start: usize,
}

impl Floats {
    pub fn zeros(length: usize) -> Self {
        let mut store = vec![0.0; length + LINE_BYTES / size_of::<f32>()];
        let start = store.as_ptr().align_offset(LINE_BYTES);
        store.truncate(start + length);
        Self { store, start }
    }
}

impl FromIterator<f32> for Floats {
    fn from_iter<I: IntoIterator<Item = f32>>(numbers: I) -> Self {
        let numbers = Vec::from_iter(numbers);
        let mut floats = Self::zeros(numbers.len());
        floats.copy_from_slice(&numbers);
        floats
    }
}

impl Clone for Floats {
    fn clone(&self) -> Self {
        self.iter().copied().collect()
    }
}

impl Deref for Floats {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.store[self.start..]
    }
}

impl DerefMut for Floats {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.store[self.start..]
    }
}
