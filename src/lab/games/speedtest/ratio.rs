//! An engine's figures over another's, with their uncertainty.

use std::fmt;

use crate::lab::output::Cell;
use crate::lab::output::text::with_interval;

/// The nodes and the seconds of each chunk of positions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timing {
    pub nodes: Vec<u64>,
    pub seconds: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Ratios {
    pub nodes: Ratio,
    pub time: Ratio,
    pub speed: Ratio,
}

/// A ratio as its natural logarithm, in which errors are symmetric.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub log: f64,
    /// Half a 95% interval of `log`.
    pub error: f64,
}

impl Timing {
    /// Adds a search to a chunk, which may be the next new one.
    pub fn add(&mut self, chunk: usize, nodes: u64, seconds: f64) {
        if chunk == self.nodes.len() {
            self.nodes.push(0);
            self.seconds.push(0.0);
        }
        self.nodes[chunk] += nodes;
        self.seconds[chunk] += seconds;
    }

    pub fn total_nodes(&self) -> u64 {
        self.nodes.iter().sum()
    }

    pub fn total_seconds(&self) -> f64 {
        self.seconds.iter().sum()
    }

    pub fn nodes_per_second(&self) -> f64 {
        self.total_nodes() as f64 / self.total_seconds()
    }

    pub fn over(&self, base: &Self) -> Ratios {
        let counts = |timing: &Self| Vec::from_iter(timing.nodes.iter().map(|&count| count as f64));
        let nodes = log_ratios(&counts(self), &counts(base));
        let time = log_ratios(&self.seconds, &base.seconds);
        // The speed is taken chunk by chunk, so that what the two share cancels from its error too.
        let speed = Vec::from_iter(nodes.iter().zip(&time).map(|(nodes, time)| nodes - time));
        Ratios { nodes: jackknife(&nodes), time: jackknife(&time), speed: jackknife(&speed) }
    }
}

/// The logarithm of the ratio of the totals, and then of what is left without each chunk in turn.
fn log_ratios(over: &[f64], under: &[f64]) -> Vec<f64> {
    let log = |value: f64| value.max(f64::MIN_POSITIVE).ln();
    let [top, bottom] = [over, under].map(|chunks| chunks.iter().sum::<f64>());
    let left_out = [(&0.0, &0.0)].into_iter().chain(over.iter().zip(under));
    left_out.map(|(own, other)| log(top - own) - log(bottom - other)).collect()
}

/// The first of [`log_ratios`], with the error that the scatter of the others gives.
fn jackknife(logs: &[f64]) -> Ratio {
    let count = (logs.len() - 1) as f64;
    let freedom = logs.len().max(3) - 2;
    let mean = logs[1..].iter().sum::<f64>() / count;
    let squares: f64 = logs[1..].iter().map(|log| (log - mean).powi(2)).sum();
    Ratio { log: logs[0], error: student(freedom) * (squares * freedom as f64 / count).sqrt() }
}

/// The 97.5% point of Student's t: tabulated, then by its expansion in 1 / `freedom`.
fn student(freedom: usize) -> f64 {
    const FIRST: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];
    let x = 1.0 / freedom as f64;
    FIRST.get(freedom - 1).copied().unwrap_or(1.96 + x * (2.372 + x * (2.823 + x * 2.556)))
}

impl Ratio {
    pub fn is_noise(self) -> bool {
        self.error > 0.0 && self.log.abs() <= self.error
    }

    /// The ratio, and the two ends of its interval.
    pub fn values(self) -> [f64; 3] {
        [0.0, -self.error, self.error].map(|offset| (self.log + offset).exp())
    }

    /// A percentage for people, and the ratio itself for a spreadsheet.
    pub fn cell(self) -> Cell {
        let [value, low, high] = self.values().map(|ratio| format!("{ratio:.4}"));
        let is_significant = self.log.abs() > self.error;
        Cell::figure(self, value).with("low", low).with("high", high).marked(is_significant)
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

#[cfg(test)]
mod tests {
    use darkswitch::chess::Rng;

    use super::*;

    #[test]
    fn speed_is_nodes_over_time_whatever_the_tree() {
        let base = Timing { nodes: vec![100, 200, 300], seconds: vec![1.0, 2.0, 3.0] };
        let twice = Timing { nodes: vec![800, 200, 400], seconds: vec![4.0, 1.0, 2.0] };
        let twice = twice.over(&base).speed;
        assert!(twice.values().iter().all(|ratio| (ratio - 2.0).abs() < 1e-9), "{twice:?}");
        let alike = Timing { seconds: vec![1.2, 1.7, 3.2], ..base.clone() };
        assert!(alike.over(&base).speed.is_noise());
    }

    #[test]
    fn intervals_cover_the_true_ratio_about_nineteen_times_in_twenty() {
        let mut rng = Rng::new(1);
        let mut covers = || {
            let under: Vec<f64> = (0..17).map(|_| (3.0 * rng.unit()).exp()).collect();
            let over: Vec<f64> = under.iter().map(|chunk| chunk * (1.0 + rng.unit())).collect();
            let [_, low, high] = jackknife(&log_ratios(&over, &under)).values();
            (low..=high).contains(&1.5)
        };
        let covered = (0..2000).filter(|_| covers()).count();
        assert!((1840..=1950).contains(&covered), "{covered}");
    }
}
