//! `speeds.txt`: each compiled variant's nodes a second, over the base's.
//!
//! The games read their node limits from this file, so they repeat on any machine that has it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::model::median;
use crate::lab::ablation::ratio::Ratio;
use crate::lab::bench::{Contender, Race, Timing};
use crate::lab::run::{Folder, read_lines};

pub const SPEEDS_FILE: &str = "speeds.txt";
/// Each contender's share of a race.
const NODES_PER_POSITION: u64 = 40_000;
/// Variants that share one run of the base. More would follow the machine's load less closely.
const HEAT: usize = 6;
/// A percent of speed is worth over one Elo, and its error becomes the row's. So a race goes on
/// until its median error is this small, or for this many rounds.
const WANTED_ERROR: f64 = 0.025;
const MAX_ROUNDS: usize = 10;

/// By the row's name.
pub type Speeds = HashMap<String, Ratio>;

fn parse(line: &str) -> Result<(String, Ratio), String> {
    let mut fields = line.splitn(3, ' ');
    let mut number = || fields.next()?.parse().ok().filter(|it: &f64| (0.0..=1000.0).contains(it));
    let figures = number().filter(|&ratio| ratio > 0.0).zip(number());
    let ((ratio, error), name) = figures.zip(fields.next()).ok_or("expected RATIO ERROR NAME")?;
    Ok((name.to_owned(), Ratio { log: ratio.ln(), error }))
}

/// Also returns the length of the file's whole lines.
pub fn read(folder: &Path) -> Result<(Speeds, u64), String> {
    let mut speeds = Speeds::new();
    let mut add = |(name, ratio)| _ = speeds.insert(name, ratio);
    let length = read_lines(&folder.join(SPEEDS_FILE), |line| parse(line.text).map(&mut add))?;
    Ok((speeds, length))
}

/// The speed of each of `variants` over that of `base`.
fn race(base: &Path, variants: &[(String, PathBuf)]) -> Result<Vec<Ratio>, String> {
    let all = [&[("the base".to_owned(), base.to_owned())], variants].concat();
    let contenders: Vec<_> =
        all.into_iter().map(|(name, binary)| Contender { name, binary }).collect();
    let mut race = Race::new(&contenders, Vec::new())?;
    race.go.nodes = Some(NODES_PER_POSITION);
    let speeds = |timings: &[Timing]| -> Vec<Ratio> {
        timings[1..].iter().map(|timing| timing.speed_over(&timings[0])).collect()
    };
    let mut timings = race.run(&contenders, drop)?;
    for _ in 1..MAX_ROUNDS {
        if median(speeds(&timings).iter().map(|speed| speed.error)) <= Some(WANTED_ERROR) {
            break;
        }
        timings.iter_mut().zip(race.run(&contenders, drop)?).for_each(|(sum, it)| sum.add(&it));
    }
    Ok(speeds(&timings))
}

/// The logarithm of a variant's speed, which is timed only if the file lacks it.
pub fn of(folder: &Folder, name: &str, base: &Path, variant: &Path) -> Result<f64, String> {
    if !read(folder.path())?.0.contains_key(name) {
        measure(folder, base, &[(name.to_owned(), variant.to_owned())], drop)?;
    }
    Ok(read(folder.path())?.0[name].log)
}

/// Times the variants, each with its row's name, and adds them to the file.
pub fn measure(
    folder: &Folder,
    base: &Path,
    variants: &[(String, PathBuf)],
    mut progress: impl FnMut(usize),
) -> Result<(), String> {
    let mut log = folder.log(SPEEDS_FILE, read(folder.path())?.1)?;
    for (number, heat) in variants.chunks(HEAT).enumerate() {
        for ((name, _), Ratio { log: speed, error }) in heat.iter().zip(race(base, heat)?) {
            log.append(format!("{:.4} {error:.4} {name}\n", speed.exp()))?;
        }
        progress(number * HEAT + heat.len());
    }
    log.sync()
}

/// A limit for a player whose speed has this logarithm.
pub fn charged(nodes: u64, log_speed: f64) -> u64 {
    ((nodes as f64 * log_speed.exp()).round() as u64).max(1)
}
