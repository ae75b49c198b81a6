//! How a road's games are shared among its surveys, its steps and its longer spans.

use crate::lab::games::stats::MIN_OBSERVATIONS;

/// With fewer games, a step's interval could not be trusted.
const LEAST_MATCH: u64 = 2 * MIN_OBSERVATIONS;
const LEAST_SURVEY: u64 = 128;
const LEAST_FOR_CANDIDATE: u64 = 10;
/// A step's match gets this part of its share, and its survey the rest.
const MATCH_PERCENT: u64 = 35;
/// One survey that finds nothing ends the single steps, so it may first take this many times its share.
const PATIENCE: u64 = 3;
const SPAN_PERCENT: u64 = 20;
/// A single game would know a gain of this many Elo to an eighth, if errors fell with the root alone.
const GAIN_OF_ONE_GAME: f64 = 5000.0;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// For the steps that are still to come.
    left: u64,
    pub for_spans: u64,
}

/// The games of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// For its survey. What that leaves goes to the later steps.
    pub survey: u64,
    /// The most for a survey that has found no gain by then.
    pub long_survey: u64,
    pub measure: u64,
}

impl Share {
    /// For a step that is thought to gain so much. A large gain is soon known well enough.
    pub fn for_gain(self, elo: f64) -> Self {
        let least = (self.measure / 3).max(LEAST_MATCH);
        let enough = (GAIN_OF_ONE_GAME / elo).powi(2) as u64;
        Self { measure: enough.clamp(least, self.measure) / 2 * 2, ..self }
    }
}

impl Budget {
    /// For a road of at most `steps`, whose first is chosen among so many `candidates`.
    pub fn new(games: u64, steps: usize, candidates: usize) -> Result<Self, String> {
        let least = Self::least(candidates);
        let spare = games.checked_sub(least).ok_or_else(|| {
            let task = match candidates {
                0 | 1 => "measuring it".to_owned(),
                _ => format!("choosing it among {candidates} and measuring it"),
            };
            format!("{games} games are too few for one step: {task} takes at least {least}")
        })?;
        let for_spans = if steps > 1 { spare.min(games * SPAN_PERCENT / 100) } else { 0 };
        Ok(Self { left: games - for_spans, for_spans })
    }

    /// The fewest games for a step that is chosen among so many.
    pub fn least(candidates: usize) -> u64 {
        let survey = LEAST_SURVEY.max(LEAST_FOR_CANDIDATE * candidates as u64);
        LEAST_MATCH + if candidates > 1 { survey } else { 0 }
    }

    /// The share of the next of so many `steps`, if it leaves `reserve` games.
    pub fn share(&self, steps: usize, candidates: usize, reserve: u64) -> Option<Share> {
        let least = Self::least(candidates);
        let free = self.left.checked_sub(reserve).filter(|&free| free >= least)?;
        let games = (self.left / steps.max(1) as u64).clamp(least, free);
        let measure = match candidates {
            0 | 1 => games,
            _ => (games * MATCH_PERCENT / 100).clamp(LEAST_MATCH, games - (least - LEAST_MATCH)),
        };
        let survey = games - measure;
        let long_survey = (PATIENCE * survey).min(free - measure);
        let [survey, long_survey, measure] = [survey, long_survey, measure].map(|it| it / 2 * 2);
        Some(Share { survey, long_survey, measure })
    }

    pub fn spend(&mut self, games: u64) {
        self.left = self.left.saturating_sub(games);
    }

    /// How many of `wanted` spans can be played, and the games of each.
    pub fn spans(&self, wanted: usize) -> (usize, u64) {
        let spans = (self.for_spans / LEAST_MATCH).min(wanted as u64);
        (spans as usize, self.for_spans / spans.max(1) / 2 * 2)
    }
}
