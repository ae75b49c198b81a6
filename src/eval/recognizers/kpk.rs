//! King and pawn against king, solved backwards for all squares of the lone king at once.

use crate::chess::{Bitboard, Color, PieceKind, Position, Square, attacks};
use std::sync::LazyLock;

/// For one square of White's pawn and each of its king, the black king's squares where White wins.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Wins {
    white_to_move: [Bitboard; 64],
    black_to_move: [Bitboard; 64],
}

const NO_WINS: Wins =
    Wins { white_to_move: [Bitboard::EMPTY; 64], black_to_move: [Bitboard::EMPTY; 64] };

/// By the pawn's file, a to d, and its rank, 2 to 7. Solved on first use, with no allocation.
static TABLE: LazyLock<[[Wins; 6]; 4]> = LazyLock::new(|| {
    let mut table = [[NO_WINS; 6]; 4];
    for (file, ranks) in (0..).zip(&mut table) {
        for rank in (1..7).rev() {
            let (here, further) = ranks.split_at_mut(usize::from(rank));
            here[usize::from(rank) - 1] = solve(Square::new(file, rank), further);
        }
    }
    table
});

/// Whether `strong`, with the only pawn, wins.
pub fn wins(position: &Position, strong: Color) -> bool {
    let pawn = position.by_kind(PieceKind::Pawn).lowest();
    let mirror = if pawn.file() > 3 { 7 } else { 0 };
    let seen = |square: Square| Square::from_index(square.relative_to(strong).index() ^ mirror);
    let wins = &TABLE[usize::from(seen(pawn).file())][usize::from(seen(pawn).rank()) - 1];
    let by_king =
        if position.side_to_move() == strong { &wins.white_to_move } else { &wins.black_to_move };
    by_king[seen(position.king(strong)).index()].contains(seen(position.king(!strong)))
}

/// The squares from which a king can step to one of these.
fn next_to(squares: Bitboard) -> Bitboard {
    let sideways = squares.east() | squares.west();
    let row = sideways | squares;
    sideways | row.forward(Color::White) | row.forward(Color::Black)
}

/// `further` holds the solutions for the squares ahead of the pawn.
fn solve(pawn: Square, further: &[Wins]) -> Wins {
    let mut wins = NO_WINS;
    loop {
        let before = wins;
        for king in !pawn.bitboard() {
            let clear_of_king = !(attacks::king(king) | king.bitboard());
            let unattacked = clear_of_king & !attacks::pawn(Color::White, pawn);
            let mut won = by_pawn_move(pawn, king, further);
            for to in attacks::king(king) {
                won |= wins.black_to_move[to.index()];
            }
            won &= unattacked & !pawn.bitboard();
            wins.white_to_move[king.index()] = won;
            let trapped = next_to(unattacked) & !next_to(unattacked & !won);
            wins.black_to_move[king.index()] = trapped & clear_of_king & !pawn.bitboard();
        }
        if wins == before {
            return wins;
        }
    }
}

/// The black king's squares for which pushing the pawn wins.
fn by_pawn_move(pawn: Square, king: Square, further: &[Wins]) -> Bitboard {
    let next = pawn.forward(Color::White);
    if next == king {
        return Bitboard::EMPTY;
    }
    // A promotion that is not captured wins: a rook, or a waiting move, avoids any stalemate.
    let won = match further {
        [] if king.distance(next) == 1 => Bitboard::ALL,
        [] => !attacks::king(next),
        [one, two, ..] if pawn.rank() == 1 => {
            one.black_to_move[king.index()] | two.black_to_move[king.index()]
        }
        [one, ..] => one.black_to_move[king.index()],
    };
    won & !next.bitboard()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_of_wins_are_the_published_ones() {
        let count = |side: fn(&Wins) -> &[Bitboard; 64]| -> i32 {
            2 * TABLE.iter().flatten().flat_map(side).map(|squares| squares.count()).sum::<i32>()
        };
        assert_eq!(count(|wins| &wins.white_to_move), 124_960);
        assert_eq!(count(|wins| &wins.black_to_move), 97_604);
    }
}
