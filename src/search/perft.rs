//! Counting the legal move tree, through the generator and boards that the search uses.

use super::Board;
use crate::chess::{AllMoves, MoveList, Rules};

/// The number of lines of `depth` plies. The last ply is counted, not played.
pub fn perft<R: Rules, B: Board>(board: &mut B, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => board.position().count_moves::<R>() as u64,
        2 => sum_over_moves::<R, B>(board, |board| board.position().count_moves::<R>() as u64),
        _ => sum_over_moves::<R, B>(board, |board| perft::<R, B>(board, depth - 1)),
    }
}

#[inline(never)]
fn sum_over_moves<R: Rules, B: Board>(board: &mut B, count: impl Fn(&mut B) -> u64) -> u64 {
    let mut moves = MoveList::new();
    board.position().generate::<R, AllMoves>(&mut |mv| moves.push(mv));
    let mut total = 0;
    for &mv in &moves {
        let undo = board.make(mv);
        total += count(board);
        board.unmake(mv, &undo);
    }
    total
}
