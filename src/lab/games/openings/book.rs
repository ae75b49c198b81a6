//! Reads and checks a book file.

use super::{Opening, Order, Spec, polyglot};
use crate::lab::games::pgn;
use darkswitch::chess::notation::epd::{self, EpdRecord};
use darkswitch::chess::notation::{book, text};
use darkswitch::chess::{Ending, Game, Rng};
use std::collections::HashSet;
use std::path::Path;

const MAX_FILE_BYTES: u64 = 1 << 30;
/// How much of a file is looked at to tell whether it is text.
const HEAD_BYTES: usize = 64 << 10;
const MAX_LINES_NAMED: usize = 10;

#[derive(Default)]
pub struct Book {
    pub openings: Vec<Opening>,
    pub chess960: bool,
    /// The keys of the positions that the openings reach.
    reached: HashSet<u64>,
    /// The lines that were skipped because their game is over, and how it ended.
    finished: Vec<(usize, Ending)>,
}

/// The distinct openings of a file, in the order of play. There is at least one.
pub fn read(path: &Path, spec: &Spec) -> Result<Book, String> {
    let bytes = text::read_bytes(path, MAX_FILE_BYTES)?;
    let name = path.display().to_string();
    let named = |error| format!("{name}: {error}");
    let mut book = Book::default();
    if is_polyglot(path, &bytes) {
        book.openings = polyglot::openings(bytes, spec).map_err(named)?;
        return Ok(book);
    }
    let text = text::decode(&bytes).map_err(named)?;
    drop(bytes);
    if book::is_epd(&text) {
        book.add_epd(&text, spec).map_err(named)?;
    } else {
        book.add_pgn(&name, text, spec)?;
    }
    if book.openings.is_empty() {
        let why = book.skipped().map(|skipped| format!("; {skipped}")).unwrap_or_default();
        return Err(format!("{name}: there are no openings{why}"));
    }
    if spec.order == Order::Random {
        Rng::new(spec.seed).shuffle(&mut book.openings);
    }
    Ok(book)
}

/// The content decides, and the extension only where the content leaves doubt.
fn is_polyglot(path: &Path, bytes: &[u8]) -> bool {
    let has_extension = |name| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(name));
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    has_extension("bin") && (head.is_empty() || head.contains(&0))
        || !has_extension("epd") && !has_extension("pgn") && text::decode(head).is_err()
}

impl Book {
    /// Says which lines were skipped, if any were.
    pub fn skipped(&self) -> Option<String> {
        let describe = |&(line, ending)| format!("line {line} ({})", pgn::reason(ending));
        let mut lines: Vec<_> = self.finished.iter().take(MAX_LINES_NAMED).map(describe).collect();
        let more = self.finished.len() - lines.len();
        lines.extend((more > 0).then(|| format!("and {more} more")));
        let skipped = format!("skipped, as the game is already over: {}", lines.join(", "));
        (!lines.is_empty()).then_some(skipped)
    }

    fn add_epd(&mut self, text: &str, spec: &Spec) -> Result<(), String> {
        epd::lines(text).try_for_each(|(line, text)| {
            self.add(line, &EpdRecord::parse(line, text)?.game()?, spec)
        })
    }

    fn add_pgn(&mut self, name: &str, text: String, spec: &Spec) -> Result<(), String> {
        for written in book::games(name, text)? {
            let mut written = written?;
            written.moves.truncate(spec.plies.unwrap_or(usize::MAX));
            self.chess960 |= written.is_chess960();
            let named = |error| format!("{name}: {error}");
            self.add(written.line, &written.game()?, spec).map_err(named)?;
        }
        Ok(())
    }

    fn add(&mut self, line: usize, game: &Game, spec: &Spec) -> Result<(), String> {
        let (written, played) = (game.start().variant().size(), spec.variant.size());
        if written != played {
            return Err(format!(
                "line {line}: the opening is for a {written}x{written} board, but the players use \
                 {played}x{played}"
            ));
        }
        if let Some(ending) = game.ending() {
            self.finished.push((line, ending));
            return Ok(());
        }
        self.chess960 |= game.start().needs_chess960();
        if self.reached.insert(game.position().key()) {
            self.openings.push(Opening::new(game.start(), game.moves()));
        }
        Ok(())
    }
}
