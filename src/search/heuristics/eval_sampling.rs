//! Keeping some evaluated positions with their static scores, as training data.

use crate::chess::{Position, Score};
use crate::personality::Personality;
use crate::search::state::State;
use crate::search::stats::remark;
use crate::search::worker::Worker;
use crate::search::{Board, Config};
use arrayvec::ArrayVec;

/// The most samples of one search.
const CAPACITY: usize = 256;

pub struct EvalSamples {
    kept: Option<Box<ArrayVec<(Position, Score), CAPACITY>>>,
    evaluations: u32,
}

impl State for EvalSamples {
    fn new(p: &impl Personality) -> Self {
        Self { kept: p.eval_sampling().enabled.then(Box::default), evaluations: 0 }
    }

    fn clear(&mut self, _: &impl Personality, _: &Position) {
        self.kept.iter_mut().for_each(|kept| kept.clear());
    }
}

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn sample_eval(&mut self, score: Score) {
        let sampling = self.p.eval_sampling();
        let samples = &mut self.state.eval_sampling;
        if sampling.enabled && !self.board.position().in_check() {
            samples.evaluations = samples.evaluations.wrapping_add(1);
            if samples.evaluations.is_multiple_of(sampling.interval as u32)
                && let Some(kept) = &mut samples.kept
                && kept.try_push((*self.board.position(), score)).is_ok()
            {
                remark!(self, "eval_sampling"; "the static score {} is kept as a sample", score);
            }
        }
    }

    /// The samples of the last search, each with its score for the side to move.
    pub fn eval_samples(&self) -> &[(Position, Score)] {
        self.state.eval_sampling.kept.as_ref().map_or(&[], |kept| kept)
    }
}
