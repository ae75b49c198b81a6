//! Players as the command line names them, and the binaries that play for them.

mod base;
pub mod kept;
mod spelling;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use darkswitch::forge::process_group::ProcessGroup;
use darkswitch::forge::resolver::Resolved;
use darkswitch::forge::source::TABLE_PATHS;
use darkswitch::forge::{self, BuildKind, BuildRequest, Forge, Snapshot, tree};
use darkswitch::personality::{
    Fingerprint, Key, Settings, is_toml_path, one_line, split_overrides,
};

pub use base::{BasePlayer, made_by, refuse_revision};
use spelling::{explain, explain_overrides, split_options, split_revision};

use super::pool::Options;

/// A personality of some version of the engine, or any UCI executable.
#[derive(Clone, Debug)]
pub struct Player(Engine);

#[derive(Clone, Debug)]
enum Engine {
    /// One whose settings this program's switch table can hold.
    Personality(BasePlayer),
    /// Of a git revision, or of a working tree with another switch table.
    Resolved {
        name: String,
        personality: Resolved,
    },
    /// Compiled earlier, and kept in a run's folder.
    Kept {
        name: String,
        description: Description,
        path: PathBuf,
    },
    Executable {
        name: String,
        path: PathBuf,
        options: Options,
    },
}

/// A run records a player's bench only if that takes no longer.
const BENCH_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// A `target-cpu` of rustc; without one, this machine's.
    pub cpu: Option<String>,
    pub live: bool,
    /// The only keys that a live twin must heed.
    pub varied: Option<Vec<&'static Key>>,
    pub stats: bool,
    pub trace: bool,
}

impl BuildOptions {
    pub fn build(&self) -> BuildKind {
        BuildKind { live: self.live, stats: self.stats, trace: self.trace }
    }
}

impl Player {
    /// Reads a shipped name or a `.toml` path, either with a revision and overrides, or the path of
    /// an executable with options. A personality without a revision is of `snapshot`.
    pub fn parse(text: &str, snapshot: &'static Snapshot) -> Result<Player, String> {
        if let Some((path, options)) = split_options(text) {
            return Ok(Self::executable(path)?.with_options(&options?));
        }
        let (base, overrides) = split_overrides(text);
        let (base, revision) = split_revision(base);
        let is_path = base.contains(std::path::is_separator) || base.ends_with(".exe");
        // `build --out` puts the overrides into the binary's name.
        let names_binary = is_path && !overrides.is_empty() && Path::new(text).is_file();
        if names_binary || (is_path && !is_toml_path(base)) {
            return Self::executable(text).map_err(|error| explain(error, text));
        } else if let Some(revision) = revision {
            return Self::at_revision(snapshot, base, revision, &overrides)
                .map_err(|error| format!("{}: {error}", one_line(text)));
        } else if !snapshot.matches_program(&TABLE_PATHS) {
            let personality = Resolved::new(snapshot, base, &overrides)
                .map_err(|error| explain_overrides(error, &overrides))?;
            return Ok(Player(Engine::Resolved { name: personality.name.clone(), personality }));
        }
        let settings = snapshot.personalities().load_either(base).map_err(|error| {
            if is_toml_path(base) { error.to_string() } else { explain(error.to_string(), base) }
        })?;
        let settings = settings.with_overrides(&overrides);
        let settings = settings.map_err(|error| explain_overrides(error, &overrides))?;
        Ok(BasePlayer { settings, snapshot }.player())
    }

