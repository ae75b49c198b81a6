//! The static score as the heuristics see it: cached, corrected, and compared with earlier plies.

use crate::chess::Position;
use crate::chess::Score;
use crate::personality::{Input, Personality};
use crate::search::Config;
use crate::search::node::Node;
use crate::search::stack::{PerPly, assert_declared};
use crate::search::state::State;
use crate::search::stats::{count, remark};
use crate::search::worker::Worker;

/// What a node knows of its static score. It is read through the methods below, which check that
/// the reader has declared its need.
#[derive(Clone, Copy, Default)]
pub struct NodeEval {
    score: Option<Score>,
    improving: bool,
}

/// The corrected static score at each ply; none in check.
#[derive(Default)]
pub struct Evals(PerPly<Option<Score>>);

impl State for Evals {
    fn new(_: &impl Personality) -> Self {
        Self::default()
    }

    fn clear(&mut self, _: &impl Personality, _: &Position) {
        self.0.clear();
    }
}

impl<P: Config> Worker<P> {
    /// Evaluates an interior node, if any heuristic uses the result at every node.
    #[inline(always)]
    pub fn find_static_eval(&mut self, node: &mut Node) {
        if !self.p.uses(Input::StaticEval) {
            return;
        }
        let eval = if node.in_check {
            None
        } else if node.excluded.is_some() {
            self.eval_before(0)
        } else {
            let raw = self.raw_eval(node);
            Some(self.corrected(raw))
        };
        self.state.static_eval.0[self.ply] = eval;
        let Some(eval) = eval else { return };
        remark!(self, "eval"; "the static score is {}", eval);
        node.eval.improving = self.is_improving(eval);
        node.eval.score = Some(self.refined_by_tt(node, eval));
    }

    /// The best static guess at an interior node's score; none in check.
    #[inline(always)]
    pub fn static_eval(&self, node: &Node) -> Option<Score> {
        assert_declared(&self.p, Input::StaticEval);
        node.eval.score
    }

    /// The same, at the nodes where today's engines dare to cut on it.
    #[inline(always)]
    pub fn prunable_eval(&self, node: &Node) -> Option<Score> {
        self.static_eval(node).filter(|_| !node.is_pv && node.excluded.is_none())
    }

    /// The corrected static score of the node `plies` above this one, for its side to move.
    #[inline(always)]
    pub fn eval_before(&self, plies: u8) -> Option<Score> {
        assert_declared(&self.p, Input::StaticEval);
        *self.state.static_eval.0.before(self.ply, plies)
    }

    /// `None` if `improving` is off.
    #[inline(always)]
    pub fn improving(&self, node: &Node) -> Option<bool> {
        assert_declared(&self.p, Input::Improving);
        self.p.improving().enabled.then_some(node.eval.improving)
    }

    /// The evaluator's exact score, from the table if it is there.
    #[inline(always)]
    pub fn raw_eval(&mut self, node: &mut Node) -> Score {
        *node.raw_eval.get_or_insert_with(|| self.evaluate())
    }

    /// The stand-pat score, for which a lazy bound will do.
    #[inline(always)]
    pub fn horizon_eval(&mut self, node: &mut Node, lazy_eval: Option<Score>) -> Score {
        let raw = match node.raw_eval.or(lazy_eval) {
            Some(known) => known,
            None => self.raw_eval(node),
        };
        let corrected = self.corrected(raw);
        self.refined_by_tt(node, corrected)
    }

    #[inline(always)]
    fn is_improving(&mut self, eval: Score) -> bool {
        self.p.improving().enabled && {
            let earlier = self.eval_before(2).or(self.eval_before(4));
            count!(self, "improving", "the static score had risen",
                earlier.is_none_or(|earlier| eval > earlier);
                "the static score has [risen|not risen] since this side's last turn")
        }
    }

    #[inline(always)]
    fn refined_by_tt(&mut self, node: &Node, eval: Score) -> Score {
        if !self.p.tt_eval().enabled || !node.tt_entry.is_hit() {
            return eval;
        }
        let score = node.tt_entry.score(self.ply);
        let bounds_eval = if score > eval {
            node.tt_entry.is_lower_bound()
        } else {
            node.tt_entry.is_upper_bound()
        };
        if count!(self, "tt_eval", "the entry's score was the better guess",
            bounds_eval && !score.is_mate();
            "[the table's score {} replaces the static score {}|]", score, eval)
        {
            score
        } else {
            eval
        }
    }
}
