//! The personality that is tuned, and the file that extends it with the results.

use crate::lab::games::openings::{Order, Spec};
use crate::lab::games::player::{Player, split_overrides};
use crate::lab::games::pool::Entrant;
use crate::lab::games::referee::Limits;
use crate::lab::store::Folder;
use darkswitch::chess::Variant;
use darkswitch::personality::toml::quote;
use darkswitch::personality::{RulesKind, Settings, is_toml_path, one_line};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub struct BasePlayer {
    pub settings: Settings,
    /// A shipped name or an absolute path.
    extends: String,
    overridden: Vec<String>,
}

impl BasePlayer {
    pub fn parse(player: &str) -> Result<Self, String> {
        let settings = Player::personality(player)?;
        let (base, overrides) = split_overrides(player);
        let absolute = std::path::absolute(base).ok().filter(|_| is_toml_path(base));
        let base = absolute.map_or(base.to_owned(), |path| path.to_string_lossy().into_owned());
        let overridden = overrides.into_iter().map(|(key, _)| key.to_owned()).collect();
        Ok(Self { settings, extends: base, overridden })
    }

    /// The openings of its game, from a book or else generated.
    pub fn openings(&self, book: Option<PathBuf>, seed: u64) -> Spec {
        let is_chess = self.settings.values().search.rules == RulesKind::Chess;
        let variant = if is_chess { Variant::Chess } else { Variant::LosAlamos };
        Spec { book, variant, chess960: false, order: Order::Random, plies: None, seed }
    }

    pub(super) fn entrant(
        &self,
        binary: PathBuf,
        limits: Limits,
        hash_mb: u64,
    ) -> Result<Entrant, String> {
        let mut entrant =
            Entrant::new(&Player::from_settings(self.settings.clone()), binary, limits)?;
        entrant.set_option("Hash", &hash_mb.to_string());
        Ok(entrant)
    }

    /// The lines that tie a run's folder to this personality.
    pub(super) fn identity(&self) -> String {
        format!("# {}\nplayer = \"{}\"\n", one_line(self.settings.name()), self.settings.hash())
    }

    /// Writes `tuned.toml`. `changes` pairs each `table.key` with a value in TOML.
    pub(super) fn save_with(
        &self,
        folder: &Folder,
        command: &str,
        changes: &[(&str, String)],
    ) -> Result<PathBuf, String> {
        folder.save("tuned.toml", self.extended(command, changes).as_bytes())
    }

    /// A file that extends the player. `changes` pairs each `table.key` with a value in TOML.
    pub fn extended(&self, command: &str, changes: &[(&str, String)]) -> String {
        let overrides = self
            .overridden
            .iter()
            .filter_map(|key| Some((key.as_str(), self.settings.get(key)?.to_toml())));
        let mut tables: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
        for (name, value) in overrides.chain(changes.iter().cloned()) {
            let (table, key) = name.split_once('.').expect("a key's name is `table.key`");
            tables.entry(table).or_default().insert(key, value);
        }
        let mut text = format!("{}extends = {}\n", made_by(command), quote(&self.extends));
        for (table, keys) in tables {
            text += &format!("\n[{table}]\n");
            text.extend(keys.iter().map(|(key, value)| format!("{key} = {value}\n")));
        }
        text
    }
}

/// The comment that heads each file that tuning writes.
pub(super) fn made_by(command: &str) -> String {
    format!("# Made by: {}\n", one_line(command))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_keeps_the_overrides_and_adds_the_results() {
        for base in ["darkthought", "personalities/darkthought.toml"] {
            let player = |probes| {
                format!("{base}+killers.enabled=false+tt.probes={probes}+razoring.margin=7")
            };
            let text = BasePlayer::parse(&player(2))
                .unwrap()
                .extended("a\n[b]", &[("tt.probes", "3".into())]);
            assert_eq!(
                Settings::from_text(&text).unwrap().hash(),
                Player::personality(&player(3)).unwrap().hash()
            );
        }
    }
}
