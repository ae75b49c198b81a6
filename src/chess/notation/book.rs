//! Opening books in text: EPD, PGN, or bare moves with one opening to a line.

use std::io::Cursor;

use super::epd;
use super::pgn::{PgnGame, Reader};

/// So many lines are looked at to tell the format.
const HEAD_LINES: usize = 100;

/// Whether the book lists positions rather than moves. Its name is not asked, since names lie.
pub fn is_epd(text: &str) -> bool {
    let decide = |(_, line): (usize, &str)| {
        let is_pgn = line.starts_with(['[', '{']);
        let has_board = line.split_whitespace().any(|word| word.matches('/').count() >= 5);
        (is_pgn || has_board || line.starts_with("1.")).then_some(has_board && !is_pgn)
    };
    epd::lines(text).take(HEAD_LINES).find_map(decide).unwrap_or(false)
}

/// The games of a book that is not EPD. The last needs no result. Errors begin with `name`.
pub fn games(
    name: &str,
    text: String,
) -> Result<impl Iterator<Item = Result<PgnGame, String>> + use<>, String> {
    Ok(Reader::new(name, Cursor::new(text))?.with_unterminated())
}
