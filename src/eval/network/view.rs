//! The board as one side sees it, which gives each piece its feature.

use crate::chess::{Color, Piece, Square};
use crate::personality::KingBuckets;
use crate::personality::network::FEATURES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    color: Color,
    /// Turns a square upside down for Black, and from right to left if the view is mirrored.
    flip: usize,
    bucket: usize,
}

impl View {
    #[inline(always)]
    pub fn new(color: Color, king: Square, mirrored: bool) -> Self {
        let flip = 56 * color.index() + 7 * usize::from(mirrored && king.file() >= 4);
        Self { color, flip, bucket: 0 }
    }

    /// The view of a network with king buckets.
    #[inline(always)]
    pub fn bucketed(color: Color, king: Square, mirrored: bool, buckets: &KingBuckets) -> Self {
        let view = Self::new(color, king, mirrored);
        Self { bucket: buckets.of(view.square(king)), ..view }
    }

    #[inline(always)]
    pub fn bucket(self) -> usize {
        self.bucket
    }

    /// A number for the bucket and the mirroring. While it stays the same, so do a side's features.
    #[inline(always)]
    pub fn frame(self) -> u8 {
        2 * self.bucket as u8 + u8::from(self.is_mirrored())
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
        FEATURES * self.bucket + 64 * plane(self.color, piece) + self.square(square)
    }
}

/// The features come in planes of 64 squares: six for one's own pieces, and six for the enemy's.
#[inline(always)]
pub fn plane(viewer: Color, piece: Piece) -> usize {
    6 * usize::from(piece.color() != viewer) + piece.kind().index()
}
