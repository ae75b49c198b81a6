//! The evaluation functions of the first chess programs.

mod bernstein;
mod maniac;
mod ratio;
mod shannon;
#[cfg(test)]
mod tests;
pub mod turochamp;

use super::style::Percentages;
use super::{Breakdown, Evaluator, LazyEval};
use crate::chess::{Color, PieceKind, Position, Rules, Score};
use crate::personality::Personality;
use std::marker::PhantomData;

pub type Shannon = Pioneer<shannon::ShannonSum>;
pub type Turochamp = Pioneer<turochamp::MaterialRatio>;
pub type Maniac = Pioneer<maniac::ManiacSum>;
pub type Bernstein = Pioneer<bernstein::ScoreRatio>;

/// The values of the pieces, in pawns, that Shannon gave and the next two programs are given.
const PAWN_UNITS: [i32; 6] = [1, 3, 3, 5, 9, 0];

pub trait Formula: 'static {
    /// Centipawns for the side to move.
    fn score<R: Rules>(p: &impl Personality, position: &Position, style: Percentages) -> i32;

    fn breakdown<R: Rules>(
        p: &impl Personality,
        position: &Position,
        style: Percentages,
    ) -> Breakdown;
}

/// A formula that is worked out afresh at every leaf, as it was then.
pub struct Pioneer<F> {
    style: Percentages,
    formula: PhantomData<fn() -> F>,
}

impl<F: Formula> Evaluator for Pioneer<F> {
    fn new(_: &impl Personality) -> Self {
        Self { style: Percentages::NEUTRAL, formula: PhantomData }
    }

    fn set_root(&mut self, p: &impl Personality, root: &Position) {
        self.style = Percentages::at_root(p, root);
    }

    #[inline]
    fn evaluate<R: Rules>(
        &mut self,
        p: &impl Personality,
        position: &Position,
        _alpha: Score,
        _beta: Score,
    ) -> LazyEval {
        LazyEval::exact(F::score::<R>(p, position, self.style.in_force(p)))
    }

    fn breakdown<R: Rules>(&self, p: &impl Personality, position: &Position) -> Breakdown {
        F::breakdown::<R>(p, position, self.style)
    }
}

#[inline(always)]
fn material(position: &Position, color: Color, values: [i32; 6]) -> i32 {
    let worth = |kind: PieceKind| position.pieces(color, kind).count() * values[kind.index()];
    PieceKind::ALL.into_iter().map(worth).sum()
}

/// A side's legal moves; those of the waiting side are counted as if it were its turn.
#[inline(always)]
fn mobility<R: Rules>(position: &Position, color: Color) -> i32 {
    if color == position.side_to_move() {
        position.count_moves::<R>()
    } else {
        position.passed().count_moves::<R>()
    }
}

/// A term for the side to move, less the same for its opponent.
#[inline(always)]
fn lead(position: &Position, term: impl Fn(Color) -> i32) -> i32 {
    term(position.side_to_move()) - term(!position.side_to_move())
}
