//! What a survey measures, as `survey.toml` holds it. The file describes itself, so the results
//! can be read whatever has become of the switch table since.

use std::path::Path;

use darkswitch::personality::toml::Value;

use super::limit::Limit;
use super::model::{Layout, RowIndex, RowTraits};
use super::speeds::Speeds;
use crate::lab::games::Shard;
use crate::lab::games::pool::Options;
use crate::lab::store::{ENGINE_SOURCE, Fields, Identity, Kind, Record};

/// The roles of the real changes that get a figure.
pub const CHANGES: &[RowRole] = &[RowRole::Played, RowRole::Speed];
/// A message lists at most this many rows.
const MAX_LISTED: usize = 8;

/// How a row gets its figure, if it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowRole {
    Played,
    /// A control that changes nothing.
    Placebo,
    /// A control that only doubles the nodes. It says what speed is worth.
    NodeDoubling,
    /// A change of speed alone, whose worth follows from that of doubling the nodes.
    Speed,
    IgnoredSpeed,
    Structural,
    Clock,
    Powerless,
}

const ROLES: [(RowRole, &str); 8] = [
    (RowRole::Played, "played"),
    (RowRole::Placebo, "placebo"),
    (RowRole::NodeDoubling, "yardstick"),
    (RowRole::Speed, "speed"),
    (RowRole::IgnoredSpeed, "ignored-speed"),
    (RowRole::Structural, "structural"),
    (RowRole::Clock, "clock"),
    (RowRole::Powerless, "powerless"),
];

