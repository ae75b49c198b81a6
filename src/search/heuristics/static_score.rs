//! The static score as the heuristics see it: cached, corrected, and compared with earlier plies.

use crate::chess::Score;
use crate::search::Config;
use crate::search::node::Node;
use crate::search::stats::Event;
use crate::search::worker::Worker;

impl<P: Config> Worker<P> {
    /// Evaluates an interior node, if any heuristic will ask. DarkThought's own never do.
    #[inline(always)]
    pub fn static_eval(&mut self, node: &mut Node) {
        if !self.prunes_on_eval() {
            return;
        }
        let eval = if node.in_check {
            None
        } else if node.excluded.is_some() {
            self.frame().eval
        } else {
            let raw = self.raw_eval(node);
            Some(self.corrected(raw))
        };
        self.frames.at(self.ply).eval = eval;
        let Some(eval) = eval else { return };
        node.improving = self.is_improving(eval);
        node.eval = Some(self.refined_by_table(node, eval));
    }

    #[inline(always)]
    fn prunes_on_eval(&self) -> bool {
        let p = &self.p;
        p.reverse_futility().enabled
            || p.eval_futility().enabled
            || p.eval_razoring().enabled
            || p.dynamic_null_move().enabled
            || p.probcut().enabled
            || p.improving().enabled
            || p.hindsight().enabled
            || p.correction_history().enabled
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
        self.refined_by_table(node, corrected)
    }

    #[inline(always)]
    fn is_improving(&mut self, eval: Score) -> bool {
        self.p.improving().enabled && {
            let earlier =
                self.frames.before(self.ply, 2).eval.or(self.frames.before(self.ply, 4).eval);
            self.stats.count(Event::Improving, earlier.is_none_or(|earlier| eval > earlier))
        }
    }

    #[inline(always)]
    fn refined_by_table(&mut self, node: &Node, eval: Score) -> Score {
        if !self.p.tt_eval().enabled || !node.entry.is_hit() {
            return eval;
        }
        let score = node.entry.score(self.ply);
        let bounds_eval =
            if score > eval { node.entry.is_lower_bound() } else { node.entry.is_upper_bound() };
        if self.stats.count(Event::TableEval, bounds_eval && !score.is_mate()) {
            score
        } else {
            eval
        }
    }
}
