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

use std::collections::HashMap;
use std::path::PathBuf;

use darkswitch::personality::Fingerprint;

use super::against_base::AgainstBase;
use crate::lab::games::Shard;
use crate::lab::games::openings::Openings;
use crate::lab::games::player::BuildOptions;
use crate::lab::games::pool::Entrant;
use crate::lab::games::process::interrupt;
use crate::lab::games::referee::Limits;
use crate::lab::games::subject::{Finding, PlayerVariant, Probe, Reach, Subject, SweptKey};
use crate::lab::output::{Progress, note};
use crate::lab::store::{Folder, cannot, file_name};
use folders::Folders;
use report::{AblationReport, Games, MatchResult, VariantResult};
use sampler::{Sampler, covering};
use samples::Samples;

pub struct Ablation {
    pub subject: Subject,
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
        let all = [&self.subject.base].into_iter().chain(&self.variants).zip(binaries);
        let entrants = all.map(|(variant, binary)| self.timed(variant, binary));
        let entrants = entrants.collect::<Result<Vec<_>, _>>()?;
        let (base, entrants) = entrants.split_first().expect("the base is there");
        let folders = Folders::new(folder.path(), self.shard, &self.others);
        let mut stored = Samples::open(folder, &folders.of_timings())?;
        // The base's match against itself shows a wrong book or option before anything is timed.
        let describe = |matches: &AgainstBase| {
            let run = matches.prepare(
                &self.subject,
                &self.subject.base,
                [&base.binary; 2].map(AsRef::as_ref),
                0.0,
            );
            run.map(|run| format!("{} games each, {}", matches.games, run.conditions()))
        };
        let conditions = self.matches.as_ref().map(describe).transpose()?;
        let base_pass = sampler::settle_depth(&mut self.workload, self.depth, base, &mut stored)?;
        let mut sampler =
            Sampler { plan: &self, base, base_pass: &base_pass, stored, faults: HashMap::new() };
        if !is_forecast || self.depth.is_some() {
            let owed = entrants.iter().map(|entrant| sampler.owed(entrant)).sum();
            self.forecast(0, Some((&base_pass.timing, owed)), jobs);
        }
        sampler.run(entrants, jobs)?;
        let size =
            |entrant: &Entrant| entrant.binary.metadata().map_err(cannot("read", &entrant.binary));
        let mut results = Vec::new();
        let mut sound = Vec::new();
        let mut failures = Vec::new();
        for (variant, entrant) in self.variants.iter().zip(entrants) {
            if let Some(fault) = sampler.fault(entrant) {
                failures.push((variant.name.clone(), fault.to_owned()));
                continue;
            }
            let samples = sampler.samples(entrant);
            let bytes = size(entrant)?.len();
            results.push(VariantResult::new(
                variant.clone(),
                bytes,
                samples,
                &base_pass,
                Games::NotAsked,
            ));
            sound.push(entrant);
        }
        if let Some(matches) = &self.matches {
            self.spare_games(matches, &mut results, base_pass.signature, base, jobs)?;
            self.play(matches, &mut results, base, &sound, &folders, jobs)?;
        }
        if !failures.is_empty() {
            // What is left of a sweep is no grid.
            self.sweep.clear();
        }
        let base_bytes = size(base)?.len();
        Ok(AblationReport { plan: self, base_pass, base_bytes, conditions, results, failures })
    }

    /// A variant as it is timed. A personality's options are for its games alone.
    fn timed(&self, variant: &PlayerVariant, binary: &PathBuf) -> Result<Entrant, String> {
        let mut entrant = self.subject.entrant(variant, binary, Limits::default())?;
        if self.subject.personality().is_some() {
            entrant.options.clear();
        } else {
            entrant.hash = variant.hash;
        }
        Ok(entrant)
    }

    /// Marks the variants that must play just as the base does. An equal tree on the workload
    /// proves little, since the change may wake in another position, or deeper. So the switch table
    /// decides, and an executable is probed under the games' own limits.
    fn spare_games(
        &self,
        matches: &AgainstBase,
        results: &mut [VariantResult],
        base_signature: Fingerprint,
        base: &Entrant,
        jobs: usize,
    ) -> Result<(), String> {
        for result in results.iter_mut() {
            let why = result.variant.reach.why_equal(&matches.limits);
            result.games = why.map_or(Games::NotAsked, Games::Pointless);
        }
        let mut suspects = Vec::from_iter(results.iter_mut().filter(|result| {
            result.pass.signature == base_signature && result.variant.reach == Reach::Search
        }));
        if self.subject.personality().is_some() || matches.limits.is_timed() || suspects.is_empty()
        {
            return Ok(());
        }
        let base = self.subject.entrant(&self.subject.base, &base.binary, matches.limits)?;
        let openings = Openings::load(&self.subject.openings(matches.book.clone(), matches.seed))?;
        let changes = Vec::from_iter(suspects.iter().map(|result| &result.variant.overrides));
        let probe = Probe::run(&base, self.subject.rules, &openings, &changes, jobs)?;
        for (result, finding) in suspects.iter_mut().zip(probe.findings) {
            if let Finding::Idle(_) = finding {
                note!("note: {} {finding}, so it plays no games", result.variant.name);
                result.games = Games::Pointless("it changes no search");
            }
        }
        Ok(())
    }

    /// Plays the matches that are not pointless. Each of `results` is of one of `entrants`.
    fn play(
        &self,
        matches: &AgainstBase,
        results: &mut [VariantResult],
        base: &Entrant,
        entrants: &[&Entrant],
        folders: &Folders,
        jobs: usize,
    ) -> Result<(), String> {
        let is_due =
            |(result, _): &(&mut VariantResult, _)| matches!(result.games, Games::NotAsked);
        let due = Vec::from_iter(results.iter_mut().zip(entrants).filter(is_due));
        let mut progress = Progress::new("games", due.len() as u64 * matches.games);
        for (index, (VariantResult { variant, games, .. }, entrant)) in due.into_iter().enumerate()
        {
            let run =
                matches.prepare(&self.subject, variant, [&entrant.binary, &base.binary], 0.0)?;
            if index == 0 {
                progress.warn(run.warnings());
            }
            let id = covering(Fingerprint::EMPTY.with(run.id()), &[entrant, base]);
            let folder = folders.of_match(&format!("{}-{id}", file_name(variant.player.name())));
            let tally = matches.play(run, &variant.name, &folder, jobs, &mut progress)?;
            interrupt::check()?;
            let pairs = tally.pairs(0, 1);
            *games = Games::Played(MatchResult {
                games: tally.games(),
                pairs,
                evidence: tally.evidence(),
            });
        }
        Ok(())
    }
}
