//! What a word of movetext is.

use super::Outcome;

const NULL_MOVES: [&str; 3] = ["--", "Z0", "0000"];
/// The last three begin a line that was copied from a UCI log.
const ANNOTATIONS: [&str; 8] = ["e.p.", "e.p", "ep", "N", "TN", "position", "startpos", "moves"];

#[derive(Debug, PartialEq, Eq)]
pub enum Word<'a> {
    Result(Outcome),
    /// It has the shape of a move; the rules are not consulted.
    Move(&'a str),
    /// A move number or an annotation.
    Ornament,
    Unknown,
}

impl<'a> Word<'a> {
    pub fn classify(text: &'a str) -> Self {
        if text.starts_with(['0', '1', '½', '*'])
            && !text.ends_with('.')
            && let Some(outcome) = Outcome::parse(text)
        {
            return Self::Result(outcome);
        }
        let text = without_number(text);
        if !text.is_empty() && is_move(text) {
            Self::Move(text)
        } else if is_ornament(text) {
            Self::Ornament
        } else {
            Self::Unknown
        }
    }
}

/// Whether the word numbers White's first move.
pub fn is_first_number(text: &str) -> bool {
    text.strip_prefix("1.").is_some_and(|rest| !rest.starts_with(['.', '…']))
}

pub fn without_number(text: &str) -> &str {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_dots = after_digits.trim_start_matches(['.', '…']);
    if after_dots.len() < after_digits.len() { after_dots } else { text }
}

fn is_move(text: &str) -> bool {
    let text = text.trim_end_matches(['+', '#', '!', '?']);
    let is_square = |pair: &[u8]| matches!(pair, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']);
    let is_castling = || {
        let marks = text.chars().filter(|c| c.is_alphanumeric());
        (2..=3).contains(&marks.clone().count()) && marks.clone().all(|c| "Oo0".contains(c))
    };
    const LONGEST: usize = "Qa1xb2ep".len();
    let is_short =
        text.len() <= LONGEST || text.chars().filter(|c| c.is_alphanumeric()).count() <= LONGEST;
    is_short && text.as_bytes().windows(2).any(is_square)
        || is_castling()
        || NULL_MOVES.contains(&text)
}

/// A numeric annotation glyph such as `$14`, or the sign that it stands for.
pub fn is_glyph(text: &str) -> bool {
    text.strip_prefix('$').is_some_and(|digits| !digits.is_empty())
        || text.contains(['!', '?', '=', '+', '±', '∓', '⩲', '⩱', '∞'])
            && !text.contains(char::is_alphanumeric)
}

/// A move number with any dots, which says nothing that the moves do not.
pub fn is_number(text: &str) -> bool {
    text.chars().all(|c| matches!(c, '0'..='9' | '.' | '…'))
}

/// A comment as PGN writes it. No brace may stand inside.
pub fn braced(comment: &str) -> String {
    format!("{{{}}}", comment.replace('{', "(").replace('}', ")"))
}

pub fn is_ornament(text: &str) -> bool {
    let digits = text.strip_prefix('$').unwrap_or(text);
    digits.bytes().all(|byte| byte.is_ascii_digit())
        || !text.contains(|c: char| c.is_ascii_alphanumeric() || c == '}')
        || ANNOTATIONS.contains(&text.trim_end_matches(['+', '#', '!', '?']))
}
