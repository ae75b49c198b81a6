//! The TOML files of a run folder: one writer, and typed reading.

use std::fmt::Display;

use darkswitch::personality::toml::{Table, Value, quote};

/// TOML that is written key by key. Stored folders are named after its hash, so the layout of the
/// text must stay.
#[derive(Clone, Debug, Default)]
pub struct Record(String);

impl Record {
    /// A number or a boolean.
    pub fn bare(mut self, key: &str, value: impl Display) -> Self {
        self.0 += &format!("{key} = {value}\n");
        self
    }

    pub fn text(self, key: &str, value: impl Display) -> Self {
        self.bare(key, quote(&value.to_string()))
    }

    pub fn bare_if(self, key: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |record, value| record.bare(key, value))
    }

    pub fn text_if(self, key: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |record, value| record.text(key, value))
    }

    /// An array of numbers, or of arrays of them.
    pub fn numbers(self, key: &str, values: &[impl std::fmt::Debug]) -> Self {
        self.bare(key, format!("{values:?}"))
    }

    pub fn texts(self, key: &str, values: impl IntoIterator<Item = impl Display>) -> Self {
        let quoted = Vec::from_iter(values.into_iter().map(|value| quote(&value.to_string())));
        self.bare(key, format!("[{}]", quoted.join(", ")))
    }

    pub fn texts_if_any(self, key: &str, values: impl AsRef<[String]>) -> Self {
        if values.as_ref().is_empty() { self } else { self.texts(key, values.as_ref()) }
    }

    /// A table of text under keys that may be any text.
    pub fn map(
        self,
        name: &str,
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl Display)>,
    ) -> Self {
        let add = |keys: Self, (key, value): (_, _)| keys.text(&quote(AsRef::as_ref(&key)), value);
        self.table(name, pairs.into_iter().fold(Self::default(), add))
    }

    /// A table, unless it has no keys. Keys that are added after it belong to it.
    pub fn table(mut self, name: &str, Self(keys): Self) -> Self {
        if !keys.is_empty() {
            self.0 += &format!("\n[{name}]\n{keys}");
        }
        self
    }

    /// An array of tables.
    pub fn tables(self, name: &str, items: impl IntoIterator<Item = Self>) -> Self {
        items.into_iter().fold(self, |record, item| record.table(&format!("[{name}]"), item))
    }

    pub fn then(mut self, Self(keys): Self) -> Self {
        self.0 += &keys;
        self
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The values of a stored table. Each is `None` if its key is missing or of another type.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a Table);

impl<'a> Fields<'a> {
    pub fn text(self, key: &str) -> Option<String> {
        Some(self.0.get(key)?.as_str()?.to_owned())
    }

    pub fn integer<T: TryFrom<i64>>(self, key: &str) -> Option<T> {
        self.0.get(key)?.as_integer()?.try_into().ok()
    }

    pub fn float(self, key: &str) -> Option<f64> {
        if let Value::Float(number) = self.0.get(key)? { Some(*number) } else { None }
    }

    pub fn boolean(self, key: &str) -> Option<bool> {
        if let Value::Boolean(truth) = self.0.get(key)? { Some(*truth) } else { None }
    }

    /// Each item of an array, as `read` takes it. A missing array has none.
    pub fn each<T>(self, key: &str, read: impl Fn(&'a Value) -> Option<T>) -> Option<Vec<T>> {
        self.0.get(key).map_or(Some(&[][..]), Value::as_array)?.iter().map(read).collect()
    }

    pub fn texts(self, key: &str) -> Option<Vec<String>> {
        self.each(key, |item| Some(item.as_str()?.to_owned()))
    }

    pub fn tables<T>(self, key: &str, read: impl Fn(Self) -> Option<T>) -> Option<Vec<T>> {
        self.each(key, |item| read(Self(item.as_table()?)))
    }
}
