//! The player whose settings a survey, an ablation or SPSA varies, and its variants.
//!
//! To those commands every subject is an engine with options. An executable advertises its own, and
//! a personality's are its keys, which its live twin offers.

mod changes;
mod keys;
mod options;
mod parameters;
mod probe;
mod sweep;
#[cfg(test)]
pub mod tests;

pub use changes::ChangeKind;
pub use parameters::{Parameter, Tunable};
pub use probe::{Finding, Probe};
pub use sweep::{SweptKey, read_list};

use std::path::{Path, PathBuf};
use std::sync::Arc;

use darkswitch::chess::{Game, Position, Variant};
use darkswitch::personality::{Fingerprint, Key};

use super::openings::{Order, Spec};
use super::player::{BasePlayer, Player};
use super::pool::{Entrant, Launch, Options};
use super::process::{CHESS960, Go};
use super::referee::Limits;
use options::Executable;

/// About the speed of one processor, for a personality that has not been compiled yet.
pub const NODES_A_SECOND: f64 = 4e6;
/// An executable's time for a move is guessed from a game of this length.
const SAMPLE_PLIES: usize = 100;

/// What a change can act on, as far as the switch table says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Nothing,
    Clock,
    Speed,
    SpeedAndClock,
    Search,
}

impl Reach {
    /// Why a change of this reach must play just as the base does under `limits`.
    pub fn why_equal(self, limits: &Limits) -> Option<&'static str> {
        match self {
            Self::Nothing => Some("it is the base"),
            Self::Clock if limits.tc.is_none() => Some("it needs a clock"),
            Self::Speed | Self::SpeedAndClock if !limits.is_timed() => {
                Some("it only changes speed")
            }
            _ => None,
        }
    }
}

/// The base with some of its keys or options changed.
#[derive(Clone, Debug)]
pub struct PlayerVariant {
    /// `null_move off`, `tt.probes=3`, `Check Extension=0`.
    pub name: String,
    pub change: ChangeKind,
    /// What was asked for.
    pub overrides: Options,
    pub player: Player,
    /// Equal for variants that play alike.
    pub hash: Fingerprint,
    /// What turns the running base into this variant, unless it must be compiled.
    pub options: Option<Options>,
    pub reach: Reach,
    /// Changes of one family are the likeliest to interact.
    pub family: String,
    /// For one whole number, the base's value and this one's.
    pub numbers: Option<[i32; 2]>,
    /// The heuristics that go off with it, because they depend on it.
    pub dependents: Vec<&'static str>,
    /// Whether its heuristic can act neither here nor in the base.
    pub is_powerless: bool,
    /// A sentence on a heuristic that is on, here or in the base, but cannot act.
    pub why_powerless: Option<String>,
}

impl PlayerVariant {
    /// The keys that it sets in a twin, but not those that only go off with their heuristic.
    pub fn varied_keys(&self) -> impl Iterator<Item = &str> {
        let counts = |name: &&str| {
            let both = Key::find(name).zip(self.player.base());
            both.is_none_or(|(key, own)| {
                key.group().switch().is_none() || key.is_switch() || own.settings.is_on(key.group())
            })
        };
        self.options.iter().flatten().map(|(name, _)| name.as_str()).filter(counts)
    }

    /// Whether it changes this key or option, or a key of this table.
    pub fn touches(&self, name: &str) -> bool {
        let is_in_table = |key: &str| key.split_once('.').is_some_and(|(table, _)| table == name);
        self.overrides.iter().any(|(key, _)| key == name || is_in_table(key))
    }
}

/// How far a number moves in a single change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Steps {
    /// Enough to show in a node count.
    Short,
    /// Enough to show in games.
    Wide,
}

/// What can be set in a subject. Each error is a sentence for the user.
pub trait Knobs: Send + Sync {
    /// The proper spelling of a key, a table or an option.
    fn spelling(&self, name: &str) -> Result<String, String>;

    /// The proper spelling of a key or option, if it takes `value`.
    fn check(&self, name: &str, value: &str) -> Result<String, String>;

    /// `null_move off`, `tt.probes=3`.
    fn label(&self, name: &str, value: &str) -> String;

    /// With no overrides, this is the base itself.
    fn variant(&self, change: ChangeKind, overrides: Options) -> Result<PlayerVariant, String>;

    /// The base with many changes at once, of which some may leave others idle.
    fn group(&self, name: &str, overrides: Options) -> Result<PlayerVariant, String>;

    fn each_change(&self, steps: Steps) -> Vec<PlayerVariant>;

    /// The names that [`Self::each_change`] passes over as not being about play.
    fn left_out(&self) -> Vec<String>;

    /// Why a key or a table has no effect in `variant`.
    fn why_idle(&self, variant: &PlayerVariant, name: &str) -> Option<String>;

