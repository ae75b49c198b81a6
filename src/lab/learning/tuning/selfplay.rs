//! A self-play game as one line: White's half points, then each move with the mover's score.

use crate::lab::games::pgn::Outcome;
use crate::lab::games::referee::{Conclusion, GameRecord};
use darkswitch::chess::viriformat::ScoredGame;
use darkswitch::chess::{Color, Move, Position, Score, Variant};
use darkswitch::personality::Fingerprint;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SelfPlayGame {
    /// 0, 1 or 2.
    pub white_half_points: u8,
    /// From the start position. The opening's moves have no score.
    pub moves: Vec<(Move, Option<Score>)>,
}

impl SelfPlayGame {
    /// The result of a forfeit says nothing of the positions, so they get no scores.
    pub fn new(sheet: &GameRecord, conclusion: &Conclusion) -> Self {
        let white_half_points = match conclusion.outcome() {
            Outcome::Win(winner) => 2 * u8::from(winner == Color::White),
            _ => 1,
        };
        let is_forfeit = matches!(conclusion, Conclusion::Forfeit(..));
        let scores = sheet.scores.iter().map(|score| score.filter(|_| !is_forfeit));
        Self { white_half_points, moves: sheet.game.moves().iter().copied().zip(scores).collect() }
    }

    /// Equal for games with the same moves, whichever engine scored them.
    pub fn key(&self) -> Fingerprint {
        self.moves.iter().fold(Fingerprint::EMPTY, |key, (mv, _)| key.with(mv.bits().to_le_bytes()))
    }

    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_ascii_whitespace();
        let white_half_points = words.next()?.parse().ok().filter(|&points| points <= 2)?;
        let mut position = Position::start(Variant::Chess);
        let read = |word: &str| {
            let (text, score) = match word.split_once(':') {
                Some((text, score)) => (text, Some(Score(score.parse::<i16>().ok()?.into()))),
                None => (word, None),
            };
            let mv = position.parse_uci(text)?;
            position = position.after(mv);
            Some((mv, score))
        };
        Some(Self { white_half_points, moves: words.map(read).collect::<Option<_>>()? })
    }

    /// A move without a score gets a mate's, from which nothing is learnt either.
    pub fn scored(&self) -> ScoredGame {
        let ply = |(&(mv, score), mover): (&(Move, Option<Score>), &Color)| {
            (mv, Score(score.unwrap_or(Score::MATE).0 * mover.sign()))
        };
        ScoredGame {
            start: Position::start(Variant::Chess),
            plies: self.moves.iter().zip(Color::ALL.iter().cycle()).map(ply).collect(),
            winner: [Some(Color::Black), None, Some(Color::White)]
                [usize::from(self.white_half_points)],
        }
    }
}

impl fmt::Display for SelfPlayGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.white_half_points)?;
        self.moves.iter().try_for_each(|(mv, score)| {
            write!(f, " {}", mv.uci(false))?;
            score.map_or(Ok(()), |score| write!(f, ":{}", score.0))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_reads_back_and_a_damaged_one_does_not() {
        let line = "2 e2e4 e7e5:-20 g1f3:31000";
        assert_eq!(SelfPlayGame::parse(line).unwrap().to_string(), line);
        for damaged in ["", "3 e2e4", "1 e2e5", "1 e2e4:", "1 e2e4:-2147483648"] {
            assert_eq!(SelfPlayGame::parse(damaged), None, "{damaged}");
        }
    }
}
