//! The limits under which a survey plays. Each has games and figures of its own.

use std::fmt;
use std::time::Duration;

use darkswitch::chess::Depth;

use crate::lab::games::referee::{Limits, TimeControl};

const MAX_LIMITS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Nodes(u64),
    Depth(u32),
    /// In milliseconds.
    Movetime(u64),
    Clock(TimeControl),
}

impl Limit {
    /// Reads the value of the flag with this name.
    fn parse(flag: &str, text: &str) -> Result<Self, String> {
        let whole = |least: u64, most: u64| match text.trim().replace('_', "").parse() {
            Ok(number) if (least..=most).contains(&number) => Ok(number),
            _ => Err(format!("expected a whole number from {least} to {most}")),
        };
        match flag {
            // In `20,000` the second number is no limit, so digits grouped by commas are refused.
            "nodes" | "movetime" if text.trim().starts_with('0') => {
                Err("commas separate limits; write one as 20000".into())
            }
            "nodes" => whole(10, 1_000_000_000).map(Self::Nodes),
            "depth" => whole(1, Depth::MAX.0 as u64).map(|plies| Self::Depth(plies as u32)),
            "movetime" => whole(1, 3_600_000).map(Self::Movetime),
            "tc" => Ok(Self::Clock(text.parse()?)),
            _ => Err(format!("`{flag}` is no kind of limit")),
        }
    }

    /// Reads a flag's comma-separated limits.
    pub fn parse_list(flag: &str, text: &str) -> Result<Vec<Self>, String> {
        Self::sorted(text.split(',').map(|word| Self::parse(flag, word)).collect::<Result<_, _>>()?)
    }

    /// From the least, and each once. They must be of one kind.
    pub fn sorted(mut limits: Vec<Self>) -> Result<Vec<Self>, String> {
        if let Some(other) = limits.iter().find(|limit| limit.flag() != limits[0].flag()) {
            return Err(format!(
                "one survey cannot go by both --{} and --{}",
                limits[0].flag(),
                other.flag()
            ));
        }
        limits.sort_by(|one, other| {
            one.doublings().total_cmp(&other.doublings()).then(one.word().cmp(&other.word()))
        });
        limits.dedup();
        (limits.len() <= MAX_LIMITS).then_some(limits).ok_or(format!("at most {MAX_LIMITS} limits"))
    }

    pub fn flag(self) -> &'static str {
        match self {
            Self::Nodes(_) => "nodes",
            Self::Depth(_) => "depth",
            Self::Movetime(_) => "movetime",
            Self::Clock(_) => "tc",
        }
    }

    /// What follows its flag.
    pub fn value(self) -> String {
        match self {
            Self::Nodes(number) | Self::Movetime(number) => number.to_string(),
            Self::Depth(plies) => plies.to_string(),
            Self::Clock(clock) => clock.to_string(),
        }
    }

    /// How the folder's files spell it: `5000` for nodes, and else as in `depth=4`.
    pub fn word(self) -> String {
        match self {
            Self::Nodes(_) => self.value(),
            _ => format!("{}={}", self.flag(), self.value()),
        }
    }

    pub fn from_word(word: &str) -> Option<Self> {
        let (flag, value) = word.split_once('=').unwrap_or(("nodes", word));
        Self::parse(flag, value).ok()
    }

    /// `1000, 4000 nodes`, or `depth 4, depth 6`.
    pub fn list(limits: &[Self]) -> String {
        Vec::from_iter(limits.iter().map(Self::to_string)).join(", ").replace(" nodes,", ",")
    }

    pub fn limits(self) -> Limits {
        let none = Limits::default();
        match self {
            Self::Nodes(nodes) => Limits { nodes: Some(nodes), ..none },
            Self::Depth(plies) => Limits { depth: Some(plies), ..none },
            Self::Movetime(time) => Limits { movetime: Some(Duration::from_millis(time)), ..none },
            Self::Clock(clock) => Limits { tc: Some(clock), ..none },
        }
    }

    pub fn nodes(self) -> Option<u64> {
        self.limits().nodes
    }

    pub fn is_timed(self) -> bool {
        self.limits().is_timed()
    }

    /// The binary logarithm of what it allows for a move. A ply counts as one doubling.
    pub fn doublings(self) -> f64 {
        match self {
            Self::Nodes(nodes) => (nodes as f64).log2(),
            Self::Depth(plies) => plies.into(),
            _ => self.limits().seconds_per_move().map_or(0.0, f64::log2),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.limits().fmt(f)
    }
}
