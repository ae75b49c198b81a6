//! A run folder, in which a long command keeps its work so that it can resume.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use darkswitch::personality::Fingerprint;

use super::origin::{KEPT, ORIGIN_FILE};
use super::{Identity, Kind, Line, Log, OTHER_FOLDER, cannot, open_at, read_lines, save};
use crate::lab::output::note;

pub(super) const LOCK_FILE: &str = ".lock";
/// The hash and the name of each result that was written here, by which a user's edit is seen.
const PUBLISHED_FILE: &str = ".published";
/// Longer than [`is_in_use`] holds a lock.
const LOCK_PATIENCE: Duration = Duration::from_millis(50);

/// Whether a command is working in the folder now.
pub fn is_in_use(folder: &Path) -> bool {
    File::open(folder.join(LOCK_FILE))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Holds the folder's lock, which the system releases however this program ends.
pub struct Folder {
    path: PathBuf,
    pub(super) _lock: File,
}

impl Folder {
    /// Makes the folder if need be, and locks it for a run of `kind`. Refuses one that holds another
    /// kind of run, or no run and files that this one would write.
    pub fn lock(path: &Path, kind: Kind) -> Result<Self, String> {
        let name = path.display();
        if !path.join(kind.file).is_file() {
            let mut written = kind.contents.iter().chain(&[ORIGIN_FILE, KEPT]);
            let is_taken = |file: &&&str| {
                path.join(file).metadata().is_ok_and(|file| file.is_dir() || file.len() > 0)
            };
            if let Some(other) = Kind::of(path) {
                return Err(format!("{name} holds a run of `{}`. {OTHER_FOLDER}", other.command));
            } else if let Some(file) = written.find(is_taken) {
                let why = format!("it has {file}, but no {}", kind.file);
                return Err(format!("{name} holds an unknown run: {why}\n{OTHER_FOLDER}"));
            } else if kind == Kind::TUNING && holds_files(path) {
                return Err(format!("{name} is not empty, and holds no tuning run"));
            }
        }
        Self::lock_for(path, kind.command)
    }

    /// Makes the folder if need be, and locks it, whatever it holds.
    pub fn lock_for(path: &Path, command: &str) -> Result<Self, String> {
        fs::create_dir_all(path).map_err(cannot("create", path))?;
        let lock_path = path.join(LOCK_FILE);
        let lock = open_at(&lock_path, u64::MAX).map_err(cannot("write", &lock_path))?;
        let try_again = |_| {
            std::thread::sleep(LOCK_PATIENCE);
            lock.try_lock()
        };
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock().or_else(try_again) {
            return Err(format!("{} is in use by another {command} command", path.display()));
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// Locks the folder, and starts the run that `identity` describes or checks that it is the one there.
    pub fn open(path: &Path, identity: &Identity) -> Result<Self, String> {
        let folder = Self::lock(path, identity.kind())?;
        match Identity::stored(path, identity.kind())? {
            Some(stored) => stored.check_same(identity, path)?,
            None => folder.describe(identity)?,
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Stores the identity again, for a run that has been made longer.
    pub fn describe(&self, identity: &Identity) -> Result<(), String> {
        self.save(identity.kind().file, identity.text().as_bytes()).map(drop)
    }

    /// Replaces one of the run's own files in one step, and returns its path.
    pub fn save(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, String> {
        let path = self.path.join(name);
        save(&path, bytes).map(|()| path)
    }

    /// Writes results that belong together and that a user may edit, and returns their folder.
    /// They replace only what was written here before. If any of their names holds something else,
    /// they all go into the subfolder `result-2`, or the next that is free.
    pub fn publish(&self, files: &[(&str, Vec<u8>)]) -> Result<PathBuf, String> {
        let entry = |name: &str, bytes: &[u8]| format!("{} {name}", Fingerprint::EMPTY.with(bytes));
        let mut published = Vec::new();
        let mut log = self.line_log(PUBLISHED_FILE, |line| {
            published.push(line.text.to_owned());
            Ok(())
        })?;
        for new in files.iter().map(|(name, bytes)| entry(name, bytes)) {
            if !published.contains(&new) {
                log.append(format!("{new}\n"))?;
                published.push(new);
            }
        }
        log.sync()?;
        let foreign_file = |folder: &Path| {
            let is_foreign = |name: &&str| match fs::read(folder.join(name)) {
                Ok(present) => !published.contains(&entry(name, &present)),
                Err(_) => folder.join(name).symlink_metadata().is_ok(),
            };
            files.iter().map(|&(name, _)| name).find(is_foreign)
        };
        let mut folder = self.path.clone();
        if let Some(name) = foreign_file(&folder) {
            let mut others = (2..).map(|number| self.path.join(format!("result-{number}")));
            folder =
                others.find(|other| foreign_file(other).is_none()).expect("numbers do not end");
            let kept = self.path.join(name);
            note!("note: {} may have been edited, so it is kept as it is", kept.display());
        }
        files.iter().try_for_each(|(name, bytes)| save(&folder.join(name), bytes))?;
        Ok(folder)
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

/// Whether a folder has anything but hidden and empty files.
fn holds_files(folder: &Path) -> bool {
    let counts = |entry: fs::DirEntry| {
        let is_empty = entry.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
        !is_empty && !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    fs::read_dir(folder).is_ok_and(|entries| entries.flatten().any(counts))
}
