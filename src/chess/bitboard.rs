//! Sets of squares.

use super::{Color, Square};
use std::ops;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(!0);
    pub const LIGHT_SQUARES: Self = Self(0x55aa_55aa_55aa_55aa);

    #[inline(always)]
    pub const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << file)
    }

    #[inline(always)]
    pub const fn rank(rank: u8) -> Self {
        Self(0xff << (8 * rank))
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether there are two squares or more.
    #[inline(always)]
    pub const fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline(always)]
    pub const fn count(self) -> i32 {
        self.0.count_ones() as i32
    }

    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square as u8 & 1 != 0
    }

    /// The lowest square of a set that is known to have one.
    #[inline(always)]
    pub const fn lowest(self) -> Square {
        Square::from_index(self.0.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub const fn first(self) -> Option<Square> {
        if self.any() { Some(self.lowest()) } else { None }
    }

    #[inline(always)]
    pub const fn last(self) -> Option<Square> {
        if self.any() { Some(Square::from_index(self.0.ilog2() as usize)) } else { None }
    }

    /// Every square moved one rank on for `color`.
    #[inline(always)]
    pub const fn forward(self, color: Color) -> Self {
        match color {
            Color::White => Self(self.0 << 8),
            Color::Black => Self(self.0 >> 8),
        }
    }

    /// Every square moved one file towards h.
    #[inline(always)]
    pub const fn east(self) -> Self {
        Self((self.0 & !Self::file(7).0) << 1)
    }

    /// Every square moved one file towards a.
    #[inline(always)]
    pub const fn west(self) -> Self {
        Self((self.0 & !Self::file(0).0) >> 1)
    }

    /// The squares that pawns of `color` on these squares attack.
    #[inline(always)]
    pub const fn pawn_attacks(self, color: Color) -> Self {
        Self(self.east().0 | self.west().0).forward(color)
    }

    /// The squares that knights on these squares attack.
    #[inline(always)]
    pub const fn knight_attacks(self) -> Self {
        let one_file = self.east().0 | self.west().0;
        let two_files = self.east().east().0 | self.west().west().0;
        Self(one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8)
    }
}

macro_rules! set_operator {
    ($op:ident $method:ident, $assign_op:ident $assign_method:ident) => {
        impl ops::$op for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(ops::$op::$method(self.0, other.0))
            }
        }

        impl ops::$assign_op for Bitboard {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                ops::$assign_op::$assign_method(&mut self.0, other.0);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign);
set_operator!(BitOr bitor, BitOrAssign bitor_assign);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign);

impl ops::Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// The squares of a set, lowest first.
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}
