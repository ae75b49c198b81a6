//! The neural evaluation (NNUE): 768 features for each king bucket, one hidden layer for each side,
//! and one output.
//!
//! The hidden layer before its activation is the accumulator: the sum of one row of weights for
//! each piece. docs/formats.md gives the formulas.

mod accumulators;
mod refresh_cache;
#[cfg(test)]
mod tests;
pub mod vectors;
mod view;
mod weights;

pub use view::View;
pub use weights::{HIDDEN_UNIT, OUTPUT_UNIT, output_bucket};

use super::{Breakdown, Evaluator, Family, LazyEval};
use crate::chess::{Move, Position, Rules, Score, cpu};
use crate::personality::Personality;
use crate::personality::network::Shape;
use accumulators::Accumulators;
use weights::NetworkWeights;

/// The evaluator `E`, plus a network of this shape.
pub struct WithNetwork<
    E,
    const HIDDEN: usize,
    const MIRRORED: bool,
    const BUCKETS: usize,
    const KING_BUCKETS: usize = 1,
> {
    base: E,
    weights: NetworkWeights<HIDDEN, BUCKETS, KING_BUCKETS>,
    accumulators: Accumulators<HIDDEN, MIRRORED, KING_BUCKETS>,
}

impl<
    E: Evaluator,
    const HIDDEN: usize,
    const MIRRORED: bool,
    const BUCKETS: usize,
    const KING_BUCKETS: usize,
> Evaluator for WithNetwork<E, HIDDEN, MIRRORED, BUCKETS, KING_BUCKETS>
{
    fn new(p: &impl Personality) -> Self {
        let file = p.network_file().expect("a network that is on has a file");
        let shape = Shape::new(p.network(), p.king_buckets());
        let weights = NetworkWeights::new(file, shape);
        let accumulators = Accumulators::new(&weights.input, shape.king_buckets);
        Self { base: E::new(p), weights, accumulators }
    }

    fn clear(&mut self) {
        self.base.clear();
    }

    fn set_root(&mut self, p: &impl Personality, root: &Position) {
        self.base.set_root(p, root);
        self.accumulators.set_root(&self.weights.input, root);
    }

    #[inline(always)]
    fn make(&mut self, p: &impl Personality, before: &Position, mv: Move) {
        self.base.make(p, before, mv);
        self.accumulators.make(before, mv);
    }

    #[inline(always)]
    fn unmake(&mut self) {
        self.base.unmake();
        self.accumulators.unmake();
    }

    #[inline(always)]
    fn prefetch(&self, p: &impl Personality, position: &Position) {
        self.base.prefetch(p, position);
    }

    #[inline(always)]
    fn evaluate<R: Rules>(
        &mut self,
        p: &impl Personality,
        position: &Position,
        alpha: Score,
        beta: Score,
    ) -> LazyEval {
        let output = self.output(p, position);
        // A lazy exit must leave the sum outside the window.
        let base = self.base.evaluate::<R>(p, position, alpha - output, beta - output);
        LazyEval { score: (base.score + output).clamp_to_eval(), ..base }
    }

    fn breakdown<R: Rules>(&self, p: &impl Personality, position: &Position) -> Breakdown {
        let output = self.weights.output(self.accumulators.current(), position, p.network().scale);
        let mut breakdown = self.base.breakdown::<R>(p, position);
        let for_white = output * position.side_to_move().sign();
        breakdown.families.push(Family::adjustment("network", for_white));
        breakdown
    }
}

impl<E, const HIDDEN: usize, const MIRRORED: bool, const BUCKETS: usize, const KING_BUCKETS: usize>
    WithNetwork<E, HIDDEN, MIRRORED, BUCKETS, KING_BUCKETS>
{
    /// The network's output is out of line, since a node evaluates in several places.
    #[inline(never)]
    fn output(&mut self, p: &impl Personality, position: &Position) -> i32 {
        cpu::tuned(
            #[inline(always)]
            move || {
                self.accumulators.catch_up(&self.weights.input, position);
                self.weights.output(self.accumulators.current(), position, p.network().scale)
            },
        )
    }
}

/// What a network alone is added to.
pub struct Nothing;

impl Evaluator for Nothing {
    fn new(_: &impl Personality) -> Self {
        Self
    }

    #[inline(always)]
    fn evaluate<R: Rules>(
        &mut self,
        _: &impl Personality,
        _: &Position,
        _alpha: Score,
        _beta: Score,
    ) -> LazyEval {
        LazyEval::exact(0)
    }

    fn breakdown<R: Rules>(&self, _: &impl Personality, _: &Position) -> Breakdown {
        Breakdown::unphased(&[], 1.0, "The figures are centipawns.")
    }
}
