//! What a run says of itself: who played, how they differ, when, where, and by which command.

use std::path::Path;

use crate::lab::experiments::tournament::Manifest;
use crate::lab::output::Json;
use crate::lab::output::Table;
use crate::lab::store::ENGINE_SOURCE;
use crate::lab::store::origin::{Origin, diff_file};

/// Keys of a player in `run.toml`, each with the title of its column.
const FACTS: [(&str, &str); 6] = [
    ("name", "Player"),
    ("hash", "Hash"),
    (ENGINE_SOURCE, "Source"),
    ("commit", "Commit"),
    ("dirty", "Changed since"),
    ("bench", "Bench"),
];

pub struct About {
    manifest: Manifest,
    origin: Option<Origin>,
    /// The name of each player whose source had changes, with the patch and the file that keeps it.
    diffs: Vec<(String, String, String)>,
}

impl About {
    pub fn read(folder: &Path, manifest: &Manifest) -> Self {
        let sources = manifest.setup.players.iter().enumerate().filter_map(|(index, name)| {
            let file = folder.join(diff_file(&manifest.of_player(index, ENGINE_SOURCE)?));
            Some((name.clone(), std::fs::read_to_string(&file).ok()?, file.display().to_string()))
        });
        // The games are worth reporting even if the note of their command is damaged.
        let origin = Origin::read(folder).ok().flatten();
        Self { diffs: sources.collect(), manifest: manifest.clone(), origin }
    }

    fn facts(&self, player: usize) -> [Option<String>; FACTS.len()] {
        FACTS.map(|(key, _)| self.manifest.of_player(player, key))
    }

    fn players(&self) -> std::ops::Range<usize> {
        0..self.manifest.setup.players.len()
    }

    /// The players, and then the settings in which they differ.
    pub fn tables(&self) -> Vec<Table> {
        let is_known = |column: &usize| self.players().any(|it| self.facts(it)[*column].is_some());
        let columns: Vec<usize> = (0..FACTS.len()).filter(is_known).collect();
        let row = |player| {
            columns.iter().map(move |&it| self.facts(player)[it].clone().unwrap_or_default())
        };
        let players = Table::new(columns.iter().map(|&column| FACTS[column].1));
        let mut tables = vec![players.text_columns(0..5).with_rows(self.players().map(row))];
        let differences = self.manifest.differences();
        if !differences.is_empty() {
            let header =
                ["Setting"].into_iter().chain(self.manifest.setup.players.iter().map(|it| &it[..]));
            let rows = differences.into_iter().map(|(key, values)| [vec![key], values].concat());
            tables.push(Table::new(header).with_rows(rows));
        }
        tables
    }

    pub fn sentences(&self) -> Vec<String> {
        let kept = self
            .diffs
            .iter()
            .map(|(name, _, file)| format!("The changes to {name}'s commit are in {file}."));
        let begun = self.origin.iter().flat_map(|origin| {
            let Origin { date, machine, .. } = origin;
            [format!("Begun {date} on {machine}."), format!("To repeat: {}", origin.command_line())]
        });
        kept.chain(begun).collect()
    }

    pub fn json(&self) -> Json {
        let player = |index| {
            let [name, hash, source, commit, dirty, bench] = self.facts(index);
            let diff = self.diffs.iter().find(|it| Some(&it.0) == name.as_ref()).map(|it| &it.1);
            let json = Json::object().with("name", name).with("hash", hash).with("source", source);
            json.with("commit", commit)
                .with("dirty", dirty.map(|dirty| dirty == "true"))
                .with("diff", diff)
                .with("bench", bench.and_then(|bench| bench.parse::<u64>().ok()))
        };
        let differences = self.manifest.differences().into_iter();
        let difference = |(key, values): (String, Vec<String>)| {
            Json::object().with("key", key).with("values", Json::array(values))
        };
        let origin = self.origin.as_ref();
        Json::object()
            .with("players", Json::array(self.players().map(player)))
            .with("differences", Json::array(differences.map(difference)))
            .with("date", origin.map(|it| &it.date))
            .with("machine", origin.map(|it| &it.machine))
            .with("command", origin.map(Origin::command_line))
    }
}