    /// Whether `one` would undo a change of `other`, or leave it with no effect.
    fn undoes(&self, one: &PlayerVariant, other: &PlayerVariant) -> bool;

    /// A number that SPSA can tune, with its widest range and its usual gains.
    fn parameter(&self, name: &str, has_clock: bool) -> Result<Parameter, String>;

    /// The numbers that a table stands for, or with no name all that are worth tuning. `None` if
    /// the name is no table's.
    fn parameters(&self, table: Option<&str>, has_clock: bool) -> Option<Vec<Parameter>>;
}

#[derive(Clone)]
pub struct Subject {
    pub base: PlayerVariant,
    pub knobs: Arc<dyn Knobs>,
    pub rules: Variant,
    pub plays_chess960: bool,
    /// The processors that one of its searches keeps busy.
    pub threads: usize,
    /// What an executable gives as `id name`.
    pub engine_name: Option<String>,
    launch: Launch,
    /// An executable, which is hashed only once.
    executable: Option<Entrant>,
}

impl Subject {
    /// Starts an executable once, to hear its options.
    pub fn new(player: Player, launch: Launch) -> Result<Self, String> {
        let Some(path) = player.executable_path() else {
            return Ok(Self {
                threads: threads(&launch),
                launch,
                ..BasePlayer::of(&player)?.into()
            });
        };
        let mut entrant = Entrant::new(&player, path.into(), Limits::default())?.launched(&launch);
        entrant.hash_files()?;
        let engine = entrant.start(None)?;
        let hash = terms(&entrant).iter().fold(entrant.hash, |hash, term| hash.with(term));
        let knobs = Executable { player, hash, advertised: engine.advertised().clone() };
        Ok(Self {
            base: knobs.variant(ChangeKind::Sweep, Options::new())?,
            knobs: Arc::new(knobs),
            rules: engine.variant(),
            plays_chess960: engine.option(CHESS960).is_some(),
            threads: engine
                .option("Threads")
                .and_then(|count| count.parse().ok())
                .unwrap_or(1)
                .max(1),
            engine_name: Some(engine.name().to_owned()),
            launch,
            executable: Some(entrant),
        })
    }

    pub fn name(&self) -> &str {
        self.launch.name.as_deref().unwrap_or(self.base.player.name())
    }

    pub fn personality(&self) -> Option<&BasePlayer> {
        self.base.player.base()
    }

    /// The hash of a personality's settings, or of an executable's bytes.
    pub fn hash(&self) -> Fingerprint {
        self.executable.as_ref().map_or(self.base.hash, |entrant| entrant.hash)
    }

    /// The hash of a personality's code.
    pub fn source(&self) -> Option<Fingerprint> {
        self.personality().map(BasePlayer::source)
    }

    /// Whatever else decides how it plays, in words: its options, arguments, folder and their files.
    pub fn terms(&self) -> Result<Vec<String>, String> {
        let mut entrant = self.entrant(&self.base, PathBuf::new(), Limits::default())?;
        // An executable may have written to its files since it was first started.
        if self.executable.is_none() {
            entrant.hash_files()?;
        }
        Ok(terms(&entrant))
    }

    /// The keys with these `names`, and any that its launch sets.
    pub fn keys<'a>(&'a self, names: impl IntoIterator<Item = &'a str>) -> Vec<&'static Key> {
        let launched = self.launch.options.iter().map(|(name, _)| name.as_str());
        let names = Vec::from_iter(names.into_iter().chain(launched));
        Key::all().filter(|key| names.iter().any(|it| it.eq_ignore_ascii_case(key.name))).collect()
    }

    /// The openings of its game, from a book or else generated.
    pub fn openings(&self, book: Option<PathBuf>, seed: u64) -> Spec {
        Spec { book, variant: self.rules, chess960: false, order: Order::Random, plies: None, seed }
    }

    /// `variant` as it plays. `binary` is what its player was built into.
    pub fn entrant(
        &self,
        variant: &PlayerVariant,
        binary: impl AsRef<Path>,
        limits: Limits,
    ) -> Result<Entrant, String> {
        let mut entrant = match &self.executable {
            Some(base) => base.clone().with_options(&variant.overrides),
            None => Entrant::new(&variant.player, binary.as_ref().into(), limits)?
                .launched(&self.launch),
        };
        entrant.name = match variant.change {
            ChangeKind::Group => variant.name.clone(),
            _ => variant.player.name().replacen(self.base.player.name(), self.name(), 1),
        };
        entrant.limits = limits;
        Ok(entrant)
    }

    /// Whether one player cannot have both changes.
    pub fn clash(&self, one: &PlayerVariant, other: &PlayerVariant) -> bool {
        one.name != other.name && (self.knobs.undoes(one, other) || self.knobs.undoes(other, one))
    }

