//! The evaluation by family and side: the real code, run with all other weights at zero.

use super::packed_score::PackedScore;
use super::tally::{PackedWeights, WeightSource};
use super::{PositionTerms, Taper};
use crate::chess::{Color, LosAlamos, Position, Standard, Variant};
use crate::eval::style::Percentages;
use crate::eval::{Breakdown, Family};
use crate::personality::weights::Term;
use crate::personality::{Live, Values};
use std::ops::Range;

/// Each family's first term. It runs up to that of the next, and the last up to the chances.
fn families(values: &Values) -> [(&'static str, Term, bool); 13] {
    [
        ("material", Term::Material, true),
        ("tempo", Term::Tempo, true),
        ("piece_squares", Term::PawnSquares, values.eval.piece_squares),
        ("pawn_structure", Term::Doubled, values.pawn_structure.enabled),
        ("passed_pawns", Term::Passed, values.passed_pawns.enabled),
        ("king_shelter", Term::Shelter, values.king_shelter.enabled),
        ("mobility", Term::KnightMobility, values.mobility.enabled),
        ("outposts", Term::Outpost, values.outposts.enabled),
        ("rook_files", Term::RookFile, values.rook_files.enabled),
        ("threats", Term::PawnThreat, values.threats.enabled),
        ("king_danger", Term::KingGuard, values.king_danger.enabled),
        ("tactics", Term::Pin, values.tactics.enabled),
        ("king_relative", Term::PawnFromOwnKing, values.king_relative.enabled),
    ]
}

/// Some of the weights, for some of the sides.
struct Only<'a> {
    weights: &'a PackedWeights,
    indices: Range<usize>,
    sides: &'a [Color],
}

impl WeightSource for Only<'_> {
    fn weigh(&self, side: Color, index: usize, count: i32) -> PackedScore {
        let counts = self.sides.contains(&side) && self.indices.contains(&index);
        if counts { self.weights.weigh(side, index, count) } else { PackedScore::ZERO }
    }
}

/// Takes plain values, so that it is compiled once and not for each personality.
#[inline(never)]
pub fn of(
    values: Values,
    weights: &PackedWeights,
    style: Percentages,
    position: &Position,
) -> Breakdown {
    let p: &Live = &Live::from_values(values);
    let sum = |indices, sides: &[Color]| {
        let terms =
            PositionTerms { p, weights: &Only { weights, indices, sides }, style, position };
        match position.variant() {
            Variant::Chess => terms.afresh::<Standard>(),
            Variant::LosAlamos => terms.afresh::<LosAlamos>(),
        }
    };
    let all = families(&values);
    let end = Term::ChancesPawns.range().start;
    let by_phase = Taper::by_phase(position);
    let mut rows = Vec::new();
    for (place, &(name, first, _)) in all.iter().enumerate().filter(|(_, (.., is_on))| *is_on) {
        let next = all.get(place + 1).map_or(end, |(_, next, _)| next.range().start);
        let [white, black] =
            Color::ALL.map(|side| sum(first.range().start..next, &[side]) * side.sign());
        let sides = [white, black]
            .map(|packed_score| vec![packed_score.middlegame(), packed_score.endgame()]);
        rows.push(Family { name: name.to_owned(), sides, total: by_phase.blend(white - black) });
    }

    let whole = sum(0..end, &Color::ALL);
    let likely = PositionTerms { p, weights, style, position }.by_chances(whole);
    if values.winning_chances.enabled {
        let change = by_phase.blend(likely) - by_phase.blend(whole);
        rows.push(Family::adjustment("winning_chances", change));
    }
    if values.endgame_scaling.enabled {
        let change = Taper::of(p, position, likely).blend(likely) - by_phase.blend(likely);
        rows.push(Family::adjustment("endgame_scaling", change));
    }
    let middlegame = (100 * by_phase.middlegame + Taper::WHOLE / 2) / Taper::WHOLE;
    let note = format!(
        "The figures are centipawns. Here the middlegame (mg) counts {middlegame}% and the endgame \
         (eg) {}%.",
        100 - middlegame
    );
    Breakdown { families: rows, note }
}
