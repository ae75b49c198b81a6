//! The single changes of a personality that its switch table deems informative.
//!
//! The benches include this file by path, so it uses nothing but the library.

use darkswitch::personality::{Key, Kind, Modifier, Settings, Value};

/// In games, a number moves by at least this share of itself, or they could not tell the difference.
pub const LEAST_STEP_PERCENT: i32 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Off,
    On,
    Choice,
    Boolean,
    Step,
    /// A point of a grid.
    Sweep,
    /// Several changes under one name.
    Group,
}

impl ChangeKind {
    pub const DERIVED: [Self; 5] = [Self::Off, Self::On, Self::Choice, Self::Boolean, Self::Step];

    pub fn name(self) -> &'static str {
        ["off", "on", "choice", "boolean", "step", "sweep", "group"][self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let mut all = Self::DERIVED.into_iter().chain([Self::Sweep, Self::Group]);
        all.find(|kind| kind.name() == name)
    }
}

pub struct Change {
    pub kind: ChangeKind,
    pub key: &'static Key,
    pub value: String,
    pub settings: Settings,
}

impl Change {
    /// `None` for a step that leaves the key's range, or crosses the other end of its band.
    fn new(base: &Settings, kind: ChangeKind, key: &'static Key, value: String) -> Option<Self> {
        let settings = base.with_overrides(&[(key.name, &value)]).ok()?;
        (settings.hash() != base.hash()).then_some(Self { kind, key, value, settings })
    }
}

/// Every single change, in the table's order. A number moves by one of its steps.
pub fn each_switch(base: &Settings) -> Vec<Change> {
    let keys = Key::all().filter(|key| !key.has(Modifier::NotAblated));
    let changes = keys.filter(|key| base.why_idle(key).is_none()).flat_map(|key| {
        let (kind, values) = alternatives(key, &base.value(key));
        values.into_iter().filter_map(move |value| Change::new(base, kind, key, value))
    });
    changes.collect()
}

/// As [`each_switch`], but margins and scales move further, and also go back to their defaults.
pub fn each_switch_widely(base: &Settings) -> Vec<Change> {
    let mut all = each_switch(base);
    all.retain(|change| change.key.tuning_step().is_none());
    for key in Key::all().filter(|key| base.why_idle(key).is_none()) {
        let (Some(step), Kind::Int { min, max }, Value::Int(now), Value::Int(default)) =
            (key.tuning_step(), key.kind, base.value(key), &key.default)
        else {
            continue;
        };
        let steps =
            (now.abs() * LEAST_STEP_PERCENT / 100 / step).max(if step == 1 { 1 } else { 2 });
        let step = steps * step;
        let mut values = vec![(now - step).max(min), (now + step).min(max)];
        values.extend(((default - now).abs() > step).then_some(default));
        let change = |value: &i32| Change::new(base, ChangeKind::Step, key, value.to_string());
        all.extend(values.iter().filter_map(change));
    }
    all.sort_by_key(|change| Key::all().position(|key| key == change.key));
    all
}

fn alternatives(key: &Key, current: &Value) -> (ChangeKind, Vec<String>) {
    match (key.kind, current) {
        (_, Value::Bool(true)) if key.is_switch() => (ChangeKind::Off, vec![false.to_string()]),
        (_, Value::Bool(false)) if key.is_switch() => (ChangeKind::On, vec![true.to_string()]),
        (_, Value::Bool(value)) => (ChangeKind::Boolean, vec![(!value).to_string()]),
        (Kind::Choice(names), _) => {
            (ChangeKind::Choice, names.iter().map(|&name| name.into()).collect())
        }
        (_, Value::Int(value)) => {
            let steps = key.step().into_iter().flat_map(|step| [value - step, value + step]);
            (ChangeKind::Step, steps.map(|value| value.to_string()).collect())
        }
        _ => (ChangeKind::Choice, Vec::new()),
    }
}
