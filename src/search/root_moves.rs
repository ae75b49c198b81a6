//! One pass over the root's moves.

use super::move_loop::MoveDepth;
use super::node::{Node, Window};
use super::picker::Picker;
use super::pv::Variation;
use super::stats::{count, remark};
use super::worker::{Step, Worker};
use super::{Bound, Config, MoveLists, pioneers};
use crate::chess::{Depth, MAX_MOVES, Move, Ply, Score};
use arrayvec::ArrayVec;
use std::ops::ControlFlow::Continue;

/// A root move, and what was last learnt of it.
#[derive(Clone)]
pub struct RootMove {
    /// The move itself, then the expected play.
    pub pv: Variation,
    pub score: Score,
    pub bound: Bound,
    /// The iteration that gave the score; 0 before the first.
    pub depth: Depth,
    /// Nodes spent below it in all iterations.
    pub nodes: u64,
}

impl RootMove {
    pub fn mv(&self) -> Move {
        self.pv[0]
    }
}

pub type RootMoves = ArrayVec<RootMove, MAX_MOVES>;

impl<P: Config> Worker<P> {
    /// The moves to search, in the picker's order: those of `only` if any is legal, else the
    /// selector's, else all.
    pub fn list_root_moves(&mut self, only: &[Move], moves: &mut RootMoves) {
        let mut node = Node::new(Window::FULL, Depth::MAX, self.position().in_check());
        let _ = self.probe_tt(&mut node);
        let is_limited = only.iter().any(|&mv| self.position().is_legal::<P::Rules>(mv));
        self.find_attacked_squares();
        let mut list = self.lists.open();
        let mut picker = Picker::new(&mut list, node.tt_move);
        if pioneers::selects(&self.p) && !is_limited {
            let selection = pioneers::select::<P, P::Rules>(&self.p, self.position(), Ply::ROOT);
            self.count_selection(&selection);
            picker.offer_only(self, &selection.moves);
        }
        let score = self.evaluate();
        while let Some(mv) = picker.next(self) {
            if !is_limited || only.contains(&mv) {
                let pv = Variation::from_iter([mv]);
                moves.push(RootMove { pv, score, bound: Bound::Exact, depth: Depth(0), nodes: 0 });
            }
        }
        picker.close(self);
    }

    /// Puts `moves` in the order that the picker now gives them.
    pub fn reorder_root_moves(&mut self, moves: &mut [RootMove]) {
        if !self.p.root_ordering().enabled {
            return;
        }
        let second = moves.first().map(RootMove::mv);
        let mut list = self.lists.open();
        let mut picker = Picker::new(&mut list, None);
        let mut placed = 0;
        while let Some(mv) = picker.next(self) {
            if let Some(offset) = moves[placed..].iter().position(|other| other.mv() == mv) {
                moves.swap(placed, placed + offset);
                placed += 1;
            }
        }
        picker.close(self);
        count!(self, "root_ordering", "another move came second",
            moves.first().map(RootMove::mv) != second;
            "[sorting the moves afresh puts {} second|]", moves.first().map(RootMove::mv));
    }

    pub fn root_node(&mut self, window: Window) -> Node {
        let mut node = Node::new(window, self.iteration, self.position().in_check());
        self.find_static_eval(&mut node);
        node
    }

    /// Searches `moves` in a window, and brings each new best move to the front as it is found.
    ///
    /// With `lazy`, a move that beats the best on a null window takes its place with only that
    /// lower bound. Its score is resolved only if another move beats the bound too.
    pub fn search_root(
        &mut self,
        moves: &mut [RootMove],
        window: Window,
        depth: Depth,
        lazy: bool,
    ) -> Step<Score> {
        let mut node = Node { depth, ..self.root_node(window) };
        let mut unresolved = false;
        for index in 0..moves.len() {
            node.move_count += 1;
            let (mut score, mut bound) = self.try_root_move(&node, &mut moves[index], lazy)?;
            if unresolved && bound != Bound::Upper {
                node.window = window;
                let resolved = self.full_window_root_search(&node, &mut moves[0])?;
                let resolved_bound = Bound::of(resolved, window.alpha, window.beta);
                self.promote(&mut node, &mut moves[..1], resolved, resolved_bound);
                if node.failed_high() {
                    break;
                }
                (score, bound) = self.try_root_move(&node, &mut moves[index], lazy)?;
                unresolved = false;
            }
            node.best_score = node.best_score.max(score);
            if bound != Bound::Upper {
                self.promote(&mut node, &mut moves[..=index], score, bound);
                unresolved = lazy
                    && count!(self, "lazy_alpha", "a new best move was left unresolved",
                        bound == Bound::Lower;
                        "[the exact score of {} is left to the next iteration|]", moves[0].mv());
            }
            if node.failed_high() {
                break;
            }
        }
        Continue(node.best_score)
    }

    /// Gives the last of `moves`, which was just searched, its score, and makes it the first.
    fn promote(&mut self, node: &mut Node, moves: &mut [RootMove], score: Score, bound: Bound) {
        moves.rotate_right(1);
        self.describe(&mut moves[0], score, bound);
        remark!(self, "search"; "{} scored {}, the best so far", moves[0].mv(), (score, bound));
        node.best_score = score;
        node.window.alpha = node.window.alpha.max(score);
        self.extend_time_if(moves.len() > 1);
    }

    /// Writes down the result of the search that a root move has just had.
    pub fn describe(&self, root_move: &mut RootMove, score: Score, bound: Bound) {
        root_move.score = score;
        root_move.bound = bound;
        root_move.depth = self.iteration;
        root_move.pv.truncate(1);
        if bound == Bound::Exact {
            root_move.pv.extend(self.pv.from(Ply(1)).iter().copied());
        }
    }

    fn try_root_move(
        &mut self,
        node: &Node,
        root_move: &mut RootMove,
        lazy: bool,
    ) -> Step<(Score, Bound)> {
        let Window { alpha, beta } = node.window;
        self.with_root_move(node, root_move, |worker, mut move_depth| {
            match worker.null_window_search(node, &mut move_depth) {
                Some(score) if score <= alpha => (score, Bound::Upper),
                Some(score) if lazy && !score.is_decisive() => (score, Bound::Lower),
                _ => {
                    let score = worker.full_window_search(node, move_depth);
                    (score, Bound::of(score, alpha, beta))
                }
            }
        })
    }

    pub fn full_window_root_search(
        &mut self,
        node: &Node,
        root_move: &mut RootMove,
    ) -> Step<Score> {
        self.with_root_move(node, root_move, |worker, move_depth| {
            worker.full_window_search(node, move_depth)
        })
    }

    fn with_root_move<T>(
        &mut self,
        node: &Node,
        root_move: &mut RootMove,
        search: impl FnOnce(&mut Self, MoveDepth) -> T,
    ) -> Step<T> {
        let mv = root_move.mv();
        let nodes_before = self.nodes();
        let history = self.history_for_reductions(node, mv);
        let score = self.with_move(mv, |worker| {
            let depth = node.depth - 1 + worker.extension(node, mv, 0);
            let reduction = worker.reduction(node, mv, history);
            search(worker, MoveDepth::new(depth, reduction))
        });
        root_move.nodes += self.nodes() - nodes_before;
        score
    }
}
