//! Which passes an ablation still needs, and the jobs that take them.

use std::collections::{HashMap, HashSet};

use darkswitch::chess::{Depth, Rng};
use darkswitch::personality::Fingerprint;

use super::Ablation;
use super::samples::{self, Sample, Samples};
use super::workload::{Pass, Workload};
use crate::lab::games::pool::Entrant;
use crate::lab::games::speedtest::BATCH;
use crate::lab::games::workers;
use crate::lab::output::{Progress, note};

/// With no depth given, the base may search this many nodes in all.
pub const NODE_BUDGET: u64 = 4_000_000;

/// Adds engines to a hash. The forge names a binary's folder by its settings, source and compiler.
pub fn covering(start: Fingerprint, engines: &[&Entrant]) -> Fingerprint {
    engines.iter().fold(start, |id, engine| {
        match engine.source.and(engine.binary.parent()).and_then(|folder| folder.file_name()) {
            Some(folder) => id.with(folder.as_encoded_bytes()),
            None => id.with(engine.hash.to_string()),
        }
    })
}

fn id(workload: &Workload, cap: Option<u64>, engines: &[&Entrant]) -> Fingerprint {
    covering(workload.fingerprint().with(cap.unwrap_or(0).to_le_bytes()), engines)
}

/// Gives the workload the depth that is `asked` for, or else the greatest that `base` can afford,
/// and returns the base's pass there. Going by nodes makes the choice the same on every machine.
pub fn settle_depth(
    workload: &mut Workload,
    asked: Option<u32>,
    base: &Entrant,
    stored: &mut Samples,
) -> Result<Pass, String> {
    let mut own_pass = |workload: &Workload, cap| {
        let id = id(workload, cap, &[base]);
        if stored.of(id).is_empty() {
            let pass = workload.search(&[base], cap)?.remove(0)?;
            stored.add(id, Sample { base_seconds: pass.timing.seconds.clone(), pass })?;
        }
        Ok::<_, String>(stored.of(id)[0].pass.clone())
    };
    workload.depth = asked.inspect(|depth| note!("Timing the base at depth {depth}")).unwrap_or(1);
    let mut last = own_pass(workload, None)?;
    while asked.is_none() && workload.depth < Depth::MAX.0 as u32 {
        workload.depth += 1;
        let pass = own_pass(workload, Some(NODE_BUDGET))?;
        if pass.capped || pass.signature == last.signature {
            workload.depth -= 1;
            break;
        }
        last = pass;
    }
    Ok(last)
}

pub struct Sampler<'a> {
    pub plan: &'a Ablation,
    pub base: &'a Entrant,
    pub base_pass: &'a Pass,
    pub stored: Samples,
    /// What each variant that has failed did, by its id.
    pub faults: HashMap<Fingerprint, String>,
}

impl Sampler<'_> {
    /// The nodes after which a pass is given up.
    fn cap(&self) -> Option<u64> {
        Some(self.base_pass.timing.total_nodes().saturating_mul(self.plan.cap))
    }

    fn id(&self, variant: &Entrant) -> Fingerprint {
        id(&self.plan.workload, self.cap(), &[self.base, variant])
    }

    /// The variant's samples that are wanted, though an earlier run may have left more.
    pub fn samples(&self, variant: &Entrant) -> &[Sample] {
        let samples = self.stored.of(self.id(variant));
        &samples[..samples.len().min(self.wanted(samples))]
    }

    /// A variant that was capped is not worth timing again, and one that stands out must do so twice.
    fn wanted(&self, samples: &[Sample]) -> usize {
        let stands_out = |first| {
            let ratios = samples::pooled(first, self.base_pass);
            !ratios.time.is_noise() || !ratios.speed.is_noise()
        };
        match samples.first() {
            Some(first) if first.pass.capped => 1,
            Some(_) if stands_out(&samples[..1]) => self.plan.rounds.max(2),
            _ => self.plan.rounds,
        }
    }

    /// The passes that `variant` still needs.
    pub fn owed(&self, variant: &Entrant) -> usize {
        let samples = self.samples(variant);
        if self.fault(variant).is_some() { 0 } else { self.wanted(samples) - samples.len() }
    }

    pub fn fault(&self, variant: &Entrant) -> Option<&str> {
        self.faults.get(&self.id(variant)).map(String::as_str)
    }

    /// Takes the samples that are owed.
    pub fn run(&mut self, variants: &[Entrant], jobs: usize) -> Result<(), String> {
        let mut seen = HashSet::new();
        let mut open =
            Vec::from_iter(variants.iter().filter(|variant| seen.insert(self.id(variant))));
        let owed = open.iter().map(|variant| self.owed(variant) as u64);
        let mut progress = Progress::new("timings", owed.sum::<u64>());
        let &mut Self { plan: Ablation { workload, .. }, base, .. } = self;
        let cap = self.cap();
        let mut rng = Rng::new(workload.fingerprint().0);
        loop {
            open.retain(|variant| self.owed(variant) > 0);
            if open.is_empty() {
                return Ok(());
            }
            // New neighbours each round, so that one odd pass of the base biases no variant twice.
            rng.shuffle(&mut open);
            let batches: Vec<_> = open.chunks(open.len().div_ceil(jobs).min(BATCH)).collect();
            let search = |(): &mut (), number: u64| {
                let batch = batches[number as usize];
                Ok((batch, workload.search(&[&[base], batch].concat(), cap)?))
            };
            let mut jobs = vec![(); jobs.min(batches.len())];
            workers::in_order(&mut jobs, 0..batches.len() as u64, search, |(batch, passes)| {
                let of_base = passes[0].clone()?.timing.seconds;
                for (variant, pass) in batch.iter().zip(passes.into_iter().skip(1)) {
                    let owed = self.owed(variant);
                    match pass {
                        Ok(pass) => {
                            let base_seconds = of_base[..pass.timing.nodes.len()].to_vec();
                            self.stored.add(self.id(variant), Sample { pass, base_seconds })?;
                        }
                        Err(fault) => _ = self.faults.insert(self.id(variant), fault),
                    }
                    progress.advance((owed - self.owed(variant)) as u64, "");
                }
                Ok(())
            })?;
        }
    }
}
