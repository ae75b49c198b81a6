//! When a node reads and writes the transposition table, and what it makes of an entry.

use crate::chess::{Depth, Move, Score, zobrist};
use crate::search::node::Node;
use crate::search::stats::count;
use crate::search::tt::Entry;
use crate::search::worker::{Step, Worker};
use crate::search::{Bound, Config};
use std::ops::ControlFlow::{Break, Continue};

/// The key leaves out the fifty-move count, so stored scores are not trusted this close to a draw.
const LAST_TRUSTED_HALFMOVE: u16 = 89;

impl<P: Config> Worker<P> {
    /// Only a bound outside the window cuts. A score inside it is searched again, so that the
    /// principal variation is always whole.
    #[inline(always)]
    pub fn probe_tt(&mut self, node: &mut Node) -> Step {
        let tt = self.p.tt();
        if !self.probes_tt_at(node.depth) || node.excluded.is_some() {
            return Continue(());
        }
        let entry = self.tt.probe(self.position().key(), tt.probes as usize);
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
            Break(score)
        } else {
            Continue(())
        }
    }

    #[inline(always)]
    pub fn store_tt(&mut self, node: &Node) {
        debug_assert!(!self.is_aborted() && node.best_score.0.abs() <= Score::MATE.0);
        let tt = self.p.tt();
        if tt.enabled && node.depth >= tt.write_depth && node.excluded.is_none() {
            let bound = Bound::of(node.best_score, node.original_alpha, node.window.beta);
            let draft = self.draft(node.depth);
            let entry = Entry::new(node.best_move, node.best_score, bound, draft, self.ply);
            self.tt.store(
                self.position().key(),
                tt.probes as usize,
                entry.with_eval(node.raw_eval),
            );
        }
    }

    /// A load from memory takes longer than making a move, so the likeliest children are asked for
    /// before the node is even evaluated.
    #[inline(always)]
    pub fn prefetch_first_children(&self, node: &Node) {
        if self.p.null_move().enabled {
            self.prefetch(self.position().key() ^ zobrist::BLACK_TO_MOVE, node.depth - 1);
        }
        for &mv in node.tt_move.iter().chain(self.killers().moves(self.p.killers())) {
            self.prefetch_child(mv, node.depth - 1);
        }
    }

    #[inline(always)]
    pub fn prefetch_child(&self, mv: Move, depth: Depth) {
        self.prefetch(self.position().likely_key_after(mv), depth);
    }

    #[inline(always)]
    fn prefetch(&self, key: u64, depth: Depth) {
        let tt = self.p.tt();
        if tt.prefetch && self.probes_tt_at(depth) {
            self.tt.prefetch(key, tt.probes as usize);
        }
    }

    #[inline(always)]
    fn probes_tt_at(&self, depth: Depth) -> bool {
        self.p.tt().enabled && depth >= self.p.tt().read_depth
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
