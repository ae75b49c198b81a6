//! A player as a run knows it: a binary with a name, limits and options.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use darkswitch::chess::syzygy::Tablebases;
use darkswitch::personality::Fingerprint;

use crate::lab::games::player::Player;
use crate::lab::games::process::{Engine, EngineError, READY_TIMEOUT, UciLog};
use crate::lab::games::referee::Limits;
use crate::lab::store::{Identity, hash_file};

/// UCI options, as names and values.
pub type Options = Vec<(String, String)>;

/// What the command line says of how one player is started.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// A name in place of the player's own.
    pub name: Option<String>,
    /// Of two values of one option, the later counts.
    pub options: Options,
    pub arguments: Vec<String>,
    pub directory: Option<PathBuf>,
    pub log: Option<UciLog>,
}

#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    pub limits: Limits,
    pub options: Options,
    pub arguments: Vec<String>,
    /// The folder that it runs in, if not ours.
    pub directory: Option<PathBuf>,
    /// Of a personality's settings, or of an executable's bytes.
    pub hash: Fingerprint,
    /// A personality's, as TOML.
    pub settings: Option<String>,
    /// Of the code from which a personality was compiled.
    pub source: Option<Fingerprint>,
    /// That code's commit, and whether it had been changed since.
    pub commit: Option<(String, bool)>,
    /// The node count of its `bench`, where a run has asked for it.
    pub bench: Option<u64>,
    /// What its options and arguments name on disk, once [`Self::hash_files`] has looked.
    pub files: BTreeMap<String, Fingerprint>,
    /// Whether each game needs a new process, as `ucinewgame` does not make it forget the last.
    pub(super) restarts: bool,
    pub binary: PathBuf,
    log: Option<UciLog>,
    /// When an executable was written.
    modified: Option<SystemTime>,
}

impl Entrant {
    pub fn new(player: &Player, binary: PathBuf, limits: Limits) -> Result<Self, String> {
        let description = player.description();
        let (hash, modified) = match &description {
            Some(description) => (description.hash, None),
            None => (hash_file(&binary)?, modified(&binary)),
        };
        let commit = description.as_ref().and_then(|it| it.snapshot.commit());
        Ok(Self {
            name: player.name().to_owned(),
            limits,
            options: player.options().to_vec(),
            arguments: Vec::new(),
            directory: None,
            hash,
            source: description.as_ref().map(|it| it.snapshot.source.fingerprint()),
            commit: commit.map(|commit| (commit.id.clone(), commit.is_dirty())),
            bench: None,
            files: BTreeMap::new(),
            settings: description.map(|it| it.toml),
            restarts: false,
            binary,
            log: None,
            modified,
        })
    }

    /// Replaces any earlier value of the option, whose name may be in either case.
    pub fn set_option(&mut self, name: &str, value: &str) {
        self.options.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
        self.options.push((name.to_owned(), value.to_owned()));
    }

    pub fn launched(self, launch: &Launch) -> Self {
        let Launch { name, options, arguments, directory, log } = launch.clone();
        let name = name.unwrap_or(self.name);
        Self { name, arguments, directory, log, ..self }.with_options(&options)
    }

    pub fn restarting(self, restarts: bool) -> Self {
        Self { restarts, ..self }
    }

    pub fn with_options(mut self, options: &[(String, String)]) -> Self {
        options.iter().for_each(|(name, value)| self.set_option(name, value));
        self
    }