    /// The change that `text` names: `key=value`, or one of `known` by its name or by its switch.
    pub fn named(&self, text: &str, known: &[PlayerVariant]) -> Result<PlayerVariant, String> {
        if let Some((name, value)) = text.split_once('=') {
            let name = self.knobs.check(name.trim(), value.trim())?;
            return self.knobs.variant(ChangeKind::Sweep, vec![(name, value.trim().into())]);
        } else if let Some(variant) = known.iter().find(|variant| variant.name == text) {
            return Ok(variant.clone());
        }
        let name = self.knobs.spelling(text)?;
        let keys = [format!("{name}.enabled"), name.clone()];
        let is_flip = |variant: &&PlayerVariant| {
            matches!(variant.change, ChangeKind::Off | ChangeKind::On | ChangeKind::Boolean)
                && keys.contains(&variant.overrides[0].0)
        };
        known.iter().find(is_flip).cloned().ok_or_else(|| {
            let why = self.knobs.why_idle(&self.base, &name);
            why.unwrap_or(format!("{name} is no switch, so give its value, as in `{name}=0`"))
        })
    }

    /// About the processor time of one move. An executable plays a game, and a personality is
    /// guessed at, since compiling it would take longer than a forecast is worth.
    pub fn seconds_per_move(&self, limits: Limits) -> Result<f64, String> {
        let allowed = limits.seconds_per_move();
        let searched = match (&self.executable, limits.nodes, limits.depth) {
            (_, None, None) => None,
            (Some(entrant), ..) => Some(self.time_searches(entrant, limits)?),
            (None, Some(nodes), _) => Some(nodes as f64 / NODES_A_SECOND),
            (None, None, Some(depth)) => Some(self.guess_nodes(depth) / NODES_A_SECOND),
        };
        Ok(allowed.into_iter().chain(searched).reduce(f64::min).unwrap_or(0.0))
    }

    fn time_searches(&self, entrant: &Entrant, limits: Limits) -> Result<f64, String> {
        let mut engine = entrant.start(None)?;
        let go = Go { clocks: [None; 2], ..limits.go() };
        engine.prepare_to_measure(&[]).map_err(|error| entrant.blame(&error))?;
        let mut game = Game::new(Position::start(self.rules));
        let mut seconds = 0.0;
        while game.moves().len() < SAMPLE_PLIES && game.ending().is_none() {
            let reply = engine.search(&game, &go, limits.hang_timeout(), |_| ());
            let reply = reply.map_err(|error| entrant.blame(&error))?;
            seconds += reply.elapsed.as_secs_f64();
            game.push(reply.best.expect("a game that goes on has a legal move"));
        }
        Ok(seconds / game.moves().len() as f64)
    }

    /// The nodes of a search to `depth`, going by how much a personality prunes.
    pub fn guess_nodes(&self, depth: u32) -> f64 {
        let values = self.personality().map(|base| base.settings.values());
        let pruning = values.map(|all| (all.late_move_reductions.enabled, all.null_move.enabled));
        let (first_ply, branching) = match pruning {
            None | Some((true, _)) => (200.0, 1.75f64),
            Some((false, true)) => (250.0, 3.2),
            Some((false, false)) => (200.0, 4.5),
        };
        first_ply * branching.powi(depth as i32 - 1)
    }
}

impl From<BasePlayer> for Subject {
    fn from(personality: BasePlayer) -> Self {
        Self {
            base: personality.describe(
                ChangeKind::Sweep,
                Options::new(),
                personality.settings.clone(),
            ),
            rules: personality.rules(),
            knobs: Arc::new(personality),
            plays_chess960: true,
            threads: 1,
            engine_name: None,
            launch: Launch::default(),
            executable: None,
        }
    }
}

fn threads(launch: &Launch) -> usize {
    let given = launch.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Threads"));
    given.and_then(|(_, count)| count.parse().ok()).unwrap_or(1).max(1)
}

fn terms(entrant: &Entrant) -> Vec<String> {
    let options =
        entrant.sorted_options().map(|(name, value)| format!("{}={value}", name.to_lowercase()));
    let arguments = entrant.arguments.iter().map(|word| format!("argument {word}"));
    let folder = entrant.directory.iter().map(|path| format!("folder {}", path.display()));
    let files = entrant.files.iter().map(|(name, hash)| format!("the file of {name}: {hash}"));
    options.chain(arguments).chain(folder).chain(files).collect()
}

/// Names the options that were [left out](Knobs::left_out), if any were.
pub fn left_out_sentence(names: &[String]) -> Option<String> {
    let sentence =
        format!("Left out, as not about play or without values to try: {}.", names.join(", "));
    (!names.is_empty()).then_some(sentence)
}

/// The labels of several changes as one.
pub fn label(knobs: &dyn Knobs, overrides: &[(String, String)]) -> String {
    Vec::from_iter(overrides.iter().map(|(name, value)| knobs.label(name, value))).join(", ")
}
