//! The visits and decisions that a recording keeps, and how they are folded.

use crate::chess::{Depth, Move, Score};
use crate::search::Bound;
use crate::search::node::Window;
use crate::search::sentence::{DecisionPoint, SentenceValue};
use arrayvec::ArrayVec;

const MAX_FIGURES: usize = 8;
/// What a decision takes up on a page besides its words.
const DECISION_BYTES: usize = 16;

/// How a visit came about. A move of `None` is the null move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entrance {
    /// A move was made, which counts as a node.
    First(Option<Move>),
    /// The move is still on the board, and is searched again.
    Again(Option<Move>),
    /// The heuristic of this name searches its own position.
    InPlace(&'static str),
}

pub struct Decision {
    pub event: &'static DecisionPoint,
    pub succeeded: bool,
    /// The move that was on the board.
    pub played: Option<Move>,
    pub figures: ArrayVec<SentenceValue, MAX_FIGURES>,
}

/// Something that happened during a visit.
pub enum Item {
    Decision(Decision),
    Visit(Box<Visit>),
    /// The step that `Focus::mark` names comes next.
    Mark,
}

impl Item {
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Decision(decision) => DECISION_BYTES + decision.event.sentence.len(),
            Self::Visit(visit) => Visit::BYTES + visit.items.iter().map(Self::bytes).sum::<usize>(),
            Self::Mark => 0,
        }
    }
}

pub struct Visit {
    pub entrance: Entrance,
    pub iteration: Depth,
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    /// `None` if the search was aborted.
    pub score: Option<Score>,
    /// The visit's own node if it is a first visit, its children's nodes, and those left out.
    pub nodes: u64,
    pub left_out: u64,
    /// Whether any of its items were dropped.
    pub is_folded: bool,
    pub items: Vec<Item>,
    /// A visit's weight is no less than that of any of its children.
    pub(super) weight: u64,
}

impl Visit {
    /// What a visit takes up on a page.
    pub(super) const BYTES: usize = 72;

    pub(super) fn new(entrance: Entrance, iteration: Depth, window: Window, depth: Depth) -> Self {
        Self {
            entrance,
            iteration,
            alpha: window.alpha,
            beta: window.beta,
            depth,
            score: None,
            nodes: matches!(entrance, Entrance::First(_)).into(),
            left_out: 0,
            is_folded: false,
            items: Vec::new(),
            weight: 0,
        }
    }

    pub(super) fn end(&mut self, score: Option<Score>, items: Vec<Item>) {
        self.nodes += self.left_out;
        for item in &items {
            if let Item::Visit(child) = item {
                self.nodes += child.nodes;
                self.weight = self.weight.max(child.weight);
            }
        }
        self.score = score;
        self.items = items;
    }

    pub(super) fn bound(&self) -> Option<Bound> {
        self.score.map(|score| Bound::of(score, self.alpha, self.beta))
    }

    /// The place of the first move whose last visit gave this visit its score.
    fn best_child(&self) -> Option<usize> {
        let reply = -self.score.filter(|&score| score > self.alpha)?;
        let mut best = None;
        let mut is_superseded = false;
        for (place, item) in self.items.iter().enumerate().rev() {
            let Item::Visit(child) = item else { continue };
            let is_move =
                matches!(child.entrance, Entrance::First(Some(_)) | Entrance::Again(Some(_)));
            if is_move && !is_superseded && child.score == Some(reply) && reply < child.beta {
                best = Some(place);
            }
            is_superseded = matches!(child.entrance, Entrance::Again(_));
        }
        best
    }

    /// Keeps only the move that gave the score and the decision that ended the visit, and returns
    /// the bytes saved.
    pub(super) fn fold(&mut self) -> usize {
        let best = self.best_child();
        let cut = self
            .items
            .iter()
            .rposition(|item| matches!(item, Item::Decision(it) if it.event.cuts && it.succeeded));
        let is_leaf = self.nodes <= 1 && matches!(self.items.last(), Some(Item::Decision(_)));
        let cause = cut.or(is_leaf.then(|| self.items.len() - 1));
        let mut places = 0..;
        let mut saved = 0;
        self.items.retain(|item| {
            let is_kept = [best, cause].contains(&places.next());
            if !is_kept {
                saved += item.bytes();
                self.is_folded = true;
                self.left_out += if let Item::Visit(child) = item { child.nodes } else { 0 };
            }
            is_kept
        });
        self.items.shrink_to_fit();
        saved
    }
}

/// Folds every visit that weighs less than `least`, and returns the bytes saved.
pub(super) fn fold_lighter(items: &mut [Item], least: u64) -> usize {
    let fold = |item: &mut Item| match item {
        Item::Visit(visit) => {
            let saved = if visit.weight < least { visit.fold() } else { 0 };
            saved + fold_lighter(&mut visit.items, least)
        }
        _ => 0,
    };
    items.iter_mut().map(fold).sum()
}
