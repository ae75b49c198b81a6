//! Reads and checks a book file.

use super::{Opening, Order, Spec, polyglot};
use crate::lab::pgn;
use darkswitch::chess::notation::{epd, text};
use darkswitch::chess::{Game, Rng};
use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

const MAX_FILE_BYTES: u64 = 1 << 30;
/// How much of a file is looked at to tell its format.
const HEAD_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Book {
    pub openings: Vec<Opening>,
    pub chess960: bool,
    /// The keys of the positions that the openings reach.
    reached: HashSet<u64>,
}

enum Format {
    Epd,
    Pgn,
    Polyglot,
}

/// The distinct openings of a file, in the order of play. There is at least one.
pub fn read(path: &Path, spec: &Spec) -> Result<Book, String> {
    let bytes = text::read_bytes(path, MAX_FILE_BYTES)?;
    let name = path.display().to_string();
    let named = |error| format!("{name}: {error}");
    let mut book = Book::default();
    match Format::detect(path, &bytes).map_err(named)? {
        Format::Epd => book.add_epd(&text::decode(&bytes).map_err(named)?, spec).map_err(named)?,
        Format::Pgn => book.add_pgn(&name, bytes, spec)?,
        Format::Polyglot => {
            book.openings = polyglot::openings(bytes, spec).map_err(named)?;
            return Ok(book);
        }
    }
    if book.openings.is_empty() {
        return Err(format!("{name}: there are no openings"));
    }
    if spec.order == Order::Random {
        Rng::new(spec.seed).shuffle(&mut book.openings);
    }
    Ok(book)
}

impl Format {
    /// The content decides, and the extension only where the content leaves doubt.
    fn detect(path: &Path, bytes: &[u8]) -> Result<Self, String> {
        let has_extension = |name| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let head = &bytes[..bytes.len().min(HEAD_BYTES)];
        if has_extension("bin") && (head.is_empty() || head.contains(&0)) {
            return text::refuse_compressed(head).map(|()| Self::Polyglot);
        }
        let head = match text::decode(head) {
            Ok(text) => text,
            Err(error) if has_extension("epd") || has_extension("pgn") => return Err(error),
            Err(_) => return text::refuse_compressed(head).map(|()| Self::Polyglot),
        };
        let by_line = epd::lines(&head).find_map(|(_, line)| {
            let board = line.split_whitespace().next().unwrap_or_default();
            let is_pgn = line.starts_with(['[', '{']) || line.starts_with("1.");
            is_pgn.then_some(Self::Pgn).or((board.matches('/').count() >= 5).then_some(Self::Epd))
        });
        let by_extension = if has_extension("pgn") { Self::Pgn } else { Self::Epd };
        Ok(by_line.unwrap_or(by_extension))
    }
}

impl Book {
    fn add_epd(&mut self, text: &str, spec: &Spec) -> Result<(), String> {
        epd::lines(text).try_for_each(|(line, text)| {
            let game = Game::new(epd::Record::parse(line, text)?.position);
            self.add(&game, spec).map_err(|error| format!("line {line}: {error}"))
        })
    }

    fn add_pgn(&mut self, name: &str, bytes: Vec<u8>, spec: &Spec) -> Result<(), String> {
        let mut reader = pgn::Reader::new(name, Cursor::new(bytes))?;
        while let Some(record) = reader.next().or_else(|| reader.unterminated()) {
            let mut record = record?;
            record.moves.truncate(spec.plies.unwrap_or(usize::MAX));
            self.chess960 |= record.is_chess960();
            let located = |error| format!("{name}: line {}: {error}", record.line);
            self.add(&record.game()?, spec).map_err(located)?;
        }
        Ok(())
    }

    fn add(&mut self, game: &Game, spec: &Spec) -> Result<(), String> {
        let (written, played) = (game.start().variant().size(), spec.variant.size());
        if written != played {
            return Err(format!(
                "the opening is for a {written}x{written} board, but the players use {played}x{played}"
            ));
        }
        if let Some(ending) = game.ending() {
            return Err(format!("the game is already over ({})", pgn::reason(ending)));
        }
        self.chess960 |= game.start().needs_chess960();
        if self.reached.insert(game.position().key()) {
            self.openings.push(Opening::new(game.start(), game.moves()));
        }
        Ok(())
    }
}
