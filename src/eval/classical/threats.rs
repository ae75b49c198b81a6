//! What one side threatens to take or to promote.

use super::attack_info::Contest;
use super::geometry::{ahead, ranks};
use super::pieces::runners;
use super::tally::{TermTally, WeightSource};
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Position, Rules, attacks};
use crate::personality::weights::Term;

#[inline(always)]
pub fn count<R: Rules>(
    position: &Position,
    contest: Contest,
    passed: Bitboard,
    tally: &mut TermTally<impl WeightSource>,
) {
    by_pawns::<R>(position, contest, tally);
    by_pieces(position, contest, tally);
    to_harass_queen(position, contest, tally);
    to_promote::<R>(position, contest, passed, tally);
}

#[inline(always)]
fn by_pawns<R: Rules>(
    position: &Position,
    Contest { ours, theirs }: Contest,
    tally: &mut TermTally<impl WeightSource>,
) {
    let us = tally.us;
    let pawns = position.pieces(us, Pawn);
    let targets = position.non_pawn_pieces(!us);
    let safe = ours.any | !theirs.any;
    let attacked = (pawns & safe).pawn_attacks(us) & targets;
    tally.each(Term::PawnThreat, 0, attacked & !position.straight_sliders());
    tally.each(Term::PawnThreat, 1, attacked & position.by_kind(Rook));
    tally.each(Term::PawnThreat, 2, attacked & position.by_kind(Queen));

    let empty = !position.occupied();
    let mut pushed = pawns.forward(us) & empty;
    if R::SPECIAL_MOVES {
        pushed |= (pushed & ranks::<R>(us, 2, 2)).forward(us) & empty;
    }
    tally.each(Term::PushThreat, 0, (pushed & safe & !theirs.by(Pawn)).pawn_attacks(us) & targets);
}

#[inline(always)]
fn by_pieces(
    position: &Position,
    Contest { ours, theirs }: Contest,
    tally: &mut TermTally<impl WeightSource>,
) {
    let them = !tally.us;
    let [pawns, rooks, queens] = [Pawn, Rook, Queen].map(|kind| position.pieces(them, kind));
    let pieces = position.non_pawn_pieces(them);
    let minors = pieces ^ rooks ^ queens;
    let weak = ours.any & !theirs.firmly_against(ours);
    tally.each(Term::MinorThreat, 0, ours.by_minors() & pawns & weak);
    tally.each(Term::MinorThreat, 1, ours.by_minors() & minors);
    tally.each(Term::MinorThreat, 2, ours.by_minors() & rooks);
    tally.each(Term::MinorThreat, 3, ours.by_minors() & queens);
    tally.each(Term::RookThreat, 0, ours.by(Rook) & pawns & weak);
    tally.each(Term::RookThreat, 1, ours.by(Rook) & minors & weak);
    tally.each(Term::RookThreat, 2, ours.by(Rook) & queens);
    tally.each(Term::KingThreat, 0, ours.by(King) & pawns & weak);
    tally.each(Term::KingThreat, 1, ours.by(King) & pieces & weak);
    tally.each(Term::Hanging, 0, ours.any & !theirs.any & pawns);
    tally.each(Term::Hanging, 1, ours.any & !theirs.any & pieces);
}

#[inline(always)]
fn to_harass_queen(
    position: &Position,
    Contest { ours, theirs }: Contest,
    tally: &mut TermTally<impl WeightSource>,
) {
    let us = tally.us;
    let queens = position.pieces(!us, Queen);
    let Some(queen) = queens.first().filter(|_| !queens.several()) else { return };
    let safe = !(position.pieces(us, Pawn) | theirs.firmly_against(ours));
    let lines =
        attacks::bishop_rays(queen) & ours.by(Bishop) | attacks::rook_rays(queen) & ours.by(Rook);
    tally.each(Term::QueenHarassment, 0, attacks::knight(queen) & ours.by(Knight) & safe);
    tally.each(Term::QueenHarassment, 1, lines & theirs.by(Queen) & ours.twice & safe);
}

#[inline(always)]
fn to_promote<R: Rules>(
    position: &Position,
    Contest { ours, theirs }: Contest,
    passed: Bitboard,
    tally: &mut TermTally<impl WeightSource>,
) {
    let us = tally.us;
    let barred = theirs.any | position.occupied();
    for (pawn, step) in runners::<R>(position, passed, us) {
        let next = pawn.forward(us);
        tally.when(Term::PassedSafeStep, step, !barred.contains(next));
        tally.when(Term::PassedFreePath, step, (ahead(us, pawn.bitboard()) & barred).is_empty());
        tally.when(Term::PassedEscort, step, ours.any.contains(next));
    }
}
