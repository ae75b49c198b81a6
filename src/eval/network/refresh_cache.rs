//! The sums that each side last had in each frame. A king that returns to a bucket finds most
//! pieces where they were, so only the difference is applied.

use super::View;
use super::weights::InputWeights;
use crate::chess::{Bitboard, Color, Piece, PieceKind, Position};

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Entry<const HIDDEN: usize> {
    sums: [i16; HIDDEN],
    /// The squares of each piece that the sums stand for.
    pieces: [Bitboard; Piece::COUNT],
}

/// For each frame, White's entry and Black's. It is empty without king buckets.
pub struct RefreshCache<const HIDDEN: usize>(Box<[[Entry<HIDDEN>; 2]]>);

impl<const HIDDEN: usize> RefreshCache<HIDDEN> {
    pub fn new<const KING_BUCKETS: usize>(weights: &InputWeights<HIDDEN, KING_BUCKETS>) -> Self {
        let empty_board = Entry { sums: *weights.biases, pieces: [Bitboard(0); Piece::COUNT] };
        let frames = if KING_BUCKETS == 1 { 0 } else { 2 * KING_BUCKETS };
        Self(vec![[empty_board; 2]; frames].into())
    }

    /// The accumulator of `position` in `view`.
    #[inline(always)]
    pub fn sums<const KING_BUCKETS: usize>(
        &mut self,
        weights: &InputWeights<HIDDEN, KING_BUCKETS>,
        position: &Position,
        view: View,
    ) -> &[i16; HIDDEN] {
        let Entry { sums, pieces } = &mut self.0[usize::from(view.frame())][view.color().index()];
        for color in Color::ALL {
            for kind in PieceKind::ALL {
                let piece = Piece::new(color, kind);
                let now = position.pieces(color, kind);
                let before = std::mem::replace(&mut pieces[piece.index()], now);
                for square in now & !before {
                    let row = sums.iter_mut().zip(weights.row(view, piece, square));
                    row.for_each(|(sum, weight)| *sum = sum.wrapping_add(*weight));
                }
                for square in before & !now {
                    let row = sums.iter_mut().zip(weights.row(view, piece, square));
                    row.for_each(|(sum, weight)| *sum = sum.wrapping_sub(*weight));
                }
            }
        }
        sums
    }
}
