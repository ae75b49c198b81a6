//! An engine's review of a played game: scores, errors, better lines and accuracy.

mod accuracy;
mod authors_notes;
mod earlier;
mod movetext;
mod page;
mod stretch;
#[cfg(test)]
mod tests;
mod text;

pub use page::ReviewPage;
pub use stretch::{opinions, stretches};
pub use text::{annotated, bytes_of, unchanged};

use darkswitch::chess::{Color, Game, Move, Position, Score, Variant};

/// So much of a better line is shown.
const LINE_PLIES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Error {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// By Lichess's rules. The scores before and after a move are those of the side that made it.
    fn of(before: Score, after: Score) -> Option<Self> {
        // A mate matters less in a game that stays, or already was, decided.
        let by_margin = |centipawns: i32| match centipawns {
            1000.. => Self::Inaccuracy,
            701.. => Self::Mistake,
            _ => Self::Blunder,
        };
        match (before.mate_moves().is_some(), after.mate_moves().is_some()) {
            (true, true) => (before.0 > 0 && after.0 < 0).then_some(Self::Blunder),
            (true, false) => (before.0 > 0).then(|| by_margin(after.0)),
            (false, true) => (after.0 < 0).then(|| by_margin(-before.0)),
            (false, false) => {
                let loss = expected_score(before) - expected_score(after);
                let mut limits = Self::ALL.into_iter().zip([5.0, 10.0, 15.0]);
                limits.rfind(|&(_, least)| loss >= least).map(|(error, _)| error)
            }
        }
    }

    pub fn glyph(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    fn numeric_glyph(self) -> &'static str {
        ["$6", "$2", "$4"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }
}

/// What the engine thinks of one position.
#[derive(Clone, Debug)]
pub struct Opinion {
    /// For White.
    pub score: Score,
    /// Empty where the game has ended.
    pub line: Vec<Move>,
}

pub struct Review {
    pub game: Game,
    /// One for each position.
    pub opinions: Vec<Opinion>,
}

impl Review {
    pub fn mover(&self, ply: usize) -> Color {
        self.game.positions()[ply].side_to_move()
    }

    /// What was wrong with a move, and the better line. The engine's own move is no error, whatever
    /// the next search makes of it.
    pub fn error(&self, ply: usize) -> Option<(Error, &[Move])> {
        let line = &self.opinions[ply].line;
        line.first().filter(|&&best| best != self.game.moves()[ply])?;
        let sign = self.mover(ply).sign();
        let [before, after] = [ply, ply + 1].map(|at| Score(self.opinions[at].score.0 * sign));
        Some((Error::of(before, after)?, &line[..line.len().min(LINE_PLIES)]))
    }

    pub fn count(&self, color: Color, kind: Error) -> usize {
        let plies = (0..self.game.moves().len()).filter(|&ply| self.mover(ply) == color);
        plies.filter(|&ply| self.error(ply).is_some_and(|(error, _)| error == kind)).count()
    }

    /// Out of 100; `None` for a side that has not moved.
    pub fn accuracy(&self, color: Color) -> Option<f64> {
        let mut scores = Vec::from_iter(self.opinions.iter().map(|opinion| opinion.score));
        if *self.game.start() == Position::start(Variant::Chess) {
            scores[0] = accuracy::START_SCORE;
        }
        // Lichess has no score for a checkmate, so the last move counts only if its side made no other.
        if self.game.position().is_checkmate() && self.game.moves().len() > 2 {
            scores.pop();
        }
        accuracy::of_side(&scores, self.mover(0), color)
    }
}

/// Out of 100, by the curve that Lichess fitted to games between people.
pub fn expected_score(score: Score) -> f64 {
    100.0 / (1.0 + (-0.003_682_08 * f64::from(score.0)).exp())
}
