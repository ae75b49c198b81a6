//! A complete reader of TOML 1.0 that remembers the line of every key.

mod document;
mod scalar;
mod scanner;
mod string;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt::{self, Write};

/// The largest document that is read.
pub const MAX_BYTES: usize = 1 << 20;
/// The deepest nesting of tables and arrays, by any mix of headers, dotted keys and brackets.
pub const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    String(String),
    Integer(i64),
    Float(f64),
    Boolean(bool),
    /// A valid date, time or both, as written.
    Datetime(String),
    Array(Vec<Value>),
    Table(Table),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    entries: BTreeMap<String, Entry>,
    definition: Definition,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Where the key first appears, from 1.
    pub line: usize,
    pub value: Value,
}

/// How a table came to be, which decides what may be added to it later.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Definition {
    /// Only mentioned on the way to another table's header.
    #[default]
    Implicit,
    Header,
    Dotted,
    Inline,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub line: usize,
    pub message: String,
}

/// Reads a document, with or without a byte-order mark or CRLF.
pub fn parse(source: impl AsRef<[u8]>) -> Result<Table, Error> {
    let text = decode(source.as_ref())?;
    document::read(text.strip_prefix('\u{feff}').unwrap_or(text))
}

/// Checks the size and encoding of a file.
pub(super) fn decode(bytes: &[u8]) -> Result<&str, Error> {
    let refuse = |line, message: &str| Error { line, message: message.to_owned() };
    if bytes.len() > MAX_BYTES {
        return Err(refuse(1, &format!("the file is over the limit of {} MiB", MAX_BYTES >> 20)));
    }
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        return Err(refuse(1, "the file is UTF-16; save it as UTF-8"));
    }
    str::from_utf8(bytes).map_err(|error| {
        let newlines = bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        refuse(newlines + 1, "this line is not valid UTF-8; save the file as UTF-8")
    })
}

/// `text` as a TOML string, quotes included.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            _ if character.is_control() => {
                write!(quoted, "\\u{:04X}", u32::from(character)).expect("a string takes any text");
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

impl Table {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.get(key).map(|entry| &entry.value)
    }

    /// The entries by line, and by name within a line.
    pub fn entries(&self) -> Vec<(&str, &Entry)> {
        let mut entries: Vec<_> = self.entries.iter().map(|(key, entry)| (&**key, entry)).collect();
        entries.sort_by_key(|(_, entry)| entry.line);
        entries
    }
}

impl Value {
    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let Value::Integer(number) = self { Some(*number) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Value]> {
        if let Value::Array(values) = self { Some(values) } else { None }
    }

    pub fn as_table(&self) -> Option<&Table> {
        if let Value::Table(table) = self { Some(table) } else { None }
    }

    /// The type with its article, for messages.
    pub fn type_name(&self) -> &'static str {
        match self {
            Value::String(_) => "a string",
            Value::Integer(_) => "an integer",
            Value::Float(_) => "a float",
            Value::Boolean(_) => "a boolean",
            Value::Datetime(_) => "a date or time",
            Value::Array(_) => "an array",
            Value::Table(_) => "a table",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for Error {}
