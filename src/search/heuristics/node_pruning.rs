//! Ways to give up a whole node before its moves are searched.

use crate::chess::{Depth, Move, Score};
use crate::search::node::{Node, Window};
use crate::search::picker::{Picker, Quiets};
use crate::search::stats::Event;
use crate::search::worker::{Step, Worker};
use crate::search::{Config, MoveLists};
use std::ops::ControlFlow::{Break, Continue};

impl<P: Config> Worker<P> {
    /// No mate from here can be quicker than the next move.
    #[inline(always)]
    pub fn prune_by_mate_distance(&mut self, node: &Node) -> Step {
        if !self.p.mate_distance().enabled {
            return Continue(());
        }
        let (worst, best) = (Score::mated_in(self.ply), Score::mate_in(self.ply.next()));
        if self
            .stats
            .count(Event::MateDistance, worst >= node.window.beta || best <= node.window.alpha)
        {
            return Break(if best <= node.window.alpha { best } else { worst });
        }
        Continue(())
    }

    #[inline(always)]
    pub fn prune_by_reverse_futility(&mut self, node: &Node) -> Step {
        let reverse = self.p.reverse_futility();
        let beta = node.window.beta;
        if reverse.enabled
            && node.depth.within(reverse.min_depth, reverse.max_depth)
            && !beta.is_mate()
            && let Some(eval) = node.prunable_eval()
        {
            let margin = reverse.margin_per_depth * (node.depth.0 - i32::from(node.improving));
            if self.stats.count(Event::ReverseFutility, eval - margin >= beta) {
                // Halfway to beta: the static score is a guess, and its parent stores what it gets.
                return Break(Score(eval.0.midpoint(beta.0)));
            }
        }
        Continue(())
    }

    #[inline(always)]
    pub fn razor_by_eval(&mut self, node: &Node) -> Step {
        let razoring = self.p.eval_razoring();
        let alpha = node.window.alpha;
        let margin = razoring.margin + razoring.margin_per_depth * node.depth.0;
        if razoring.enabled
            && node.depth.within(razoring.min_depth, razoring.max_depth)
            && !alpha.is_mate()
            && node.prunable_eval().is_some_and(|eval| eval + margin <= alpha)
        {
            let score = self.quiesce(node.window, Depth::HORIZON);
            self.unless_aborted(())?;
            if self.stats.count(Event::EvalRazoring, score <= alpha) {
                return Break(score);
            }
        }
        Continue(())
    }

    #[inline(always)]
    pub fn try_probcut(&mut self, node: &mut Node) -> Step {
        let probcut = self.p.probcut();
        let bar = node.window.beta + probcut.margin;
        let Some(eval) = node.prunable_eval().filter(|_| probcut.enabled) else {
            return Continue(());
        };
        let depth = node.depth - probcut.reduction;
        let table_disagrees =
            node.entry.is_hit() && node.entry.depth() > depth && node.entry.score(self.ply) < bar;
        if !node.depth.within(probcut.min_depth, probcut.max_depth)
            || node.window.beta.is_mate()
            || bar.is_mate()
            || table_disagrees
        {
            return Continue(());
        }
        let found = self.find_probcut_capture(node.tt_move, bar, bar.0 - eval.0, depth)?;
        self.stats.count(Event::Probcut, found.is_some());
        let Some((mv, score)) = found else { return Continue(()) };
        (node.best_move, node.best_score, node.depth) =
            (Some(mv), score, depth.max(Depth::HORIZON) + 1);
        self.write_table(node);
        Break(score)
    }

    /// A capture that wins `gain` by exchange and reaches `bar`, in quiescence and then at `depth`.
    /// Out of line, so that its absence from a binary can be seen.
    #[inline(never)]
    fn find_probcut_capture(
        &mut self,
        tt_move: Option<Move>,
        bar: Score,
        gain: i32,
        depth: Depth,
    ) -> Step<Option<(Move, Score)>> {
        let window = Window::at_least(bar).flipped();
        let mut list = self.lists.open();
        let mut picker = Picker::new(&mut list, tt_move);
        (picker.quiets, picker.defers_losers) = (Quiets::None, false);
        let mut found = None;
        while let Some(mv) = picker.next(self) {
            if !self.position().see_at_least(mv, gain) {
                continue;
            }
            let searched = self.with_move(mv, |worker| {
                let score = -worker.quiesce(window, Depth::HORIZON);
                if score >= bar && depth > 0 { -worker.search(window, depth, false) } else { score }
            });
            found =
                searched.continue_value().filter(|&score| score >= bar).map(|score| (mv, score));
            if found.is_some() || self.aborted {
                break;
            }
        }
        picker.close(self);
        self.unless_aborted(found)
    }
}
