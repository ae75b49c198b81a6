//! `speeds.txt`: each variant's nodes a second, over the base's.
//!
//! The games read their node limits from this file, so they repeat on any machine that has it.

use std::collections::HashMap;
use std::path::Path;

use super::model::median;
use crate::lab::games::pool::Entrant;
use crate::lab::games::referee::Limits;
use crate::lab::games::speedtest::{BATCH, Ratio, Speedtest, TimedEngine};
use crate::lab::games::workers;
use crate::lab::output::Progress;
use crate::lab::store::{Folder, read_lines};

pub const SPEEDS_FILE: &str = "speeds.txt";
const NODES_PER_POSITION: u64 = 40_000;
/// A percent of speed is worth over one Elo, and its error becomes the row's. So a speedtest goes on
/// until its median error is this small, or for this many rounds.
const USUAL_ERROR: f64 = 0.025;
const USUAL_ROUNDS: f64 = 10.0;
/// A long survey has smaller errors, which those of its speeds would spoil. Its speedtests may
/// search this part of its nodes, up to a limit.
const PART_OF_NODES: f64 = 0.02;
const MAX_ROUNDS: f64 = 100.0;

/// A rough speedtest has shorter searches, and may stop after this many chunks of its first round.
const ROUGH_NODES_PER_POSITION: u64 = 10_000;
const ROUGH_CHUNKS: usize = 4;

/// How well speeds must be known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    ToPublish,
    /// They only help to choose a row, whose worth is then measured afresh. So many batches are
    /// timed side by side.
    ToChoose {
        jobs: usize,
    },
}

#[derive(Default)]
pub struct Speeds {
    by_name: HashMap<String, Ratio>,
    /// The length of the file's whole lines.
    length: u64,
}

impl Speeds {
    pub fn read(folder: &Path) -> Result<Self, String> {
        let mut by_name = HashMap::new();
        let length = read_lines(&folder.join(SPEEDS_FILE), |line| {
            let (name, speed) = parse(line.text).ok_or("expected RATIO ERROR NAME")?;
            by_name.insert(name.to_owned(), speed);
            Ok(())
        })?;
        Ok(Self { by_name, length })
    }

    pub fn get(&self, name: &str) -> Option<Ratio> {
        self.by_name.get(name).copied()
    }

    /// Adds to the file each of `variants` that it lacks, by its row's name. Returns those that failed,
    /// each with its fault. The more nodes the survey's games will search, the longer the timing goes on.
    pub fn measure(
        folder: &Folder,
        base: &Entrant,
        mut variants: Vec<(String, Entrant)>,
        survey_nodes: f64,
        care: Care,
    ) -> Result<Vec<(String, String)>, String> {
        let mut faults = Vec::new();
        let known = Self::read(folder.path())?;
        variants.retain(|(name, _)| known.get(name).is_none());
        let mut log = folder.log(SPEEDS_FILE, known.length)?;
        let mut progress = Progress::new("variants", variants.len() as u64);
        let batches = Vec::from_iter(variants.chunks(BATCH));
        let jobs = if let Care::ToChoose { jobs } = care { jobs } else { 1 };
        workers::in_order(
            &mut vec![(); jobs],
            0..batches.len() as u64,
            |(), index| {
                let batch = batches[index as usize];
                let share = batch.len() as f64 / variants.len() as f64;
                Ok((batch, time(base, batch, share * survey_nodes, care)?))
            },
            |(batch, speeds)| {
                for ((name, _), speed) in batch.iter().zip(speeds) {
                    match speed {
                        Ok(Ratio { log: ratio, error }) => {
                            log.append(format!("{:.4} {error:.4} {name}\n", ratio.exp()))?
                        }
                        Err(fault) => faults.push((name.clone(), fault)),
                    }
                }
                progress.advance(batch.len() as u64, "");
                Ok(())
            },
        )?;
        log.sync()?;
        Ok(faults)
    }
}

fn parse(line: &str) -> Option<(&str, Ratio)> {
    let mut fields = line.splitn(3, ' ');
    let mut number = || fields.next()?.parse().ok().filter(|x: &f64| (0.0..=1000.0).contains(x));
    let log = number().filter(|&ratio| ratio > 0.0)?.ln();
    let error = number()?;
    Some((fields.next()?, Ratio { log, error }))
}

/// The most rounds for a speedtest, and the median error that ends it sooner.
fn budget(survey_nodes: f64, nodes_per_round: f64) -> (usize, f64) {
    let rounds = (PART_OF_NODES * survey_nodes / nodes_per_round).clamp(USUAL_ROUNDS, MAX_ROUNDS);
    (rounds as usize, USUAL_ERROR * (USUAL_ROUNDS / rounds).sqrt())
}

/// The speed of each variant of `batch` over the base's. `survey_nodes` is their part of the survey.
fn time(
    base: &Entrant,
    batch: &[(String, Entrant)],
    survey_nodes: f64,
    care: Care,
) -> Result<Vec<Result<Ratio, String>>, String> {
    let variants = batch.iter().map(|(_, variant)| variant);
    let mut test = Speedtest::forgiving([base].into_iter().chain(variants).cloned())?;
    let is_rough = care != Care::ToPublish;
    test.go.nodes = Some(if is_rough { ROUGH_NODES_PER_POSITION } else { NODES_PER_POSITION });
    test.timeout = Limits { nodes: test.go.nodes, ..Limits::default() }.hang_timeout();
    let nodes = |test: &Speedtest| {
        test.engines.iter().map(|engine| engine.timing.total_nodes()).sum::<u64>() as f64
    };
    let speeds = |test: &Speedtest| {
        let speed = |(index, engine): (usize, &TimedEngine)| match &engine.fault {
            Some(fault) => Err(fault.replacen(&engine.entrant.name, "", 1).trim().to_owned()),
            None => Ok(test.speed(index)),
        };
        Vec::from_iter(test.engines.iter().enumerate().skip(1).map(speed))
    };
    if is_rough {
        (0..ROUGH_CHUNKS).try_for_each(|_| test.run_chunk())?;
        while nodes(&test) < PART_OF_NODES * survey_nodes {
            test.run_chunk()?;
        }
        return Ok(speeds(&test));
    }
    test.run_round()?;
    let (rounds, wanted_error) = budget(survey_nodes, nodes(&test));
    for _ in 1..rounds {
        if median(speeds(&test).iter().flatten().map(|speed| speed.error)) <= Some(wanted_error) {
            break;
        }
        test.run_round()?;
    }
    Ok(speeds(&test))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_survey_is_timed_for_longer_and_to_a_smaller_error() {
        assert_eq!(budget(0.0, 1e6), (10, 0.025));
        assert_eq!(budget(2e9, 1e6), (40, 0.0125));
        assert_eq!(budget(1e15, 1e6).0, 100);
    }
}
