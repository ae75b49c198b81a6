//! The squares that each piece attacks, and the geometry of lines.

#[cfg(feature = "rotated-sliders")]
pub use super::rotated::{Blockers, along};
pub use super::sliders::Axis;
#[cfg(not(feature = "rotated-sliders"))]
pub use super::sliders::{Blockers, along};
use super::{Bitboard, Color, Piece, PieceKind, Square};

/// What is known of one square on an empty board. It fills one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct SquareAttacks {
    pawn: [Bitboard; 2],
    knight: Bitboard,
    king: Bitboard,
    bishop: Bitboard,
    rook: Bitboard,
    diagonal: Bitboard,
    anti_diagonal: Bitboard,
}

impl SquareAttacks {
    const fn of(from: usize) -> Self {
        let square = Square::from_index(from).bitboard();
        let row = square.0 | square.east().0 | square.west().0;
        let diagonal = Axis::Diagonal.walk(from, 0);
        let anti = Axis::AntiDiagonal.walk(from, 0);
        Self {
            pawn: [square.pawn_attacks(Color::White), square.pawn_attacks(Color::Black)],
            knight: square.knight_attacks(),
            king: Bitboard((row | row << 8 | row >> 8) ^ square.0),
            bishop: Bitboard(diagonal | anti),
            rook: Bitboard(Axis::Rank.walk(from, 0) | Axis::File.walk(from, 0)),
            diagonal: Bitboard(diagonal),
            anti_diagonal: Bitboard(anti),
        }
    }
}

static SQUARE_ATTACKS: [SquareAttacks; 64] = {
    let mut table = [SquareAttacks::of(0); 64];
    let mut from = 1;
    while from < 64 {
        table[from] = SquareAttacks::of(from);
        from += 1;
    }
    table
};

/// For each pair of squares in line: the whole line, and the squares between them.
static PAIRS: [[[u64; 64]; 64]; 2] = {
    let mut lines = [[0; 64]; 64];
    let mut betweens = [[0; 64]; 64];
    let mut pair = 0;
    while pair < 64 * 4 {
        let from = pair / 4;
        let others = Axis::ALL[pair % 4].walk(from, 0);
        let mut left = others;
        while left != 0 {
            let to = left.trailing_zeros() as usize;
            lines[from][to] = others | 1 << from;
            betweens[from][to] = others & (!0 << from ^ !0 << to) & !(1 << to);
            left &= left - 1;
        }
        pair += 1;
    }
    [lines, betweens]
};

/// The squares from which a slider could reach some square of a zone, on an empty board.
#[derive(Clone, Copy)]
pub struct Approaches {
    pub diagonal: Bitboard,
    pub straight: Bitboard,
}

impl Approaches {
    pub const EVERYWHERE: Self = Self { diagonal: Bitboard::ALL, straight: Bitboard::ALL };

    const fn to(mut zone: u64) -> Self {
        let mut diagonal = 0;
        let mut straight = 0;
        while zone != 0 {
            diagonal |= SQUARE_ATTACKS[zone.trailing_zeros() as usize].bishop.0;
            straight |= SQUARE_ATTACKS[zone.trailing_zeros() as usize].rook.0;
            zone &= zone - 1;
        }
        Self { diagonal: Bitboard(diagonal), straight: Bitboard(straight) }
    }
}

/// The approaches to a king that can only step, and for one that may also castle.
static KING_APPROACHES: [[Approaches; 2]; 64] = {
    const FILES_C_TO_G: u64 = 0x7c7c_7c7c_7c7c_7c7c;
    let mut table = [[Approaches::EVERYWHERE; 2]; 64];
    let mut king = 0;
    while king < 64 {
        let steps = SQUARE_ATTACKS[king].king.0 | 1 << king;
        let route = FILES_C_TO_G & Bitboard::rank(king as u8 / 8).0;
        table[king] = [Approaches::to(steps), Approaches::to(steps | route)];
        king += 1;
    }
    table
};

/// Where a slider must stand to have a say in the king's moves.
#[inline(always)]
pub fn king_approaches(king: Square, may_castle: bool) -> Approaches {
    KING_APPROACHES[king.index()][usize::from(may_castle)]
}

#[inline(always)]
pub fn pawn(color: Color, from: Square) -> Bitboard {
    SQUARE_ATTACKS[from.index()].pawn[color.index()]
}

#[inline(always)]
pub const fn knight(from: Square) -> Bitboard {
    SQUARE_ATTACKS[from.index()].knight
}

#[inline(always)]
pub const fn king(from: Square) -> Bitboard {
    SQUARE_ATTACKS[from.index()].king
}

#[inline(always)]
pub fn bishop(from: Square, blockers: Blockers) -> Bitboard {
    along(Axis::Diagonal, from, blockers) | along(Axis::AntiDiagonal, from, blockers)
}

#[inline(always)]
pub fn rook(from: Square, blockers: Blockers) -> Bitboard {
    along(Axis::Rank, from, blockers) | along(Axis::File, from, blockers)
}

#[inline(always)]
pub fn queen(from: Square, blockers: Blockers) -> Bitboard {
    bishop(from, blockers) | rook(from, blockers)
}

#[inline(always)]
pub fn of(piece: Piece, from: Square, blockers: Blockers) -> Bitboard {
    match piece.kind() {
        PieceKind::Pawn => pawn(piece.color(), from),
        PieceKind::Knight => knight(from),
        PieceKind::Bishop => bishop(from, blockers),
        PieceKind::Rook => rook(from, blockers),
        PieceKind::Queen => queen(from, blockers),
        PieceKind::King => king(from),
    }
}

/// A bishop's attacks on an empty board.
#[inline(always)]
pub const fn bishop_rays(from: Square) -> Bitboard {
    SQUARE_ATTACKS[from.index()].bishop
}

/// A rook's attacks on an empty board.
#[inline(always)]
pub const fn rook_rays(from: Square) -> Bitboard {
    SQUARE_ATTACKS[from.index()].rook
}

/// The a1-h8 and a8-h1 diagonals through a square, without it.
#[inline(always)]
pub fn diagonals(from: Square) -> (Bitboard, Bitboard) {
    (SQUARE_ATTACKS[from.index()].diagonal, SQUARE_ATTACKS[from.index()].anti_diagonal)
}

/// The whole line through two squares; empty if they are not in line.
#[inline(always)]
pub fn line(a: Square, b: Square) -> Bitboard {
    Bitboard(PAIRS[0][a.index()][b.index()])
}

/// The squares strictly between two that are in line; empty otherwise.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    Bitboard(PAIRS[1][a.index()][b.index()])
}