    /// Hashes the files that its options and arguments name, such as a network or a script, since
    /// with other contents it is another player. Call it before the engine starts and makes files.
    pub fn hash_files(&mut self) -> Result<(), String> {
        let options = self.sorted_options().map(|(name, value)| (name.to_lowercase(), value));
        let arguments = (1..).zip(&self.arguments).map(|(n, word)| (format!("argument {n}"), word));
        let mut files = BTreeMap::new();
        for (name, word) in options.chain(arguments) {
            let after_flag = word.strip_prefix('-').and_then(|flag| flag.split_once('='));
            let word = after_flag.map_or(&word[..], |(_, value)| value);
            let path = self.directory.clone().unwrap_or_default().join(word);
            let names_a_log = [&name, &word.to_lowercase()].into_iter().any(|text| is_log(text));
            if path.is_file() && !names_a_log && word.parse::<f64>().is_err() {
                files.insert(name, hash_file(&path)?);
            } else if name == "syzygypath"
                && let Ok(tables) = Tablebases::find(word)
            {
                files.insert(name, Fingerprint(tables.fingerprint()));
            }
        }
        self.files = files;
        Ok(())
    }

    /// Leaves out the files that a stored run did not hash for its player `number`, counted from 1.
    pub fn forget_files_unknown_to(&mut self, stored: &Identity, number: usize) {
        let key = |name: &str| format!("players.{number}.files.{name}");
        self.files.retain(|name, _| stored.decisive().contains_key(&key(name)));
    }

    /// A darkswitch engine that chooses at random would repeat itself, unless it is given a new
    /// `Seed`. Returns the one it starts with, unless the user has fixed it.
    pub(super) fn free_seed(&self, engine: &Engine) -> Option<u64> {
        let is_fixed = self.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("Seed"));
        let is_ours = engine.name().starts_with("darkswitch ");
        engine.option("Seed").filter(|_| is_ours && !is_fixed)?.parse().ok()
    }

    /// In the order of their names, which is the same however the flags were ordered.
    pub fn sorted_options(&self) -> impl Iterator<Item = &(String, String)> {
        // The last value of an option is the one that counts.
        let options = self.options.iter().map(|option| (option.0.to_ascii_lowercase(), option));
        options.collect::<BTreeMap<_, _>>().into_values()
    }

    pub fn plays_as(&self, other: &Self) -> bool {
        (self.hash, self.source, self.limits) == (other.hash, other.source, other.limits)
            && self.sorted_options().eq(other.sorted_options())
            && (&self.arguments, &self.directory) == (&other.arguments, &other.directory)
    }

    pub fn start(&self, timeout: Option<Duration>) -> Result<Engine, String> {
        if self.modified.is_some() && self.modified != modified(&self.binary) {
            return Err(format!("{} has changed since the run began", self.binary.display()));
        }
        let mut command = Command::new(&self.binary);
        command.args(&self.arguments);
        if let Some(directory) = &self.directory {
            command.current_dir(directory);
        }
        let log = self.log.as_ref().map(|log| log.of(&self.name));
        Engine::launch(command, &self.options, timeout.unwrap_or(READY_TIMEOUT), log)
            .map_err(|error| self.blame(&error))
    }

    pub fn blame(&self, error: &EngineError) -> String {
        format!("{} {error}", self.name)
    }

    /// What its engine has said since the last call, for the user to hear.
    pub fn remarks(&self, engine: &mut Engine) -> Vec<String> {
        engine.take_remarks().iter().map(|words| format!("{} says: {words}", self.name)).collect()
    }
}

/// An engine writes its log, so that file changes without changing the player.
fn is_log(name: &str) -> bool {
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    words.any(|word| {
        matches!(word, "log" | "logfile" | "logpath" | "logging" | "debuglog" | "debuglogfile")
    })
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// Makes each name one word with no colon, as scripts expect, and numbers namesakes.
pub fn tidy_names(entrants: &mut [Entrant]) {
    let mut taken: Vec<String> = Vec::new();
    for entrant in entrants {
        let splits = |next: char| next == ':' || next.is_whitespace() || next.is_control();
        let word = entrant.name.replace(splits, "_");
        let mut names = std::iter::once(word.clone()).chain((2..).map(|n| format!("{word}#{n}")));
        entrant.name = names.find(|name| !taken.contains(name)).expect("the numbers do not end");
        taken.push(entrant.name.clone());
    }
}
