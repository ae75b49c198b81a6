//! The tree of a search: visits to positions, and the decisions that were taken in them.

use super::line::Line;
use darkswitch::chess::{Move, Position, Score};
use darkswitch::search::Bound;
use darkswitch::search::sentence::score_in_words;
use std::fmt;

/// The name of the root's ordinary passes, as opposed to those of a heuristic.
const PASS: &str = "search";

/// How a visit came about. A move of `None` is a pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entrance {
    First(Option<Move>),
    /// A re-search, which is not a new node.
    Again(Option<Move>),
    /// A search of the parent's own position, which is not a new node either.
    InPlace,
}

pub struct Decision {
    pub switch: String,
    pub succeeded: bool,
    /// The move that it is about.
    pub subject: Option<Move>,
    pub sentence: String,
}

impl Decision {
    pub fn cuts(&self) -> bool {
        self.sentence.ends_with(": cut")
    }

    /// Whether it leaves moves unsearched without naming them.
    pub fn drops_moves(&self) -> bool {
        self.cuts() || self.subject.is_none() && self.sentence.ends_with("skipped")
    }

    /// The table of the switch, such as `tt` for the counter `tt (cutoff)`.
    pub fn heuristic(&self) -> &str {
        self.switch.split(" (").next().unwrap_or_default()
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.heuristic(), self.sentence)
    }
}

pub enum Item {
    Decision(Decision),
    Visit(Box<Visit>),
    /// What follows is the first step in which two players differ.
    Parting,
}

/// One search of one position. Its window and score are for the side to move there.
pub struct Visit {
    pub entrance: Entrance,
    /// The move, or the heuristic that searched in place.
    pub name: String,
    pub position: Position,
    pub iteration: i32,
    pub alpha: Score,
    pub beta: Score,
    pub depth: i32,
    /// `None` if the node limit ended the search.
    pub score: Option<Score>,
    pub nodes: u64,
    /// The visit's nodes that lie under no child.
    pub left_out: u64,
    pub is_folded: bool,
    pub items: Vec<Item>,
}

impl Visit {
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Visit> + Clone {
        self.items
            .iter()
            .filter_map(|item| if let Item::Visit(it) = item { Some(&**it) } else { None })
    }

    pub fn decisions(&self) -> impl DoubleEndedIterator<Item = &Decision> {
        decisions(&self.items)
    }

    /// The move or pass that led here.
    pub fn mv(&self) -> Option<Option<Move>> {
        match self.entrance {
            Entrance::First(mv) | Entrance::Again(mv) => Some(mv),
            Entrance::InPlace => None,
        }
    }

