//! The generalized sequential probability ratio test, in its exact form.

use super::{Counts, Moments, NELO_SCALE, expected_score, scores};
use std::array;

/// The unit of a test's bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    #[default]
    Normalized,
    Logistic,
}

impl Model {
    pub fn name(self) -> &'static str {
        match self {
            Self::Normalized => "normalized",
            Self::Logistic => "logistic",
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Normalized => "nElo",
            Self::Logistic => "Elo",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Normalized, Self::Logistic].into_iter().find(|model| model.name() == name)
    }

    /// Beyond this bound there may be no distribution of results that fits.
    fn max_bound(self) -> f64 {
        match self {
            Self::Normalized => 200.0,
            Self::Logistic => 1200.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    H0,
    H1,
}

/// A test of "the difference is `elo0`" (H0) against "it is `elo1`" (H1).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
    pub model: Model,
}

impl Sprt {
    pub fn new(
        [elo0, elo1]: [f64; 2],
        alpha: f64,
        beta: f64,
        model: Model,
    ) -> Result<Self, String> {
        let max = model.max_bound();
        if !(elo0.abs() <= max && elo1.abs() <= max) {
            Err(format!("the bounds of a {} SPRT lie between -{max} and {max}", model.name()))
        } else if elo1 - elo0 < 0.01 {
            Err(format!("an SPRT needs its first bound below its second, not {elo0},{elo1}"))
        } else if !(alpha >= 1e-9 && beta >= 1e-9 && alpha + beta < 1.0) {
            Err("an SPRT needs alpha and beta above 0, with a sum below 1".into())
        } else {
            Ok(Self { elo0, elo1, alpha, beta, model })
        }
    }

    /// The LLR at which H0 is accepted, and that at which H1 is.
    pub fn limits(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    pub fn verdict(&self, llr: f64) -> Option<Verdict> {
        let (lower, upper) = self.limits();
        (llr >= upper).then_some(Verdict::H1).or((llr <= lower).then_some(Verdict::H0))
    }

    /// The log-likelihood ratio of H1 to H0. It is always finite.
    pub fn llr<const N: usize>(&self, counts: &Counts<N>) -> f64 {
        let counts = counts.regularized();
        let total: f64 = counts.iter().sum();
        let observed = counts.map(|count| count / total);
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| self.most_likely(observed, elo));
        (0..N).map(|index| counts[index] * (h1[index] / h0[index]).ln()).sum()
    }

    /// Wald's estimate of the games needed when the truth is on a bound, and when it is midway.
    /// Logistic bounds are taken at the usual 1.5 normalized Elo to the Elo.
    pub fn expected_games(&self) -> (u64, u64) {
        let scale = if self.model == Model::Logistic { 1.5 } else { 1.0 };
        let variance = ((self.elo1 - self.elo0) * scale / NELO_SCALE).powi(2);
        let (lower, upper) = self.limits();
        let at_h0 = -((1.0 - self.alpha) * lower + self.alpha * upper);
        let at_h1 = (1.0 - self.beta) * upper + self.beta * lower;
        ((2.0 * at_h0.max(at_h1) / variance) as u64, (-lower * upper / variance) as u64)
    }

    /// Of the distributions in which the difference is `elo`, the one that fits best.
    fn most_likely<const N: usize>(&self, observed: [f64; N], elo: f64) -> [f64; N] {
        if self.model == Model::Logistic {
            return tilt(observed, scores().map(|score| score - expected_score(elo)))
                .unwrap_or(observed);
        }
        let target = (Counts::<N>::GAMES_EACH as f64).sqrt() * elo / NELO_SCALE;
        let mut fit = [1.0 / N as f64; N];
        for _ in 0..10 {
            let Moments { mean, variance, .. } = Moments::of(fit);
            let spread =
                |score: f64| variance.sqrt() / 2.0 * (1.0 + (score - mean).powi(2) / variance);
            let excess = scores().map(|score| score - 0.5 - target * spread(score));
            let Some(next) = tilt(observed, excess) else { break };
            let settled = (0..N).all(|index| (next[index] - fit[index]).abs() < 1e-9);
            fit = next;
            if settled {
                break;
            }
        }
        fit
    }
}

/// The distribution nearest to `observed` under which `excess` averages zero, if there is one.
pub(super) fn tilt<const N: usize>(observed: [f64; N], excess: [f64; N]) -> Option<[f64; N]> {
    let (min, max) = excess.iter().fold((0.0, 0.0), |(min, max), &d| (d.min(min), d.max(max)));
    if min == 0.0 || max == 0.0 {
        return None;
    }
    // The average falls as x rises. Newton's method, with bisection where it leaves the bracket.
    let (mut low, mut x, mut high) = (-1.0 / max, 0.0, -1.0 / min);
    for _ in 0..100 {
        let (mut average, mut fall) = (0.0, 0.0);
        for (share, d) in observed.into_iter().zip(excess) {
            let weighted = d / (1.0 + x * d);
            average += share * weighted;
            fall += share * weighted * weighted;
        }
        let next = x + average / fall;
        if average.abs() < 1e-15 || next == x {
            break;
        }
        *(if average > 0.0 { &mut low } else { &mut high }) = x;
        x = if low < next && next < high { next } else { (low + high) / 2.0 };
    }
    let fit: [f64; N] = array::from_fn(|i| observed[i] / (1.0 + x * excess[i]));
    fit.iter().all(|share| share.is_finite() && *share > 0.0).then_some(fit)
}
