//! A run of `train`: its folder, its epochs, and the files that it leaves.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use darkswitch::personality::{EvalKind, Fingerprint, Settings};

use super::data::Data;
use super::labeller::Labeller;
use super::model::Model;
use super::optimizer::Optimizer;
use super::plan::{Layout, Method, SIZES_FILE, Schedule, TrainingPlan};
use super::sample::{Sample, expected_result};
use super::stretch::STRETCH;
use crate::lab::games::process::interrupt;
use crate::lab::learning::selfplay::DataFile;
use crate::lab::output::{Progress, note};
use crate::lab::store::{Folder, cannot};

const CHECKPOINT_FILE: &str = "train.checkpoint";
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(10);
/// A large network is saved less often, so that saving takes one part in so many of the time.
const WORK_PER_CHECKPOINT: u32 = 30;
const BATCH: usize = 8192;
/// The rate falls along a cosine to this share of its start.
const LAST_RATE: f32 = 0.003;
/// The share of a run after which the output weights are rounded.
const SETTLING: f64 = 0.7;
/// Adam's first steps are too long, so the rate rises from nothing over this many batches.
const WARM_UP_BATCHES: f32 = 100.0;

pub struct Trained {
    pub positions: u64,
    pub held_out: u64,
    /// `None` if the data may not be that which the network learnt from.
    pub losses: Option<Losses>,
    pub epochs: u64,
    /// The epoch after which the network in the file was taken, or 0 for the starting network.
    pub kept_epoch: u64,
    /// `None` if nothing was left to do.
    pub positions_per_second: Option<f64>,
    /// The base with the network.
    pub settings: Settings,
}

/// Mean squared errors on the held-out games.
#[derive(Clone, Copy)]
pub struct Losses {
    pub without_network: f64,
    /// Of the network that fine-tuning began with.
    pub starting: Option<f64>,
    /// Of the network in the file.
    pub kept: f64,
    /// Of the network after the last epoch.
    pub last: f64,
}

/// A network as its file holds it, after so many epochs.
struct Candidate {
    epoch: u64,
    file: Vec<u8>,
}

/// All that a checkpoint holds.
struct State {
    /// The number of windows done.
    windows: u64,
    optimizer: Optimizer,
    /// The network with the least held-out loss so far.
    best: Option<Candidate>,
}

pub struct Training<'a> {
    plan: &'a TrainingPlan,
    folder: &'a Folder,
    jobs: usize,
    data: Data<'a>,
    /// Whether nothing shows that the data is still that which the run began with.
    data_is_doubtful: bool,
}

impl<'a> Training<'a> {
    pub fn open(plan: &'a TrainingPlan, folder: &'a Folder, jobs: usize) -> Result<Self, String> {
        let data = Data::index(&plan.data, &mut plan.labeller())?;
        let mut training = Self { plan, folder, jobs, data, data_is_doubtful: false };
        let stored = &plan.stored;
        if stored.layout == Layout::Named
            && (stored.data_has_shrunk || !training.has_same_samples())
        {
            let difference = format!(
                "the data has changed since it began, and no longer gives the positions that {SIZES_FILE} counts"
            );
            return Err(plan.identity()?.refusal(folder.path(), [difference]));
        } else if stored.data_has_grown {
            note!(
                "note: the data has grown since this run began; a run in another folder would use all of it"
            );
        }
        Ok(training)
    }

    /// For a folder without the data's hashes. Its counts of samples depend on every game.
    fn has_same_samples(&mut self) -> bool {
        let Some((&held_out, trained)) = self.plan.stored.counts.split_last() else { return true };
        // The counts say little of static scores, of which any two files may have as many.
        let written = |path: &Path| path.metadata().and_then(|about| about.modified()).ok();
        let began = written(&self.folder.path().join(SIZES_FILE));
        let is_doubtful = |file: &DataFile| file.is_static() && written(&file.path) > began;
        self.data_is_doubtful = self.plan.data.iter().any(is_doubtful);
        [trained.iter().sum(), held_out] == self.counts()
    }

