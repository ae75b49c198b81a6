//! Static evaluation: one file or folder per evaluator.

mod breakdown;
pub mod classical;
mod material;
pub mod network;
pub mod pioneers;
pub mod recognizers;
pub mod style;
pub mod win_rate;

pub use breakdown::{Breakdown, Family};
pub use classical::Classical;
pub use material::Material;
pub use network::{Nothing, WithNetwork};

use crate::chess::{Move, Position, Rules, Score};
use crate::personality::Personality;

/// A static score for the side to move. It is never in the mate range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LazyEval {
    pub score: Score,
    /// False after a lazy exit, when the score is only a bound that lies outside the window.
    pub exact: bool,
}

impl LazyEval {
    #[inline(always)]
    pub fn exact(centipawns: i32) -> Self {
        Self { score: Score(centipawns).clamp_to_eval(), exact: true }
    }
}

/// Each search thread owns one evaluator, and tells it of every move but null moves.
pub trait Evaluator: Send + 'static {
    fn new(p: &impl Personality) -> Self;

    /// Forgets whatever is cached. Comes before every game, and when the live twin's switches change.
    fn clear(&mut self) {}

    /// Comes before every search, and before evaluating a position that no `make` led to.
    fn set_root(&mut self, _p: &impl Personality, _root: &Position) {}

    #[inline(always)]
    fn make(&mut self, _p: &impl Personality, _before: &Position, _mv: Move) {}

    #[inline(always)]
    fn unmake(&mut self) {}

    /// Tells of a position that will probably be evaluated soon.
    #[inline(always)]
    fn prefetch(&self, _p: &impl Personality, _position: &Position) {}

    /// The score must not depend on the move counters: the transposition table caches it.
    fn evaluate<R: Rules>(
        &mut self,
        p: &impl Personality,
        position: &Position,
        alpha: Score,
        beta: Score,
    ) -> LazyEval;

    /// The terms of the score, for the position that `set_root` was last given.
    fn breakdown<R: Rules>(&self, p: &impl Personality, position: &Position) -> Breakdown;
}
