//! The horizon and beyond: stand pat, or follow the moves that keep the position from being quiet.

use super::node::{Node, Window};
use super::picker::{Picker, Quiets};
use super::stats::{count, remark, visit};
use super::worker::{Step, Worker};
use super::{Config, MoveLists, pioneers};
use crate::chess::{Depth, Move, PieceKind, Score, cpu};
use crate::eval::LazyEval;
use crate::personality::QuiescenceRule;
use std::ops::ControlFlow::{Break, Continue};

impl<P: Config> Worker<P> {
    #[inline(never)]
    pub fn qsearch(&mut self, window: Window, depth: Depth) -> Score {
        cpu::tuned(
            #[inline(always)]
            move || {
                // Told that this is the horizon or beyond, the compiler drops what only acts above it.
                let mut node =
                    Node::new(window, depth.min(Depth::HORIZON), self.position().in_check());
                let (Break(score) | Continue(score)) =
                    visit!(self, window, node.depth, self.visit_horizon(&mut node));
                score
            },
        )
    }

    #[inline(always)]
    fn visit_horizon(&mut self, node: &mut Node) -> Step<Score> {
        self.enter()?;
        self.recognize(node)?;
        let quiescence = self.p.quiescence();
        let goes_on = quiescence.enabled && self.ply.get() < quiescence.max_ply;
        if goes_on && quiescence.rule != QuiescenceRule::Captures {
            return self.follow_pioneer_rule(node);
        }
        let lazy_eval = self.stand_pat_lazily(node)?;
        let mut list = self.lists.open();
        let mut picker = Picker::new(&mut list, None);
        picker.defers_losers = false;
        picker.child_depth = node.depth - 1;
        let outcome = self.stand_or_capture(node, &mut picker, lazy_eval, goes_on);
        picker.close(self);
        outcome?;
        self.store_tt(node);
        Continue(node.best_score)
    }

    #[inline(always)]
    fn stand_or_capture(
        &mut self,
        node: &mut Node,
        picker: &mut Picker<P>,
        lazy_eval: Option<Score>,
        goes_on: bool,
    ) -> Step {
        // The captures are nearly sure to be needed, so they are listed while the entry is on its way.
        if goes_on && lazy_eval.is_some_and(|eval| eval < node.window.beta) {
            picker.generate_noisy(self);
        }
        self.probe_tt(node)?;
        picker.tt_move = node.tt_move;

        let quiescence = self.p.quiescence();
        let answers_check = quiescence.evasions || self.follows_checks(node.depth + 1);
        let evades = goes_on && node.in_check && answers_check;
        let stand_pat = if evades {
            self.find_attacked_squares();
            None
        } else {
            Some(self.stand_pat(node, lazy_eval)?)
        };
        if goes_on && !node.failed_high() {
            picker.quiets = if evades { Quiets::All } else { self.quiets_never_pruned(node) };
            self.follow_moves(node, picker, stand_pat)?;
        }
        Continue(())
    }

    /// A lazy evaluation is cheaper than waiting for the table, so it goes first; if it exits above
    /// beta, the table is not needed at all.
    #[inline(always)]
    fn stand_pat_lazily(&mut self, node: &mut Node) -> Step<Option<Score>> {
        if !self.p.lazy_eval().enabled || node.in_check || node.raw_eval.is_some() {
            return Continue(None);
        }
        let LazyEval { score, exact } = self.lazy_eval(node.window.alpha, node.window.beta);
        node.raw_eval = exact.then_some(score);
        if !exact && score >= node.window.beta {
            count!(self, "quiescence", "standing pat cut", true;
                "standing pat scores at least {}, which reaches beta {}: cut",
                score, node.window.beta);
            return Break(score);
        }
        Continue(Some(score))
    }

    /// The side to move may decline to capture, unless it is mated.
    #[inline(always)]
    fn stand_pat(&mut self, node: &mut Node, lazy_eval: Option<Score>) -> Step<Score> {
        if node.in_check && self.count_moves() == 0 {
            return Break(self.end_of_game());
        }
        let score = self.horizon_eval(node, lazy_eval);
        (node.best_score, node.window.alpha) = (score, node.window.alpha.max(score));
        if !self.p.quiescence().enabled {
            remark!(self, "eval"; "this is the horizon, where the static score {} stands", score);
            return Continue(score);
        }
        count!(self, "quiescence", "standing pat cut", node.failed_high();
            "standing pat scores {}, [at least beta {}: cut|below beta {}]",
            score, node.window.beta, node.window.beta);
        Continue(score)
    }

