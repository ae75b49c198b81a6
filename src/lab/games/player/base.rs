//! A personality that a command varies or tunes, and the files that it writes for the result.

use std::path::PathBuf;

use darkswitch::chess::Variant;
use darkswitch::forge::Snapshot;
use darkswitch::personality::{Fingerprint, Settings, Standalone, one_line, split_overrides};

use super::spelling::split_revision;
use super::{Engine, Player};
use crate::lab::games::openings::{Order, Spec};
use crate::lab::store::Folder;

/// A personality whose keys this program can read and change.
#[derive(Clone, Debug)]
pub struct BasePlayer {
    pub settings: Settings,
    /// The code from which it and its variants are compiled.
    pub snapshot: &'static Snapshot,
}

impl BasePlayer {
    pub fn of(player: &Player) -> Result<Self, String> {
        match &player.0 {
            Engine::Personality(base) => Ok(base.clone()),
            Engine::Resolved { name, .. } | Engine::Kept { name, .. } => {
                Err(of_another_version(name))
            }
            Engine::Executable { name, .. } => {
                Err(format!("{name} is an executable; give a shipped name or a .toml file"))
            }
        }
    }

    pub fn player(&self) -> Player {
        Player(Engine::Personality(self.clone()))
    }

    /// A player of the same code, with other settings.
    pub fn variant(&self, settings: Settings) -> Player {
        Self { settings, snapshot: self.snapshot }.player()
    }

    /// The hash of its code.
    pub fn source(&self) -> Fingerprint {
        self.snapshot.source.fingerprint()
    }

    pub fn rules(&self) -> Variant {
        darkswitch::search::variant_of(self.settings.values().search.rules)
    }

    /// The openings of its game, from a book or else generated.
    pub fn openings(&self, book: Option<PathBuf>, seed: u64) -> Spec {
        Spec {
            book,
            variant: self.rules(),
            chess960: false,
            order: Order::Random,
            plies: None,
            seed,
        }
    }

    /// Writes the settings that `command` has found as `<name>.toml`, which stands on its own, and
    /// returns its path. A file that holds them already is left as it is.
    pub fn publish(
        &self,
        folder: &Folder,
        name: &str,
        found: &Settings,
        command: &str,
    ) -> Result<PathBuf, String> {
        let file = format!("{name}.toml");
        let load = |path: &PathBuf| self.snapshot.personalities().load_path(path);
        let usual = folder.path().join(&file);
        if load(&usual).is_ok_and(|present| present.hash() == found.hash()) {
            return Ok(usual);
        }
        let Standalone { toml, files } = found.clone().named(name).standalone();
        let text = made_by(command) + &toml;
        let path = folder.publish(&[files, vec![(&file, text.into_bytes())]].concat())?.join(&file);
        // Keys that were changed one by one may not go together, such as the ends of a band of depths.
        load(&path)?;
        Ok(path)
    }
}

/// For a command that cannot use a revision, since reading one would compile and run its code.
pub fn refuse_revision(text: &str) -> Result<(), String> {
    let revision = split_revision(split_overrides(text).0).1;
    revision.map_or(Ok(()), |_| Err(of_another_version(&one_line(text))))
}

/// The comment that heads each file of results.
pub fn made_by(command: &str) -> String {
    format!("# Made by: {}\n", one_line(command))
}

fn of_another_version(name: &str) -> String {
    format!(
        "{name} is of another version of the engine, which this command cannot read; check that \
         version out, and give its folder as --source"
    )
}
