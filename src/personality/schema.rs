//! The switch table's description of itself: groups, keys, and the values that they can hold.

use std::fmt;
use std::sync::Arc;

use super::{Attachment, Input, TABLE};

/// A type that yields the plain values `T` of one group at compile time.
pub trait Setting<T> {
    const VALUE: T;
}

/// One TOML table: a heuristic, whose first key is `enabled`, or a set of choices.
#[derive(Debug)]
pub struct Group {
    pub name: &'static str,
    /// The name of its struct, and of its twin in `fixed`.
    pub type_name: &'static str,
    /// The title of the file that declares it.
    pub family: &'static str,
    /// The row's comment, with its line breaks.
    pub comment: &'static str,
    pub keys: &'static [Key],
    pub modifiers: &'static [Modifier],
}

#[derive(Debug)]
pub struct Key {
    /// The full name, `table.key`.
    pub name: &'static str,
    pub doc: &'static str,
    pub kind: Kind,
    pub default: Value,
    pub modifiers: &'static [Modifier],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Int {
        min: i32,
        max: i32,
    },
    Choice(&'static [&'static str]),
    Path,
    /// Its value is a name: the spelling of [`super::KingBuckets`].
    KingBuckets,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Bool(bool),
    Int(i32),
    Name(&'static str),
    File(Option<Arc<Attachment>>),
}

/// What a row or a key says about itself. The table spells each in snake case, as a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Modifier {
    /// Reads these, while the heuristic is on or the key is not at its default.
    Uses(&'static [Input]),
    /// Cannot act unless another row uses this.
    Serves(Input),
    /// Cannot act unless one of these holds, each spelt `table.key=value`.
    ActsWith(&'static [&'static str]),
    /// Ablation tries this step either way.
    Step(i32),
    /// A margin or a scale, which tuning moves in steps of this size.
    Tune(i32),
    /// Has an effect only while the condition holds.
    When(Condition),
    /// Is off whenever that table is, unless the condition holds.
    Needs { table: &'static str, unless: Option<Condition> },
    /// Chooses a type, so that even the live twin cannot change it.
    Structural,
    /// Never changes the tree.
    SpeedOnly,
    /// Only matters with a clock.
    ClockOnly,
    /// Is left out of ablations and surveys, unless it is asked for.
    NotAblated,
}

/// Holds when `key` has one of `values`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    pub key: &'static str,
    pub values: &'static [&'static str],
}

impl Group {
    pub fn find(name: &str) -> Option<&'static Group> {
        TABLE.iter().find(|group| group.name == name)
    }

    /// What it does, in one sentence.
    pub fn summary(&self) -> String {
        self.paragraphs().next().unwrap_or_default()
    }

    /// The summary, why it works, and its usual name.
    pub fn paragraphs(&self) -> impl Iterator<Item = String> {
        self.comment.split("\n\n").map(|paragraph| paragraph.replace('\n', "").trim().to_owned())
    }

    /// The `enabled` key; a table that only chooses has none.
    pub fn switch(&self) -> Option<&'static Key> {
        self.keys.first().filter(|key| key.is_switch())
    }
}

impl Key {
    pub fn all() -> impl Iterator<Item = &'static Key> {
        TABLE.iter().flat_map(|group| group.keys)
    }

    pub fn find(name: &str) -> Option<&'static Key> {
        Group::find(name.split_once('.')?.0)?.keys.iter().find(|key| key.name == name)
    }

    pub fn group(&self) -> &'static Group {
        Group::find(self.parts().0).expect("a key's name begins with its table")
    }

    /// The name within its table.
    pub fn short_name(&self) -> &'static str {
        self.parts().1
    }

    fn parts(&self) -> (&'static str, &'static str) {
        self.name.split_once('.').expect("a key's name is `table.key`")
    }

    /// Whether this is a heuristic's `enabled`.
    pub fn is_switch(&self) -> bool {
        self.short_name() == "enabled"
    }

    /// Whether the key or its group carries `modifier`.
    pub fn has(&self, modifier: Modifier) -> bool {
        self.modifiers.contains(&modifier) || self.group().modifiers.contains(&modifier)
    }

    /// Whether changing the key changes a type. A table with a structural key takes no memory when
    /// it is off, so its `enabled` is structural too.
    pub fn is_structural(&self) -> bool {
        let structural = |key: &Key| key.has(Modifier::Structural);
        structural(self) || (self.is_switch() && self.group().keys.iter().any(structural))
    }

    /// Whether even the live twin has it as a constant.
    pub fn is_compiled_in(&self) -> bool {
        self.is_structural() || self.kind == Kind::Path
    }

    pub fn step(&self) -> Option<i32> {
        self.modifiers.iter().find_map(|modifier| match modifier {
            Modifier::Step(step) => Some(*step),
            _ => None,
        })
    }

    pub fn tuning_step(&self) -> Option<i32> {
        self.modifiers.iter().find_map(|modifier| match modifier {
            Modifier::Tune(step) => Some(*step),
            _ => None,
        })
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// As an override spells it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Bool(value) => value.fmt(f),
            Value::Int(value) => value.fmt(f),
            Value::Name(name) => f.pad(name),
            Value::File(Some(file)) => file.path.display().fmt(f),
            Value::File(None) => f.pad(""),
        }
    }
}

/// The values that a key accepts, in words.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Kind::Bool => f.write_str("true or false"),
            Kind::Int { min, max } => write!(f, "an integer from {min} to {max}"),
            Kind::Choice(names) => write!(f, "one of {}", names.join(", ")),
            Kind::Path => f.write_str("a path"),
            Kind::KingBuckets => f.write_str("a string of 32 or 64 numbers"),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} is {}", self.key, self.values.join(" or "))
    }
}

/// The type of a field of a plain struct.
pub(super) trait Field: Sized {
    fn from_value(value: &Value) -> Option<Self>;
    fn to_value(self) -> Value;
}

/// Not inlined: a copy for every key would only slow the compiler down.
#[inline(never)]
pub(super) fn field<T: Field>(source: &dyn Fn(&str) -> Value, name: &str) -> T {
    T::from_value(&source(name)).expect("values are checked against their key when they are set")
}

impl Field for bool {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Bool(value) = value { Some(*value) } else { None }
    }

    fn to_value(self) -> Value {
        Value::Bool(self)
    }
}

impl Field for i32 {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Int(value) = value { Some(*value) } else { None }
    }

    fn to_value(self) -> Value {
        Value::Int(self)
    }
}
