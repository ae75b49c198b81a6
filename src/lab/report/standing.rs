//! One player's results, against one opponent or several.

use std::ops::AddAssign;

use crate::lab::stats::{Encounter, Estimate, Pentanomial, Trinomial};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// Losses, draws and wins, of the games that count.
    pub games: Trinomial,
    /// The same games as pairs; empty if they were not played in pairs.
    pub pairs: Pentanomial,
}

impl Standing {
    pub fn is_paired(&self) -> bool {
        self.pairs.games() == self.games.games()
    }

    pub fn estimate(&self) -> Estimate {
        if self.is_paired() { self.pairs.estimate() } else { self.games.estimate() }
    }

    pub fn is_small(&self) -> bool {
        if self.is_paired() { self.pairs.is_small() } else { self.games.is_small() }
    }

    pub fn encounter(&self, players: [usize; 2]) -> Encounter {
        if self.is_paired() {
            Encounter::new(players, &self.pairs)
        } else {
            Encounter::new(players, &self.games)
        }
    }

    /// The share of the points, from 0 to 100; even while there are no games.
    pub fn percent(&self) -> f64 {
        match self.games.games() {
            0 => 50.0,
            games => 100.0 * self.games.points() / games as f64,
        }
    }

    pub fn reversed(self) -> Self {
        Self { games: self.games.reversed(), pairs: self.pairs.reversed() }
    }
}

impl AddAssign for Standing {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.pairs += other.pairs;
    }
}
