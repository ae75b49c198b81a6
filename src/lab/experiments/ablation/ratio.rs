//! A variant's figure over the base's, with its uncertainty.

use std::fmt;

use crate::lab::output::text::tidy;

/// Kept as a natural logarithm, in which errors are symmetric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub log: f64,
    /// Half a 95% interval of `log`.
    pub error: f64,
}

/// A ratio of totals over the legs of a workload: the logarithm of the whole, and of what is left
/// without each leg in turn. The scatter of those gives its error, which is the jackknife.
pub struct Totals {
    whole: f64,
    without: Vec<f64>,
}

impl Totals {
    pub fn new(over: &[f64], under: &[f64]) -> Self {
        let log = |value: f64| value.max(f64::MIN_POSITIVE).ln();
        let [top, bottom] = [over, under].map(|legs| legs.iter().sum::<f64>());
        let without = over.iter().zip(under).map(|(a, b)| log(top - a) - log(bottom - b));
        Self { whole: log(top) - log(bottom), without: without.collect() }
    }

    /// Leg by leg, so that what the two have in common cancels from the error too.
    pub fn over(&self, other: &Self) -> Self {
        let without = self.without.iter().zip(&other.without).map(|(a, b)| a - b);
        Self { whole: self.whole - other.whole, without: without.collect() }
    }

    pub fn ratio(&self) -> Ratio {
        let (count, freedom) = (self.without.len() as f64, self.without.len().max(2) - 1);
        let mean = self.without.iter().sum::<f64>() / count;
        let squares: f64 = self.without.iter().map(|log| (log - mean).powi(2)).sum();
        Ratio {
            log: self.whole,
            error: student(freedom) * (squares * freedom as f64 / count).sqrt(),
        }
    }
}

impl Ratio {
    pub fn is_noise(self) -> bool {
        self.error > 0.0 && self.log.abs() <= self.error
    }

    /// The ratio, and the two ends of its interval.
    pub fn values(self) -> [f64; 3] {
        [0.0, -self.error, self.error].map(|offset| (self.log + offset).exp())
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let percents = self.values().map(|ratio| 100.0 * (ratio - 1.0));
        let decimals = match percents[1].abs().max(percents[2].abs()) {
            0.0 => return f.write_str("same"),
            ..1.0 => 2,
            ..50.0 => 1,
            _ => 0,
        };
        f.write_str(&with_interval(percents, decimals, "%", !self.is_noise()))
    }
}

/// `+12.3% +/- 4.5`, or `+114% (+37 to +235)` if the interval is too lopsided for that. A `~` goes
/// first unless the figure `is_significant`.
pub fn with_interval(
    [value, low, high]: [f64; 3],
    decimals: usize,
    unit: &str,
    is_significant: bool,
) -> String {
    let mark = if is_significant { "" } else { "~" };
    let (error, skew) = ((high - low) / 2.0, (high + low) / 2.0 - value);
    let hides_zero = (low..=high).contains(&0.0) && error < value.abs();
    let [value, low, high] = [value, low, high].map(|figure| tidy(figure, decimals as i32));
    if skew.abs() > 0.15 * error || hides_zero {
        let places = if error < 5.0 { decimals } else { 0 };
        format!("{mark}{value:+.decimals$}{unit} ({low:+.places$} to {high:+.places$})")
    } else {
        format!("{mark}{value:+.decimals$}{unit} +/- {error:.decimals$}")
    }
}

/// The 97.5% point of Student's t: tabulated, then by its expansion in 1 / `freedom`.
fn student(freedom: usize) -> f64 {
    const FIRST: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];
    let x = 1.0 / freedom as f64;
    FIRST.get(freedom - 1).copied().unwrap_or(1.96 + x * (2.372 + x * (2.823 + x * 2.556)))
}
