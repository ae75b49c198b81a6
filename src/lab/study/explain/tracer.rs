//! Asking a traced engine for a search.
//!
//! The engine is a live twin, which searches the same nodes as the fixed build. One twin serves all
//! personalities with the same rules and evaluator, so few questions need a compiler.

use super::Question;
use super::account::Account;
use super::line::Line;
use darkswitch::chess::{Depth, Game, Move};
use darkswitch::personality::Settings;
use std::sync::Arc;
use std::thread;

/// What a search should record. By default it records nothing, and runs at full speed.
#[derive(Clone, Default)]
pub struct TraceOptions {
    pub budget: usize,
    pub line: Option<Line>,
    pub other_lines: Vec<Line>,
    /// The first and the last iteration in which the lines matter.
    pub iterations: Option<[i32; 2]>,
    pub mark: Option<u64>,
    /// How many hashes of its steps to give, after skipping how many steps, and how far apart.
    pub samples: Option<[u64; 3]>,
}

/// A traced engine of one [`structure`]: a process, or a part of the page.
pub trait Twin: Send + Sync {
    /// Searches `game` with the keys of `settings`, and answers as the command `trace` does to these
    /// `arguments`. An error's words follow the player's name.
    fn trace(
        &self,
        settings: Option<&Settings>,
        game: &Game,
        arguments: &str,
    ) -> Result<String, String>;
}

#[derive(Clone)]
pub struct Tracer {
    pub name: String,
    pub hash: String,
    pub twin: Arc<dyn Twin>,
    /// `None` for another version of the engine, whose twin starts with the right values.
    pub settings: Option<Settings>,
}

impl Tracer {
    fn run(&self, question: &Question, trace_options: &TraceOptions) -> Result<Account, String> {
        let (name, arguments) = (&self.name, arguments(question, trace_options));
        let answer = self.twin.trace(self.settings.as_ref(), &question.game, &arguments);
        Account::read(&answer.map_err(|words| format!("{name}{words}"))?, question.root())
            .ok_or_else(|| format!("{name} gave a trace that this version cannot read"))
    }
}

/// Runs the players side by side, where there are threads.
pub fn run_all<'a>(
    tracers: impl IntoIterator<Item = &'a Tracer>,
    question: &Question,
    trace_options: &[TraceOptions],
) -> Result<Vec<Account>, String> {
    let searches = tracers.into_iter().zip(trace_options);
    if cfg!(target_family = "wasm") {
        return searches.map(|(tracer, options)| tracer.run(question, options)).collect();
    }
    thread::scope(|scope| {
        let start =
            |(tracer, options): (&'a Tracer, _)| scope.spawn(move || tracer.run(question, options));
        let running: Vec<_> = searches.map(start).collect();
        running
            .into_iter()
            .map(|thread| thread.join().expect("reading a trace never panics"))
            .collect()
    })
}

fn arguments(question: &Question, trace_options: &TraceOptions) -> String {
    let moves = |line: &Line| {
        let name =
            |mv: &Option<Move>| mv.map_or("0000,".to_owned(), |mv| format!("{},", mv.uci(true)));
        format!(",{}", line.iter().map(name).collect::<String>())
    };
    let mut words = vec![format!("keep {}", trace_options.budget)];
    words.extend(trace_options.line.iter().map(|line| format!("line {}", moves(line))));
    words.extend(trace_options.other_lines.iter().map(|line| format!("also {}", moves(line))));
    words.extend(
        trace_options
            .iterations
            .map(|[from, to]| format!("from {} to {}", from.max(0), to.min(Depth::MAX.0))),
    );
    words.extend(trace_options.mark.map(|step| format!("mark {step}")));
    let samples =
        |[count, skip, stride]: [u64; 3]| format!("samples {count} skip {skip} stride {stride}");
    words.extend(trace_options.samples.map(samples));
    words.push("until".to_owned());
    words.extend(question.depth.map(|depth| format!("depth {depth}")));
    words.extend(question.nodes.map(|nodes| format!("nodes {nodes}")));
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::games::player::Player;
    use crate::lab::study::explain::twin;
    use darkswitch::personality::{Key, Kind, Modifier};
    use darkswitch::uci::twin_options;

    #[test]
    fn personalities_of_one_structure_share_a_twin() {
        let snapshot = &*Box::leak(Box::new(darkswitch::forge::Snapshot::embedded()));
        let hash = |text| twin(&Player::parse(text, snapshot).unwrap()).settings().unwrap().hash();
        assert_eq!(hash("darkthought"), hash("darkthought-1999+storage.board=stacked"));
        assert_eq!(hash("darkthought"), hash("darkthought+history.enabled=false"));
        assert_ne!(hash("darkthought"), hash("darkthought+eval.kind=material"));
        assert_ne!(hash("darkthought"), hash("darkthought+eval.kind=shannon"));
    }

    /// The values of a key to try.
    fn samples(key: &Key) -> Vec<String> {
        match key.kind {
            Kind::Bool => vec![false.to_string(), true.to_string()],
            Kind::Int { min, max } => vec![min.to_string(), max.to_string()],
            Kind::Choice(names) => names.iter().map(ToString::to_string).collect(),
            Kind::Path | Kind::KingBuckets => Vec::new(),
        }
    }

    #[test]
    fn a_twin_that_is_given_its_options_has_every_key_of_the_player() {
        // A trace follows no book, and takes its seed from the option `Seed`.
        let decides_the_tree = |key: &&Key| {
            !(key.is_structural() && key.has(Modifier::SpeedOnly))
                && key.group().name != "book"
                && key.name != "random_choice.seed"
        };
        let mut everything = Settings::shipped("flagship").unwrap();
        for switch in Key::all().filter(|key| key.is_switch()) {
            everything.set(switch.name, "true").unwrap();
        }
        for key in Key::all() {
            for (base, value) in samples(key).iter().flat_map(|value| {
                [Settings::default(), everything.clone()].map(|base| (base, value))
            }) {
                let mut player = base;
                player.set(key.name, value).unwrap();
                let mut twin = player.structure();
                for (name, value) in twin_options(&Settings::default(), &player) {
                    assert!(!Key::find(name).unwrap().is_structural(), "{name}");
                    twin.set(name, &value).unwrap();
                }
                let mut keys = Key::all().filter(decides_the_tree);
                let wrong = keys.find(|key| twin.value(key) != player.value(key));
                assert_eq!(wrong.map(|key| key.name), None, "with {}={value}", key.name);
            }
        }
    }
}
