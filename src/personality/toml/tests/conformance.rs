//! The TOML 1.0.0 cases of toml-test (github.com/toml-lang/toml-test), repacked as JSON Lines.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::str::Chars;

use super::super::{Value, parse};

/// As much JSON as the cases use; `true` and `false` are read as text.
#[derive(Debug, PartialEq)]
enum Json {
    Text(String),
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
}

impl Json {
    fn read(input: &mut Peekable<Chars>) -> Json {
        match input.next().unwrap() {
            '"' => Json::Text(read_string(input)),
            '[' => Json::Array(read_members(input)),
            '{' => {
                let mut members = read_members(input).into_iter();
                let field = || Some((members.next()?.text().to_owned(), members.next()?));
                Json::Object(std::iter::from_fn(field).collect())
            }
            first => {
                let rest = std::iter::from_fn(|| input.next_if(char::is_ascii_alphabetic));
                Json::Text(std::iter::once(first).chain(rest).collect())
            }
        }
    }

    fn get(&self, key: &str) -> Option<&Json> {
        if let Json::Object(fields) = self { fields.get(key) } else { None }
    }

    fn text(&self) -> &str {
        if let Json::Text(text) = self { text } else { "" }
    }
}

fn read_members(input: &mut Peekable<Chars>) -> Vec<Json> {
    let mut members = Vec::new();
    while input.next_if(|next| "]}".contains(*next)).is_none() {
        if input.next_if(|next| " ,:".contains(*next)).is_none() {
            members.push(Json::read(input));
        }
    }
    members
}

fn read_string(input: &mut Peekable<Chars>) -> String {
    let mut units = Vec::new();
    while let Some(next) = input.next().filter(|next| *next != '"') {
        units.push(match (next == '\\').then(|| input.next().unwrap()) {
            Some('u') => u16::from_str_radix(&input.take(4).collect::<String>(), 16).unwrap(),
            Some(code) => "btnfr".find(code).map_or(code as u16, |index| [8, 9, 10, 12, 13][index]),
            None => next as u16,
        });
    }
    String::from_utf16(&units).unwrap()
}

fn base64(text: &str) -> Vec<u8> {
    let digits: String = ('A'..='Z').chain('a'..='z').chain('0'..='9').chain(['+', '/']).collect();
    let sextets = text.chars().filter_map(|digit| digits.find(digit));
    let bits: String = sextets.map(|sextet| format!("{sextet:06b}")).collect();
    (0..bits.len() / 8).map(|byte| u8::from_str_radix(&bits[8 * byte..][..8], 2).unwrap()).collect()
}

/// One spelling for each date and time.
fn moment(text: &str) -> String {
    let text = text.to_uppercase().replace(' ', "T");
    let Some((seconds, rest)) = text.split_once('.') else { return text };
    let (fraction, zone) = rest.split_at(rest.find(['Z', '+', '-']).unwrap_or(rest.len()));
    format!("{seconds}.{}{zone}", fraction.trim_end_matches('0'))
}

fn agrees(value: &Value, expected: &Json) -> bool {
    let field = |key| expected.get(key).map_or("", Json::text);
    let kind = field("type");
    let text = field("value");
    match (value, expected) {
        (Value::Array(values), Json::Array(items)) => {
            values.len() == items.len() && values.iter().zip(items).all(|(v, item)| agrees(v, item))
        }
        (Value::Table(table), Json::Object(fields)) => {
            table.entries().len() == fields.len()
                && fields.iter().all(|(key, item)| table.get(key).is_some_and(|v| agrees(v, item)))
        }
        (Value::String(string), _) => kind == "string" && string == text,
        (Value::Integer(number), _) => kind == "integer" && text.parse() == Ok(*number),
        (Value::Boolean(truth), _) => kind == "bool" && text.parse() == Ok(*truth),
        (Value::Float(number), _) => {
            let is_same = |other: f64| other == *number || (other.is_nan() && number.is_nan());
            kind == "float" && text.parse().is_ok_and(is_same)
        }
        (Value::Datetime(written), _) => {
            (kind.starts_with("date") || kind == "time-local") && moment(written) == moment(text)
        }
        _ => false,
    }
}

fn passes(case: &Json) -> bool {
    let input = match case.get("toml_base64") {
        Some(encoded) => base64(encoded.text()),
        None => case.get("toml").unwrap().text().into(),
    };
    match (parse(input), case.get("expected")) {
        (Ok(table), Some(expected)) => agrees(&Value::Table(table), expected),
        (result, expected) => result.is_err() && expected.is_none(),
    }
}

#[test]
#[ignore = "needs toml/toml-test.jsonl in the folder named by DARKSWITCH_DATA"]
fn passes_toml_test() {
    let path = std::env::var("DARKSWITCH_DATA").unwrap() + "/toml/toml-test.jsonl";
    let lines = std::fs::read_to_string(path).unwrap();
    let applies = |case: &Json| matches!(case.get("versions"), Some(Json::Array(all)) if all.iter().any(|v| v.text() == "1.0.0"));
    let cases = lines.lines().map(|line| Json::read(&mut line.chars().peekable()));
    let cases: Vec<Json> = cases.filter(applies).collect();
    let failed: Vec<_> = cases.iter().filter(|case| !passes(case)).map(|c| c.get("name")).collect();
    assert!(failed.is_empty(), "{failed:?}");
    assert_eq!(cases.len(), 709);
}
