//! The singular test, and the four things that follow from it.

use crate::chess::{Depth, Move, Score};
use crate::search::Config;
use crate::search::node::{Node, Window};
use crate::search::stats::Event;
use crate::search::worker::{Step, Worker};
use std::ops::ControlFlow::{Break, Continue};

impl<P: Config> Worker<P> {
    /// The plies to add to the table move, or to take from it; multi-cut may end the node instead.
    #[inline(always)]
    pub fn test_singularity(&mut self, node: &Node, mv: Move) -> Step<i32> {
        let singular = self.p.singular_extension();
        let applies = singular.enabled
            && Some(mv) == node.entry.mv()
            && node.depth.within(singular.min_depth, singular.max_depth)
            && node.entry.is_lower_bound()
            && node.entry.depth() >= node.depth - singular.depth_slack
            && !node.entry.score(self.ply).is_mate()
            && self.is_early_in_path();
        if !applies {
            return Continue(0);
        }
        let (table_score, beta) = (node.entry.score(self.ply), node.window.beta);
        let bar = (table_score - singular.margin - singular.margin_per_depth * node.depth.0)
            .clamp_to_eval();
        let rivals = self.singular_search(mv, bar, node.depth, node.cut_node)?;
        if self.stats.count(Event::Singular, rivals < bar) {
            return Continue(1 + i32::from(self.is_singular_by_far(node, bar.0 - rivals.0)));
        }
        if self.p.multi_cut().enabled && self.stats.count(Event::MultiCut, bar >= beta) {
            return Break(bar);
        }
        let negative = self.p.negative_extension();
        let reduces = negative.enabled
            && self.stats.count(Event::Negative, table_score >= beta || node.cut_node);
        Continue(if reduces { -negative.reduction } else { 0 })
    }

    /// Whether any other move reaches `bar` at half the depth. Out of line, so that its absence from
    /// a binary can be seen.
    #[inline(never)]
    fn singular_search(
        &mut self,
        mv: Move,
        bar: Score,
        depth: Depth,
        cut_node: bool,
    ) -> Step<Score> {
        let half = Depth(((depth.0 - 1) / 2).max(1));
        let score = self.search_without(Some(mv), Window::at_least(bar), half, cut_node);
        self.unless_aborted(score)
    }

    #[inline(always)]
    fn is_singular_by_far(&mut self, node: &Node, gap: i32) -> bool {
        let double = self.p.double_extension();
        double.enabled
            && !node.is_pv
            && self
                .stats
                .count(Event::Double, gap > double.margin && self.double_extensions < double.limit)
    }
}
