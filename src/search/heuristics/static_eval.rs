//! The static score as the heuristics see it: cached, corrected, and compared with earlier plies.

use crate::chess::{Ply, Position, Score};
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

#[derive(Default)]
pub struct Evals {
    /// The corrected static score at each ply; none in check.
    scores: PerPly<Option<Score>>,
    /// The score's trend, for the side to move at the root.
    trend: i32,
}

impl State for Evals {
    fn new(_: &impl Personality) -> Self {
        Self::default()
    }

    fn clear(&mut self, _: &impl Personality, _: &Position) {
        self.scores.clear();
        self.trend = 0;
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
            let is_new = node.raw_eval.is_none();
            let raw = self.raw_eval(node);
            if is_new && self.ply > Ply::ROOT {
                self.store_eval(node, raw);
            }
            Some(self.adjusted(node, raw))
        };
        self.state.static_eval.scores[self.ply] = eval;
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

    /// The static score, at the nodes where it is safe to prune on it.
    #[inline(always)]
    pub fn prunable_eval(&self, node: &Node) -> Option<Score> {
        self.static_eval(node).filter(|_| !node.is_pv && node.excluded.is_none())
    }

    /// The corrected static score of the node `plies` above this one, for its side to move.
    #[inline(always)]
    pub fn eval_before(&self, plies: u8) -> Option<Score> {
        assert_declared(&self.p, Input::StaticEval);
        *self.state.static_eval.scores.before(self.ply, plies)
    }

    /// Whether the static score is rising; `None` if `improving` is off.
    #[inline(always)]
    pub fn improving(&self, node: &Node) -> Option<bool> {
        assert_declared(&self.p, Input::Improving);
        self.p.improving().enabled.then_some(node.eval.improving)
    }

    /// The evaluator's exact score, from the table if it is there.
    #[inline(always)]
    pub fn raw_eval(&mut self, node: &mut Node) -> Score {
        // The compiler leaves `get_or_insert_with` out of line when the evaluator has a network.
        match node.raw_eval {
            Some(known) => known,
            None => *node.raw_eval.insert(self.evaluate()),
        }
    }

    /// The stand-pat score, for which a lazy bound will do.
    #[inline(always)]
    pub fn horizon_eval(&mut self, node: &mut Node, lazy_eval: Option<Score>) -> Score {
        let raw = match node.raw_eval.or(lazy_eval) {
            Some(known) => known,
            None => self.raw_eval(node),
        };
        let adjusted = self.adjusted(node, raw);
        self.refined_by_tt(node, adjusted)
    }

    /// Adds what depends on more than the position, and so cannot be cached with it.
    #[inline(always)]
    fn adjusted(&mut self, node: &Node, mut eval: Score) -> Score {
        let scaling = self.p.fifty_move_scaling();
        if scaling.enabled && !node.recognized {
            let clock = i32::from(self.position().halfmove_clock().min(100));
            let scaled = Score(eval.0 * (scaling.plies - clock) / scaling.plies);
            count!(self, "fifty_move_scaling", "the score shrank", scaled != eval;
                "[after {} plies with no capture or pawn move, {} counts as {}|]",
                clock, eval, scaled);
            eval = scaled;
        }
        if self.p.trend().enabled {
            let trend = self.state.static_eval.trend;
            eval =
                (eval + if self.ply.0.is_multiple_of(2) { trend } else { -trend }).clamp_to_eval();
        }
        self.corrected(eval)
    }

    /// Takes in the score of a finished iteration.
    pub fn follow_trend(&mut self, score: Score) {
        let trend = self.p.trend();
        if trend.enabled {
            let shift = (score.0 * trend.percent / 100).clamp(-trend.cap, trend.cap);
            count!(self, "trend", "the static scores were shifted", shift != 0;
                "[from now on, static scores are shifted by {} for the side at the root|]", shift);
            self.state.static_eval.trend = shift;
        }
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
            bounds_eval && !score.is_decisive();
            "[the table's score {} replaces the static score {}|]", score, eval)
        {
            score
        } else {
            eval
        }
    }
}