    /// The field's names: a PV node's score is exact, a cut node fails high, an all node fails low.
    pub fn kind(&self) -> &'static str {
        match self.score.map(|score| Bound::of(score, self.alpha, self.beta)) {
            Some(Bound::Exact) => "PV",
            Some(Bound::Lower) => "cut",
            Some(Bound::Upper) => "all",
            None => "unfinished",
        }
    }

    /// Alpha, beta and the score for the side to move in the parent.
    fn for_parent(&self) -> (Score, Score, Option<Score>) {
        match self.entrance {
            Entrance::InPlace => (self.alpha, self.beta, self.score),
            _ => (-self.beta, -self.alpha, self.score.map(|score| -score)),
        }
    }

    /// The score as the parent sees it, such as `at most +12`.
    pub fn score_in_words(&self) -> String {
        let (alpha, beta, score) = self.for_parent();
        score
            .map_or("none".to_owned(), |score| score_in_words(score, Bound::of(score, alpha, beta)))
    }

    /// The window as the parent sees it.
    pub fn window_in_words(&self) -> String {
        let (alpha, beta, _) = self.for_parent();
        format!("({}, {})", score_in_words(alpha, Bound::Exact), score_in_words(beta, Bound::Exact))
    }

    pub fn title(&self) -> String {
        match self.entrance {
            Entrance::First(_) => self.name.clone(),
            Entrance::Again(_) => format!("{} again", self.name),
            Entrance::InPlace if self.name == PASS => format!("iteration {}", self.iteration),
            Entrance::InPlace => format!("search by {}", self.name),
        }
    }

    /// The last finished visit to the position after `mv`.
    pub fn after(&self, mv: Option<Move>) -> Option<&Visit> {
        self.children().rfind(|child| child.mv() == Some(mv) && child.score.is_some())
    }

    /// The first move whose last visit gave this one its score. A visit that fails low has none,
    /// and one that the node limit ended has the best of the moves that it finished.
    pub fn best(&self) -> Option<&Visit> {
        if self.score.is_none() {
            let is_open = |mv| self.children().any(|it| it.mv() == Some(mv) && it.score.is_none());
            let moves = self.children().filter_map(|child| child.mv().flatten());
            let finals =
                moves.filter(|&mv| !is_open(Some(mv))).filter_map(|mv| self.after(Some(mv)));
            return finals.filter(|it| it.score < Some(it.beta)).min_by_key(|it| it.score);
        }
        let reply = -self.score.filter(|&score| score > self.alpha)?;
        let moves = self.children().filter_map(|child| child.mv().flatten());
        let mut finals = moves.filter_map(|mv| self.after(Some(mv)));
        finals.find(|child| child.score == Some(reply) && reply < child.beta)
    }

    /// The decision that ended the visit before any move had given it a score.
    pub fn cause(&self) -> Option<&Decision> {
        let cut = self.decisions().rfind(|decision| decision.cuts());
        let is_leaf = self.children().next().is_none() && self.left_out == 0;
        cut.filter(|_| self.best().is_none())
            .or_else(|| self.decisions().next_back().filter(|_| is_leaf))
    }

    /// Of the whole search: the last pass over the root's moves that finished `mv`, or else the last
    /// that finished at all.
    pub fn pass(&self, mv: Option<Option<Move>>, iteration: Option<i32>) -> Option<&Visit> {
        let is_wanted =
            |pass: &&Visit| pass.name == PASS && iteration.is_none_or(|n| n == pass.iteration);
        let passes = || self.children().rev().filter(is_wanted);
        let finished = passes().find(|pass| pass.score.is_some());
        let searched = passes().find(|pass| mv.is_some_and(|mv| pass.after(mv).is_some()));
        let is_recent =
            |pass: &&Visit| finished.is_none_or(|last| pass.iteration >= last.iteration);
        searched.filter(is_recent).or(finished).or(passes().next())
    }

    /// This visit, and those of as many moves of `line` as were searched.
    pub fn follow(&self, line: &[Option<Move>]) -> Vec<&Visit> {
        let mut path = vec![self];
        while let Some(next) =
            line.get(path.len() - 1).and_then(|&mv| path[path.len() - 1].after(mv))
        {
            path.push(next);
        }
        path
    }

    /// The visits from this one down to that in which two players part.
    pub fn path_to_parting(&self) -> Option<Vec<&Visit>> {
        let is_here = self.items.iter().any(|item| matches!(item, Item::Parting));
        let below =
            if is_here { Vec::new() } else { self.children().find_map(Self::path_to_parting)? };
        Some([self].into_iter().chain(below).collect())
    }

    /// The nodes that the tree shows.
    pub fn kept_nodes(&self) -> u64 {
        let own = u64::from(matches!(self.entrance, Entrance::First(_)));
        own + self.children().map(Self::kept_nodes).sum::<u64>()
    }
}

pub fn decisions(items: &[Item]) -> impl DoubleEndedIterator<Item = &Decision> {
    items.iter().filter_map(|item| if let Item::Decision(it) = item { Some(it) } else { None })
}

/// The moves that lead along a path of visits.
pub fn line_of(path: &[&Visit]) -> Line {
    path.iter().filter_map(|visit| visit.mv()).collect()
}
