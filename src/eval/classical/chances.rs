//! How much of an endgame lead is likely to be converted, as a factor made of weights.

use super::geometry::files_of;
use super::packed_score::PackedScore;
use super::tally::{TermTally, WeightSource};
use super::taper::has_opposite_bishops;
use crate::chess::PieceKind::{Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position};
use crate::personality::weights::Term;

/// The factor is one plus the sum of the weights over this, and lies between 0 and 2.
pub const EVEN_CHANCES: i32 = 128;

/// Scales the endgame half of a sum for White.
#[inline(always)]
pub fn apply(weights: &impl WeightSource, position: &Position, sum: PackedScore) -> PackedScore {
    let mut tally = TermTally::new(weights, Color::from_white(sum.endgame() > 0));
    pawns(position, &mut tally);
    ending(position, &mut tally);
    let factor = (EVEN_CHANCES + tally.sum.endgame()).clamp(0, 2 * EVEN_CHANCES);
    let endgame = i64::from(sum.endgame()) * i64::from(factor) / i64::from(EVEN_CHANCES);
    PackedScore::new(sum.middlegame(), endgame as i32)
}

#[inline(always)]
fn pawns(position: &Position, tally: &mut TermTally<impl WeightSource>) {
    let [ours, theirs] = [tally.us, !tally.us].map(|color| position.pieces(color, Pawn));
    let [our_files, their_files] = [ours, theirs].map(|pawns| files_of(pawns).0 as u8);
    let all = our_files | their_files;
    let span = (8 - (all.leading_zeros() + all.trailing_zeros()) as i32).max(0);
    tally.once(Term::ChancesPawns, ours.count().min(8) as usize);
    tally.each(Term::ChancesStructure, 0, Bitboard((our_files & !their_files).into()));
    tally.each(Term::ChancesStructure, 1, ours.forward(tally.us) & theirs);
    tally.times(Term::ChancesSpan, 0, span - 5);
}

#[inline(always)]
fn ending(position: &Position, tally: &mut TermTally<impl WeightSource>) {
    let [white, black] = Color::ALL.map(|color| position.non_pawn_pieces(color));
    if white.several() | black.several() | (white.any() != black.any()) {
        return;
    }
    let pieces = white | black;
    let only = |kind| pieces.any() & (pieces == position.by_kind(kind));
    tally.when(Term::ChancesEnding, 0, pieces.is_empty());
    tally.when(Term::ChancesEnding, 1, only(Rook));
    tally.when(Term::ChancesEnding, 2, only(Queen));
    tally.when(Term::ChancesEnding, 3, pieces.any() & position.straight_sliders().is_empty());
    tally.when(Term::ChancesEnding, 4, has_opposite_bishops(position));
}
