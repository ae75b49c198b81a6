//! The text of `position`, `go` and `info`.

use super::Reply;
use darkswitch::chess::{Game, Move, Position, Score, Variant};
use std::fmt::{self, Write};
use std::time::Duration;

/// A longer mate would not fit in a `Score`.
const MAX_MATE_MOVES: i64 = 499;
const MAX_QUOTED_CHARS: usize = 300;
const COMPLAINTS: [&str; 12] = [
    "error",
    "warning",
    "failed",
    "cannot",
    "can't",
    "could not",
    "unable",
    "invalid",
    "illegal",
    "unknown",
    "not found",
    "no such",
];

pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_ascii();
    let length = text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len());
    (&text[..length], text[length..].trim_ascii_start())
}

/// UCI has no message for an error, so one is known only by its words.
pub fn is_complaint(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    COMPLAINTS.iter().any(|words| text.contains(words))
}

/// An engine's words as a short line that is safe to print.
pub fn quotable(text: &str) -> String {
    let printable = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    printable.take(MAX_QUOTED_CHARS).collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
}

/// The limits of one search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Go {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub movetime: Option<Duration>,
    /// White's clock and Black's.
    pub clocks: [Option<Clock>; 2],
    pub moves_to_go: Option<u32>,
}

impl Go {
    /// Says so if a search has passed `factor` times its limit on nodes by more than `margin`.
    /// Engines look at their node count only now and then, some only between iterations.
    pub fn overshot(&self, reply: &Reply, factor: u64, margin: u64) -> Option<String> {
        let allowed = |limit: u64| limit.saturating_mul(factor).saturating_add(margin);
        let (limit, nodes) =
            self.nodes.zip(reply.nodes).filter(|&(limit, nodes)| nodes > allowed(limit))?;
        Some(format!("it searched {nodes} nodes after `go nodes {limit}`"))
    }
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("go")?;
        for (side, clock) in ["w", "b"].into_iter().zip(self.clocks) {
            let Some(Clock { remaining, increment }) = clock else { continue };
            // Some engines take a clock of zero for no clock.
            write!(f, " {side}time {}", remaining.as_millis().max(1))?;
            if !increment.is_zero() {
                write!(f, " {side}inc {}", increment.as_millis())?;
            }
        }
        let limits = [
            ("movestogo", self.moves_to_go.map(u128::from)),
            ("movetime", self.movetime.map(|time| time.as_millis())),
            ("depth", self.depth.map(u128::from)),
            ("nodes", self.nodes.map(u128::from)),
        ];
        let mut given = limits.into_iter().filter_map(|(name, limit)| Some((name, limit?)));
        given.try_for_each(|(name, limit)| write!(f, " {name} {limit}"))
    }
}

/// One `info` line. A field that is missing or malformed is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Info<'a> {
    pub depth: Option<u32>,
    /// 1 for the best line.
    pub multi_pv: u32,
    pub score: Option<Score>,
    /// False for a lower or upper bound.
    pub exact: bool,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// The moves of the line as the engine wrote them, unchecked; empty if it gave none.
    pub pv: &'a str,
}

impl<'a> Info<'a> {
    /// Reads what follows the word `info`.
    pub fn parse(text: &'a str) -> Self {
        let mut info = Self { multi_pv: 1, exact: true, ..Self::default() };
        let (mut word, mut rest) = first_word(text);
        loop {
            let (value, after) = first_word(rest);
            match word {
                "" | "string" => return info,
                "depth" => info.depth = value.parse().ok(),
                "multipv" => info.multi_pv = value.parse().unwrap_or(1),
                "cp" => info.score = value.parse().ok().map(centipawns),
                "mate" => info.score = value.parse().ok().map(mate),
                "lowerbound" | "upperbound" => info.exact = false,
                "nodes" => info.nodes = value.parse().ok(),
                "time" => info.time = value.parse().ok().map(Duration::from_millis),
                // A line that has given its score ends with the moves: they need no scanning.
                "pv" if info.score.is_some() => return Self { pv: rest, ..info },
                "pv" => info.pv = leading_moves(rest),
                _ => {}
            }
            // A number is never a key, and a key without its number must not swallow the next.
            let is_number = value.as_bytes().first().is_some_and(u8::is_ascii_digit);
            (word, rest) = if is_number { first_word(after) } else { (value, after) };
        }
    }
}

