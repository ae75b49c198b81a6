//! A self-play game as one line: White's half points, then each move with the mover's score.

use darkswitch::chess::{Game, Move, Position, Score, Variant};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// 0, 1 or 2.
    pub white_half_points: u8,
    /// From the start position. The random opening moves have no score.
    pub moves: Vec<(Move, Option<Score>)>,
}

impl Record {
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

    pub fn game(&self) -> Game {
        let mut game = Game::new(Position::start(Variant::Chess));
        self.moves.iter().for_each(|&(mv, _)| game.push(mv));
        game
    }
}

impl fmt::Display for Record {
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
        assert_eq!(Record::parse(line).unwrap().to_string(), line);
        for damaged in ["", "3 e2e4", "1 e2e5", "1 e2e4:", "1 e2e4:-2147483648"] {
            assert_eq!(Record::parse(damaged), None, "{damaged}");
        }
    }
}
