//! Ways to give up a whole node before its moves are searched: mate distance pruning, reverse
//! futility pruning (RFP), razoring and ProbCut.

use crate::chess::{Depth, Move, Score};
use crate::search::node::{Node, Window};
use crate::search::picker::{Picker, Quiets};
use crate::search::stats::{count, remark};
use crate::search::worker::{Step, Worker};
use crate::search::{Config, MoveLists};
use std::ops::ControlFlow::{Break, Continue};

impl<P: Config> Worker<P> {
    /// No mate from here can be quicker than the next move.
    #[inline(always)]
    pub fn mate_distance_pruning(&mut self, node: &Node) -> Step {
        if !self.p.mate_distance().enabled {
            return Continue(());
        }
        let worst = Score::mated_in(self.ply);
        let best = Score::mate_in(self.ply.next());
        if count!(self, "mate_distance", "the node was cut",
            worst >= node.window.beta || best <= node.window.alpha;
            "[no mate from here can be quicker than one that is already known: cut|]")
        {
            return Break(if best <= node.window.alpha { best } else { worst });
        }
        Continue(())
    }

    #[inline(always)]
    pub fn reverse_futility_pruning(&mut self, node: &Node) -> Step {
        let reverse = self.p.reverse_futility();
        let beta = node.window.beta;
        if reverse.enabled
            && node.depth.within(reverse.min_depth, reverse.max_depth)
            && !beta.is_decisive()
            && !self.spares_former_pv(node)
            && let Some(eval) = self.prunable_eval(node)
        {
            let narrows = self.p.improving().narrow_margin && self.improving(node) == Some(true);
            let margin = reverse.margin_per_depth * (node.depth.0 - i32::from(narrows));
            let margin = (margin + self.correction_margin(node)).max(reverse.min_margin);
            if count!(self, "reverse_futility", "the node was cut", eval - margin >= beta;
                "the static score {} less the margin {} is [at least beta {}: cut|below beta {}]",
                eval, margin, beta, beta)
            {
                // Halfway to beta: the static score is a guess, and its parent stores what it gets.
                return Break(Score(eval.0.midpoint(beta.0)));
            }
        }
        Continue(())
    }

    #[inline(always)]
    fn correction_margin(&mut self, node: &Node) -> i32 {
        let settings = self.p.correction_margin();
        if settings.enabled
            && let Some((corrected, raw)) = self.eval_before(0).zip(node.raw_eval)
        {
            let margin = (corrected.0 - raw.0).abs() * settings.percent / 100;
            count!(self, "correction_margin", "the margin was widened", margin > 0;
                "[the static score {} was corrected to {}, so the margin grows by {}|]",
                raw, corrected, margin);
            return margin;
        }
        0
    }

    #[inline(always)]
    fn spares_former_pv(&self, node: &Node) -> bool {
        self.p.former_pv().enabled && self.p.former_pv().spare_node && node.tt_pv()
    }

    #[inline(always)]
    pub fn eval_razoring(&mut self, node: &Node) -> Step {
        let razoring = self.p.eval_razoring();
        let alpha = node.window.alpha;
        let margin = razoring.margin + razoring.margin_per_depth * node.depth.0;
        if razoring.enabled
            && node.depth.within(razoring.min_depth, razoring.max_depth)
            && !alpha.is_decisive()
            && self.prunable_eval(node).is_some_and(|eval| eval + margin <= alpha)
        {
            remark!(self, "eval_razoring";
                "the static score is {} or more below alpha {}, so quiescence is asked", margin, alpha);
            let score = self.qsearch(node.window, Depth::HORIZON);
            self.unless_aborted(())?;
            if count!(self, "eval_razoring", "the node was cut", score <= alpha;
                "quiescence scored {}, [at most alpha {}: cut|above alpha {}]",
                score, alpha, alpha)
            {
                return Break(score);
            }
        }
        Continue(())
    }

    #[inline(always)]
    pub fn probcut(&mut self, node: &mut Node) -> Step {
        let probcut = self.p.probcut();
        let probcut_beta = node.window.beta + probcut.margin;
        let Some(eval) = probcut.enabled.then(|| self.prunable_eval(node)).flatten() else {
            return Continue(());
        };
        let depth = node.depth - probcut.reduction;
        let table_disagrees = node.tt_entry.is_hit()
            && node.tt_entry.depth() > depth
            && node.tt_entry.score(self.ply) < probcut_beta;
        if !node.depth.within(probcut.min_depth, probcut.max_depth)
            || node.window.beta.is_decisive()
            || probcut_beta.is_decisive()
            || table_disagrees
        {
            return Continue(());
        }
        remark!(self, "probcut"; "good captures are asked whether they reach {}", probcut_beta);
        let found =
            self.find_probcut_capture(node.tt_move, probcut_beta, probcut_beta.0 - eval.0, depth)?;
        count!(self, "probcut", "the node was cut", found.is_some();
            "[{} reached {}, well above beta {}, at depth {}: cut|no capture reached {}]",
            found.map(|(mv, _)| mv), probcut_beta, node.window.beta, depth.max(Depth::HORIZON), probcut_beta);
        let Some((mv, score)) = found else { return Continue(()) };
        node.best_move = Some(mv);
        node.best_score = score;
        node.depth = depth.max(Depth::HORIZON) + 1;
        self.store_tt(node);
        Break(score)
    }

    /// A capture that wins `gain` by exchange and reaches `probcut_beta`, in quiescence and then at `depth`.
    /// Out of line, so that its absence from a binary can be seen.
    #[inline(never)]
    fn find_probcut_capture(
        &mut self,
        tt_move: Option<Move>,
        probcut_beta: Score,
        gain: i32,
        depth: Depth,
    ) -> Step<Option<(Move, Score)>> {
        let window = Window::at_least(probcut_beta).flipped();
        let mut list = self.lists.open();
        let mut picker = Picker::new(&mut list, tt_move);
        picker.quiets = Quiets::None;
        picker.defers_losers = false;
        let mut found = None;
        while let Some(mv) = picker.next(self) {
            if !self.position().see_at_least(mv, gain) {
                continue;
            }
            let searched = self.with_move(mv, |worker| {
                let score = -worker.qsearch(window, Depth::HORIZON);
                if score >= probcut_beta && depth > 0 {
                    -worker.search(window, depth, false)
                } else {
                    score
                }
            });
            found = searched
                .continue_value()
                .filter(|&score| score >= probcut_beta)
                .map(|score| (mv, score));
            if found.is_some() || self.is_aborted() {
                break;
            }
        }
        picker.close(self);
        self.unless_aborted(found)
    }
}
