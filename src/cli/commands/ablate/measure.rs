//! The stages of an ablation, each with its progress: compile, search, play.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use darkswitch::personality::Fingerprint;

use super::Ablation;
use super::folders::Folders;
use crate::cli::driver::{Result, Session};
use crate::lab::experiments::ablation::findings::{Findings, Games, Played, Row};
use crate::lab::experiments::ablation::forecast::{Forecast, Pace};
use crate::lab::experiments::ablation::games::Terms;
use crate::lab::experiments::ablation::samples::Samples;
use crate::lab::experiments::ablation::timing::{self, Timing};
use crate::lab::experiments::ablation::variants::Variant;
use crate::lab::experiments::ablation::workload::Pass;
use crate::lab::experiments::tournament::Event;
use crate::lab::games::process::interrupt;
use crate::lab::output::text::duration;
use crate::lab::output::{Progress, note};
use crate::lab::store::cannot;
use crate::lab::store::file_name;

/// Says how long a run would take from nothing, and returns that in seconds.
pub(super) fn dry_run(plan: &Ablation, jobs: usize) -> f64 {
    let changed = plan.variants.iter().filter(|it| it.settings.hash() != plan.base.settings.hash());
    announce_guess(plan, changed.count() + 1, jobs)
}

pub(super) fn findings(mut plan: Ablation, session: &Session) -> Result<Findings> {
    let folders = Folders::new(session.folder.path(), plan.shard, &plan.others);
    let mut samples = Samples::open(&session.folder, &folders.of_timings())?;
    let jobs = session.jobs.count();
    let (mut binaries, is_announced) = compile(&plan, session)?;
    let base = binaries.remove(0);
    let describe = |terms: &Terms| terms.describe(&plan.base, &base);
    let games = plan.terms.as_ref().map(describe).transpose()?;
    let base_pass = size_up(&mut plan, &base, &mut samples)?;

    let Ablation { ref workload, rounds, .. } = plan;
    let cap = base_pass.total_nodes().saturating_mul(plan.cap);
    let timing = Timing { workload, base: &base, base_pass: &base_pass, cap, rounds, jobs };
    let owed = binaries.iter().map(|binary| timing.owed(binary, &samples)).sum();
    if !is_announced || plan.depth.is_some() {
        announce(&plan, 0, Pace::of(&base_pass), owed, jobs);
    }
    search(&timing, &binaries, owed, &mut samples)?;
    interrupt::check()?;
    let row = |(variant, binary): (&Variant, &PathBuf)| {
        Ok(Row::new(variant.clone(), size(binary)?, timing.samples(binary, &samples), &base_pass))
    };
    let mut rows = plan.variants.iter().zip(&binaries).map(row).collect::<Result<Vec<_>>>()?;
    if let Some(terms) = &plan.terms {
        play(&plan, terms, &base, &folders, jobs, rows.iter_mut().zip(&binaries))?;
    }
    let base_bytes = size(&base)?;
    let Ablation { base, axes, workload, rounds, cap, shard, .. } = plan;
    Ok(Findings {
        base: base.settings,
        base_pass,
        base_bytes,
        workload,
        rounds,
        cap,
        games,
        shard,
        axes,
        rows,
    })
}

/// The base's binary and then the variants', and whether any had to be compiled. In that case the
/// run is announced here: a guess now is worth more than a measurement minutes later.
fn compile(plan: &Ablation, session: &Session) -> Result<(Vec<PathBuf>, bool)> {
    let variants = plan.variants.iter().map(|variant| plan.base.variant(variant.settings.clone()));
    let players = Vec::from_iter([plan.base.player()].into_iter().chain(variants));
    let mut is_announced = false;
    let binaries = session.context.build_announcing(&players, &plan.build, |engines| {
        announce_guess(plan, engines as usize, session.jobs.count());
        is_announced = true;
    })?;
    Ok((binaries, is_announced))
}

fn size(binary: &Path) -> Result<u64> {
    let file = fs::metadata(binary);
    Ok(file.map_err(cannot("read", binary))?.len())
}