    /// The samples that are trained on, and those that are held out.
    fn counts(&self) -> [u64; 2] {
        [self.data.positions, self.data.held_out.len() as u64]
    }

    pub fn train(&self) -> Result<Trained, String> {
        let Data { positions, ref held_out, .. } = self.data;
        if positions == 0 || held_out.is_empty() {
            return Err(
                "the data has too few games to hold some out; play a few hundred or more".into()
            );
        }
        if self.plan.stored.counts.is_empty() {
            let sizes = self.plan.data.iter().map(|file| file.bytes).chain(self.counts());
            let text = String::from_iter(sizes.map(|size| format!("{size}\n")));
            self.folder.save(SIZES_FILE, text.as_bytes())?;
        }
        let first = self.plan.first_model();
        let count = held_out.len() as f64;
        let loss_of = |file: &[u8]| {
            Model::from_file(first.shape, first.scale, file).loss(held_out, None) / count
        };
        let mut state = self.restore(&first)?;
        let positions_per_second = self.learn(&mut state, &loss_of)?;

        let epochs = state.windows / self.data.windows;
        let last = state.optimizer.model.to_file();
        let kept = state.best.unwrap_or_else(|| Candidate { epoch: epochs, file: last.clone() });
        let error =
            |sample: &Sample| f64::from(expected_result(sample.base()) - sample.target()).powi(2);
        let starting = Model::of(&self.plan.base.settings).filter(|_| self.plan.fine_tunes);
        let losses = Losses {
            without_network: held_out.iter().map(error).sum::<f64>() / count,
            starting: starting.map(|model| model.loss(held_out, None) / count),
            kept: loss_of(&kept.file),
            last: loss_of(&last),
        };
        let trained = Trained {
            positions,
            held_out: held_out.len() as u64,
            losses: (!self.data_is_doubtful).then_some(losses),
            epochs,
            kept_epoch: kept.epoch,
            positions_per_second,
            settings: self.personality(&kept.file, &first)?,
        };
        self.remove_samples();
        Ok(trained)
    }

    /// Deletes the copy of its samples that a stopped run of an earlier release has: a numbered file
    /// for each count.
    fn remove_samples(&self) {
        let folder = self.folder.path().join("samples");
        for number in 0..self.plan.stored.counts.len() {
            drop(fs::remove_file(folder.join(format!("{number}.bin"))));
        }
        drop(fs::remove_dir(folder));
    }

    /// A checkpoint can follow any window. Returns the speed.
    fn learn(
        &self,
        state: &mut State,
        held_out_loss: &dyn Fn(&[u8]) -> f64,
    ) -> Result<Option<f64>, String> {
        let Schedule { epochs, rate } = self.plan.schedule(self.plan.stored.layout);
        let Method { decay, seed, .. } = self.plan.method;
        let (count, total) = (self.data.windows, epochs * self.data.positions);
        let mut labellers: Vec<Labeller> = (0..self.jobs).map(|_| self.plan.labeller()).collect();
        let mut samples = Vec::new();
        let earlier = self.data.samples_before(state.windows, seed);
        let [mut positions, mut epoch_start] = [earlier; 2];
        let started = Instant::now();
        let mut next_checkpoint = started + CHECKPOINT_INTERVAL;
        let mut loss = 0.0;
        let mut progress = Progress::new("positions", total).resumed_at(earlier);
        let mut least_loss =
            state.best.as_ref().map_or(f64::INFINITY, |best| held_out_loss(&best.file));
        for window in state.windows..epochs * count {
            self.data.window(window, seed, &mut labellers, &mut samples)?;
            let batches = samples.len().div_ceil(BATCH).max(1);
            for batch in
                samples.chunks(samples.len().div_ceil(batches).max(1).next_multiple_of(STRETCH))
            {
                positions += batch.len() as u64;
                if positions as f64 > SETTLING * total as f64 {
                    state.optimizer.settle_output();
                }
                loss += state.optimizer.step(batch, rate * share_of_rate(positions, total), decay);
                progress.update(positions, "");
            }
            state.windows += 1;
            if state.windows.is_multiple_of(count) {
                let number = state.windows / count;
                let file = state.optimizer.model.to_file();
                let held_out_loss = held_out_loss(&file);
                if held_out_loss < least_loss && self.plan.stored.layout == Layout::Hashed {
                    least_loss = held_out_loss;
                    state.best = Some(Candidate { epoch: number, file });
                }
                let mean = std::mem::take(&mut loss) / (positions - epoch_start).max(1) as f64;
                progress
                    .note(&format!("Epoch {number}: loss {mean:.6}, held out {held_out_loss:.6}"));
                epoch_start = positions;
            }
            let now = Instant::now();
            if interrupt::requested() || now >= next_checkpoint || state.windows == epochs * count {
                self.save(state)?;
                next_checkpoint =
                    now + CHECKPOINT_INTERVAL.max(WORK_PER_CHECKPOINT * now.elapsed());
            }
            interrupt::check()?;
        }
        let speed = (positions - earlier) as f64 / started.elapsed().as_secs_f64();
        Ok((positions > earlier).then_some(speed))
    }

