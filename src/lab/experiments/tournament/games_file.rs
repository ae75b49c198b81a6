//! The PGN file that is the only record of a match.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::lab::games::pgn::{self, PgnGame};
use crate::lab::store::{Folder, Log, cannot};

pub const GAMES_FILE: &str = "games.pgn";
const GAME_START: &str = "[Event \"";
const MAX_TORN_BYTES: u64 = 16 << 20;

/// Shows the stored games to `on_game`, and drops a torn last game if all are found in order.
pub fn open(
    folder: &Folder,
    on_game: impl FnMut(&PgnGame) -> Result<(), String>,
) -> Result<Log, String> {
    let path = folder.path().join(GAMES_FILE);
    let has_games = path.metadata().is_ok_and(|file| file.len() > 0);
    let whole_bytes = if has_games { read_games(&path, on_game)? } else { 0 };
    let file = pgn::reopen(&path, whole_bytes).map_err(cannot("write", &path))?;
    Ok(Log::new(path, file))
}

/// Returns the length of the file without any torn last game.
fn read_games(
    path: &Path,
    mut on_game: impl FnMut(&PgnGame) -> Result<(), String>,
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