    /// The binary keeps the name without the revision, so that one that is cached can serve.
    fn at_revision(
        current: &Snapshot,
        base: &str,
        revision: &str,
        overrides: &[(&str, &str)],
    ) -> Result<Self, String> {
        let here = std::env::current_dir().unwrap_or_default();
        let checkout = current.checkout();
        let checkout = checkout.as_deref().or_else(|| tree::enclosing_checkout(&here));
        let checkout = checkout
            .ok_or("a revision needs a darkswitch checkout; run in one, or give --source DIR")?;
        let snapshot = Box::leak(Box::new(Snapshot::revision(checkout, revision)?));
        let old_file = if is_toml_path(base) { snapshot.version_of(base.as_ref())? } else { None };
        let base = old_file.as_deref().map_or(base.into(), Path::to_string_lossy);
        let personality = Resolved::new(snapshot, &base, overrides)?;
        let Resolved { base, name, .. } = &personality;
        let name = name.replacen(base, &format!("{base}@{revision}"), 1);
        Ok(Player(Engine::Resolved { name, personality }))
    }

    fn executable(text: &str) -> Result<Player, String> {
        let refuse =
            |why: &dyn ToString| format!("cannot run {}: {}", one_line(text), why.to_string());
        // On Windows, a program may be named without its `.exe`.
        let suffix = if Path::new(text).is_file() { "" } else { std::env::consts::EXE_SUFFIX };
        let path =
            std::path::absolute(format!("{text}{suffix}")).map_err(|error| refuse(&error))?;
        if !forge::is_executable(&path.metadata().map_err(|error| refuse(&error))?) {
            return Err(refuse(&"it is not an executable file"));
        }
        let name = one_line(&path.file_name().unwrap_or_default().to_string_lossy());
        Ok(Player(Engine::Executable { name, path, options: Options::new() }))
    }

    /// An executable with more options, which join its name. A personality is left as it is.
    pub fn with_options(mut self, more: &[(String, String)]) -> Self {
        if let Engine::Executable { name, options, .. } = &mut self.0 {
            name.extend(more.iter().map(|(option, value)| one_line(&format!("+{option}={value}"))));
            options.extend_from_slice(more);
        }
        self
    }

    /// The options that an executable was named with.
    pub fn options(&self) -> &[(String, String)] {
        if let Engine::Executable { options, .. } = &self.0 { options } else { &[] }
    }

    pub fn executable_path(&self) -> Option<&Path> {
        if let Engine::Executable { path, .. } = &self.0 { Some(path) } else { None }
    }

    /// A personality's name with its revision and overrides, or an executable's file name.
    pub fn name(&self) -> &str {
        match &self.0 {
            Engine::Personality(base) => base.settings.name(),
            Engine::Resolved { name, .. }
            | Engine::Kept { name, .. }
            | Engine::Executable { name, .. } => name,
        }
    }

    /// Only a personality that this program's switch table describes has them.
    pub fn settings(&self) -> Option<&Settings> {
        self.base().map(|base| &base.settings)
    }

    pub fn base(&self) -> Option<&BasePlayer> {
        if let Engine::Personality(base) = &self.0 { Some(base) } else { None }
    }

    /// What a record of a personality holds, whatever its version. `None` for an executable.
    pub fn description(&self) -> Option<Description> {
        Some(match &self.0 {
            Engine::Personality(BasePlayer { settings, snapshot }) => Description {
                hash: settings.hash(),
                toml: settings.to_toml(),
                notes: settings.notes(),
                snapshot,
            },
            Engine::Resolved { personality, .. } => {
                let Resolved { hash, toml, notes, snapshot, .. } = personality.clone();
                Description { hash, toml, notes, snapshot }
            }
            Engine::Kept { description, .. } => description.clone(),
            Engine::Executable { .. } => return None,
        })
    }

    /// `None` for a player that needs no compiling.
    fn request(&self, options: &BuildOptions) -> Option<Result<BuildRequest, String>> {
        let build = options.build();
        Some(match &self.0 {
            Engine::Personality(BasePlayer { settings, snapshot }) => {
                if !snapshot.matches_program(&TABLE_PATHS) {
                    Resolved::of_settings(snapshot, settings).map(|theirs| theirs.request(build))
                } else if let Some(varied) = &options.varied {
                    Ok(BuildRequest::narrow_twin(snapshot.source, settings, build, varied))
                } else {
                    Ok(BuildRequest::new(snapshot.source, settings, build))
                }
            }
            Engine::Resolved { personality, .. } => Ok(personality.request(build)),
            Engine::Kept { .. } | Engine::Executable { .. } => return None,
        })
    }

