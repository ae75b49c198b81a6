//! A resolved personality: what was written, and what of that has an effect.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::error::one_line;
use super::{
    Attachment, Condition, Fingerprint, Group, Key, Modifier, Personality, ShippedFiles, TABLE,
    Value, Values, network, pinned,
};

pub(super) const WEIGHTS: &str = "eval.weights";
pub(super) const NETWORK: &str = "network.file";
pub(super) const KING_BUCKETS: &str = "network.king_buckets";

/// A named set of values for every key. The default has every heuristic off.
///
/// A key that can have no effect reads as its default, and a heuristic whose need is unmet as off.
/// What was written is remembered, and counts again once the obstacle is gone.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(super) name: String,
    pub(super) description: String,
    pub(super) written: BTreeMap<&'static str, Value>,
    /// What `shipped:` means in a path that is set later.
    pub(super) shipped: ShippedFiles,
    /// The keys of the network's shape that were written for a network which another has replaced.
    pub(super) inherited_shape: Vec<&'static str>,
    /// The shipped file whose pinned evaluation was inherited, if today's is another.
    pub(super) pinned_from: Option<String>,
}

impl Settings {
    pub fn from_values(values: &Values) -> Self {
        let mut written = BTreeMap::new();
        values.write(&mut |name, value| drop(written.insert(name, value)));
        Self { name: "custom".to_owned(), written, ..Self::default() }
    }

    /// The settings that a personality was made from.
    pub fn of(personality: &impl Personality) -> Self {
        let mut settings = Self::from_values(&Values::of(personality)).named(personality.name());
        let files = [
            (
                WEIGHTS,
                personality.weights().map(|text| Attachment::new("".into(), text.as_bytes())),
            ),
            (
                NETWORK,
                personality.network_file().map(|bytes| Attachment { path: "".into(), bytes }),
            ),
        ];
        for (key, file) in files {
            let embedded = |file| Arc::new(Attachment { path: "<embedded>".into(), ..file });
            settings.written.insert(key, Value::File(file.map(embedded)));
        }
        settings.written.insert(KING_BUCKETS, Value::Name(personality.king_buckets()));
        settings
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn description(&self) -> &str {
        &self.description
    }

    #[must_use]
    pub fn named(self, name: impl AsRef<str>) -> Self {
        Self { name: one_line(name.as_ref()), ..self }
    }

    #[must_use]
    pub fn described(self, description: String) -> Self {
        Self { description, ..self }
    }

    /// The value that the search sees for `table.key`, if there is such a key.
    pub fn get(&self, name: &str) -> Option<Value> {
        Key::find(name).map(|key| self.value(key))
    }

    /// The value that the search sees.
    pub fn value(&self, key: &Key) -> Value {
        match self.written.get(key.name) {
            Some(value) if *value != key.default && self.why_idle(key).is_none() => value.clone(),
            _ => key.default.clone(),
        }
    }

    pub fn values(&self) -> Values {
        Values::read(&|name| self.get(name).expect("every field is a key of the table"))
    }

    /// The text of the file named by `eval.weights`.
    pub fn weights(&self) -> Option<&str> {
        str::from_utf8(self.file(WEIGHTS)?.bytes).ok()
    }

    /// The bytes of the file named by `network.file`.
    pub fn network_file(&self) -> Option<&'static [u8]> {
        Some(self.file(NETWORK)?.bytes)
    }

