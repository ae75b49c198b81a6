//! One position and its target, in 40 bytes.

use darkswitch::chess::{Bitboard, Color, Piece, PieceKind, Position, Score, Square};
use darkswitch::eval::network::View;
use darkswitch::personality::network::Shape;

/// The score that is worth odds of e to 1.
pub const SIGMOID_SCALE: f32 = 200.0;

/// The pieces as four bitboards, so that two placements are compared in a few instructions. The
/// first holds Black's pieces, and the others the bits of a piece's kind, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement([u64; 4]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub placement: Placement,
    target: u16,
    base: i16,
    kings: [Square; 2],
    pub mover: Color,
}

/// The expected result for a score, from 0 to 1.
#[inline(always)]
pub fn expected_result(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / SIGMOID_SCALE).exp())
}

impl Placement {
    pub const EMPTY: Self = Self([0; 4]);

    #[inline(always)]
    fn of(position: &Position) -> Self {
        let [pawns, knights, bishops, rooks, queens, kings] =
            PieceKind::ALL.map(|kind| position.by_kind(kind).0);
        let black = position.by_color(Color::Black).0;
        Self([black, pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings])
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        Bitboard(self.0[1] | self.0[2] | self.0[3])
    }

    /// The squares that do not hold the same in both.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> Bitboard {
        Bitboard((0..4).fold(0, |squares, plane| squares | self.0[plane] ^ other.0[plane]))
    }

    /// `square` must be occupied.
    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Piece {
        let bit = |plane: usize| (self.0[plane] >> square.index() & 1) as usize;
        let kind = bit(1) + 2 * bit(2) + 4 * bit(3) - 1;
        Piece::new(Color::from_white(bit(0) == 0), PieceKind::ALL[kind])
    }
}

impl Sample {
    /// `base` is for the side to move.
    #[inline(always)]
    pub fn new(position: &Position, base: Score) -> Self {
        Self {
            placement: Placement::of(position),
            target: 0,
            base: base.0 as i16,
            kings: Color::ALL.map(|color| position.king(color)),
            mover: position.side_to_move(),
        }
    }

    pub fn set_target(&mut self, for_white: f32) {
        let target = if self.mover == Color::White { for_white } else { 1.0 - for_white };
        self.target = (target * f32::from(u16::MAX) + 0.5) as u16;
    }

    /// For the side to move.
    #[inline(always)]
    pub fn target(&self) -> f32 {
        f32::from(self.target) / f32::from(u16::MAX)
    }

    /// The score that the network's is added to.
    #[inline(always)]
    pub fn base(&self) -> f32 {
        self.base.into()
    }

    #[inline(always)]
    pub fn view(&self, color: Color, shape: &Shape) -> View {
        View::bucketed(color, self.kings[color.index()], shape.mirrored, &shape.king_buckets)
    }
}
