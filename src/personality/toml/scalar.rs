//! Booleans, numbers, dates and times: the values that are written without quotes or brackets.

use super::scanner::Scanner;
use super::{Error, Value};
use crate::personality::error::excerpt;

impl Scanner<'_> {
    pub fn scalar(&mut self) -> Result<Value, Error> {
        let is_part = |next: char| next.is_ascii_alphanumeric() || "+-_.:".contains(next);
        let start = self.rest;
        let first = self.take_while(is_part);
        if first.is_empty() {
            return Err(self.expected("a value"));
        }
        let time_follows = matches!(self.rest.as_bytes(), [b' ', b'0'..=b'9', ..]);
        if time_follows && after_date(first) == Some("") {
            self.eat(" ");
            self.take_while(is_part);
        }
        let word = &start[..start.len() - self.rest.len()];
        interpret(word).ok_or_else(|| {
            let advice = match word.to_ascii_lowercase().as_str() {
                "true" | "false" | "yes" | "no" | "on" | "off" => "a boolean is true or false",
                _ if word.starts_with(char::is_alphabetic) => "text goes in quotes",
                _ => "it is no 64-bit integer, float, date or time",
            };
            self.error(format!("`{}` is not a value: {advice}", excerpt(word)))
        })
    }
}

fn interpret(word: &str) -> Option<Value> {
    match word {
        "true" | "false" => Some(Value::Boolean(word == "true")),
        _ if is_datetime(word) => Some(Value::Datetime(word.to_owned())),
        _ => number(word),
    }
}

fn number(word: &str) -> Option<Value> {
    let integer = |digits: &str, radix| {
        i64::from_str_radix(&digits.replace('_', ""), radix).ok().map(Value::Integer)
    };
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = word.strip_prefix(prefix) {
            return integer(digits, radix).filter(|_| are_digits(digits, radix));
        }
    }
    let magnitude = unsigned(word);
    if is_whole(magnitude) {
        return integer(word, 10);
    }
    word.replace('_', "").parse().ok().filter(|_| is_float(magnitude)).map(Value::Float)
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// Digits, with single underscores between them.
fn are_digits(text: &str, radix: u32) -> bool {
    text.split('_').all(|run| !run.is_empty() && run.chars().all(|digit| digit.is_digit(radix)))
}

fn is_whole(text: &str) -> bool {
    are_digits(text, 10) && (text == "0" || !text.starts_with('0'))
}

fn is_float(text: &str) -> bool {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    matches!(text, "inf" | "nan")
        || (is_whole(whole) && are_digits(fraction, 10) && are_digits(unsigned(exponent), 10))
}

fn is_datetime(word: &str) -> bool {
    let Some(rest) = after_date(word) else { return after_time(word) == Some("") };
    let offset = rest.strip_prefix(['T', 't', ' ']).and_then(after_time);
    rest.is_empty() || offset.is_some_and(is_offset)
}

fn is_offset(text: &str) -> bool {
    matches!(text, "" | "Z" | "z")
        || text.strip_prefix(['+', '-']).and_then(after_clock) == Some("")
}

/// A number of exactly `width` digits that is at most `max`, and the text after it.
fn field(text: &str, width: usize, max: u32) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at_checked(width)?;
    let number = digits.chars().try_fold(0, |sum, digit| Some(sum * 10 + digit.to_digit(10)?))?;
    (number <= max).then_some((number, rest))
}

fn after_date(text: &str) -> Option<&str> {
    let (year, rest) = field(text, 4, 9999)?;
    let (month, rest) = field(rest.strip_prefix('-')?, 2, 12)?;
    let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u32::from(leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    let (day, rest) = field(rest.strip_prefix('-')?, 2, days)?;
    (month > 0 && day > 0).then_some(rest)
}

/// The text after `hh:mm`.
fn after_clock(text: &str) -> Option<&str> {
    let (_, rest) = field(text, 2, 23)?;
    Some(field(rest.strip_prefix(':')?, 2, 59)?.1)
}

fn after_time(text: &str) -> Option<&str> {
    // Second 60 is a leap second.
    let (_, rest) = field(after_clock(text)?.strip_prefix(':')?, 2, 60)?;
    let Some(fraction) = rest.strip_prefix('.') else { return Some(rest) };
    let rest = fraction.trim_start_matches(|digit: char| digit.is_ascii_digit());
    (rest.len() < fraction.len()).then_some(rest)
}
