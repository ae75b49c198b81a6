//! The move loop of a node, and the windows that the four algorithms give each move.

use super::heuristics::history::Tried;
use super::node::{Node, Window};
use super::picker::Picker;
use super::stats::{IS_COUNTING, count, remark};
use super::worker::{Step, Worker};
use super::{Config, MoveLists, pioneers};
use crate::chess::{Depth, Move, Score};
use crate::personality::Algorithm;
use std::ops::ControlFlow::Continue;

/// How deep one move is to be searched.
#[derive(Clone, Copy)]
pub struct MoveDepth {
    pub depth: Depth,
    /// Plies off the first attempt, for a late move.
    pub reduction: i32,
    /// Whether that attempt beat alpha.
    pub passed_reduced: bool,
}

impl MoveDepth {
    #[inline(always)]
    pub fn new(depth: Depth, reduction: i32) -> Self {
        Self { depth, reduction, passed_reduced: false }
    }
}

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn search_moves(&mut self, node: &mut Node) -> Step {
        let mut list = self.lists.open();
        let mut picker = Picker::new(&mut list, node.tt_move);
        picker.child_depth = node.depth - 1;
        if pioneers::selects(&self.p) {
            let selection = pioneers::select::<P, P::Rules>(&self.p, self.position(), self.ply);
            self.count_selection(&selection);
            self.adopt_selection(node, &mut picker, &selection);
        }
        self.narrow_if_futile(node, &mut picker);
        let outcome = self.try_each_move(node, &mut picker);
        picker.close(self);
        outcome?;
        if node.best_score == -Score::INFINITE {
            // In a singular test, having no other move is a fail low, not the end of the game.
            node.best_score =
                if node.excluded.is_some() { node.window.alpha } else { self.end_of_game() };
        }
        debug_assert!(node.best_score.0.abs() <= Score::MATE.0 || node.excluded.is_some());
        Continue(())
    }

    #[inline(always)]
    fn try_each_move(&mut self, node: &mut Node, picker: &mut Picker<P>) -> Step {
        let mut tried = Tried::default();
        while !node.failed_high() {
            let Some(mv) = picker.next(self) else { break };
            if Some(mv) == node.excluded {
                continue;
            }
            node.move_count += 1;
            self.prefetch_child(mv, node.depth - 1);
            if self.is_futile_move(node, mv) || self.prunes_move(node, mv, picker) {
                continue;
            }
            let singular = self.singular_extension(node, mv)?;
            let score = self.search_with_credit(node, mv, singular)?;
            self.record(node, mv, score);
            self.count_ordering(node, mv, picker);
            if node.failed_high() {
                self.update_cutoff_history(node, mv, &tried);
                self.count_cutoff();
            } else {
                tried.push(&self.p, mv);
            }
        }
        self.update_pv_history(node, &tried);
        Continue(())
    }

    #[inline(always)]
    fn count_ordering(&mut self, node: &Node, mv: Move, picker: &Picker<P>) {
        if self.p.killers().enabled && picker.gave_killer() {
            count!(self, "killers", "the killer cut", node.failed_high();
                "the killer {} [caused a cutoff here too|caused no cutoff here]", mv);
        }
        if node.failed_high() {
            count!(self, "move ordering", "a cutoff came from the first move", node.move_count == 1;
                "[|the cutoff came only from move number {}]", node.move_count);
            if self.p.mvv_lva().enabled && mv.is_capture() {
                count!(self, "mvv_lva", "a capture that cut was the first move",
                    node.move_count == 1;
                    "[the capture {} came first, by its victim and attacker|]", mv);
            }
            if IS_COUNTING && self.p.attack_ordering().enabled && !mv.is_noisy() {
                self.count_attack_ordering(mv);
            }
            if IS_COUNTING && !mv.is_noisy() {
                self.count_check_ordering(mv);
            }
            if self.p.staged_generation().enabled {
                count!(self, "staged_generation", "a cutoff came before the quiet moves were listed",
                    !picker.has_reached_quiets();
                    "[the quiet moves never had to be listed|]");
            }
        }
    }

    /// Under dual credit, a move that proves to be forced is searched a second time.
    #[inline(always)]
    fn search_with_credit(&mut self, node: &Node, mv: Move, singular: i32) -> Step<Score> {
        let mut credit = self.remembered_credit(mv);
        loop {
            let score = self.search_move(node, mv, singular, credit)?;
            let Some(more) = self.new_credit(node, mv, score, credit)? else {
                return Continue(score);
            };
            credit = more;
        }
    }

    /// Plays one move, and searches it as the algorithm and the heuristics say.
    #[inline(always)]
    fn search_move(&mut self, node: &Node, mv: Move, singular: i32, credit: i32) -> Step<Score> {
        let history = self.history_for_reductions(node, mv);
        self.with_move(
            mv,
            #[inline(always)]
            |worker| {
                let extension = worker.extension(node, mv, singular) + worker.cash_credit(credit);
                let reduction = worker.reduction(node, mv, history);
                let mut move_depth = MoveDepth::new(node.depth - 1 + extension, reduction);
                let score = worker.with_extension(
                    extension,
                    #[inline(always)]
                    |worker| match worker.null_window_search(node, &mut move_depth) {
                        Some(score) if score <= node.window.alpha || score >= node.window.beta => {
                            score
                        }
                        _ => worker.full_window_search(node, move_depth),
                    },
                );
                if move_depth.passed_reduced {
                    worker.update_research_history(node, score);
                }
                score
            },
        )
    }

    /// Asks by null windows, first reduced and then not, whether the move on the board beats alpha.
    /// `None` means that only the whole window can tell.
    #[inline(always)]
    pub fn null_window_search(&mut self, node: &Node, move_depth: &mut MoveDepth) -> Option<Score> {
        let alpha = node.window.alpha;
        let above_alpha = Window::at_least(alpha + 1).flipped();
        if move_depth.reduction > 0 {
            remark!(self, "late_move_reductions";
                "{move} is move number {}, so it is first searched to depth {} instead of {}",
                node.move_count, move_depth.depth - move_depth.reduction, move_depth.depth);
            let score = -self.search_reduced(above_alpha, *move_depth);
            if count!(self, "late_move_reductions", "the reduced search was enough", score <= alpha;
                "[|{move} scored {} though reduced, above alpha {}, so it gets its full depth]",
                score, alpha)
            {
                return Some(score);
            }
            let searched = move_depth.depth - move_depth.reduction;
            move_depth.depth = move_depth.depth + self.research_adjustment(node, score);
            move_depth.passed_reduced = true;
            if self.p.adaptive_research().skip_repeats && move_depth.depth <= searched {
                return Some(score);
            }
        }
        if !self.uses_null_window(node) {
            return None;
        }
        let score = -self.search(above_alpha, move_depth.depth, true);
        count!(self, "search.algorithm", "the null window needed no second search", score <= alpha;
            "[|{move} scored {} in a null window, so it beats alpha {} by an unknown amount]",
            score, alpha);
        Some(score)
    }

    /// Searches the move on the board with the node's whole window.
    #[inline(always)]
    pub fn full_window_search(&mut self, node: &Node, move_depth: MoveDepth) -> Score {
        let minimax = self.p.search().algorithm == Algorithm::Minimax;
        let window = if minimax { Window::FULL } else { node.window.flipped() };
        -self.search(window, move_depth.depth, !node.is_pv && !node.cut_node)
    }

    /// What sets PVS apart from alpha-beta. In a null window the two are the same.
    #[inline(always)]
    pub fn uses_null_window(&self, node: &Node) -> bool {
        let search = self.p.search();
        let pvs = match search.algorithm {
            Algorithm::Pvs => true,
            Algorithm::Hybrid => node.depth > search.hybrid_depth,
            Algorithm::Minimax | Algorithm::AlphaBeta => false,
        };
        pvs && node.is_pv && node.move_count > 1
    }

    /// Limits a node to a selector's moves, with the static score standing for those left out.
    #[inline(always)]
    pub fn adopt_selection(
        &mut self,
        node: &mut Node,
        picker: &mut Picker<P>,
        selection: &pioneers::Selection,
    ) {
        picker.offer_only(self, &selection.moves);
        if selection.may_stand_pat && self.count_moves() > 0 {
            let eval = self.evaluate();
            remark!(self, "eval"; "the static score {} stands for the moves that are left out", eval);
            node.stand_pat(eval);
        }
    }

    #[inline(always)]
    pub fn count_selection(&mut self, selection: &pioneers::Selection) {
        let chosen = selection.moves.len() as i32;
        if IS_COUNTING && self.p.plausible_moves().enabled {
            count!(self, "plausible_moves", "moves were left out", chosen < self.count_moves();
                "[only {} of the {} legal moves are plausible, and the others are skipped|]",
                chosen, self.count_moves());
        } else if IS_COUNTING {
            count!(self, "shannon_selection", "moves were left out", chosen < self.count_moves();
                "[only {} of the {} legal moves are forceful enough, and the others are skipped|]",
                chosen, self.count_moves());
        }
    }
}
