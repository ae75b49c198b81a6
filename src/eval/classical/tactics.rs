//! Pins, open lines to the king, and threats whose worth depends on who is to move.

use super::attack_info::Contest;
use super::tally::{TermTally, WeightSource};
use crate::chess::PieceKind::{King, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Position, Rules, attacks};
use crate::personality::weights::Term;

#[inline(always)]
pub fn count<R: Rules>(
    position: &Position,
    contest: Contest,
    tally: &mut TermTally<impl WeightSource>,
) {
    pins(position, tally);
    king_room::<R>(position, contest, tally);
    threats(position, contest, tally);
}

#[inline(always)]
fn pins(position: &Position, tally: &mut TermTally<impl WeightSource>) {
    let us = tally.us;
    let king = position.king(tally.us);
    let aligned = attacks::bishop_rays(king) & position.diagonal_sliders()
        | attacks::rook_rays(king) & position.straight_sliders();
    let mut alone = Bitboard::EMPTY;
    for slider in aligned & position.by_color(!us) {
        let obstacles = attacks::between(king, slider) & position.occupied();
        alone |= if obstacles.several() { Bitboard::EMPTY } else { obstacles };
    }
    tally.each(Term::Pin, 0, alone & position.pieces(us, Pawn));
    tally.each(Term::Pin, 1, alone & position.non_pawn_pieces(us));
    tally.each(Term::Pin, 2, alone & position.non_pawn_pieces(!us));
}

#[inline(always)]
fn king_room<R: Rules>(
    position: &Position,
    Contest { ours, theirs }: Contest,
    tally: &mut TermTally<impl WeightSource>,
) {
    let us = tally.us;
    let king = position.king(tally.us);
    let occupied = position.occupied();
    let flights = ours.by(King) & !theirs.any & !position.by_color(us);
    tally.once(Term::KingFlights, flights.count() as usize);
    if position.pieces(!us, Queen).any() {
        let empty = !occupied & R::BOARD;
        let blockers = position.blockers(occupied);
        tally.each(Term::KingExposure, 0, attacks::bishop(king, blockers) & empty);
        tally.each(Term::KingExposure, 1, attacks::rook(king, blockers) & empty);
    }
}

#[inline(always)]
fn threats(
    position: &Position,
    Contest { ours, theirs }: Contest,
    tally: &mut TermTally<impl WeightSource>,
) {
    let them = !tally.us;
    let pieces = position.non_pawn_pieces(them);
    let undefended = ours.any & !theirs.any;
    let by_lesser = pieces
        & (ours.by(Pawn)
            | ours.by_minors() & position.straight_sliders()
            | ours.by(Rook) & position.by_kind(Queen));
    let to_move = position.side_to_move() == tally.us;
    let now = if to_move { position.by_color(them) } else { Bitboard::EMPTY };
    tally.each(Term::MoverThreat, 0, now & by_lesser);
    tally.each(Term::MoverThreat, 1, now & undefended & pieces);
    tally.each(Term::MoverThreat, 2, now & undefended & position.by_kind(Pawn));
    tally.when(Term::DoubleThreat, 0, !to_move & (by_lesser | undefended & pieces).several());
}
