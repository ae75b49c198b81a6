//! `run.toml`: everything that decides the games of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use darkswitch::personality::Fingerprint;
use darkswitch::personality::toml::{self, Value, quote};

use super::MatchPlan;
use crate::lab::experiments::report::Setup;
use crate::lab::games::Shard;
use crate::lab::games::openings::{Openings, Order};
use crate::lab::games::pool::Entrant;
use crate::lab::games::referee::Referee;
use crate::lab::games::stats::{Model, Sprt};
use crate::lab::store::{ENGINE_SOURCE, Identity, Kind, Record};

#[derive(Clone, Debug)]
pub struct Manifest {
    /// Equal for the shards of one run, and for longer or shorter copies of it.
    pub id: String,
    pub shard: Option<Shard>,
    /// Of each player; a personality's covers the engine's source too.
    pub hashes: Vec<String>,
    pub setup: Setup,
    pub identity: Identity,
}

/// What a manifest says beyond the plan.
pub(super) struct Particulars {
    /// `8+0.08, 1t, 16MB, book.epd`.
    pub conditions: String,
    /// The hash of the book's file, which tells books of one name apart whatever the seed.
    pub book_hash: Option<Fingerprint>,
    /// False for a stored run that says only in its games which tablebases judged them.
    pub records_tablebases: bool,
}

/// The openings stand for `chess960`, which a book may turn on by itself.
fn record(plan: &MatchPlan, openings: &Openings, about: &Particulars) -> Record {
    let MatchPlan {
        entrants,
        games,
        sprt,
        gauntlet,
        shard,
        referee,
        book,
        order,
        plies,
        seed,
        chess960: _,
    } = plan;
    // A game that needs the timeout is a forfeit whatever its length.
    let Referee { draw, resign, tablebases, max_moves, time_margin, timeout: _ } = *referee;
    let order = if *order == Order::Random { "random" } else { "sequential" };
    let openings = Record::default()
        .text("book", openings.name())
        .text_if("book_hash", about.book_hash)
        .text_if("order", book.as_ref().and(Some(order)))
        .bare_if("plies", *plies)
        .bare("chess960", openings.is_chess960())
        .text("hash", openings.hash());
    let referee = Record::default()
        .text_if("draw", draw)
        .text_if("resign", resign)
        .text_if(
            "syzygy",
            tablebases
                .filter(|_| about.records_tablebases)
                .map(|tables| Fingerprint(tables.fingerprint())),
        )
        .bare_if("max_moves", max_moves)
        .bare_if("time_margin", time_margin.map(|margin| margin.as_millis()));
    Record::default()
        .text("conditions", &about.conditions)
        .text("schedule", if *gauntlet { "gauntlet" } else { "round-robin" })
        .bare_if("games", *games)
        .bare_if("total_games", plan.schedule().games_in_all_shards())
        .text_if("shard", *shard)
        .bare("seed", seed.cast_signed())
        .table("openings", openings)
        .table("referee", referee)
        .table("sprt", sprt.map(sprt_record).unwrap_or_default())
        .tables("players", entrants.iter().map(player_record))
}

pub fn sprt_record(Sprt { elo0, elo1, alpha, beta, model, .. }: Sprt) -> Record {
    let numbers = [("elo0", elo0), ("elo1", elo1), ("alpha", alpha), ("beta", beta)];
    let add = |record: Record, (key, number)| record.bare(key, format!("{number:?}"));
    numbers.into_iter().fold(Record::default(), add).text("model", model.name())
}

fn player_record(entrant: &Entrant) -> Record {
    let mut record = Record::default()
        .text("name", &entrant.name)
        .text("hash", entrant.hash)
        .text_if(ENGINE_SOURCE, entrant.source)
        .text_if("commit", entrant.commit.as_ref().map(|(id, _)| id))
        .bare_if("dirty", entrant.commit.as_ref().map(|(_, is_dirty)| is_dirty))
        .bare_if("bench", entrant.bench)
        .text("limits", entrant.limits);
    if !entrant.arguments.is_empty() {
        record = record.texts("arguments", &entrant.arguments);
    }
    record
        .text_if("directory", entrant.directory.as_deref().map(Path::display))
        .bare_if("settings", entrant.settings.as_deref().map(literal))
        .map("players.options", entrant.sorted_options().cloned())
        .map("players.files", &entrant.files)
}

/// Text that keeps its lines, where TOML allows that.
fn literal(text: &str) -> String {
    let is_plain = !text.contains("'''") && !text.contains(|c: char| c.is_control() && c != '\n');
    if is_plain { format!("'''\n{text}'''") } else { quote(text) }
}

impl Manifest {
    pub(super) fn new(
        plan: &MatchPlan,
        openings: &Openings,
        about: &Particulars,
    ) -> Result<Self, String> {
        let keys = record(plan, openings, about);
        let draft = Identity::new(Kind::MATCH, keys.clone())?;
        let shared = draft.decisive().iter().filter(|(key, _)| *key != "shard");
        let id = shared.fold(Fingerprint::EMPTY, |id, (key, value)| id.with(key).with(value));
        Self::of(Identity::new(Kind::MATCH, Record::default().text("id", id).then(keys))?)
    }

