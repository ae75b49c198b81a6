//! Counts the repeats in a stream of hashes, in bounded memory.

use std::collections::BTreeMap;

use darkswitch::chess::Rng;

const KEPT: usize = 2048;

/// Keeps only the smallest hashes, each with its full count: a fair sample of the distinct ones.
#[derive(Default)]
pub struct Repeats {
    smallest: BTreeMap<u64, u64>,
    sampled: bool,
}

impl Repeats {
    /// Counts an item that the two players had between them.
    pub fn add(&mut self, hash: u64, [a, b]: [usize; 2]) {
        let mixed = Rng::new(hash ^ ((a as u64) << 32 | b as u64)).next_u64();
        *self.smallest.entry(mixed).or_default() += 1;
        if self.smallest.len() > KEPT {
            self.smallest.pop_last();
            self.sampled = true;
        }
    }

    /// The share of items that had been seen before.
    pub fn share(&self) -> f64 {
        let total: u64 = self.smallest.values().sum();
        (total - self.smallest.len() as u64) as f64 / total.max(1) as f64
    }

    pub fn is_exact(&self) -> bool {
        !self.sampled
    }
}
