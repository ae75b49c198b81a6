//! What a cutoff teaches the killers and the history tables.

use super::history_tables::{CONTINUATION_PLIES, HISTORY_LIMIT, gravitate};
use crate::chess::{Depth, Move, Piece, Ply};
use crate::search::node::Node;
use crate::search::stats::Event;
use crate::search::worker::Worker;
use crate::search::{Board, Config};
use arrayvec::ArrayVec;

/// The first moves that a node searched in vain.
pub type Tried = ArrayVec<Move, 32>;

/// Keeps depth squared from filling an entry at one stroke.
const SQUARED_BONUS_CAP: i32 = 2048;

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn remember_failure(&self, mv: Move, tried: &mut Tried) {
        if self.penalises_quiets() || self.p.capture_history().enabled {
            let _ = tried.try_push(mv);
        }
    }

    #[inline(always)]
    pub fn learn_from_cutoff(&mut self, node: &Node, mv: Move, tried: &Tried) {
        let bonus = self.history_bonus(node.depth);
        if mv.is_noisy() {
            self.update_capture_history(mv, bonus);
        } else {
            self.frames.at(self.ply).killers.add(self.p.killers(), mv);
            self.update_quiet_history(mv, bonus);
        }
        for &failed in tried {
            if failed.is_noisy() {
                self.update_capture_history(failed, -bonus);
            } else if !mv.is_noisy() && self.penalises_quiets() {
                self.update_quiet_history(failed, -bonus);
            }
        }
    }

    #[inline(always)]
    pub fn learn_from_fail_low(&mut self, node: &Node) {
        let reward = self.p.fail_low_bonus();
        if reward.enabled
            && (node.is_pv || node.cut_node)
            && node.excluded.is_none()
            && let Some((piece, mv)) = self.frame().prev_move.filter(|(_, mv)| !mv.is_noisy())
            && self.stats.count(Event::FailLowBonus, node.best_score <= node.first_alpha)
        {
            let bonus = self.history_bonus(node.depth) * reward.percent / 100;
            let bonus = bonus.min(HISTORY_LIMIT / 2);
            self.update_quiet_history_at(Ply(self.ply.0 - 1), piece, mv, bonus);
        }
    }

    /// Without gravity, old counts would swamp new ones, so each search starts from none.
    pub fn age_history(&mut self) {
        if !self.p.history_gravity().enabled {
            self.histories.clear_main();
        }
    }

    /// The summed history of a legal move.
    #[inline(always)]
    pub fn history_of(&self, mv: Move) -> i32 {
        if mv.is_noisy() {
            self.histories.of_capture(&self.p, self.position(), mv)
        } else {
            self.histories.of_quiets(&self.p, &self.frames, self.ply)(
                self.position().moved_piece(mv),
                mv,
            )
        }
    }

    #[inline(always)]
    fn penalises_quiets(&self) -> bool {
        self.p.history().enabled && self.p.history().penalty
    }

    #[inline(always)]
    fn history_bonus(&self, depth: Depth) -> i32 {
        let gravity = self.p.history_gravity();
        if gravity.enabled {
            (gravity.bonus_per_depth * depth.0 - gravity.bonus_offset).clamp(1, gravity.bonus_cap)
        } else {
            (depth.0 * depth.0).min(SQUARED_BONUS_CAP)
        }
    }

    #[inline(always)]
    fn update_quiet_history(&mut self, mv: Move, bonus: i32) {
        self.update_quiet_history_at(self.ply, self.position().moved_piece(mv), mv, bonus);
    }

    #[inline(always)]
    fn update_quiet_history_at(&mut self, ply: Ply, piece: Piece, mv: Move, bonus: i32) {
        self.update_main_history(piece, mv, bonus);
        self.update_continuation_history(ply, piece, mv, bonus);
        if self.p.attack_history().enabled
            && let Some(entry) =
                self.histories.attack_entry(self.frames.attacked(ply).class(mv), piece, mv)
        {
            if bonus > 0 {
                self.stats.count(Event::AttackHistory, *entry > 0);
            }
            gravitate(entry, bonus);
        }
    }

    #[inline(always)]
    fn update_main_history(&mut self, piece: Piece, mv: Move, bonus: i32) {
        if let Some(entry) =
            self.histories.main_entry(piece, mv).filter(|_| self.p.history().enabled)
        {
            if bonus > 0 {
                self.stats.count(Event::History, *entry > 0);
            }
            if self.p.history_gravity().enabled {
                gravitate(entry, bonus);
            } else {
                *entry += bonus as i16;
                if i32::from(*entry).abs() > HISTORY_LIMIT {
                    self.histories.halve_main();
                }
            }
        }
    }

    #[inline(always)]
    fn update_continuation_history(&mut self, ply: Ply, piece: Piece, mv: Move, bonus: i32) {
        let continuation = self.p.continuation_history();
        let count = if continuation.enabled { continuation.moves as usize } else { 0 };
        for &plies in &CONTINUATION_PLIES[..count] {
            let Some(earlier) = self.frames.move_before(ply, plies) else { continue };
            if let Some(entry) = self.histories.continuation_entry(earlier, piece, mv) {
                if bonus > 0 {
                    self.stats.count(Event::ContinuationHistory, *entry > 0);
                }
                gravitate(entry, bonus);
            }
        }
    }

    #[inline(always)]
    fn update_capture_history(&mut self, mv: Move, bonus: i32) {
        if self.p.capture_history().enabled
            && let Some(entry) = self.histories.capture_entry(self.board.position(), mv)
        {
            if bonus > 0 {
                self.stats.count(Event::CaptureHistory, *entry > 0);
            }
            gravitate(entry, bonus);
        }
    }
}