    /// Reads the manifest of a run folder.
    pub fn read(folder: &Path) -> Result<Self, String> {
        Self::of(Identity::read(folder, Kind::MATCH)?)
            .map_err(|error| format!("{}: {error}", folder.join(Kind::MATCH.file).display()))
    }

    /// A key of the player with this index, as text.
    pub fn of_player(&self, index: usize, key: &str) -> Option<String> {
        let Value::Array(players) = self.identity.fields().0.get("players")? else { return None };
        Some(plain(players.get(index)?.as_table()?.get(key)?))
    }

    /// All that is set for a player: its personality's keys, its limits and its options.
    fn settings(&self, index: usize) -> BTreeMap<String, String> {
        let personality = self.of_player(index, "settings").and_then(|it| toml::parse(it).ok());
        let tables = personality.iter().flat_map(|it| it.entries());
        let tables = tables.filter_map(|(name, entry)| Some((name, entry.value.as_table()?)));
        let keys = tables.flat_map(|(name, table)| {
            table
                .entries()
                .into_iter()
                .map(move |(key, it)| (format!("{name}.{key}"), plain(&it.value)))
        });
        let prefix = format!("players.{}.", index + 1);
        let terms = self.identity.decisive().iter().filter_map(|(key, value)| {
            let key = key
                .strip_prefix(&prefix)
                .filter(|it| !["name", "hash", ENGINE_SOURCE].contains(it))?;
            Some((key.to_owned(), value.clone()))
        });
        keys.chain(terms).collect()
    }

    /// Each setting in which the players differ, with every player's value.
    pub fn differences(&self) -> Vec<(String, Vec<String>)> {
        let all: Vec<_> = (0..self.setup.players.len()).map(|index| self.settings(index)).collect();
        let are_personalities = (0..all.len()).all(|it| self.of_player(it, "settings").is_some());
        let differs = |key: &&String| {
            let values: BTreeSet<_> = all.iter().map(|settings| settings.get(*key)).collect();
            let is_term = ["options.", "files.", "arguments.", "directory"]
                .iter()
                .any(|it| key.starts_with(it));
            // A personality lacks the keys that are idle, and those that are newer than it.
            let is_new_switch = are_personalities
                && key.ends_with(".enabled")
                && values.contains(&Some(&"true".to_owned()));
            values.iter().filter(|it| it.is_some() || is_term || is_new_switch).count() > 1
        };
        let keys: BTreeSet<&String> = all.iter().flat_map(BTreeMap::keys).filter(differs).collect();
        let values =
            |key| all.iter().map(|it| it.get(key).map_or("-", |it| it).to_owned()).collect();
        keys.into_iter().map(|key| (key.clone(), values(key))).collect()
    }

    /// The players, and what sets two of them apart, in a few words.
    pub fn contrast(&self) -> String {
        const MAX_NAMED: usize = 3;
        let (players, differences) = (self.setup.players.join(" vs "), self.differences());
        let sources = [0, 1].map(|index| self.of_player(index, ENGINE_SOURCE));
        let mut parts: Vec<String> = match differences.len() {
            ..=MAX_NAMED => {
                differences.iter().map(|(key, it)| format!("{key} {}", it.join("/"))).collect()
            }
            count => vec![format!("{count} settings")],
        };
        if sources.iter().all(Option::is_some) && sources[0] != sources[1] {
            parts.push("the source".to_owned());
        }
        if parts.is_empty() { players } else { format!("{players}: {}", parts.join(", ")) }
    }

    fn of(identity: Identity) -> Result<Self, String> {
        let fields = identity.fields();
        let decisive = identity.decisive();
        let of_players = |key: &str| -> Vec<String> {
            (1..).map_while(|n| decisive.get(&format!("players.{n}.{key}")).cloned()).collect()
        };
        let with_source = |(n, hash)| match decisive.get(&format!("players.{n}.{ENGINE_SOURCE}")) {
            Some(source) => format!("{hash}-{source}"),
            None => hash,
        };
        let setup = Setup {
            players: of_players("name"),
            conditions: fields.text("conditions").unwrap_or_default(),
            sprt: fields.0.get("sprt").map(|_| read_sprt(decisive)).transpose()?,
            planned_games: fields.integer("total_games"),
        };
        Ok(Self {
            id: fields.text("id").ok_or("`id` is missing")?,
            shard: fields.text("shard").as_deref().map(str::parse).transpose()?,
            hashes: (1..).zip(of_players("hash")).map(with_source).collect(),
            setup,
            identity,
        })
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Boolean(truth) => truth.to_string(),
        Value::Integer(number) => number.to_string(),
        _ => value.as_str().unwrap_or_default().to_owned(),
    }
}

fn read_sprt(values: &BTreeMap<String, String>) -> Result<Sprt, String> {
    let value = |key: &str| values.get(&format!("sprt.{key}")).map_or("", String::as_str);
    let number = |key| value(key).parse().map_err(|_| format!("`sprt.{key}` is not a number"));
    let model = Model::from_name(value("model")).ok_or("`sprt.model` names no model")?;
    Sprt::new([number("elo0")?, number("elo1")?], number("alpha")?, number("beta")?, model)
}
