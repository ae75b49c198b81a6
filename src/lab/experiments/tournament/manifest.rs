//! `run.toml`: everything that decides the games of a run.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::Path;

use darkswitch::personality::Fingerprint;
use darkswitch::personality::toml::{self, Value, quote};

use super::{MatchPlan, Shard};
use crate::lab::experiments::report::Setup;
use crate::lab::games::openings::{Openings, Order};
use crate::lab::games::pool::Entrant;
use crate::lab::games::stats::{Model, Sprt};
use crate::lab::store::{ENGINE_SOURCE, Identity, Kind};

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

fn text(value: impl Display) -> Option<String> {
    Some(quote(&value.to_string()))
}

fn bare(value: impl Display) -> Option<String> {
    Some(value.to_string())
}

fn float(value: f64) -> Option<String> {
    Some(format!("{value:?}"))
}

/// The keys that have values, under a header; nothing if none has.
fn section<K: Display>(
    header: &str,
    keys: impl IntoIterator<Item = (K, Option<String>)>,
) -> String {
    let line = |(key, value): (K, Option<String>)| Some(format!("{key} = {}\n", value?));
    let lines: String = keys.into_iter().filter_map(line).collect();
    if lines.is_empty() { lines } else { format!("{header}{lines}") }
}

fn run_section(plan: &MatchPlan, conditions: &str) -> String {
    let keys = [
        ("conditions", text(conditions)),
        ("schedule", text(if plan.gauntlet { "gauntlet" } else { "round-robin" })),
        ("games", plan.games.and_then(bare)),
        ("total_games", plan.schedule().games_in_all_shards().and_then(bare)),
        ("shard", plan.shard.and_then(text)),
        ("seed", bare(plan.seed.cast_signed())),
    ];
    section("", keys)
}

fn openings_section(plan: &MatchPlan, openings: &Openings) -> String {
    let order = if plan.order == Order::Random { "random" } else { "sequential" };
    let keys = [
        ("book", text(openings.name())),
        ("order", plan.book.as_ref().and(text(order))),
        ("plies", plan.plies.and_then(bare)),
        ("chess960", bare(openings.is_chess960())),
        ("hash", text(openings.hash())),
    ];
    section("\n[openings]\n", keys)
}

fn referee_section(MatchPlan { referee, .. }: &MatchPlan) -> String {
    let keys = [
        ("draw", referee.draw.and_then(text)),
        ("resign", referee.resign.and_then(text)),
        ("max_moves", referee.max_moves.and_then(bare)),
        ("time_margin", referee.time_margin.and_then(|margin| bare(margin.as_millis()))),
    ];
    section("\n[referee]\n", keys)
}

fn sprt_section(Sprt { elo0, elo1, alpha, beta, model, .. }: Sprt) -> String {
    let numbers = [("elo0", elo0), ("elo1", elo1), ("alpha", alpha), ("beta", beta)];
    let numbers = numbers.map(|(key, number)| (key, float(number)));
    section("\n[sprt]\n", numbers.into_iter().chain([("model", text(model.name()))]))
}

fn player_section(entrant: &Entrant) -> String {
    let arguments: Vec<_> = entrant.arguments.iter().map(|argument| quote(argument)).collect();
    let keys = [
        ("name", text(&entrant.name)),
        ("hash", text(entrant.hash)),
        (ENGINE_SOURCE, entrant.source.and_then(text)),
        ("commit", entrant.commit.as_ref().and_then(|(id, _)| text(id))),
        ("dirty", entrant.commit.as_ref().and_then(|(_, is_dirty)| bare(is_dirty))),
        ("bench", entrant.bench.and_then(bare)),
        ("limits", text(entrant.limits)),
        ("arguments", (!arguments.is_empty()).then(|| format!("[{}]", arguments.join(", ")))),
        ("directory", entrant.directory.as_ref().and_then(|path| text(path.display()))),
        ("settings", entrant.settings.as_deref().map(literal)),
    ];
    let options = entrant.sorted_options().map(|(name, value)| (quote(name), text(value)));
    section("\n[[players]]\n", keys) + &section("\n[players.options]\n", options)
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
        conditions: &str,
    ) -> Result<Self, String> {
        let mut body = run_section(plan, conditions);
        body += &(openings_section(plan, openings) + &referee_section(plan));
        body.extend(plan.sprt.map(sprt_section));
        body.extend(plan.entrants.iter().map(player_section));
        let draft = Identity::new(Kind::Match, &body)?;
        let shared = draft.decisive().iter().filter(|(key, _)| *key != "shard");
        let id = shared.fold(Fingerprint::EMPTY, |id, (key, value)| id.with(key).with(value));
        Self::of(Identity::new(Kind::Match, &format!("id = \"{id}\"\n{body}"))?)
    }

    /// Reads the manifest of a run folder.
    pub fn read(folder: &Path) -> Result<Self, String> {
        Self::of(Identity::read(folder, Kind::Match)?)
            .map_err(|error| format!("{}: {error}", folder.join(Kind::Match.file()).display()))
    }

    /// A key of the player with this index, as text.
    pub fn of_player(&self, index: usize, key: &str) -> Option<String> {
        let Value::Array(players) = self.identity.table().get("players")? else { return None };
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
            let is_term =
                ["options.", "arguments.", "directory"].iter().any(|it| key.starts_with(it));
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
        let (table, decisive) = (identity.table(), identity.decisive());
        let integer = |key| table.get(key).and_then(Value::as_integer);
        let string = |key| table.get(key).and_then(Value::as_str);
        let of_players = |key: &str| -> Vec<String> {
            (1..).map_while(|n| decisive.get(&format!("players.{n}.{key}")).cloned()).collect()
        };
        let with_source = |(n, hash)| match decisive.get(&format!("players.{n}.{ENGINE_SOURCE}")) {
            Some(source) => format!("{hash}-{source}"),
            None => hash,
        };
        let setup = Setup {
            players: of_players("name"),
            conditions: string("conditions").unwrap_or_default().to_owned(),
            sprt: table.get("sprt").map(|_| read_sprt(decisive)).transpose()?,
            planned_games: integer("total_games").and_then(|games| games.try_into().ok()),
        };
        Ok(Self {
            id: string("id").ok_or("`id` is missing")?.to_owned(),
            shard: string("shard").map(str::parse).transpose()?,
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
