//! Rounds of interleaved passes, shared among jobs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use darkswitch::chess::{Depth, Rng};
use darkswitch::personality::Fingerprint;

use super::ledger::{Ledger, Sample};
use super::workload::{Pass, Workload};
use crate::lab::workers;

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
    ledger: &mut Ledger,
) -> Result<Pass, String> {
    let id = id(workload, cap, &[base]);
    if ledger.samples(id).is_empty() {
        let pass = workload.search(&[base], cap)?.remove(0);
        ledger.add(id, Sample { base_seconds: pass.seconds.clone(), pass })?;
    }
    Ok(ledger.samples(id)[0].pass.clone())
}

/// Settles on the greatest depth that `base` can afford, and returns its pass at that depth.
/// Going by nodes makes the choice the same on every machine.
pub fn choose_depth(
    workload: &mut Workload,
    base: &Path,
    ledger: &mut Ledger,
) -> Result<Pass, String> {
    workload.depth = 1;
    let mut last = base_pass(workload, base, None, ledger)?;
    while workload.depth < Depth::MAX.0 as u32 {
        workload.depth += 1;
        let pass = base_pass(workload, base, Some(NODE_BUDGET), ledger)?;
        if pass.capped || pass.signature == last.signature {
            workload.depth -= 1;
            break;
        }
        last = pass;
    }
    Ok(last)
}

pub struct Timing<'a> {
    pub workload: &'a Workload,
    pub base: &'a Path,
    /// The nodes after which a pass is given up.
    pub cap: u64,
    pub rounds: usize,
    pub jobs: usize,
}

impl Timing<'_> {
    fn id(&self, variant: &Path) -> Fingerprint {
        id(self.workload, Some(self.cap), &[self.base, variant])
    }

    /// No more than were asked for, though an earlier run may have left more.
    pub fn samples<'l>(&self, variant: &Path, ledger: &'l Ledger) -> &'l [Sample] {
        let samples = ledger.samples(self.id(variant));
        &samples[..samples.len().min(self.rounds)]
    }

    /// The passes that `variant` still needs. One that was capped is not worth timing again.
    pub fn owed(&self, variant: &Path, ledger: &Ledger) -> usize {
        match self.samples(variant, ledger) {
            [first, ..] if first.pass.capped => 0,
            samples => self.rounds - samples.len(),
        }
    }

    /// Fills the ledger. `progress` is told of each number of owed passes that is settled.
    pub fn run(
        &self,
        variants: &[PathBuf],
        ledger: &mut Ledger,
        mut progress: impl FnMut(usize),
    ) -> Result<(), String> {
        let mut seen = HashSet::new();
        let mut open: Vec<&Path> = variants.iter().map(PathBuf::as_path).collect();
        open.retain(|&path| seen.insert(path));
        let mut rng = Rng::new(self.workload.fingerprint().0);
        loop {
            open.retain(|variant| self.owed(variant, ledger) > 0);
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
                    let before = self.owed(variant, ledger);
                    ledger.add(self.id(variant), sample)?;
                    progress(before - self.owed(variant, ledger));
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
