//! Counting the legal move tree, through the generator and boards that the search uses.

use super::Board;
use crate::chess::{AllMoves, MoveList, Position, Rules};

/// The number of lines of `depth` plies. The last ply is counted, not played.
pub fn perft<R: Rules, B: Board>(board: &mut B, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => board.position().count_moves::<R>() as u64,
        2 => last_two_plies::<R>(board.position()),
        _ => sum_over_moves::<R, B>(board, depth - 1),
    }
}

/// On a local copy, the compiler leaves out whatever only a search would read, such as the key.
#[inline(never)]
fn last_two_plies<R: Rules>(position: &Position) -> u64 {
    let mut moves = MoveList::new();
    position.generate::<R, AllMoves>(&mut |mv| moves.push(mv));
    let mut total = 0;
    for &mv in &moves {
        let mut next = *position;
        next.make(mv);
        total += next.count_moves::<R>() as u64;
    }
    total
}

#[inline(never)]
fn sum_over_moves<R: Rules, B: Board>(board: &mut B, depth: u32) -> u64 {
    let mut moves = MoveList::new();
    board.position().generate::<R, AllMoves>(&mut |mv| moves.push(mv));
    let mut total = 0;
    for &mv in &moves {
        let undo = board.make(mv);
        total += perft::<R, B>(board, depth);
        board.unmake(mv, &undo);
    }
    total
}
