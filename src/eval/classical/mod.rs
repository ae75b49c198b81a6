//! The tapered classical evaluation. Each family of terms is a switch, and absent when it is off.

mod attack_info;
mod breakdown;
mod chances;
mod danger;
mod geometry;
mod packed_score;
mod pawn_hash;
mod pawns;
mod pieces;
mod placement;
mod relative;
mod tactics;
mod tally;
mod taper;
#[cfg(test)]
mod tests;
mod threats;
mod trace;

pub use chances::EVEN_CHANCES;
pub use danger::{DANGER_DIVISOR, MAX_DANGER};
pub use taper::Taper;
pub use trace::{EvalTrace, EvalTracer};

use super::style::Percentages;
use super::{Breakdown, Evaluator, LazyEval};
use crate::chess::PieceKind::{Bishop, Knight, Rook};
use crate::chess::{Bitboard, Color, Move, Position, Rules, Score, Variant, cpu};
use crate::personality::weights::{Term, Weights};
use crate::personality::{Input, Personality, Values};
use attack_info::{AttackInfo, Contest};
use packed_score::PackedScore;
use pawn_hash::PawnHash;
use pawns::PawnFacts;
use placement::Placement;
use tally::{PackedWeights, TermTally, WeightSource, white_less_black};

pub struct Classical {
    weights: PackedWeights,
    placement: Placement,
    pawn_hash: Option<PawnHash>,
    style: Percentages,
    /// The game that the tables were filled for, if they are filled.
    filled_for: Option<Variant>,
}

impl Evaluator for Classical {
    fn new(p: &impl Personality) -> Self {
        Self {
            weights: PackedWeights::new(&Weights::from_checked(p.weights())),
            placement: Placement::EMPTY,
            pawn_hash: None,
            style: Percentages::NEUTRAL,
            filled_for: None,
        }
    }

    fn clear(&mut self) {
        self.filled_for = None;
        self.pawn_hash.iter_mut().for_each(PawnHash::clear);
    }

    fn set_root(&mut self, p: &impl Personality, root: &Position) {
        let style = Percentages::at_root(p, root);
        let variant = root.variant();
        if self.style != style || self.filled_for != Some(variant) {
            self.clear();
            self.style = style;
            self.filled_for = Some(variant);
            let worth = |piece, at| placement::worth(p, &self.weights, style, variant, piece, at);
            self.placement.fill(variant, worth);
        }
        if p.pawn_hash().enabled {
            self.pawn_hash.get_or_insert_with(PawnHash::new);
        }
        self.placement.set_root(root);
    }

    #[inline(always)]
    fn make(&mut self, _: &impl Personality, before: &Position, mv: Move) {
        self.placement.make(before, mv);
    }

    #[inline(always)]
    fn unmake(&mut self) {
        self.placement.unmake();
    }

    #[inline(always)]
    fn prefetch(&self, p: &impl Personality, position: &Position) {
        // A lazy evaluation often ends before it comes to the pawns.
        let is_wanted = p.pawn_hash().enabled && !p.lazy_eval().enabled;
        if let Some(hash) = self.pawn_hash.as_ref().filter(|_| is_wanted) {
            hash.prefetch(position);
        }
    }

    #[inline(never)]
    fn evaluate<R: Rules>(
        &mut self,
        p: &impl Personality,
        position: &Position,
        alpha: Score,
        beta: Score,
    ) -> LazyEval {
        cpu::tuned(
            #[inline(always)]
            move || {
                let lazy = p.lazy_eval();
                let mut sum = self.placement.sum() + self.terms(p, position).basics();
                if lazy.enabled
                    && let Some(bound) =
                        lazy_exit(score(p, position, sum), lazy.margin, alpha, beta)
                {
                    return bound;
                }
                let facts = self.pawn_facts::<R>(p, position);
                sum += facts.score;
                if lazy.enabled
                    && let Some(bound) =
                        lazy_exit(score(p, position, sum), lazy.positional_margin, alpha, beta)
                {
                    return bound;
                }
                sum += self.terms(p, position).positional::<R>(facts.passed);
                LazyEval::exact(score(p, position, self.terms(p, position).by_chances(sum)))
            },
        )
    }

    fn breakdown<R: Rules>(&self, p: &impl Personality, position: &Position) -> Breakdown {
        breakdown::of(Values::of(p), &self.weights, self.style, position)
    }
}

impl Classical {
    #[inline(always)]
    fn terms<'a, P: Personality>(
        &'a self,
        p: &'a P,
        position: &'a Position,
    ) -> PositionTerms<'a, P, PackedWeights> {
        PositionTerms { p, weights: &self.weights, style: self.style.in_force(p), position }
    }

    #[inline(always)]
    fn pawn_facts<R: Rules>(&mut self, p: &impl Personality, position: &Position) -> PawnFacts {
        let compute = || pawns::facts::<R>(p, &self.weights, self.style, position);
        match &mut self.pawn_hash {
            Some(hash) if p.pawn_hash().enabled => hash.get_or(position, compute),
            _ => compute(),
        }
    }
}