    /// Turing's and Shannon's rules look at the last move and the ply, so the table is not used.
    fn follow_pioneer_rule(&mut self, node: &mut Node) -> Step<Score> {
        let last_capture =
            self.prev_move().real().filter(|(_, mv)| mv.is_capture()).map(|(_, mv)| mv.to());
        let selection = pioneers::beyond_horizon::<P, P::Rules>(
            &self.p,
            self.position(),
            node.depth,
            last_capture,
        );
        let mut list = self.lists.open();
        let mut picker = Picker::new(&mut list, None);
        self.adopt_selection(node, &mut picker, &selection);
        count!(self, "quiescence (rule)", "the line went on", !selection.moves.is_empty();
            "[the rule follows {} of the moves, and the others are skipped|the position is quiet]",
            selection.moves.len());
        let outcome = self.follow_moves(node, &mut picker, None);
        picker.close(self);
        outcome?;
        Continue(node.best_score)
    }

    #[inline(always)]
    fn follow_moves(
        &mut self,
        node: &mut Node,
        picker: &mut Picker<P>,
        stand_pat: Option<Score>,
    ) -> Step {
        while !node.failed_high() {
            let Some(mv) = picker.next(self) else { break };
            if self.skips_at_horizon(node, mv, stand_pat) {
                continue;
            }
            node.move_count += 1;
            let window = node.window.flipped();
            let depth = node.depth - 1;
            self.prefetch_child(mv, depth);
            let Continue(score) = self.with_move(
                mv,
                #[inline(always)]
                |worker| -worker.qsearch(window, depth),
            ) else {
                break;
            };
            self.record(node, mv, score);
            let see = self.p.quiescence_see();
            if see.enabled && see.prune_evasions && node.in_check && !node.best_score.is_loss() {
                // One escape is known, and a quiet one gains nothing.
                picker.quiets = Quiets::None;
            }
        }
        if node.best_score == -Score::INFINITE {
            node.best_score = self.end_of_game();
        }
        self.unless_aborted(())
    }

    #[inline(always)]
    fn skips_at_horizon(&mut self, node: &mut Node, mv: Move, stand_pat: Option<Score>) -> bool {
        let quiescence = self.p.quiescence();
        if quiescence.rule != QuiescenceRule::Captures || node.best_score.is_loss() {
            return false;
        }
        let unwanted = mv.promotion().is_some_and(|kind| {
            kind != PieceKind::Queen || !(quiescence.promotions || mv.is_capture())
        });
        (unwanted
            || self.is_past_quiescence_limit(node, mv)
            || self.prunes_by_delta(node, mv, stand_pat)
            || self.loses_exchange_at_horizon(mv))
            && !self.spares_check(node, mv)
    }

    #[inline(always)]
    fn is_past_quiescence_limit(&mut self, node: &Node, mv: Move) -> bool {
        let limit = self.p.quiescence_limit();
        limit.enabled
            && node.move_count >= limit.moves
            && !node.in_check
            && {
                let takes_back =
                    self.prev_move().real().is_some_and(|(_, last)| last.to() == mv.to());
                count!(self, "quiescence_limit", "the move was skipped", !takes_back && !mv.is_promotion();
                "[{} comes after {} captures that did not cut: skipped|]", mv, node.move_count)
            }
    }

    #[inline(always)]
    fn prunes_by_delta(&mut self, node: &mut Node, mv: Move, stand_pat: Option<Score>) -> bool {
        let delta = self.p.delta_pruning();
        let Some(stand_pat) = stand_pat.filter(|_| delta.enabled) else { return false };
        let hope = (stand_pat + self.position().gain(mv) + delta.margin).clamp_to_eval();
        if count!(self, "delta_pruning", "the move was skipped", hope <= node.window.alpha;
            "[{} can reach only {}, no more than alpha {}: skipped|]",
            mv, hope, node.window.alpha)
        {
            node.best_score = node.best_score.max(hope);
        }
        hope <= node.window.alpha
    }

    #[inline(always)]
    fn loses_exchange_at_horizon(&mut self, mv: Move) -> bool {
        let see = self.p.quiescence_see();
        see.enabled && {
            let loses = !self.position().see_at_least(mv, -see.margin);
            count!(self, "quiescence_see", "the move was skipped", loses;
                "[{} loses {} by static exchange: skipped|]", mv, -self.position().see(mv))
        }
    }
}
