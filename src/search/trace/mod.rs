//! Recording a search for `darkswitch explain`. It exists only with the `trace` feature.
//!
//! The record is a tree of visits. A visit is one search of one position, so a move that is searched
//! again has two. Each visit has a weight, and whenever the record outgrows its budget the lightest
//! visits are folded: they keep their result and its cause, and lose the rest.

mod steps;
mod tree;

pub use steps::Sampling;
pub use tree::{Decision, Entrance, Item, Visit};

use super::node::Window;
use super::sentence::{DecisionPoint, SentenceValue};
use super::stack::PrevMove;
use super::{Bound, Signals};
use crate::chess::{Depth, Move, Score};
use std::ops::RangeInclusive;
use steps::Steps;

/// A visit weighs as much as its nodes. These factors favour the root and the principal variations,
/// and whatever lies below the reader's line.
const PV_FACTOR: u64 = 64;
const BELOW_LINE_FACTOR: u64 = 4096;
/// The weights of the visits on a line, before they are divided by the ply.
const ON_OTHER_LINE: u64 = 1 << 50;
const ON_LINE: u64 = 1 << 58;
const NEVER_FOLDED: u64 = 1 << 62;

/// Moves from the root; `None` is a null move.
pub type MovePath = Vec<Option<Move>>;

/// What the reader wants of a search.
pub struct Focus {
    /// About how many bytes of text the record may come to.
    pub budget: usize,
    /// The visits on this line are kept, and those below it are favoured.
    pub line: Option<MovePath>,
    /// The visits on these lines are kept.
    pub other_lines: Vec<MovePath>,
    /// The iterations in which the lines matter.
    pub iterations: RangeInclusive<i32>,
    /// The step before which to leave a mark.
    pub mark: Option<u64>,
    pub sampling: Sampling,
}

/// A visit that has not ended.
struct Open {
    visit: Visit,
    ply: usize,
    /// Where its items begin in `Recorder::items`.
    first_item: usize,
}

pub struct Recorder {
    focus: Focus,
    steps: Steps,
    path: MovePath,
    /// Whether no visit has followed the last move of `path` yet.
    is_unvisited: bool,
    /// Once set, the scores that heuristics see mean nothing.
    is_aborted: bool,
    /// The open visits, of which the first stands for the whole search.
    open: Vec<Open>,
    /// The items of all open visits, end to end.
    items: Vec<Item>,
    /// The bytes that `items` come to, and those at which they are next folded.
    bytes: usize,
    next_folding: usize,
    /// Visits that weigh less are folded.
    least_weight: u64,
    nodes: u64,
    root_nodes: Vec<(Move, u64)>,
}

pub struct Recording {
    /// The whole search, whose children are the passes over the root's moves.
    pub search: Visit,
    /// The nodes below each root move, itself included.
    pub root_nodes: Vec<(Move, u64)>,
    pub samples: Vec<u64>,
}

impl Recorder {
    /// `signals` must be those of the search, which ends early once all samples are taken.
    pub fn new(focus: Focus, signals: &Signals) -> Self {
        let search = Visit::new(Entrance::InPlace("search"), Depth(0), Window::FULL, Depth(0));
        Self {
            steps: Steps::new(focus.sampling, signals),
            path: MovePath::new(),
            is_unvisited: false,
            is_aborted: false,
            open: vec![Open { visit: search, ply: 0, first_item: 0 }],
            items: Vec::new(),
            bytes: 0,
            next_folding: 2 * focus.budget,
            least_weight: if focus.budget == 0 { NEVER_FOLDED } else { 0 },
            nodes: 0,
            root_nodes: Vec::new(),
            focus,
        }
    }

    pub(super) fn make(&mut self, prev_move: PrevMove) {
        self.count_if_unvisited();
        let mv = prev_move.real().map(|(_, mv)| mv);
        if let Some(mv) = mv.filter(|_| self.path.is_empty()) {
            // The move that is being searched stands last.
            let known = self.root_nodes.iter().position(|&(other, _)| other == mv);
            let entry = known.map_or((mv, 0), |place| self.root_nodes.remove(place));
            self.root_nodes.push(entry);
        }
        if let Some((_, nodes)) = self.root_nodes.last_mut() {
            *nodes += 1;
        }
        self.path.push(mv);
        self.nodes += 1;
        self.is_unvisited = true;
    }

