//! Updating the killers and the history tables after a cutoff.

use super::history_tables::{CONTINUATION_PLIES, HISTORY_LIMIT, gravitate};
use crate::chess::{Depth, Move, Piece, Ply};
use crate::personality::{Input, Penalty, Personality};
use crate::search::node::Node;
use crate::search::stack::assert_declared;
use crate::search::stats::count;
use crate::search::worker::Worker;
use crate::search::{Board, Config};
use arrayvec::ArrayVec;

/// The first moves that a node searched in vain.
#[derive(Default)]
pub struct Tried(ArrayVec<Move, 32>);

impl Tried {
    #[inline(always)]
    pub fn push(&mut self, p: &impl Personality, mv: Move) {
        if p.uses(Input::TriedMoves) {
            let _ = self.0.try_push(mv);
        }
    }

    #[inline(always)]
    fn moves(&self, p: &impl Personality) -> &[Move] {
        assert_declared(p, Input::TriedMoves);
        &self.0
    }
}

/// Which tables of quiet moves an update goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Tables {
    main: bool,
    continuation: bool,
    attack: bool,
}

impl Tables {
    const ALL: Self = Self { main: true, continuation: true, attack: true };
    const NONE: Self = Self { main: false, continuation: false, attack: false };
}

/// Keeps depth squared from filling an entry at one stroke.
const SQUARED_BONUS_CAP: i32 = 2048;

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn update_cutoff_history(&mut self, node: &Node, mv: Move, tried: &Tried) {
        if !mv.is_noisy() {
            self.add_killer(mv);
            if self.is_easy_cutoff(node) {
                return;
            }
        }
        let depth = node.depth + self.plies_for_surprise(node);
        self.update_best_move_history(mv, self.history_bonus(depth), tried);
    }

    #[inline(always)]
    fn is_easy_cutoff(&mut self, node: &Node) -> bool {
        let easy = self.p.easy_cutoffs();
        easy.enabled
            && node.depth <= easy.max_depth
            && count!(self, "easy_cutoffs", "a quiet cutoff earned no history", node.move_count == 1;
                "[the first move cut at only depth {}, so it gains no history|]", node.depth)
    }

    #[inline(always)]
    fn plies_for_surprise(&mut self, node: &Node) -> i32 {
        let surprise = self.p.surprise_bonus();
        let surprised = surprise.enabled
            && count!(self, "surprise_bonus", "the cutoff was unforeseen",
                self.eval_before(0).is_some_and(|eval| eval <= node.window.alpha);
                "[the static score did not foresee this cutoff, so its move gains more history|]");
        surprise.plies * i32::from(surprised)
    }

    #[inline(always)]
    pub fn update_best_move_history(&mut self, mv: Move, bonus: i32, tried: &Tried) {
        if mv.is_noisy() {
            self.update_capture_history(mv, bonus);
        } else {
            let piece = self.position().moved_piece(mv);
            self.update_quiet_history(Tables::ALL, self.ply, piece, mv, bonus);
            self.update_pawn_history(piece, mv, bonus);
        }
        let penalised = self.penalised_tables();
        if penalised == Tables::NONE && !self.p.capture_history().enabled {
            return;
        }
        let malus = self.history_malus(bonus);
        for &failed in tried.moves(&self.p) {
            if self.p.pv_history().enabled && failed == mv {
                continue;
            } else if failed.is_noisy() {
                self.update_capture_history(failed, -malus);
            } else if !mv.is_noisy() {
                let piece = self.position().moved_piece(failed);
                self.update_quiet_history(penalised, self.ply, piece, failed, -malus);
                if penalised.main {
                    self.update_pawn_history(piece, failed, -malus);
                }
            }
        }
    }

    #[inline(always)]
    pub fn update_fail_low_history(&mut self, node: &Node) {
        let reward = self.p.fail_low_bonus();
        if reward.enabled
            && (node.is_pv || node.cut_node)
            && node.excluded.is_none()
            && let Some((piece, mv)) = self.prev_move().real().filter(|(_, mv)| !mv.is_noisy())
            && count!(self, "fail_low_bonus", "the move before was rewarded",
                node.best_score <= node.original_alpha;
                "[no move beat alpha {}, so the opponent's last move gains history|]",
                node.original_alpha)
        {
            let bonus = self.history_bonus(node.depth) * reward.percent / 100;
            let bonus = bonus.min(HISTORY_LIMIT / 2);
            self.update_quiet_history(Tables::ALL, Ply(self.ply.0 - 1), piece, mv, bonus);
        }
    }

    /// The summed history of a legal move.
    #[inline(always)]
    pub fn history_of(&self, mv: Move) -> i32 {
        if mv.is_noisy() {
            self.state.history.of_capture(&self.p, self.position(), mv)
        } else {
            let history = self.state.history.of_quiets(
                &self.p,
                self.position(),
                &self.stack,
                &self.state.attacked_squares,
                self.ply,
            );
            history(self.position().moved_piece(mv), mv)
        }
    }

    #[inline(always)]
    fn penalised_tables(&self) -> Tables {
        let main = self.p.history().enabled && self.p.history().penalty;
        let has_malus = |penalty| match penalty {
            Penalty::AsHistory => main,
            Penalty::Always => true,
            Penalty::Never => false,
        };
        let continuation = has_malus(self.p.continuation_history().penalty);
        Tables { main, continuation, attack: has_malus(self.p.attack_history().penalty) }
    }

    #[inline(always)]
    pub fn history_bonus(&self, depth: Depth) -> i32 {
        let gravity = self.p.history_gravity();
        if gravity.enabled {
            (gravity.bonus_per_depth * depth.0 - gravity.bonus_offset).clamp(1, gravity.bonus_cap)
        } else {
            (depth.0 * depth.0).min(SQUARED_BONUS_CAP)
        }
    }

    #[inline(always)]
    fn history_malus(&self, bonus: i32) -> i32 {
        let gravity = self.p.history_gravity();
        if gravity.enabled { bonus * gravity.malus_percent / 100 } else { bonus }
    }

    #[inline(always)]
    fn update_quiet_history(
        &mut self,
        tables: Tables,
        ply: Ply,
        piece: Piece,
        mv: Move,
        bonus: i32,
    ) {
        if tables.main {
            self.update_main_history(piece, mv, bonus);
        }
        if tables.continuation {
            self.update_continuation_history(ply, piece, mv, bonus);
        }
        if tables.attack
            && self.p.attack_history().enabled
            && let class = self.state.attacked_squares.at(&self.p, ply).class(mv)
            && let Some(entry) = self.state.history.attack_entry(class, piece, mv)
        {
            if bonus > 0 {
                count!(self, "attack_history", "a quiet cutoff had a good history", *entry > 0;
                    "the move's entry, by the squares under attack, was {} and gains {}",
                    *entry, bonus);
            }
            gravitate(entry, bonus);
        }
    }

    #[inline(always)]
    pub fn update_main_history(&mut self, piece: Piece, mv: Move, bonus: i32) {
        if let Some(entry) =
            self.state.history.main_entry(&self.p, piece, mv).filter(|_| self.p.history().enabled)
        {
            if bonus > 0 {
                count!(self, "history", "a quiet cutoff had a good history", *entry > 0;
                    "the move's entry was {} and gains {}", *entry, bonus);
            }
            if self.p.history_gravity().enabled {
                if bonus > 0 {
                    count!(self, "history_gravity", "a bonus was damped", *entry > 0;
                        "[the entry is {}% full, and gains that much less|]",
                        100 * i32::from(*entry) / HISTORY_LIMIT);
                }
                gravitate(entry, bonus);
            } else {
                *entry += bonus as i16;
                if i32::from(*entry).abs() > HISTORY_LIMIT {
                    self.state.history.halve_main();
                }
            }
        }
    }

    #[inline(always)]
    pub fn update_continuation_history(&mut self, ply: Ply, piece: Piece, mv: Move, bonus: i32) {
        let continuation = self.p.continuation_history();
        let count = if continuation.enabled { continuation.moves as usize } else { 0 };
        for &plies in &CONTINUATION_PLIES[..count] {
            let Some(earlier) = self.stack.prev_move(&self.p, ply, plies).real() else { continue };
            if let Some(entry) = self.state.history.continuation_entry(earlier, piece, mv) {
                if bonus > 0 {
                    count!(self, "continuation_history", "a quiet cutoff had a good history",
                        *entry > 0;
                        "the move's entry after the one {} plies back was {} and gains {}",
                        i32::from(plies), *entry, bonus);
                }
                gravitate(entry, bonus);
            }
        }
    }

    #[inline(always)]
    pub fn update_pawn_history(&mut self, piece: Piece, mv: Move, bonus: i32) {
        if self.p.pawn_history().enabled
            && let Some(entry) = self.state.history.pawn_entry(self.board.position(), piece, mv)
        {
            if bonus > 0 {
                count!(self, "pawn_history", "a quiet cutoff had a good history", *entry > 0;
                    "the move's entry with these pawns was {} and gains {}", *entry, bonus);
            }
            gravitate(entry, bonus);
        }
    }

    #[inline(always)]
    fn update_capture_history(&mut self, mv: Move, bonus: i32) {
        if self.p.capture_history().enabled
            && let Some(entry) = self.state.history.capture_entry(self.board.position(), mv)
        {
            if bonus > 0 {
                count!(self, "capture_history", "a capture cutoff had a good history", *entry > 0;
                    "the entry of {} was {} and gains {}", mv, *entry, bonus);
            }
            gravitate(entry, bonus);
        }
    }
}
