//! `darkswitch explain`: one position's search, with the reason for each decision.
//!
//! A search repeats exactly, so whatever one pass could not know or keep, another pass finds.

mod account;
#[cfg(not(target_family = "wasm"))]
pub mod dot;
#[cfg(not(target_family = "wasm"))]
mod json;
pub mod line;
#[cfg(not(target_family = "wasm"))]
pub mod page;
mod page_data;
mod parting;
#[cfg(not(target_family = "wasm"))]
mod process;
pub mod question;
mod tables;
#[cfg(not(target_family = "wasm"))]
pub mod text;
pub mod tracer;
mod tree;
mod verdict;

pub use page_data::page_data;
pub use question::Question;
pub use tracer::Tracer;
#[cfg(not(target_family = "wasm"))]
pub use {json::json, page::page, process::twin};

use account::Account;
use parting::Parting;
use tracer::TraceOptions;
use tree::Visit;

/// The bytes of text that the players' trees may come to between them; a page stays under 5 MB.
const BUDGET: usize = 4_000_000;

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
        // An iteration that is asked for is kept whole, like the end of a line.
        let line = question.whole_line().or(question.iteration.map(|_| Vec::new()));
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
            Ok(Side { name, hash, account, tree })
        };
        let accounts = tracer::run_all(tracers, &question, &trace_options)?;
        let sides = tracers.iter().zip(accounts).map(side).collect::<Result<Vec<_>, String>>()?;
        let last = |side: &Side| side.tree.children().map(|pass| pass.iteration).max().unwrap_or(0);
        if let Some((wanted, deepest)) =
            question.iteration.zip(sides.iter().max_by_key(|it| last(it)))
            && wanted > last(deepest)
        {
            let (name, last) = (&deepest.name, last(deepest));
            return Err(format!("{name} has no iteration {wanted}; its last is {last}"));
        }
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