impl RowRole {
    pub fn name(self) -> &'static str {
        ROLES[self as usize].1
    }

    pub fn is_in_games(self) -> bool {
        matches!(self, Self::Played | Self::Placebo | Self::NodeDoubling)
    }

    /// Why the survey's own games give the row no figure.
    pub fn why_unmeasured(self) -> Option<&'static str> {
        match self {
            Self::Played | Self::Placebo | Self::NodeDoubling | Self::Speed => None,
            Self::IgnoredSpeed => Some("changes only the speed, which is ignored"),
            Self::Structural => {
                Some("the live twin cannot vary it; --direct or --confirm plays it")
            }
            Self::Clock => Some("acts only on a clock; --tc or --direct plays it"),
            Self::Powerless => Some("it cannot act in this personality"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The variant's label: `aspiration off`, `tt.probes=3`.
    pub name: String,
    pub role: RowRole,
    pub change: String,
    pub key: String,
    pub value: String,
    /// For a number, the base's value and the row's.
    pub numbers: Option<[i32; 2]>,
    pub family: String,
    pub conflicts: Vec<RowIndex>,
    /// The heuristics that go off with it.
    pub dependents: Vec<String>,
    /// The changes of a group, which has its name for a key and no value.
    pub members: Options,
}

impl Row {
    pub fn placebo(number: usize) -> Self {
        Self::control(format!("placebo {number}"), RowRole::Placebo, "")
    }

    pub fn node_doubling() -> Self {
        Self::control("twice the nodes".to_owned(), RowRole::NodeDoubling, "The limit")
    }

    fn control(name: String, role: RowRole, family: &str) -> Self {
        let [change, family] = [role.name(), family].map(str::to_owned);
        let (key, value, conflicts, dependents, members) = Default::default();
        Self {
            name,
            role,
            change,
            key,
            value,
            numbers: None,
            family,
            conflicts,
            dependents,
            members,
        }
    }

    fn record(&self) -> Record {
        let Self {
            name,
            role,
            change,
            key,
            value,
            numbers,
            family,
            conflicts,
            dependents,
            members,
        } = self;
        let (keys, values): (Vec<_>, Vec<_>) = members.iter().cloned().unzip();
        Record::default()
            .text("name", name)
            .text("role", role.name())
            .text("change", change)
            .text("key", key)
            .text("value", value)
            .numbers("numbers", numbers.as_ref().map_or(&[][..], |numbers| numbers))
            .text("family", family)
            .numbers("conflicts", conflicts)
            .texts("includes", dependents)
            .texts_if_any("keys", keys)
            .texts_if_any("values", values)
    }

    fn from_fields(fields: Fields) -> Option<Self> {
        let role = fields.text("role")?;
        Some(Self {
            name: fields.text("name")?,
            role: ROLES.iter().find(|(_, name)| *name == role)?.0,
            change: fields.text("change")?,
            key: fields.text("key")?,
            value: fields.text("value")?,
            numbers: integers(fields.0.get("numbers")?)?.try_into().ok(),
            family: fields.text("family")?,
            conflicts: integers(fields.0.get("conflicts")?)?,
            dependents: fields.texts("includes")?,
            members: fields.texts("keys")?.into_iter().zip(fields.texts("values")?).collect(),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SurveyPlan {
    pub player: String,
    /// Of a personality's settings, or of an executable's bytes.
    pub hash: String,
    /// The hash of a personality's code.
    pub source: Option<String>,
    /// What an executable calls itself.
    pub engine_name: Option<String>,
    /// The options, arguments and files that both players start with.
    pub launch: Vec<String>,
    /// An executable's options that are no rows unless the user asks.
    pub left_out: Vec<String>,
    /// Of one kind, from the least.
    pub limits: Vec<Limit>,
    pub seed: u64,
    pub book: String,
    pub book_hash: String,
    pub charges_speed: bool,
    pub shard: Option<Shard>,
    /// The rows, of which those in the games come first.
    pub rows: Vec<Row>,
    pub interactions: Vec<[RowIndex; 2]>,
}

impl SurveyPlan {
    /// The logarithm of the factor that a row puts on its player's nodes. `None` for a row that needs
    /// a speed and has none.
    pub fn log_speed(&self, row: &Row, speeds: &Speeds) -> Option<f64> {
        match row.role {
            RowRole::NodeDoubling => Some(2f64.ln()),
            RowRole::Played | RowRole::Speed if self.charges_speed => {
                Some(speeds.get(&row.name)?.log)
            }
            _ => Some(0.0),
        }
    }

    pub fn identity(&self) -> Result<Identity, String> {
        let Self {
            player,
            hash,
            source,
            engine_name,
            launch,
            left_out,
            limits,
            seed,
            book,
            book_hash,
            charges_speed,
            shard,
            rows,
            interactions,
        } = self;
        let limits = match limits.iter().map(|limit| limit.nodes()).collect::<Option<Vec<_>>>() {
            Some(nodes) => Record::default().numbers("nodes", &nodes),
            None => Record::default().texts("limits", limits.iter().map(|limit| limit.word())),
        };
        let record = Record::default()
            .text("player", player)
            .text("hash", hash)
            .text_if(ENGINE_SOURCE, source.as_ref())
            .text_if("engine", engine_name.as_ref())
            .texts_if_any("launch", launch)
            .texts_if_any("left_out", left_out)
            .then(limits)
            .text("seed", seed)
            .text("book", book)
            .text("openings", book_hash)
            .bare("charges_speed", charges_speed)
            .numbers("interactions", interactions)
            .text_if("shard", *shard)
            .tables("rows", rows.iter().map(Row::record));
        Identity::new(Kind::SURVEY, record)
    }

    pub fn read(folder: &Path) -> Result<Self, String> {
        let plan = Self::from_fields(Identity::read(folder, Kind::SURVEY)?.fields());
        plan.filter(Self::is_consistent).ok_or_else(|| {
            format!("{} does not describe a survey", folder.join(Kind::SURVEY.file).display())
        })
    }

    pub(super) fn from_fields(fields: Fields) -> Option<Self> {
        Some(Self {
            player: fields.text("player")?,
            hash: fields.text("hash")?,
            source: fields.text(ENGINE_SOURCE),
            engine_name: fields.text("engine"),
            launch: fields.texts("launch")?,
            left_out: fields.texts("left_out")?,
            limits: match fields.0.get("nodes") {
                Some(nodes) => integers(nodes)?.into_iter().map(Limit::Nodes).collect(),
                None => fields.each("limits", |word| Limit::from_word(word.as_str()?))?,
            },
            seed: fields.text("seed")?.parse().ok()?,
            book: fields.text("book")?,
            book_hash: fields.text("openings")?,
            charges_speed: fields.boolean("charges_speed")?,
            shard: fields.text("shard").and_then(|shard| shard.parse().ok()),
            rows: fields.tables("rows", Row::from_fields)?,
            interactions: fields.each("interactions", |pair| integers(pair)?.try_into().ok())?,
        })
    }

    fn is_consistent(&self) -> bool {
        let conflicts = self.rows.iter().flat_map(|row| &row.conflicts);
        let mut named = conflicts.chain(self.interactions.iter().flatten());
        let played = self.played();
        !self.limits.is_empty()
            && self.rows[played.len()..].iter().all(|row| !row.role.is_in_games())
            && named.all(|&row| usize::from(row) < played.len())
    }

    pub fn rows_of(&self, roles: &[RowRole]) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&row| roles.contains(&self.rows[row].role))
    }

    pub fn interaction_names(&self) -> impl Iterator<Item = [&str; 2]> {
        self.interactions
            .iter()
            .map(|pair| pair.map(|row| self.rows[usize::from(row)].name.as_str()))
    }

    /// The rows that are in the games.
    pub fn played(&self) -> &[Row] {
        &self.rows[..self.rows.iter().take_while(|row| row.role.is_in_games()).count()]
    }

    /// What keeps the games of a `later` plan from being fitted with these, in the user's words.
    pub fn differences(&self, later: &Self) -> Vec<String> {
        let flags = |plan: &Self| {
            let limits = Vec::from_iter(plan.limits.iter().map(|limit| limit.value())).join(",");
            let limits = format!("--{} {limits}", plan.limits[0].flag());
            let launch = Some(plan.launch.join(", ")).filter(|terms| !terms.is_empty());
            let pairs = plan.interaction_names().map(|pair| format!("`{}`", pair.join(",")));
            let pairs = Some(Vec::from_iter(pairs).join(" and ")).filter(|pairs| !pairs.is_empty());
            [
                ("the player's hash", plan.hash.clone()),
                (ENGINE_SOURCE, plan.source.clone().unwrap_or("none".into())),
                ("what it starts with", launch.unwrap_or("nothing".into())),
                ("the limit", limits),
                ("--ignore-speed", if plan.charges_speed { "not given" } else { "given" }.into()),
                ("--pair", pairs.unwrap_or("not given".into())),
            ]
        };
        let changed = flags(self).into_iter().zip(flags(later)).filter(|(then, now)| then != now);
        let mut all = Vec::from_iter(
            changed.map(|((flag, then), (_, now))| format!("{flag} was {then}, and is now {now}")),
        );
        if self.book_hash != later.book_hash {
            all.push(format!(
                "--book gave other openings: {} then, and {} now",
                self.book, later.book
            ));
        }
        all.extend(
            self.rows_beyond(later).map(|names| format!("these rows are left out now: {names}")),
        );
        all.extend(later.rows_beyond(self).map(|names| format!("these rows are new: {names}")));
        if all.is_empty() && self.rows != later.rows {
            all.push("the same rows are chosen in another order, or by other flags".into());
        }
        all
    }

    /// The names of the changes that `other` lacks, if there are any.
    fn rows_beyond(&self, other: &Self) -> Option<String> {
        let is_own = |row: &&Row| {
            row.role != RowRole::NodeDoubling
                && other.rows.iter().all(|known| known.name != row.name)
        };
        let mut names = self.rows.iter().filter(is_own).map(|row| row.name.as_str());
        let listed = Vec::from_iter(names.by_ref().take(MAX_LISTED)).join(", ");
        match names.count() {
            0 => (!listed.is_empty()).then_some(listed),
            more => Some(format!("{listed} and {more} more")),
        }
    }

    /// `is_withdrawn` says which rows get no more games.
    pub(super) fn layout(&self, is_withdrawn: impl Fn(usize) -> bool) -> Layout {
        let rows = self.played();
        let traits = |(index, row): (usize, &Row)| RowTraits {
            is_withdrawn: is_withdrawn(index),
            family: rows
                .iter()
                .position(|other| other.family == row.family && other.role != RowRole::Placebo),
            conflicts: row.conflicts.clone(),
        };
        Layout {
            rows: rows.iter().enumerate().map(traits).collect(),
            interactions: self.interactions.clone(),
        }
    }
}

fn integers<T: TryFrom<i64>>(array: &Value) -> Option<Vec<T>> {
    array.as_array()?.iter().map(|item| item.as_integer()?.try_into().ok()).collect()
}
