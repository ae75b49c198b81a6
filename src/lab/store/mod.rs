//! A run folder, in which a long command keeps its work so that it can resume.
//!
//! Every kind of run has the same parts: a lock, an identity that a resuming command must match,
//! logs that only grow, and files that are replaced in one step.

mod identity;
mod log;
pub mod origin;

pub use identity::{ENGINE_SOURCE, Identity, engine_source};
pub use log::{Line, Log, open_at, read_lines};

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

const LOCK_FILE: &str = ".lock";
const DRAFT_FILE: &str = ".draft";
/// Longer than [`is_in_use`] holds a lock.
const LOCK_PATIENCE: Duration = Duration::from_millis(50);
const OTHER_FOLDER: &str = "Choose another folder with --out.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Match,
    Ablation,
    Tuning,
    Suite,
    Survey,
    SelfPlay,
    Training,
    Queue,
}

impl Kind {
    const ALL: [Self; 8] = [
        Self::Match,
        Self::Ablation,
        Self::Tuning,
        Self::Suite,
        Self::Survey,
        Self::SelfPlay,
        Self::Training,
        Self::Queue,
    ];

    /// The kind of run that a folder holds, if any.
    pub fn of(folder: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| folder.join(kind.file()).is_file())
    }

    /// The command that makes such a folder.
    pub fn command(self) -> &'static str {
        match self {
            Self::Match => "match",
            Self::Ablation => "ablate",
            Self::Tuning => "tune",
            Self::Suite => "suite",
            Self::Survey => "survey",
            Self::SelfPlay => "selfplay",
            Self::Training => "train",
            Self::Queue => "queue",
        }
    }

    /// The file that marks such a folder. It holds the identity, except in an ablation, where
    /// each timing carries its own.
    pub fn file(self) -> &'static str {
        match self {
            Self::Match => "run.toml",
            Self::Ablation => "timings.txt",
            Self::Tuning => "tune.toml",
            Self::Suite => "suite.toml",
            Self::Survey => "survey.toml",
            Self::SelfPlay => "selfplay.toml",
            Self::Training => "train.toml",
            Self::Queue => "queue.toml",
        }
    }
}

/// Whether a command is working in the folder now.
pub fn is_in_use(folder: &Path) -> bool {
    File::open(folder.join(LOCK_FILE))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// For `map_err`: "cannot `verb` `path`: ...".
pub fn cannot<E: Display>(verb: &str, path: &Path) -> impl Fn(E) -> String {
    move |cause| format!("cannot {verb} {}: {cause}", path.display())
}

/// Replaces a file in one step, so that a crash or a power cut leaves the old one or the new.
fn save(path: &Path, bytes: &[u8]) -> Result<(), String> {
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let draft = path.with_file_name(DRAFT_FILE);
    let write = || {
        fs::create_dir_all(path.with_file_name(""))?;
        let mut file = File::create(&draft)?;
        file.write_all(bytes).and_then(|()| file.sync_all())
    };
    write().and_then(|()| fs::rename(&draft, path)).map_err(cannot("write", path))
}

/// A player's name, or several, made safe and short enough for any file system.
pub fn file_name(name: &str) -> String {
    const MAX_CHARS: usize = 100;
    let safe = |c: char| if c.is_ascii_alphanumeric() || "-_.+=".contains(c) { c } else { '_' };
    name.chars().take(MAX_CHARS).map(safe).collect()
}

/// Holds the folder's lock, which the system releases however this program ends.
pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Makes the folder if need be, and locks it. Refuses one that holds another kind of run.
    pub fn lock(path: &Path, kind: Kind) -> Result<Self, String> {
        let name = path.display();
        if let Some(other) = Kind::of(path).filter(|_| !path.join(kind.file()).is_file()) {
            return Err(format!("{name} holds a run of `{}`. {OTHER_FOLDER}", other.command()));
        }
        fs::create_dir_all(path).map_err(cannot("create", path))?;
        let lock_path = path.join(LOCK_FILE);
        let lock = File::create(&lock_path).map_err(cannot("write", &lock_path))?;
        let try_again = |_| {
            std::thread::sleep(LOCK_PATIENCE);
            lock.try_lock()
        };
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock().or_else(try_again) {
            return Err(format!("{name} is in use by another {} command", kind.command()));
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// Locks the folder, and starts the run that `identity` describes or checks that it is the
    /// one there. Without an identity, a folder in which any of `files` has contents is refused,
    /// as they are somebody else's.
    pub fn open(path: &Path, identity: &Identity, files: &[&str]) -> Result<Self, String> {
        let (folder, name) = (Self::lock(path, identity.kind())?, path.display());
        let unknown = |why| format!("{name} holds an unknown run: {why}\n{OTHER_FOLDER}");
        let is_taken = |file: &&&str| path.join(file).metadata().is_ok_and(|it| it.len() > 0);
        if path.join(identity.kind().file()).exists() {
            Identity::read(path, identity.kind()).map_err(unknown)?.check_same(identity, path)?;
        } else if let Some(file) = files.iter().find(is_taken) {
            return Err(unknown(format!("it has {file}, but no {}", identity.kind().file())));
        } else {
            folder.describe(identity)?;
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Stores the identity again, for a run that has been made longer.
    pub fn describe(&self, identity: &Identity) -> Result<(), String> {
        self.save(identity.kind().file(), identity.text().as_bytes()).map(drop)
    }

    /// Replaces a file in one step, and returns its path.
    pub fn save(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, String> {
        let path = self.path.join(name);
        save(&path, bytes).map(|()| path)
    }

    /// Opens a log in any format, dropping what follows its first `whole_bytes`.
    pub fn log(&self, name: &str, whole_bytes: u64) -> Result<Log, String> {
        let path = self.path.join(name);
        let file = open_at(&path, whole_bytes).map_err(cannot("write", &path))?;
        Ok(Log::new(path, file))
    }

    /// Opens a log with a record on each line, after showing each to `on_line`. A torn last line
    /// is dropped, but only if all the others are accepted.
    pub fn line_log(
        &self,
        name: &str,
        on_line: impl FnMut(Line) -> Result<(), String>,
    ) -> Result<Log, String> {
        self.log(name, read_lines(&self.path.join(name), on_line)?)
    }
}

#[cfg(test)]
mod tests;
