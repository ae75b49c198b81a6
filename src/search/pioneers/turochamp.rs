//! Turochamp (Turing and Champernowne, 1948): the considerable moves that are followed until a
//! position is dead, and the position-play value that breaks ties at the root.

use super::{Selection, generate, mate_is_threatened, mates, mvv_lva, ranked};
use crate::chess::{AllMoves, Bitboard, Color, Move, PieceKind, Position, Rules, Square, attacks};
use crate::eval::pioneers::turochamp::HALF_PAWNS;
use PieceKind::{King, Pawn, Queen};

// Position play is counted in tenths, as Turing rounded it.
const DEFENDED_PIECE: [i32; 3] = [0, 10, 15];
const CASTLING_STEP: i32 = 10;
const PAWN_RANK: i32 = 2;
const DEFENDED_PAWN: i32 = 3;
const MATE_THREAT: i32 = 10;
const CHECK: i32 = 5;

/// The mover may keep the position's own value unless every legal move is considerable.
pub fn considerable_moves<R: Rules>(
    position: &Position,
    last_capture: Option<Square>,
) -> Selection {
    let legal = generate::<R, AllMoves>(position);
    let moves = ranked(&legal, |mv| {
        if mates::<R>(position, mv) {
            return Some(i32::MAX);
        }
        is_considerable_capture(position, mv, last_capture).then(|| mvv_lva(position, mv))
    });
    Selection { may_stand_pat: moves.len() < legal.len(), moves }
}

/// A recapture, or the capture of a piece that is undefended or worth more than its taker.
fn is_considerable_capture(position: &Position, mv: Move, last_capture: Option<Square>) -> bool {
    let Some(victim) = position.captured_kind(mv) else { return false };
    let defenders = || {
        position.attackers_to(mv.to(), position.occupied() ^ mv.from().bitboard())
            & position.by_color(!position.side_to_move())
    };
    last_capture == Some(mv.to())
        || HALF_PAWNS[victim.index()] > HALF_PAWNS[position.moved_piece(mv).kind().index()]
        || defenders().is_empty()
}

/// The mover's position-play value after a move, in tenths.
pub fn position_play<R: Rules>(before: &Position, mv: Move) -> i32 {
    let after = before.after(mv);
    standing_value::<R>(&after.passed())
        + 3 * CASTLING_STEP * i32::from(mv.is_castle())
        + CHECK * i32::from(after.in_check())
        + MATE_THREAT * i32::from(mate_is_threatened::<R>(&after))
}

/// The terms that depend only on where the pieces of the side to move stand.
pub(super) fn standing_value<R: Rules>(position: &Position) -> i32 {
    let us = position.side_to_move();
    let moves = generate::<R, AllMoves>(position);
    let mut counts = [0; 64];
    for mv in moves.iter().filter(|mv| !mv.is_castle() && mv.to() != position.king(!us)) {
        counts[mv.from().index()] += 1 + i32::from(mv.is_capture());
    }
    let pieces = position.by_color(us) & !position.by_kind(Pawn);
    let mobility: i32 = pieces.into_iter().map(|square| root_tenths(counts[square.index()])).sum();
    let castling = i32::from((position.castling_rooks() & pieces).any())
        + i32::from(moves.iter().any(|mv| mv.is_castle()));
    mobility + piece_safety(position, us) - king_exposure::<R>(position, us)
        + CASTLING_STEP * castling
        + pawn_credit::<R>(position, us)
}

fn defenders(position: &Position, us: Color, square: Square) -> Bitboard {
    position.attackers_to(square, position.occupied()) & position.by_color(us)
}

fn piece_safety(position: &Position, us: Color) -> i32 {
    let pieces = position.non_pawn_pieces(us) & !position.by_kind(Queen);
    let credit = |square| DEFENDED_PIECE[defenders(position, us, square).count().min(2) as usize];
    pieces.into_iter().map(credit).sum()
}

/// The mobility that a queen would have on the king's square.
fn king_exposure<R: Rules>(position: &Position, us: Color) -> i32 {
    let reach = attacks::queen(position.king(us), position.blockers(position.occupied()))
        & R::BOARD
        & !(position.by_color(us) | position.by_kind(King));
    root_tenths(reach.count() + (reach & position.by_color(!us)).count())
}

fn pawn_credit<R: Rules>(position: &Position, us: Color) -> i32 {
    let credit = |pawn: Square| {
        let advance = i32::from(R::VARIANT.relative_rank(us, pawn.rank())) - 1;
        let by_piece = (defenders(position, us, pawn) & !position.by_kind(Pawn)).any();
        PAWN_RANK * advance + DEFENDED_PAWN * i32::from(by_piece)
    };
    position.pieces(us, Pawn).into_iter().map(credit).sum()
}

/// A square root, rounded to the nearest tenth.
fn root_tenths(count: i32) -> i32 {
    ((400 * count).isqrt() + 1) / 2
}
