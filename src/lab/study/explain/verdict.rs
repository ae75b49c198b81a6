//! What became of a move or a line in a tree, in sentences.

use super::line::{self, Line};
use super::tree::{Decision, Item, Visit, decisions, line_of};
use super::{Explanation, Side, nodes};
use darkswitch::chess::Move;
use darkswitch::search::sentence::score_in_words;

/// The decision that takes one of the root moves that score alike, and all that speak of that choice.
const CHOICE: &str = "move choice";
const CHOOSERS: [&str; 3] = ["position_play", "random_choice", CHOICE];

/// A tree, entered at the pass over the root that has most to say about a line.
pub struct Walk<'a> {
    search: &'a Visit,
    /// The pass, and the visits of as many of the line's moves as were searched.
    pub path: Vec<&'a Visit>,
    line: Line,
}

impl<'a> Walk<'a> {
    /// `None` if the root's moves were never searched.
    pub fn new(side: &'a Side, line: Line, iteration: Option<i32>) -> Option<Self> {
        let path = side.tree.pass(line.first().copied(), iteration)?.follow(&line);
        Some(Self { search: &side.tree, path, line })
    }

    /// The first move of the line that was not searched, and why.
    pub fn shortfall(&self) -> Vec<String> {
        let ply = self.path.len() - 1;
        if ply < self.line.len() { self.verdict(ply) } else { Vec::new() }
    }

    /// What became of the line's move at `ply`, which the path must reach.
    fn verdict(&self, ply: usize) -> Vec<String> {
        let visit = self.path[ply];
        let mv = self.line[ply];
        let name = line::numbered(&self.path[0].position, &self.line[..=ply]);
        let name = match ply {
            0 => format!("In iteration {}, {name}", visit.iteration),
            _ => format!(
                "After {}, {}",
                self.numbered(&self.line[..ply]),
                line::name(&visit.position, mv)
            ),
        };
        let about = visit
            .decisions()
            .filter(|decision| decision.subject.is_some() && decision.subject == mv);
        let mut about: Vec<&Decision> = about.collect();
        let Some(child) = self.path.get(ply + 1) else {
            if about.iter().all(|decision| !decision.sentence.ends_with("skipped")) {
                about = self.why_unsearched(visit);
            }
            let what = match visit.depth {
                _ if visit.is_folded && about.is_empty() => {
                    "is not in the part of the tree that was kept"
                }
                _ if visit.score.is_none() && about.is_empty() => {
                    "was not reached within the node limit"
                }
                ..=0 => "lies beyond the horizon, and was not searched",
                _ => "was not searched",
            };
            return quoting(format!("{name} {what}."), about);
        };
        let rival = match visit.best() {
            Some(best) if best.mv() == child.mv() => "and was the best move".to_owned(),
            Some(best) => format!("while {} scored {}", best.name, best.score_in_words()),
            None if visit.score.is_none() => "in an unfinished search".to_owned(),
            None => "and no move beat alpha".to_owned(),
        };
        about.retain(|decision| decision.switch != "search");
        if ply == 0 {
            about.extend(self.root_choice(mv));
        }
        let score = child.score_in_words();
        let size = nodes(child.nodes);
        let mut sentences = quoting(format!("{name} scored {score} in {size}, {rival}."), about);
        sentences.extend(self.source_of_score(ply + 1));
        sentences
    }

    fn why_unsearched(&self, visit: &'a Visit) -> Vec<&'a Decision> {
        // The root's moves are selected once, before the first pass.
        let is_root = std::ptr::eq(visit, self.path[0]);
        let mut all = self.search.decisions().filter(|_| is_root).chain(visit.decisions());
        let reason = all.find(|decision| decision.drops_moves());
        reason.or(visit.cause()).into_iter().collect()
    }

    /// What the choice among equally good moves, after this pass, said of `mv` and of the move that
    /// it took.
    fn root_choice(&self, mv: Option<Move>) -> Vec<&'a Decision> {
        let is_pass =
            |item: &Item| matches!(item, Item::Visit(it) if std::ptr::eq(&**it, self.path[0]));
        let start = self.search.items.iter().position(is_pass).unwrap_or_default();
        let later = decisions(&self.search.items[start..]).take_while(|it| it.switch != "search");
        let mut choice = Vec::from_iter(later.filter(|it| CHOOSERS.contains(&it.heuristic())));
        let taken =
            choice.iter().find(|it| it.switch == CHOICE && it.succeeded).and_then(|it| it.subject);
        choice.retain(|decision| [mv, taken].contains(&decision.subject));
        choice
    }

