//! Heinz's futility pruning, extended futility pruning and limited razoring. All three judge by
//! material alone, so they need no evaluation.

use crate::chess::{Depth, Move, Score};
use crate::search::Config;
use crate::search::node::Node;
use crate::search::picker::{Picker, Quiets};
use crate::search::stats::{count, remark};
use crate::search::worker::Worker;

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn flag_futile(&mut self, node: &mut Node) {
        let futility = self.p.futility();
        let extended = self.p.extended_futility();
        if node.in_check || node.recognized || node.window.alpha.is_decisive() {
            return;
        }
        self.razor(node);
        let hope = if futility.enabled && node.depth == 1 {
            let hope = self.material_plus(futility.margin);
            count!(self, "futility", "the node was futile", hope <= node.window.alpha;
                "[material plus the margin is {}, at most alpha {}: quiet moves are skipped|]",
                hope, node.window.alpha)
            .then_some(hope)
        } else if extended.enabled && node.depth == 2 && !self.frame().extended {
            let hope = self.material_plus(extended.margin);
            count!(self, "extended_futility", "the node was futile", hope <= node.window.alpha;
                "[material plus the margin is {}, at most alpha {}: quiet moves are skipped|]",
                hope, node.window.alpha)
            .then_some(hope)
        } else {
            None
        };
        if let Some(hope) = hope {
            node.futile = Some(hope);
            node.stand_pat(hope);
        }
    }

    /// Turns a hopeless node of depth 3 into one of depth 2, where extended futility takes over.
    #[inline(always)]
    fn razor(&mut self, node: &mut Node) {
        let razoring = self.p.razoring();
        if razoring.enabled && node.depth == 3 && !self.frame().extended {
            let opponent = self.position().non_pawn_pieces(!self.position().side_to_move());
            let hopeless = self.material_plus(razoring.margin) <= node.window.alpha;
            if count!(self, "razoring", "the node lost a ply",
                hopeless && opponent.count() >= razoring.min_pieces;
                "[material plus the margin is {}, at most alpha {}, so depth 3 becomes 2|]",
                self.material_plus(razoring.margin), node.window.alpha)
            {
                node.depth = Depth(2);
            }
        }
    }

    #[inline(always)]
    fn material_plus(&self, margin: i32) -> Score {
        Score(self.position().material_balance() + margin)
    }

    #[inline(always)]
    pub fn narrow_if_futile(&self, node: &Node, picker: &mut Picker<P>) {
        if node.futile.is_some() {
            picker.quiets = self.quiets_never_pruned(node);
        }
    }

    /// At a futile node, a move must win enough material or give check.
    #[inline(always)]
    pub fn is_futile_move(&mut self, node: &mut Node, mv: Move) -> bool {
        let Some(futile) = node.futile else { return false };
        let hope = futile + self.position().gain(mv);
        let skipped = hope <= node.window.alpha && !self.spares_check(node, mv);
        if skipped {
            if self.p.futility().enabled && node.depth == 1 {
                remark!(self, "futility"; "{} can reach only {}: skipped", mv, hope);
            } else {
                remark!(self, "extended_futility"; "{} can gain only up to {}: skipped", mv, hope);
            }
            node.stand_pat(hope);
        }
        skipped
    }

    #[inline(always)]
    pub fn follows_checks(&self, depth: Depth) -> bool {
        depth >= self.p.search().check_depth
    }

    /// Whether a move that would be pruned is searched after all.
    #[inline(always)]
    pub fn spares_check(&mut self, node: &Node, mv: Move) -> bool {
        if self.follows_checks(node.depth) {
            return count!(self, "search.check_depth", "a check was spared from pruning",
                self.position().gives_check(mv);
                "[{} gives check, so it is searched all the same|]", mv);
        }
        self.follows_winning_checks(node)
            && count!(self, "winning_checks", "a check was spared from pruning",
                self.position().gives_check(mv);
                "[{} gives check for the side that is winning, so it is searched all the same|]", mv)
    }

    #[inline(always)]
    fn follows_winning_checks(&self, node: &Node) -> bool {
        let winning = self.p.winning_checks();
        winning.enabled && node.depth > 0 && node.window.alpha.0 >= winning.margin
    }

    #[inline(always)]
    pub fn quiets_never_pruned(&self, node: &Node) -> Quiets {
        let keeps_checks = self.follows_checks(node.depth) || self.follows_winning_checks(node);
        if keeps_checks { Quiets::Checks } else { Quiets::None }
    }
}
