//! A game as the referee writes it down: the moves, their comments, and how it ended.

use std::fmt::Write;
use std::time::Duration;

use darkswitch::chess::{Color, Ending, Game, Move, Score};

use crate::lab::games::pgn::{self, Outcome};
use crate::lab::games::process::{EngineError, Go, Reply};

/// A search that passes this many times its node limit, and the margin, makes a match unequal.
const OVERSHOOT_FACTOR: u64 = 2;
const OVERSHOOT_MARGIN: u64 = 5000;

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
    pub fn broken_side(&self) -> Option<Color> {
        match self {
            Self::Forfeit(side, Fault::FlagFell | Fault::Broken(_)) => Some(*side),
            _ => None,
        }
    }

    /// What to tell the user if game `number`, between White's and Black's `names`, was forfeited.
    pub fn forfeit_warning(&self, names: [&str; 2], number: u64) -> Option<String> {
        let Self::Forfeit(side, _) = self else { return None };
        Some(format!("{} forfeits game {number}: {}", names[side.index()], self.reason()))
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

    /// Why the game ended, in the words that scripts look for; a forfeit's details follow.
    pub fn reason(&self) -> String {
        match self {
            Self::Rules(ending) => pgn::reason(*ending),
            Self::Adjudicated(outcome) => pgn::adjudication(*outcome),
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

/// Something that deserves a warning, but does not lose the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lapse {
    IllegalLine,
    TooManyNodes,
}

pub struct GameRecord {
    pub game: Game,
    comments: Vec<String>,
    /// For each move, the mover's score. The opening's moves have none.
    pub scores: Vec<Option<Score>>,
    /// The depth of each search that reported one.
    pub depths: Vec<u32>,
    /// Likewise the nodes.
    pub nodes: Vec<u64>,
    /// Each side's first lapse of each kind, with words that follow the engine's name.
    pub lapses: Vec<(Color, Lapse, String)>,
}

impl GameRecord {
    pub fn new(opening: Game) -> Self {
        let comments = vec!["book".into(); opening.moves().len()];
        Self {
            scores: vec![None; comments.len()],
            depths: Vec::new(),
            nodes: Vec::new(),
            game: opening,
            comments,
            lapses: Vec::new(),
        }
    }

    pub fn push(&mut self, mv: Move, reply: &Reply) {
        let mut comment = String::with_capacity(48);
        let seconds = reply.elapsed.as_secs_f64();
        if let Some(score) = reply.score {
            let _ = write!(comment, "{}/{} ", pgn::score(score), reply.depth.unwrap_or(0));
        }
        let millis = (seconds * 1000.0).round() as u64;
        let _ = write!(comment, "{}.{:03}s", millis / 1000, millis % 1000);
        if let Some(nodes) = reply.nodes {
            let _ = write!(comment, ", n={nodes}, nps={}", (nodes as f64 / seconds) as u64);
        }
        self.comments.push(comment);
        self.scores.push(reply.score);
        self.depths.extend(reply.depth);
        self.nodes.extend(reply.nodes);
        self.game.push(mv);
    }

    /// Notes the lapses in a search by the side to move, whose principal variation was `line`.
    pub fn check_search(&mut self, go: &Go, reply: &Reply, line: &str) {
        let start = *self.game.position();
        let is_move = |word: &&str| word.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        let mut position = start;
        let moves = line.split_ascii_whitespace().take_while(is_move);
        for (ply, text) in moves.clone().enumerate() {
            let Some(mv) = position.parse_uci(text) else {
                let line = moves.take(ply + 1).collect::<Vec<_>>().join(" ");
                let words = format!("gave the illegal line {line:?} in {}", start.fen());
                self.note(Lapse::IllegalLine, words);
                break;
            };
            position = position.after(mv);
        }
        if let Some(evidence) = go.overshot(reply, OVERSHOOT_FACTOR, OVERSHOOT_MARGIN) {
            self.note(Lapse::TooManyNodes, format!("does not keep to the limit: {evidence}"));
        }
    }

    fn note(&mut self, lapse: Lapse, words: String) {
        let side = self.game.position().side_to_move();
        if !self.lapses.iter().any(|earlier| (earlier.0, earlier.1) == (side, lapse)) {
            self.lapses.push((side, lapse, words));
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