/// Sets the workload's depth, and returns the base's pass.
fn size_up(plan: &mut Ablation, base: &Path, samples: &mut Samples) -> Result<Pass> {
    let Some(depth) = plan.depth else {
        return Ok(timing::choose_depth(&mut plan.workload, base, samples)?);
    };
    plan.workload.depth = depth;
    note!("Timing the base at depth {depth}");
    Ok(timing::base_pass(&plan.workload, base, None, samples)?)
}

fn announce_guess(plan: &Ablation, engines: usize, jobs: usize) -> f64 {
    let pace = Pace::guess(&plan.base.settings, &plan.workload, plan.depth);
    announce(plan, engines, pace, plan.variants.len() * plan.rounds, jobs)
}

fn announce(plan: &Ablation, engines: usize, pace: Pace, passes: usize, jobs: usize) -> f64 {
    let Ablation { variants, terms, .. } = plan;
    let base = &plan.base.settings;
    let mut forecast = Forecast::new(engines, engines > variants.len(), pace, passes, jobs);
    if let Some(terms) = terms {
        let matches = variants.iter().filter(|it| terms.why_equal(base, it).is_none()).count();
        forecast.add_games(matches as u64 * terms.games, &terms.limits);
    }
    let words = |time: f64| duration(Duration::from_secs(time.ceil() as u64));
    let stages = forecast.stages.iter().filter(|(_, seconds)| *seconds > 0.0);
    let stages: Vec<_> = stages.map(|(name, time)| format!("{name} {}", words(*time))).collect();
    let plural = if variants.len() == 1 { "" } else { "s" };
    let subject = format!("{} variant{plural} of {}", variants.len(), base.name());
    if stages.is_empty() {
        note!("{subject}: all is measured already");
    } else {
        note!("{subject}: about {} ({})", words(forecast.seconds()), stages.join(", "));
    }
    forecast.seconds()
}

fn search(timing: &Timing, binaries: &[PathBuf], owed: usize, samples: &mut Samples) -> Result {
    let (mut progress, mut done) = (Progress::new("timings", owed as u64), 0);
    Ok(timing.run(binaries, samples, |settled| {
        done += settled as u64;
        progress.update(done, "");
    })?)
}

fn play<'a>(
    plan: &Ablation,
    terms: &Terms,
    base: &Path,
    folders: &Folders,
    jobs: usize,
    rows: impl Iterator<Item = (&'a mut Row, &'a PathBuf)>,
) -> Result {
    let mut open = Vec::new();
    for (row, binary) in rows {
        match terms.why_equal(&plan.base.settings, &row.variant) {
            Some(reason) => row.games = Games::Pointless(reason),
            None => open.push((row, binary)),
        }
    }
    let total = open.len() as u64 * terms.games;
    let mut progress = Progress::new("games", total);
    for (index, (row, binary)) in (0..).zip(open) {
        let (settings, label) = (&row.variant.settings, row.variant.label());
        let mut run = terms
            .prepare([(plan.base.variant(settings.clone()), binary), (plan.base.player(), base)])?;
        if index == 0 {
            run.warnings().iter().for_each(|warning| progress.note(&format!("warning: {warning}")));
        }
        let id = timing::covering(Fingerprint::EMPTY.with(run.id()), &[binary, base]);
        let folder = folders.of_match(&format!("{}-{id}", file_name(settings.name())));
        let tally = run.play(&folder, jobs, &mut |tally, event| {
            let played = tally.games().min(terms.games);
            match event {
                Event::Opened if played > 0 => {
                    let restarted = Progress::new("games", total);
                    progress = restarted.resumed_at(index * terms.games + played);
                }
                Event::Warning(warning) => progress.note(&format!("warning: {label}: {warning}")),
                _ => progress
                    .update(index * terms.games + played, &format!("{label}: {}", tally.status())),
            }
        })?;
        interrupt::check()?;
        let (games, pairs, evidence) = (tally.games(), tally.pairs(0, 1), tally.evidence());
        row.games = Games::Played(Played { games, pairs, evidence });
    }
    Ok(())
}
