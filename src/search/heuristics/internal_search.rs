//! The old and the new answer to a node with no table move: search it twice, or search it less.

use crate::chess::Depth;
use crate::search::Design;
use crate::search::node::Node;
use crate::search::stats::Event;
use crate::search::worker::{Step, Worker};
use std::ops::ControlFlow::Continue;

impl<P: Design> Worker<P> {
    #[inline(always)]
    pub fn deepen_internally(&mut self, node: &mut Node) -> Step {
        let deepening = self.p.internal_deepening();
        let is_wanted = deepening.enabled && node.is_pv && node.hint.is_none();
        if !is_wanted || !node.depth.within(deepening.min_depth, deepening.max_depth) {
            return Continue(());
        }
        let depth = (node.depth - deepening.reduction).max(Depth(1));
        self.frames.at(self.ply).best_move = None;
        self.search(node.window, depth, node.expects_cut);
        self.variations.clear(self.ply);
        node.hint = self.frame().best_move;
        self.stats.count(Event::InternalDeepening, node.hint.is_some());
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
            && (node.is_pv || node.expects_cut)
            && node.excluded.is_none()
            && node.depth.within(internal.min_depth, internal.max_depth)
            && self.stats.count(Event::InternalReduction, node.hint.is_none())
        {
            node.depth = (node.depth - internal.reduction).max(Depth(1));
        }
    }
}
