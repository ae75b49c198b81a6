//! `darkswitch explain`: one position's search, with the reason for each decision.
//!
//! A search repeats exactly, so whatever one pass could not know or keep, another pass finds.

mod account;
pub mod dot;
mod json;
pub mod line;
mod page;
mod parting;
mod tables;
pub mod text;
mod tracer;
mod tree;
mod verdict;

pub use json::json;
pub use page::page;
pub use tracer::{Tracer, twin};

use account::Account;
use darkswitch::chess::{Game, Move, Position};
use line::Line;
use parting::Parting;
use tracer::TraceOptions;
use tree::Visit;

/// The bytes of text that the players' trees may come to between them; a page stays under 5 MB.
const BUDGET: usize = 4_000_000;

pub struct Question {
    pub game: Game,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// The moves that lead to the node that the reader wants to see.
    pub line: Option<Line>,
    /// A move at that node.
    pub why: Option<Move>,
    /// The iteration in which to look; without one, the last that searched the line.
    pub iteration: Option<i32>,
}

impl Question {
    pub fn root(&self) -> &Position {
        self.game.position()
    }

    /// The line, and then the move that is asked about.
    fn whole_line(&self) -> Option<Line> {
        let moves = self.line.iter().flatten().copied().chain(self.why.map(Some));
        (self.line.is_some() || self.why.is_some()).then(|| moves.collect())
    }
}

/// One player's part of an explanation.
pub struct Side {
    name: String,
    hash: String,
    account: Account,
    /// The whole search; its children are the passes over the root's moves.
    tree: Visit,
}

pub struct Explanation {
    question: Question,
    /// Repeats the search, ready for a shell.
    command: String,
    sides: Vec<Side>,
    /// `None` for one player, or for two that search alike.
    parting: Option<Parting>,
}

impl Explanation {
    /// Searches with one player or two.
    pub fn new(tracers: &[Tracer], question: Question, command: String) -> Result<Self, String> {
        let line = question.whole_line();
        let mut trace_options = vec![TraceOptions::default(); tracers.len()];
        let parting = match tracers {
            [first, second] => parting::find([first, second], &question)?,
            _ => None,
        };
        if tracers.len() > 1 || line.is_some() {
            // The lines and the iteration that matter are known only once a search has ended.
            let previews = tracer::run_all(tracers, &question, &trace_options)?;
            for (trace_options, preview) in trace_options.iter_mut().zip(&previews) {
                trace_options.other_lines = previews.iter().map(Account::pv).collect();
                let last = preview.result().depth;
                trace_options.iterations = Some(
                    question.iteration.map_or([last - 1, last + 1], |iteration| [iteration; 2]),
                );
            }
        }
        for trace_options in &mut trace_options {
            trace_options.budget = BUDGET / tracers.len();
            trace_options.line = line.clone();
            trace_options.mark = parting.as_ref().map(|parting| parting.step);
        }
        let side = |(tracer, mut account): (&Tracer, Account)| {
            let name = tracer.name.clone();
            let hash = tracer.hash.clone();
            let tree = account.tree.take().ok_or_else(|| format!("{name} recorded no tree"))?;
            let last = tree.children().map(|pass| pass.iteration).max().unwrap_or(0);
            match question.iteration.filter(|&wanted| wanted > last) {
                Some(wanted) => {
                    Err(format!("{name} has no iteration {wanted}; its last is {last}"))
                }
                None => Ok(Side { name, hash, account, tree }),
            }
        };
        let accounts = tracer::run_all(tracers, &question, &trace_options)?;
        let sides = tracers.iter().zip(accounts).map(side).collect::<Result<_, _>>()?;
        Ok(Self { question, command, sides, parting })
    }

    /// Each player with its letter, by which tables and sentences name it.
    fn lettered(&self) -> impl Iterator<Item = (&'static str, &Side)> {
        ["A", "B"].into_iter().zip(&self.sides)
    }
}

/// A count with commas between its thousands.
fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

fn nodes(number: u64) -> String {
    format!("{} node{}", count(number), if number == 1 { "" } else { "s" })
}
