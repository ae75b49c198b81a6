//! The nominal material balance and nothing else.

use super::style::{Percentages, has_style, scaled};
use super::{Breakdown, Evaluator, LazyEval};
use crate::chess::{Color, PieceKind, Position, Rules, Score};
use crate::personality::Personality;

pub struct Material(Percentages);

impl Evaluator for Material {
    fn new(_: &impl Personality) -> Self {
        Self(Percentages::NEUTRAL)
    }

    fn set_root(&mut self, p: &impl Personality, root: &Position) {
        self.0 = Percentages::at_root(p, root);
    }

    #[inline(always)]
    fn evaluate<R: Rules>(
        &mut self,
        p: &impl Personality,
        position: &Position,
        _alpha: Score,
        _beta: Score,
    ) -> LazyEval {
        let balance = position.material_balance();
        if has_style(p) {
            LazyEval::exact(scaled(balance, self.0.material))
        } else {
            // No army is worth enough to pass for a mate.
            LazyEval { score: Score(balance), exact: true }
        }
    }

    fn breakdown<R: Rules>(&self, _: &impl Personality, position: &Position) -> Breakdown {
        let material = Color::ALL.map(|color| {
            let worth = |kind: &PieceKind| position.pieces(color, *kind).count() * kind.value();
            let kinds = PieceKind::ALL.iter().filter(|&&kind| kind != PieceKind::King);
            scaled(kinds.map(worth).sum(), self.0.material)
        });
        Breakdown::unphased(&[("material", material)], 1.0, "The figures are centipawns.")
    }
}
