//! Ways to skip single moves near the horizon: late move pruning (LMP), futility pruning of quiet
//! moves and of captures, history pruning and SEE pruning.

use crate::chess::{Depth, Move};
use crate::search::Config;
use crate::search::node::Node;
use crate::search::picker::Picker;
use crate::search::stats::count;
use crate::search::worker::Worker;

/// A quiet move with its history, which several prunings read and is looked up only once.
#[derive(Clone, Copy)]
struct Quiet {
    mv: Move,
    history: i32,
}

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
            self.is_futile_capture(node, mv) || self.loses_exchange(mv, node.depth)
        } else {
            self.is_hopeless_quiet(node, mv, picker)
        };
        hopeless && !self.spares_check(node, mv)
    }

    /// Pruning a late or futile move also prunes the quiet moves after it.
    #[inline(always)]
    fn is_hopeless_quiet(&mut self, node: &Node, mv: Move, picker: &mut Picker<P>) -> bool {
        if self.is_spared_as_safe_check(node, mv) {
            return false;
        }
        let reads_history = self.p.history_lmp().enabled
            || self.p.history_depth().enabled
            || self.p.history_pruning().enabled;
        let quiet = Quiet { mv, history: if reads_history { self.history_of(mv) } else { 0 } };
        let plies = self.plies_for_history(quiet);
        let lmr_depth = self.lmr_depth(node, plies);
        if self.is_past_lmp_limit(node, quiet) || self.is_futile_by_eval(node, lmr_depth) {
            picker.quiets = self.quiets_never_pruned(node);
            return true;
        }
        self.has_bad_history(node, quiet) || self.loses_exchange(quiet.mv, lmr_depth)
    }

    #[inline(always)]
    fn is_spared_as_safe_check(&mut self, node: &Node, mv: Move) -> bool {
        let safe = self.p.safe_checks();
        safe.enabled
            && node.depth >= safe.min_depth
            && self.position().gives_check(mv)
            && count!(self, "safe_checks", "a check was spared from pruning",
                self.see_by_attack_map(mv, -safe.margin_per_depth * node.depth.0);
                "[{} is a safe check, so it is searched however late or futile it is|]", mv)
    }

    #[inline(always)]
    fn is_past_lmp_limit(&mut self, node: &Node, quiet: Quiet) -> bool {
        let late = self.p.late_move_pruning();
        late.enabled && !node.in_check && node.depth.within(late.min_depth, late.max_depth) && {
            let mut allowed = late.moves + node.depth.0 * node.depth.0 * late.growth_percent / 100;
            if self.p.history_lmp().enabled {
                let more = quiet.history / self.p.history_lmp().divisor;
                count!(self, "history_lmp", "the limit was moved", more != 0;
                    "[{} has a history of {}, which moves the limit on late moves by {}|]",
                    quiet.mv, quiet.history, more);
                allowed = (allowed + more).max(1);
            }
            let halved = self.p.improving().halve_moves && self.improving(node) == Some(false);
            count!(self, "late_move_pruning", "quiet moves were skipped",
                node.move_count > (allowed >> i32::from(halved)) + 1;
                "[{} moves are enough at depth {}: the other quiet moves are skipped|]",
                node.move_count - 1, node.depth)
        }
    }

    #[inline(always)]
    fn is_futile_by_eval(&mut self, node: &Node, depth: Depth) -> bool {
        let futility = self.p.eval_futility();
        if !futility.enabled {
            return false;
        }
        let Some(eval) = self.static_eval(node) else { return false };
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
    fn is_futile_capture(&mut self, node: &Node, mv: Move) -> bool {
        let futility = self.p.capture_futility();
        if futility.enabled
            && node.depth.within(futility.min_depth, futility.max_depth)
            && !node.window.alpha.is_decisive()
            && let Some(eval) = self.static_eval(node)
        {
            let margin = futility.margin + futility.margin_per_depth * self.lmr_depth(node, 0).0;
            let hope = eval + self.position().gain(mv) + margin;
            return count!(self, "capture_futility", "the move was skipped",
                hope <= node.window.alpha && !self.position().gives_check(mv);
                "[with the gain of {} and the margin, the score is {}, at most alpha {}: skipped|]",
                mv, hope, node.window.alpha);
        }
        false
    }

    #[inline(always)]
    fn has_bad_history(&mut self, node: &Node, quiet: Quiet) -> bool {
        let pruning = self.p.history_pruning();
        pruning.enabled && node.depth.within(pruning.min_depth, pruning.max_depth) && {
            let is_bad = quiet.history < -pruning.threshold * node.depth.0;
            count!(self, "history_pruning", "the move was skipped", is_bad;
                "[{} has a history of {}, below {}: skipped|]",
                quiet.mv, quiet.history, -pruning.threshold * node.depth.0)
        }
    }

    #[inline(always)]
    fn loses_exchange(&mut self, mv: Move, depth: Depth) -> bool {
        let see = self.p.see_pruning();
        let margin = if mv.is_noisy() { see.capture_margin } else { see.quiet_margin };
        see.enabled && depth.within(see.min_depth, see.max_depth) && {
            let loses = !self.see_by_attack_map(mv, -margin * depth.0);
            count!(self, "see_pruning", "the move was skipped", loses;
                "[{} loses {} by static exchange, more than {}: skipped|]",
                mv, -self.position().see(mv), margin * depth.0)
        }
    }

    #[inline(always)]
    fn plies_for_history(&mut self, quiet: Quiet) -> i32 {
        if !self.p.history_depth().enabled {
            return 0;
        }
        let plies = quiet.history / self.p.history_depth().divisor;
        count!(self, "history_depth", "the margins were changed", plies != 0;
            "[{} has a history of {}, so the depth that sets its margins changes by {}|]",
            quiet.mv, quiet.history, plies);
        plies
    }

    /// The depth that the node is worth to a move once that move is reduced, and given `plies` back.
    #[inline(always)]
    fn lmr_depth(&self, node: &Node, plies: i32) -> Depth {
        (node.depth - self.base_reduction_percent(node) / 100 + plies).max(Depth(1))
    }
}
