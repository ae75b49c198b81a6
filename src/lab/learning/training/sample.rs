//! One position and its target, in 32 bytes.

use arrayvec::ArrayVec;
use darkswitch::chess::{Bitboard, Color, Piece, PieceKind, Position, Score, Square};
use darkswitch::eval::network::View;

pub const SAMPLE_BYTES: usize = 32;
/// The score that is worth odds of e to 1.
pub const SIGMOID_SCALE: f32 = 200.0;

/// The occupied squares, four bits for each piece, the target, the base score, the kings' squares,
/// and the side to move.
#[derive(Clone, Copy)]
pub struct Sample<'a>(pub &'a [u8; SAMPLE_BYTES]);

/// The rows of the input weights that one side's view adds up.
pub type Features = ArrayVec<u16, 32>;

/// The expected result for a score, from 0 to 1.
#[inline(always)]
pub fn expected_result(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / SIGMOID_SCALE).exp())
}

impl Sample<'_> {
    /// `target` and `base` are for the side to move.
    pub fn pack(position: &Position, target: f32, base: Score) -> [u8; SAMPLE_BYTES] {
        let (mut bytes, us) = ([0; SAMPLE_BYTES], position.side_to_move());
        bytes[..8].copy_from_slice(&position.occupied().0.to_le_bytes());
        for (index, (piece, _)) in position.placement().enumerate() {
            bytes[8 + index / 2] |= (piece.index() as u8) << (4 * (index % 2));
        }
        bytes[24..26]
            .copy_from_slice(&((target * f32::from(u16::MAX)).round() as u16).to_le_bytes());
        bytes[26..28].copy_from_slice(&(base.0 as i16).to_le_bytes());
        bytes[28..31].copy_from_slice(&[
            position.king(us) as u8,
            position.king(!us) as u8,
            us as u8,
        ]);
        bytes
    }

    #[inline(always)]
    pub fn target(self) -> f32 {
        f32::from(u16::from_le_bytes([self.0[24], self.0[25]])) / f32::from(u16::MAX)
    }

    /// The score that the network's is added to.
    #[inline(always)]
    pub fn base(self) -> f32 {
        i16::from_le_bytes([self.0[26], self.0[27]]).into()
    }

    /// For the side to move, and for the other.
    #[inline(always)]
    pub fn features(self, mirrored: bool) -> [Features; 2] {
        let us = Color::from_white(self.0[30] == 0);
        let view = |color, king: u8| View::new(color, Square::from_index(king.into()), mirrored);
        let (ours, theirs) = (view(us, self.0[28]), view(!us, self.0[29]));
        let occupied = Bitboard(u64::from_le_bytes(*self.0.first_chunk().expect("eight bytes")));
        let mut codes = u128::from_le_bytes(*self.0[8..].first_chunk().expect("sixteen bytes"));
        let mut features = [Features::new(), Features::new()];
        for square in occupied.into_iter().take(32) {
            let kind = PieceKind::ALL[(codes as usize >> 1 & 7).min(5)];
            let piece = Piece::new(Color::from_white(codes & 1 == 0), kind);
            features[0].push(ours.feature(piece, square) as u16);
            features[1].push(theirs.feature(piece, square) as u16);
            codes >>= 4;
        }
        features
    }
}
