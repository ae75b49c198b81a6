//! The course of a sequential test.

use crate::lab::games::stats::{Counts, Sprt, Verdict};

const MAX_POINTS: usize = 512;

/// A number of games, and the LLR after them.
pub type Step = (u64, f64);

pub struct Trace {
    pub sprt: Sprt,
    pub latest: Step,
    /// Where a bound was first reached. Games that were still being played cannot undo it.
    pub decision: Option<(Verdict, Step)>,
    /// The step after every `stride` observations; the stride doubles when this is full.
    kept: Vec<Step>,
    stride: u64,
}

impl Trace {
    pub fn new(sprt: Sprt) -> Self {
        Self { sprt, latest: (0, 0.0), decision: None, kept: vec![(0, 0.0)], stride: 1 }
    }

    /// Takes the counts after one more observation.
    pub fn advance<const N: usize>(&mut self, counts: &Counts<N>) {
        let llr = self.sprt.llr(counts);
        self.latest = (counts.games(), llr);
        self.decision = self.decision.or(self.sprt.verdict(llr).map(|it| (it, self.latest)));
        if counts.observations().is_multiple_of(self.stride) {
            self.kept.push(self.latest);
        }
        if self.kept.len() > MAX_POINTS {
            self.kept = self.kept.iter().copied().step_by(2).collect();
            self.stride *= 2;
        }
    }

    /// Whether few games, if any, came after the decision.
    pub fn stopped_the_games(&self) -> bool {
        self.decision.is_some_and(|(_, (games, _))| 10 * games >= 9 * self.latest.0)
    }

    /// Evenly spaced steps, with the deciding one and the latest.
    pub fn path(&self) -> Vec<Step> {
        let mut path = self.kept.clone();
        path.extend(self.decision.map(|(_, step)| step).into_iter().chain([self.latest]));
        path.sort_by_key(|&(games, _)| games);
        path.dedup_by_key(|&mut (games, _)| games);
        path
    }
}
