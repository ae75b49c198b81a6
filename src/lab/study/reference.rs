//! The switch table in words and in JSON.

use crate::lab::output::Json;
use darkswitch::personality::{Group, Key, Kind, Modifier};

/// The documentation, and a sentence for each modifier that matters to a user.
pub fn meaning(doc: &str, modifiers: &[Modifier]) -> String {
    let sentences = modifiers.iter().filter_map(|modifier| match modifier {
        Modifier::When(condition) => Some(format!(" Applies when {condition}.")),
        Modifier::Needs { table, unless: None } => Some(format!(" Needs {table}.")),
        Modifier::Needs { table, unless: Some(condition) } => {
            Some(format!(" Needs {table} unless {condition}."))
        }
        Modifier::Structural => Some(" Structural.".to_owned()),
        Modifier::SpeedOnly => Some(" Changes speed only.".to_owned()),
        Modifier::ClockOnly => Some(" Matters only with a clock.".to_owned()),
        Modifier::Serves(input) => {
            Some(format!(" Acts only with one of {}.", input.users().join(", ")))
        }
        Modifier::ActsWith(settings) => Some(format!(" Acts only with {}.", settings.join(" or "))),
        Modifier::Uses(_) | Modifier::Step(_) | Modifier::Tune(_) | Modifier::NotAblated => None,
    });
    doc.to_owned() + &sentences.collect::<String>()
}

pub fn group_json(group: &Group) -> Json {
    Json::object()
        .with("name", group.name)
        .with("description", meaning(&group.summary(), group.modifiers))
        .with("keys", Json::array(group.keys.iter().map(key_json)))
}

fn key_json(key: &Key) -> Json {
    let json = Json::object().with("name", key.name).with("default", key.default.clone());
    let json = match key.kind {
        Kind::Bool => json.with("type", "boolean"),
        Kind::Int { min, max } => json.with("type", "integer").with("min", min).with("max", max),
        Kind::Choice(names) => {
            json.with("type", "name").with("values", Json::array(names.iter().copied()))
        }
        Kind::Path => json.with("type", "path"),
        Kind::KingBuckets => json.with("type", "text"),
    };
    json.with("structural", key.is_structural())
        .with("description", meaning(key.doc, key.modifiers))
}
