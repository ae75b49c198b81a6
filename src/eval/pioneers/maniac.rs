//! MANIAC I (1956): material and mobility. The weights are our reading.

use super::{Breakdown, Formula, PAWN_UNITS, Percentages, lead, material, mobility};
use crate::chess::{Color, Position, Rules};
use crate::personality::Personality;

const MOVES_PER_PAWN: i32 = 8;

pub struct ManiacSum;

impl Formula for ManiacSum {
    #[inline]
    fn score<R: Rules>(_: &impl Personality, position: &Position, style: Percentages) -> i32 {
        let material_lead = lead(position, |color| material(position, color, PAWN_UNITS));
        let moves = lead(position, |color| mobility::<R>(position, color));
        // A percentage of a pawn is a centipawn.
        (MOVES_PER_PAWN * material_lead * style.material + moves * style.mobility) / MOVES_PER_PAWN
    }

    fn breakdown<R: Rules>(
        _: &impl Personality,
        position: &Position,
        style: Percentages,
    ) -> Breakdown {
        let pawns = Color::ALL.map(|color| material(position, color, PAWN_UNITS) * style.material);
        let moves = Color::ALL
            .map(|color| mobility::<R>(position, color) * style.mobility / MOVES_PER_PAWN);
        let note = "The figures are centipawns; eight legal moves are worth a pawn.";
        Breakdown::unphased(&[("material", pawns), ("mobility", moves)], 1.0, note)
    }
}
