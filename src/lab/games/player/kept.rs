//! The copies of personalities in a run's folder, with which it resumes whatever has been edited.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;

use darkswitch::forge;
use darkswitch::personality::{Fingerprint, Standalone};

use super::{BasePlayer, Description, Engine, Player};
use crate::lab::store::origin::{KEPT, KeptPlayer, keep_source, kept_source};
use crate::lab::store::{Folder, cannot};

const SETTINGS_FILE: &str = "personality.toml";

fn copy_of(number: usize, file: &str) -> String {
    format!("{KEPT}/player-{number}/{file}")
}

fn engine_file() -> String {
    format!("engine{EXE_SUFFIX}")
}

/// Copies the run's personality `number`, counted from 1, which is spelt `word`. With a `binary`,
/// that is all that the run needs of it. `None` for an executable.
pub fn keep(
    run: &Folder,
    number: usize,
    word: &str,
    player: &Player,
    binary: Option<&Path>,
) -> Result<Option<KeptPlayer>, String> {
    let Some(Description { hash, toml, snapshot, .. }) = player.description() else {
        return Ok(None);
    };
    if let Some(binary) = binary {
        forge::install(binary, &run.path().join(copy_of(number, &engine_file())))?;
    }
    let Standalone { toml, files } = match player.settings().filter(|_| binary.is_none()) {
        Some(settings) => settings.standalone(),
        None => Standalone { toml, files: Vec::new() },
    };
    for (name, bytes) in files.into_iter().chain([(SETTINGS_FILE, toml.into_bytes())]) {
        run.save(&copy_of(number, name), &bytes)?;
    }
    let source = keep_source(run, snapshot)?;
    Ok(Some(KeptPlayer {
        word: word.into(),
        name: player.name().into(),
        hash: hash.to_string(),
        source,
    }))
}

pub fn restore(run: &Path, number: usize, kept: &KeptPlayer) -> Result<Player, String> {
    let file = run.join(copy_of(number, SETTINGS_FILE));
    let binary = run.join(copy_of(number, &engine_file()));
    let snapshot = kept_source(run, &kept.source)?;
    let hash =
        Fingerprint(u64::from_str_radix(&kept.hash, 16).map_err(cannot("read the hash in", run))?);
    if binary.exists() {
        let toml = fs::read_to_string(&file).map_err(cannot("read", &file))?;
        let description = Description { hash, toml, notes: Vec::new(), snapshot };
        return Ok(Player(Engine::Kept { name: kept.name.clone(), description, path: binary }));
    }
    let settings = snapshot.personalities().load_path(&file)?.named(&kept.name);
    if settings.hash() != hash {
        return Err(format!(
            "{} is no longer the {} that began the run",
            file.display(),
            kept.name
        ));
    }
    Ok(BasePlayer { settings, snapshot }.player())
}
