//! A game: positions in sequence, and the rules that end it.

use super::{Color, Move, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Checkmate { winner: Color },
    Stalemate,
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// The start position, then one more for each move.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

impl Game {
    pub fn new(start: Position) -> Self {
        Self { positions: vec![start], moves: Vec::new() }
    }

    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position so far; move `i` was played in position `i`.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a legal move.
    pub fn push(&mut self, mv: Move) {
        self.positions.push(self.position().after(mv));
        self.moves.push(mv);
    }

    pub fn pop(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// How the rules end the game here, if they do. Nobody has to claim a draw.
    pub fn ending(&self) -> Option<Ending> {
        let position = self.position();
        if !position.has_legal_move() {
            let mate = Ending::Checkmate { winner: !position.side_to_move() };
            Some(if position.in_check() { mate } else { Ending::Stalemate })
        } else if position.has_insufficient_material() {
            Some(Ending::InsufficientMaterial)
        } else if position.halfmove_clock() >= 100 {
            Some(Ending::FiftyMoves)
        } else {
            (self.occurrences() >= 3).then_some(Ending::Repetition)
        }
    }

    fn occurrences(&self) -> usize {
        let now = self.position();
        let reversible = self.positions.iter().rev().take(usize::from(now.halfmove_clock()) + 1);
        reversible.step_by(2).filter(|earlier| earlier.key() == now.key()).count()
    }
}
