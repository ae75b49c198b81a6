//! Turochamp (1948): the ratio of the two sides' material.

use super::{Breakdown, Formula, Percentages, material, ratio};
use crate::chess::{Color, Position, Rules};
use crate::eval::style::scaled;
use crate::personality::Personality;

/// Turing's values of the pieces, doubled because his bishop is worth 3.5.
pub const HALF_PAWNS: [i32; 6] = [2, 6, 7, 10, 20, 0];
/// A bare king's material, which keeps the ratio finite.
const BARE_KING: i32 = 1;
const PAWNS_AT_START: f64 = 41.0;

pub struct MaterialRatio;

impl Formula for MaterialRatio {
    #[inline]
    fn score<R: Rules>(_: &impl Personality, position: &Position, style: Percentages) -> i32 {
        let total = |color| material(position, color, HALF_PAWNS).max(BARE_KING);
        let us = position.side_to_move();
        scaled(ratio::centipawns(total(us), total(!us), PAWNS_AT_START), style.material)
    }

    fn breakdown<R: Rules>(
        _: &impl Personality,
        position: &Position,
        style: Percentages,
    ) -> Breakdown {
        let totals = Color::ALL.map(|color| material(position, color, HALF_PAWNS).max(BARE_KING));
        let unit = ratio::unit(totals, PAWNS_AT_START) * f64::from(style.material) / 100.0;
        let note =
            "The sides' figures are half pawns, and the score is the logarithm of their ratio.";
        Breakdown::unphased(&[("material", totals)], unit, note)
    }
}
