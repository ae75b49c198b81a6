//! A tuning run's folder: its settings, and an append-only journal with one line per finished step.

use darkswitch::personality::{one_line, toml};
use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

const FORMAT: i64 = 1;
const SETTINGS_FILE: &str = "tune.toml";
const JOURNAL_FILE: &str = "journal.txt";
const MAX_JOURNAL_BYTES: u64 = 1 << 31;

/// Holds the folder's lock for as long as it lives.
pub struct Journal {
    folder: PathBuf,
    file: File,
    lines: Vec<String>,
}

fn failed(action: &str, path: &Path, cause: impl Display) -> String {
    format!("cannot {action} {}: {cause}", one_line(&path.to_string_lossy()))
}

impl Journal {
    /// Starts a run, or resumes one whose `settings` (lines of TOML) were the same.
    pub fn open(folder: &Path, settings: &str) -> Result<Self, String> {
        let settings = format!("format = {FORMAT}\n{settings}");
        let stored = stored_settings(folder)?;
        if stored.is_none() && holds_files(folder) {
            return Err(failed("use", folder, "it is not empty and holds no tuning run"));
        }
        fs::create_dir_all(folder).map_err(|error| failed("create", folder, error))?;
        let path = folder.join(JOURNAL_FILE);
        let file = File::options().read(true).append(true).create(true).open(&path);
        let file = file.map_err(|error| failed("open", &path, error))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => failed("use", folder, "another run is using it"),
            TryLockError::Error(error) => failed("lock", &path, error),
        })?;
        let mut journal = Self { folder: folder.to_owned(), file, lines: Vec::new() };
        match stored {
            Some(stored) => {
                check_same(&stored, &settings).map_err(|why| failed("resume", folder, why))?
            }
            None => drop(journal.save(SETTINGS_FILE, settings.as_bytes())?),
        }
        let (lines, length) = whole_lines(&journal.file, &path)?;
        journal.file.set_len(length).map_err(|error| failed("write", &path, error))?;
        journal.lines = lines;
        Ok(journal)
    }

    /// The journal of another run, which must be of this `kind`. The folder is left untouched.
    pub fn lines_of(folder: &Path, kind: &str) -> Result<Vec<String>, String> {
        let settings = stored_settings(folder)?.and_then(|text| toml::parse(text).ok());
        if settings
            .is_none_or(|table| table.get("tunes").and_then(toml::Value::as_str) != Some(kind))
        {
            return Err(failed("use", folder, format!("it holds no run of `tune {kind}`")));
        }
        let path = folder.join(JOURNAL_FILE);
        let file = File::open(&path).map_err(|error| failed("read", &path, error))?;
        Ok(whole_lines(&file, &path)?.0)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    pub fn append(&mut self, line: String) -> Result<(), String> {
        let written = self.file.write_all(format!("{line}\n").as_bytes());
        written.map_err(|error| failed("write", &self.folder.join(JOURNAL_FILE), error))?;
        self.lines.push(line);
        Ok(())
    }

    /// Replaces a file of the folder in one step, so that an interruption leaves the old one whole.
    pub fn save(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, String> {
        let (path, draft) = (self.folder.join(name), self.folder.join(".draft"));
        let saved = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, &path));
        saved.map_err(|error| failed("write", &path, error))?;
        Ok(path)
    }
}

/// The error for the journal line at `index`.
pub fn damaged(folder: &Path, index: usize) -> String {
    failed("read", &folder.join(JOURNAL_FILE), format!("line {} is damaged", index + 1))
}

/// Whether there is more than a run that was interrupted as it began would leave.
fn holds_files(folder: &Path) -> bool {
    let is_trace = |entry: &fs::DirEntry| {
        entry.file_name() == ".draft"
            || entry.file_name() == JOURNAL_FILE
                && entry.metadata().is_ok_and(|file| file.len() == 0)
    };
    fs::read_dir(folder).is_ok_and(|entries| entries.flatten().any(|entry| !is_trace(&entry)))
}

