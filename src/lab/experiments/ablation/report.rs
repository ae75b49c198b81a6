//! What an ablation found, before it is given any form.

use super::Ablation;
use super::samples::{self, Sample};
use super::workload::Pass;
use crate::lab::experiments::report::{Evidence, Warning};
use crate::lab::games::speedtest::{Ratio, Ratios};
use crate::lab::games::stats::{Estimate, NoElo, Pentanomial};
use crate::lab::games::subject::{PlayerVariant, Reach};
use crate::lab::output::html::Interval;
use crate::lab::output::text::with_interval;

pub struct AblationReport {
    pub plan: Ablation,
    pub base_pass: Pass,
    pub base_bytes: u64,
    /// How games were played, in words, if any were.
    pub conditions: Option<String>,
    pub results: Vec<VariantResult>,
    /// The name of each variant that could not finish its searches, and why.
    pub failures: Vec<(String, String)>,
}

pub struct VariantResult {
    pub variant: PlayerVariant,
    pub bytes: u64,
    pub pass: Pass,
    /// A variant that was capped has no ratios.
    pub ratios: Option<Ratios>,
    pub games: Games,
}

pub enum Games {
    NotAsked,
    /// Games could only have shown two equal players, for this reason.
    Pointless(&'static str),
    Played(MatchResult),
}

/// A match, from the variant's side.
pub struct MatchResult {
    pub games: u64,
    /// The pairs that count, which repeats do not.
    pub pairs: Pentanomial,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Elo,
    Time,
    Nodes,
    Speed,
}

impl Metric {
    pub fn title(self) -> &'static str {
        ["Elo", "Time to depth", "Nodes to depth", "Nodes a second"][self as usize]
    }

    /// A figure's value, with the sign that makes a gain positive.
    pub fn merit(self, figure: &Interval) -> f64 {
        if matches!(self, Self::Elo | Self::Speed) { figure.value } else { -figure.value }
    }
}

impl VariantResult {
    /// `samples` holds at least one.
    pub fn new(
        variant: PlayerVariant,
        bytes: u64,
        samples: &[Sample],
        base: &Pass,
        games: Games,
    ) -> Self {
        let pass = samples[0].pass.clone();
        let ratios = (!pass.capped).then(|| samples::confirmed(samples, base));
        Self { variant, bytes, pass, ratios, games }
    }

    pub fn ratio(&self, metric: Metric) -> Option<Ratio> {
        let Ratios { nodes, time, speed } = self.ratios?;
        [None, Some(time), Some(nodes), Some(speed)][metric as usize]
    }

    pub fn warnings(&self) -> &[Warning] {
        if let Games::Played(played) = &self.games { &played.evidence.warnings } else { &[] }
    }

    /// A few words for each kind of warning.
    pub fn doubts(&self) -> Vec<&'static str> {
        let mut kinds = Vec::from_iter(self.warnings().iter().map(|warning| warning.kind));
        kinds.dedup();
        kinds
    }
}

impl AblationReport {
    /// The metrics that were measured, the most telling first.
    pub fn metrics(&self) -> &'static [Metric] {
        &[Metric::Elo, Metric::Time, Metric::Nodes, Metric::Speed]
            [usize::from(self.conditions.is_none())..]
    }

    /// The Elo or the logarithm of a ratio, for which zero is the base. Or else why there is none.
    pub fn figure(&self, result: &VariantResult, metric: Metric) -> Result<Interval, String> {
        match (metric, &result.games, result.ratio(metric)) {
            (Metric::Elo, Games::Played(played), _) => played.elo(),
            (Metric::Elo, ..) => Ok(Interval::around(0.0, 0.0, "same".into())),
            (.., Some(ratio)) => Ok(Interval::around(ratio.log, ratio.error, ratio.to_string())),
            (Metric::Nodes, ..) => {
                let cap = self.plan.cap;
                let floor = Interval::around((cap as f64).ln(), 0.0, format!("over {cap}x"));
                Ok(Interval { is_bound: true, ..floor })
            }
            _ => Err("capped".into()),
        }
    }

    /// A sweep in its own order; otherwise the change that does most harm comes first.
    pub fn sorted(&self) -> Vec<&VariantResult> {
        let metric = self.metrics()[0];
        // Games without an Elo show no harm, but a search without a time was capped.
        let unknown = if metric == Metric::Elo { 0.0 } else { f64::NEG_INFINITY };
        let merit =
            |result| self.figure(result, metric).map_or(unknown, |figure| metric.merit(&figure));
        let mut results = Vec::from_iter(&self.results);
        if self.plan.sweep.is_empty() {
            results.sort_by(|left, right| merit(left).total_cmp(&merit(right)));
        }
        results
    }

    pub fn has_same_tree(&self, result: &VariantResult) -> bool {
        result.pass.signature == self.base_pass.signature
    }

    pub fn solved(&self, pass: &Pass) -> Option<usize> {
        (!self.plan.workload.problems.is_empty() && !pass.capped).then_some(pass.solved)
    }

    pub fn notes(&self, result: &VariantResult) -> Vec<String> {
        let VariantResult { variant, pass, games, .. } = result;
        let powerless = variant.why_powerless.clone();
        let tree = match variant.reach {
            _ if pass.capped => Some("capped"),
            _ if !self.has_same_tree(result) => None,
            Reach::Nothing => Some("the base itself"),
            Reach::Clock => Some("acts only on a clock"),
            Reach::Speed => Some("same tree by design"),
            _ => powerless.is_none().then_some("changes nothing here"),
        };
        let dependents = &variant.dependents;
        let lost = match dependents.len() {
            0 => None,
            1..=2 => Some(format!("also turns off {}", dependents.join(", "))),
            count => Some(format!("also turns off {count} heuristics")),
        };
        let unplayed = matches!(games, Games::Pointless(_)).then(|| "no games".to_owned());
        let brief = result.doubts().into_iter().chain(tree).map(str::to_owned);
        brief.chain(powerless).chain(unplayed).chain(lost).collect()
    }
}

impl MatchResult {
    /// A clean sweep has no Elo, but is plotted beyond the end of the scale.
    fn elo(&self) -> Result<Interval, String> {
        let Estimate { elo: value, low, high, .. } = self.pairs.estimate();
        let is_bound = matches!(self.evidence.elo, Err(NoElo::WonAll | NoElo::LostAll));
        let is_significant = self.evidence.is_significant() || is_bound && !self.pairs.is_small();
        let text = match self.evidence.elo {
            Ok(_) => with_interval([value, low, high], 0, "", is_significant),
            Err(why) if is_bound => why.to_string(),
            Err(why) => return Err(why.to_string()),
        };
        Ok(Interval { value, low, high, is_significant, is_bound, text })
    }
}
