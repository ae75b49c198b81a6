//! The 64 squares. Being an enum, a square indexes a 64-entry table with no bounds check.

use super::{Bitboard, Color};
use std::fmt;

#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Square {
    A1, B1, C1, D1, E1, F1, G1, H1,
    A2, B2, C2, D2, E2, F2, G2, H2,
    A3, B3, C3, D3, E3, F3, G3, H3,
    A4, B4, C4, D4, E4, F4, G4, H4,
    A5, B5, C5, D5, E5, F5, G5, H5,
    A6, B6, C6, D6, E6, F6, G6, H6,
    A7, B7, C7, D7, E7, F7, G7, H7,
    A8, B8, C8, D8, E8, F8, G8, H8,
}

impl Square {
    /// The square with this number, modulo 64; a1 is 0 and h1 is 7.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        // The safe form, a look-up table, costs a load for every bit scanned.
        // SAFETY: the enum is `repr(u8)` and has a variant for each of 0..64.
        unsafe { std::mem::transmute::<u8, Self>((index & 63) as u8) }
    }

    /// File and rank count from 0.
    #[inline(always)]
    pub const fn new(file: u8, rank: u8) -> Self {
        Self::from_index((rank * 8 + file) as usize)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Bitboard::ALL.into_iter()
    }

    /// Reads a name such as `e4`.
    pub fn parse(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::new(file - b'a', rank - b'1')),
            _ => None,
        }
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    #[inline(always)]
    pub const fn file(self) -> u8 {
        self as u8 & 7
    }

    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self as u8 >> 3
    }

    #[inline(always)]
    pub const fn bitboard(self) -> Bitboard {
        Bitboard(1 << self as u8)
    }

    /// The square `delta` numbers further on; the caller keeps it on the board.
    #[inline(always)]
    pub const fn offset(self, delta: i32) -> Self {
        Self::from_index((self as i32 + delta) as usize)
    }

    /// One rank further on for `color`.
    #[inline(always)]
    pub const fn forward(self, color: Color) -> Self {
        self.offset(8 * color.sign())
    }

    /// The square as `color` sees the 8x8 board: ranks are flipped for Black.
    #[inline(always)]
    pub const fn relative_to(self, color: Color) -> Self {
        Self::from_index(self.index() ^ (56 * color.index()))
    }

    /// The number of king moves to `other`.
    #[inline(always)]
    pub const fn distance(self, other: Self) -> u8 {
        let files = self.file().abs_diff(other.file());
        let ranks = self.rank().abs_diff(other.rank());
        if files > ranks { files } else { ranks }
    }

    pub const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank() + 1)
    }
}