    /// The value of `network.king_buckets`.
    pub fn king_buckets(&self) -> &'static str {
        if let Some(Value::Name(layout)) = self.get(KING_BUCKETS) { layout } else { "" }
    }

    pub(super) fn file(&self, name: &str) -> Option<Arc<Attachment>> {
        if let Value::File(file) = self.get(name)? { file } else { None }
    }

    /// Identifies the engine that these settings make. Names, order and keys at their defaults do
    /// not count, so a release that adds keys changes no hash.
    pub fn hash(&self) -> Fingerprint {
        let keys = self.written.keys().filter_map(|name| Key::find(name));
        keys.fold(Fingerprint::EMPTY, |hash, key| match self.value(key) {
            value if value == key.default => hash,
            Value::File(Some(file)) => hash.with(key.name).with(file.bytes),
            value => hash.with(key.name).with(value.to_string()),
        })
    }

    pub fn is_on(&self, group: &Group) -> bool {
        self.is_wanted(group) && self.obstacle(group).is_none()
    }

    /// Why changing `key` would have no effect; `None` if it would have one.
    pub fn why_idle(&self, key: &Key) -> Option<String> {
        let group = key.group();
        if let Some(obstacle) = self.obstacle(group) {
            Some(format!("{} {obstacle}", group.name))
        } else if !key.is_switch() && !self.is_wanted(group) {
            Some(format!("{} is off", group.name))
        } else {
            self.unmet(key.modifiers).map(|unmet| format!("{} {unmet}", key.name))
        }
    }

    /// One sentence for each heuristic that was asked for but is off or cannot act, and for each
    /// part of the evaluation that is inherited where that may not be expected.
    pub fn notes(&self) -> Vec<String> {
        let note = |group: &Group| match self.obstacle(group) {
            Some(obstacle) => Some(format!("{} is off: it {obstacle}", group.name)),
            None => Some(format!("{} cannot act: {}", group.name, self.why_powerless(group)?)),
        };
        let idle = TABLE.iter().filter(|group| self.is_wanted(group)).filter_map(note);
        idle.chain(pinned::note(self)).chain(network::note(self)).collect()
    }

    /// Why a heuristic that is on can never apply. Such a heuristic stays on all the same, since
    /// it counts in the hashes that users have stored.
    pub fn why_powerless(&self, group: &Group) -> Option<String> {
        let holds = |setting: &&str| {
            let (name, value) = setting.split_once('=').expect("spelt table.key=value");
            self.get(name).is_some_and(|actual| actual.to_string() == value)
        };
        group.modifiers.iter().filter(|_| self.is_on(group)).find_map(|modifier| match *modifier {
            Modifier::Serves(input) if !self.values().inputs().contains(input) => {
                Some(format!("it serves {}, and none of them is on", input.users().join(", ")))
            }
            Modifier::ActsWith(settings) if !settings.iter().any(holds) => {
                Some(format!("it needs {}", settings.join(" or ")))
            }
            Modifier::Needs { table, unless } if !self.is_excused(unless) => {
                let own = self.band(group.name);
                let other = self.band(table);
                let is_apart = own.start() > other.end() || own.end() < other.start();
                is_apart.then(|| format!("{table} applies at none of its depths"))
            }
            _ => None,
        })
    }

    /// The depths at which a heuristic applies.
    fn band(&self, table: &str) -> RangeInclusive<i32> {
        let end = |key| match self.get(&format!("{table}.{key}")) {
            Some(Value::Int(depth)) => Some(depth),
            _ => None,
        };
        end("min_depth").unwrap_or(1)..=end("max_depth").or(end("depth")).unwrap_or(i32::MAX)
    }

    /// The exception may be a key of the group itself, so it is judged as written.
    fn is_excused(&self, unless: Option<Condition>) -> bool {
        unless.is_some_and(|condition| {
            Key::find(condition.key).is_some_and(|key| accepts(condition, self.written(key)))
        })
    }

    pub(super) fn written(&self, key: &'static Key) -> &Value {
        self.written.get(key.name).unwrap_or(&key.default)
    }

    /// Gives keys the values that one file, or one list of overrides, has for them.
    pub(super) fn write(&mut self, values: &[(&'static Key, Value)]) {
        for (key, value) in values {
            let earlier = self.written.insert(key.name, value.clone());
            if key.name == NETWORK && earlier.is_some_and(|old| old != key.default && old != *value)
            {
                let is_written = |name: &&str| self.written.contains_key(name);
                self.inherited_shape = network::SHAPE_KEYS.into_iter().filter(is_written).collect();
            }
        }
        self.inherited_shape.retain(|name| values.iter().all(|(key, _)| key.name != *name));
    }

    pub(super) fn is_wanted(&self, group: &Group) -> bool {
        group.switch().is_none_or(|switch| *self.written(switch) == Value::Bool(true))
    }

    /// What keeps `group` off, whatever its `enabled` says.
    fn obstacle(&self, group: &Group) -> Option<String> {
        self.unmet(group.modifiers)
    }

    fn unmet(&self, modifiers: &[Modifier]) -> Option<String> {
        modifiers.iter().find_map(|modifier| match *modifier {
            Modifier::When(condition) => {
                let value = self.get(condition.key)?;
                (!accepts(condition, &value)).then(|| format!("applies only when {condition}"))
            }
            Modifier::Needs { table, unless } => {
                let met = self.is_excused(unless) || self.is_on(Group::find(table)?);
                (!met).then(|| format!("needs {table}, which is off"))
            }
            _ => None,
        })
    }
}

fn accepts(condition: Condition, value: &Value) -> bool {
    condition.values.contains(&value.to_string().as_str())
}
