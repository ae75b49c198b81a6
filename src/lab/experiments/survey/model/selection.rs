//! Guarding against chance, when many effects are measured and the best-looking are picked.

use super::Effect;
use crate::lab::games::stats::{Z_95, normal_cdf};

/// The share of the marked rows that may be marked by chance.
const FALSE_DISCOVERY_RATE: f64 = 0.05;

/// The sizes in Elo that a true effect is taken to have, either way. Most effects are small.
const SIZES: [f64; 14] =
    [1.0, 4.0, 8.0, 13.0, 20.0, 28.0, 38.0, 52.0, 70.0, 95.0, 130.0, 190.0, 300.0, 500.0];
/// How many rows' worth of weight the first guess at the sizes keeps.
const GUESS_WEIGHT: f64 = 8.0;
const EM_ROUNDS: usize = 30;

/// Which of these z-scores are discoveries, by the Benjamini-Hochberg procedure.
pub fn discoveries(scores: &[f64]) -> Vec<bool> {
    let mut sizes: Vec<f64> = scores.iter().map(|z| z.abs()).collect();
    sizes.sort_by(|left, right| right.total_cmp(left));
    let passes = |&(rank, size): &(usize, &f64)| {
        2.0 * normal_cdf(-size) <= FALSE_DISCOVERY_RATE * (rank + 1) as f64 / scores.len() as f64
    };
    let least = sizes.iter().enumerate().rfind(passes).map_or(f64::INFINITY, |(_, &size)| size);
    scores.iter().map(|z| z.abs() >= least).collect()
}

/// The least multiple of its error at which one effect among so many is a discovery by itself.
pub fn least_discovery(effects: usize) -> f64 {
    let passes = |z: &f64| 2.0 * normal_cdf(-z) <= FALSE_DISCOVERY_RATE / effects as f64;
    (196..600).map(|z| f64::from(z) / 100.0).find(passes).unwrap_or(6.0) / Z_95
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(values[last / 2].midpoint(values[last.div_ceil(2)]))
}

/// What to believe of an effect, given its own games and the sizes of all the others.
#[derive(Clone, Copy, Debug)]
pub struct Shrunken {
    pub elo: f64,
    /// The expected size, whatever the sign.
    pub size: f64,
    pub chance_of_gain: f64,
}

/// Empirical Bayes: learns how the true effects are spread, and takes that as each one's prior.
pub fn shrink(effects: &[Effect]) -> Vec<Shrunken> {
    let grid: Vec<f64> = SIZES.iter().flat_map(|&size| [-size, size]).collect();
    let guess = normalized(grid.iter().map(|elo| 1.0 / (20.0 + elo.abs())).collect());
    let likelihoods = |effect: &Effect| -> Vec<f64> {
        let misfit = |elo: f64| (Z_95 * (effect.elo - elo) / effect.error).powi(2);
        let least = grid.iter().map(|&elo| misfit(elo)).fold(f64::INFINITY, f64::min);
        grid.iter().map(|&elo| ((least - misfit(elo)) / 2.0).exp()).collect()
    };
    let likelihoods: Vec<Vec<f64>> = effects.iter().map(likelihoods).collect();
    let posterior = |prior: &[f64], likelihood: &[f64]| {
        normalized(prior.iter().zip(likelihood).map(|(a, b)| a * b).collect())
    };
    let mut prior = guess.clone();
    for _ in 0..EM_ROUNDS {
        let mut counts: Vec<f64> = guess.iter().map(|share| GUESS_WEIGHT * share).collect();
        for likelihood in &likelihoods {
            counts
                .iter_mut()
                .zip(posterior(&prior, likelihood))
                .for_each(|(sum, share)| *sum += share);
        }
        prior = normalized(counts);
    }
    let belief = |likelihood: &Vec<f64>| {
        let posterior = posterior(&prior, likelihood);
        let mean = |of: fn(f64) -> f64| grid.iter().zip(&posterior).map(|(&x, p)| p * of(x)).sum();
        let chance_of_gain = mean(|elo| f64::from(elo > 0.0));
        Shrunken { elo: mean(|elo| elo), size: mean(f64::abs), chance_of_gain }
    };
    likelihoods.iter().map(belief).collect()
}

fn normalized(weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}
