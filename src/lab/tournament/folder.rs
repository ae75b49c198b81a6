//! A run folder: its lock, its manifest, and the PGN file that is its only record.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::manifest::{self, Manifest};
use crate::lab::pgn::{self, Record};

pub const GAMES_FILE: &str = "games.pgn";
const LOCK_FILE: &str = ".lock";
const GAME_START: &str = "[Event \"";
const MAX_TORN_BYTES: u64 = 16 << 20;
/// The most that a power cut can cost. Waiting for the disk after every game would slow fast runs.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

pub struct Folder {
    /// Of the PGN file.
    path: PathBuf,
    games: File,
    synced: Instant,
    /// The system releases it however this program ends.
    _lock: File,
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("cannot write {}: {error}", path.display())
}

impl Folder {
    /// Makes the folder, or checks that it holds this run and shows its games to `on_game`.
    /// Nothing in it changes before all is found in order.
    pub fn open(
        path: &Path,
        manifest: &Manifest,
        on_game: impl FnMut(&Record) -> Result<(), String>,
    ) -> Result<Self, String> {
        fs::create_dir_all(path).map_err(cannot_write(path))?;
        let _lock = lock(path)?;
        let games_path = path.join(GAMES_FILE);
        let has_games = games_path.metadata().is_ok_and(|file| file.len() > 0);
        if has_games || path.join(manifest::FILE).exists() {
            check_same_run(path, manifest)?;
        }
        let whole_bytes = if has_games { read_games(&games_path, on_game)? } else { 0 };
        let created = File::options().create(true).append(true).open(&games_path);
        let games = created.and_then(|_| pgn::reopen(&games_path, whole_bytes));
        let games = games.map_err(cannot_write(&games_path))?;
        Ok(Self { path: games_path, games, synced: Instant::now(), _lock })
    }

    /// Writes the manifest by way of a rename, so that the file is always whole.
    pub fn describe(&self, manifest: &Manifest) -> Result<(), String> {
        let (path, draft) =
            (self.path.with_file_name(manifest::FILE), self.path.with_file_name(".run.toml.new"));
        if fs::read(&path).is_ok_and(|present| present == manifest.text.as_bytes()) {
            return Ok(());
        }
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(manifest.text.as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        write().map_err(cannot_write(&path))
    }

    pub fn append(&mut self, game: &str) -> Result<(), String> {
        self.games.write_all(game.as_bytes()).map_err(cannot_write(&self.path))?;
        if self.synced.elapsed() >= SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    pub fn sync(&mut self) -> Result<(), String> {
        self.synced = Instant::now();
        self.games.sync_data().map_err(cannot_write(&self.path))
    }
}

fn lock(folder: &Path) -> Result<File, String> {
    let path = folder.join(LOCK_FILE);
    let file = File::create(&path).map_err(cannot_write(&path))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(format!("{} is in use by another match", folder.display()))
        }
        // Some network file systems have no locks, which is no reason to refuse them.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}

fn check_same_run(folder: &Path, wanted: &Manifest) -> Result<(), String> {
    let (name, advice) = (folder.display(), "Choose another folder with --out.");
    let found = Manifest::read(folder)
        .map_err(|error| format!("{name} holds an unknown run: {error}\n{advice}"))?;
    match found.differences(wanted).join("\n  ") {
        differences if differences.is_empty() => Ok(()),
        differences => Err(format!("{name} holds a different run:\n  {differences}\n{advice}")),
    }
}

/// Returns the length of the file without any torn last game.
fn read_games(
    path: &Path,
    mut on_game: impl FnMut(&Record) -> Result<(), String>,
) -> Result<u64, String> {
    let mut reader = pgn::Reader::open(path)?;
    for record in &mut reader {
        let record = record?;
        on_game(&record)
            .map_err(|error| format!("{}: line {}: {error}", path.display(), record.line))?;
    }
    let (whole_bytes, name) = (reader.whole_bytes(), path.display());
    match is_torn_game(path, whole_bytes) {
        Ok(true) => Ok(whole_bytes),
        Ok(false) => Err(format!(
            "{name} was edited: remove what follows its last game, and save it as UTF-8"
        )),
        Err(error) => Err(format!("cannot read {name}: {error}")),
    }
}

/// Whether the rest of the file is at most the start of one game, and so may be dropped.
/// A power cut can leave zeros after it.
fn is_torn_game(path: &Path, offset: u64) -> io::Result<bool> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(offset))?;
    file.take(MAX_TORN_BYTES).read_to_end(&mut bytes)?;
    let rest = String::from_utf8_lossy(&bytes);
    let rest = rest.trim_start_matches('\u{feff}').trim_end_matches('\0').trim();
    let is_one_game = rest.starts_with(GAME_START) && rest.matches(GAME_START).count() == 1;
    Ok(is_one_game || GAME_START.starts_with(rest))
}
