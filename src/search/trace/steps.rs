//! A running hash of a search's steps, by which two searches are compared without storing either.
//!
//! A step is the start of a visit, with its move, window and depth, or its end, with its score.

use crate::search::Signals;

/// Asks for the hash after every `stride` steps, once `skipped` steps have passed. The search is
/// stopped when it has given `wanted` hashes.
#[derive(Clone, Copy, Default)]
pub struct Sampling {
    pub skipped: u64,
    pub stride: u64,
    pub wanted: usize,
}

pub struct Steps {
    count: u64,
    hash: u64,
    sampling: Sampling,
    next_sample: u64,
    samples: Vec<u64>,
    signals: Signals,
}

impl Steps {
    pub fn new(sampling: Sampling, signals: &Signals) -> Self {
        let next_sample = sampling.skipped + sampling.stride;
        let signals = signals.clone();
        Self { count: 0, hash: 0, sampling, next_sample, samples: Vec::new(), signals }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn take(&mut self, facts: &[i32]) {
        for &fact in facts.iter().chain(&[facts.len() as i32]) {
            let mixed = self.hash.rotate_left(23) ^ u64::from(fact.cast_unsigned());
            self.hash = mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        self.count += 1;
        if self.count == self.next_sample && self.samples.len() < self.sampling.wanted {
            self.samples.push(self.hash);
            self.next_sample += self.sampling.stride;
            if self.samples.len() == self.sampling.wanted {
                self.signals.stop();
            }
        }
    }

    /// A search that ends before all samples are taken adds its last hash.
    pub fn finish(mut self) -> Vec<u64> {
        if self.samples.len() < self.sampling.wanted {
            self.samples.push(self.hash);
        }
        self.samples
    }
}
