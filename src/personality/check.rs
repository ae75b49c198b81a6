//! Checks a written table, key or value against the switch table, and says what would be right.

use std::fmt::Display;
use std::sync::Arc;

use super::error::{excerpt, nearest};
use super::settings::NETWORK;
use super::shipped::{Location, ShippedFiles};
use super::{
    Attachment, Group, Key, Kind, KingBuckets, Settings, TABLE, Value, network, toml, weights,
};

pub(super) fn group(name: &str) -> Result<&'static Group, String> {
    Group::find(name).ok_or_else(|| {
        let near = nearest(name, TABLE.iter().map(|group| group.name)).unwrap_or_default();
        format!("unknown table `{}`; did you mean `{near}`?", excerpt(name))
    })
}

pub(super) fn key(group: &Group, name: &str) -> Result<&'static Key, String> {
    group.keys.iter().find(|key| key.short_name() == name).ok_or_else(|| {
        let names = || group.keys.iter().map(Key::short_name);
        let advice = match name {
            "enabled" => "this table only chooses, and is never off.".to_owned(),
            "description" | "extends" => "it belongs above the first table.".to_owned(),
            _ => format!("did you mean `{}`?", nearest(name, names()).unwrap_or_default()),
        };
        let keys = names().collect::<Vec<_>>().join(", ");
        format!("unknown key `{}` in [{}]; {advice} Its keys: {keys}", excerpt(name), group.name)
    })
}

/// The key that is spelt `table.key`.
pub(super) fn dotted_key(name: &str) -> Result<&'static Key, String> {
    match name.split_once('.') {
        Some((table, name)) => key(group(table)?, name),
        None => {
            let near = nearest(name, Key::all().map(|key| key.name)).unwrap_or_default();
            Err(format!("`{}` is not of the form table.key; did you mean `{near}`?", excerpt(name)))
        }
    }
}

/// The value that `written` gives `key`, in the file at `location`.
pub(super) fn value(
    key: &Key,
    written: &toml::Value,
    location: &Location,
    shipped: ShippedFiles,
) -> Result<Value, String> {
    let refuse = |found: &str| format!("{} must be {}, not {found}", key.name, key.kind);
    match (key.kind, written) {
        (Kind::Bool, toml::Value::Boolean(value)) => Ok(Value::Bool(*value)),
        (Kind::Int { min, max }, toml::Value::Integer(number)) => {
            let valid = i32::try_from(*number).ok().filter(|number| (min..=max).contains(number));
            valid.map(Value::Int).ok_or_else(|| refuse(&number.to_string()))
        }
        (Kind::Choice(names), toml::Value::String(text)) => {
            match nearest(text, names.iter().copied()).unwrap_or_default() {
                name if name == text => Ok(Value::Name(name)),
                near => Err(refuse(&format!("`{}`; did you mean `{near}`?", excerpt(text)))),
            }
        }
        (Kind::Path, toml::Value::String(path)) if path.is_empty() => Ok(Value::File(None)),
        (Kind::Path, toml::Value::String(path)) => {
            Ok(Value::File(Some(Arc::new(file(key, path, location, shipped)?))))
        }
        (Kind::KingBuckets, toml::Value::String(text)) => match KingBuckets::parse(text) {
            Ok(layout) => Ok(Value::Name(layout.to_string().leak())),
            Err(why) => Err(format!("{} is no layout: {why}", key.name)),
        },
        (_, toml::Value::String(text)) => Err(refuse(&format!("the text `{}`", excerpt(text)))),
        _ => Err(refuse(written.type_name())),
    }
}

/// The value that `text` gives `key` on a command line, where quotes are optional.
pub(super) fn typed_value(key: &Key, text: &str, shipped: ShippedFiles) -> Result<Value, String> {
    let as_toml = toml::parse(format!("value = {text}")).ok().filter(|_| !text.contains('\n'));
    let wants_text = matches!(key.kind, Kind::Choice(_) | Kind::Path | Kind::KingBuckets);
    let written = as_toml.and_then(|table| table.get("value").cloned());
    let written = written.filter(|value| !wants_text || value.as_str().is_some());
    let written = written.unwrap_or_else(|| toml::Value::String(text.to_owned()));
    value(key, &written, &Location::text(), shipped)
}

fn file(
    key: &Key,
    path: &str,
    named_in: &Location,
    shipped: ShippedFiles,
) -> Result<Attachment, String> {
    let location = named_in.neighbour(path);
    let bytes = shipped.read(&location).map_err(|error| match shipped.get(path) {
        Some(_) => format!("{error}; for the shipped file, write \"shipped:{path}\""),
        None => error,
    })?;
    if key.name == NETWORK {
        // Whether it has the right shape shows only when every key is known.
        if bytes.len() > network::MAX_BYTES {
            return Err(format!(
                "{location} is over the limit of {} MiB",
                network::MAX_BYTES >> 20
            ));
        }
        return Ok(Attachment::new(location.canonical(), &bytes));
    }
    Ok(Attachment::new(location.canonical(), weights_text(&location, &bytes)?.as_bytes()))
}

/// The checked text of the weights file at `place`, as it is hashed.
pub(super) fn weights_text(place: impl Display, bytes: &[u8]) -> Result<String, String> {
    let refuse = |line, message: &str| format!("{place}:{line}: {message}");
    let text = toml::decode(bytes).map_err(|error| refuse(error.line, &error.message))?;
    // A checkout with other line endings must give the same hash.
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    weights::parse(&text).map_err(|error| refuse(error.line, &error.message))?;
    Ok(text)
}

/// Refuses a band of depths that `key` is an end of and that holds no depth.
pub(super) fn band(settings: &Settings, key: &Key) -> Result<(), String> {
    let table = key.group().name;
    let end = |name| Key::find(&format!("{table}.{name}")).map(|key| settings.written(key));
    match (key.short_name(), end("min_depth"), end("max_depth")) {
        ("min_depth" | "max_depth", Some(Value::Int(min)), Some(Value::Int(max))) if min > max => {
            Err(format!("{table}.min_depth ({min}) is above {table}.max_depth ({max})"))
        }
        _ => Ok(()),
    }
}
