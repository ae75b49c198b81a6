//! The guarded writer, through which every file that the user names is written.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::{Kind, cannot, draft_of, save};

/// Files with these endings are what commands read, so an output of that name is a slip.
const INPUT_ENDINGS: [&str; 3] = ["pgn", "epd", "toml"];
const LOG_HEADING: &[u8] =
    b"# darkswitch: seconds, engine[process], and what it hears (<-) or says (->)\n";
/// Larger than any page, plot or engine.
const MAX_CHECKED_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Page,
    Plot,
    Engine,
    /// Games may have been edited since we wrote them, so they replace nothing.
    Games,
    /// The dialogue with engines, to which a later command adds.
    Log,
}

impl FileKind {
    fn name(self) -> &'static str {
        ["page", "plot", "engine", "file of games", "log"][self as usize]
    }

    fn ending(self) -> Option<&'static str> {
        [Some("html"), Some("svg"), None, Some("pgn"), Some("log")][self as usize]
    }

    /// Refuses the name of an input, and in a run's folder any that might be one of the run's files.
    pub fn check_name(self, path: &Path, run_folder: Option<&Path>) -> Result<(), String> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let folder = path.with_file_name(".");
        let is_in_run =
            Kind::of(&folder).is_some() || run_folder.is_some_and(|run| is_same_file(run, &folder));
        let is_input = self != Self::Games && INPUT_ENDINGS.iter().any(|input| ending == *input);
        match self.ending().filter(|&usual| ending != usual && (is_in_run || is_input)) {
            Some(usual) => Err(format!("name the {} to write, such as out.{usual}", self.name())),
            None => Ok(()),
        }
    }

    /// Whether darkswitch, in any release, wrote these bytes as a file of this kind.
    fn recognises(self, bytes: &[u8]) -> bool {
        let has = |mark: &str| bytes.windows(mark.len()).any(|window| window == mark.as_bytes());
        match self {
            Self::Page => {
                bytes.starts_with(b"<!doctype html>\n<html lang=\"en\">\n")
                    && (has("<footer>darkswitch ") || has("<title>The search of "))
            }
            Self::Plot => {
                bytes.starts_with(b"<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"ablation\"")
            }
            Self::Engine => has("darkswitch") && bytes.contains(&0),
            Self::Games => false,
            Self::Log => bytes.starts_with(LOG_HEADING),
        }
    }
}

/// A file that a command will write. It replaces only an empty file, or one of its own kind.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    kind: FileKind,
}

impl OutputFile {
    /// Refuses, before the work begins, a path that could not be written or whose file would be
    /// lost. `coming` is a folder that the command will make.
    pub fn claim(path: &Path, kind: FileKind, coming: Option<&Path>) -> Result<Self, String> {
        let file = Self { path: path.to_owned(), kind };
        let folder = path.with_file_name(".");
        let is_coming = |coming: &Path| resolved(coming).starts_with(resolved(&folder));
        if file.check()? && (folder.exists() || !coming.is_some_and(is_coming)) {
            let draft = draft_of(&resolved(path));
            File::create(&draft)
                .and_then(|_| fs::remove_file(&draft))
                .map_err(cannot("write", path))?;
        }
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn kind(&self) -> FileKind {
        self.kind
    }

    /// Refuses a file that would be lost. False for a device or a pipe, which loses nothing.
    fn check(&self) -> Result<bool, String> {
        let Self { path, kind } = self;
        let Ok(about) = path.metadata() else { return Ok(true) };
        if about.is_dir() {
            return Err(format!("cannot write {}: it is a folder", path.display()));
        } else if !about.is_file() || about.len() == 0 {
            return Ok(about.is_file());
        }
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(MAX_CHECKED_BYTES).read_to_end(&mut bytes));
        read.map_err(cannot("read", path))?;
        let why = match kind {
            _ if kind.recognises(&bytes) => return Ok(true),
            FileKind::Games => String::new(),
            _ => format!(", and is no {} that darkswitch wrote", kind.name()),
        };
        Err(format!("{} exists already{why}; name a new file", path.display()))
    }

    /// Writes the whole file in one step. The work may have taken hours, so it checks again.
    pub fn write(&self, bytes: &[u8]) -> Result<(), String> {
        if self.check()? {
            save(&resolved(&self.path), bytes)
        } else {
            self.stream()?.write_all(bytes).map_err(cannot("write", &self.path))
        }
    }

    /// Opens a log at its end, in a run's folder too that is still to be made.
    pub fn append(&self) -> Result<File, String> {
        let open = || {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = File::options().append(true).create(true).open(&self.path)?;
            if file.metadata()?.len() == 0 {
                file.write_all(LOG_HEADING)?;
            }
            Ok::<_, std::io::Error>(file)
        };
        open().map_err(cannot("write", &self.path))
    }

    /// Opens the file, for results that are written as they come.
    pub fn stream(&self) -> Result<File, String> {
        self.check()?;
        File::create(&self.path).map_err(cannot("write", &self.path))
    }
}

/// Whether both paths lead to one file, which need not exist.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    resolved(one) == resolved(other)
}

/// The absolute path without links, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through_parent = || Some(resolved(path.parent()?).join(path.file_name()?));
    path.canonicalize().ok().or_else(through_parent).unwrap_or(path)
}
