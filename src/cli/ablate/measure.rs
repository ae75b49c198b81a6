//! The stages of an ablation, each with its progress: compile, search, play.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use darkswitch::personality::Fingerprint;

use super::request::Request;
use crate::cli::progress::duration;
use crate::cli::{Args, Progress, Result, note, origin};
use crate::lab::experiments::ablation::findings::{Findings, Games, Played, Row};
use crate::lab::experiments::ablation::forecast::{Forecast, Pace};
use crate::lab::experiments::ablation::games::Terms;
use crate::lab::experiments::ablation::samples::Samples;
use crate::lab::experiments::ablation::timing::{self, Timing};
use crate::lab::experiments::ablation::variants::Variant;
use crate::lab::experiments::ablation::workload::Pass;
use crate::lab::experiments::tournament::Event;
use crate::lab::store::cannot;
use crate::lab::store::file_name;

/// Says how long a run would take from nothing, and returns that in seconds.
pub fn dry_run(request: &Request) -> f64 {
    let changed = request.variants.iter().filter(|it| it.settings.hash() != request.base.hash());
    announce_guess(request, changed.count() + 1)
}

pub fn findings(args: &Args, mut request: Request) -> Result<Findings> {
    let mut samples = request.folders.samples()?;
    origin::record_base(args, &request.folders.locked(), &request.base)?;
    let folder = request.folders.own().display();
    note!("Timings and games are kept in {folder}; the same command resumes");
    let (mut binaries, is_announced) = compile(&request)?;
    let base = binaries.remove(0);
    let describe = |terms: &Terms| terms.describe(&request.base, &base);
    let games = request.terms.as_ref().map(describe).transpose()?;
    let base_pass = size_up(&mut request, &base, &mut samples)?;

    let Request { workload, rounds, jobs, .. } = &request;
    let cap = base_pass.total_nodes().saturating_mul(request.cap);
    let (rounds, jobs) = (*rounds, *jobs);
    let timing = Timing { workload, base: &base, base_pass: &base_pass, cap, rounds, jobs };
    let owed = binaries.iter().map(|binary| timing.owed(binary, &samples)).sum();
    if !is_announced || request.depth.is_some() {
        announce(&request, 0, Pace::of(&base_pass), owed);
    }
    search(&timing, &binaries, owed, &mut samples)?;
    let row = |(variant, binary): (&Variant, &PathBuf)| {
        Ok(Row::new(variant.clone(), size(binary)?, timing.samples(binary, &samples), &base_pass))
    };
    let mut rows = request.variants.iter().zip(&binaries).map(row).collect::<Result<Vec<_>>>()?;
    if let Some(terms) = &request.terms {
        play(&request, terms, &base, rows.iter_mut().zip(&binaries))?;
    }
    let base_bytes = size(&base)?;
    let Request { base, axes, workload, rounds, cap, folders, .. } = request;
    origin::finish(&folders.locked())?;
    let shard = folders.shard;
    Ok(Findings { base, base_pass, base_bytes, workload, rounds, cap, games, shard, axes, rows })
}

/// The base's binary and then the variants', and whether any had to be compiled. In that case the
/// run is announced here: a guess now is worth more than a measurement minutes later.
fn compile(request: &Request) -> Result<(Vec<PathBuf>, bool)> {
    let all = [&request.base].into_iter().chain(request.variants.iter().map(|it| &it.settings));
    let mut progress = None;
    let binaries = crate::lab::games::player::build_all_reporting(
        &Vec::from_iter(all.cloned().map(crate::lab::games::player::Player::from_settings)),
        &crate::lab::games::player::BuildOptions { cpu: request.cpu.clone(), ..Default::default() },
        &mut |done, total| {
            let start = || {
                announce_guess(request, total);
                Progress::new("engines", total as u64)
            };
            progress.get_or_insert_with(start).update(done as u64, "");
        },
    )?;
    Ok((binaries, progress.is_some()))
}

fn size(binary: &Path) -> Result<u64> {
    let file = fs::metadata(binary);
    Ok(file.map_err(cannot("read", binary))?.len())
}

/// Sets the workload's depth, and returns the base's pass.
fn size_up(request: &mut Request, base: &Path, samples: &mut Samples) -> Result<Pass> {
    let Some(depth) = request.depth else {
        return Ok(timing::choose_depth(&mut request.workload, base, samples)?);
    };
    request.workload.depth = depth;
    note!("Timing the base at depth {depth}");
    Ok(timing::base_pass(&request.workload, base, None, samples)?)
}

fn announce_guess(request: &Request, engines: usize) -> f64 {
    let pace = Pace::guess(&request.base, &request.workload, request.depth);
    announce(request, engines, pace, request.variants.len() * request.rounds)
}

fn announce(request: &Request, engines: usize, pace: Pace, passes: usize) -> f64 {
    let Request { base, variants, terms, jobs, .. } = request;
    let mut forecast = Forecast::new(engines, engines > variants.len(), pace, passes, *jobs);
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
    request: &Request,
    terms: &Terms,
    base: &Path,
    rows: impl Iterator<Item = (&'a mut Row, &'a PathBuf)>,
) -> Result {
    let mut open = Vec::new();
    for (row, binary) in rows {
        match terms.why_equal(&request.base, &row.variant) {
            Some(reason) => row.games = Games::Pointless(reason),
            None => open.push((row, binary)),
        }
    }
    let total = open.len() as u64 * terms.games;
    let mut progress = Progress::new("games", total);
    for (index, (row, binary)) in (0..).zip(open) {
        let (settings, label) = (&row.variant.settings, row.variant.label());
        let run = terms.prepare([(settings, binary), (&request.base, base)])?;
        if index == 0 {
            run.warnings().iter().for_each(|warning| progress.note(&format!("warning: {warning}")));
        }
        let id = timing::covering(Fingerprint::EMPTY.with(run.id()), &[binary, base]);
        let folder = request.folders.of_match(&format!("{}-{id}", file_name(settings.name())));
        let tally = run.play(&folder, request.jobs, &mut |tally, event| {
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
        let (games, pairs, evidence) = (tally.games(), tally.pairs(0, 1), tally.evidence());
        row.games = Games::Played(Played { games, pairs, evidence });
    }
    Ok(())
}
