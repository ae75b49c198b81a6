//! What went wrong with a personality, where, and what was probably meant.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// `file:line`, a file, or an override; empty if the message says it all.
    place: String,
    message: String,
    /// The offending line of the file.
    line_text: String,
}

impl Error {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self::at("", message)
    }

    pub(super) fn at(place: impl fmt::Display, message: impl Into<String>) -> Self {
        Self { place: place.to_string(), message: message.into(), line_text: String::new() }
    }

    pub(super) fn in_file(
        file: impl fmt::Display,
        text: &str,
        line: usize,
        message: String,
    ) -> Self {
        let line_text = text.split('\n').nth(line.saturating_sub(1)).unwrap_or_default();
        let line_text = excerpt(line_text.trim_start_matches('\u{feff}').trim());
        Self { place: format!("{file}:{line}"), message, line_text }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.place.is_empty() {
            write!(f, "{}: ", self.place)?;
        }
        f.write_str(&self.message)?;
        if !self.line_text.is_empty() {
            write!(f, "\n    {}", self.line_text)?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl From<Error> for String {
    fn from(error: Error) -> Self {
        error.to_string()
    }
}

/// `text` with spaces for control characters and line breaks: safe on a terminal, in UCI and in PGN.
pub fn one_line(text: &str) -> String {
    text.replace(|next: char| next.is_control() || matches!(next, '\u{2028}' | '\u{2029}'), " ")
}

/// As much of a user's text as a message should quote.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => one_line(&text[..end]) + "...",
        None => one_line(text),
    }
}

/// The candidate that the fewest edits turn `word` into.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = excerpt(word).to_lowercase();
    // A word that is part of a name is more often cut short than misspelt.
    let is_part = |name: &str| word.len() > 2 && name.contains(&word);
    candidates.into_iter().min_by_key(|name| (!is_part(name), edit_distance(&word, name)))
}

/// The fewest insertions, deletions and substitutions that turn one text into the other.
pub fn edit_distance(from: &str, to: &str) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for old in from.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (column, new) in to.bytes().enumerate() {
            let substitution = diagonal + usize::from(old != new);
            diagonal = row[column + 1];
            row[column + 1] = substitution.min(diagonal + 1).min(row[column] + 1);
        }
    }
    row[to.len()]
}
