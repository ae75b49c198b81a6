//! `speeds.txt`: each compiled variant's nodes a second, over the base's.
//!
//! The games read their node limits from this file, so they repeat on any machine that has it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::model::median;
use crate::lab::experiments::ablation::ratio::Ratio;
use crate::lab::experiments::bench::{Contender, Race, Timing};
use crate::lab::store::{Folder, read_lines};

pub const SPEEDS_FILE: &str = "speeds.txt";
/// Each contender's share of a race.
const NODES_PER_POSITION: u64 = 40_000;
/// Variants that share one run of the base. More would follow the machine's load less closely.
const HEAT: usize = 6;
/// A percent of speed is worth over one Elo, and its error becomes the row's. So a race goes on
/// until its median error is this small, or for this many rounds.
const USUAL_ERROR: f64 = 0.025;
const USUAL_ROUNDS: f64 = 10.0;
/// A long survey has smaller errors, which those of its speeds would spoil. Its races may search
/// this part of its nodes, up to a limit.
const PART_OF_NODES: f64 = 0.02;
const MAX_ROUNDS: f64 = 100.0;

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

/// The most rounds for a race, and the median error that ends it sooner.
fn patience(survey_nodes: f64, nodes_per_round: f64) -> (usize, f64) {
    let rounds = (PART_OF_NODES * survey_nodes / nodes_per_round).clamp(USUAL_ROUNDS, MAX_ROUNDS);
    (rounds as usize, USUAL_ERROR * (USUAL_ROUNDS / rounds).sqrt())
}

/// The speed of each of `variants` over that of `base`. `survey_nodes` is their part of the survey.
fn race(
    base: &Path,
    variants: &[(String, PathBuf)],
    survey_nodes: f64,
) -> Result<Vec<Ratio>, String> {
    let all = [&[("the base".to_owned(), base.to_owned())], variants].concat();
    let contenders: Vec<_> =
        all.into_iter().map(|(name, binary)| Contender { name, binary }).collect();
    let mut race = Race::new(&contenders, Vec::new())?;
    race.go.nodes = Some(NODES_PER_POSITION);
    let speeds = |timings: &[Timing]| -> Vec<Ratio> {
        timings[1..].iter().map(|timing| timing.speed_over(&timings[0])).collect()
    };
    let mut timings = race.run(&contenders, drop)?;
    let nodes_per_round = timings.iter().map(Timing::nodes).sum::<u64>() as f64;
    let (rounds, wanted_error) = patience(survey_nodes, nodes_per_round);
    for _ in 1..rounds {
        if median(speeds(&timings).iter().map(|speed| speed.error)) <= Some(wanted_error) {
            break;
        }
        timings.iter_mut().zip(race.run(&contenders, drop)?).for_each(|(sum, it)| sum.add(&it));
    }
    Ok(speeds(&timings))
}

/// The logarithm of a variant's speed, which is timed only if the file lacks it.
pub fn of(folder: &Folder, name: &str, base: &Path, variant: &Path) -> Result<f64, String> {
    if !read(folder.path())?.0.contains_key(name) {
        measure(folder, base, &[(name.to_owned(), variant.to_owned())], 0.0, drop)?;
    }
    Ok(read(folder.path())?.0[name].log)
}

/// Times the variants, each with its row's name, and adds them to the file. The more nodes the
/// survey's games will search, the longer it goes on.
pub fn measure(
    folder: &Folder,
    base: &Path,
    variants: &[(String, PathBuf)],
    survey_nodes: f64,
    mut progress: impl FnMut(usize),
) -> Result<(), String> {
    let mut log = folder.log(SPEEDS_FILE, read(folder.path())?.1)?;
    for (number, heat) in variants.chunks(HEAT).enumerate() {
        let speeds = race(base, heat, survey_nodes * heat.len() as f64 / variants.len() as f64)?;
        for ((name, _), Ratio { log: speed, error }) in heat.iter().zip(speeds) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_survey_is_timed_for_longer_and_to_a_smaller_error() {
        assert_eq!(patience(0.0, 1e6), (10, 0.025));
        assert_eq!(patience(2e9, 1e6), (40, 0.0125));
        assert_eq!(patience(1e15, 1e6).0, 100);
    }
}
