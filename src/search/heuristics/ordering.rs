//! Listing moves, each with the priority by which the picker hands it out.

use super::history_tables::{Histories, QuietHistory};
use super::transposition::prefetch;
use crate::chess::{Bitboard, Depth, Move, NoisyMoves, PieceKind, Position, QuietMoves, cpu};
use crate::personality::{CheckOrdering, Personality};
use crate::search::lists::Ranked;
use crate::search::picker::Quiets;
use crate::search::stats::count;
use crate::search::worker::Worker;
use crate::search::{Board, Config, MoveLists};

/// Priority per centipawn won. A full capture history is worth about 250 centipawns.
const GAIN_WEIGHT: i32 = 8;
const HISTORY_DIVISOR: i32 = 8;
const UNDERPROMOTION: i32 = -16_000;

impl<H: QuietHistory> Histories<H> {
    #[inline(always)]
    fn noisy_priority(&self, p: &impl Personality, position: &Position, mv: Move) -> i32 {
        if mv.promotion().is_some_and(|kind| kind != PieceKind::Queen) {
            return UNDERPROMOTION;
        }
        let attacker = position.moved_piece(mv).kind() as i32;
        let mvv_lva =
            if p.mvv_lva().enabled { GAIN_WEIGHT * position.gain(mv) - attacker } else { 0 };
        mvv_lva + self.of_capture(p, position, mv) / HISTORY_DIVISOR
    }
}

/// What `check_ordering` adds to the priority of a quiet move.
struct CheckBonus {
    settings: CheckOrdering,
    checking_squares: [Bitboard; 6],
}

impl CheckBonus {
    #[inline(always)]
    fn at(p: &impl Personality, position: &Position) -> Option<Self> {
        let settings = p.check_ordering();
        settings.enabled.then(|| Self { settings, checking_squares: position.checking_squares() })
    }

    /// Discovered checks are too rare to pay for finding them.
    #[inline(always)]
    fn of(&self, position: &Position, mv: Move) -> i32 {
        let checks =
            self.checking_squares[position.moved_piece(mv).kind().index()].contains(mv.to());
        if checks && position.see_at_least(mv, -self.settings.margin) {
            self.settings.bonus
        } else {
            0
        }
    }
}

impl<P: Config> Worker<P> {
    /// Fills an empty list, and returns its length.
    #[inline(never)]
    pub fn list_noisy_moves(
        &mut self,
        list: &mut <P::MoveLists as MoveLists>::List,
        child_depth: Depth,
    ) -> usize {
        cpu::tuned(
            #[inline(always)]
            move || {
                let position = self.board.position();
                for mv in self.move_sets.generate::<P::Rules, NoisyMoves>(position) {
                    prefetch(&self.p, &self.tt, position.likely_key_after(mv), child_depth);
                    let priority = self.state.history.noisy_priority(&self.p, position, mv);
                    self.lists.push(list, Ranked::new(mv, priority));
                }
                self.lists.entries(list).len()
            },
        )
    }

    #[inline(never)]
    pub fn list_quiet_moves(
        &mut self,
        list: &mut <P::MoveLists as MoveLists>::List,
        quiets: Quiets,
        child_depth: Depth,
    ) {
        cpu::tuned(
            #[inline(always)]
            move || {
                let position = self.board.position();
                self.state.history.prefetch_continuations(
                    &self.p,
                    position.side_to_move(),
                    &self.stack,
                    self.ply,
                );
                let moves = if quiets == Quiets::Checks {
                    self.move_sets.generate_quiet_checks::<P::Rules>(position)
                } else {
                    self.move_sets.generate::<P::Rules, QuietMoves>(position)
                };
                let attacked = &self.state.attacked_squares;
                let ordering = self.p.attack_ordering();
                let history = self.state.history.of_quiets(
                    &self.p,
                    position,
                    &self.stack,
                    attacked,
                    self.ply,
                );
                let attacked = ordering.enabled.then(|| attacked.at(&self.p, self.ply));
                let checks = CheckBonus::at(&self.p, position);
                for mv in moves {
                    // Without pruning, a node that gets this far usually searches every move.
                    if !self.p.late_move_pruning().enabled {
                        prefetch(&self.p, &self.tt, position.likely_key_after(mv), child_depth);
                    }
                    let piece = position.moved_piece(mv);
                    let bonus = attacked
                        .map_or(0, |attacked| attacked.bonus(ordering, piece.kind(), mv))
                        + checks.as_ref().map_or(0, |checks| checks.of(position, mv));
                    // The priority saturates, so that any number of tables fits its 16 bits.
                    let priority =
                        ((history(piece, mv) + bonus) >> 2).clamp(i16::MIN.into(), i16::MAX.into());
                    self.lists.push(list, Ranked::new(mv, priority));
                }
            },
        )
    }

    /// Takes note of a quiet move that caused a cutoff.
    pub fn count_check_ordering(&mut self, mv: Move) {
        let position = self.position();
        let Some(checks) = CheckBonus::at(&self.p, position) else { return };
        let bonus = checks.of(position, mv);
        count!(self, "check_ordering", "a quiet cutoff had been moved up", bonus > 0;
            "[{} is a safe check, which moved it up the order by {}|]", mv, bonus);
    }

    #[inline(always)]
    pub fn is_losing_capture(&mut self, mv: Move) -> bool {
        let see = self.p.see_ordering();
        see.enabled && {
            let margin = see.margin + self.dynamic_see_margin(mv);
            let loses = !self.see_by_attack_map(mv, -margin);
            count!(self, "see_ordering", "the capture was put off", loses;
                "[{} loses {} by static exchange, so it waits until after the quiet moves|]",
                mv, -self.position().see(mv))
        }
    }

    #[inline(always)]
    fn dynamic_see_margin(&mut self, mv: Move) -> i32 {
        let dynamic = self.p.dynamic_see();
        if !dynamic.enabled {
            return 0;
        }
        let margin = self.history_of(mv) / dynamic.history_divisor
            + self.position().gain(mv) * dynamic.victim_percent / 100;
        count!(self, "dynamic_see", "the capture was asked to win material", margin < 0;
            "[{} has so bad a history that it must win {} to be tried early|]", mv, -margin);
        margin
    }
}
