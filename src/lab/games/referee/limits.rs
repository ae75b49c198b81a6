//! What a player may spend on a move, and the clock that keeps count.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::lab::games::process::{Clock, Go};

/// About the length of an adjudicated game.
pub const PLIES_PER_GAME: f64 = 125.0;
const MAX_SECONDS: f64 = 30.0 * 24.0 * 3600.0;

/// `[moves/][minutes:]seconds[+increment]`, to the millisecond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// `base` is added again after this many moves.
    moves: Option<u32>,
    base: Duration,
    increment: Duration,
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text).ok_or("expected [MOVES/][MINUTES:]SECONDS[+INCREMENT], such as 10+0.1")
    }
}

impl TimeControl {
    fn parse(text: &str) -> Option<Self> {
        let seconds = |text: &str| {
            let seconds: f64 = text.trim().trim_end_matches('s').parse().ok()?;
            let millis = (seconds * 1000.0).round() as u64;
            (0.0..=MAX_SECONDS).contains(&seconds).then(|| Duration::from_millis(millis))
        };
        let (moves, text) = text.split_once('/').unwrap_or(("inf", text));
        let (text, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (minutes, text) = text.split_once(':').unwrap_or(("0", text));
        let moves = match moves.trim() {
            "inf" => None,
            count => Some(count.parse().ok().filter(|&count| count > 0)?),
        };
        let base = seconds(minutes)? * 60 + seconds(text)?;
        let increment = seconds(increment)?;
        (base + increment > Duration::ZERO).then_some(Self { moves, base, increment })
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.base))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", seconds(self.increment)) }
    }
}

/// One division, so that the number prints with three decimals at most.
fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

/// The first limit that is reached ends a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub tc: Option<TimeControl>,
    pub movetime: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

impl Limits {
    pub fn is_timed(&self) -> bool {
        self.tc.is_some() || self.movetime.is_some()
    }

    /// The command for a first move.
    pub fn go(self) -> Go {
        Timer::new(self).go(&[self; 2].map(Timer::new))
    }

    /// The mean time that a move may take, if the time is limited.
    pub fn seconds_per_move(&self) -> Option<f64> {
        let on_clock = self.tc.map(|TimeControl { moves, base, increment }| {
            let moves = moves.map_or(f64::MAX, f64::from).min(PLIES_PER_GAME / 2.0);
            seconds(base) / moves + seconds(increment)
        });
        on_clock.or(self.movetime.map(seconds))
    }

    /// The value of a PGN `TimeControl` tag.
    pub fn tag(&self) -> String {
        match (self.tc, self.movetime) {
            (Some(tc), _) => tc.to_string(),
            (None, Some(time)) => format!("{}/move", seconds(time)),
            (None, None) => "-".into(),
        }
    }

    /// How long a search with no time limit may last before the engine is taken to have hung.
    pub fn hang_timeout(&self) -> Duration {
        let by_nodes = self.nodes.map(|nodes| 20 + nodes / 10_000);
        let by_depth = self.depth.map(|depth| 60 << (depth.clamp(8, 14) - 8));
        Duration::from_secs(by_nodes.or(by_depth).unwrap_or(60))
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.tc.map(|tc| tc.to_string()),
            self.movetime.map(|time| format!("{} ms/move", time.as_millis())),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.depth.map(|depth| format!("depth {depth}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// One side's limits in the course of a game.
pub struct Timer {
    pub limits: Limits,
    remaining: Duration,
    moves_made: u32,
}

impl Timer {
    /// As in other runners, a clock starts with one increment on it.
    pub fn new(limits: Limits) -> Self {
        let remaining = limits.tc.map_or(Duration::ZERO, |tc| tc.base + tc.increment);
        Self { limits, remaining, moves_made: 0 }
    }

    fn clock(&self) -> Option<Clock> {
        self.limits.tc.map(|tc| Clock { remaining: self.remaining, increment: tc.increment })
    }

    /// The command for the next move of this timer's side, given White's timer and Black's.
    pub fn go(&self, both: &[Timer; 2]) -> Go {
        let Limits { tc, movetime, nodes, depth } = self.limits;
        let clocks = both.each_ref().map(|timer| tc.and(timer.clock()));
        let moves_to_go = tc.and_then(|tc| tc.moves).map(|moves| moves - self.moves_made % moves);
        Go { depth, nodes, movetime, clocks, moves_to_go }
    }

    /// The time that the next move may take, if it is limited.
    pub fn allowance(&self) -> Option<Duration> {
        self.clock().map(|clock| clock.remaining).or(self.limits.movetime)
    }

    pub fn spend(&mut self, elapsed: Duration) {
        let Some(tc) = self.limits.tc else { return };
        self.moves_made += 1;
        self.remaining = self.remaining.saturating_sub(elapsed) + tc.increment;
        if tc.moves.is_some_and(|moves| self.moves_made.is_multiple_of(moves)) {
            self.remaining += tc.base;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_read_as_in_other_runners() {
        for (text, shown) in [
            ("10+0.1", "10+0.1"),
            ("inf/10.0+0.10s", "10+0.1"),
            ("2:30+1", "150+1"),
            (" 40 / 60 ", "40/60"),
            ("0+1.118", "0+1.118"),
        ] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), shown);
        }
        for text in ["", "0", "0.0001", "-1", "nan", "1e99", "0/60", "10+", "1+2+3", "ten"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }

    #[test]
    fn unused_time_carries_over_and_a_forgiven_overrun_costs_nothing() {
        let clocked = Limits { tc: "2/1+0.1".parse().ok(), ..Limits::default() };
        let mut timers = [clocked, Limits { nodes: Some(9), ..Limits::default() }].map(Timer::new);
        for (go, spent) in [
            ("go wtime 1100 winc 100 movestogo 2", 300),
            ("go wtime 900 winc 100 movestogo 1", 400),
            ("go wtime 1600 winc 100 movestogo 2", 1700),
            ("go wtime 100 winc 100 movestogo 1", 0),
        ] {
            assert_eq!(timers[0].go(&timers).to_string(), go);
            timers[0].spend(Duration::from_millis(spent));
        }
        assert_eq!(timers[1].go(&timers).to_string(), "go nodes 9");
    }
}
