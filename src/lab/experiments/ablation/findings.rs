//! What an ablation found, before it is given any form.

use darkswitch::personality::{Modifier, Settings};

use super::ratio::{Ratio, with_interval};
use super::samples::Sample;
use super::timing::Ratios;
use super::variants::{Axis, Variant};
use super::workload::{Pass, Workload};
use crate::lab::experiments::report::Evidence;
use crate::lab::games::Shard;
use crate::lab::games::stats::{NoElo, Pentanomial};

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
    pub shard: Option<Shard>,
    /// Empty unless the rows are a whole sweep.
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

pub enum Games {
    NotAsked,
    /// They could only have shown two equal players, for this reason.
    Pointless(&'static str),
    Played(Played),
}

/// A match, from the variant's side.
pub struct Played {
    pub games: u64,
    /// Those that count, which repeats do not.
    pub pairs: Pentanomial,
    pub evidence: Evidence,
}

impl Row {
    /// `samples` holds at least one.
    pub fn new(variant: Variant, bytes: u64, samples: &[Sample], base: &Pass) -> Self {
        let (pass, ratios) = (samples[0].pass.clone(), Ratios::of(samples, base));
        Self { variant, bytes, pass, ratios, games: Games::NotAsked }
    }

    /// The kind and the sentence of each warning about its games.
    pub fn warnings(&self) -> Vec<(&'static str, &str)> {
        let Games::Played(Played { evidence, .. }) = &self.games else { return Vec::new() };
        evidence.warnings.iter().map(|warning| (warning.kind, &*warning.sentence)).collect()
    }

    /// A few words for each kind of warning.
    pub fn doubts(&self) -> Vec<&'static str> {
        let mut kinds: Vec<_> = self.warnings().into_iter().map(|(kind, _)| kind).collect();
        kinds.dedup();
        kinds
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
    pub is_significant: bool,
    pub text: String,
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
        let reading = |value: f64, error: f64, text| {
            let (low, high, is_significant) = (value - error, value + error, value.abs() > error);
            Reading { value, low, high, is_lower_bound: false, is_significant, text }
        };
        let ratio = match (metric, &row.games) {
            (Metric::Elo, Games::NotAsked) => return None,
            (Metric::Elo, Games::Pointless(_)) => return Some(reading(0.0, 0.0, "same".into())),
            (Metric::Elo, Games::Played(played)) => return played.elo(),
            (Metric::Nodes, _) if row.pass.capped => {
                let floor = reading((self.cap as f64).ln(), 0.0, format!("over {}x", self.cap));
                return Some(Reading { is_lower_bound: true, ..floor });
            }
            (Metric::Nodes, _) => row.ratios?.nodes,
            (Metric::Time, _) => row.ratios?.time,
            (Metric::Speed, _) => row.ratios?.speed,
        };
        let Ratio { log, error } = ratio;
        Some(reading(log, error, ratio.to_string()))
    }

    /// The text of a reading, or what stands in its place.
    pub fn figure(&self, row: &Row, metric: Metric) -> String {
        if let (Metric::Elo, Games::Played(played)) = (metric, &row.games)
            && let Err(why) = played.evidence.elo
        {
            return why.to_string();
        }
        self.read(row, metric).map_or("-".to_owned(), |reading| reading.text)
    }

    /// A sweep in its own order; otherwise the change that does most harm comes first.
    pub fn sorted(&self) -> Vec<&Row> {
        let metric = self.metrics()[0];
        // Games without an Elo show no harm, but a search without a time was capped.
        let unread = if metric == Metric::Elo { 0.0 } else { f64::NEG_INFINITY };
        let merit = |row| self.read(row, metric).map_or(unread, |it| metric.merit(&it));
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
        // A heuristic that is turned off may have been powerless in the base.
        let powerless = row.variant.overrides.iter().find_map(|(key, _)| {
            let (group, own) = (key.group(), &row.variant.settings);
            let why = if own.is_on(group) { own } else { &self.base }.why_powerless(group)?;
            Some(format!("{} cannot act: {why}", group.name))
        });
        let tree = match () {
            () if row.pass.capped => Some("capped"),
            () if !self.has_same_tree(row) => None,
            () if only(&[]) => Some("the base itself"),
            () if only(&[Modifier::ClockOnly]) => Some("acts only on a clock"),
            () if only(&[Modifier::SpeedOnly]) => Some("same tree by design"),
            () => powerless.is_none().then_some("changes nothing here"),
        };
        let casualties = row.variant.casualties(&self.base);
        let lost = match casualties.len() {
            0 => None,
            1..=2 => Some(format!("also turns off {}", casualties.join(", "))),
            count => Some(format!("also turns off {count} heuristics")),
        };
        let unplayed = matches!(row.games, Games::Pointless(_)).then(|| "no games".to_owned());
        let doubts = row.doubts().into_iter().map(str::to_owned);
        doubts
            .chain([tree.map(str::to_owned), powerless, unplayed, lost].into_iter().flatten())
            .collect()
    }
}

impl Played {
    /// `None` where the games say nothing. A clean sweep is plotted, beyond the end of the scale.
    fn elo(&self) -> Option<Reading> {
        let (evidence, estimate) = (&self.evidence, self.pairs.estimate());
        let [value, low, high] = [estimate.elo, estimate.low, estimate.high];
        let (is_significant, text) = match evidence.elo {
            Ok(_) => {
                let is_significant = evidence.is_significant();
                (is_significant, with_interval([value, low, high], 0, "", is_significant))
            }
            Err(why @ (NoElo::WonAll | NoElo::LostAll)) => {
                (!self.pairs.is_small(), why.to_string())
            }
            Err(_) => return None,
        };
        Some(Reading { value, low, high, is_lower_bound: false, is_significant, text })
    }
}
