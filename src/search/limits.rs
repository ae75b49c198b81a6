//! What a search is asked, how it is steered from outside, and what it answers.

use super::instant::Instant;
use super::{Bound, TablebaseOptions};
use crate::chess::{Depth, Move, Ply, Score};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlayerClock {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

/// The first limit reached ends the search; with none it runs to the greatest depth.
#[derive(Clone, Debug, Default)]
pub struct SearchLimits {
    pub depth: Option<Depth>,
    pub nodes: Option<u64>,
    /// No iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    /// Stop on finding a mate in this many moves.
    pub mate: Option<u32>,
    pub movetime: Option<Duration>,
    pub clock: Option<PlayerClock>,
    /// Time held back for the move to reach the referee.
    pub overhead: Duration,
    /// Search only these moves; all of them if none of these is legal.
    pub root_moves: Vec<Move>,
    /// Lines to report; 0 means 1.
    pub multi_pv: usize,
    /// Make no reports. Their `hashfull` is a noticeable part of a search of a few hundred nodes.
    pub silent: bool,
    /// Seeds the random choice among root moves.
    pub seed: u64,
    /// The rating to play at, for a personality with `levels`.
    pub elo: Option<i32>,
    pub tablebases: TablebaseOptions,
}

impl SearchLimits {
    pub fn is_unlimited(&self) -> bool {
        self.depth.is_none()
            && self.nodes.or(self.soft_nodes).is_none()
            && self.mate.is_none()
            && self.movetime.is_none()
            && self.clock.is_none()
    }
}

/// A handle by which another thread steers one search.
#[derive(Clone, Debug, Default)]
pub struct Signals(Arc<Flags>);

/// Every thread reads these, so nothing else may share their cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Flags {
    stopped: AtomicBool,
    began_pondering: bool,
    ponder_hit: OnceLock<Instant>,
}

impl Signals {
    pub fn new(pondering: bool) -> Self {
        Self(Arc::new(Flags { began_pondering: pondering, ..Flags::default() }))
    }

    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
    }

    pub fn ponder_hit(&self) {
        self.0.ponder_hit.get_or_init(Instant::now);
    }

    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed)
    }

    pub fn is_pondering(&self) -> bool {
        self.0.began_pondering && self.0.ponder_hit.get().is_none()
    }

    /// When the engine's clock began to run, for a search that began at `start`.
    pub(super) fn clock_start(&self, start: Instant) -> Option<Instant> {
        if self.0.began_pondering { self.0.ponder_hit.get().copied() } else { Some(start) }
    }
}

/// A report on one root move.
#[derive(Clone, Copy, Debug)]
pub struct InfoLine<'a> {
    pub depth: Depth,
    pub seldepth: Ply,
    /// 1 for the best line.
    pub multi_pv: usize,
    pub score: Score,
    pub bound: Bound,
    /// Whether the tablebases prove the move to draw, which a score near 0 does not.
    pub is_tablebase_draw: bool,
    pub nodes: u64,
    pub time: Duration,
    /// Thousandths of the table that this search has filled.
    pub hashfull: u32,
    /// `None` if there are no tablebases.
    pub tablebase_hits: Option<u64>,
    pub pv: &'a [Move],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchResult {
    /// `None` when mated or stalemated.
    pub best: Option<Move>,
    pub ponder: Option<Move>,
    pub score: Score,
    pub depth: Depth,
    pub nodes: u64,
}
