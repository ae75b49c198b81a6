//! Bernstein (1957): the ratio of two scores, each the sum of mobility, area control, king defence
//! and a large multiple of material.

use super::{Formula, PAWN_UNITS, Percentages, material, mobility, ratio};
use crate::chess::{Color, Position, Rules, attacks};
use crate::personality::Personality;

/// One side's material at the start, and the sum of its other three terms.
const START_MATERIAL: f64 = 39.0;
const START_POSITION: f64 = 47.0;

pub struct ScoreRatio;

impl Formula for ScoreRatio {
    #[inline]
    fn score<R: Rules>(p: &impl Personality, position: &Position, style: Percentages) -> i32 {
        let factor = p.eval().material_factor;
        let attacked = Color::ALL.map(|color| position.attacked_by(color, position.occupied()));
        let total = |color: Color| {
            let controlled = attacked[color.index()] & !attacked[(!color).index()] & R::BOARD;
            let round_king = controlled & attacks::king(position.king(color));
            let percent = mobility::<R>(position, color) * style.mobility
                + controlled.count() * style.placement
                + round_king.count() * style.king(color)
                + factor * material(position, color, PAWN_UNITS) * style.material;
            // A bare king with no move must not make the ratio infinite.
            percent.max(100)
        };
        let us = position.side_to_move();
        let pawns_at_start = START_MATERIAL + START_POSITION / f64::from(factor);
        ratio::centipawns(total(us), total(!us), pawns_at_start)
    }
}
