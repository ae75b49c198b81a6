//! Danger to a king. Attacks reinforce each other, so units are summed and then squared.

use super::attack_info::Contest;
use super::geometry::{ranks, wing};
use super::tally::{TermTally, WeightSource};
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Position, Rules, Square, attacks};
use crate::personality::weights::Term;

/// The penalty is the square of the units, divided by this.
pub const DANGER_DIVISOR: i32 = 512;
/// Units beyond this add nothing.
pub const MAX_DANGER: i32 = 1500;

/// Counts the danger to the tallying side's own king. The tally must be empty.
#[inline(always)]
pub fn count<R: Rules>(
    position: &Position,
    contest: Contest,
    tally: &mut TermTally<impl WeightSource>,
) {
    let Contest { ours, theirs } = contest;
    // One piece without the queen is no danger, which spares most endings all this work.
    if position.pieces(!tally.us, Queen).any() || theirs.zone_attackers.iter().sum::<i32>() > 1 {
        let weak = theirs.any & !ours.twice & (!ours.any | ours.by(King) | ours.by(Queen));
        pressure::<R>(position, contest, weak, tally);
        checks(position, contest, weak, tally);
        tally.sum = tally.sum.map(|units| -(units.clamp(0, MAX_DANGER).pow(2) / DANGER_DIVISOR));
    }
    guards(position, tally);
}

#[inline(always)]
fn pressure<R: Rules>(
    position: &Position,
    Contest { ours, theirs }: Contest,
    weak: Bitboard,
    units: &mut TermTally<impl WeightSource>,
) {
    let us = units.us;
    units.once(Term::DangerBase, 0);
    for kind in [Knight, Bishop, Rook, Queen] {
        units.times(Term::DangerAttacker, kind.index() - 1, theirs.zone_attackers[kind.index()]);
    }
    units.times(Term::DangerAttack, 0, theirs.zone_attacks);
    units.each(Term::DangerWeakSquare, 0, theirs.zone & weak);
    units.when(Term::DangerNoQueen, 0, position.pieces(!us, Queen).is_empty());
    units.each(Term::DangerDefender, 0, theirs.zone & position.pieces(us, Pawn));
    units.each(Term::DangerDefender, 1, theirs.zone & ours.by_minors());
    let home = wing(position.king(us)) & ranks::<R>(us, 0, 4);
    units.each(Term::DangerWing, 0, home & theirs.any);
    units.each(Term::DangerWing, 1, home & theirs.twice);
    units.each(Term::DangerWing, 2, home & ours.any);
}

#[inline(always)]
fn checks(
    position: &Position,
    Contest { ours, theirs }: Contest,
    weak: Bitboard,
    units: &mut TermTally<impl WeightSource>,
) {
    let us = units.us;
    let king = position.king(us);
    let blockers = position.blockers(position.occupied() ^ position.pieces(us, Queen));
    let diagonals = attacks::bishop(king, blockers);
    let lines = attacks::rook(king, blockers);
    let vacant = !position.by_color(!us);
    let safe = vacant & (!ours.any | weak & theirs.twice);
    let by_knight = attacks::knight(king) & theirs.by(Knight);
    let by_bishop = diagonals & theirs.by(Bishop);
    let by_rook = lines & theirs.by(Rook);
    units.each(Term::DangerSafeCheck, 0, by_knight & safe);
    units.each(Term::DangerSafeCheck, 1, by_bishop & safe);
    units.each(Term::DangerSafeCheck, 2, by_rook & safe);
    units.each(
        Term::DangerSafeCheck,
        3,
        (diagonals | lines) & theirs.by(Queen) & safe & !ours.by(Queen),
    );
    units.each(Term::DangerOtherCheck, 0, (by_knight | by_bishop | by_rook) & vacant & !safe);
}

/// Minor pieces far from their king, counted by rings of squares rather than by a loop over pieces.
#[inline(always)]
fn guards(position: &Position, tally: &mut TermTally<impl WeightSource>) {
    let us = tally.us;
    let [beyond_two, beyond_three] = FAR[position.king(us).index()];
    for (entry, kind) in [(0, Knight), (1, Bishop)] {
        let minors = position.pieces(us, kind);
        let remoteness = (minors & beyond_two).count() + (minors & beyond_three).count();
        tally.times(Term::KingGuard, entry, remoteness);
    }
}

/// For each square, those more than two and more than three king moves away.
static FAR: [[Bitboard; 2]; 64] = {
    let mut table = [[Bitboard::EMPTY; 2]; 64];
    let mut packed_score = 0;
    while packed_score < 64 * 64 {
        let from = packed_score / 64;
        let to = packed_score % 64;
        let distance = Square::from_index(from).distance(Square::from_index(to));
        table[from][0].0 |= ((distance > 2) as u64) << to;
        table[from][1].0 |= ((distance > 3) as u64) << to;
        packed_score += 1;
    }
    table
};
