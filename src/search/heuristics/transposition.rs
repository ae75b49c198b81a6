//! When a node reads and writes the transposition table, and what it makes of an entry.

use crate::chess::{Depth, Move, Score, zobrist};
use crate::personality::Personality;
use crate::search::node::Node;
use crate::search::stats::count;
use crate::search::tt::{TranspositionTable, TtEntry};
use crate::search::worker::{Step, Worker};
use crate::search::{Bound, Config};
use std::ops::ControlFlow::{Break, Continue};

/// The key leaves out the fifty-move count, so stored scores are not trusted this close to a draw.
const LAST_TRUSTED_HALFMOVE: u16 = 89;

#[inline(always)]
fn probes_tt_at(p: &impl Personality, depth: Depth) -> bool {
    p.tt().enabled && depth >= p.tt().read_depth
}

#[inline(always)]
pub fn prefetches(p: &impl Personality) -> bool {
    p.tt().enabled && p.tt().prefetch
}

#[inline(always)]
pub fn prefetch(p: &impl Personality, table: &TranspositionTable, key: u64, depth: Depth) {
    if prefetches(p) && probes_tt_at(p, depth) {
        table.prefetch(p.tt(), key);
    }
}

impl<P: Config> Worker<P> {
    /// Only a bound outside the window cuts. A score inside it is searched again, so that the
    /// principal variation is always whole.
    #[inline(always)]
    pub fn probe_tt(&mut self, node: &mut Node) -> Step {
        let tt = self.p.tt();
        if !probes_tt_at(&self.p, node.depth) || node.excluded.is_some() {
            return Continue(());
        }
        let entry = self.tt.probe(tt, self.position().key());
        (node.tt_entry, node.tt_move, node.raw_eval) =
            (entry, entry.mv(), node.raw_eval.or(entry.eval()));
        if !count!(self, "tt", "the position was found", entry.is_hit();
            "[the table has {} from depth {} (best move: {})|]",
            (entry.score(self.ply), entry.bound()), entry.depth(), entry.mv())
        {
            return Continue(());
        }
        let score = entry.score(self.ply);
        let outside = if score >= node.window.beta {
            entry.is_lower_bound()
        } else {
            score <= node.window.alpha && entry.is_upper_bound()
        };
        let cuts = outside
            && entry.depth() >= self.draft(node.depth)
            && (tt.cut_on_pv || !node.is_pv)
            && self.position().halfmove_clock() <= LAST_TRUSTED_HALFMOVE;
        if count!(self, "tt (cutoff)", "the entry settled the node", cuts;
            "[the stored score, {} from depth {}, is outside the window: cut|]",
            (score, entry.bound()), entry.depth())
        {
            self.update_tt_history(node, score);
            Break(score)
        } else {
            Continue(())
        }
    }

    #[inline(always)]
    pub fn tt_probcut(&mut self, node: &Node) -> Step {
        let probcut = self.p.tt_probcut();
        let entry = node.tt_entry;
        let beta = node.window.beta;
        let bound = beta + probcut.margin;
        let score = entry.score(self.ply);
        if probcut.enabled
            && !node.is_pv
            && entry.is_lower_bound()
            && entry.depth() >= node.depth - probcut.depth_slack
            && !(score.is_decisive() || beta.is_decisive())
            && count!(self, "tt_probcut", "the node was cut", score >= bound;
                "[the table's score {} from depth {} is far above beta {}: cut|]",
                score, entry.depth(), beta)
        {
            return Break(bound);
        }
        Continue(())
    }

    /// Caches a static score that has just been computed.
    #[inline(always)]
    pub fn store_eval(&mut self, node: &Node, eval: Score) {
        if self.p.tt().store_eval && self.writes_tt(node) && !node.tt_entry.is_hit() {
            self.write_tt(node, TtEntry::of_eval(eval));
        }
    }

    #[inline(always)]
    pub fn store_tt(&mut self, node: &Node) {
        debug_assert!(!self.is_aborted() && node.best_score.0.abs() <= Score::MATE.0);
        if self.writes_tt(node) {
            let bound = Bound::of(node.best_score, node.original_alpha, node.window.beta);
            let draft = self.draft(node.depth);
            let entry = TtEntry::new(node.best_move, node.best_score, bound, draft, self.ply);
            self.write_tt(node, entry.with_eval(node.raw_eval));
        }
    }

    #[inline(always)]
    pub fn writes_tt(&self, node: &Node) -> bool {
        self.p.tt().enabled && node.depth >= self.p.tt().write_depth && node.excluded.is_none()
    }

    #[inline(always)]
    pub fn write_tt(&self, node: &Node, entry: TtEntry) {
        let entry = entry.with_pv(self.p.former_pv().enabled && node.tt_pv());
        self.tt.store(self.p.tt(), self.position().key(), entry);
    }

    /// A load from memory takes longer than making a move, so the likeliest children are asked for
    /// before the node is even evaluated.
    #[inline(always)]
    pub fn prefetch_first_children(&self, node: &Node) {
        if node.futile.is_some() {
            return;
        }
        if self.p.null_move().enabled && node.depth >= self.p.null_move().min_depth {
            let key = self.position().key() ^ zobrist::BLACK_TO_MOVE;
            prefetch(&self.p, &self.tt, key, node.depth - 1);
        }
        for &mv in node.tt_move.iter().chain(self.killers().moves(self.p.killers())) {
            self.prefetch_child(mv, node.depth - 1);
        }
    }

    #[inline(always)]
    pub fn prefetch_child(&self, mv: Move, depth: Depth) {
        prefetch(&self.p, &self.tt, self.position().likely_key_after(mv), depth);
    }

    /// The depth as the table records it. Below the last depth that treats checks specially, all
    /// quiescence searches are alike, and can stand in for each other.
    #[inline(always)]
    fn draft(&self, depth: Depth) -> Depth {
        let last_quiet_checks = self.p.search().check_depth.min(1);
        let answers_them = i32::from(!self.p.quiescence().evasions);
        depth.max(Depth(last_quiet_checks - 1 - answers_them))
    }
}
