//! The command `trace`, by which `darkswitch explain` has a search recorded.
//!
//! ```text
//! trace [keep BYTES] [line MOVES] [also MOVES]... [from ITERATION] [to ITERATION] [mark STEP]
//!       [samples N] [skip STEPS] [stride STEPS] until LIMITS
//! ```
//!
//! Commas stand before, between and after a line's moves, and the limits are those of `go`. The answer has a
//! record on each line, with tabs between its fields, and `lab/study/explain/account.rs` reads it.

use super::backend::Backend;
use super::go::GoCommand;
use super::input::number;
use crate::chess::notation::san;
use crate::chess::notation::text::excerpt;
use crate::chess::{Depth, Game, Move, Position};
use crate::search::sentence::{SentenceValue, score_in_words};
use crate::search::trace::{Decision, Entrance, Focus, Item, MovePath, Recorder, Sampling, Visit};
use crate::search::{Counter, SearchLimits, Signals};

const NULL_MOVE: &str = "0000";
const MAX_BUDGET: u64 = 100 << 20;
const MAX_SAMPLES: usize = 1 << 16;
const MAX_STEPS: u64 = 1 << 48;

pub struct TraceCommand {
    game: Game,
    limits: SearchLimits,
    focus: Focus,
}

/// The lines of the answer.
#[derive(Default)]
struct Answer(String);

macro_rules! record {
    ($answer:expr, $kind:literal $(, $field:expr)*) => {{
        $answer.0 += $kind;
        $($answer.0 += &format!("\t{}", $field);)*
        $answer.0.push('\n');
    }};
}

impl TraceCommand {
    pub fn parse(arguments: &str, game: &Game, seed: u64) -> Result<Self, String> {
        let (wishes, limits) = arguments.split_once("until").ok_or("`trace` needs `until`")?;
        let GoCommand { limits, complaints, .. } = GoCommand::parse(limits, game.position());
        complaints.into_iter().next().map_or(Ok(()), Err)?;
        let mut focus = Focus {
            budget: 0,
            line: None,
            other_lines: Vec::new(),
            iterations: 0..=0,
            mark: None,
            sampling: Sampling::default(),
        };
        let mut from = 0;
        let mut to = Depth::MAX.0;
        let mut words = wishes.split_whitespace();
        while let Some(word) = words.next() {
            let value = words.next().unwrap_or_default();
            match word {
                "keep" => focus.budget = number(word, value, 0..=MAX_BUDGET)? as usize,
                "line" => focus.line = Some(path(value, game.position())?),
                "also" => focus.other_lines.push(path(value, game.position())?),
                "from" => from = number(word, value, 0..=Depth::MAX.0)?,
                "to" => to = number(word, value, 0..=Depth::MAX.0)?,
                "mark" => focus.mark = Some(number(word, value, 0..=MAX_STEPS)?),
                "samples" => focus.sampling.wanted = number(word, value, 0..=MAX_SAMPLES)?,
                "skip" => focus.sampling.skipped = number(word, value, 0..=MAX_STEPS)?,
                "stride" => focus.sampling.stride = number(word, value, 1..=MAX_STEPS)?,
                _ => return Err(format!("`trace` has no parameter `{}`", excerpt(word))),
            }
        }
        focus.iterations = from..=to;
        Ok(Self { game: game.clone(), limits: SearchLimits { seed, ..limits }, focus })
    }

