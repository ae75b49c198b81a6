//! What one personality has and another lacks, as steps that can be taken.

use darkswitch::personality::{Group, Key, Modifier, Settings, TABLE, Value};

/// The tables of evaluation that are declared in the families of the search.
const EVALUATION_TABLES: [&str; 3] = ["eval", "network", "recognizers"];
/// A table of each family that is all evaluation.
const EVALUATION_FAMILIES: [&str; 2] = ["mobility", "style"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Only {
    Search,
    Eval,
}

impl Only {
    pub fn name(self) -> &'static str {
        ["search", "eval"][self as usize]
    }

    fn of(group: &Group) -> Self {
        let is_kin = |name| Group::find(name).is_some_and(|kin| kin.family == group.family);
        let is_eval =
            EVALUATION_TABLES.contains(&group.name) || EVALUATION_FAMILIES.into_iter().any(is_kin);
        if is_eval { Self::Eval } else { Self::Search }
    }
}

/// The least difference that a step can take up: a heuristic, or one key of a table that only chooses.
#[derive(Clone, Debug)]
pub struct Change {
    /// `null_move`, `mvv_lva off`, `killers.slots=1`, `tt values`.
    pub name: String,
    pub group: &'static Group,
    /// The keys that differ.
    pub keys: Vec<&'static Key>,
}

/// A step that could come next.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub name: String,
    /// What it is named for, and before that whatever this cannot act without.
    pub changes: Vec<Change>,
    /// The personality after the step.
    pub settings: Settings,
}

/// Where a road leads, and what its games can show.
#[derive(Clone)]
pub struct Destination {
    pub settings: Settings,
    pub only: Option<Only>,
    pub has_clock: bool,
    /// Whether a faster player searches more.
    pub counts_speed: bool,
}

impl Destination {
    /// The changes from `here`, of the kind that is asked for, in the table's order.
    fn differences(&self, here: &Settings) -> Vec<Change> {
        let mut differences = here.diff(&self.settings);
        // A key with no effect at the destination goes away with whatever it depends on.
        differences.retain(|difference| difference.right.is_some());
        let groups = TABLE.iter().filter(|group| self.only.is_none_or(|it| it == Only::of(group)));
        let changes_of = |group: &'static Group| {
            let keys = differences.iter().map(|difference| difference.key);
            let keys = Vec::from_iter(keys.filter(|key| key.group().name == group.name));
            let together = if group.switch().is_some() { keys.len().max(1) } else { 1 };
            let change = |keys: &[&'static Key]| Change {
                name: self.name_of(group, keys),
                group,
                keys: keys.to_vec(),
            };
            Vec::from_iter(keys.chunks(together).map(change))
        };
        groups.flat_map(changes_of).collect()
    }

    fn name_of(&self, group: &Group, keys: &[&Key]) -> String {
        match (keys, self.settings.value(keys[0])) {
            ([key, ..], Value::Bool(true)) if key.is_switch() => group.name.to_owned(),
            ([key, ..], _) if key.is_switch() => format!("{} off", group.name),
            ([key], Value::File(_)) => key.name.to_owned(),
            ([key], value) => format!("{}={value}", key.name),
            _ => format!("{} values", group.name),
        }
    }

    /// Whether the road's games could tell the change from none. Books, tablebases and levels wait
    /// for a UCI option, and storage is too slight to be worth a twin of its own.
    fn can_show(&self, Change { group, keys, .. }: &Change) -> bool {
        let waits =
            group.modifiers.contains(&Modifier::NotAblated) && Only::of(group) == Only::Search;
        let shows = |key: &&Key| {
            let is_speed = key.has(Modifier::SpeedOnly);
            (!is_speed || self.counts_speed && !key.is_structural())
                && (self.has_clock || !key.has(Modifier::ClockOnly))
        };
        !waits && keys.iter().any(shows)
    }

    /// The changes from `here` that games can show, and those that they cannot.
    pub fn changes(&self, here: &Settings) -> (Vec<Change>, Vec<Change>) {
        self.differences(here).into_iter().partition(|change| self.can_show(change))
    }

    /// A candidate for each change that can act.
    pub fn singles(&self, here: &Settings) -> Vec<Candidate> {
        let (changes, _) = self.changes(here);
        changes.iter().filter_map(|change| self.bundle(here, &changes, &[change])).collect()
    }

    /// A candidate for each family of `singles`.
    pub fn families(&self, here: &Settings, singles: &[Candidate]) -> Vec<Candidate> {
        let (changes, _) = self.changes(here);
        let own = Vec::from_iter(singles.iter().filter_map(|single| single.changes.last()));
        let family = |members: &[&Change]| {
            let bundle = self.bundle(here, &changes, members)?;
            let name = if members.len() > 1 { members[0].group.family.into() } else { bundle.name };
            Some(Candidate { name, ..bundle })
        };
        own.chunk_by(|one, next| one.group.family == next.group.family).filter_map(family).collect()
    }

    /// `wanted`, with as few of the other `changes` as let all of them act.
    pub fn bundle(
        &self,
        here: &Settings,
        changes: &[Change],
        wanted: &[&Change],
    ) -> Option<Candidate> {
        let acting = |needed: &[&Change]| {
            let all = || needed.iter().chain(wanted).copied();
            let settings = self.apply(here, all())?;
            wanted.iter().all(|change| self.acts(change, &settings)).then_some(settings)
        };
        let mut needed = Vec::new();
        if acting(&needed).is_none() {
            let is_other = |change: &&Change| wanted.iter().all(|it| it.name != change.name);
            needed = changes.iter().filter(is_other).collect();
            acting(&needed)?;
            // Of two changes that would each do, the table's earlier is the more basic, and stays.
            for index in (0..needed.len()).rev() {
                let spared = needed.remove(index);
                if acting(&needed).is_none() {
                    needed.insert(index, spared);
                }
            }
        }
        let settings = acting(&needed)?;
        let changes = Vec::from_iter(needed.iter().chain(wanted).copied().cloned());
        let name = Vec::from_iter(changes.iter().map(|change| &change.name[..])).join(" + ");
        Some(Candidate { name, changes, settings })
    }

    /// `None` if the changes do not make an engine, as `eval.kind=network` alone does not.
    pub fn apply<'a>(
        &self,
        here: &Settings,
        changes: impl IntoIterator<Item = &'a Change>,
    ) -> Option<Settings> {
        let keys = Vec::from_iter(changes.into_iter().flat_map(|change| &change.keys).copied());
        here.taking(&self.settings, &keys).ok()
    }

    fn acts(&self, Change { group, keys, .. }: &Change, settings: &Settings) -> bool {
        let has_power = |settings: &Settings| settings.why_powerless(group).is_none();
        keys.iter().all(|key| settings.shown(key) == self.settings.shown(key))
            && (has_power(settings) || !has_power(&self.settings))
    }
}
