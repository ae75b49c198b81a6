//! The factoriser: rows of weights that the squares of one piece share while they are trained.
//!
//! A knight on d5 is much like one on e5 or d6. So a feature's row is the sum of a part of its own
//! and of its factors: the rows for that piece's rank, file and square colour. What one square
//! learns then helps its neighbours. The file keeps only the sums, so the engine pays nothing.

use darkswitch::chess::Piece;

const ROWS_PER_PIECE: usize = 8 + 8 + 2;
pub const FACTORS: usize = Piece::COUNT * ROWS_PER_PIECE;

#[inline(always)]
fn factors_of(feature: usize) -> [usize; 3] {
    let (piece, rank, file) = (feature / 64, feature / 8 % 8, feature % 8);
    [rank, 8 + file, 16 + (rank + file) % 2].map(|row| piece * ROWS_PER_PIECE + row)
}

/// Adds each feature's factors to its row, or with a `sign` of -1 takes them out.
#[inline(always)]
pub fn spread(factors: &[f32], sign: f32, features: &mut [f32]) {
    let hidden = factors.len() / FACTORS;
    for (feature, row) in features.chunks_exact_mut(hidden).enumerate() {
        for factor in factors_of(feature) {
            let shared = &factors[factor * hidden..][..hidden];
            row.iter_mut().zip(shared).for_each(|(sum, shared)| *sum += sign * shared);
        }
    }
}

/// A factor's gradient is the sum of those of the features that share it.
#[inline(always)]
pub fn gather(features: &[f32], factors: &mut [f32]) {
    let hidden = factors.len() / FACTORS;
    for (feature, row) in features.chunks_exact(hidden).enumerate() {
        for factor in factors_of(feature) {
            let shared = &mut factors[factor * hidden..][..hidden];
            shared.iter_mut().zip(row).for_each(|(sum, slope)| *sum += slope);
        }
    }
}
