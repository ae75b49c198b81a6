//! What an ablation found, before it is given any form.

use darkswitch::personality::{Modifier, Settings};

use super::ledger::Sample;
use super::ratio::{Ratio, Totals, with_interval};
use super::variants::{Axis, Variant};
use super::workload::{Pass, Workload};
use crate::lab::stats::Pentanomial;

pub struct Findings {
    pub base: Settings,
    pub base_pass: Pass,
    pub base_bytes: u64,
    pub workload: Workload,
    pub rounds: usize,
    /// A variant is given up at this multiple of the base's nodes.
    pub cap: u64,
    /// How games were played, in words, if any were.
    pub games: Option<String>,
    /// Empty unless this is a sweep.
    pub axes: Vec<Axis>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub variant: Variant,
    pub bytes: u64,
    pub pass: Pass,
    /// `None` for a variant that was capped.
    pub ratios: Option<Ratios>,
    pub games: Games,
}

#[derive(Clone, Copy, Debug)]
pub struct Ratios {
    pub nodes: Ratio,
    pub time: Ratio,
    pub speed: Ratio,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Games {
    NotAsked,
    /// They could only have shown two equal players, for this reason.
    Pointless(&'static str),
    /// From the variant's side.
    Played(Pentanomial),
}

impl Row {
    /// `samples` holds at least one. The times of a leg are added up over all of them.
    pub fn new(variant: Variant, bytes: u64, samples: &[Sample], base: &Pass) -> Self {
        let pass = samples[0].pass.clone();
        let counts = |pass: &Pass| pass.nodes.iter().map(|&n| n as f64).collect::<Vec<_>>();
        let seconds = |of: fn(&Sample) -> &[f64]| {
            let total = |leg| samples.iter().filter_map(|sample| of(sample).get(leg)).sum();
            (0..pass.seconds.len()).map(total).collect::<Vec<f64>>()
        };
        let ratios = (!pass.capped).then(|| {
            let nodes = Totals::new(&counts(&pass), &counts(base));
            let time =
                Totals::new(&seconds(|it| &it.pass.seconds), &seconds(|it| &it.base_seconds));
            Ratios { nodes: nodes.ratio(), time: time.ratio(), speed: nodes.over(&time).ratio() }
        });
        Self { variant, bytes, pass, ratios, games: Games::NotAsked }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Elo,
    Time,
    Nodes,
    Speed,
}

/// A figure as it is plotted: Elo, or the logarithm of a ratio. Zero is the base.
#[derive(Clone, Debug)]
pub struct Reading {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// The true value lies somewhere above.
    pub is_lower_bound: bool,
    pub text: String,
}

impl Reading {
    pub fn is_noise(&self) -> bool {
        (self.low..=self.high).contains(&0.0)
    }
}

impl Metric {
    pub fn title(self) -> &'static str {
        match self {
            Self::Elo => "Elo",
            Self::Time => "Time to depth",
            Self::Nodes => "Nodes to depth",
            Self::Speed => "Nodes a second",
        }
    }

    /// Above zero for a gain.
    pub fn merit(self, reading: &Reading) -> f64 {
        if matches!(self, Self::Elo | Self::Speed) { reading.value } else { -reading.value }
    }
}

impl Findings {
    /// The most telling first.
    pub fn metrics(&self) -> &'static [Metric] {
        &[Metric::Elo, Metric::Time, Metric::Nodes, Metric::Speed]
            [usize::from(self.games.is_none())..]
    }

    pub fn read(&self, row: &Row, metric: Metric) -> Option<Reading> {
        let reading =
            |value, low, high, text| Reading { value, low, high, is_lower_bound: false, text };
        let ratio = match (metric, row.games) {
            (Metric::Elo, Games::NotAsked) => return None,
            (Metric::Elo, Games::Pointless(_)) => {
                return Some(reading(0.0, 0.0, 0.0, "same".into()));
            }
            (Metric::Elo, Games::Played(pairs)) => return Some(elo(pairs)),
            (Metric::Nodes, _) if row.pass.capped => {
                let (floor, text) = ((self.cap as f64).ln(), format!("over {}x", self.cap));
                return Some(Reading {
                    is_lower_bound: true,
                    ..reading(floor, floor, floor, text)
                });
            }
            (Metric::Nodes, _) => row.ratios?.nodes,
            (Metric::Time, _) => row.ratios?.time,
            (Metric::Speed, _) => row.ratios?.speed,
        };
        let Ratio { log, error } = ratio;
        Some(reading(log, log - error, log + error, ratio.to_string()))
    }

    /// A sweep in its own order; otherwise the change that does most harm comes first.
    pub fn sorted(&self) -> Vec<&Row> {
        let metric = self.metrics()[0];
        let merit = |row| self.read(row, metric).map_or(f64::NEG_INFINITY, |it| metric.merit(&it));
        let mut rows: Vec<&Row> = self.rows.iter().collect();
        if self.axes.is_empty() {
            rows.sort_by(|left, right| merit(left).total_cmp(&merit(right)));
        }
        rows
    }

    pub fn has_same_tree(&self, row: &Row) -> bool {
        row.pass.signature == self.base_pass.signature
    }

    pub fn solved(&self, pass: &Pass) -> Option<usize> {
        (!self.workload.problems.is_empty() && !pass.capped).then_some(pass.solved)
    }

    pub fn notes(&self, row: &Row) -> Vec<String> {
        let only = |modifiers| row.variant.differs_only_in(&self.base, modifiers);
        let tree = match () {
            () if row.pass.capped => Some("capped"),
            () if !self.has_same_tree(row) => None,
            () if only(&[]) => Some("the base itself"),
            () if only(&[Modifier::ClockOnly]) => Some("acts only on a clock"),
            () if only(&[Modifier::SpeedOnly]) => Some("same tree by design"),
            () => Some("changes nothing here"),
        };
        let casualties = row.variant.casualties(&self.base);
        let lost = match casualties.len() {
            0 => None,
            1..=2 => Some(format!("also turns off {}", casualties.join(", "))),
            count => Some(format!("also turns off {count} heuristics")),
        };
        let unplayed = matches!(row.games, Games::Pointless(_)).then(|| "no games".to_owned());
        [tree.map(str::to_owned), unplayed, lost].into_iter().flatten().collect()
    }
}

fn elo(pairs: Pentanomial) -> Reading {
    let estimate = pairs.estimate();
    let (value, low, high) = (estimate.elo, estimate.low, estimate.high);
    let text = match pairs.0 {
        [_, 0, 0, 0, 0] => "lost all".to_owned(),
        [0, 0, 0, 0, _] => "won all".to_owned(),
        _ => with_interval([value, low, high], 0, ""),
    };
    Reading { value, low, high, is_lower_bound: false, text }
}
