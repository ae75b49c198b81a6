//! Where an ablation keeps its work, and where else it looks for what is measured already.

use std::fs;
use std::path::{Path, PathBuf};

use crate::lab::games::Shard;

const SHARD_PREFIX: &str = "shard-";

/// The run's own folder, and then those named after the player.
pub struct Folders(Vec<PathBuf>);

/// Shards run at the same time, so each writes its timings to a subfolder with its own lock.
pub fn subfolder(shard: Shard) -> String {
    format!("{SHARD_PREFIX}{}", shard.file_name())
}

impl Folders {
    pub fn new(locked: &Path, shard: Option<Shard>, others: &[PathBuf]) -> Self {
        let own = locked.parent().filter(|_| shard.is_some()).unwrap_or(locked);
        Self([&[own.to_owned()], others].concat())
    }

    /// Every folder that may hold timings.
    pub fn of_timings(&self) -> Vec<PathBuf> {
        let entries = self.0.iter().flat_map(fs::read_dir).flatten().flatten();
        let shards =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(SHARD_PREFIX));
        let mut all: Vec<_> = shards.map(|entry| entry.path()).chain(self.0.clone()).collect();
        all.sort();
        all
    }

    /// The folder of the match `name`: wherever it was begun, or else a new one.
    pub fn of_match(&self, name: &str) -> PathBuf {
        let begun = self.0.iter().map(|root| root.join(name)).find(|folder| folder.is_dir());
        begun.unwrap_or_else(|| self.0[0].join(name))
    }
}
