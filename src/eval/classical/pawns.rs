//! The terms that depend on pawns and kings alone.

use super::geometry::{
    ahead, and_ahead, beside, files_of, from_edge, of_eight, ranks, seen_by, wing,
};
use super::packed_score::PackedScore;
use super::relative::Bearings;
use super::tally::{TermTally, WeightSource, white_less_black};
use crate::chess::Color::{self, Black, White};
use crate::chess::{Bitboard, PieceKind, Position, Rules, Square, cpu};
use crate::eval::style::Percentages;
use crate::personality::Personality;
use crate::personality::weights::Term;

#[derive(Clone, Copy, Debug, Default)]
pub struct PawnFacts {
    pub score: PackedScore,
    /// The passed pawns of both colours.
    pub passed: Bitboard,
}

/// The pawn terms are out of line: behind the pawn hash they seldom run, and they are long.
#[inline(never)]
pub fn facts<R: Rules>(
    p: &impl Personality,
    weights: &impl WeightSource,
    style: Percentages,
    position: &Position,
) -> PawnFacts {
    cpu::tuned(
        #[inline(always)]
        move || {
            let style = style.in_force(p);
            let views = [PawnView::of::<R>(position, White), PawnView::of::<R>(position, Black)];
            let mut score = PackedScore::ZERO;
            if p.pawn_structure().enabled {
                score += white_less_black!(weights, |tally| views[tally.us.index()]
                    .structure::<R>(tally));
            }
            if p.passed_pawns().enabled {
                score +=
                    white_less_black!(weights, |tally| views[tally.us.index()].passers::<R>(tally));
            }
            score = score.percent(style.pawns);
            if p.king_shelter().enabled {
                score += white_less_black!(
                    weights,
                    |tally| views[tally.us.index()].shelter::<R>(tally),
                    |color| style.king(color)
                );
            }
            if p.king_relative().enabled {
                let placed =
                    white_less_black!(weights, |tally| views[tally.us.index()].round_kings(tally));
                score += placed.percent(style.placement);
            }
            PawnFacts { score, passed: views[0].passed() | seen_by::<R>(Black, views[1].passed()) }
        },
    )
}

/// The pawns and kings as one side sees them: its own pawns move like White's.
struct PawnView {
    ours: Bitboard,
    theirs: Bitboard,
    our_king: Square,
    their_king: Square,
}

/// How far a pawn has come: 0 on its second rank, 5 on the rank before promotion.
#[inline(always)]
fn steps<R: Rules>(pawn: Square) -> usize {
    of_eight(R::VARIANT, pawn.rank()) - 1
}

impl PawnView {
    #[inline(always)]
    fn of<R: Rules>(position: &Position, us: Color) -> Self {
        Self {
            ours: seen_by::<R>(us, position.pieces(us, PieceKind::Pawn)),
            theirs: seen_by::<R>(us, position.pieces(!us, PieceKind::Pawn)),
            our_king: seen_by::<R>(us, position.pieces(us, PieceKind::King)).lowest(),
            their_king: seen_by::<R>(us, position.pieces(!us, PieceKind::King)).lowest(),
        }
    }

    /// Our pawns with no pawn ahead of them on their file.
    #[inline(always)]
    fn leading(&self) -> Bitboard {
        self.ours & !ahead(Black, self.ours | self.theirs)
    }

    #[inline(always)]
    fn passed(&self) -> Bitboard {
        self.leading() & !and_ahead(Black, self.theirs.pawn_attacks(Black))
    }

    #[inline(always)]
    fn structure<R: Rules>(&self, tally: &mut TermTally<impl WeightSource>) {
        let Self { ours, theirs, .. } = *self;
        let opposed = ahead(Black, theirs);
        let isolated = ours & !beside(files_of(ours));
        let held_back = (theirs | theirs.pawn_attacks(Black)).forward(Black);
        let backward = ours & !isolated & held_back & !and_ahead(White, beside(ours));
        tally.each(Term::Doubled, 0, ours & ahead(Black, ours));
        tally.each(Term::Isolated, 0, isolated & opposed);
        tally.each(Term::Isolated, 1, isolated & !opposed);
        tally.each(Term::Backward, 0, backward & opposed);
        tally.each(Term::Backward, 1, backward & !opposed);
        // A count per rank has no branch to mispredict, as a loop over the pawns would.
        for rank in 1..R::VARIANT.size() - 1 {
            let here = ours & Bitboard::rank(rank);
            let step = steps::<R>(Square::new(0, rank));
            tally.each(Term::Phalanx, step, here & ours.east());
            tally.each(Term::Defended, step, here & ours.pawn_attacks(White));
        }
    }

    #[inline(always)]
    fn passers<R: Rules>(&self, tally: &mut TermTally<impl WeightSource>) {
        let connected = beside(self.ours) | self.ours.pawn_attacks(White);
        let passed = self.passed();
        for pawn in passed {
            let step = steps::<R>(pawn);
            let next = pawn.forward(White);
            let urgency = (step as i32 - 1).max(0);
            tally.once(Term::Passed, step);
            tally.once(Term::PassedFile, from_edge(R::VARIANT, pawn.file()));
            tally.when(Term::PassedConnected, step, connected.contains(pawn));
            tally.times(Term::PassedOwnKing, self.our_king.distance(next).into(), urgency);
            tally.times(Term::PassedEnemyKing, self.their_king.distance(next).into(), urgency);
        }
        let guarded_far_ahead = ahead(Black, self.theirs.pawn_attacks(Black).forward(Black));
        for pawn in self.leading() & connected & !passed & !guarded_far_ahead {
            tally.once(Term::Candidate, steps::<R>(pawn));
        }
    }

    #[inline(always)]
    fn round_kings(&self, tally: &mut TermTally<impl WeightSource>) {
        let bearings = Bearings::new(White, self.our_king, self.their_king);
        for pawn in self.ours {
            bearings.count([Term::PawnFromOwnKing, Term::PawnFromEnemyKing], pawn, tally);
        }
    }

    #[inline(always)]
    fn shelter<R: Rules>(&self, tally: &mut TermTally<impl WeightSource>) {
        let king = self.our_king;
        let not_behind = ranks::<R>(White, king.rank(), 7);
        let middle = king.file().clamp(1, R::VARIANT.size() - 2);
        // With no pawn the lowest square wraps round to a1, which makes rank 0 mean "none".
        let nearest = |pawns: Bitboard, file| {
            of_eight(R::VARIANT, (pawns & not_behind & Bitboard::file(file)).lowest().rank())
        };
        for file in [middle - 1, middle, middle + 1] {
            let shield = nearest(self.ours, file);
            let storm = nearest(self.theirs, file);
            let row = 7 * from_edge(R::VARIANT, file);
            let blocked = shield != 0 && storm == shield + 1;
            tally.once(Term::Shelter, row + shield);
            tally.when(Term::Storm, row + storm, !blocked);
            tally.when(Term::StormBlocked, storm.saturating_sub(1), blocked);
        }
        tally.once(Term::ShelterKingFile, nearest(self.ours, king.file()));
        tally.when(Term::PawnlessWing, 0, (wing(king) & (self.ours | self.theirs)).is_empty());
    }
}
