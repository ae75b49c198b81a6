//! One player's results, against one opponent or several.

use std::ops::AddAssign;

use crate::lab::games::stats::{
    Encounter, Estimate, MIN_OBSERVATIONS, NoElo, Pentanomial, Trinomial,
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// Losses, draws and wins, of the games that count.
    pub games: Trinomial,
    /// Those of the same games that count as pairs.
    pub pairs: Pentanomial,
}

impl Standing {
    pub fn is_paired(&self) -> bool {
        self.pairs.games() == self.games.games()
    }

    pub fn estimate(&self) -> Estimate {
        if self.is_paired() { self.pairs.estimate() } else { self.games.estimate() }
    }

    pub fn elo(&self) -> Result<Estimate, NoElo> {
        if self.is_paired() { self.pairs.elo() } else { self.games.elo() }
    }

    /// Pairs, and games that count singly.
    pub fn observations(&self) -> u64 {
        self.games.games() - self.pairs.observations()
    }

    pub fn is_small(&self) -> bool {
        self.observations() < MIN_OBSERVATIONS
    }

    pub fn encounter(&self, players: [usize; 2]) -> Encounter {
        if self.is_paired() {
            Encounter::new(players, &self.pairs)
        } else {
            Encounter::new(players, &self.games)
        }
    }

    /// The share of the points, from 0 to 100.
    pub fn percent(&self) -> Option<f64> {
        let games = self.games.games();
        (games > 0).then(|| 100.0 * self.games.points() / games as f64)
    }

    /// `62.5%`, or a dash while there are no games.
    pub fn score(&self) -> String {
        self.percent().map_or("-".into(), |percent| format!("{percent:.1}%"))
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
