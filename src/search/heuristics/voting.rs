//! Which thread's move is played.

use crate::search::root_moves::RootMove;

/// Keeps the vote of the thread with the lowest score from counting for nothing.
const BASE_VOTE: i64 = 10;

/// The quickest mate; else the deepest line of the move with most support, where each thread votes
/// with its depth times its score above the lowest. The first choice wins ties.
pub fn winner(choices: &[RootMove]) -> Option<&RootMove> {
    let lowest = choices.iter().map(|choice| choice.score).min()?;
    let vote = |choice: &RootMove| {
        (i64::from(choice.score.0 - lowest.0) + BASE_VOTE) * i64::from(choice.depth.0)
    };
    choices.iter().rev().max_by_key(|choice| {
        let support: i64 = choices.iter().filter(|other| other.mv() == choice.mv()).map(vote).sum();
        (choice.score.is_win().then_some(choice.score), support, choice.depth)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Depth, Move, Ply, Score};
    use crate::search::Bound;

    fn choice(bits: u16, score: Score, depth: i32) -> RootMove {
        let pv = Move::from_bits(bits).into_iter().collect();
        RootMove { pv, score, bound: Bound::Exact, depth: Depth(depth), nodes: 0 }
    }

    #[test]
    fn two_threads_outvote_one_unless_it_has_a_mate() {
        let mut choices =
            [choice(1, Score(22), 11), choice(2, Score(20), 10), choice(2, Score(20), 10)];
        assert_eq!(winner(&choices).unwrap().mv().bits(), 2);
        choices[0] = choice(1, Score::mate_in(Ply(9)), 1);
        assert_eq!(winner(&choices).unwrap().mv().bits(), 1);
    }
}
