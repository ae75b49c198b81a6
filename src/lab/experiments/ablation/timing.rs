//! Rounds of interleaved passes, shared among jobs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use darkswitch::chess::{Depth, Rng};
use darkswitch::personality::Fingerprint;

use super::ratio::{Ratio, Totals};
use super::samples::{Sample, Samples};
use super::workload::{Pass, Workload};
use crate::lab::games::workers;

/// Variants that share one pass of the base. More would follow the load less closely.
pub const HEAT: usize = 6;
/// With no depth given, the base may search this many nodes in all.
pub const NODE_BUDGET: u64 = 4_000_000;

/// The forge names a binary's folder by its settings, source and compiler.
pub fn covering(start: Fingerprint, binaries: &[&Path]) -> Fingerprint {
    let folders = binaries.iter().filter_map(|path| path.parent()?.file_name());
    folders.fold(start, |id, folder| id.with(folder.as_encoded_bytes()))
}

fn id(workload: &Workload, cap: Option<u64>, binaries: &[&Path]) -> Fingerprint {
    covering(workload.fingerprint().with(cap.unwrap_or(0).to_le_bytes()), binaries)
}

/// The base's own pass, at the workload's depth.
pub fn base_pass(
    workload: &Workload,
    base: &Path,
    cap: Option<u64>,
    stored: &mut Samples,
) -> Result<Pass, String> {
    let id = id(workload, cap, &[base]);
    if stored.of(id).is_empty() {
        let pass = workload.search(&[base], cap)?.remove(0);
        stored.add(id, Sample { base_seconds: pass.seconds.clone(), pass })?;
    }
    Ok(stored.of(id)[0].pass.clone())
}

/// Settles on the greatest depth that `base` can afford, and returns its pass at that depth.
/// Going by nodes makes the choice the same on every machine.
pub fn choose_depth(
    workload: &mut Workload,
    base: &Path,
    stored: &mut Samples,
) -> Result<Pass, String> {
    workload.depth = 1;
    let mut last = base_pass(workload, base, None, stored)?;
    while workload.depth < Depth::MAX.0 as u32 {
        workload.depth += 1;
        let pass = base_pass(workload, base, Some(NODE_BUDGET), stored)?;
        if pass.capped || pass.signature == last.signature {
            workload.depth -= 1;
            break;
        }
        last = pass;
    }
    Ok(last)
}

/// A variant's figures over the base's.
#[derive(Clone, Copy, Debug)]
pub struct Ratios {
    pub nodes: Ratio,
    pub time: Ratio,
    pub speed: Ratio,
}

impl Ratios {
    /// `samples` holds at least one. `None` for a variant that was capped.
    ///
    /// One timing in twenty stands out by chance, and more on a busy machine. So a timed figure is
    /// significant only if the earlier and the later samples both show it.
    pub fn of(samples: &[Sample], base: &Pass) -> Option<Self> {
        if samples[0].pass.capped {
            return None;
        }
        let whole = Self::pooled(samples, base);
        let halves = <[_; 2]>::from(samples.split_at(samples.len() / 2));
        let checked = |figure: fn(Self) -> Ratio| {
            let Ratio { log, error } = figure(whole);
            let agrees = |half: Ratio| !half.is_noise() && half.log * log > 0.0;
            let shows =
                |half: &&[Sample]| !half.is_empty() && agrees(figure(Self::pooled(half, base)));
            Ratio {
                log,
                error: if halves.iter().all(shows) { error } else { error.max(log.abs()) },
            }
        };
        Some(Self { time: checked(|it| it.time), speed: checked(|it| it.speed), ..whole })
    }

    /// The times of a leg are added up over all the samples.
    fn pooled(samples: &[Sample], base: &Pass) -> Self {
        let pass = &samples[0].pass;
        let counts = |pass: &Pass| pass.nodes.iter().map(|&n| n as f64).collect::<Vec<_>>();
        let seconds = |of: fn(&Sample) -> &[f64]| {
            let total = |leg| samples.iter().filter_map(|sample| of(sample).get(leg)).sum();
            (0..pass.seconds.len()).map(total).collect::<Vec<f64>>()
        };
        let nodes = Totals::new(&counts(pass), &counts(base));
        let time = Totals::new(&seconds(|it| &it.pass.seconds), &seconds(|it| &it.base_seconds));
        Self { nodes: nodes.ratio(), time: time.ratio(), speed: nodes.over(&time).ratio() }
    }
}

pub struct Timing<'a> {
    pub workload: &'a Workload,
    pub base: &'a Path,
    pub base_pass: &'a Pass,
    /// The nodes after which a pass is given up.
    pub cap: u64,
    pub rounds: usize,
    pub jobs: usize,
}

impl Timing<'_> {
    fn id(&self, variant: &Path) -> Fingerprint {
        id(self.workload, Some(self.cap), &[self.base, variant])
    }

    /// No more than are wanted, though an earlier run may have left more.
    pub fn samples<'s>(&self, variant: &Path, stored: &'s Samples) -> &'s [Sample] {
        let samples = stored.of(self.id(variant));
        &samples[..samples.len().min(self.wanted(samples))]
    }

    /// One that was capped is not worth timing again, and one that stands out must do so twice.
    fn wanted(&self, samples: &[Sample]) -> usize {
        let stands_out = |first| {
            let Ratios { time, speed, .. } = Ratios::pooled(first, self.base_pass);
            !time.is_noise() || !speed.is_noise()
        };
        match samples.first() {
            Some(first) if first.pass.capped => 1,
            Some(_) if stands_out(&samples[..1]) => self.rounds.max(2),
            _ => self.rounds,
        }
    }

    /// The passes that `variant` still needs.
    pub fn owed(&self, variant: &Path, stored: &Samples) -> usize {
        let samples = self.samples(variant, stored);
        self.wanted(samples) - samples.len()
    }

    /// Takes the samples that are owed. `progress` is told of each number of owed passes that is settled.
    pub fn run(
        &self,
        variants: &[PathBuf],
        stored: &mut Samples,
        mut progress: impl FnMut(usize),
    ) -> Result<(), String> {
        let mut seen = HashSet::new();
        let mut open: Vec<&Path> = variants.iter().map(PathBuf::as_path).collect();
        open.retain(|&path| seen.insert(path));
        let mut rng = Rng::new(self.workload.fingerprint().0);
        loop {
            open.retain(|variant| self.owed(variant, stored) > 0);
            if open.is_empty() {
                return Ok(());
            }
            // New neighbours each round, so that one odd pass of the base biases no variant twice.
            rng.shuffle(&mut open);
            let heats: Vec<_> = open.chunks(open.len().div_ceil(self.jobs).min(HEAT)).collect();
            let work = |(): &mut (), heat: u64| self.heat(heats[heat as usize]);
            let mut jobs = vec![(); self.jobs.min(heats.len())];
            workers::in_order(&mut jobs, 0..heats.len() as u64, work, |results| {
                for (variant, sample) in results {
                    let before = self.owed(variant, stored);
                    stored.add(self.id(variant), sample)?;
                    progress(before - self.owed(variant, stored));
                }
                Ok(())
            })?;
        }
    }

    fn heat<'p>(&self, variants: &[&'p Path]) -> Result<Vec<(&'p Path, Sample)>, String> {
        let binaries = [&[self.base], variants].concat();
        let mut passes = self.workload.search(&binaries, Some(self.cap))?;
        let base = passes.remove(0);
        let sample =
            |pass: Pass| Sample { base_seconds: base.seconds[..pass.seconds.len()].to_vec(), pass };
        Ok(variants.iter().copied().zip(passes.into_iter().map(sample)).collect())
    }
}
