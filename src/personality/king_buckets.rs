//! Which set of a network's input weights a side uses, by the square of its own king.

use std::fmt;

use super::error::excerpt;

/// The bucket of each square from a1 on, as the king's own side sees the board. A mirrored layout
/// lists only files a to d, as in bullet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KingBuckets {
    buckets: [u8; 64],
    /// How many squares a rank lists.
    files: u8,
}

impl KingBuckets {
    pub const MAX: usize = 64;
    /// One bucket for every square.
    pub const NONE: Self = Self { buckets: [0; 64], files: 8 };

    /// Reads numbers with commas or spaces between them. No numbers at all stand for `NONE`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let bucket = |word: &str| {
            let bucket = word.parse().ok().filter(|&bucket: &u8| usize::from(bucket) < Self::MAX);
            bucket.ok_or_else(|| {
                format!("`{}` is not a bucket from 0 to {}", excerpt(word), Self::MAX - 1)
            })
        };
        let words = text.split(',').flat_map(str::split_whitespace);
        let listed = words.map(bucket).collect::<Result<Vec<u8>, _>>()?;
        if ![0, 32, 64].contains(&listed.len()) {
            return Err(format!(
                "it lists {} squares, where a mirrored network has 32 and any other has 64",
                listed.len()
            ));
        }
        let mut buckets = [0; 64];
        buckets[..listed.len()].copy_from_slice(&listed);
        let layout = Self { buckets, files: (listed.len() / 8) as u8 };
        Ok(if layout.count() == 1 { Self::NONE } else { layout })
    }

    /// The number of sets of input weights.
    pub fn count(&self) -> usize {
        1 + usize::from(self.buckets.into_iter().fold(0, u8::max))
    }

    /// The bucket for a king on `square` of its own view, which is mirrored if the network is.
    #[inline(always)]
    pub fn of(&self, square: usize) -> usize {
        self.buckets[(square / 8 * usize::from(self.files) + square % 8) % 64].into()
    }

    /// Refuses a layout of the whole board for a mirrored network, or of half of it for another.
    pub fn check(&self, mirrored: bool) -> Result<(), String> {
        match (self.files, mirrored) {
            _ if *self == Self::NONE => Ok(()),
            (8, true) => {
                Err("it lists 64 squares, but a mirrored network has 32: files a to d".into())
            }
            (4, false) => {
                Err("it lists 32 squares, but a network that is not mirrored has 64".into())
            }
            _ => Ok(()),
        }
    }
}

/// The one spelling that is hashed and stored.
impl fmt::Display for KingBuckets {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let squares = if *self == Self::NONE { 0 } else { 8 * usize::from(self.files) };
        f.write_str(&Vec::from_iter(self.buckets[..squares].iter().map(u8::to_string)).join(","))
    }
}
