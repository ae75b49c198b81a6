//! The singular test, and what follows from it.

use crate::chess::{Depth, Move, Score};
use crate::personality::Personality;
use crate::search::Config;
use crate::search::node::{Node, Window};
use crate::search::state::State;
use crate::search::stats::{count, remark};
use crate::search::worker::{Step, Worker};
use std::ops::ControlFlow::{Break, Continue};

/// How many double extensions lie on the current path.
pub struct DoubleExtensions(i32);

impl State for DoubleExtensions {
    fn new(_: &impl Personality) -> Self {
        Self(0)
    }
}

impl<P: Config> Worker<P> {
    /// The plies to add to the table move, or to take from it; multi-cut may end the node instead.
    #[inline(always)]
    pub fn singular_extension(&mut self, node: &Node, mv: Move) -> Step<i32> {
        let singular = self.p.singular_extension();
        let applies = singular.enabled
            && Some(mv) == node.tt_entry.mv()
            && node.depth.within(singular.min_depth, singular.max_depth)
            && node.tt_entry.is_lower_bound()
            && node.tt_entry.depth() >= node.depth - singular.depth_slack
            && !node.tt_entry.score(self.ply).is_decisive()
            && self.is_early_in_path();
        if !applies {
            return Continue(0);
        }
        let tt_score = node.tt_entry.score(self.ply);
        let beta = node.window.beta;
        let singular_beta =
            (tt_score - singular.margin - singular.margin_per_depth * node.depth.0).clamp_to_eval();
        remark!(self, "singular_extension";
            "the node is searched without {}, to see if another move reaches {}",
            mv, singular_beta);
        let second_best = self.singular_search(mv, singular_beta, node.depth, node.cut_node)?;
        if count!(self, "singular_extension", "the move was extended", second_best < singular_beta;
            "the other moves scored {}, [below {}, so {} is singular and is extended|so {} is not singular]",
            second_best, singular_beta, mv, mv)
        {
            let gap = singular_beta.0 - second_best.0;
            let is_double = self.is_singular_by_far(node, gap);
            return Continue(
                1 + i32::from(is_double) + i32::from(is_double && self.triples(mv, gap)),
            );
        }
        let reached =
            if self.p.multi_cut().fail_soft { second_best.clamp_to_eval() } else { singular_beta };
        if self.p.multi_cut().enabled
            && count!(self, "multi_cut", "the node was cut", reached >= beta;
                "[a second move reaches {}, at least beta {}: cut|]", reached, beta)
        {
            return Break(reached);
        }
        let negative = self.p.negative_extension();
        let reduces = negative.enabled
            && count!(self, "negative_extension", "the move was reduced",
                tt_score >= beta || node.cut_node;
                "[other moves will probably do as well, so {} is reduced by {}|]",
                mv, negative.reduction);
        Continue(if reduces { -negative.reduction } else { 0 })
    }

    /// Whether any other move reaches `singular_beta` at half the depth. Out of line, so that its absence from
    /// a binary can be seen.
    #[inline(never)]
    fn singular_search(
        &mut self,
        mv: Move,
        singular_beta: Score,
        depth: Depth,
        cut_node: bool,
    ) -> Step<Score> {
        let half = Depth(((depth.0 - 1) / 2).max(1));
        let score = self.search_without(Some(mv), Window::at_least(singular_beta), half, cut_node);
        self.unless_aborted(score)
    }

    /// Runs `search` below a move that is extended by `extension` plies.
    #[inline(always)]
    pub fn with_extension<T>(&mut self, extension: i32, search: impl FnOnce(&mut Self) -> T) -> T {
        let double = i32::from(self.p.double_extension().enabled && extension > 1);
        self.state.singular.0 += double;
        let result = search(self);
        self.state.singular.0 -= double;
        result
    }

    #[inline(always)]
    fn triples(&mut self, mv: Move, gap: i32) -> bool {
        let triple = self.p.triple_extension();
        triple.enabled
            && !mv.is_noisy()
            && count!(self, "triple_extension", "the move was extended thrice", gap > triple.margin;
                "[that is more than {}, and the move is quiet, so it gets a third ply|]", triple.margin)
    }

    #[inline(always)]
    fn is_singular_by_far(&mut self, node: &Node, gap: i32) -> bool {
        let double = self.p.double_extension();
        double.enabled
            && !node.is_pv
            && count!(self, "double_extension", "the move was extended twice",
                gap > double.margin && self.state.singular.0 < double.limit;
                "[the other moves fell short by {}, so the extension is two plies|]", gap)
    }
}
