//! The history bonuses that are earned by something other than a cutoff.

use super::history::Tried;
use super::history_tables::HISTORY_LIMIT;
use crate::chess::{Depth, Move, Ply, Score};
use crate::search::Config;
use crate::search::node::Node;
use crate::search::stats::{count, remark};
use crate::search::worker::Worker;

/// About what it is worth to have the move.
const TEMPO: i32 = 15;

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn update_pv_history(&mut self, node: &Node, tried: &Tried) {
        if self.p.pv_history().enabled
            && node.is_pv
            && let Some(mv) = node.best_move
            && count!(self, "pv_history", "a best move did not cut", !node.failed_high();
                "[{} is the best move, so it gains history though it does not cut|]", mv)
        {
            self.update_best_move_history(mv, self.history_bonus(node.depth), tried);
        }
    }

    pub fn update_root_history(&mut self, best: Move) {
        if self.p.pv_history().enabled {
            self.update_best_move_history(
                best,
                self.history_bonus(self.iteration),
                &Tried::default(),
            );
        }
    }

    #[inline(always)]
    pub fn update_tt_history(&mut self, node: &Node, score: Score) {
        let settings = self.p.tt_history();
        if settings.enabled
            && node.depth > 0
            && score >= node.window.beta
            && let Some(mv) = node.tt_move.filter(|mv| !mv.is_noisy())
            && let Some(piece) = self.position().piece_on(mv.from())
        {
            remark!(self, "tt_history"; "{} gains history for the cutoff that the table saved", mv);
            let bonus = self.share_of_bonus(node.depth, settings.percent);
            self.update_main_history(piece, mv, bonus);
            self.update_pawn_history(piece, mv, bonus);
        }
    }

    /// The move on the board beat alpha when it was reduced, and has now scored `score`.
    #[inline(always)]
    pub fn update_research_history(&mut self, node: &Node, score: Score) {
        let settings = self.p.research_history();
        if settings.enabled
            && !self.is_aborted()
            && let Some((piece, mv)) = self.prev_move().real().filter(|(_, mv)| !mv.is_noisy())
        {
            let held = count!(self, "research_history", "the move held up", score > node.window.alpha;
                "{move} [held up at its full depth, and gains|failed at its full depth, and loses] history");
            let bonus =
                self.share_of_bonus(node.depth, settings.percent) * if held { 1 } else { -1 };
            self.update_continuation_history(Ply(self.ply.0 - 1), piece, mv, bonus);
        }
    }

    #[inline(always)]
    pub fn update_eval_history(&mut self, node: &Node) {
        let settings = self.p.eval_history();
        if settings.enabled
            && node.excluded.is_none()
            && let Some((piece, mv)) = self.prev_move().real().filter(|(_, mv)| !mv.is_noisy())
            && let Some((before, after)) = self.eval_before(1).zip(self.eval_before(0))
        {
            // Both scores count the move as an advantage, so an idle move would seem to lose twice that.
            let gain = 2 * TEMPO - (before.0 + after.0);
            count!(self, "eval_history", "the move had raised the static score", gain > 0;
                "the last move changed the static score by {}, and its history with it", gain);
            let bonus = (gain * settings.per_centipawn).clamp(-settings.cap, settings.cap);
            self.update_main_history(piece, mv, bonus);
        }
    }

    #[inline(always)]
    fn share_of_bonus(&self, depth: Depth, percent: i32) -> i32 {
        (self.history_bonus(depth) * percent / 100).min(HISTORY_LIMIT / 2)
    }
}
