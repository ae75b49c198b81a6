//! Distinct balanced openings, made from a seed as they are asked for.

use super::balance::{centrality, is_balanced};
use super::{Spec, replay, starts};
use darkswitch::chess::{Game, Move, PieceKind, Position, Rng};
use std::collections::HashSet;

pub const MAX_OPENINGS: u64 = 1_000_000;
const USUAL_PLIES: usize = 8;
const MAX_PLIES: usize = 40;
/// After so many failures in a row the openings of this length count as used up.
const PATIENCE: usize = 2000;
/// How much likelier a move towards the centre is than any other.
const DEVELOPING_WEIGHT: usize = 4;

pub struct Generator {
    starts: Vec<Position>,
    plies: usize,
    rng: Rng,
    /// The moves of all openings so far, and where each opening begins and ends among them.
    moves: Vec<Move>,
    bounds: Vec<u32>,
    reached: HashSet<u64>,
}

impl Generator {
    pub fn new(spec: &Spec) -> Result<Self, String> {
        let plies = spec.plies.unwrap_or(USUAL_PLIES);
        if plies > MAX_PLIES {
            return Err(format!("generated openings have at most {MAX_PLIES} plies, not {plies}"));
        }
        let (starts, rng) = (starts(spec), Rng::new(spec.seed));
        Ok(Self { starts, plies, rng, moves: Vec::new(), bounds: vec![0], reached: HashSet::new() })
    }

    /// Makes every opening up to this one, since each must differ from those before.
    pub fn get(&mut self, index: usize) -> Game {
        while self.bounds.len() <= index + 1 {
            self.add();
        }
        let moves = self.bounds[index] as usize..self.bounds[index + 1] as usize;
        replay(self.start(index), &self.moves[moves])
    }

    fn start(&self, index: usize) -> Position {
        self.starts[index % self.starts.len()]
    }

    fn add(&mut self) {
        let start = self.start(self.bounds.len() - 1);
        match (0..PATIENCE).find_map(|_| self.attempt(start)) {
            Some(game) => {
                self.moves.extend(game.moves());
                self.bounds.push(self.moves.len() as u32);
            }
            None => self.plies = self.plies % MAX_PLIES + 1,
        }
    }

    fn attempt(&mut self, start: Position) -> Option<Game> {
        let mut game = Game::new(start);
        for _ in 0..self.plies {
            game.push(self.rng.pick(&lots(game.position()))?);
        }
        let position = game.position();
        let is_fit = !self.reached.contains(&position.key())
            && game.ending().is_none()
            && is_balanced(position);
        (is_fit && self.reached.insert(position.key())).then_some(game)
    }
}

/// The moves that give nothing away, each as often as it should be likely. They are sorted, so
/// that a seed's openings do not depend on the order of move generation.
fn lots(position: &Position) -> Vec<Move> {
    let mut moves = position.legal_moves();
    moves.sort_unstable_by_key(|mv| (mv.from().index(), mv.to().index(), mv.bits()));
    let weight = |mv: Move| {
        let inwards = centrality(position, mv.to()) > centrality(position, mv.from());
        match position.moved_piece(mv).kind() {
            _ if mv.is_castle() => DEVELOPING_WEIGHT,
            _ if !position.see_at_least(mv, 0) => 0,
            PieceKind::King => 0,
            PieceKind::Pawn if centrality(position, mv.to()) >= 3 => DEVELOPING_WEIGHT,
            PieceKind::Knight | PieceKind::Bishop if inwards => DEVELOPING_WEIGHT,
            _ => 1,
        }
    };
    moves.into_iter().flat_map(|mv| std::iter::repeat_n(mv, weight(mv))).collect()
}
