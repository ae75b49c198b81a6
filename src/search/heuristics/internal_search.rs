//! The old and the new answer to a node with no table move: search it twice, or search it less.

use crate::chess::Depth;
use crate::search::Config;
use crate::search::node::Node;
use crate::search::stats::Event;
use crate::search::worker::{Step, Worker};
use std::ops::ControlFlow::Continue;

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn deepen_internally(&mut self, node: &mut Node) -> Step {
        let deepening = self.p.internal_deepening();
        let is_wanted = deepening.enabled && node.is_pv && node.tt_move.is_none();
        if !is_wanted || !node.depth.within(deepening.min_depth, deepening.max_depth) {
            return Continue(());
        }
        let depth = (node.depth - deepening.reduction).max(Depth(1));
        self.frames.at(self.ply).best_move = None;
        self.search(node.window, depth, node.cut_node);
        self.variations.clear(self.ply);
        node.tt_move = self.frame().best_move;
        self.stats.count(Event::InternalDeepening, node.tt_move.is_some());
        self.unless_aborted(())
    }

    /// Leaves a node's best move where `deepen_internally` finds it, table or no table.
    #[inline(always)]
    pub fn leave_best_move(&mut self, node: &Node) {
        if self.p.internal_deepening().enabled {
            self.frames.at(self.ply).best_move = node.best_move;
        }
    }

    #[inline(always)]
    pub fn reduce_internally(&mut self, node: &mut Node) {
        let internal = self.p.internal_reduction();
        if internal.enabled
            && (node.is_pv || node.cut_node)
            && node.excluded.is_none()
            && node.depth.within(internal.min_depth, internal.max_depth)
            && self.stats.count(Event::InternalReduction, node.tt_move.is_none())
        {
            node.depth = (node.depth - internal.reduction).max(Depth(1));
        }
    }
}
