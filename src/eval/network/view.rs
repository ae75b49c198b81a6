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
    pub fn color(self) -> Color {
        self.color
    }

    #[inline(always)]
    pub fn is_mirrored(self) -> bool {
        self.flip & 1 != 0
    }

    #[inline(always)]
    pub fn square(self, square: Square) -> usize {
        (square.index() ^ self.flip) % 64
    }

    #[inline(always)]
    pub fn feature(self, piece: Piece, square: Square) -> usize {
        64 * plane(self.color, piece) + self.square(square)
    }
}

/// The features come in planes of 64 squares: six for one's own pieces, and six for the enemy's.
#[inline(always)]
pub fn plane(viewer: Color, piece: Piece) -> usize {
    6 * usize::from(piece.color() != viewer) + piece.kind().index()
}
