//! The live twin's keys, as options and as parameters for a tuner.

use super::options::{Declaration, OptionEffect, OptionType};
use crate::personality::{Key, Kind, Settings, Value};

/// The customary final learning rate of SPSA.
pub const R_END: f64 = 0.002;

/// Keys that can change at run time and have no conventional option of their own.
pub fn changeable() -> impl Iterator<Item = &'static Key> {
    Key::all().filter(|key| {
        !key.is_compiled_in() && key.group().name != "book" && key.name != "random_choice.seed"
    })
}

/// The options that turn a twin which plays as `before` into `after`.
pub fn twin_options(
    before: &Settings,
    after: &Settings,
) -> impl Iterator<Item = (&'static str, String)> {
    let keys = changeable().filter(|key| before.value(key) != after.value(key));
    keys.map(|key| (key.name, after.value(key).to_string()))
}

pub fn declarations(settings: &Settings) -> Vec<Declaration> {
    let declare = |key: &'static Key| {
        let kind = match (key.kind, settings.value(key)) {
            (Kind::Bool, Value::Bool(default)) => OptionType::Check(default),
            (Kind::Int { min, max }, Value::Int(default)) => {
                OptionType::spin(default.into(), min.into()..=max.into())
            }
            (Kind::Choice(choices), Value::Name(default)) => OptionType::Combo { default, choices },
            _ => return None,
        };
        Some(Declaration { name: key.name, kind, effect: OptionEffect::Key })
    };
    changeable().filter_map(declare).collect()
}

/// `name, int, start, min, max, c_end, r_end` for each number that has an effect and a tuning step.
pub fn spsa(settings: &Settings) -> Vec<String> {
    let line = |key: &Key| {
        let Kind::Int { min, max } = key.kind else { return None };
        let c_end = f64::from(key.tuning_step()?) / 2.0;
        Some(format!("{}, int, {}, {min}, {max}, {c_end}, {R_END}", key.name, settings.value(key)))
    };
    changeable().filter(|key| settings.why_idle(key).is_none()).filter_map(line).collect()
}
