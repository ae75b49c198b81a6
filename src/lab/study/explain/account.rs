//! What a traced engine says of one search, read from the answer that `uci/trace.rs` writes.

use super::line::{self, Line};
use super::tree::{Decision, Entrance, Item, Visit};
use darkswitch::chess::{Move, Position, Score};
use darkswitch::eval::{Breakdown, Family};
use darkswitch::search::{Bound, Counter};
use std::str::FromStr;

pub struct Iteration {
    pub depth: i32,
    pub score: Score,
    pub bound: Bound,
    /// The nodes since the search began.
    pub nodes: u64,
    pub pv: Line,
}

#[derive(Default)]
pub struct Account {
    /// The engine's reports. There is at least one, and the last names the move that it plays.
    reports: Vec<Iteration>,
    pub nodes: u64,
    pub root_nodes: Vec<(Move, u64)>,
    pub counters: Vec<Counter>,
    pub evaluation: Breakdown,
    pub samples: Vec<u64>,
    pub tree: Option<Visit>,
}

impl Account {
    pub fn read(answer: &str, root: &Position) -> Option<Self> {
        let mut account = Self::default();
        let mut open = Vec::<Visit>::new();
        for record in answer.lines() {
            let fields: Vec<&str> = record.split('\t').collect();
            let position = open.last().map_or(root, |visit| &visit.position);
            let item = match fields[..] {
                ["visit", ref fields @ ..] => {
                    open.push(visit(fields, position)?);
                    continue;
                }
                ["decision", switch, succeeded, subject, sentence] => Item::Decision(Decision {
                    switch: switch.to_owned(),
                    succeeded: succeeded.parse().ok()?,
                    subject: position.parse_uci(subject),
                    sentence: sentence.to_owned(),
                }),
                ["mark"] => Item::Parting,
                ["end"] if open.len() > 1 => Item::Visit(Box::new(open.pop()?)),
                ["end"] => {
                    account.tree = open.pop();
                    continue;
                }
                _ => {
                    account.take_in(&fields, root)?;
                    continue;
                }
            };
            open.last_mut()?.items.push(item);
        }
        (!account.reports.is_empty()).then_some(account)
    }

    fn take_in(&mut self, fields: &[&str], root: &Position) -> Option<()> {
        match *fields {
            ["term", name, white, black, total] => self.evaluation.families.push(Family {
                name: name.to_owned(),
                sides: [numbers(white)?, numbers(black)?],
                total: total.parse().ok()?,
            }),
            ["note", note] => self.evaluation.note = note.to_owned(),
            ["iteration", depth, score, bound, nodes, pv] => self.reports.push(Iteration {
                depth: depth.parse().ok()?,
                score: Score(score.parse().ok()?),
                bound: [Bound::Exact, Bound::Lower, Bound::Upper]
                    .into_iter()
                    .find(|known| format!("{known:?}") == bound)?,
                nodes: nodes.parse().ok()?,
                pv: line::parse(root, pv).ok()?,
            }),
            ["counter", name, success, tries, successes] => self.counters.push(Counter {
                name: name.to_owned(),
                success: success.to_owned(),
                tries: tries.parse().ok()?,
                successes: successes.parse().ok()?,
            }),
            ["root", mv, nodes] => self.root_nodes.push((root.parse_uci(mv)?, nodes.parse().ok()?)),
            ["samples", hashes] => self.samples = numbers(hashes)?,
            ["nodes", nodes] => self.nodes = nodes.parse().ok()?,
            _ => return None,
        }
        Some(())
    }

    /// The report of the move that the engine plays.
    pub fn result(&self) -> &Iteration {
        self.reports.last().expect("an account without reports is not read")
    }

    pub fn pv(&self) -> Line {
        self.result().pv.clone()
    }

    /// One report for each depth. That of an unfinished iteration may repeat the last depth.
    pub fn iterations(&self) -> impl Iterator<Item = &Iteration> {
        self.reports.chunk_by(|first, next| first.depth == next.depth).map(|same| &same[0])
    }
}

fn numbers<T: FromStr>(text: &str) -> Option<Vec<T>> {
    text.split_whitespace().map(|word| word.parse().ok()).collect()
}

fn visit(fields: &[&str], outer: &Position) -> Option<Visit> {
    let [entrance, cause, iteration, alpha, beta, depth, score, nodes, left_out, is_folded] =
        *fields
    else {
        return None;
    };
    let mv = outer.parse_uci(cause);
    let (entrance, name, position) = match entrance {
        "first" => (Entrance::First(mv), line::name(outer, mv), line::after(outer, mv)),
        "again" => (Entrance::Again(mv), line::name(outer, mv), line::after(outer, mv)),
        _ => (Entrance::InPlace, cause.to_owned(), *outer),
    };
    Some(Visit {
        entrance,
        name,
        position,
        iteration: iteration.parse().ok()?,
        alpha: Score(alpha.parse().ok()?),
        beta: Score(beta.parse().ok()?),
        depth: depth.parse().ok()?,
        score: score.parse().ok().map(Score),
        nodes: nodes.parse().ok()?,
        left_out: left_out.parse().ok()?,
        is_folded: is_folded.parse().ok()?,
        items: Vec::new(),
    })
}
