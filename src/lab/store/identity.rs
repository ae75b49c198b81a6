//! All that decides the results of a run, as a TOML file in its folder.

use std::collections::BTreeMap;
use std::path::Path;

use darkswitch::chess::notation::text::read_bytes;
use darkswitch::personality::toml::{self, Table, Value};
use darkswitch::personality::{Fingerprint, one_line};

use super::{Fields, Kind, OTHER_FOLDER, Record};
use crate::lab::output::text::{shell_line, shell_word};

/// The key that holds the hash of the engine's source.
pub const ENGINE_SOURCE: &str = "engine_source";
const FORMAT: i64 = 1;
const MAX_LISTED_DIFFERENCES: usize = 20;

#[derive(Clone, Debug)]
pub struct Identity {
    kind: Kind,
    text: String,
    table: Table,
    /// Each value that a resuming run must share, by a dotted key such as `players.1.hash`.
    decisive: BTreeMap<String, String>,
}

impl Identity {
    pub fn new(kind: Kind, keys: Record) -> Result<Self, String> {
        Self::parse(kind, Record::default().bare("format", FORMAT).then(keys).as_str().as_bytes())
            .map_err(|error| format!("cannot describe the run in {}: {error}", kind.file))
    }

    pub fn read(folder: &Path, kind: Kind) -> Result<Self, String> {
        let path = folder.join(kind.file);
        Self::parse(kind, &read_bytes(&path, toml::MAX_BYTES as u64)?)
            .map_err(|error| format!("{}: {error}", path.display()))
    }

    /// As [`Self::read`], for a command that wants to work in the folder, which may be new.
    pub fn stored(folder: &Path, kind: Kind) -> Result<Option<Self>, String> {
        let unknown =
            |why| format!("{} holds an unknown run: {why}\n{OTHER_FOLDER}", folder.display());
        let is_there = kind != Kind::ABLATION && folder.join(kind.file).exists();
        is_there.then(|| Self::read(folder, kind).map_err(unknown)).transpose()
    }

    fn parse(kind: Kind, bytes: &[u8]) -> Result<Self, String> {
        let table = toml::parse(bytes).map_err(|error| error.to_string())?;
        match table.get("format").and_then(Value::as_integer) {
            Some(FORMAT) => {}
            Some(other) => return Err(format!("format {other} needs another release to read it")),
            None => return Err("it has no `format`, so it describes no run".into()),
        }
        let mut decisive = BTreeMap::new();
        flatten_table("", &table, kind.incidentals, &mut decisive);
        Ok(Self { kind, text: String::from_utf8_lossy(bytes).into_owned(), table, decisive })
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn fields(&self) -> Fields<'_> {
        Fields(&self.table)
    }

    /// Eight digits that tell this run's folder from those of other runs.
    pub fn short_hash(&self) -> String {
        format!("{:.8}", Fingerprint::EMPTY.with(&self.text).to_string())
    }

    /// The values that a resuming run must share, by dotted keys in lower case.
    pub fn decisive(&self) -> &BTreeMap<String, String> {
        &self.decisive
    }

    /// Refuses to resume this run, which is in `folder`, as `wanted`, and names each difference.
    pub(super) fn check_same(&self, wanted: &Self, folder: &Path) -> Result<(), String> {
        let only_wanted = wanted.decisive.keys().filter(|key| !self.decisive.contains_key(*key));
        let differs = |key: &&String| self.decisive.get(*key) != wanted.decisive.get(*key);
        let keys: Vec<_> = self.decisive.keys().chain(only_wanted).filter(differs).collect();
        if keys.is_empty() {
            return Ok(());
        }
        let difference = |&key: &&String| {
            let [old, new] =
                [self, wanted].map(|run| run.decisive.get(key).map_or("not set", String::as_str));
            format!("{key} was {old}, and is now {new}")
        };
        Err(self.refusal(folder, keys.iter().take(MAX_LISTED_DIFFERENCES).map(difference)))
    }

    /// The message that refuses to resume this run, which is in `folder`, for these differences.
    pub fn refusal(&self, folder: &Path, differences: impl IntoIterator<Item = String>) -> String {
        let mut lines = vec![format!("{} holds a different run:", folder.display())];
        lines
            .extend(differences.into_iter().map(|difference| one_line(&format!("  {difference}"))));
        if lines.iter().any(|line| line.contains(&format!("{ENGINE_SOURCE} was"))) {
            lines.push(
                "The engine's source has changed, by an edit or an upgrade, and one run must not \
                 mix two engines.\n`darkswitch resume` goes on with the engines that the folder keeps. For a folder that \
                 keeps none, give --source a checkout of the version that began it."
                    .into(),
            );
        }
        lines.extend(self.other_use(folder));
        format!("{}\nNothing in it was changed. {OTHER_FOLDER}", lines.join("\n"))
    }

    /// What can still be done with a run that cannot be resumed.
    fn other_use(&self, folder: &Path) -> Option<String> {
        let report = shell_line(&["report".as_ref(), folder]);
        match (self.kind, self.fields().text("tunes").as_deref()) {
            (Kind::MATCH, _) => Some(format!("`{report}` gives its results.")),
            (_, Some("weights")) => {
                Some(format!("A new run fits its games with --data {}.", shell_word(folder)))
            }
            _ => None,
        }
    }
}

type Values = BTreeMap<String, String>;

fn flatten_table(prefix: &str, table: &Table, incidentals: &[&str], values: &mut Values) {
    // An engine may give its options any names.
    let incidentals = if prefix.ends_with(".options.") || prefix.ends_with(".files.") {
        &[]
    } else {
        incidentals
    };
    for (key, entry) in table.entries().into_iter().filter(|(key, _)| !incidentals.contains(key)) {
        flatten(format!("{prefix}{}", key.to_ascii_lowercase()), &entry.value, incidentals, values);
    }
}

fn flatten(path: String, value: &Value, incidentals: &[&str], values: &mut Values) {
    let shown = match value {
        Value::Table(table) => return flatten_table(&(path + "."), table, incidentals, values),
        Value::Array(items) => {
            for (number, item) in (1..).zip(items) {
                flatten(format!("{path}.{number}"), item, incidentals, values);
            }
            return;
        }
        Value::String(text) | Value::Datetime(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(truth) => truth.to_string(),
    };
    values.insert(path, shown);
}
