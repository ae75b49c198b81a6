//! A tuning run's folder, whose journal has one line for each finished step.

use super::base::BasePlayer;
use crate::lab::store::{ENGINE_SOURCE, Folder, Identity, Kind, Line, Log, engine_source};
use std::fs;
use std::path::Path;

pub const FILE: &str = "journal.txt";
pub const DAMAGED: &str = "the line is damaged";

pub struct Journal {
    pub folder: Folder,
    pub log: Log,
    /// What to store in a folder from before the engine's source was recorded, once it is added to.
    upgrade: Option<Identity>,
}

impl Journal {
    /// Starts a run, or resumes one whose `keys` (lines of TOML) were the same.
    pub fn open(
        path: &Path,
        tunes: &str,
        base: &BasePlayer,
        keys: &str,
        on_line: impl FnMut(Line) -> Result<(), String>,
    ) -> Result<Self, String> {
        if Kind::of(path).is_none() && holds_files(path) {
            return Err(format!("{} is not empty, and holds no tuning run", path.display()));
        }
        let identity = |source: &str| {
            let player = base.identity();
            Identity::new(Kind::Tuning, &format!("tunes = \"{tunes}\"\n{player}{source}{keys}"))
        };
        let mut wanted = identity(&format!("{ENGINE_SOURCE} = \"{}\"\n", engine_source()))?;
        let mut upgrade = None;
        if Identity::read(path, Kind::Tuning)
            .is_ok_and(|it| it.table().get(ENGINE_SOURCE).is_none())
        {
            upgrade = Some(std::mem::replace(&mut wanted, identity("")?));
        }
        let folder = Folder::open(path, &wanted, &[FILE])?;
        Ok(Self { log: folder.line_log(FILE, on_line)?, folder, upgrade })
    }

    /// Ties the run to this engine before it plays. Returns a warning if it was tied to none.
    pub fn claim(&mut self) -> Result<Vec<String>, String> {
        let Some(identity) = self.upgrade.take() else { return Ok(Vec::new()) };
        self.folder.describe(&identity)?;
        let folder = self.folder.path().display();
        Ok(vec![format!("{folder} does not say which engine source began it; this one goes on")])
    }
}

/// Whether there is anything that the results might replace.
fn holds_files(folder: &Path) -> bool {
    let is_kept = |entry: fs::DirEntry| {
        let is_empty = entry.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
        !is_empty && !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    fs::read_dir(folder).is_ok_and(|entries| entries.flatten().any(is_kept))
}
