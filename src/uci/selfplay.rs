//! The command `playgame`: one whole game of training data, played with no protocol in between.

use super::backend::Backend;
use super::input::number;
use crate::chess::viriformat::{ScoredGame, pack};
use crate::chess::{Color, Ending, Game, Position, Rng, Score, Variant};
use crate::search::{SearchLimits, Signals};

/// An opening that the first search finds this lopsided is drawn again.
const MAX_OPENING_SCORE: i32 = 400;
const MAX_ATTEMPTS: usize = 2000;
/// An iteration is cut off only at this many times the soft limit.
const HARD_NODES_FACTOR: u64 = 8;
/// One game in this many is not adjudicated, so that a network sees won endings too.
const PLAYED_OUT: usize = 10;
/// A game is won once so many scores in a row are this high, and drawn once they are this low.
const WIN_SCORE: i32 = 1200;
const WIN_PLIES: usize = 6;
const DRAW_SCORE: i32 = 5;
const DRAW_PLIES: usize = 12;
const FIRST_DRAWN_PLY: usize = 70;
const MAX_PLIES: usize = 600;
/// The bytes in one line of the answer. A reader may take a much longer line for a flood.
const LINE_BYTES: usize = 8 << 10;

pub struct PlayGameCommand {
    seed: u64,
    soft_nodes: u64,
    random_plies: usize,
    static_samples: usize,
}

impl PlayGameCommand {
    /// Reads `SEED SOFT_NODES RANDOM_PLIES [STATIC_SAMPLES]`.
    pub fn parse(arguments: &str, variant: Variant) -> Result<PlayGameCommand, String> {
        if variant != Variant::Chess {
            return Err(format!("training data cannot hold games of {}", variant.name()));
        }
        let mut words = arguments.split_whitespace();
        let mut word = || words.next().unwrap_or_default();
        Ok(PlayGameCommand {
            seed: number("the seed of `playgame`", word(), 0..=u64::MAX)?,
            soft_nodes: number("the nodes of `playgame`", word(), 1..=1 << 40)?,
            random_plies: number("the random plies of `playgame`", word(), 0..=100)?,
            static_samples: match word() {
                "" => 0,
                count => number("the static samples of `playgame`", count, 0..=10_000)?,
            },
        })
    }

    /// The lines that answer the command: the bytes of the game and of its samples, in hexadecimal.
    pub fn run(
        &self,
        engine: &mut dyn Backend,
        start: &Position,
        signals: &Signals,
    ) -> Result<String, String> {
        let mut rng = Rng::new(self.seed);
        let adjudicates = rng.below(PLAYED_OUT) != 0;
        for _ in 0..MAX_ATTEMPTS {
            let opening = self.opening(start, &mut rng);
            let mut samples = Vec::new();
            let game = self.play(engine, opening, adjudicates, signals, &mut samples);
            if signals.is_stopped() {
                return Err("playgame stopped".to_owned());
            }
            if let Some(game) = game {
                let bytes = [game.to_bytes(), self.choose(samples, game.winner, &mut rng)?];
                return Ok(Vec::from_iter(bytes.concat().chunks(LINE_BYTES).map(line)).join("\n"));
            }
        }
        Err(format!(
            "no opening within {MAX_OPENING_SCORE} centipawns was found in {MAX_ATTEMPTS} tries from {}",
            start.fen()
        ))
    }

    /// A game has a fixed number of samples, so that their file can be cut after any game.
    /// A very short game repeats some.
    fn choose(
        &self,
        mut samples: Vec<(Position, Score)>,
        winner: Option<Color>,
        rng: &mut Rng,
    ) -> Result<Vec<u8>, String> {
        if samples.is_empty() && self.static_samples > 0 {
            return Err("a game gave no static sample; lower eval_sampling.interval".to_owned());
        }
        rng.shuffle(&mut samples);
        let record = |(position, score): &(Position, Score)| {
            pack(position, Score(score.0 * position.side_to_move().sign()), winner)
        };
        Ok(samples.iter().cycle().take(self.static_samples).flat_map(record).collect())
    }

    /// One more ply is added half the time, so that either side may be to move.
    fn opening(&self, start: &Position, rng: &mut Rng) -> Position {
        let plies = self.random_plies + rng.below(2).min(self.random_plies);
        (0..plies).fold(*start, |position, _| {
            rng.pick(&position.legal_moves()).map_or(position, |mv| position.after(mv))
        })
    }

    /// Plays a game; `None` if the opening is too lopsided.
    fn play(
        &self,
        engine: &mut dyn Backend,
        start: Position,
        adjudicates: bool,
        signals: &Signals,
        samples: &mut Vec<(Position, Score)>,
    ) -> Option<ScoredGame> {
        let limits = SearchLimits {
            soft_nodes: Some(self.soft_nodes),
            nodes: Some(HARD_NODES_FACTOR * self.soft_nodes),
            seed: self.seed,
            silent: true,
            ..SearchLimits::default()
        };
        let mut game = Game::new(start);
        let mut plies = Vec::new();
        engine.new_game();
        let winner = loop {
            match game.ending() {
                Some(Ending::Checkmate { winner }) => break Some(winner),
                Some(_) => break None,
                None if plies.len() == MAX_PLIES => break None,
                None => {}
            }
            let outcome = engine.search(&game, &limits, signals, &mut |_| {});
            let score = Score(outcome.score.0 * game.position().side_to_move().sign());
            if plies.is_empty() && score.0.abs() > MAX_OPENING_SCORE || signals.is_stopped() {
                return None;
            }
            let mv = outcome.best?;
            samples.extend_from_slice(engine.eval_samples());
            plies.push((mv, score));
            game.push(mv);
            let holds = |count: usize, test: &dyn Fn(i32) -> bool| {
                adjudicates
                    && plies.len() >= count
                    && plies.iter().rev().take(count).all(|(_, score)| test(score.0))
            };
            let wins = |color: &Color| holds(WIN_PLIES, &|score| score * color.sign() >= WIN_SCORE);
            if let Some(winner) = Color::ALL.into_iter().find(wins) {
                break Some(winner);
            }
            if plies.len() >= FIRST_DRAWN_PLY
                && holds(DRAW_PLIES, &|score| score.abs() <= DRAW_SCORE)
            {
                break None;
            }
        };
        (!plies.is_empty()).then_some(ScoredGame { start, plies, winner })
    }
}

fn line(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    "game ".chars().chain(nibbles.map(digit)).collect()
}