    pub fn run(self, engine: &mut dyn Backend, signals: &Signals) -> String {
        let mut answer = Answer::default();
        let root = self.game.position();
        let terms = engine.breakdown(root);
        for family in &terms.families {
            let [white, black] = family.sides.each_ref().map(|side| joined(side.iter()));
            record!(answer, "term", family.name, white, black, family.total);
        }
        record!(answer, "note", terms.note);

        let is_recorded = self.focus.budget > 0 || self.focus.sampling.wanted > 0;
        let mut recorder = is_recorded.then(|| Box::new(Recorder::new(self.focus, signals)));
        engine.new_game();
        engine.swap_recorder(&mut recorder);
        let outcome = engine.search(&self.game, &self.limits, signals, &mut |line| {
            let bound = format!("{:?}", line.bound);
            let pv = line.pv.iter().map(|mv| mv.uci(true));
            record!(answer, "iteration", line.depth, line.score.0, bound, line.nodes, joined(pv));
        });
        for Counter { name, success, tries, successes } in engine.stats().counters() {
            record!(answer, "counter", name, success, tries, successes);
        }
        engine.swap_recorder(&mut recorder);

        if let Some(recording) = recorder.map(|recorder| recorder.finish()) {
            for (mv, nodes) in recording.root_nodes {
                record!(answer, "root", mv.uci(true), nodes);
            }
            record!(answer, "samples", joined(recording.samples.iter()));
            answer.visit(&recording.search, root);
        }
        format!("{}nodes\t{}", answer.0, outcome.nodes)
    }
}

fn path(text: &str, root: &Position) -> Result<MovePath, String> {
    let mut position = *root;
    let step = |word: &str| {
        let mv = position.parse_uci(word);
        if mv.is_none() && (word != NULL_MOVE || position.in_check()) {
            return Err(format!("`{}` is not legal in {}", excerpt(word), position.fen()));
        }
        position = after(&position, mv);
        Ok(mv)
    };
    text.split(',').filter(|word| !word.is_empty()).map(step).collect()
}

fn after(position: &Position, mv: Option<Move>) -> Position {
    mv.map_or_else(|| position.passed(), |mv| position.after(mv))
}

fn joined(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

impl Answer {
    /// `outer` is the position of the visit's parent.
    fn visit(&mut self, visit: &Visit, outer: &Position) {
        let name =
            |mv: Option<Move>| mv.map_or(NULL_MOVE.to_owned(), |mv| mv.uci(true).to_string());
        let (entrance, cause, position) = match visit.entrance {
            Entrance::First(mv) => ("first", name(mv), after(outer, mv)),
            Entrance::Again(mv) => ("again", name(mv), after(outer, mv)),
            Entrance::InPlace(heuristic) => ("in place", heuristic.to_owned(), *outer),
        };
        let Visit { iteration, alpha, beta, depth, nodes, left_out, is_folded, .. } = visit;
        let score = joined(visit.score.iter().map(|score| score.0));
        record!(
            self, "visit", entrance, cause, iteration, alpha.0, beta.0, depth, score, nodes,
            left_out, is_folded
        );
        for item in &visit.items {
            match item {
                Item::Decision(decision) => self.decision(decision, &position),
                Item::Visit(child) => self.visit(child, &position),
                Item::Mark => record!(self, "mark"),
            }
        }
        record!(self, "end");
    }

    fn decision(&mut self, decision: &Decision, position: &Position) {
        let Decision { event, succeeded, played, figures } = decision;
        // A move from the table may belong to another position.
        let legal = |mv: Option<Move>| mv.filter(|mv| position.legal_moves().contains(mv));
        let name = |mv| legal(mv).map_or("none".to_owned(), |mv| san(position, mv));
        let words = figures.iter().map(|&figure| match figure {
            SentenceValue::Number(number) => number.to_string(),
            SentenceValue::Score(score, bound) => score_in_words(score, bound),
            SentenceValue::Move(mv) => name(mv),
        });
        let mut named = figures
            .iter()
            .map(|&figure| if let SentenceValue::Move(mv) = figure { mv } else { None });
        let subject = played.or_else(|| named.find_map(legal));
        let subject = joined(subject.iter().map(|mv| mv.uci(true)));
        let sentence = event.say(*succeeded, &name(*played), words);
        record!(self, "decision", event.name, succeeded, subject, sentence);
    }
}
