//! Ablation: change one switch at a time, and measure each variant against its base.

mod document;
mod folders;
mod forecast;
mod json;
mod report;
mod sampler;
mod samples;
#[cfg(test)]
mod tests;
mod workload;

pub use folders::subfolder;
pub use workload::Workload;

use std::path::{Path, PathBuf};

use darkswitch::personality::{Fingerprint, Modifier, Settings};

use super::against_base::AgainstBase;
use super::variants::{PlayerVariant, SweptKey};
use crate::lab::games::Shard;
use crate::lab::games::player::{BasePlayer, BuildOptions};
use crate::lab::games::process::interrupt;
use crate::lab::output::Progress;
use crate::lab::store::{Folder, cannot, file_name};
use folders::Folders;
use report::{AblationReport, Games, MatchResult, VariantResult};
use sampler::{Sampler, covering};
use samples::Samples;

pub struct Ablation {
    pub base: BasePlayer,
    pub variants: Vec<PlayerVariant>,
    /// The keys of a sweep, if the variants are the whole of one.
    pub sweep: Vec<SweptKey>,
    pub workload: Workload,
    /// The depth that the user has asked for.
    pub depth: Option<u32>,
    pub rounds: usize,
    /// A variant is given up at this multiple of the base's nodes.
    pub cap: u64,
    pub matches: Option<AgainstBase>,
    pub build: BuildOptions,
    pub shard: Option<Shard>,
    /// Folders whose timings and games are used too.
    pub others: Vec<PathBuf>,
}

impl Ablation {
    /// Measures what the folders lack. `binaries` are the base's and then the variants'. An
    /// interruption is a failure, since a part of the work would read like the whole.
    pub fn measure(
        mut self,
        folder: &Folder,
        binaries: &[PathBuf],
        jobs: usize,
        is_forecast: bool,
    ) -> Result<AblationReport, String> {
        let (base, binaries) = binaries.split_first().expect("the base is there");
        let folders = Folders::new(folder.path(), self.shard, &self.others);
        let mut stored = Samples::open(folder, &folders.of_timings())?;
        // The base's match against itself shows a wrong book or option before anything is timed.
        let describe = |matches: &AgainstBase| {
            let run = matches.prepare(&self.base, &self.base.settings, [base; 2], 0.0);
            run.map(|run| format!("{} games each, {}", matches.games, run.conditions()))
        };
        let conditions = self.matches.as_ref().map(describe).transpose()?;
        let base_pass = sampler::settle_depth(&mut self.workload, self.depth, base, &mut stored)?;
        let mut sampler = Sampler { plan: &self, base, base_pass: &base_pass, stored };
        if !is_forecast || self.depth.is_some() {
            let owed = binaries.iter().map(|binary| sampler.owed(binary)).sum();
            self.forecast(0, Some((&base_pass.timing, owed)), jobs);
        }
        sampler.run(binaries, jobs)?;
        let games = self.play(base, binaries, &folders, jobs)?;
        let size = |binary: &Path| binary.metadata().map_err(cannot("read", binary));
        let mut results = Vec::new();
        for ((variant, binary), games) in self.variants.iter().zip(binaries).zip(games) {
            let samples = sampler.samples(binary);
            let bytes = size(binary)?.len();
            results.push(VariantResult::new(variant.clone(), bytes, samples, &base_pass, games));
        }
        let base_bytes = size(base)?.len();
        Ok(AblationReport { plan: self, base_pass, base_bytes, conditions, results })
    }

    fn play(
        &self,
        base: &Path,
        binaries: &[PathBuf],
        folders: &Folders,
        jobs: usize,
    ) -> Result<Vec<Games>, String> {
        let Some(matches) = &self.matches else {
            return Ok(binaries.iter().map(|_| Games::NotAsked).collect());
        };
        let mut progress = Progress::new("games", self.total_games());
        let mut is_first = true;
        let play = |(variant, binary): (&PlayerVariant, &PathBuf)| {
            if let Some(reason) = why_equal(matches, &self.base.settings, variant) {
                return Ok(Games::Pointless(reason));
            }
            let run = matches.prepare(&self.base, &variant.settings, [binary, base], 0.0)?;
            if std::mem::take(&mut is_first) {
                progress.warn(run.warnings());
            }
            let id = covering(Fingerprint::EMPTY.with(run.id()), &[binary, base]);
            let folder = folders.of_match(&format!("{}-{id}", file_name(variant.settings.name())));
            let tally = matches.play(run, &variant.label(), &folder, jobs, &mut progress)?;
            interrupt::check()?;
            let pairs = tally.pairs(0, 1);
            Ok(Games::Played(MatchResult {
                games: tally.games(),
                pairs,
                evidence: tally.evidence(),
            }))
        };
        self.variants.iter().zip(binaries).map(play).collect()
    }

    fn total_games(&self) -> u64 {
        let Some(matches) = &self.matches else { return 0 };
        let plays = |variant: &&_| why_equal(matches, &self.base.settings, variant).is_none();
        self.variants.iter().filter(plays).count() as u64 * matches.games
    }
}

/// Why `variant` must play just as `base` does, going by the switch table. An equal tree on the
/// workload proves nothing: the switch may wake in another position, or deeper.
fn why_equal(
    AgainstBase { limits, .. }: &AgainstBase,
    base: &Settings,
    variant: &PlayerVariant,
) -> Option<&'static str> {
    let only = |modifiers| variant.differs_only_in(base, modifiers);
    if only(&[]) {
        Some("it is the base")
    } else if limits.tc.is_none() && only(&[Modifier::ClockOnly]) {
        Some("it needs a clock")
    } else if !limits.is_timed() && only(&[Modifier::SpeedOnly, Modifier::ClockOnly]) {
        Some("it only changes speed")
    } else {
        None
    }
}
