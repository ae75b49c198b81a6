//! Whole-board shapes that the terms share.

use crate::chess::{Bitboard, Color, Rules, Square, Variant};

/// The squares as `color` sees them, so that its pawns move up the board. It is its own inverse.
#[inline(always)]
pub fn seen_by<R: Rules>(color: Color, squares: Bitboard) -> Bitboard {
    match color {
        Color::White => squares,
        Color::Black => Bitboard(squares.0.swap_bytes() >> (8 * (8 - R::VARIANT.size()))),
    }
}

/// A file or rank as one of eight: the halves of a smaller board move apart to the edges.
#[inline(always)]
pub fn of_eight(variant: Variant, line: u8) -> usize {
    let gap = if line >= variant.size() / 2 { 8 - variant.size() } else { 0 };
    usize::from(line + gap)
}

/// The rank, of eight, as `color` counts it from 0.
#[inline(always)]
pub fn rank_for(variant: Variant, color: Color, square: Square) -> usize {
    of_eight(variant, variant.relative_rank(color, square.rank()))
}

/// 0 for a rook's file, up to 3 for the centre.
#[inline(always)]
pub fn from_edge(variant: Variant, file: u8) -> usize {
    usize::from(file.min(variant.size() - 1 - file))
}

/// The squares, and all that lie ahead of them for `color`.
#[inline(always)]
pub fn and_ahead(color: Color, Bitboard(mut squares): Bitboard) -> Bitboard {
    for shift in [8, 16, 32] {
        squares |= if color == Color::White { squares << shift } else { squares >> shift };
    }
    Bitboard(squares)
}

/// All that lie ahead of the squares for `color`.
#[inline(always)]
pub fn ahead(color: Color, squares: Bitboard) -> Bitboard {
    and_ahead(color, squares.forward(color))
}

#[inline(always)]
pub fn files_of(squares: Bitboard) -> Bitboard {
    Bitboard((and_ahead(Color::Black, squares).0 & 0xff) * Bitboard::file(0).0)
}

#[inline(always)]
pub fn beside(squares: Bitboard) -> Bitboard {
    squares.east() | squares.west()
}

/// The ranks from `first` to `last` as `color` counts them from 0.
#[inline(always)]
pub fn ranks<R: Rules>(color: Color, first: u8, last: u8) -> Bitboard {
    seen_by::<R>(color, Bitboard(!0 << (8 * first) & !0 >> (8 * (7 - last))) & R::BOARD)
}

/// The four files that a king belongs to: queen's side, centre or king's side.
#[inline(always)]
pub fn wing(king: Square) -> Bitboard {
    const FILES: u64 = u64::from_le_bytes([0x0f, 0x0f, 0x0f, 0x3c, 0x3c, 0xf0, 0xf0, 0xf0]);
    Bitboard((FILES >> (8 * king.file()) & 0xff) * Bitboard::file(0).0)
}
