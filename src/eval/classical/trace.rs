//! The evaluation as counts of weights, for the tuner.

use super::packed_score::PackedScore;
use super::tally::{PackedWeights, WeightSource};
use super::{PositionTerms, Taper};
use crate::chess::{Color, Position, Standard};
use crate::eval::style::Percentages;
use crate::personality::Personality;
use crate::personality::weights::{WEIGHT_COUNT, Weights};
use std::cell::RefCell;

/// What the evaluation did with one position, with no style and no lazy exit.
pub struct EvalTrace {
    /// How often each weight counted, for White and for Black.
    pub counts: [[i32; 2]; WEIGHT_COUNT],
    pub taper: Taper,
    /// Centipawns from White's side.
    pub score: i32,
}

pub struct EvalTracer {
    weights: PackedWeights,
    counts: RefCell<[[i32; 2]; WEIGHT_COUNT]>,
}

impl WeightSource for EvalTracer {
    fn weigh(&self, side: Color, index: usize, count: i32) -> PackedScore {
        self.counts.borrow_mut()[index][side.index()] += count;
        self.weights.weigh(side, index, count)
    }
}

impl EvalTracer {
    pub fn new(weights: &Weights) -> Self {
        Self { weights: PackedWeights::new(weights), counts: RefCell::new([[0; 2]; WEIGHT_COUNT]) }
    }

    pub fn trace(&self, p: &impl Personality, position: &Position) -> EvalTrace {
        let style = Percentages::NEUTRAL;
        let terms = PositionTerms { p, weights: self, style, position };
        let sum = terms.by_chances(terms.afresh::<Standard>());
        let taper = Taper::of(p, position, sum);
        EvalTrace {
            counts: self.counts.replace([[0; 2]; WEIGHT_COUNT]),
            taper,
            score: taper.blend(sum),
        }
    }
}
