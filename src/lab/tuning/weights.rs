//! A run of `tune weights`: play games, then fit the classical evaluation to them.

use super::fit::{Fit, Method, Sigmoid, in_centipawns};
use super::journal::{self, Journal};
use super::original::{Original, made_by};
use super::record::Record;
use super::samples::{Halves, Sample, Sampler, to_halves};
use super::selfplay;
use crate::lab::process::{Engine, Go};
use crate::lab::workers;
use darkswitch::personality::weights::Weights;
use darkswitch::personality::{EvalKind, Fingerprint, RulesKind, toml};
use std::path::{Path, PathBuf};

const KIND: &str = "weights";
const WEIGHTS_FILE: &str = "weights.txt";
const CHECKPOINT_FILE: &str = "fit.checkpoint";
/// One game in this many is kept out of the fit, to judge it by.
const HOLD_OUT: usize = 16;
/// The fewest games that leave one to hold out.
pub const MIN_GAMES: u64 = HOLD_OUT as u64;
/// All positions are in memory during the fit, at about 30 kB a game.
pub const MAX_GAMES: u64 = 1_000_000;

pub struct Plan {
    pub original: Original,
    pub games: u64,
    pub nodes: u64,
    pub seed: u64,
    /// Earlier runs whose games are fitted too.
    pub data: Vec<PathBuf>,
    pub method: Method,
    /// For the comment in the files.
    pub command: String,
}

pub struct Outcome {
    pub games: usize,
    pub positions: usize,
    /// The mean squared error of the predicted results of the held-out games.
    pub loss_before: f64,
    pub loss_after: f64,
    pub weights: PathBuf,
    pub personality: PathBuf,
}

pub struct Run {
    plan: Plan,
    journal: Journal,
    /// The games of each folder in `plan.data`.
    earlier: Vec<Vec<String>>,
}

impl Run {
    pub fn open(plan: Plan, folder: &Path) -> Result<Self, String> {
        let (name, values) = (plan.original.settings.name(), plan.original.settings.values());
        if values.eval.kind != EvalKind::Classical || values.search.rules != RulesKind::Chess {
            return Err(format!(
                "{name} has no weights to tune: that takes eval.kind = \"classical\" and search.rules = \"chess\""
            ));
        }
        let earlier = plan
            .data
            .iter()
            .map(|folder| Journal::lines_of(folder, KIND))
            .collect::<Result<_, _>>()?;
        let Plan { nodes, seed, .. } = plan;
        let settings = format!(
            "tunes = \"{KIND}\"\n{}nodes = {nodes}\nseed = \"{seed}\"\n",
            plan.original.identity()
        );
        Ok(Self { journal: Journal::open(folder, &settings)?, plan, earlier })
    }

    pub fn games_played(&self) -> u64 {
        self.plan.games.min(self.journal.lines().len() as u64)
    }

    /// Plays the games that are missing. `progress` hears how many there are in all.
    pub fn play(
        &mut self,
        program: &Path,
        jobs: usize,
        mut progress: impl FnMut(u64),
    ) -> Result<(), String> {
        let missing = self.games_played()..self.plan.games;
        let blame = |error| self.plan.original.blame(error);
        // Clearing a large table would take longer than these short searches gain from it.
        let megabytes = (self.plan.nodes / 4000).clamp(1, 64);
        let start =
            |_| Engine::start(program, &[("Hash".into(), megabytes.to_string())]).map_err(blame);
        let mut engines = missing.clone().take(jobs).map(start).collect::<Result<Vec<_>, _>>()?;
        let go = Go { nodes: Some(self.plan.nodes), ..Go::default() };
        let play = |engine: &mut Engine, number| {
            selfplay::play(engine, &go, self.plan.seed, number).map_err(blame)
        };
        workers::in_order(&mut engines, missing, play, |record| {
            self.journal.append(record.to_string())?;
            progress(self.journal.lines().len() as u64);
            Ok(())
        })
    }

    /// Fits the weights and writes the files. `progress` hears how many epochs are done.
    pub fn fit(&self, progress: impl FnMut(u64)) -> Result<Outcome, String> {
        let Plan { original, command, .. } = &self.plan;
        let [fitted, held_out] = self.samples()?;
        if fitted.is_empty() || held_out.is_empty() {
            return Err("the games hold too few quiet positions to fit; play more".to_owned());
        }
        let (start, sigmoid) =
            (Weights::from_checked(original.settings.weights()), Sigmoid::calibrated(&fitted));
        let mut fit = Fit::new(&fitted, &start, sigmoid, self.plan.method);
        self.finish(&mut fit, progress)?;
        let loss =
            |weights: &[Halves]| sigmoid.loss(&held_out, |sample| sample.predict(weights).score);
        let start = to_halves(&start);
        let text = format!("{}{}", made_by(command), in_centipawns(fit.weights(), &start, &fitted));
        Ok(Outcome {
            games: self.games().count(),
            positions: fitted.len() + held_out.len(),
            loss_before: loss(&start),
            loss_after: loss(fit.weights()),
            weights: self.journal.save(WEIGHTS_FILE, text.as_bytes())?,
            personality: original.save_with(
                &self.journal,
                command,
                &[("eval.weights", toml::quote(WEIGHTS_FILE))],
            )?,
        })
    }

    /// Every game to fit, with its folder and its place in the journal there.
    fn games(&self) -> impl Iterator<Item = (&Path, usize, &String)> {
        let own = (self.journal.folder(), &self.journal.lines()[..self.games_played() as usize]);
        let earlier =
            self.plan.data.iter().map(PathBuf::as_path).zip(self.earlier.iter().map(Vec::as_slice));
        std::iter::once(own).chain(earlier).flat_map(|(folder, lines)| {
            lines.iter().enumerate().map(move |(index, line)| (folder, index, line))
        })
    }

    /// The samples to fit, and those held out.
    fn samples(&self) -> Result<[Vec<Sample>; 2], String> {
        let (sampler, mut samples) =
            (Sampler::new(&self.plan.original.settings), [Vec::new(), Vec::new()]);
        for (folder, index, line) in self.games() {
            let record = Record::parse(line).ok_or_else(|| journal::damaged(folder, index))?;
            sampler.sample(&record, &mut samples[usize::from(index % HOLD_OUT == 0)]);
        }
        Ok(samples)
    }

    /// Runs the epochs that the checkpoint lacks. One made for other games or flags is ignored.
    fn finish(&self, fit: &mut Fit, mut progress: impl FnMut(u64)) -> Result<(), String> {
        let method = Fingerprint::EMPTY.with(format!("{:?}", self.plan.method));
        let stamp =
            self.games().fold(method, |stamp, (_, _, line)| stamp.with(line)).0.to_le_bytes();
        let saved = std::fs::read(self.journal.folder().join(CHECKPOINT_FILE)).unwrap_or_default();
        fit.restore(saved.strip_prefix(&stamp).unwrap_or_default());
        while fit.epochs_done() < self.plan.method.epochs {
            fit.run_epoch();
            self.journal.save(CHECKPOINT_FILE, &[&stamp[..], &fit.checkpoint()].concat())?;
            progress(fit.epochs_done().into());
        }
        Ok(())
    }
}
