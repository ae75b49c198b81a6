//! Terms that need no attack maps: outposts, rook files, and pieces in the way of passed pawns.

use super::attack_info::blocked_pawns;
use super::geometry::{ahead, and_ahead, files_of, rank_for, ranks};
use super::tally::{TermTally, WeightSource};
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Rook};
use crate::chess::{Bitboard, Color, Position, Rules, Square};
use crate::personality::weights::Term;

/// The passed pawns of `us` on its fourth rank and beyond, each with its steps beyond the fourth.
#[inline(always)]
pub fn runners<R: Rules>(
    position: &Position,
    passed: Bitboard,
    us: Color,
) -> impl Iterator<Item = (Square, usize)> {
    let pawns = passed & position.by_color(us) & ranks::<R>(us, 3, 7);
    pawns.into_iter().map(move |pawn| (pawn, rank_for(R::VARIANT, us, pawn) - 3))
}

#[inline(always)]
pub fn pawn_race<R: Rules>(
    position: &Position,
    passed: Bitboard,
    tally: &mut TermTally<impl WeightSource>,
) {
    let us = tally.us;
    for (pawn, step) in runners::<R>(position, passed, us) {
        tally.when(Term::PassedBlocked, step, position.occupied().contains(pawn.forward(us)));
        if position.non_pawn_pieces(!us).is_empty() {
            let queening = Square::new(pawn.file(), R::VARIANT.relative_rank(!us, 0));
            let head_start = u8::from(position.side_to_move() != us);
            let outruns =
                pawn.distance(queening) + head_start < position.king(!us).distance(queening);
            let clear = (ahead(us, pawn.bitboard()) & position.occupied()).is_empty();
            tally.when(Term::PassedUnstoppable, 0, outruns && clear);
        }
    }
}

#[inline(always)]
pub fn outposts<R: Rules>(position: &Position, tally: &mut TermTally<impl WeightSource>) {
    let us = tally.us;
    let assailable = and_ahead(!us, position.pieces(!us, Pawn).pawn_attacks(!us));
    let outposts = ranks::<R>(us, 3, R::VARIANT.size() - 3) & !assailable;
    let defended = outposts & position.pieces(us, Pawn).pawn_attacks(us);
    for (entry, kind) in [(0, Knight), (1, Bishop)] {
        let minors = position.pieces(us, kind);
        tally.each(Term::Outpost, entry, minors & outposts);
        tally.each(Term::Outpost, 2 + entry, minors & defended);
        tally.each(Term::BehindPawn, entry, minors & position.by_kind(Pawn).forward(!us));
    }
    let in_reach = position.pieces(us, Knight).knight_attacks() & !position.by_color(us);
    tally.each(Term::OutpostInReach, 0, defended & in_reach & R::BOARD);
}

#[inline(always)]
pub fn rook_files<R: Rules>(
    position: &Position,
    passed: Bitboard,
    tally: &mut TermTally<impl WeightSource>,
) {
    let us = tally.us;
    let rooks = position.pieces(us, Rook);
    let half_open = rooks & !files_of(position.pieces(us, Pawn));
    tally.each(Term::RookFile, 0, half_open);
    tally.each(Term::RookFile, 1, half_open & !files_of(position.pieces(!us, Pawn)));
    tally.each(Term::RookBlockedFile, 0, rooks & ahead(!us, blocked_pawns(position, us)));
    tally.each(Term::RookBehindPassed, 0, rooks & ahead(!us, passed & position.by_color(us)));

    let king = position.king(us);
    let lower = Bitboard(king.bitboard().0 - 1);
    let outside = if king.file() < R::VARIANT.size() / 2 { lower } else { !lower };
    let corner = outside & R::VARIANT.back_rank(us) & Bitboard::rank(king.rank());
    tally.each(Term::RookShutIn, 0, rooks & corner & !half_open & !position.castling_rooks());
}
