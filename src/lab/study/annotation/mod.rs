//! An engine's review of a played game: scores, errors, better lines and accuracy.

mod page;
#[cfg(test)]
mod tests;
mod text;

pub use page::ReviewPage;
pub use text::{annotated, unchanged};

use crate::lab::games::process::{Engine, EngineError, Go};
use darkswitch::chess::{Color, Game, Move, Ply, Score};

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

    /// `loss` is in points of the expected score, out of 100.
    fn of(loss: f64) -> Option<Self> {
        Self::ALL
            .into_iter()
            .zip([5.0, 10.0, 15.0])
            .rfind(|&(_, least)| loss >= least)
            .map(|it| it.0)
    }

    pub fn glyph(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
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
    /// Works from the last position back, so that the table already knows where each move led.
    pub fn by(engine: &mut Engine, game: Game, go: &Go) -> Result<Self, EngineError> {
        let (mut rest, mut opinions) = (game.clone(), Vec::new());
        loop {
            let position = *rest.position();
            let is_over =
                !position.has_legal_move() || opinions.is_empty() && rest.ending().is_some();
            let (score, line) = if position.is_checkmate() {
                (Score::mated_in(Ply::ROOT), Vec::new())
            } else if is_over {
                (Score::DRAW, Vec::new())
            } else {
                let thought = engine.think(&rest, go)?;
                let unscored = || EngineError::Option("gave no score with its move".to_owned());
                (thought.score.ok_or_else(unscored)?, thought.line)
            };
            opinions.push(Opinion { score: Score(score.0 * position.side_to_move().sign()), line });
            if rest.pop().is_none() {
                opinions.reverse();
                return Ok(Self { game, opinions });
            }
        }
    }

    pub fn mover(&self, ply: usize) -> Color {
        self.game.positions()[ply].side_to_move()
    }

    /// The engine's own move loses nothing, whatever the next search makes of it.
    fn loss(&self, ply: usize) -> f64 {
        let [before, after] = [ply, ply + 1].map(|at| expected_score(self.opinions[at].score));
        let is_best = self.opinions[ply].line.first() == Some(&self.game.moves()[ply]);
        if is_best { 0.0 } else { ((before - after) * f64::from(self.mover(ply).sign())).max(0.0) }
    }

    /// What was wrong with a move, and the better line.
    pub fn error(&self, ply: usize) -> Option<(Error, &[Move])> {
        let line = &self.opinions[ply].line;
        Some((Error::of(self.loss(ply))?, &line[..line.len().min(LINE_PLIES)]))
    }

    fn plies_of(&self, color: Color) -> impl Iterator<Item = usize> {
        (0..self.game.moves().len()).filter(move |&ply| self.mover(ply) == color)
    }

    pub fn count(&self, color: Color, kind: Error) -> usize {
        self.plies_of(color).filter(|&ply| Error::of(self.loss(ply)) == Some(kind)).count()
    }

    /// Out of 100; `None` for a side that has not moved. Half of it is a harmonic mean, so that many
    /// easy moves do not hide one blunder.
    pub fn accuracy(&self, color: Color) -> Option<f64> {
        let of_move =
            |ply| (103.1668 * (-0.04354 * self.loss(ply)).exp() - 3.1668).clamp(1.0, 100.0);
        let moves: Vec<f64> = self.plies_of(color).map(of_move).collect();
        let count = moves.len() as f64;
        let harmonic = count / moves.iter().map(|accuracy| accuracy.recip()).sum::<f64>();
        (count > 0.0).then(|| (moves.iter().sum::<f64>() / count + harmonic) / 2.0)
    }
}

/// Out of 100, by the curve that Lichess fitted to games between people.
pub fn expected_score(score: Score) -> f64 {
    100.0 / (1.0 + (-0.003_682_08 * f64::from(score.0)).exp())
}
