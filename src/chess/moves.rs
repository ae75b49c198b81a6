//! Moves in 16 bits, and their coordinate notation.

use super::{PieceKind, Square};
use arrayvec::ArrayVec;
use std::fmt;

/// A list's capacity: above the 218 moves of the richest position that `from_fen` admits.
pub const MAX_MOVES: usize = 256;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// What a move does besides going from one square to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveKind(u16);

impl MoveKind {
    pub const QUIET: Self = Self(0);
    pub const DOUBLE_STEP: Self = Self(1);
    pub const CASTLE: Self = Self(2);
    pub const CAPTURE: Self = Self(4);
    pub const EN_PASSANT: Self = Self(5);
    const PROMOTION: Self = Self(8);

    #[inline(always)]
    pub const fn plain(captures: bool) -> Self {
        Self(captures as u16 * Self::CAPTURE.0)
    }

    /// This quiet move or capture, with a promotion to a knight, bishop, rook or queen.
    #[inline(always)]
    pub const fn promoting(self, kind: PieceKind) -> Self {
        Self(self.0 | Self::PROMOTION.0 | (kind as u16 - 1))
    }
}

/// Target, origin and kind. Castling is the king moving onto its own rook.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(u16);

static_assertions::assert_eq_size!(Move, u16);

impl Move {
    /// Fills unused slots; it is legal nowhere.
    pub const PLACEHOLDER: Self = Self(0);

    #[inline(always)]
    pub const fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        Self(to as u16 | (from as u16) << 6 | kind.0 << 12)
    }

    #[inline(always)]
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// Zero is no move. Anything else must pass `Position::is_legal` before it is played.
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Option<Self> {
        if bits == 0 { None } else { Some(Self(bits)) }
    }

    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.0 as usize >> 6)
    }

    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.0 as usize)
    }

    #[inline(always)]
    pub const fn kind(self) -> MoveKind {
        MoveKind(self.0 >> 12)
    }

    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.kind().0 & MoveKind::CAPTURE.0 != 0
    }

    #[inline(always)]
    pub const fn is_promotion(self) -> bool {
        self.kind().0 & MoveKind::PROMOTION.0 != 0
    }

    /// A capture or a promotion.
    #[inline(always)]
    pub const fn is_noisy(self) -> bool {
        self.kind().0 >= MoveKind::CAPTURE.0
    }

    #[inline(always)]
    pub const fn is_castle(self) -> bool {
        self.kind().0 == MoveKind::CASTLE.0
    }

    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.kind().0 == MoveKind::EN_PASSANT.0
    }

    /// A quiet move or a capture with no side effect.
    #[inline(always)]
    pub const fn is_plain(self) -> bool {
        self.kind().0 & !MoveKind::CAPTURE.0 == 0
    }

    #[inline(always)]
    pub const fn promotion(self) -> Option<PieceKind> {
        if !self.is_promotion() {
            return None;
        }
        Some(match self.kind().0 & 3 {
            0 => PieceKind::Knight,
            1 => PieceKind::Bishop,
            2 => PieceKind::Rook,
            _ => PieceKind::Queen,
        })
    }

    /// Where the king and the rook stand after this castling move.
    #[inline(always)]
    pub const fn castling_targets(self) -> (Square, Square) {
        let (king, rook) = if self.to().file() > self.from().file() { (6, 5) } else { (2, 3) };
        (Square::new(king, self.from().rank()), Square::new(rook, self.from().rank()))
    }

    /// The square of the piece that this capture takes.
    #[inline(always)]
    pub const fn victim_square(self) -> Square {
        // The en passant target and its victim are on neighbouring ranks that differ in one bit.
        Square::from_index(self.to().index() ^ (8 * self.is_en_passant() as usize))
    }

    /// Coordinate notation. Castling that only Chess960 allows is always king onto rook.
    pub fn uci(self, chess960: bool) -> impl fmt::Display {
        let classical = self.from().file() == 4 && matches!(self.to().file(), 0 | 7);
        let two_steps = self.is_castle() && classical && !chess960;
        let to = if two_steps { self.castling_targets().0 } else { self.to() };
        fmt::from_fn(move |f| {
            write!(f, "{}{to}", self.from())?;
            self.promotion().map_or(Ok(()), |k| write!(f, "{}", k.letter().to_ascii_lowercase()))
        })
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.uci(false))
    }
}
