//! Settings as text, and the differences between two of them.

use super::error::one_line;
use super::toml::quote;
use super::{Group, Key, Settings, TABLE, Value};

/// A key on which two personalities differ. A side is `None` where the key has no effect.
#[derive(Debug, PartialEq)]
pub struct Difference {
    pub key: &'static Key,
    pub left: Option<Value>,
    pub right: Option<Value>,
}

impl Settings {
    /// Every key that counts, as a file that needs no other TOML and reads back to the same hash.
    pub fn to_toml(&self) -> String {
        let mut lines = vec![format!("# {} {}", one_line(self.name()), self.hash())];
        if !self.description().is_empty() {
            lines.push(format!("description = {}", quote(self.description())));
        }
        let (on, off): (Vec<&Group>, _) = TABLE.iter().partition(|group| self.is_on(group));
        for group in on.into_iter().chain(off) {
            lines.push(format!("\n[{}]", group.name));
            let pair =
                |key: &Key| Some(format!("{} = {}", key.short_name(), self.shown(key)?.to_toml()));
            lines.extend(group.keys.iter().filter_map(pair));
        }
        lines.join("\n") + "\n"
    }

    /// The value of a key that has an effect, or of any `enabled`.
    pub fn shown(&self, key: &Key) -> Option<Value> {
        (key.is_switch() || self.why_idle(key).is_none()).then(|| self.value(key))
    }

    /// In table order. It is empty exactly when the hashes are equal.
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        Key::all()
            .filter(|key| self.value(key) != other.value(key))
            .map(|key| Difference { key, left: self.shown(key), right: other.shown(key) })
            .collect()
    }
}

impl Value {
    pub fn to_toml(&self) -> String {
        match self {
            Value::Bool(_) | Value::Int(_) => self.to_string(),
            Value::Name(_) | Value::File(_) => quote(&self.to_string()),
        }
    }
}
