//! The openings of a match: from an EPD, PGN or Polyglot book, or made from a seed.

mod balance;
mod book;
mod generator;
mod polyglot;
#[cfg(test)]
mod tests;

use crate::lab::output::text::printable;
use darkswitch::chess::{Game, Move, Position, Rng, Variant};
use darkswitch::personality::Fingerprint;
use generator::Generator;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

const CHESS960_STARTS: usize = 960;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Sequential,
    Random,
}

#[derive(Clone, Debug)]
pub struct Spec {
    pub book: Option<PathBuf>,
    pub variant: Variant,
    pub chess960: bool,
    pub order: Order,
    /// Where the lines of a book are cut, or the length of generated openings.
    pub plies: Option<usize>,
    pub seed: u64,
}

pub struct Openings {
    supply: Supply,
    name: String,
    chess960: bool,
    hash: Fingerprint,
    warning: Option<String>,
}

enum Supply {
    /// Never empty.
    Listed(Vec<Opening>),
    Generated(Mutex<Generator>),
}

/// Far smaller than a `Game`, since books run to millions of lines.
#[derive(Clone)]
struct Opening {
    fen: Box<str>,
    moves: Box<[Move]>,
}

impl Opening {
    fn new(start: &Position, moves: &[Move]) -> Self {
        Self { fen: start.fen().into(), moves: moves.into() }
    }

    fn game(&self) -> Game {
        replay(Position::from_fen(&self.fen).expect("a position wrote this FEN"), &self.moves)
    }

    fn add_to(&self, hash: Fingerprint) -> Fingerprint {
        let moves: Vec<String> = self.moves.iter().map(|mv| mv.uci(true).to_string()).collect();
        hash.with(&*self.fen).with(moves.join(" "))
    }
}

fn replay(start: Position, moves: &[Move]) -> Game {
    let mut game = Game::new(start);
    moves.iter().for_each(|&mv| game.push(mv));
    game
}

impl Openings {
    /// Checks the whole book. The error names the file and the line.
    pub fn load(spec: &Spec) -> Result<Self, String> {
        if spec.chess960 && spec.variant != Variant::Chess {
            return Err(format!("Chess960 does not go with the {} rules", spec.variant.name()));
        }
        let mut warning = None;
        let (supply, chess960) = match &spec.book {
            Some(path) => {
                let book = book::read(path, spec)?;
                warning = book.skipped().map(|skipped| format!("{}: {skipped}", path.display()));
                (Supply::Listed(book.openings), book.chess960)
            }
            None if spec.plies == Some(0) => (Supply::Listed(start_positions(spec)), false),
            None => (Supply::Generated(Mutex::new(Generator::new(spec)?)), false),
        };
        let name = spec.book.as_deref().and_then(|path| path.file_name());
        let name = name.map_or("generated".into(), |name| printable(&name.to_string_lossy()));
        let chess960 = chess960 || spec.chess960;
        Ok(Self { hash: supply.hash(), supply, name, chess960, warning })
    }

    /// A game that has not ended. It depends only on the spec and the index.
    pub fn get(&self, index: u64) -> Game {
        let index = (index % self.distinct()) as usize;
        match &self.supply {
            Supply::Listed(openings) => openings[index].game(),
            Supply::Generated(generator) => {
                generator.lock().unwrap_or_else(PoisonError::into_inner).get(index)
            }
        }
    }

    /// How many openings there are before they repeat.
    pub fn distinct(&self) -> u64 {
        match &self.supply {
            Supply::Listed(openings) => openings.len() as u64,
            Supply::Generated(_) => generator::MAX_OPENINGS,
        }
    }

    /// What was skipped in the book, for the user to be told before the first game.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    pub fn is_chess960(&self) -> bool {
        self.chess960
    }

    /// Tells sequences of openings apart, however their files are named or laid out.
    pub fn hash(&self) -> String {
        self.hash.to_string()
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

impl Supply {
    fn hash(&self) -> Fingerprint {
        /// Enough to show any difference in the seed, the length or the generator itself.
        const SAMPLE: usize = 16;
        match self {
            Self::Listed(openings) => {
                openings.iter().fold(Fingerprint::EMPTY, |hash, opening| opening.add_to(hash))
            }
            Self::Generated(generator) => {
                let mut generator = generator.lock().unwrap_or_else(PoisonError::into_inner);
                let games = (0..SAMPLE).map(|index| generator.get(index));
                let openings = games.map(|game| Opening::new(game.start(), game.moves()));
                openings.fold(Fingerprint::EMPTY, |hash, opening| opening.add_to(hash))
            }
        }
    }
}

fn start_positions(spec: &Spec) -> Vec<Opening> {
    starts(spec).iter().map(|start| Opening::new(start, &[])).collect()
}

/// The start position, or those of Chess960 in an order drawn from the seed.
fn starts(spec: &Spec) -> Vec<Position> {
    if !spec.chess960 {
        return vec![Position::start(spec.variant)];
    }
    let mut starts: Vec<Position> = (0..CHESS960_STARTS).map(Position::chess960).collect();
    Rng::new(spec.seed).shuffle(&mut starts);
    starts
}