    /// Follows the best replies from `path[ply]` to the node that settled their score.
    fn source_of_score(&self, ply: usize) -> Vec<String> {
        let replies: Vec<&Visit> =
            std::iter::successors(Some(self.path[ply]), |visit| visit.best()).collect();
        let line = [&self.line[..ply], &line_of(&replies[1..])].concat();
        let end = replies[replies.len() - 1];
        let line = self.numbered(&line);
        let side = end.position.side_to_move().name();
        match end.cause() {
            Some(cause) => {
                quoting(format!("That score comes from {line}, with {side} to move."), [cause])
            }
            None if end.kind() == "all" => {
                vec![format!(
                    "That score comes from {line}, where {side} found nothing good enough."
                )]
            }
            None => vec![format!("That score comes from {line}.")],
        }
    }

    fn numbered(&self, line: &[Option<Move>]) -> String {
        line::numbered(&self.path[0].position, line)
    }
}

/// A sentence, and below it the decisions that it rests on.
pub fn quoting<'a>(
    sentence: String,
    quoted: impl IntoIterator<Item = &'a Decision>,
) -> Vec<String> {
    [sentence]
        .into_iter()
        .chain(quoted.into_iter().map(|decision| format!("  {decision}")))
        .collect()
}

const UNSEARCHED: &str = "The search ended before the root's moves were searched.";

impl Explanation {
    pub(super) fn conditions(&self) -> String {
        let depth = self.question.depth.map(|depth| format!("depth {depth}"));
        let limits: Vec<String> = depth.into_iter().chain(self.question.nodes.map(nodes)).collect();
        let side = self.question.root().side_to_move().name();
        let limits = limits.join(" or ");
        format!(
            "{side} to move; the limit is {limits}. Scores are centipawns for the side that moves."
        )
    }

    pub(super) fn result_in_words(&self, side: &Side) -> String {
        let result = side.account.result();
        let mv =
            line::names(self.question.root(), &result.pv).into_iter().next().unwrap_or_default();
        let (score, depth) = (score_in_words(result.score, result.bound), result.depth);
        format!("plays {mv}, scoring {score} at depth {depth} in {}", nodes(side.account.nodes))
    }

    /// The way to the node that the reader asked for.
    pub(super) fn walk<'a>(&self, side: &'a Side) -> Option<Walk<'a>> {
        Walk::new(side, self.question.line.clone().unwrap_or_default(), self.question.iteration)
    }

    /// The answer to `--why`.
    pub(super) fn why(&self, side: &Side) -> Option<Vec<String>> {
        let line = self.question.why.and(self.question.whole_line())?;
        let Some(walk) = Walk::new(side, line, self.question.iteration) else {
            return Some(vec![UNSEARCHED.to_owned()]);
        };
        Some(walk.verdict((walk.path.len() - 1).min(walk.line.len() - 1)))
    }

    /// How the line that the other player chose fared in the tree of `side`.
    pub(super) fn rival_line(&self, side: &Side) -> Option<Vec<String>> {
        let rival = self.sides.iter().find(|other| !std::ptr::eq(*other, side))?;
        let line = rival.account.pv();
        if line == side.account.pv() {
            return Some(vec!["It is the line that this player chose too.".to_owned()]);
        }
        let Some(walk) = Walk::new(side, line, None) else {
            return Some(vec![UNSEARCHED.to_owned()]);
        };
        let reached = walk.path.len() - 1;
        let is_best =
            |&ply: &usize| walk.path[ply].best().and_then(Visit::mv) == Some(walk.line[ply]);
        // The first move that the tree does not favour says most.
        let doubted = (0..reached).find(|ply| !is_best(ply)).or(reached.checked_sub(1));
        let verdict = doubted.map(|ply| walk.verdict(ply)).unwrap_or_default();
        Some([verdict, walk.shortfall()].concat())
    }
}
