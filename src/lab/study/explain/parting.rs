//! The first step in which two searches differ, and the switches that are to blame.

use super::tracer::{TraceOptions, Tracer, run_all};
use super::tree::{Item, Visit, decisions, line_of};
use super::verdict::quoting;
use super::{Explanation, Question, Side, line};
use darkswitch::personality::{Key, Settings, Value};
use darkswitch::search::Bound;
use darkswitch::search::sentence::score_in_words;

/// The hashes of its steps that one search is asked for.
const SAMPLES: u64 = 4096;
/// How many of the decisions just before the parting are quoted.
const QUOTED: usize = 4;

pub struct Parting {
    /// How many steps the searches have in common.
    pub step: u64,
    /// The tables that part them, each by itself; empty if none does.
    pub switches: Vec<String>,
}

/// Compares the first steps one by one, then the rest in strides, and then the steps of the first
/// stride that differs.
pub fn find(tracers: [&Tracer; 2], question: &Question) -> Result<Option<Parting>, String> {
    let mut skipped = 0;
    let mut stride = 1;
    loop {
        let trace_options =
            TraceOptions { samples: Some([SAMPLES, skipped, stride]), ..TraceOptions::default() };
        let accounts = run_all(tracers, question, &[trace_options.clone(), trace_options])?;
        let first = &accounts[0].samples;
        let second = &accounts[1].samples;
        let alike = first.iter().zip(second).take_while(|(one, other)| one == other).count() as u64;
        skipped += alike * stride;
        if first == second && alike < SAMPLES {
            return Ok(None);
        } else if first != second && stride == 1 {
            return Ok(Some(Parting {
                step: skipped,
                switches: blame(tracers, question, skipped)?,
            }));
        }
        stride = if first == second { SAMPLES } else { 1 };
    }
}

/// Gives each player one table of the other's at a time, and sees whether that changes the step.
fn blame(tracers: [&Tracer; 2], question: &Question, step: u64) -> Result<Vec<String>, String> {
    let [Some(first), Some(second)] = tracers.map(|tracer| tracer.settings.as_ref()) else {
        return Ok(Vec::new());
    };
    let differs = |key: &&Key| first.value(key) != second.value(key);
    let (built_in, options): (Vec<&Key>, Vec<&Key>) = Key::all()
        .filter(differs)
        .partition(|key| key.is_structural() || matches!(first.value(key), Value::File(_)));
    let mut tables: Vec<&str> = options.iter().map(|key| key.group().name).collect();
    tables.dedup();
    if tables.len() + built_in.len() == 1 {
        return Ok(vec![name(&[built_in, options].concat())]);
    }

    let trace_options =
        [(); 2].map(|()| TraceOptions { samples: Some([1, step, 1]), ..TraceOptions::default() });
    let hashes = |tracers: [&Tracer; 2]| -> Result<Vec<Vec<u64>>, String> {
        Ok(run_all(tracers, question, &trace_options)?
            .into_iter()
            .map(|account| account.samples)
            .collect())
    };
    let usual = hashes(tracers)?;
    let mut blamed = Vec::new();
    for table in tables {
        let keys: Vec<&Key> =
            options.iter().copied().filter(|key| key.group().name == table).collect();
        let mixed = [mixed(tracers[0], second, &keys), mixed(tracers[1], first, &keys)];
        if hashes(mixed.each_ref())? != usual {
            blamed.push(name(&keys));
        }
    }
    let rebuilt =
        [0, 1].map(|side| Tracer { twin: tracers[1 - side].twin.clone(), ..tracers[side].clone() });
    if !built_in.is_empty() && hashes(rebuilt.each_ref())? != usual {
        let names: Vec<&str> = built_in.iter().map(|key| key.name).collect();
        blamed.push(names.join(" or "));
    }
    Ok(blamed)
}

/// A key is named if it is the only one of its table that differs, and is not the table's switch.
fn name(keys: &[&Key]) -> String {
    match keys {
        [key] if !key.is_switch() => key.name.to_owned(),
        _ => keys[0].group().name.to_owned(),
    }
}

fn mixed(tracer: &Tracer, donor: &Settings, keys: &[&Key]) -> Tracer {
    let mut mixed = tracer.clone();
    let own = mixed.settings.as_mut().expect("both players have settings");
    for key in keys {
        own.set(key.name, &donor.value(key).to_string()).expect("a key takes its own values");
    }
    mixed
}

impl Explanation {
    /// Where the players part and why; `None` for one player.
    pub(super) fn parting_in_words(&self) -> Option<String> {
        let Some(parting) = &self.parting else {
            return (self.sides.len() == 2)
                .then(|| "The two searches are the same, node for node.".into());
        };
        let path = self.sides[0].tree.path_to_parting()?;
        let place = match line_of(&path)[..] {
            [] => "at the root".to_owned(),
            ref moves => format!("after {}", line::numbered(self.question.root(), moves)),
        };
        let when = path.get(1).map(|pass| format!(" in iteration {},", pass.iteration));
        let cause = match &parting.switches[..] {
            [] => "No one switch accounts for it.".to_owned(),
            [switch] => format!("The switch that parts them is {switch}."),
            switches => format!("Each of these would part them there: {}.", switches.join(", ")),
        };
        Some(format!("The searches first part{} {place}. {cause}", when.unwrap_or_default()))
    }

    /// What one player does at the parting, and the decisions that lead up to it.
    pub(super) fn parting_step(&self, letter: &str, side: &Side) -> Option<Vec<String>> {
        let visit: &Visit = side.tree.path_to_parting()?.pop()?;
        let mark = visit.items.iter().position(|item| matches!(item, Item::Parting))?;
        let (before, after) = visit.items.split_at(mark);
        let act = match (after.get(1), visit.score) {
            (Some(Item::Visit(next)), _) => {
                let name = if next.mv() == Some(None) { "a pass".to_owned() } else { next.title() };
                let verb = if next.mv().is_some() { "searches" } else { "starts" };
                let depth = next.depth.max(0);
                let window = next.window_in_words();
                format!("{verb} {name} with depth {depth} and the window {window}")
            }
            (_, Some(score)) => format!("returns {}", score_in_words(score, Bound::Exact)),
            (_, None) => "stops".to_owned(),
        };
        let since = before.iter().rposition(|item| matches!(item, Item::Visit(_))).unwrap_or(0);
        let recent: Vec<_> = decisions(&before[since..]).collect();
        let quoted = &recent[recent.len().saturating_sub(QUOTED)..];
        Some(quoting(format!("{letter} {act}."), quoted.iter().copied()))
    }
}
