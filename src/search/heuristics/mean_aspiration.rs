//! Aspiration windows round a move's mean score, instead of its last.

use crate::chess::{MAX_MOVES, Move, Position, Score};
use crate::personality::Personality;
use crate::search::Config;
use crate::search::root_moves::RootMove;
use crate::search::state::State;
use crate::search::stats::count;
use crate::search::worker::Worker;
use arrayvec::ArrayVec;

/// Each root move that has been the best, with the mean of its scores.
pub struct MeanScores(ArrayVec<(Move, Score), MAX_MOVES>);

impl State for MeanScores {
    fn new(_: &impl Personality) -> Self {
        Self(ArrayVec::new())
    }

    fn clear(&mut self, _: &impl Personality, _: &Position) {
        self.0.clear();
    }
}

impl<P: Config> Worker<P> {
    /// Takes in the best move's newest score, and returns the score that the window goes round.
    pub fn aspiration_centre(&mut self, best: &RootMove) -> Score {
        let settings = self.p.mean_aspiration();
        if !settings.enabled || best.depth == 0 || best.score.is_decisive() {
            return best.score;
        }
        let MeanScores(means) = &mut self.state.mean_aspiration;
        let known = means.iter().position(|&(mv, _)| mv == best.mv());
        let old = known.map_or(best.score, |place| means.swap_remove(place).1);
        let mean = old + (best.score.0 - old.0) * settings.newest_percent / 100;
        means.push((best.mv(), mean));
        count!(self, "mean_aspiration", "the window was moved", mean != best.score;
            "the window is centred on the mean score {}, where the last was {}", mean, best.score);
        mean
    }
}
