//! One search, with the line that the engine expects.

use super::{Engine, EngineError, Go};
use darkswitch::chess::{Game, Move, Score};
use std::time::Duration;

/// How far past its time an engine may go before it is given up.
const GRACE: Duration = Duration::from_secs(30);
/// The wait for a search that has only a depth or node limit.
const UNTIMED_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

/// A move, and what the engine said of it.
#[derive(Clone, Debug)]
pub struct Thought {
    pub best: Move,
    /// The line that it expects. It is legal, and starts with `best`.
    pub line: Vec<Move>,
    /// The score for the side that plays `best`.
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub elapsed: Duration,
}

impl Engine {
    /// Searches a position that has a legal move.
    pub fn think(&mut self, game: &Game, go: &Go) -> Result<Thought, EngineError> {
        let timeout = go.movetime.map_or(UNTIMED_TIMEOUT, |time| time + GRACE);
        let mut pv = String::new();
        let reply = self.search(game, go, timeout, |info| {
            if info.multi_pv == 1 && !info.pv.is_empty() {
                info.pv.clone_into(&mut pv);
            }
        })?;
        let best = reply.best.expect("the position has a legal move");
        let line = legal_line(game, best, &pv);
        Ok(Thought { best, line, score: reply.score, depth: reply.depth, elapsed: reply.elapsed })
    }
}

/// As much of a reported line as is legal; the move alone if the line is about another.
pub fn legal_line(game: &Game, best: Move, pv: &str) -> Vec<Move> {
    let mut position = *game.position();
    let replay = |text| position.parse_uci(text).inspect(|&mv| position = position.after(mv));
    let line: Vec<Move> = pv.split_whitespace().map_while(replay).collect();
    if line.first() == Some(&best) { line } else { vec![best] }
}
