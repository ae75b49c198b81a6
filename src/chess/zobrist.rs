//! The random numbers whose XOR is a position's key.

use super::{Piece, Rng, Square};

const fn numbers(stream: u64) -> [u64; 64] {
    let mut rng = Rng::stream(1997, stream);
    let mut numbers = [0; 64];
    let mut square = 0;
    while square < 64 {
        numbers[square] = rng.next_u64();
        square += 1;
    }
    numbers
}

static PIECES: [[u64; 64]; Piece::COUNT] = {
    let mut table = [[0; 64]; Piece::COUNT];
    let mut piece = 0;
    while piece < Piece::COUNT {
        table[piece] = numbers(piece as u64);
        piece += 1;
    }
    table
};

/// Castling rooks and en passant targets are never on the same rank, so they share a table.
static RIGHTS: [u64; 64] = numbers(Piece::COUNT as u64);

pub const BLACK_TO_MOVE: u64 = Rng::new(1997).next_u64();

#[inline(always)]
pub const fn piece(piece: Piece, square: Square) -> u64 {
    PIECES[piece.index()][square.index()]
}

/// The right to castle with the rook on `square`, or to capture en passant there.
#[inline(always)]
pub fn right(square: Square) -> u64 {
    RIGHTS[square.index()]
}