    pub(super) fn unmake(&mut self) {
        self.count_if_unvisited();
        self.path.pop();
    }

    /// The mate solver plays moves without searching the positions that they lead to.
    fn count_if_unvisited(&mut self) {
        if std::mem::take(&mut self.is_unvisited) {
            self.innermost().visit.left_out += 1;
        }
    }

    pub(super) fn enter(&mut self, iteration: Depth, window: Window, depth: Depth) {
        let ply = self.path.len();
        let entrance = match self.items.last() {
            _ if std::mem::take(&mut self.is_unvisited) => Entrance::First(self.path[ply - 1]),
            _ if ply > self.open[self.open.len() - 1].ply => Entrance::Again(self.path[ply - 1]),
            Some(Item::Decision(reason)) => Entrance::InPlace(reason.event.name),
            _ => Entrance::InPlace("search"),
        };
        let mv = self.path.last().copied().flatten().map_or(0, Move::bits);
        self.step([ply as i32, mv.into(), window.alpha.0, window.beta.0, depth.0]);
        let visit = Visit::new(entrance, iteration, window, depth);
        self.open.push(Open { visit, ply, first_item: self.items.len() });
    }

    pub(super) fn decide(
        &mut self,
        event: &'static DecisionPoint,
        succeeded: bool,
        figures: &[SentenceValue],
    ) {
        let played = match self.path[self.open[self.open.len() - 1].ply..] {
            _ if self.is_aborted => return,
            [] => None,
            [mv] => mv,
            _ => return,
        };
        let figures = figures.iter().copied().collect();
        let item = Item::Decision(Decision { event, succeeded, played, figures });
        self.bytes += item.bytes();
        self.items.push(item);
    }

    /// `score` is `None` if the search was aborted.
    pub(super) fn leave(&mut self, score: Option<Score>) {
        self.step([score.map_or(i32::MIN, |score| score.0)]);
        self.is_aborted = score.is_none();
        let mut visit = self.close(score);
        visit.weight = visit.weight.max(self.weight(&visit));
        self.bytes += Visit::BYTES;
        if visit.weight < self.least_weight {
            self.bytes -= visit.fold();
        }
        self.items.push(Item::Visit(Box::new(visit)));
        if self.bytes > self.next_folding {
            self.fit_budget();
        }
    }

    pub fn finish(mut self) -> Recording {
        self.step([]);
        self.fit_budget();
        let search = self.close(None);
        Recording { search, root_nodes: self.root_nodes, samples: self.steps.finish() }
    }

    fn innermost(&mut self) -> &mut Open {
        self.open.last_mut().expect("the whole search stays open")
    }

    fn close(&mut self, score: Option<Score>) -> Visit {
        let Open { mut visit, first_item, .. } = self.open.pop().expect("visits are nested");
        visit.end(score, self.items.split_off(first_item));
        visit
    }

    fn step<const N: usize>(&mut self, facts: [i32; N]) {
        if self.focus.mark == Some(self.steps.count()) {
            self.items.push(Item::Mark);
            self.innermost().visit.weight = NEVER_FOLDED;
        }
        self.steps.take(&facts);
    }

    /// The weight of a visit to the position at the end of `path`.
    fn weight(&self, visit: &Visit) -> u64 {
        let Focus { line, other_lines, iterations, .. } = &self.focus;
        let ply = self.path.len() as u64;
        let path = self.path.as_slice();
        let usual = match visit.bound() {
            _ if ply == 0 => PV_FACTOR * self.nodes,
            Some(Bound::Exact) => PV_FACTOR * visit.nodes,
            _ => visit.nodes,
        };
        match line {
            _ if !iterations.contains(&visit.iteration.0) => usual,
            Some(line) if line.starts_with(path) => ON_LINE / (ply + 1),
            _ if other_lines.iter().any(|line| line.starts_with(path)) => ON_OTHER_LINE / (ply + 1),
            Some(line) if path.starts_with(line) => BELOW_LINE_FACTOR * (usual + 1),
            _ => usual,
        }
    }

    #[cold]
    fn fit_budget(&mut self) {
        while self.bytes > self.focus.budget && self.least_weight < NEVER_FOLDED {
            self.least_weight = (self.least_weight + self.least_weight / 8 + 1).min(NEVER_FOLDED);
            self.bytes -= tree::fold_lighter(&mut self.items, self.least_weight);
        }
        self.next_folding = self.bytes + self.focus.budget;
    }
}
