//! Finds the games among the files and folders that the user names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::lab::experiments::tournament::{GAMES_FILE, Manifest};
use crate::lab::games::pgn::Reader;
use crate::lab::store::{Kind, cannot};

/// Enough for `runs`, an ablation in it, and the ablation's matches.
const MAX_DEPTH: usize = 2;

pub struct Run {
    pub folder: PathBuf,
    pub manifest: Manifest,
}

#[derive(Default)]
pub struct Files {
    pub runs: Vec<Run>,
    pub surveys: Vec<PathBuf>,
    pub progressions: Vec<PathBuf>,
    /// PGN files that no manifest describes.
    pub loose: Vec<PathBuf>,
    /// A sentence for each path that holds no games.
    pub passed_over: Vec<String>,
    /// Whether one of those is a run of another command.
    pub has_other_runs: bool,
}

impl Files {
    pub fn find(paths: &[&Path]) -> Result<Self, String> {
        let mut files = Self::default();
        let mut named: Vec<usize> = Vec::new();
        for &path in paths {
            let folder = match path.parent() {
                Some(folder) if path.ends_with(GAMES_FILE) && is_match(folder) => folder,
                _ => path,
            };
            if is_match(folder) {
                let run = Run::read(folder)?;
                named.iter().try_for_each(|&earlier| files.runs[earlier].check_distinct(&run))?;
                named.push(files.runs.len());
                files.runs.push(run);
            } else if path.is_dir() {
                files.search(path, 0)?;
            } else if paths.len() > 1 && is_no_pgn(path) {
                files.pass_over(path, "is not PGN");
            } else {
                files.loose.push(path.into());
            }
        }
        files.check_each_once()?;
        Ok(files)
    }

    /// Takes the matches in and below a folder, and tells whether there is any run at all.
    fn search(&mut self, folder: &Path, depth: usize) -> Result<bool, String> {
        if is_match(folder) {
            self.runs.push(Run::read(folder)?);
            return Ok(true);
        } else if Kind::of(folder) == Some(Kind::SURVEY) {
            self.surveys.push(folder.into());
            return Ok(true);
        } else if Kind::of(folder) == Some(Kind::PROGRESSION) {
            self.has_other_runs = true;
            self.progressions.push(folder.into());
            return Ok(true);
        }
        let mut has_runs = false;
        if depth < MAX_DEPTH {
            let entries = folder.read_dir().map_err(cannot("read", folder))?;
            let mut inner: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
            inner.sort();
            for path in inner.iter().filter(|path| path.is_dir()) {
                has_runs |= self.search(path, depth + 1)?;
            }
        }
        let kind = Kind::of(folder);
        if let (false, Some(kind)) = (has_runs, kind) {
            self.has_other_runs = true;
            self.pass_over(folder, &format!("is a run of `{}` with no match in it", kind.command));
        } else if !has_runs && depth == 0 {
            self.pass_over(folder, "is not a run folder");
        }
        Ok(has_runs || kind.is_some())
    }

    fn pass_over(&mut self, path: &Path, why: &str) {
        self.passed_over.push(format!("Passed over: {} {why}.", path.display()));
    }

    fn check_each_once(&self) -> Result<(), String> {
        let mut seen = BTreeMap::new();
        for file in self.runs.iter().map(Run::games).chain(self.loose.iter().cloned()) {
            if let Ok(real) = file.canonicalize()
                && let Some(earlier) = seen.insert(real, file.clone())
            {
                let [earlier, file] = [&earlier, &file].map(|path| path.display());
                return Err(format!("{earlier} and {file} are the same file"));
            }
        }
        Ok(())
    }
}

impl Run {
    fn read(folder: &Path) -> Result<Self, String> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        Ok(Self { folder: folder.into(), manifest: Manifest::read(folder)? })
    }

    pub fn games(&self) -> PathBuf {
        self.folder.join(GAMES_FILE)
    }

    fn check_distinct(&self, later: &Self) -> Result<(), String> {
        let [one, other] = [self, later].map(|run| &run.manifest);
        let shards = one.shard.zip(other.shard);
        if one.id != other.id || shards.is_some_and(|(a, b)| a.count == b.count && a != b) {
            return Ok(());
        }
        Err(format!(
            "{} and {} hold the same games: merge different shards of one split, or runs with \
             different seeds",
            self.folder.display(),
            later.folder.display()
        ))
    }
}

fn is_match(folder: &Path) -> bool {
    Kind::of(folder) == Some(Kind::MATCH)
}

/// A page or a log beside the runs. A file that is named as games keeps its error, and a pipe can
/// be read only once.
fn is_no_pgn(path: &Path) -> bool {
    let is_named_pgn = path.file_name().is_some_and(|name| {
        name.to_string_lossy().to_ascii_lowercase().split('.').skip(1).any(|end| end == "pgn")
    });
    let first_game = |mut reader: Reader| reader.next()?.ok();
    let has_players = || Reader::open(path).ok().and_then(first_game)?.tag("White").map(drop);
    !is_named_pgn && path.is_file() && has_players().is_none()
}