    /// The node count of `bench`, given the player's binary; `None` for an executable. The first
    /// call for a binary runs its bench, and the count is then kept beside it in the cache.
    pub fn bench_nodes(&self, binary: &Path) -> Result<Option<u64>, String> {
        self.bench_within(binary, Duration::MAX)
    }

    /// As [`Self::bench_nodes`], but gives up on a bench that takes long, as one without pruning
    /// can, and remembers that it did.
    pub fn bench_nodes_if_quick(&self, binary: &Path) -> Option<u64> {
        let mark = binary.with_file_name("bench-is-slow");
        let nodes =
            self.bench_within(binary, if mark.exists() { Duration::ZERO } else { BENCH_PATIENCE });
        nodes.inspect_err(|_| drop(std::fs::write(mark, ""))).ok().flatten()
    }

    fn bench_within(&self, binary: &Path, patience: Duration) -> Result<Option<u64>, String> {
        if let Engine::Executable { .. } = self.0 {
            return Ok(None);
        }
        let count = |line: &str| line.split_once(" nodes ")?.0.parse().ok();
        let record = binary.with_file_name("bench");
        if let Some(nodes) = std::fs::read_to_string(&record).ok().as_deref().and_then(count) {
            return Ok(Some(nodes));
        }
        let mut command = Command::new(binary);
        command.arg("bench").stdin(Stdio::null());
        let output = ProcessGroup::new(&mut command).and_then(|_group| {
            let (sender, receiver) = mpsc::channel();
            let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
            std::thread::spawn(move || sender.send(child.wait_with_output()));
            receiver.recv_timeout(patience).map_err(io::Error::other)?
        });
        let output = output.map_err(|error| format!("cannot run {}: {error}", binary.display()))?;
        let text = String::from_utf8_lossy(&output.stdout);
        let last = text.lines().last().unwrap_or_default();
        let nodes = count(last).ok_or_else(|| {
            let words = String::from_utf8_lossy(&output.stderr);
            format!("the bench of {} failed ({}): {}", self.name(), output.status, words.trim())
        })?;
        // A read-only cache only costs time.
        drop(std::fs::write(record, last));
        Ok(Some(nodes))
    }
}

/// A personality's settings and code. Two play alike if `hash` and `snapshot.source` are equal.
#[derive(Clone, Debug)]
pub struct Description {
    /// Of the settings alone.
    pub hash: Fingerprint,
    /// The settings, as `darkswitch show` prints them.
    pub toml: String,
    /// A sentence for each heuristic that was asked for but is off.
    pub notes: Vec<String>,
    /// The source, with its fingerprint, its commit and its diff.
    pub snapshot: &'static Snapshot,
}

/// The binary of each player, in order. Those that are not cached are compiled in one batch, with
/// the cargo configuration of `checkout`.
/// `progress` is told how many of how many binaries are compiled, unless all are cached.
pub fn build_all(
    players: &[Player],
    options: &BuildOptions,
    checkout: Option<PathBuf>,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<PathBuf>, String> {
    let requests = players.iter().filter_map(|player| player.request(options));
    let requests = requests.collect::<Result<Vec<_>, _>>()?;
    let mut forged = Vec::new().into_iter();
    // Executables alone need no compiler.
    if !requests.is_empty() {
        forged =
            Forge::new(checkout, options.cpu.as_deref())?.build(&requests, progress)?.into_iter();
    }
    let binary = |player: &Player| match &player.0 {
        Engine::Kept { path, .. } | Engine::Executable { path, .. } => path.clone(),
        _ => forged.next().expect("the forge returns a binary for each"),
    };
    Ok(players.iter().map(binary).collect())
}
