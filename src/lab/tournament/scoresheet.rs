//! A game as the referee writes it down: the moves, their comments, and how it ended.

use std::fmt::Write;
use std::time::Duration;

use darkswitch::chess::notation::text::excerpt;
use darkswitch::chess::{Color, Ending, Game, Move};

use crate::lab::pgn::{self, Outcome};
use crate::lab::process::{EngineError, Reply};

#[derive(Clone, Debug)]
pub enum Fault {
    /// The engine moved too late, by this much.
    Overrun(Duration),
    /// The time ran out, and still no move came.
    FlagFell,
    Broken(EngineError),
}

#[derive(Clone, Debug)]
pub enum Conclusion {
    Rules(Ending),
    Adjudicated(Outcome),
    Forfeit(Color, Fault),
}

impl Conclusion {
    pub fn outcome(&self) -> Outcome {
        match *self {
            Self::Rules(ending) => ending.into(),
            Self::Adjudicated(outcome) => outcome,
            Self::Forfeit(loser, _) => Outcome::Win(!loser),
        }
    }

    /// The side whose engine is of no further use.
    pub fn casualty(&self) -> Option<Color> {
        match self {
            Self::Forfeit(side, Fault::FlagFell | Fault::Broken(_)) => Some(*side),
            _ => None,
        }
    }

    /// The value of a PGN `Termination` tag.
    pub fn termination(&self) -> &'static str {
        match self {
            Self::Rules(_) => "normal",
            Self::Adjudicated(_) => "adjudication",
            Self::Forfeit(_, Fault::Overrun(_) | Fault::FlagFell) => "time forfeit",
            Self::Forfeit(_, Fault::Broken(EngineError::IllegalMove(_))) => "illegal move",
            Self::Forfeit(_, Fault::Broken(_)) => "abandoned",
        }
    }

    /// In the words that scripts look for, with the particulars of a forfeit in brackets.
    pub fn reason(&self) -> String {
        match self {
            Self::Rules(ending) => pgn::reason(*ending),
            Self::Adjudicated(Outcome::Win(side)) => {
                format!("{} wins by adjudication", side.name())
            }
            Self::Adjudicated(_) => "Draw by adjudication".into(),
            Self::Forfeit(side, fault) => side.name().to_owned() + &fault.predicate(),
        }
    }
}

impl Fault {
    fn predicate(&self) -> String {
        match self {
            Self::Overrun(by) => format!(" loses on time ({}ms overrun)", by.as_millis()),
            Self::FlagFell => " loses on time (no move came)".into(),
            Self::Broken(EngineError::IllegalMove(text)) => {
                format!(" makes an illegal move ({text:?})")
            }
            Self::Broken(error @ (EngineError::Timeout { .. } | EngineError::Flood(_))) => {
                format!("'s connection stalls ({error})")
            }
            Self::Broken(error) => format!(" disconnects ({error})"),
        }
    }
}

pub struct Scoresheet {
    pub game: Game,
    comments: Vec<String>,
    /// The first line of each side that held an illegal move.
    pub bad_lines: [Option<String>; 2],
}

impl Scoresheet {
    pub fn new(opening: Game) -> Self {
        let comments = vec!["book".into(); opening.moves().len()];
        Self { game: opening, comments, bad_lines: [None, None] }
    }

    pub fn push(&mut self, mv: Move, reply: &Reply) {
        let (mut comment, seconds) = (String::with_capacity(48), reply.elapsed.as_secs_f64());
        if let Some(score) = reply.score {
            let _ = write!(comment, "{}/{} ", pgn::score(score), reply.depth.unwrap_or(0));
        }
        let millis = (seconds * 1000.0).round() as u64;
        let _ = write!(comment, "{}.{:03}s", millis / 1000, millis % 1000);
        if let Some(nodes) = reply.nodes {
            let _ = write!(comment, ", n={nodes}, nps={}", (nodes as f64 / seconds) as u64);
        }
        self.comments.push(comment);
        self.game.push(mv);
    }

    /// Notes a principal variation of the side to move, if it cannot be played.
    pub fn check_line(&mut self, line: &str) {
        let start = self.game.position();
        let is_move = |word: &&str| word.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        let mut moves = line.split_ascii_whitespace().take_while(is_move);
        let end = moves.try_fold(*start, |now, text| Some(now.after(now.parse_uci(text)?)));
        if end.is_none() {
            let describe = || format!("{:?} in {}", excerpt(line), start.fen());
            self.bad_lines[start.side_to_move().index()].get_or_insert_with(describe);
        }
    }

    pub fn into_pgn(mut self, tags: &[(&str, String)], conclusion: &Conclusion) -> String {
        match self.comments.last_mut() {
            Some(last) => *last += &format!(", {}", conclusion.reason()),
            None => self.comments.push(conclusion.reason()),
        }
        pgn::write(tags, &self.game, &self.comments, conclusion.outcome())
    }
}
