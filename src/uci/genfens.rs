//! The command `genfens`: random openings for OpenBench's data generation.

use std::collections::HashSet;
use std::path::Path;

use super::backend::Backend;
use super::input::number;
use super::output::Output;
use super::position::check_variant;
use crate::chess::notation::epd::{self, EpdRecord};
use crate::chess::notation::{book, text};
use crate::chess::{Depth, Game, Position, Rng, Variant};
use crate::search::{SearchLimits, Signals};

const MAX_COUNT: u64 = 10_000_000;
/// One more ply is added half the time, so that either side may be to move.
const PLIES_FROM_START: usize = 8;
const PLIES_FROM_BOOK: usize = 4;
const MAX_CENTIPAWNS: i32 = 400;
const PROBE_DEPTH: Depth = Depth(4);
const PROBE_NODES: u64 = 5000;
const MAX_ATTEMPTS: usize = 2000;
/// So many games of a PGN book are drawn and replayed. OpenBench gives up after a short silence.
const MAX_PGN_GAMES: usize = 10_000;

pub struct GenFensCommand {
    count: u64,
    seed: u64,
    book: Option<String>,
}

impl GenFensCommand {
    /// Reads `N [seed S] [book PATH]`. OpenBench may add words, which are ignored.
    pub fn parse(arguments: &str) -> Result<GenFensCommand, String> {
        let words: Vec<&str> = arguments.split_whitespace().collect();
        let after = |name| {
            words.iter().position(|&word| word == name).map(|at| *words.get(at + 1).unwrap_or(&""))
        };
        Ok(GenFensCommand {
            count: number("the count of `genfens`", words.first().unwrap_or(&""), 0..=MAX_COUNT)?,
            seed: after("seed").map_or(Ok(0), |text| number("the seed", text, 0..=u64::MAX))?,
            book: after("book")
                .filter(|path| !path.eq_ignore_ascii_case("none"))
                .map(str::to_string),
        })
    }

    pub fn run(
        &self,
        engine: &mut dyn Backend,
        variant: Variant,
        signals: &Signals,
        output: &Output,
    ) -> Result<(), String> {
        let name = self.book.as_deref().unwrap_or("the start position");
        let (book, plies) = match &self.book {
            Some(path) => (text::read(Path::new(path), epd::MAX_FILE_BYTES)?, PLIES_FROM_BOOK),
            None => (variant.start_fen().to_string(), PLIES_FROM_START),
        };
        let mut rng = Rng::new(self.seed);
        let fens;
        // Books run to millions of lines, so only those that are drawn are parsed.
        let lines = if book::is_epd(&book) {
            epd::lines(&book).collect()
        } else {
            fens = pgn_fens(name, book, &mut rng)?;
            fens.iter().map(|(line, fen)| (*line, fen.as_str())).collect()
        };
        let mut openings = OpeningSampler { lines, plies, variant, rng, seen: HashSet::new() };
        engine.new_game();
        for _ in (0..self.count).take_while(|_| !signals.is_stopped() && !output.is_closed()) {
            let position = openings.next(engine).map_err(|error| format!("{name}: {error}"))?;
            output.send(format_args!("info string genfens {}", position.fen()));
        }
        Ok(())
    }
}

/// The line and the last position of each game, in a fair sample of the book.
fn pgn_fens(name: &str, text: String, rng: &mut Rng) -> Result<Vec<(usize, String)>, String> {
    let mut sample = Vec::new();
    for (index, game) in book::games(name, text)?.enumerate() {
        sample.push(game?);
        if index >= MAX_PGN_GAMES {
            sample.swap_remove(rng.below(index + 1).min(MAX_PGN_GAMES));
        }
    }
    sample.iter().map(|written| Ok((written.line, written.game()?.position().fen()))).collect()
}

struct OpeningSampler<'a> {
    lines: Vec<(usize, &'a str)>,
    plies: usize,
    variant: Variant,
    rng: Rng,
    seen: HashSet<u64>,
}

impl OpeningSampler<'_> {
    /// A position not given before, which a quick search finds playable for both sides.
    fn next(&mut self, engine: &mut dyn Backend) -> Result<Position, String> {
        let limits = SearchLimits {
            depth: Some(PROBE_DEPTH),
            nodes: Some(PROBE_NODES),
            ..SearchLimits::default()
        };
        for _ in 0..MAX_ATTEMPTS {
            let game = self.random_game()?;
            if game.ending().is_none()
                && self.seen.insert(game.position().key())
                && engine.search(&game, &limits, &Signals::new(false), &mut |_| {}).score.0.abs()
                    <= MAX_CENTIPAWNS
            {
                return Ok(*game.position());
            }
        }
        Err(format!(
            "no new opening within {MAX_CENTIPAWNS} centipawns was found in {MAX_ATTEMPTS} tries"
        ))
    }

    fn random_game(&mut self) -> Result<Game, String> {
        let (line, text) = self.rng.pick(&self.lines).ok_or("there are no positions")?;
        let mut game = EpdRecord::parse(line, text)?.game()?;
        check_variant(game.position(), self.variant)?;
        for _ in 0..self.plies + self.rng.below(2) {
            if let Some(mv) = self.rng.pick(&game.position().legal_moves()) {
                game.push(mv);
            }
        }
        Ok(game)
    }
}
