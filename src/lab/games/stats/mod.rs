//! What game results say about strength: estimates, sequential tests and ratings.

mod ratings;
#[cfg(test)]
mod simulation;
mod sprt;
#[cfg(test)]
mod tests;

pub use ratings::{Encounter, Rating, ratings};
pub use sprt::{Model, Sprt, Verdict};

use std::f64::consts::{LN_10, TAU};
use std::{array, fmt, ops};

use crate::lab::output::text::tidy;

/// Standard errors either side of a 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;
/// Normalized Elo per standard deviation of one game.
const NELO_SCALE: f64 = 800.0 / LN_10;
/// What stands in for a count of zero, so that a one-sided sample still has a variance.
const EMPTY_COUNT: f64 = 1e-3;
/// Below this many observations the normal approximation is rough, and the intervals with it.
pub const MIN_OBSERVATIONS: u64 = 50;
/// Below this many it fails outright, and no Elo is shown.
const MIN_FOR_ELO: u64 = 10;

/// How often each score occurred, from the worst for the first player to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts<const N: usize>(pub [u64; N]);

/// Game pairs, by the first player's half points.
pub type Pentanomial = Counts<5>;
/// Single games: losses, draws and wins.
pub type Trinomial = Counts<3>;

/// A difference in strength. Every figure is finite, and errors are half a 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub elo: f64,
    pub error: f64,
    /// The ends of the interval, which is not quite symmetric.
    pub low: f64,
    pub high: f64,
    /// Normalized Elo and its error; `None` when all observations are the same.
    pub nelo: Option<(f64, f64)>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
}

/// `+12.3 +/- 4.5`.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:+.1} +/- {:.1}", tidy(self.elo, 1), self.error))
    }
}

/// Why results give no Elo that could honestly be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoElo {
    TooFew,
    WonAll,
    LostAll,
    /// Every observation has the same score, so there is no variance to take an error bar from.
    AllAlike,
}

/// A few words to stand in place of the figure.
impl fmt::Display for NoElo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::TooFew => "too few games",
            Self::WonAll => "won all",
            Self::LostAll => "lost all",
            Self::AllAlike => "results all alike",
        })
    }
}

/// The Elo difference that predicts a score, within about 1200 either way.
fn elo(score: f64) -> f64 {
    let score = score.clamp(0.001, 0.999);
    400.0 * (score / (1.0 - score)).log10()
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// The standard normal distribution function, by its Taylor series.
pub fn normal_cdf(x: f64) -> f64 {
    let x = x.clamp(-8.0, 8.0);
    let terms = (1..200).scan(x, |term, k| {
        *term *= x * x / f64::from(2 * k + 1);
        Some(*term)
    });
    (0.5 + (x + terms.sum::<f64>()) * (-x * x / 2.0).exp() / TAU.sqrt()).clamp(0.0, 1.0)
}

/// The score that each count stands for, from 0 to 1.
fn scores<const N: usize>() -> [f64; N] {
    array::from_fn(|index| index as f64 / (N - 1) as f64)
}

/// The total of some weights, and the mean and variance of the score under them.
#[derive(Clone, Copy, Debug)]
struct Moments {
    total: f64,
    mean: f64,
    variance: f64,
}

impl Moments {
    fn of<const N: usize>(weights: [f64; N]) -> Self {
        let total: f64 = weights.iter().sum();
        let average = |value: &dyn Fn(f64) -> f64| {
            weights.iter().zip(scores::<N>()).map(|(w, score)| w * value(score)).sum::<f64>()
                / total
        };
        let mean = average(&|score| score);
        Self { total, mean, variance: average(&|score| (score - mean).powi(2)) }
    }
}

impl<const N: usize> Counts<N> {
    const GAMES_EACH: u64 = (N as u64 - 1) / 2;

    /// Counts one more observation.
    pub fn add(&mut self, half_points: usize) {
        self.0[half_points] += 1;
    }

    /// Pairs, or single games.
    pub fn observations(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn games(&self) -> u64 {
        self.observations() * Self::GAMES_EACH
    }

    /// The first player's points.
    pub fn points(&self) -> f64 {
        self.0.iter().zip(0..).map(|(count, half_points)| count * half_points).sum::<u64>() as f64
            / 2.0
    }

    /// The same results, seen from the other player.
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// Whether there are too few results for the intervals to be trusted.
    pub fn is_small(&self) -> bool {
        self.observations() < MIN_OBSERVATIONS
    }

    fn regularized(&self) -> [f64; N] {
        self.0.map(|count| if count == 0 { EMPTY_COUNT } else { count as f64 })
    }

    /// The estimate, if it means enough to be shown.
    pub fn elo(&self) -> Result<Estimate, NoElo> {
        match self.0.iter().position(|&count| count == self.observations()) {
            _ if self.observations() < MIN_FOR_ELO => Err(NoElo::TooFew),
            Some(0) => Err(NoElo::LostAll),
            Some(score) if score == N - 1 => Err(NoElo::WonAll),
            Some(_) => Err(NoElo::AllAlike),
            None => Ok(self.estimate()),
        }
    }

    /// What the formulas give, however little it means. People are shown [`Self::elo`].
    pub fn estimate(&self) -> Estimate {
        let Moments { total, mean, variance } = Moments::of(self.regularized());
        let deviation = (variance / total).sqrt();
        let (low, high) = (elo(mean - Z_95 * deviation), elo(mean + Z_95 * deviation));
        let los = normal_cdf((mean - 0.5) / deviation);
        Estimate { elo: elo(mean), error: (high - low) / 2.0, low, high, nelo: self.nelo(), los }
    }

    fn nelo(&self) -> Option<(f64, f64)> {
        let varies = self.0.iter().filter(|&&count| count > 0).count() > 1;
        varies.then(|| {
            let Moments { mean, variance, .. } = Moments::of(self.0.map(|count| count as f64));
            let per_game = (Self::GAMES_EACH as f64 * variance).sqrt();
            (NELO_SCALE * (mean - 0.5) / per_game, Z_95 * NELO_SCALE / (self.games() as f64).sqrt())
        })
    }
}

impl<const N: usize> Default for Counts<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> ops::AddAssign for Counts<N> {
    fn add_assign(&mut self, other: Self) {
        self.0 = array::from_fn(|index| self.0[index] + other.0[index]);
    }
}
