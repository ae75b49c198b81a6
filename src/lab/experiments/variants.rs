//! The variants of a personality: each switch changed in turn, or a grid of chosen values.
//!
//! The benches include this file by path, so it uses nothing but the library.

use std::collections::HashMap;

use darkswitch::personality::{Group, Key, Kind, Modifier, Settings, TABLE, Value};

const MAX_SWEPT_KEYS: usize = 4;
const MAX_GRID: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Off,
    On,
    Choice,
    Boolean,
    Step,
    /// A point of a grid.
    Sweep,
}

impl ChangeKind {
    pub const DERIVED: [Self; 5] = [Self::Off, Self::On, Self::Choice, Self::Boolean, Self::Step];

    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::On => "on",
            Self::Choice => "choice",
            Self::Boolean => "boolean",
            Self::Step => "step",
            Self::Sweep => "sweep",
        }
    }
}

#[derive(Clone, Debug)]
pub struct PlayerVariant {
    pub change: ChangeKind,
    pub overrides: Vec<(&'static Key, String)>,
    pub settings: Settings,
}

impl PlayerVariant {
    /// `null_move off`, `tt.probes=3`.
    pub fn label(&self) -> String {
        label(&self.overrides)
    }

    /// Whether it changes this key, or a key of this table.
    pub fn touches(&self, name: &str) -> bool {
        self.overrides.iter().any(|(key, _)| key.name == name || key.group().name == name)
    }

    /// Whether all that differs from `base` carries one of `modifiers`.
    pub fn differs_only_in(&self, base: &Settings, modifiers: &[Modifier]) -> bool {
        let marked = |key: &Key| modifiers.iter().any(|&modifier| key.has(modifier));
        base.diff(&self.settings).iter().all(|difference| marked(difference.key))
    }

    /// The heuristics that go off with the change because they depend on it.
    pub fn dependents(&self, base: &Settings) -> Vec<&'static str> {
        let is_named =
            |group: &Group| self.overrides.iter().any(|(key, _)| Some(*key) == group.switch());
        let lost = TABLE.iter().filter(|group| base.is_on(group) && !self.settings.is_on(group));
        lost.filter(|group| !is_named(group)).map(|group| group.name).collect()
    }
}

pub fn label(overrides: &[(&Key, String)]) -> String {
    let part = |(key, value): &(&Key, String)| match value.as_str() {
        "true" if key.is_switch() => format!("{} on", key.group().name),
        "false" if key.is_switch() => format!("{} off", key.group().name),
        _ => format!("{}={value}", key.name),
    };
    overrides.iter().map(part).collect::<Vec<_>>().join(", ")
}

/// Every single change that the switch table deems informative, in the table's order.
pub fn each_switch(base: &Settings) -> Vec<PlayerVariant> {
    let keys = Key::all().filter(|key| !key.has(Modifier::NotAblated));
    let variants = keys.filter(|key| base.why_idle(key).is_none()).flat_map(|key| {
        let (change, values) = alternatives(key, &base.value(key));
        // A step may leave the key's range, or cross the other end of its band.
        values.into_iter().filter_map(move |value| {
            let settings = base.with_overrides(&[(key.name, &value)]).ok()?;
            Some(PlayerVariant { change, overrides: vec![(key, value)], settings })
        })
    });
    variants.filter(|variant| variant.settings.hash() != base.hash()).collect()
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

/// One key of a sweep, and the values that it takes.
#[derive(Clone, Debug)]
pub struct SweptKey {
    pub key: &'static Key,
    pub values: Vec<String>,
}

impl SweptKey {
    /// Reads `table.key=A,B,C`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (name, list) = text.split_once('=').ok_or("expected KEY=A,B,C")?;
        let name = name.trim();
        let mut values = Vec::new();
        for value in list.split(',').map(|value| value.trim().to_owned()) {
            Settings::default().set(name, &value).map_err(|error| error.to_string())?;
            if values.contains(&value) {
                return Err(format!("{value} is given twice"));
            } else if values.len() == MAX_GRID {
                return Err(format!("there are more than {MAX_GRID} values"));
            }
            values.push(value);
        }
        let key = Key::find(name).ok_or("there is no such key")?;
        if key.name == "search.rules" {
            return Err("engines of different games cannot be compared".into());
        }
        Ok(Self { key, values })
    }
}

/// Every combination of the keys' values; the last key varies fastest.
pub fn grid(base: &Settings, sweep: &[SweptKey]) -> Result<Vec<PlayerVariant>, String> {
    if sweep.len() > MAX_SWEPT_KEYS {
        return Err(format!("at most {MAX_SWEPT_KEYS} keys can vary at once"));
    } else if sweep.iter().map(|swept| swept.values.len()).product::<usize>() > MAX_GRID {
        return Err(format!("the grid has more than {MAX_GRID} points"));
    }
    for (index, SweptKey { key, .. }) in sweep.iter().enumerate() {
        if sweep[..index].iter().any(|earlier| earlier.key == *key) {
            return Err(format!("{} is varied twice", key.name));
        }
    }
    let mut points = vec![Vec::new()];
    for SweptKey { key, values } in sweep {
        let extend = |point: Vec<_>| {
            values.iter().map(move |value| [point.clone(), vec![(*key, value.clone())]].concat())
        };
        points = points.into_iter().flat_map(extend).collect();
    }
    let mut variants = Vec::new();
    let mut named = HashMap::from([(base.hash().0, base.clone())]);
    for overrides in points {
        let settings = at_point(base, &overrides)?;
        // Equal engines take one name, and so share a binary.
        let settings = named.entry(settings.hash().0).or_insert(settings).clone();
        variants.push(PlayerVariant { change: ChangeKind::Sweep, overrides, settings });
    }
    for SweptKey { key, .. } in sweep {
        let reasons = variants.iter().map(|variant| variant.settings.why_idle(key));
        if let Some([reason, ..]) = reasons.collect::<Option<Vec<_>>>().as_deref() {
            return Err(format!("varying {} has no effect: {reason}", key.name));
        }
    }
    Ok(variants)
}

/// One key may leave another idle, as a heuristic that is off does its margin. That is no
/// mistake in a grid, so the idle overrides are left out.
fn at_point(base: &Settings, overrides: &[(&'static Key, String)]) -> Result<Settings, String> {
    let without = |left_out: usize| {
        let parts = overrides.iter().enumerate();
        let (kept, dropped): (Vec<_>, Vec<_>) = parts.partition(|(at, _)| left_out >> at & 1 == 0);
        let kept: Vec<_> = kept.iter().map(|(_, (key, value))| (key.name, value)).collect();
        let settings = base.with_overrides(&kept).map_err(|error| error.to_string())?;
        let all_idle = dropped.iter().all(|(_, (key, _))| settings.why_idle(key).is_some());
        if all_idle { Ok(settings) } else { Err(String::new()) }
    };
    let fewer = || (1..1 << overrides.len()).find_map(|left_out| without(left_out).ok());
    without(0).or_else(|error| fewer().ok_or(error))
}
