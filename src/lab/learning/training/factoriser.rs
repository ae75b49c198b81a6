//! The factoriser: rows of weights that several features share while they are trained.
//!
//! A knight on d5 is much like one on e5 or d6. So a feature's row is the sum of a part of its own
//! and of its factors: the rows for that piece's rank, file and square colour. What one square
//! learns then helps its neighbours. With king buckets a fourth factor, the row for the piece on
//! its square, is shared by all buckets. The file keeps only the sums, so the engine pays nothing.

use darkswitch::chess::Piece;
use darkswitch::personality::network::{FEATURES, Shape};

const ROWS_PER_PIECE: usize = 8 + 8 + 2;
const LINE_FACTORS: usize = Piece::COUNT * ROWS_PER_PIECE;

/// The number of shared weights.
pub fn size(shape: Shape) -> usize {
    (LINE_FACTORS + if shape.inputs() > FEATURES { FEATURES } else { 0 }) * shape.hidden
}

/// Where the factors of a piece on a square begin, in a list of `size` weights.
#[inline(always)]
fn factors_of(feature: usize, hidden: usize, size: usize) -> impl Iterator<Item = usize> {
    let (piece, rank, file) = (feature / 64, feature / 8 % 8, feature % 8);
    let lines = [rank, 8 + file, 16 + (rank + file) % 2].map(|row| piece * ROWS_PER_PIECE + row);
    let rows = lines.into_iter().chain([LINE_FACTORS + feature]);
    rows.map(move |row| row * hidden).filter(move |&start| start < size)
}

/// Sets `sum` to that of a feature's factors.
#[inline(always)]
pub fn shared_part(factors: &[f32], feature: usize, sum: &mut [f32]) {
    sum.fill(0.0);
    for start in factors_of(feature, sum.len(), factors.len()) {
        add(sum, &factors[start..]);
    }
}

/// A factor's gradient is the sum of those of the rows that share it.
#[inline(always)]
pub fn gather(rows: &[f32], hidden: usize, factors: &mut [f32]) {
    let mut sum = vec![0.0; hidden];
    for feature in 0..FEATURES {
        sum.fill(0.0);
        for bucket in rows.chunks_exact(FEATURES * hidden) {
            add(&mut sum, &bucket[feature * hidden..]);
        }
        for start in factors_of(feature, hidden, factors.len()) {
            add(&mut factors[start..], &sum);
        }
    }
}

#[inline(always)]
fn add(sum: &mut [f32], row: &[f32]) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
}
