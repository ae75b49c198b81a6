//! The old and the new answer to a node with no table move: search it twice (internal iterative
//! deepening, IID), or search it less (internal iterative reduction, IIR).

use crate::chess::{Depth, Move};
use crate::personality::Personality;
use crate::search::Config;
use crate::search::node::Node;
use crate::search::stack::PerPly;
use crate::search::state::State;
use crate::search::stats::{count, remark};
use crate::search::worker::{Step, Worker};
use std::ops::ControlFlow::Continue;

/// The best move of the last search at each ply.
#[derive(Default)]
pub struct BestMoves(PerPly<Option<Move>>);

impl State for BestMoves {
    fn new(_: &impl Personality) -> Self {
        Self::default()
    }
}

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn internal_iterative_deepening(&mut self, node: &mut Node) -> Step {
        let deepening = self.p.internal_deepening();
        let is_wanted = deepening.enabled && node.is_pv && node.tt_move.is_none();
        if !is_wanted || !node.depth.within(deepening.min_depth, deepening.max_depth) {
            return Continue(());
        }
        let depth = (node.depth - deepening.reduction).max(Depth(1));
        self.state.internal_search.0[self.ply] = None;
        remark!(self, "internal_deepening"; "there is no move to try first, so depth {} looks for one",
            depth);
        self.search(node.window, depth, node.cut_node);
        self.pv.clear(self.ply);
        node.tt_move = self.state.internal_search.0[self.ply];
        count!(self, "internal_deepening", "it found a move", node.tt_move.is_some();
            "the shallower search found [{}, which is tried first|no move to try first]",
            node.tt_move);
        self.unless_aborted(())
    }

    /// Leaves a node's best move where `internal_iterative_deepening` finds it, table or no table.
    #[inline(always)]
    pub fn leave_best_move(&mut self, node: &Node) {
        if self.p.internal_deepening().enabled {
            self.state.internal_search.0[self.ply] = node.best_move;
        }
    }

    #[inline(always)]
    pub fn internal_iterative_reduction(&mut self, node: &mut Node) {
        let internal = self.p.internal_reduction();
        if internal.enabled
            && (node.is_pv || node.cut_node)
            && node.excluded.is_none()
            && node.depth.within(internal.min_depth, internal.max_depth)
            && count!(self, "internal_reduction", "the node was reduced", node.tt_move.is_none();
                "[the table has no move, so depth {} is reduced by {}|]",
                node.depth, internal.reduction)
        {
            node.depth = (node.depth - internal.reduction).max(Depth(1));
        }
    }
}
