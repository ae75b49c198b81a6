//! Where an ablation keeps its work, and where else it looks for what is measured already.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::{Args, Result};
use crate::lab::experiments::ablation::samples::Samples;
use crate::lab::experiments::tournament::Shard;
use crate::lab::store::cannot;

const SHARD_PREFIX: &str = "shard-";

pub struct Folders {
    /// The run's own, and then those named after the player.
    roots: Vec<PathBuf>,
    pub shard: Option<Shard>,
}

impl Folders {
    pub fn new(args: &Args, default: PathBuf) -> Result<Self> {
        let mut roots = vec![args.path("out").map_or(default, Path::to_owned)];
        for other in args.operands()[1..].iter().map(PathBuf::from) {
            fs::read_dir(&other).map_err(cannot("read the folder", &other))?;
            roots.push(other);
        }
        Ok(Self { roots, shard: args.parsed("shard", str::parse)? })
    }

    pub fn own(&self) -> &Path {
        &self.roots[0]
    }

    /// Shards run at the same time, so each writes its timings to a subfolder with its own lock.
    pub fn locked(&self) -> PathBuf {
        let subfolder = |Shard { index, count }| format!("{SHARD_PREFIX}{index}of{count}");
        self.shard.map_or(self.own().to_owned(), |it| self.own().join(subfolder(it)))
    }

    pub fn samples(&self) -> Result<Samples> {
        let entries = self.roots.iter().flat_map(fs::read_dir).flatten().flatten();
        let shards =
            entries.filter(|it| it.file_name().to_string_lossy().starts_with(SHARD_PREFIX));
        let mut others: Vec<_> = shards.map(|it| it.path()).chain(self.roots.clone()).collect();
        others.sort();
        Ok(Samples::open(&self.locked(), &others)?)
    }

    /// The folder of the match `name`: wherever it was begun, or else a new one.
    pub fn of_match(&self, name: &str) -> PathBuf {
        let begun = self.roots.iter().map(|root| root.join(name)).find(|it| it.is_dir());
        begun.unwrap_or_else(|| self.own().join(name))
    }
}