fn leading_moves(text: &str) -> &str {
    let mut rest = text;
    while let (word, after) = first_word(rest)
        && word.as_bytes().get(1).is_some_and(u8::is_ascii_digit)
    {
        rest = after;
    }
    text[..text.len() - rest.len()].trim_ascii_end()
}

fn centipawns(value: i64) -> Score {
    Score(value.clamp(i32::MIN.into(), i32::MAX.into()) as i32).clamp_to_eval()
}

fn mate(moves: i64) -> Score {
    match moves.clamp(-MAX_MATE_MOVES, MAX_MATE_MOVES) as i32 {
        moves @ 1.. => Score::MATE - (2 * moves - 1),
        moves => -Score::MATE - 2 * moves,
    }
}

/// The last `position` command, kept so that a move costs only its own text.
#[derive(Default)]
pub struct PositionCommand {
    start: Option<(Position, bool)>,
    moves: Vec<Move>,
    text: String,
}

impl PositionCommand {
    pub fn update(&mut self, game: &Game, chess960: bool) -> &str {
        let start = Some((*game.start(), chess960));
        if self.start != start || !game.moves().starts_with(&self.moves) {
            let fen = game.start().fen();
            let standard = fen == Variant::Chess.start_fen();
            self.text =
                if standard { "position startpos".into() } else { format!("position fen {fen}") };
            self.start = start;
            self.moves.clear();
        }
        for &mv in &game.moves()[self.moves.len()..] {
            let lead = if self.moves.is_empty() { " moves " } else { " " };
            write!(self.text, "{lead}{}", mv.uci(chess960)).expect("a string takes any text");
            self.moves.push(mv);
        }
        &self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn info_is_read_in_any_order_and_spacing() {
        let info =
            Info::parse("depth 9\tmultipv 2  score cp -31 upperbound nodes 77 pv e2e4 e7e5\r");
        assert_eq!((info.depth, info.multi_pv, info.nodes), (Some(9), 2, Some(77)));
        assert_eq!((info.score, info.exact, info.pv), (Some(Score(-31)), false, "e2e4 e7e5"));
        let info = Info::parse("pv a7a8q h8h7 score mate -3 time 12");
        assert_eq!((info.pv, info.score.and_then(Score::mate_moves)), ("a7a8q h8h7", Some(-3)));
    }

    #[test]
    fn odd_info_is_harmless() {
        assert_eq!(Info::parse("string time left: plenty depth 3"), Info::parse(""));
        assert_eq!(Info::parse("depth x nodes -1 score cp"), Info::parse(""));
        assert_eq!(Info::parse("score cp 99999999999").score, Some(Score::MAX_EVAL));
        assert!(Info::parse("score mate 99999999999").score.is_some_and(Score::is_win));
        assert_eq!(Info::parse("score mate 0").score, Some(-Score::MATE));
    }

    #[test]
    fn go_names_every_limit() {
        let clock =
            Clock { remaining: Duration::from_secs(2), increment: Duration::from_millis(20) };
        let go = Go {
            nodes: Some(5),
            clocks: [None, Some(clock)],
            moves_to_go: Some(3),
            ..Go::default()
        };
        assert_eq!(go.to_string(), "go btime 2000 binc 20 movestogo 3 nodes 5");
    }

    #[test]
    fn the_position_follows_the_game_forwards_and_back() {
        let mut command = PositionCommand::default();
        let mut game = Game::new(Position::start(Variant::Chess));
        for text in ["e2e4", "e7e5"] {
            command.update(&game, false);
            game.push(game.position().parse_uci(text).unwrap());
        }
        assert_eq!(command.update(&game, false), "position startpos moves e2e4 e7e5");
        game.pop();
        assert_eq!(command.update(&game, false), "position startpos moves e2e4");
    }
}
