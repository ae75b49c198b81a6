//! The games that can be played: a type for the search, and a value for everything else.

use super::{Bitboard, Color, PieceKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    Chess,
    /// MANIAC's game on the squares a1 to f6: no bishops, double step or castling.
    LosAlamos,
}

impl Variant {
    /// The number of files, and of ranks.
    #[inline(always)]
    pub const fn size(self) -> u8 {
        match self {
            Self::Chess => 8,
            Self::LosAlamos => 6,
        }
    }

    #[inline(always)]
    pub const fn board(self) -> Bitboard {
        match self {
            Self::Chess => Bitboard::ALL,
            Self::LosAlamos => Bitboard(0x3f3f_3f3f_3f3f),
        }
    }

    /// A rank as `color` counts it: 0 is its own back rank.
    #[inline(always)]
    pub const fn relative_rank(self, color: Color, rank: u8) -> u8 {
        match color {
            Color::White => rank,
            Color::Black => self.size() - 1 - rank,
        }
    }

    #[inline(always)]
    pub const fn back_rank(self, color: Color) -> Bitboard {
        Bitboard::rank(self.relative_rank(color, 0))
    }

    #[inline(always)]
    pub const fn promotions(self) -> &'static [PieceKind] {
        use PieceKind::{Bishop, Knight, Queen, Rook};
        match self {
            Self::Chess => &[Queen, Knight, Rook, Bishop],
            Self::LosAlamos => &[Queen, Knight, Rook],
        }
    }

    pub const fn start_fen(self) -> &'static str {
        match self {
            Self::Chess => "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
            Self::LosAlamos => "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1",
        }
    }

    /// The spelling in personality files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Chess => "chess",
            Self::LosAlamos => "los-alamos",
        }
    }
}

/// A variant that is known at compile time, so that the other one costs nothing.
pub trait Rules: Send + Sync + 'static {
    const VARIANT: Variant;
    const BOARD: Bitboard = Self::VARIANT.board();
    /// Whether there are double steps, en passant and castling.
    const SPECIAL_MOVES: bool = matches!(Self::VARIANT, Variant::Chess);
}

/// Chess and Chess960.
pub struct Standard;

impl Rules for Standard {
    const VARIANT: Variant = Variant::Chess;
}

pub struct LosAlamos;

impl Rules for LosAlamos {
    const VARIANT: Variant = Variant::LosAlamos;
}
