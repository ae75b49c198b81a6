//! When a node reads and writes the transposition table, and what it makes of an entry.

use crate::chess::{Depth, Move, zobrist};
use crate::search::node::Node;
use crate::search::stats::Event;
use crate::search::table::Entry;
use crate::search::worker::{Step, Worker};
use crate::search::{Bound, Config};
use std::ops::ControlFlow::{Break, Continue};

/// The key leaves out the fifty-move count, so stored scores are not trusted this close to a draw.
const LAST_TRUSTED_HALFMOVE: u16 = 89;

impl<P: Config> Worker<P> {
    /// Only a bound outside the window cuts. A score inside it is searched again, so that the
    /// principal variation is always whole.
    #[inline(always)]
    pub fn read_table(&mut self, node: &mut Node) -> Step {
        let tt = self.p.tt();
        if !self.reads_table_at(node.depth) || node.excluded.is_some() {
            return Continue(());
        }
        let entry = self.table.probe(self.position().key(), tt.probes as usize);
        (node.entry, node.tt_move, node.raw_eval) =
            (entry, entry.mv(), node.raw_eval.or(entry.eval()));
        if !self.stats.count(Event::TableProbe, entry.is_hit()) {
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
        if self.stats.count(Event::TableCutoff, cuts) { Break(score) } else { Continue(()) }
    }

    #[inline(always)]
    pub fn write_table(&mut self, node: &Node) {
        let tt = self.p.tt();
        if tt.enabled && node.depth >= tt.write_depth && node.excluded.is_none() {
            let bound = Bound::of(node.best_score, node.first_alpha, node.window.beta);
            let draft = self.draft(node.depth);
            let entry = Entry::new(node.best_move, node.best_score, bound, draft, self.ply);
            self.table.store(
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
        for &mv in node.tt_move.iter().chain(self.frame().killers.moves(self.p.killers())) {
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
        if tt.prefetch && self.reads_table_at(depth) {
            self.table.prefetch(key, tt.probes as usize);
        }
    }

    #[inline(always)]
    fn reads_table_at(&self, depth: Depth) -> bool {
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
