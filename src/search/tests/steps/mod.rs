//! Each heuristic's own rule, tested on one node.

mod extensions;
mod ordering;
mod pruning;
mod reductions;
mod root;

use super::*;
use crate::chess::{Ply, Variant};
use crate::personality::Personality;
use crate::search::clock::TimeManager;
use crate::search::heuristics::history::Tried;
use crate::search::node::{Node, Window};
use crate::search::picker::{Picker, Quiets};
use crate::search::tt::{TranspositionTable, TtEntry};
use crate::search::worker::Worker;
use std::time::Duration;

type Searcher = Worker<Live<Usual>>;

/// After h7h6, White is a queen up and can only make quiet moves.
const QUEEN_UP: &str = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq -";
const QUEEN_DOWN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq -";
/// After h7h6, White's queen can take a rook for nothing or a pawn that is defended.
const TWO_CAPTURES: &str = "4k3/7p/2p5/3p4/r7/8/8/3QK3 b - -";
const POISONED_PAWN: &str = "4k3/7p/2p5/3p4/8/8/8/3QK3 b - -";

/// Runs `test` in iteration 8, at the node that `line` leads to from the root `fen`.
fn at_node<T>(text: &str, fen: &str, line: &str, test: impl FnOnce(&mut Searcher) -> T) -> T {
    let table = TranspositionTable::new(1).unwrap();
    let mut worker = Worker::new(Live::new(toml(text)), table.clone(), Default::default());
    let params = crate::search::worker::SearchParams {
        table,
        probing: Default::default(),
        node_limit: None,
    };
    worker.begin(&game(fen, ""), params, TimeManager::untimed(&Signals::default()));
    worker.iteration = Depth(8);
    after(&mut worker, line, test)
}

/// Runs `test` with the moves of `line` on the board.
fn after<T>(worker: &mut Searcher, line: &str, test: impl FnOnce(&mut Searcher) -> T) -> T {
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    if first.is_empty() {
        return test(worker);
    }
    worker
        .with_move(mv(worker, first), |worker| after(worker, rest, test))
        .continue_value()
        .unwrap()
}

/// Lets the node on the board have this static score.
fn pretend_eval(worker: &mut Searcher, eval: Score) {
    let mut node = Node { raw_eval: Some(eval), ..Node::new(Window::FULL, Depth(1), false) };
    worker.find_static_eval(&mut node);
}

/// Teaches the histories that `best` cut at `depth`, after `failed` had not.
fn cut_after(worker: &mut Searcher, failed: &str, best: &str, depth: i32) {
    let node = node(worker, 0, depth);
    let mut tried = Tried::default();
    tried.push(&worker.p, mv(worker, failed));
    worker.update_cutoff_history(&node, mv(worker, best), &tried);
}

/// A null-window node, with its static score taken.
fn node(worker: &mut Searcher, beta: i32, depth: i32) -> Node {
    let mut node =
        Node::new(Window::at_least(Score(beta)), Depth(depth), worker.position().in_check());
    worker.find_static_eval(&mut node);
    node
}

fn mv(worker: &Searcher, text: &str) -> Move {
    worker.position().parse_uci(text).unwrap()
}

fn picked(worker: &mut Searcher) -> Vec<String> {
    let mut list = worker.lists.open();
    let mut picker = Picker::new(&mut list, None);
    let moves = std::iter::from_fn(|| picker.next(worker)).map(|mv| format!("{mv:?}")).collect();
    picker.close(worker);
    moves
}
