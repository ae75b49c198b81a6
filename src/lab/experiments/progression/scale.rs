//! A road's gains, and its personalities on one scale.

use std::f64::consts::LN_2;

use super::road::{Encounter, Road};
use crate::lab::experiments::survey::Effect;
use crate::lab::games::stats::{self, NoElo, Rating};

/// A speed that was charged is a measurement too. Its error counts as if twice the speed were worth
/// this much, which is about the most that it is.
const ELO_FOR_DOUBLING: f64 = 200.0;

impl Road {
    /// What the later personality of a match gained there.
    pub(super) fn gain(&self, encounter: &Encounter) -> Result<Effect, NoElo> {
        let estimate = match encounter.pairs.elo() {
            // Players that search alike draw every pair, and that is a result.
            Err(NoElo::AllAlike) => encounter.pairs.estimate(),
            estimate => estimate?,
        };
        Ok(self.with_speed_errors(estimate.elo, estimate.error, encounter.span))
    }

    /// For each step, the sum of the gains up to it. It ends at a step that has no figure.
    pub(super) fn sums(&self) -> Vec<f64> {
        let gains = self.steps.iter().map_while(|step| self.gain(&step.encounter).ok());
        let add = |sum: &mut f64, gain: Effect| {
            *sum += gain.elo;
            Some(*sum)
        };
        gains.scan(0.0, add).collect()
    }

    /// The lead of each step over the first personality, fitted to all the matches. It ends where
    /// [`Self::sums`] does, since a step that won every game could be any distance ahead.
    pub(super) fn totals(&self) -> Vec<Effect> {
        let steps = self.sums().len();
        let all = self.steps.iter().map(|step| &step.encounter).chain(&self.spans);
        let encounter = |Encounter { span: [earlier, later], pairs, .. }: &Encounter| {
            (*later <= steps).then(|| stats::Encounter::new([*later, *earlier], pairs))
        };
        let ratings =
            stats::ratings(steps + 1, &Vec::from_iter(all.filter_map(encounter)), Some(0));
        let total = |(step, Rating { elo, error })| self.with_speed_errors(elo, error, [0, step]);
        ratings.into_iter().flatten().enumerate().skip(1).map(total).collect()
    }

    /// A step's nodes a second over the first personality's, where those are charged.
    pub(super) fn speed_at(&self, step: usize) -> Option<f64> {
        self.steps[..step].iter().map(|step| Some(step.speed?.log.exp())).product()
    }

    fn with_speed_errors(&self, elo: f64, error: f64, span: [usize; 2]) -> Effect {
        let speeds = self.steps[span[0]..span[1]].iter().filter_map(|step| step.speed);
        let errors = speeds.map(|speed| speed.error / LN_2 * ELO_FOR_DOUBLING);
        Effect { elo, error: errors.fold(error, f64::hypot) }
    }
}
