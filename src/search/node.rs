//! A node of the search, as an outline. Each step does nothing unless its switch is on.

use super::Config;
use super::heuristics::static_eval::NodeEval;
use super::stats::{remark, visit};
use super::tt::TtEntry;
use super::worker::{Step, Worker};
use crate::chess::{Depth, Move, Ply, Score, cpu};
use crate::eval::Evaluator;
use std::ops::ControlFlow::{Break, Continue};

/// The scores that the caller can tell apart: those strictly between alpha and beta.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// The null window that asks whether a score is at least `beta`.
    #[inline(always)]
    pub fn at_least(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The same window from the opponent's side.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.beta > self.alpha + 1
    }
}

/// What the steps of one node know and tell each other.
pub struct Node {
    /// Alpha rises as moves are searched.
    pub window: Window,
    pub original_alpha: Score,
    pub depth: Depth,
    /// Whether the node was entered with an open window, and so may lie on the PV.
    pub is_pv: bool,
    /// Whether the node is expected to fail high.
    pub cut_node: bool,
    pub in_check: bool,
    /// The move that a singular test leaves out.
    pub excluded: Option<Move>,
    pub tt_entry: TtEntry,
    /// The move to try first, from the table or a shallower search; not yet known to be legal.
    pub tt_move: Option<Move>,
    /// The evaluator's own score, as the table caches it.
    pub raw_eval: Option<Score>,
    pub eval: NodeEval,
    /// At a futile node, the most that a move which wins no material can score.
    pub futile: Option<Score>,
    /// Whether a null move showed a threat, for which every move is extended.
    pub threatened: bool,
    pub has_single_reply: bool,
    /// Whether a recognizer gave `raw_eval`, which says more than the material does.
    pub recognized: bool,
    /// The most that the node can score, if the tablebases call it lost.
    pub tablebase_loss: Option<Score>,
    pub best_score: Score,
    pub best_move: Option<Move>,
    pub move_count: i32,
}

impl Node {
    #[inline(always)]
    pub fn new(window: Window, depth: Depth, in_check: bool) -> Self {
        debug_assert!(window.alpha < window.beta, "{window:?}");
        Self {
            window,
            original_alpha: window.alpha,
            depth,
            is_pv: window.is_open(),
            cut_node: false,
            in_check,
            excluded: None,
            tt_entry: TtEntry::NOTHING,
            tt_move: None,
            raw_eval: None,
            eval: NodeEval::default(),
            futile: None,
            threatened: false,
            has_single_reply: false,
            recognized: false,
            tablebase_loss: None,
            best_score: -Score::INFINITE,
            best_move: None,
            move_count: 0,
        }
    }

    /// Takes a static score as the least that the node is worth.
    #[inline(always)]
    pub fn stand_pat(&mut self, score: Score) {
        self.best_score = self.best_score.max(score);
        self.window.alpha = self.window.alpha.max(score);
    }

    /// Whether it is a PV node now, or was one in an earlier search. Only for `former_pv`.
    #[inline(always)]
    pub fn tt_pv(&self) -> bool {
        self.is_pv | self.tt_entry.was_pv()
    }

    #[inline(always)]
    pub fn failed_high(&self) -> bool {
        self.best_score >= self.window.beta
    }
}

impl<P: Config> Worker<P> {
    /// The fail-soft score of the current position.
    #[inline(always)]
    pub fn search(&mut self, window: Window, depth: Depth, cut_node: bool) -> Score {
        if depth <= 0 {
            self.qsearch(window, Depth::HORIZON)
        } else {
            self.search_without(None, window, depth, cut_node)
        }
    }

    #[inline(never)]
    pub fn search_without(
        &mut self,
        excluded: Option<Move>,
        window: Window,
        depth: Depth,
        cut_node: bool,
    ) -> Score {
        cpu::tuned(
            #[inline(always)]
            move || {
                debug_assert!(depth > 0 && self.ply > Ply::ROOT);
                let mut node = Node::new(window, depth.min(Depth::MAX), self.position().in_check());
                node.cut_node = cut_node;
                node.excluded = excluded.filter(|_| {
                    self.p.singular_extension().enabled || self.p.dual_credit().enabled
                });
                let (Break(score) | Continue(score)) =
                    visit!(self, window, depth, self.visit(&mut node));
                debug_assert!(score.0.abs() <= Score::INFINITE.0);
                score
            },
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: &mut Node) -> Step<Score> {
        self.enter()?;
        self.mate_distance_pruning(node)?;
        self.claim_upcoming_repetition(node)?;
        self.recognize(node)?;
        self.flag_futile(node);
        self.probe_tt(node)?;
        self.probe_tablebases(node)?;
        self.prefetch_first_children(node);
        self.find_static_eval(node);
        self.update_eval_history(node);
        self.hindsight(node);

        self.tt_probcut(node)?;
        self.reverse_futility_pruning(node)?;
        self.eval_razoring(node)?;
        self.null_move_pruning(node)?;
        self.look_for_mate_in_one(node);
        self.look_for_single_reply(node);
        self.probcut(node)?;
        self.internal_iterative_deepening(node)?;
        self.internal_iterative_reduction(node);

        self.find_attacked_squares();
        self.forget_killers_below();
        self.forget_cutoffs_below();
        self.search_moves(node)?;
        self.cap_by_tablebases(node);

        self.update_fail_low_history(node);
        self.update_correction_history(node);
        self.leave_best_move(node);
        self.store_tt(node);
        Continue(node.best_score)
    }

    /// What every node does first: it ends at an abort, a draw by rule, or the greatest ply.
    #[inline(always)]
    pub fn enter(&mut self) -> Step {
        self.unless_aborted(())?;
        self.prefetch_corrections();
        self.evaluator.prefetch(&self.p, self.position());
        self.pv.clear(self.ply);
        self.end_by_draw_rules()?;
        if self.ply >= Ply::MAX { Break(self.evaluate()) } else { Continue(()) }
    }

    /// Takes in the score of a move that was just searched.
    #[inline(always)]
    pub fn record(&mut self, node: &mut Node, mv: Move, score: Score) {
        node.best_score = node.best_score.max(score);
        if score > node.window.alpha {
            node.best_move = Some(mv);
            if score < node.window.beta {
                node.window.alpha = score;
                self.pv.extend(self.ply, mv);
                remark!(self, "search"; "{} scored {}, the best so far", mv, score);
            } else {
                remark!(self, "search"; "{} scored {}, at least beta {}: cut",
                    mv, score, node.window.beta);
            }
        }
    }
}