fn stored_settings(folder: &Path) -> Result<Option<String>, String> {
    let path = folder.join(SETTINGS_FILE);
    if !path.exists() {
        return Ok(None);
    }
    let text = darkswitch::chess::notation::text::read(&path, toml::MAX_BYTES as u64)?;
    let table = toml::parse(&text).map_err(|error| failed("read", &path, error.message))?;
    match table.get("format").and_then(toml::Value::as_integer) {
        Some(FORMAT) => Ok(Some(text)),
        Some(newer) if newer > FORMAT => {
            Err(failed("read", &path, format!("format {newer} is newer than this darkswitch")))
        }
        _ => Err(failed("read", &path, format!("it does not say `format = {FORMAT}`"))),
    }
}

fn check_same(stored: &str, wanted: &str) -> Result<(), String> {
    fn settings(text: &str) -> impl Iterator<Item = &str> {
        let lines = text.lines().map(str::trim);
        lines.filter(|line| !line.is_empty() && !line.starts_with('#')).chain(["nothing more"])
    }
    let difference = settings(stored).zip(settings(wanted)).find(|(old, new)| old != new);
    difference.map_or(Ok(()), |(old, new)| {
        Err(format!("it was started with `{}`, not `{new}`; give another --out", one_line(old)))
    })
}

/// The finished lines and their length in bytes. A torn last line is left out.
fn whole_lines(file: &File, path: &Path) -> Result<(Vec<String>, u64), String> {
    let length = file.metadata().map_err(|error| failed("read", path, error))?.len();
    if length > MAX_JOURNAL_BYTES {
        return Err(failed("read", path, format!("it is over {MAX_JOURNAL_BYTES} bytes")));
    }
    let mut bytes = Vec::new();
    file.take(length).read_to_end(&mut bytes).map_err(|error| failed("read", path, error))?;
    bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1));
    Ok((String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect(), bytes.len() as u64))
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A folder that does not exist yet, and goes when this does.
    pub struct Scratch(pub PathBuf);

    impl Scratch {
        pub fn new(name: &str) -> Self {
            Self(std::env::temp_dir().join(format!("darkswitch-{name}-{}", std::process::id())))
        }
    }

    impl Drop for Scratch {
        fn drop(&mut self) {
            let _ = fs::remove_dir_all(&self.0);
        }
    }

    #[test]
    fn a_run_resumes_without_its_torn_line() {
        let folder = Scratch::new("torn");
        let mut journal = Journal::open(&folder.0, "seed = 1\n").unwrap();
        journal.append("first".into()).unwrap();
        journal.file.write_all(b"sec").unwrap();
        journal.file.unlock().unwrap();
        let mut journal = Journal::open(&folder.0, "seed = 1\n").unwrap();
        journal.append("second".into()).unwrap();
        assert_eq!(journal.lines(), ["first", "second"]);
        assert_eq!(fs::read(folder.0.join(JOURNAL_FILE)).unwrap(), b"first\nsecond\n");
    }

    #[test]
    fn a_folder_that_is_busy_different_newer_or_foreign_is_refused() {
        let folder = Scratch::new("refused");
        let refusal = |settings| Journal::open(&folder.0, settings).err().unwrap();
        let mut journal = Journal::open(&folder.0, "seed = 1\n").unwrap();
        journal.append("first".into()).unwrap();
        assert!(refusal("seed = 1\n").contains("another run"));
        journal.file.unlock().unwrap();
        assert!(refusal("seed = 2\n").contains("`seed = 1`, not `seed = 2`"));
        journal.save(SETTINGS_FILE, b"format = 2").unwrap();
        assert!(refusal("").contains("newer"));
        fs::remove_file(folder.0.join(SETTINGS_FILE)).unwrap();
        assert!(refusal("").contains("holds no tuning run"));
    }
}
