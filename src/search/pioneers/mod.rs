//! How the first chess programs chose which moves to look at. The one search asks these functions
//! for its moves when their switches are on.

mod bernstein;
mod shannon;
#[cfg(test)]
mod tests;
mod turochamp;

pub use turochamp::position_play;

use crate::chess::{
    AllMoves, Depth, MAX_MOVES, Move, MoveClass, MoveList, PieceKind, Ply, Position, Rules, Square,
};
use crate::personality::{Personality, QuiescenceRule};
use arrayvec::ArrayVec;

/// The moves of a node that are worth a search.
pub struct Selection {
    /// The moves, in the order in which to search them.
    pub moves: MoveList,
    /// Whether the side to move may take the static score instead.
    pub may_stand_pat: bool,
}

/// Whether `select` chooses the moves above the horizon.
#[inline(always)]
pub fn selects(p: &impl Personality) -> bool {
    p.plausible_moves().enabled || p.shannon_selection().enabled
}

/// The moves of a node above the horizon. With both selectors on, Bernstein's routines choose among
/// the moves that Shannon's h lets through.
pub fn select<P: Personality, R: Rules>(p: &P, position: &Position, ply: Ply) -> Selection {
    let mut selection = if p.shannon_selection().enabled {
        shannon::select::<R>(p.shannon_selection(), position, ply)
    } else {
        Selection { moves: generate::<R, AllMoves>(position), may_stand_pat: false }
    };
    if p.plausible_moves().enabled {
        let width = p.plausible_moves().width as usize;
        selection.moves = bernstein::plausible_moves::<R>(position, selection.moves, width);
    }
    selection
}

/// The moves of a node at `depth` 0 or below, under a quiescence rule other than `captures`.
/// `last_capture` is the target of the move that led here, if it captured.
pub fn beyond_horizon<P: Personality, R: Rules>(
    p: &P,
    position: &Position,
    depth: Depth,
    last_capture: Option<Square>,
) -> Selection {
    if p.quiescence().rule == QuiescenceRule::Considerable {
        turochamp::considerable_moves::<R>(position, last_capture)
    } else {
        shannon::until_stable::<R>(position, depth)
    }
}

fn generate<R: Rules, C: MoveClass>(position: &Position) -> MoveList {
    let mut moves = MoveList::new();
    position.generate::<R, C>(&mut |mv| moves.push(mv));
    moves
}

/// The moves that have a rank, highest first; equal ranks keep their order.
fn ranked(moves: &[Move], mut rank: impl FnMut(Move) -> Option<i32>) -> MoveList {
    let mut sorted = ArrayVec::<(i32, Move), MAX_MOVES>::new();
    for &mv in moves {
        if let Some(rank) = rank(mv) {
            let place = sorted.iter().rposition(|&(other, _)| other >= rank).map_or(0, |i| i + 1);
            sorted.insert(place, (rank, mv));
        }
    }
    sorted.iter().map(|&(_, mv)| mv).collect()
}

/// Most valuable victim, then least valuable attacker; positive, or 0 for a quiet move.
fn mvv_lva(position: &Position, mv: Move) -> i32 {
    (position.gain(mv) - position.moved_piece(mv).kind().index() as i32).max(0)
}

fn mates<R: Rules>(position: &Position, mv: Move) -> bool {
    position.gives_check(mv) && position.after(mv).count_moves::<R>() == 0
}

/// Whether the side that has just moved would mate if it could move again.
fn mate_is_threatened<R: Rules>(position: &Position) -> bool {
    if position.in_check() {
        return false;
    }
    let again = position.passed();
    generate::<R, AllMoves>(&again).iter().any(|&mv| mates::<R>(&again, mv))
}

/// Whether a move takes a knight or bishop off its back rank.
fn develops_minor_piece<R: Rules>(position: &Position, mv: Move) -> bool {
    matches!(position.moved_piece(mv).kind(), PieceKind::Knight | PieceKind::Bishop)
        && R::VARIANT.back_rank(position.side_to_move()).contains(mv.from())
}

/// How many files lie between a square and the two in the middle.
fn files_from_centre<R: Rules>(square: Square) -> i32 {
    i32::from((2 * square.file()).abs_diff(R::VARIANT.size() - 1) / 2)
}
