//! Null-move pruning (NMP): if passing still fails high, a real move almost surely would.

use crate::chess::{Color, Depth, Ply, Score};
use crate::personality::Personality;
use crate::search::Config;
use crate::search::node::{Node, Window};
use crate::search::stack::PrevMove;
use crate::search::state::State;
use crate::search::stats::{count, remark};
use crate::search::worker::{Step, Worker};
use std::ops::ControlFlow::{Break, Continue};

/// Adaptive R uses its endgame depth once both sides have fewer pieces than this.
const ENDGAME_PIECES: i32 = 3;

/// No null move is tried before this ply.
pub struct FirstNullPly(Ply);

impl State for FirstNullPly {
    fn new(_: &impl Personality) -> Self {
        Self(Ply::ROOT)
    }
}

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn null_move_pruning(&mut self, node: &mut Node) -> Step {
        if !self.can_null_move(node) {
            return Continue(());
        }
        let depth = node.depth - 1 - self.null_reduction(node);
        let window = self.null_window(node);
        let score = self.null_search(window, depth)?;
        if !count!(self, "null_move", "it failed high", score >= node.window.beta;
            "[|passing scored {} at depth {}, below beta {}, so moves are searched]",
            score, depth.max(Depth::HORIZON), node.window.beta)
        {
            return self.extend_for_threats(node, score, depth);
        }
        if self.p.null_move().prune && self.verify_null_cutoff(node, depth)? {
            remark!(self, "null_move"; "passing scored {} at depth {}, at least beta {}: cut",
                score, depth.max(Depth::HORIZON), node.window.beta);
            // A mate found after a null move is not proven.
            node.best_score = if score.is_win() { node.window.beta } else { score };
            let dynamic = self.p.dynamic_null_move();
            if !dynamic.enabled || dynamic.store_cutoffs {
                self.store_tt(node);
            }
            return Break(node.best_score);
        }
        Continue(())
    }

    #[inline(always)]
    fn can_null_move(&mut self, node: &Node) -> bool {
        let null_move = self.p.null_move();
        let us = self.position().side_to_move();
        let has_pieces =
            |color| self.position().non_pawn_pieces(color).count() >= null_move.min_pieces;
        null_move.enabled
            && node.depth.within(null_move.min_depth, null_move.max_depth)
            && !node.in_check
            && node.futile.is_none()
            && node.excluded.is_none()
            && !node.window.beta.is_decisive()
            && self.prev_move() != PrevMove::Null
            && self.ply >= self.state.null_move.0
            && has_pieces(us)
            && (has_pieces(!us) || !null_move.both_sides)
            && (!self.p.dynamic_null_move().enabled
                || self
                    .prunable_eval(node)
                    .is_some_and(|eval| self.eval_allows_null_move(node, eval)))
    }

    #[inline(always)]
    fn eval_allows_null_move(&mut self, node: &Node, eval: Score) -> bool {
        count!(self, "dynamic_null_move", "a pass was allowed", eval >= node.window.beta;
            "[|the static score {} is below beta {}, so there is no pass]", eval, node.window.beta)
    }

    #[inline(always)]
    fn null_reduction(&mut self, node: &Node) -> i32 {
        let null_move = self.p.null_move();
        let dynamic = self.p.dynamic_null_move();
        let mut reduction = null_move.reduction;
        if null_move.adaptive {
            let is_bare = |color| self.position().non_pawn_pieces(color).count() < ENDGAME_PIECES;
            let endgame = Color::ALL.into_iter().all(is_bare);
            let boundary =
                if endgame { null_move.adaptive_endgame_depth } else { null_move.adaptive_depth };
            reduction += i32::from(node.depth > boundary);
        }
        if dynamic.enabled
            && let Some(eval) = self.static_eval(node)
        {
            let lead = (eval.0 - node.window.beta.0) / dynamic.eval_divisor;
            reduction += node.depth.0 / dynamic.depth_divisor + lead.min(dynamic.eval_cap);
            remark!(self, "dynamic_null_move";
                "at depth {}, with a static score of {}, the pass is reduced by {}",
                node.depth, eval, reduction);
        }
        reduction
    }

    /// The search after a null move. It is out of line, so that its absence from a binary shows.
    #[inline(never)]
    pub fn null_search(&mut self, window: Window, depth: Depth) -> Step<Score> {
        let barred_until =
            if self.p.null_move().recursive { self.state.null_move.0 } else { Ply::MAX };
        self.without_null_moves_before(barred_until, |worker| {
            worker.with_null_move(|worker| -worker.search(window.flipped(), depth, false))
        })
    }

    /// Guards against zugzwang: the same reduced search must fail high with a real move.
    #[inline(always)]
    fn verify_null_cutoff(&mut self, node: &Node, depth: Depth) -> Step<bool> {
        let verification = self.p.null_verification();
        if !verification.enabled
            || !node.depth.within(verification.min_depth, verification.max_depth)
        {
            return Continue(true);
        }
        let depth = depth.max(Depth(1));
        remark!(self, "null_verification";
            "passing failed high, but this may be zugzwang, so real moves are searched to depth {}",
            depth);
        let barred_until = Ply(self.ply.0 + 1 + (3 * depth.0 / 4) as u8);
        let score = self.without_null_moves_before(barred_until, |worker| {
            worker.search(Window::at_least(node.window.beta), depth, false)
        });
        let confirmed = count!(self, "null_verification", "the cutoff was confirmed",
            score >= node.window.beta;
            "the real moves scored {}, [which confirms the cutoff|below beta {}, so there is no cutoff]",
            score, node.window.beta);
        self.unless_aborted(confirmed)
    }

    #[inline(always)]
    fn without_null_moves_before<T>(&mut self, ply: Ply, search: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state.null_move.0, ply);
        let result = search(self);
        self.state.null_move.0 = outer;
        result
    }
}
