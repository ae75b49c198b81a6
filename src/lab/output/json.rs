//! JSON output.

use std::fmt::{self, Display, Formatter, Write};

use darkswitch::personality::Value;

/// A JSON value. `{}` prints it on one line, `{:#}` indented.
#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Integer(i128),
    /// Printed as `null` unless finite: JSON has no NaN or infinity.
    Number(f64),
    Text(String),
    Array(Vec<Json>),
    /// Fields keep their order.
    Object(Vec<(String, Json)>),
}

impl Json {
    /// The object that a command prints. `format` rises when a field changes its meaning or goes.
    pub fn document(format: u32) -> Json {
        Json::object().with("format", format)
    }

    pub fn object() -> Json {
        Json::Object(Vec::new())
    }

    pub fn array(items: impl IntoIterator<Item = impl Into<Json>>) -> Json {
        Json::Array(items.into_iter().map(Into::into).collect())
    }

    /// This object with one more field.
    pub fn with(self, key: &str, value: impl Into<Json>) -> Json {
        let Json::Object(mut fields) = self else { unreachable!("only an object has fields") };
        fields.push((key.to_string(), value.into()));
        Json::Object(fields)
    }

    pub(super) fn is_container(&self) -> bool {
        matches!(self, Json::Array(_) | Json::Object(_))
    }

    fn write(&self, f: &mut Formatter, level: usize) -> fmt::Result {
        match self {
            Json::Bool(value) => write!(f, "{value}"),
            Json::Integer(value) => write!(f, "{value}"),
            Json::Number(value) if value.is_finite() => write!(f, "{value:?}"),
            Json::Null | Json::Number(_) => f.write_str("null"),
            Json::Text(text) => write_text(f, text),
            Json::Array(items) => {
                let spread = f.alternate() && items.iter().any(Json::is_container);
                write_members(f, ['[', ']'], items.iter().map(|item| (None, item)), spread, level)
            }
            Json::Object(fields) => {
                let spread = f.alternate() && !fields.is_empty();
                write_members(
                    f,
                    ['{', '}'],
                    fields.iter().map(|(key, value)| (Some(key), value)),
                    spread,
                    level,
                )
            }
        }
    }
}

fn write_members<'a>(
    f: &mut Formatter,
    [open, close]: [char; 2],
    members: impl Iterator<Item = (Option<&'a String>, &'a Json)>,
    spread: bool,
    level: usize,
) -> fmt::Result {
    let new_line = |f: &mut Formatter, level| {
        if spread { write!(f, "\n{:1$}", "", 2 * level) } else { Ok(()) }
    };
    f.write_char(open)?;
    for (index, (key, value)) in members.enumerate() {
        if index > 0 {
            f.write_str(if spread { "," } else { ", " })?;
        }
        new_line(f, level + 1)?;
        if let Some(key) = key {
            write_text(f, key)?;
            f.write_str(": ")?;
        }
        value.write(f, level + 1)?;
    }
    new_line(f, level)?;
    f.write_char(close)
}

fn write_text(f: &mut Formatter, text: &str) -> fmt::Result {
    f.write_char('"')?;
    for c in text.chars() {
        match c {
            '"' | '\\' => write!(f, "\\{c}")?,
            '\n' => f.write_str("\\n")?,
            // With `<` escaped, no text can close a script element that holds the document.
            '\0'..' ' | '<' | '\u{2028}' | '\u{2029}' => write!(f, "\\u{:04x}", u32::from(c))?,
            _ => f.write_char(c)?,
        }
    }
    f.write_char('"')
}

impl Display for Json {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.write(f, 0)
    }
}

macro_rules! convert {
    ($($source:ty),+ => |$value:ident| $json:expr) => {
        $(impl From<$source> for Json {
            fn from($value: $source) -> Json {
                $json
            }
        })+
    };
}

convert!(bool => |value| Json::Bool(value));
convert!(u8, u16, u32, u64, usize, i16, i32, i64 => |value| Json::Integer(value as i128));
convert!(f64 => |value| Json::Number(value));
convert!(&str, &String => |value| Json::Text(value.into()));
convert!(String => |value| Json::Text(value));

impl From<Value> for Json {
    fn from(value: Value) -> Json {
        match value {
            Value::Bool(value) => value.into(),
            Value::Int(value) => value.into(),
            Value::Name(_) | Value::File(_) => value.to_string().into(),
        }
    }
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Json {
        value.map_or(Json::Null, Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_numbers_stay_finite() {
        let json = Json::document(1)
            .with("a\"b", "\\\n\t</script>é")
            .with("numbers", Json::array([0.5, f64::NAN, f64::NEG_INFINITY, 1e300]))
            .with("none", None::<u64>)
            .with("big", u64::MAX);
        let expected = r#"{"format": 1, "a\"b": "\\\n\u0009\u003c/script>é", "numbers": [0.5, null, null, 1e300], "none": null, "big": 18446744073709551615}"#;
        assert_eq!(json.to_string(), expected);
    }

    #[test]
    fn the_indented_form_keeps_plain_arrays_on_one_line() {
        let json = Json::object().with("rows", Json::array([Json::object(), Json::array([1, 2])]));
        assert_eq!(format!("{json:#}"), "{\n  \"rows\": [\n    {},\n    [1, 2]\n  ]\n}");
    }
}
