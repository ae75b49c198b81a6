//! One player's results, against one opponent or several.

use std::f64::consts::LN_2;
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

    /// Whether the player is the one ahead, if the wins and losses are too uneven to be chance: the
    /// exact sign test at 95%, which holds for any count. It counts pairs, unless one side won
    /// every game, which no opening explains.
    pub fn rout(&self) -> Option<bool> {
        let [losses, draws, wins] = self.games.0;
        let [lost_twice, lost, _, won, won_twice] = self.pairs.0;
        let by_pairs = self.is_paired() && draws + losses.min(wins) > 0;
        let (ahead, behind) =
            if by_pairs { (won + won_twice, lost + lost_twice) } else { (wins, losses) };
        let total = (ahead + behind) as f64;
        // The logarithms of the binomial terms, since the terms themselves would underflow.
        let terms = (0..=ahead.min(behind)).scan(-total * LN_2, |term, k| {
            let chance = term.exp();
            *term += ((total - k as f64) / (k + 1) as f64).ln();
            Some(chance)
        });
        (terms.sum::<f64>() < 0.025).then_some(ahead > behind)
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
