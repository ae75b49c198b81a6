//! What the statistics need from one game, read from its tags and comments without replaying it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::AddAssign;

use darkswitch::chess::Color;
use darkswitch::personality::Fingerprint;

use crate::lab::pgn::{Outcome, PgnGame};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Checkmate,
    Adjudication,
    Resignation,
    Repetition,
    FiftyMoves,
    Stalemate,
    InsufficientMaterial,
    Time,
    IllegalMove,
    Disconnection,
    Stall,
    Unstated,
}

/// The earliest of these in a reason decides: what follows may quote an engine.
const TELLTALES: [(&str, Cause); 15] = [
    ("illegal", Cause::IllegalMove),
    ("disconnect", Cause::Disconnection),
    ("stall", Cause::Stall),
    ("on time", Cause::Time),
    ("timeout", Cause::Time),
    ("time forfeit", Cause::Time),
    ("adjudicat", Cause::Adjudication),
    ("stalemate", Cause::Stalemate),
    ("repetition", Cause::Repetition),
    ("fifty", Cause::FiftyMoves),
    ("insufficient", Cause::InsufficientMaterial),
    ("mates", Cause::Checkmate),
    ("checkmate", Cause::Checkmate),
    ("resign", Cause::Resignation),
    ("abandoned", Cause::Disconnection),
];

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::Adjudication => "adjudication",
            Self::Resignation => "resignation",
            Self::Repetition => "repetition",
            Self::FiftyMoves => "fifty moves",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient material",
            Self::Time => "time",
            Self::IllegalMove => "illegal move",
            Self::Disconnection => "disconnection",
            Self::Stall => "stall",
            Self::Unstated => "unstated",
        }
    }

    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::Time | Self::IllegalMove | Self::Disconnection | Self::Stall)
    }

    fn of(record: &PgnGame) -> Self {
        let last = record.moves.last();
        let closing = last.map_or(&record.comment, |token| &token.comment);
        let told = |text: &str| {
            let text = text.to_ascii_lowercase();
            let found =
                TELLTALES.iter().filter_map(|&(word, cause)| Some((text.find(word)?, cause)));
            found.min().map(|(_, cause)| cause)
        };
        let mated = last.is_some_and(|token| token.text.ends_with('#'));
        told(closing).or_else(|| record.tag("Termination").and_then(told)).unwrap_or(if mated {
            Self::Checkmate
        } else {
            Self::Unstated
        })
    }
}

/// A running quotient.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ratio {
    amount: f64,
    per: f64,
}

impl Ratio {
    fn add(&mut self, amount: f64, per: f64) {
        self.amount += amount;
        self.per += per;
    }

    pub fn value(self) -> Option<f64> {
        Some(self.amount / self.per).filter(|value| value.is_finite())
    }
}

/// What a player's searches took, over the moves whose comments say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effort {
    pub depth: Ratio,
    pub seconds: Ratio,
    pub nodes: Ratio,
    pub speed: Ratio,
}

impl Effort {
    /// Takes in a comment such as `+0.31/14 0.212s, n=201, nps=948`.
    fn read(&mut self, comment: &str) {
        let number = |text: &str| text.parse::<f64>().ok().filter(|n| (0.0..1e18).contains(n));
        let (mut seconds, mut nodes, mut speed) = (None, None, None);
        for (index, word) in comment.split([' ', ',', '\n']).enumerate() {
            if let Some(count) = word.strip_prefix("n=") {
                nodes = number(count);
            } else if let Some(count) = word.strip_prefix("nps=") {
                speed = number(count).filter(|&speed| speed > 0.0);
            } else if let (0, Some((score, depth))) = (index, word.split_once('/')) {
                // With a mate in sight, engines race to their greatest depth.
                let sound = number(score.trim_start_matches(['+', '-'])).and(number(depth));
                sound.into_iter().for_each(|depth| self.depth.add(depth, 1.0));
            } else if let (0 | 1, Some(time)) = (index, word.strip_suffix('s')) {
                seconds = number(time);
            }
        }
        if let Some(seconds) = seconds {
            self.seconds.add(seconds, 1.0);
        }
        if let Some(nodes) = nodes {
            self.nodes.add(nodes, 1.0);
            // The stated speed is the more exact: times are rounded to milliseconds.
            if let Some(seconds) = speed.map(|speed| nodes / speed).or(seconds) {
                self.speed.add(nodes, seconds);
            }
        }
    }
}

impl AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        self.depth.add(other.depth.amount, other.depth.per);
        self.seconds.add(other.seconds.amount, other.seconds.per);
        self.nodes.add(other.nodes.amount, other.nodes.per);
        self.speed.add(other.speed.amount, other.speed.per);
    }
}

/// One finished game. Arrays hold White, then Black.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    pub players: [usize; 2],
    pub half_points: [usize; 2],
    /// A hash of the `Round` tag, if it says anything.
    pub round: Option<u64>,
    /// A hash of the start position and the book moves, unless the record hides where those end.
    pub opening: Option<u64>,
    /// A hash of the start position and all the moves, if there are any.
    pub line: Option<u64>,
    pub cause: Cause,
    pub efforts: [Effort; 2],
}

impl Played {
    pub fn read(record: &PgnGame, players: [usize; 2]) -> Self {
        let fen = record.tag("FEN").unwrap_or_default();
        let black_opens = fen.split_whitespace().nth(1) == Some("b");
        let start = fen.split_whitespace().take(4).fold(Fingerprint::EMPTY, Fingerprint::with);
        let (mut line, mut opening, mut efforts) = (start, start, [Effort::default(); 2]);
        for (ply, token) in record.moves.iter().enumerate() {
            line = line.with(token.text.trim_end_matches(['+', '#', '!', '?']));
            if token.comment.get(..4).is_some_and(|word| word.eq_ignore_ascii_case("book")) {
                opening = line;
            } else {
                efforts[(ply + usize::from(black_opens)) % 2].read(&token.comment);
            }
        }
        let annotated = record.moves.first().is_none_or(|token| !token.comment.is_empty());
        let round = record.tag("Round").filter(|round| !matches!(*round, "" | "?" | "-"));
        Self {
            players,
            half_points: match record.outcome {
                Outcome::Win(Color::White) => [2, 0],
                Outcome::Win(Color::Black) => [0, 2],
                _ => [1, 1],
            },
            round: round.map(|round| Fingerprint::EMPTY.with(round).0),
            opening: (annotated || !fen.is_empty()).then_some(opening.0),
            line: (!record.moves.is_empty()).then_some(line.0),
            cause: Cause::of(record),
            efforts,
        }
    }

    /// Equal for two games only if one repeats the other. A game without moves repeats nothing.
    pub fn identity(&self) -> Option<u64> {
        let facts = (self.players, self.half_points, self.line?);
        Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(facts))
    }

    /// Which colour the player with the lower index has.
    pub fn first_side(&self) -> usize {
        usize::from(self.players[1] < self.players[0])
    }

    /// What the player with the lower index scored.
    pub fn first_half_points(&self) -> usize {
        self.half_points[self.first_side()]
    }

    /// The two players, the lower index first.
    pub fn duel(&self) -> [usize; 2] {
        [self.players[self.first_side()], self.players[1 - self.first_side()]]
    }
}
