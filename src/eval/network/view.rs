//! The board as one side sees it, which gives each piece its feature.

use crate::chess::{Color, Piece, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    color: Color,
    /// Turns a square upside down for Black, and from right to left if the view is mirrored.
    flip: usize,
}

impl View {
    #[inline(always)]
    pub fn new(color: Color, king: Square, mirrored: bool) -> Self {
        Self { color, flip: 56 * color.index() + 7 * usize::from(mirrored && king.file() >= 4) }
    }

    #[inline(always)]
    pub fn feature(self, piece: Piece, square: Square) -> usize {
        let is_enemy = piece.color() != self.color;
        384 * usize::from(is_enemy) + 64 * piece.kind().index() + (square.index() ^ self.flip) % 64
    }
}
