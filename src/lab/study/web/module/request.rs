//! A request from the page: a verb, and then names and values, each after its length in four bytes.

use super::Result;
use darkswitch::chess::notation::text::excerpt;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// The longest text of a field, which is room for a game of a thousand moves.
const MAX_TEXT_BYTES: usize = 16_000;

pub struct Request<'a>(Vec<(&'a str, &'a [u8])>);

impl<'a> Request<'a> {
    pub fn parse(mut bytes: &'a [u8]) -> Option<(&'a str, Self)> {
        let mut parts = Vec::new();
        while let Some((length, rest)) = bytes.split_first_chunk() {
            let part;
            (part, bytes) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            parts.push(part);
        }
        let (verb, fields) = parts.split_first()?;
        let field = |&[name, value]: &[&'a [u8]; 2]| Some((str::from_utf8(name).ok()?, value));
        let fields = fields.as_chunks().0.iter().map(field).collect::<Option<_>>()?;
        Some((str::from_utf8(verb).ok()?, Self(fields)))
    }

    pub fn fields(&self) -> &[(&'a str, &'a [u8])] {
        &self.0
    }

    /// A field that is missing is empty.
    pub fn bytes(&self, name: &str) -> &'a [u8] {
        self.0.iter().find(|(other, _)| *other == name).map_or(&[], |(_, value)| value)
    }

    pub fn text(&self, name: &str) -> Result<&'a str> {
        let bytes = self.bytes(name);
        if bytes.len() > MAX_TEXT_BYTES {
            return Err(format!("{name}: the text is over the limit of {MAX_TEXT_BYTES} bytes"));
        }
        str::from_utf8(bytes).map(str::trim).map_err(|_| format!("{name}: this is not UTF-8"))
    }

    /// What `read` makes of a field, unless that is empty.
    pub fn read<T, E: Display>(
        &self,
        name: &str,
        read: impl FnOnce(&str) -> std::result::Result<T, E>,
    ) -> Result<Option<T>> {
        let text = Some(self.text(name)?).filter(|text| !text.is_empty());
        text.map(read).transpose().map_err(|error| format!("{name}: {error}"))
    }

    pub fn number<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.read(name, |text| {
            let (min, max) = (range.start(), range.end());
            let refusal = || format!("`{}` is no whole number from {min} to {max}", excerpt(text));
            text.parse().ok().filter(|number| range.contains(number)).ok_or_else(refusal)
        })
    }
}
