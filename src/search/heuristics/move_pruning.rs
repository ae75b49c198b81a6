//! Ways to skip single moves near the horizon: late move pruning (LMP), futility pruning, history
//! pruning and SEE pruning.

use crate::chess::{Depth, Move};
use crate::search::Config;
use crate::search::node::Node;
use crate::search::picker::Picker;
use crate::search::stats::count;
use crate::search::worker::Worker;

impl<P: Config> Worker<P> {
    /// Nothing is skipped until one move has avoided being mated, or with only pawns to move.
    #[inline(always)]
    pub fn prunes_move(&mut self, node: &Node, mv: Move, picker: &mut Picker<P>) -> bool {
        let position = self.position();
        if node.best_score.is_loss()
            || node.move_count == 1
            || position.non_pawn_pieces(position.side_to_move()).is_empty()
        {
            return false;
        }
        let hopeless = if mv.is_noisy() {
            self.loses_exchange(node, mv)
        } else if self.is_past_lmp_limit(node) || self.is_futile_by_eval(node) {
            picker.quiets = self.quiets_never_pruned(node);
            true
        } else {
            self.has_bad_history(node, mv) || self.loses_exchange(node, mv)
        };
        hopeless && !self.spares_check(node, mv)
    }

    #[inline(always)]
    fn is_past_lmp_limit(&mut self, node: &Node) -> bool {
        let late = self.p.late_move_pruning();
        late.enabled && !node.in_check && node.depth.within(late.min_depth, late.max_depth) && {
            let allowed = late.moves + node.depth.0 * node.depth.0 * late.growth_percent / 100;
            let halved = self.p.improving().halve_moves && self.improving(node) == Some(false);
            count!(self, "late_move_pruning", "quiet moves were skipped",
                node.move_count > (allowed >> i32::from(halved)) + 1;
                "[{} moves are enough at depth {}: the other quiet moves are skipped|]",
                node.move_count - 1, node.depth)
        }
    }

    #[inline(always)]
    fn is_futile_by_eval(&mut self, node: &Node) -> bool {
        let futility = self.p.eval_futility();
        if !futility.enabled {
            return false;
        }
        let Some(eval) = self.static_eval(node) else { return false };
        let depth = self.lmr_depth(node);
        depth.within(futility.min_depth, futility.max_depth)
            && !node.window.alpha.is_decisive()
            && {
                let hope = eval + futility.margin + futility.margin_per_depth * depth.0;
                count!(self, "eval_futility", "quiet moves were skipped", hope <= node.window.alpha;
                "[the static score plus the margin is {}, at most alpha {}: quiet moves are skipped|]",
                hope, node.window.alpha)
            }
    }

    #[inline(always)]
    fn has_bad_history(&mut self, node: &Node, mv: Move) -> bool {
        let pruning = self.p.history_pruning();
        pruning.enabled && node.depth.within(pruning.min_depth, pruning.max_depth) && {
            let is_bad = self.history_of(mv) < -pruning.threshold * node.depth.0;
            count!(self, "history_pruning", "the move was skipped", is_bad;
                "[{} has a history of {}, below {}: skipped|]",
                mv, self.history_of(mv), -pruning.threshold * node.depth.0)
        }
    }

    #[inline(always)]
    fn loses_exchange(&mut self, node: &Node, mv: Move) -> bool {
        let see = self.p.see_pruning();
        if !see.enabled {
            return false;
        }
        let (depth, margin) = if mv.is_noisy() {
            (node.depth, see.capture_margin)
        } else {
            (self.lmr_depth(node), see.quiet_margin)
        };
        depth.within(see.min_depth, see.max_depth) && {
            let loses = !self.see_by_attack_map(mv, -margin * depth.0);
            count!(self, "see_pruning", "the move was skipped", loses;
                "[{} loses {} by static exchange, more than {}: skipped|]",
                mv, -self.position().see(mv), margin * depth.0)
        }
    }

    /// The depth that the node is worth to a quiet move once that move is reduced.
    #[inline(always)]
    fn lmr_depth(&self, node: &Node) -> Depth {
        (node.depth - self.base_reduction_percent(node) / 100).max(Depth(1))
    }
}
