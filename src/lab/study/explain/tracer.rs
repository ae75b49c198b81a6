//! Asking a traced engine for a search.
//!
//! The engine is a live twin, which searches the same nodes as the fixed build. One twin serves all
//! personalities with the same rules, history layout and evaluator, so few questions need a compiler.

use super::Question;
use super::account::Account;
use super::line::Line;
use crate::lab::games::player::Player;
use darkswitch::chess::{Depth, Move};
use darkswitch::personality::{Key, Kind, Modifier, Settings, Value};
use darkswitch::uci::changeable_keys;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;

/// What to build, live and traced, in order to explain `player`.
pub fn twin(player: &Player) -> Player {
    player.base().map_or_else(|| player.clone(), |base| base.variant(structure(&base.settings)))
}

/// The keys that a twin cannot change and that decide its tree, with all others at their defaults.
fn structure(settings: &Settings) -> Settings {
    let mut twin = settings.clone().named("twin");
    for key in Key::all().filter(|key| key.kind != Kind::Path) {
        let is_built_in = key.is_structural() && !key.has(Modifier::SpeedOnly);
        let value = if is_built_in { settings.value(key) } else { key.default.clone() };
        twin.set(key.name, &spelt(&value)).expect("a key takes its own values");
    }
    twin
}

/// The options that take a twin from its `structure` to `settings`.
fn options(settings: &Settings) -> impl Iterator<Item = (&'static str, String)> {
    let values = changeable_keys().map(|key| (key, settings.value(key)));
    let changed = values.filter(|(key, value)| key.kind != Kind::Path && *value != key.default);
    changed.map(|(key, value)| (key.name, spelt(&value)))
}

/// A value as a UCI option takes it.
pub fn spelt(value: &Value) -> String {
    if let Value::Name(name) = value { (*name).to_owned() } else { value.to_string() }
}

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

#[derive(Clone)]
pub struct Tracer {
    pub(super) name: String,
    pub(super) hash: String,
    pub(super) program: PathBuf,
    /// `None` for another version of the engine, whose twin starts with the right values.
    pub(super) settings: Option<Settings>,
}

impl Tracer {
    /// `program` is the binary of the player's [`twin`].
    pub fn new(player: &Player, program: PathBuf) -> Self {
        let hash = player
            .description()
            .map(|description| description.hash.to_string())
            .unwrap_or_default();
        Self { name: player.name().to_owned(), hash, program, settings: player.settings().cloned() }
    }

    pub(super) fn run(
        &self,
        question: &Question,
        trace_options: &TraceOptions,
    ) -> Result<Account, String> {
        let commands = format!(
            "{}{}\n{}\n",
            self.options(),
            position(question),
            trace(question, trace_options)
        );
        let converse = || {
            let mut command = Command::new(&self.program);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            let mut child = command.spawn()?;
            // An engine that has died says why on its standard error.
            let _ = child.stdin.take().map(|mut input| input.write_all(commands.as_bytes()));
            child.wait_with_output()
        };
        let name = &self.name;
        let output = converse().map_err(|error| format!("cannot run {name}: {error}"))?;
        let [answer, errors] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        match answer.lines().find_map(|line| line.strip_prefix("info string error: ")) {
            Some(error) if error.starts_with("unknown command") => {
                Err(format!("{name} is from a version of the engine that cannot explain itself"))
            }
            Some(error) => Err(format!("{name}: {error}")),
            None if !output.status.success() => {
                Err(format!("{name} stopped running ({}): {}", output.status, errors.trim()))
            }
            None => Account::read(&answer, question.root())
                .ok_or_else(|| format!("{name} gave a trace that this version cannot read")),
        }
    }

    fn options(&self) -> String {
        let Some(settings) = &self.settings else { return String::new() };
        let seed = ("Seed", settings.values().random_choice.seed.to_string());
        let set = |(name, value)| format!("setoption name {name} value {value}\n");
        options(settings).chain([seed]).map(set).collect()
    }
}

/// Runs the players side by side.
pub fn run_all<'a>(
    tracers: impl IntoIterator<Item = &'a Tracer>,
    question: &Question,
    trace_options: &[TraceOptions],
) -> Result<Vec<Account>, String> {
    thread::scope(|scope| {
        let start = |(tracer, trace_options): (&'a Tracer, _)| {
            scope.spawn(move || tracer.run(question, trace_options))
        };
        let running: Vec<_> = tracers.into_iter().zip(trace_options).map(start).collect();
        running
            .into_iter()
            .map(|thread| thread.join().expect("reading a trace never panics"))
            .collect()
    })
}

fn position(question: &Question) -> String {
    let moves: String =
        question.game.moves().iter().map(|mv| format!(" {}", mv.uci(true))).collect();
    format!("position fen {} moves{moves}", question.game.start().fen())
}

fn trace(question: &Question, trace_options: &TraceOptions) -> String {
    let moves = |line: &Line| {
        let name =
            |mv: &Option<Move>| mv.map_or("0000,".to_owned(), |mv| format!("{},", mv.uci(true)));
        format!(",{}", line.iter().map(name).collect::<String>())
    };
    let mut words = vec![format!("trace keep {}", trace_options.budget)];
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

    #[test]
    fn personalities_of_one_structure_share_a_twin() {
        let snapshot = &*Box::leak(Box::new(darkswitch::forge::Snapshot::embedded()));
        let hash = |text| twin(&Player::parse(text, snapshot).unwrap()).settings().unwrap().hash();
        assert_eq!(hash("darkthought"), hash("darkthought-1999+storage.board=stacked"));
        assert_ne!(hash("darkthought"), hash("darkthought+history.enabled=false"));
        assert_ne!(hash("darkthought"), hash("darkthought+history.variant=from-to"));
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
                let mut twin = structure(&player);
                for (name, value) in options(&player) {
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
