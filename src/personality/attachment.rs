//! The files that keys name.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::network::ALIGNMENT;

/// A file's bytes, not its place, are part of the personality.
pub struct Attachment {
    /// An absolute path, or `shipped:` and a path inside `personalities/`.
    pub path: PathBuf,
    pub bytes: &'static [u8],
}

impl Attachment {
    /// A program keeps one aligned copy of each file to its end, for all its engines and threads.
    pub fn new(path: PathBuf, bytes: &[u8]) -> Self {
        static KEPT: Mutex<Vec<&[u8]>> = Mutex::new(Vec::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes = kept.iter().copied().find(|other| *other == bytes).unwrap_or_else(|| {
            let room = vec![0; bytes.len() + ALIGNMENT].leak();
            let start = room.as_ptr().align_offset(ALIGNMENT);
            let copy = &mut room[start..][..bytes.len()];
            copy.copy_from_slice(bytes);
            kept.push(copy);
            kept[kept.len() - 1]
        });
        Self { path, bytes }
    }
}

impl PartialEq for Attachment {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.bytes, other.bytes) || self.bytes == other.bytes
    }
}

impl Eq for Attachment {}

impl fmt::Debug for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path.fmt(f)
    }
}
