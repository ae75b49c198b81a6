//! What the statistics need from one game, read from its tags and comments without replaying it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::AddAssign;

use darkswitch::chess::Color;
use darkswitch::personality::Fingerprint;

use super::cause::Cause;
use super::comment::{self, MoveComment};
use crate::lab::games::pgn::{Outcome, PgnGame};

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

const MILLISECOND: f64 = 1e-3;

/// What a player's searches took, over the moves whose comments say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effort {
    pub depth: Ratio,
    pub seconds: Ratio,
    pub nodes: Ratio,
    pub speed: Ratio,
}

impl Effort {
    fn add(&mut self, comment: &MoveComment) {
        let MoveComment { depth, seconds, nodes, nodes_a_second: speed, .. } = *comment;
        if let Some(depth) = depth.filter(|_| !comment.sees_mate) {
            self.depth.add(depth, 1.0);
        }
        // The stated speed is the more exact: times are rounded to milliseconds.
        let by_speed = nodes.zip(speed).map(|(nodes, speed)| nodes / speed);
        if let Some(seconds) = seconds {
            // A larger gap is no rounding, but time that the engine itself did not count.
            let unrounded = by_speed.filter(|exact| (exact - seconds).abs() < MILLISECOND);
            self.seconds.add(unrounded.unwrap_or(seconds), 1.0);
        }
        if let Some(nodes) = nodes {
            self.nodes.add(nodes, 1.0);
            if let Some(seconds) = by_speed.or(seconds) {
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
    pub fn read(game: &PgnGame, players: [usize; 2]) -> Self {
        let fen = game.tag("FEN").unwrap_or_default();
        let black_opens = fen.split_whitespace().nth(1) == Some("b");
        let start = fen.split_whitespace().take(4).fold(Fingerprint::EMPTY, Fingerprint::with);
        let line = |plies: usize| {
            let moves = game.moves[..plies].iter();
            moves
                .fold(start, |line, it| line.with(it.text.trim_end_matches(['+', '#', '!', '?'])))
                .0
        };
        let comments = comments(game);
        let book_plies = book_plies(game, &comments);
        let mut efforts = [Effort::default(); 2];
        for (ply, comment) in comments.iter().enumerate().skip(book_plies.unwrap_or(0)) {
            efforts[(ply + usize::from(black_opens)) % 2].add(comment);
        }
        let round = game.tag("Round").filter(|round| !matches!(*round, "" | "?" | "-"));
        Self {
            players,
            half_points: match game.outcome {
                Outcome::Win(Color::White) => [2, 0],
                Outcome::Win(Color::Black) => [0, 2],
                _ => [1, 1],
            },
            round: round.map(|round| Fingerprint::EMPTY.with(round).0),
            opening: book_plies.map(line),
            line: (!game.moves.is_empty()).then(|| line(game.moves.len())),
            cause: Cause::of(game),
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

/// The comment of each move. Where they give only the clock, a move's time is what the clock lost.
fn comments(game: &PgnGame) -> Vec<MoveComment> {
    let mut comments: Vec<_> = game.moves.iter().map(|it| MoveComment::read(&it.comment)).collect();
    let increment =
        |control: &str| comment::seconds(control.split_once('+').map_or("0", |it| it.1));
    let increment = game.tag("TimeControl").and_then(increment);
    for ply in 2..comments.len() {
        let spent = || Some(comments[ply - 2].clock? + increment? - comments[ply].clock?);
        comments[ply].seconds = comments[ply].seconds.or(spent().filter(|&spent| spent >= 0.0));
    }
    comments
}

/// How many of the moves were given to the players, if the record shows that any opening was.
fn book_plies(game: &PgnGame, comments: &[MoveComment]) -> Option<usize> {
    let first_search = comments.iter().position(MoveComment::is_search);
    let leading = &comments[..first_search.unwrap_or(comments.len())];
    if let Some(last) = leading.iter().rposition(|comment| comment.is_book) {
        Some(last + 1)
    } else if game.tag("FEN").is_some_and(|fen| !fen.is_empty()) || game.tag("RunId").is_some() {
        Some(0)
    } else {
        // CCRL and Arena do not mark book moves. People's first moves take no time either.
        first_search.filter(|&ply| ply > 0 && comments[ply].depth.is_some())
    }
}
