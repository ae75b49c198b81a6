//! From bytes and process arguments to commands and their words.

use std::fmt::Display;
use std::io::{BufRead, Read};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::chess::notation::text::excerpt;

pub const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UciCommand {
    Uci,
    IsReady,
    SetOption,
    NewGame,
    Position,
    GoCommand,
    Stop,
    PonderHit,
    Quit,
    Ignored,
    Display,
    Eval,
    Bench,
    GenFens,
    SelfPlay,
    Spsa,
    #[cfg(feature = "trace")]
    Trace,
}

impl UciCommand {
    fn of(word: &str) -> Option<UciCommand> {
        Some(match word {
            "uci" => UciCommand::Uci,
            "isready" => UciCommand::IsReady,
            "setoption" => UciCommand::SetOption,
            "ucinewgame" => UciCommand::NewGame,
            "position" => UciCommand::Position,
            "go" => UciCommand::GoCommand,
            "stop" => UciCommand::Stop,
            "ponderhit" => UciCommand::PonderHit,
            "quit" => UciCommand::Quit,
            "debug" | "register" => UciCommand::Ignored,
            "d" => UciCommand::Display,
            "eval" => UciCommand::Eval,
            "bench" => UciCommand::Bench,
            "genfens" => UciCommand::GenFens,
            "playgame" => UciCommand::SelfPlay,
            "spsa" => UciCommand::Spsa,
            #[cfg(feature = "trace")]
            "trace" => UciCommand::Trace,
            _ => return None,
        })
    }

    /// The first command in a line, and its arguments. Words before it are skipped, as UCI asks.
    pub fn find(mut line: &str) -> Option<(UciCommand, &str)> {
        loop {
            let (word, rest) = split_word(line)?;
            if let Some(verb) = UciCommand::of(word) {
                return Some((verb, rest));
            }
            line = rest;
        }
    }
}

/// Whether the text begins with a command of the engine.
pub fn is_command(text: &str) -> bool {
    split_word(text).is_some_and(|(word, _)| UciCommand::of(word).is_some())
}

/// The first word, and what follows it.
pub fn split_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    (!text.is_empty()).then(|| text.split_once(char::is_whitespace).unwrap_or((text, "")))
}

/// Process arguments as command lines: each that begins with a command starts a new line.
pub fn commands(arguments: &[String]) -> Vec<String> {
    arguments.chunk_by(|_, next| !is_command(next)).map(|words| words.join(" ")).collect()
}

/// A line of input.
pub struct InputLine {
    pub text: String,
    /// Whether `text` is only the start of a line that passed `MAX_LINE_BYTES`.
    pub is_cut: bool,
}

/// `None` at the end of input.
pub fn read_line(input: &mut impl BufRead) -> Option<InputLine> {
    let mut bytes = Vec::new();
    if input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes).ok()? == 0 {
        return None;
    }
    let is_cut = bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n");
    if is_cut {
        input.skip_until(b'\n').ok()?;
    }
    // A .NET program begins what it writes to a pipe with a byte-order mark.
    let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned();
    Some(InputLine { text, is_cut })
}

pub fn number<T>(name: &str, text: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + PartialOrd + Display,
{
    text.parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
        format!(
            "{name} must be a whole number from {} to {}, not `{}`",
            range.start(),
            range.end(),
            excerpt(text)
        )
    })
}
