//! Where forged binaries and compiled libraries are kept, and for how long.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::Result;
use super::files::{self, cannot};
use crate::personality::Fingerprint;

/// The file whose time says when its folder was last wanted.
const STAMP: &str = ".used";
/// The folder of the workspaces, under the name that users' caches have.
const WORKSPACES: &str = "workshops";
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Cache {
    root: PathBuf,
    engines: Retention,
    workspaces: Retention,
    tools: Retention,
}

/// A folder is removed once it is neither among the `latest` used nor within its `grace`.
#[derive(Clone, Copy)]
struct Retention {
    latest: usize,
    grace: Duration,
}

impl Cache {
    /// `DARKSWITCH_CACHE`, or `darkswitch` in the usual place for caches.
    pub fn of_user() -> Result<Self> {
        let set = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let usual = || {
            let home = || env::home_dir().map(|home| home.join(".cache"));
            set("XDG_CACHE_HOME").or_else(|| set("LOCALAPPDATA")).or_else(home)
        };
        let root = set("DARKSWITCH_CACHE").or_else(|| Some(usual()?.join("darkswitch")));
        let root = root.ok_or("there is no home directory to cache in; set DARKSWITCH_CACHE")?;
        Ok(Self {
            root: std::path::absolute(&root).map_err(cannot("find", &root))?,
            // The grace protects whatever another process may be building or playing with.
            engines: Retention { latest: 300, grace: 14 * DAY },
            workspaces: Retention { latest: 4, grace: DAY },
            tools: Retention { latest: 20, grace: DAY },
        })
    }

    /// A cache with one user at a time, who builds up to `batch` engines.
    pub(super) fn private(root: PathBuf, batch: usize) -> Self {
        const GENERATIONS: usize = 3;
        let keep = |latest| Retention { latest, grace: Duration::ZERO };
        let engines = keep(GENERATIONS * batch);
        let others = keep(GENERATIONS);
        Self { root, engines, workspaces: others, tools: others }
    }

    pub(super) fn engine(&self, id: Fingerprint) -> Result<PathBuf> {
        self.claim("engines", id)
    }

    pub(super) fn workspace(&self, id: Fingerprint) -> Result<PathBuf> {
        self.claim(WORKSPACES, id)
    }

    /// A folder for something that helps to build engines.
    pub(super) fn tool(&self, id: Fingerprint) -> Result<PathBuf> {
        self.claim("tools", id)
    }

    /// Makes sure that the folder exists, and marks it as used.
    fn claim(&self, section: &str, id: Fingerprint) -> Result<PathBuf> {
        let folder = self.root.join(section).join(id.to_string());
        let stamped = fs::create_dir_all(&folder)
            .and_then(|()| File::create(folder.join(STAMP))?.set_modified(SystemTime::now()));
        match stamped {
            // A read-only cache can still be read.
            Err(error) if !folder.is_dir() => Err(format!(
                "{}; DARKSWITCH_CACHE chooses another place for the cache",
                cannot("create", &folder)(error)
            )),
            // Cargo would take two spellings of a folder for two folders, and wait for its own lock.
            // On Windows, `absolute` has left only one.
            _ if cfg!(windows) => Ok(folder),
            _ => folder.canonicalize().map_err(cannot("find", &folder)),
        }
    }

    pub(super) fn evict(&self) {
        self.engines.apply(&self.root.join("engines"));
        self.workspaces.apply(&self.root.join(WORKSPACES));
        self.tools.apply(&self.root.join("tools"));
    }
}

impl Retention {
    /// Only stamped folders are ours to remove. One that resists is tried again next time.
    fn apply(self, section: &Path) {
        let folders =
            fs::read_dir(section).into_iter().flatten().flatten().map(|entry| entry.path());
        let idle = |folder: &Path| files::modified(&folder.join(STAMP)).ok()?.elapsed().ok();
        let mut folders: Vec<_> = folders.filter_map(|path| Some((idle(&path)?, path))).collect();
        folders.sort();
        for (_, folder) in folders.iter().skip(self.latest).filter(|(idle, _)| *idle > self.grace) {
            drop(fs::remove_dir_all(folder));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forge::Scratch;

    #[test]
    #[cfg(unix)]
    fn a_folder_has_one_spelling() {
        let scratch = Scratch::new("spelling");
        scratch.write("real/exists", "");
        std::os::unix::fs::symlink("real", scratch.0.join("link")).unwrap();
        let workspace =
            |root| Cache::private(scratch.0.join(root), 1).workspace(Fingerprint::EMPTY);
        for spelling in ["link", "real/../real", "./real//", "link/workshops/.."] {
            assert_eq!(workspace(spelling).unwrap(), workspace("real").unwrap());
        }
    }

    #[test]
    fn eviction_spares_the_latest_the_recent_and_the_foreign() {
        let scratch = Scratch::new("eviction");
        let foreign = scratch.write("foreign/notes", "");
        let stamps = [1, 2, 5, 6].map(|days| {
            let stamp = scratch.write(&format!("{days}/{STAMP}"), "");
            files::set_modified(&stamp, SystemTime::now() - days * DAY).unwrap();
            stamp
        });
        let left = || stamps.iter().filter(|stamp| stamp.exists()).count();
        Retention { latest: 3, grace: Duration::ZERO }.apply(&scratch.0);
        assert!(left() == 3 && !stamps[3].exists());
        Retention { latest: 0, grace: 3 * DAY }.apply(&scratch.0);
        assert!(left() == 2 && !stamps[2].exists());
        assert!(foreign.exists());
    }
}
