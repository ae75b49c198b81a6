//! Shannon (1950): material, less half a pawn for each weak pawn, plus a tenth for each legal move.

use super::{Breakdown, Formula, PAWN_UNITS, Percentages, lead, material, mobility};
use crate::chess::{Bitboard, Color, PieceKind, Position, Rules};
use crate::eval::style::scaled;
use crate::personality::Personality;

const PAWN: i32 = 100;
const WEAK_PAWN: i32 = -50;
const LEGAL_MOVE: i32 = 10;

pub struct ShannonSum;

impl Formula for ShannonSum {
    #[inline]
    fn score<R: Rules>(_: &impl Personality, position: &Position, style: Percentages) -> i32 {
        let material_lead = lead(position, |color| material(position, color, PAWN_UNITS));
        let weak_pawns = lead(position, |color| weak_pawns(position, color));
        let moves = lead(position, |color| mobility::<R>(position, color));
        scaled(PAWN * material_lead, style.material)
            + scaled(WEAK_PAWN * weak_pawns, style.pawns)
            + scaled(LEGAL_MOVE * moves, style.mobility)
    }

    fn breakdown<R: Rules>(
        _: &impl Personality,
        position: &Position,
        style: Percentages,
    ) -> Breakdown {
        let sides = |weight, percent, count: &dyn Fn(Color) -> i32| {
            Color::ALL.map(|color| scaled(weight * count(color), percent))
        };
        let families = [
            (
                "material",
                sides(PAWN, style.material, &|color| material(position, color, PAWN_UNITS)),
            ),
            ("weak pawns", sides(WEAK_PAWN, style.pawns, &|color| weak_pawns(position, color))),
            (
                "mobility",
                sides(LEGAL_MOVE, style.mobility, &|color| mobility::<R>(position, color)),
            ),
        ];
        Breakdown::unphased(&families, 1.0, "The figures are centipawns.")
    }
}

/// Doubled, isolated and backward pawns; a pawn counts once for each fault.
#[inline(always)]
pub(super) fn weak_pawns(position: &Position, color: Color) -> i32 {
    let pawns = position.pieces(color, PieceKind::Pawn);
    let beside = pawns.east() | pawns.west();
    let doubled = pawns & onwards(pawns, color).forward(color);
    let supportable = onwards(beside, color);
    let has_neighbour = onwards(supportable, !color);
    let stopped = position.pieces(!color, PieceKind::Pawn).pawn_attacks(!color).forward(!color);
    let backward = pawns & has_neighbour & !supportable & stopped;
    doubled.count() + (pawns & !has_neighbour).count() + backward.count()
}

/// These squares and all those in front of them.
#[inline(always)]
fn onwards(squares: Bitboard, color: Color) -> Bitboard {
    let spread = |bits: u64, shift| match color {
        Color::White => bits | bits << shift,
        Color::Black => bits | bits >> shift,
    };
    Bitboard([8, 16, 32].into_iter().fold(squares.0, spread))
}