/// Centipawns for the side to move, from a sum for White.
#[inline(always)]
fn score(p: &impl Personality, position: &Position, sum: PackedScore) -> i32 {
    Taper::of(p, position, sum).blend(sum) * position.side_to_move().sign()
}

/// A bound outside the window, if the terms still to come cannot bring `partial` into it.
#[inline(always)]
fn lazy_exit(partial: i32, margin: i32, alpha: Score, beta: Score) -> Option<LazyEval> {
    let bound = |centipawns| Some(LazyEval { exact: false, ..LazyEval::exact(centipawns) });
    if partial + margin <= alpha.0 {
        bound(partial + margin)
    } else if partial - margin >= beta.0 {
        bound(partial - margin)
    } else {
        None
    }
}

/// The terms that are computed afresh for each position, as sums for White.
struct PositionTerms<'a, P, S> {
    p: &'a P,
    weights: &'a S,
    style: Percentages,
    position: &'a Position,
}

impl<P: Personality, S: WeightSource> PositionTerms<'_, P, S> {
    /// Every term, with nothing taken from a cache.
    fn afresh<R: Rules>(&self) -> PackedScore {
        let Self { p, weights, style, position } = *self;
        let facts = pawns::facts::<R>(p, weights, style, position);
        let mut sum = self.basics() + facts.score + self.positional::<R>(facts.passed);
        for (piece, square) in position.placement() {
            sum += placement::worth(p, weights, style, position.variant(), piece, square);
        }
        sum
    }

    /// The bishop pair and the move, which no switch turns off.
    #[inline(always)]
    fn basics(&self) -> PackedScore {
        let Self { weights, style, position, .. } = *self;
        let has_pair = |color| position.pieces(color, Bishop).several();
        let pairs =
            white_less_black!(weights, |tally| tally.when(Term::BishopPair, 0, has_pair(tally.us)));
        let mut mover = TermTally::new(weights, position.side_to_move());
        mover.once(Term::Tempo, 0);
        pairs.percent(style.material) + mover.sum * mover.us.sign()
    }

    #[inline(always)]
    fn positional<R: Rules>(&self, passed: Bitboard) -> PackedScore {
        let Self { p, weights, style, position } = *self;
        let mut sum = PackedScore::ZERO;
        let mut placement = PackedScore::ZERO;
        if p.passed_pawns().enabled {
            let races =
                white_less_black!(weights, |tally| pieces::pawn_race::<R>(position, passed, tally));
            sum += races.percent(style.pawns);
        }
        if p.outposts().enabled && (position.by_kind(Knight) | position.by_kind(Bishop)).any() {
            placement += white_less_black!(weights, |tally| pieces::outposts::<R>(position, tally));
        }
        if p.rook_files().enabled && position.by_kind(Rook).any() {
            placement += white_less_black!(weights, |tally| pieces::rook_files::<R>(
                position, passed, tally
            ));
        }
        if p.uses(Input::AttackMaps) {
            sum += self.of_attacks::<R>(passed);
        }
        sum + placement.percent(style.placement)
    }

    #[inline(always)]
    fn by_chances(&self, sum: PackedScore) -> PackedScore {
        if self.p.winning_chances().enabled {
            chances::apply(self.weights, self.position, sum)
        } else {
            sum
        }
    }

    /// The families that share one pass over the pieces' attacks.
    #[inline(always)]
    fn of_attacks<R: Rules>(&self, passed: Bitboard) -> PackedScore {
        let Self { p, weights, style, position } = *self;
        let attack_info = [
            AttackInfo::of::<R>(p, weights, position, Color::White),
            AttackInfo::of::<R>(p, weights, position, Color::Black),
        ];
        let [white, black] = &attack_info;
        let contest = |us| Contest::new(&attack_info, us);
        let mut sum = PackedScore::ZERO;
        if p.king_relative().enabled {
            sum += (white.from_kings - black.from_kings).percent(style.placement);
        }
        if p.mobility().enabled {
            let room = white_less_black!(weights, |tally| attack_info::room::<R>(
                position,
                contest(tally.us),
                tally
            ));
            sum += (white.mobility - black.mobility + room).percent(style.mobility);
        }
        if p.threats().enabled {
            let threats = white_less_black!(weights, |tally| threats::count::<R>(
                position,
                contest(tally.us),
                passed,
                tally
            ));
            sum += threats.percent(style.attack);
        }
        if p.tactics().enabled {
            let tactics = white_less_black!(weights, |tally| tactics::count::<R>(
                position,
                contest(tally.us),
                tally
            ));
            sum += tactics.percent(style.attack);
        }
        if p.king_danger().enabled {
            sum += white_less_black!(
                weights,
                |tally| danger::count::<R>(position, contest(tally.us), tally),
                |color| style.king(color)
            );
        }
        sum
    }
}
