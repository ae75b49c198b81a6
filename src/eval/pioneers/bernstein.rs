//! Bernstein (1957): the ratio of two scores, each the sum of mobility, area control, king defence
//! and a large multiple of material.

use super::{Breakdown, Formula, PAWN_UNITS, Percentages, material, mobility, ratio};
use crate::chess::{Color, Position, Rules, attacks};
use crate::personality::Personality;

/// One side's material at the start, and the sum of its other three terms.
const START_MATERIAL: f64 = 39.0;
const START_POSITION: f64 = 47.0;

pub struct ScoreRatio;

impl Formula for ScoreRatio {
    #[inline]
    fn score<R: Rules>(p: &impl Personality, position: &Position, style: Percentages) -> i32 {
        let terms = terms::<R>(p, position, style);
        let us = position.side_to_move();
        ratio::centipawns(total(terms(us)), total(terms(!us)), pawns_at_start(p))
    }

    fn breakdown<R: Rules>(
        p: &impl Personality,
        position: &Position,
        style: Percentages,
    ) -> Breakdown {
        let sides = Color::ALL.map(terms::<R>(p, position, style));
        let names = ["mobility", "area control", "king defence", "material"];
        let mut families: Vec<_> =
            (0..).zip(names).map(|(term, name)| (name, sides.map(|side| side[term]))).collect();
        let raised = sides.map(|side| total(side) - side.iter().sum::<i32>());
        families.extend((raised != [0; 2]).then_some(("least score", raised)));
        let note = "The sides' figures are hundredths of a point. The score is the logarithm of the \
                    ratio of their sums, shared out among the terms.";
        Breakdown::unphased(&families, ratio::unit(sides.map(total), pawns_at_start(p)), note)
    }
}

/// A side's mobility, area control, king defence and material, in hundredths of a point.
#[inline(always)]
fn terms<R: Rules>(
    p: &impl Personality,
    position: &Position,
    style: Percentages,
) -> impl Fn(Color) -> [i32; 4] {
    let factor = p.eval().material_factor;
    let attacked = Color::ALL.map(|color| position.attacked_by(color, position.occupied()));
    #[inline(always)]
    move |color| {
        let controlled = attacked[color.index()] & !attacked[(!color).index()] & R::BOARD;
        let round_king = controlled & attacks::king(position.king(color));
        [
            mobility::<R>(position, color) * style.mobility,
            controlled.count() * style.placement,
            round_king.count() * style.king(color),
            factor * material(position, color, PAWN_UNITS) * style.material,
        ]
    }
}

/// A bare king with no move must not make the ratio infinite.
#[inline(always)]
fn total(terms: [i32; 4]) -> i32 {
    terms.iter().sum::<i32>().max(100)
}

#[inline(always)]
fn pawns_at_start(p: &impl Personality) -> f64 {
    START_MATERIAL + START_POSITION / f64::from(p.eval().material_factor)
}
