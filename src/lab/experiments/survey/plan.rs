//! What a survey measures, as `survey.toml` holds it. The file describes itself, so the results
//! can be read whatever has become of the switch table since.

use std::path::Path;

use darkswitch::personality::toml::{Table, Value, quote};

use super::model::{Layout, RowIndex, RowTraits};
use super::speeds::Speeds;
use crate::lab::experiments::tournament::Shard;
use crate::lab::store::{ENGINE_SOURCE, Identity, Kind};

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

    fn to_toml(&self) -> String {
        let [name, change, key, value, family] =
            [&self.name, &self.change, &self.key, &self.value, &self.family].map(|it| quote(it));
        format!(
            "\n[[rows]]\nname = {name}\nrole = \"{}\"\nchange = {change}\nkey = {key}\n\
             value = {value}\nnumbers = {:?}\nfamily = {family}\nconflicts = {:?}\nincludes = {:?}\n",
            self.role.name(),
            self.numbers.as_ref().map_or(&[][..], |numbers| numbers),
            self.conflicts,
            self.includes,
        )
    }

    fn from_toml(table: &Table) -> Option<Self> {
        let role = text(table, "role")?;
        Some(Self {
            name: text(table, "name")?,
            role: ROLES.iter().find(|(_, name)| *name == role)?.0,
            change: text(table, "change")?,
            key: text(table, "key")?,
            value: text(table, "value")?,
            numbers: integers(table.get("numbers")?)?.try_into().ok(),
            family: text(table, "family")?,
            conflicts: integers(table.get("conflicts")?)?,
            includes: each(table.get("includes")?, |name| Some(name.as_str()?.to_owned()))?,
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
        let Self { nodes, seed, charges_speed, interactions, .. } = self;
        let [player, hash, source, book, book_hash] =
            [&self.player, &self.hash, &self.source, &self.book, &self.book_hash]
                .map(|it| quote(it));
        let shard = self.shard.map(|it| format!("shard = \"{}/{}\"\n", it.index, it.count));
        let keys = format!(
            "player = {player}\nhash = {hash}\n{ENGINE_SOURCE} = {source}\nnodes = {nodes:?}\n\
             seed = \"{seed}\"\nbook = {book}\nopenings = {book_hash}\n\
             charges_speed = {charges_speed}\ninteractions = {interactions:?}\n{}{}",
            shard.unwrap_or_default(),
            self.rows.iter().map(Row::to_toml).collect::<String>(),
        );
        Identity::new(Kind::Survey, &keys)
    }

    pub fn read(folder: &Path) -> Result<Self, String> {
        let plan = Self::from_toml(Identity::read(folder, Kind::Survey)?.table());
        plan.filter(Self::is_consistent).ok_or_else(|| {
            format!("{} does not describe a survey", folder.join(Kind::Survey.file()).display())
        })
    }

    pub(super) fn from_toml(table: &Table) -> Option<Self> {
        Some(Self {
            player: text(table, "player")?,
            hash: text(table, "hash")?,
            source: text(table, ENGINE_SOURCE)?,
            nodes: integers(table.get("nodes")?)?,
            seed: text(table, "seed")?.parse().ok()?,
            book: text(table, "book")?,
            book_hash: text(table, "openings")?,
            charges_speed: matches!(table.get("charges_speed")?, Value::Boolean(true)),
            shard: text(table, "shard").and_then(|shard| shard.parse().ok()),
            rows: each(table.get("rows")?, |row| Row::from_toml(row.as_table()?))?,
            interactions: each(table.get("interactions")?, |it| integers(it)?.try_into().ok())?,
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

fn text(table: &Table, key: &str) -> Option<String> {
    Some(table.get(key)?.as_str()?.to_owned())
}

fn each<T>(array: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    let Value::Array(items) = array else { return None };
    items.iter().map(read).collect()
}

fn integers<T: TryFrom<i64>>(array: &Value) -> Option<Vec<T>> {
    each(array, |item| item.as_integer()?.try_into().ok())
}