    /// A checksum, the number of windows done, the optimizer's numbers, and any best network after
    /// its epoch.
    fn save(&self, state: &mut State) -> Result<(), String> {
        let mut bytes = [0, state.windows].map(u64::to_le_bytes).concat();
        state.optimizer.store(&mut bytes);
        if let Some(Candidate { epoch, file }) = &state.best {
            bytes.extend(epoch.to_le_bytes().iter().chain(file));
        }
        let (checksum, body) = bytes.split_at_mut(size_of::<u64>());
        checksum.copy_from_slice(&Fingerprint::EMPTY.with(body).0.to_le_bytes());
        self.folder.save(CHECKPOINT_FILE, &bytes).map(drop)
    }

    /// The state in the checkpoint, or else the first.
    fn restore(&self, first: &Model) -> Result<State, String> {
        let mut optimizer = Optimizer::new(first.clone(), self.jobs, BATCH);
        let path = self.folder.path().join(CHECKPOINT_FILE);
        if !path.exists() {
            let competes = self.plan.fine_tunes && self.plan.stored.layout == Layout::Hashed;
            let best = competes.then(|| Candidate { epoch: 0, file: first.to_file() });
            return Ok(State { windows: 0, optimizer, best });
        }
        let bytes = fs::read(&path).map_err(cannot("read", &path))?;
        let restore = || {
            let (checksum, body) = bytes.split_first_chunk()?;
            let (windows, numbers) = body.split_first_chunk()?;
            let rest = optimizer.restore(numbers)?;
            let best = rest.split_first_chunk().map(|(epoch, file)| Candidate {
                epoch: u64::from_le_bytes(*epoch),
                file: file.to_vec(),
            });
            let is_sound = *checksum == Fingerprint::EMPTY.with(body).0.to_le_bytes()
                && best.as_ref().is_none_or(|best| best.file.len() == first.shape.file_bytes());
            is_sound.then(|| State { windows: u64::from_le_bytes(*windows), optimizer, best })
        };
        restore().ok_or(format!("{} is damaged; delete it to train from the start", path.display()))
    }

    fn personality(&self, network: &[u8], model: &Model) -> Result<Settings, String> {
        let mut settings =
            self.plan.base.settings.with_network(network, model.shape, model.scale)?;
        if self.plan.is_alone {
            settings.set("eval.kind", EvalKind::Network.name())?;
        }
        Ok(settings)
    }
}

/// The share of the first rate that applies after so many positions.
fn share_of_rate(positions: u64, total: u64) -> f32 {
    let cosine = (std::f32::consts::PI * positions as f32 / total as f32).cos();
    let warm_up = (WARM_UP_BATCHES * BATCH as f32).min(total as f32 / 10.0);
    (LAST_RATE + (1.0 - LAST_RATE) * (1.0 + cosine) / 2.0) * (positions as f32 / warm_up).min(1.0)
}
