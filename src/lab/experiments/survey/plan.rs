//! What a survey measures, as `survey.toml` holds it. The file describes itself, so the results
//! can be read whatever has become of the switch table since.

use std::path::Path;

use darkswitch::personality::toml::Value;

use super::model::{Layout, RowIndex, RowTraits};
use super::speeds::Speeds;
use crate::lab::games::Shard;
use crate::lab::store::{ENGINE_SOURCE, Fields, Identity, Kind, Record};

/// The yardstick's player has this many times the nodes.
pub const YARDSTICK_FACTOR: f64 = 2.0;

/// How a row gets its figure, if it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Played,
    /// Is played, and changes nothing.
    Placebo,
    /// Is played, and only gets more nodes. It says what speed is worth.
    Yardstick,
    /// Changes only the speed, so its worth follows from the yardstick.
    Speed,
    IgnoredSpeed,
    Structural,
    Clock,
    Powerless,
}

const ROLES: [(Role, &str); 8] = [
    (Role::Played, "played"),
    (Role::Placebo, "placebo"),
    (Role::Yardstick, "yardstick"),
    (Role::Speed, "speed"),
    (Role::IgnoredSpeed, "ignored-speed"),
    (Role::Structural, "structural"),
    (Role::Clock, "clock"),
    (Role::Powerless, "powerless"),
];

impl Role {
    pub fn name(self) -> &'static str {
        ROLES[self as usize].1
    }

    pub fn is_in_games(self) -> bool {
        matches!(self, Self::Played | Self::Placebo | Self::Yardstick)
    }

    /// Why the survey's own games give the row no figure.
    pub fn why_unmeasured(self) -> Option<&'static str> {
        match self {
            Self::Played | Self::Placebo | Self::Yardstick | Self::Speed => None,
            Self::IgnoredSpeed => Some("changes only the speed, which is ignored"),
            Self::Structural => Some("the live twin cannot vary it; --direct plays it"),
            Self::Clock => Some("acts only on a clock; --direct plays it"),
            Self::Powerless => Some("it cannot act in this personality"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// As `ablate` names it: `aspiration off`, `tt.probes=3`.
    pub name: String,
    pub role: Role,
    pub change: String,
    pub key: String,
    pub value: String,
    /// For a number, the base's value and the row's.
    pub numbers: Option<[i32; 2]>,
    pub family: String,
    pub conflicts: Vec<RowIndex>,
    /// The heuristics that go off with it.
    pub includes: Vec<String>,
}

impl Row {
    pub fn placebo(number: usize) -> Self {
        Self::check(format!("placebo {number}"), Role::Placebo, "")
    }

    pub fn yardstick() -> Self {
        Self::check("twice the nodes".to_owned(), Role::Yardstick, "The limit")
    }

    fn check(name: String, role: Role, family: &str) -> Self {
        let (change, family) = (role.name().to_owned(), family.to_owned());
        let (key, value, conflicts, includes) = Default::default();
        Self { name, role, change, key, value, numbers: None, family, conflicts, includes }
    }

    fn record(&self) -> Record {
        let Self { name, role, change, key, value, numbers, family, conflicts, includes } = self;
        Record::default()
            .text("name", name)
            .text("role", role.name())
            .text("change", change)
            .text("key", key)
            .text("value", value)
            .numbers("numbers", numbers.as_ref().map_or(&[][..], |numbers| numbers))
            .text("family", family)
            .numbers("conflicts", conflicts)
            .texts("includes", includes)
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
            includes: fields.texts("includes")?,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub player: String,
    /// Of the personality's settings, and of the engine's source.
    pub hash: String,
    pub source: String,
    /// The limits, from the least.
    pub nodes: Vec<u64>,
    pub seed: u64,
    pub book: String,
    pub book_hash: String,
    pub charges_speed: bool,
    pub shard: Option<Shard>,
    /// Those that are in the games come first.
    pub rows: Vec<Row>,
    pub interactions: Vec<[RowIndex; 2]>,
}

impl Plan {
    /// The indices of the rows that need a speed and have none.
    pub fn untimed(&self, speeds: &Speeds) -> impl Iterator<Item = usize> {
        let is_timed =
            |row: &Row| self.charges_speed && matches!(row.role, Role::Played | Role::Speed);
        let lacks = move |row: &Row| is_timed(row) && !speeds.contains_key(&row.name);
        (0..self.rows.len()).filter(move |&row| lacks(&self.rows[row]))
    }

    pub fn identity(&self) -> Result<Identity, String> {
        let Self {
            player,
            hash,
            source,
            nodes,
            seed,
            book,
            book_hash,
            charges_speed,
            shard,
            rows,
            interactions,
        } = self;
        let record = Record::default()
            .text("player", player)
            .text("hash", hash)
            .text(ENGINE_SOURCE, source)
            .numbers("nodes", nodes)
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
            source: fields.text(ENGINE_SOURCE)?,
            nodes: integers(fields.0.get("nodes")?)?,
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
        !self.nodes.is_empty()
            && self.rows[played.len()..].iter().all(|row| !row.role.is_in_games())
            && named.all(|&row| usize::from(row) < played.len())
    }

    pub fn mean_nodes(&self) -> u64 {
        self.nodes.iter().sum::<u64>() / self.nodes.len() as u64
    }

    /// The rows that are in the games.
    pub fn played(&self) -> &[Row] {
        &self.rows[..self.rows.iter().take_while(|row| row.role.is_in_games()).count()]
    }

    /// What keeps the games of the two from being fitted together.
    pub fn mismatch(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.hash != other.hash, "the personality"),
            (self.source != other.source, "the engine's source"),
            (self.nodes != other.nodes, "--nodes"),
            (self.book_hash != other.book_hash, "the openings"),
            (self.charges_speed != other.charges_speed, "--ignore-speed"),
            (self.rows != other.rows || self.interactions != other.interactions, "the rows"),
        ];
        differences.into_iter().find(|(differs, _)| *differs).map(|(_, what)| what)
    }

    pub(super) fn layout(&self) -> Layout {
        let rows = self.played();
        let traits = |row: &Row| RowTraits {
            family: rows.iter().position(|it| it.family == row.family && it.role != Role::Placebo),
            conflicts: row.conflicts.clone(),
        };
        Layout { rows: rows.iter().map(traits).collect(), interactions: self.interactions.clone() }
    }
}

fn integers<T: TryFrom<i64>>(array: &Value) -> Option<Vec<T>> {
    array.as_array()?.iter().map(|item| item.as_integer()?.try_into().ok()).collect()
}
