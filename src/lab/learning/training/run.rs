//! A run of `train`: its folder, its schedule, and the files that it leaves.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use darkswitch::chess::Rng;
use darkswitch::personality::network::Shape;
use darkswitch::personality::toml::quote;
use darkswitch::personality::{EvalKind, Fingerprint, RulesKind};

use super::data::{Labeller, Shards, Targets};
use super::model::Model;
use super::optimizer::Optimizer;
use super::sample::{SAMPLE_BYTES, SIGMOID_SCALE, Sample, expected_result};
use crate::lab::games::process::interrupt;
use crate::lab::learning::selfplay::DataFile;
use crate::lab::learning::tuning::BasePlayer;
use crate::lab::store::{Folder, Identity, Kind, cannot};

const NETWORK_FILE: &str = "network.bin";
const PERSONALITY_FILE: &str = "trained.toml";
const CHECKPOINT_FILE: &str = "train.checkpoint";
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(10);
/// The length of each data file when the run began, and then the size of each shard.
const SIZES_FILE: &str = "sizes.txt";
const SHARDS_FOLDER: &str = "samples";
const BATCH: usize = 8192;
/// The rate falls along a cosine to this share of its start.
const LAST_RATE: f32 = 0.003;
/// Adam's first steps are too long, so the rate rises from nothing over this many batches.
const WARM_UP_BATCHES: f32 = 100.0;

#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub epochs: u64,
    pub rate: f32,
    pub decay: f32,
    pub targets: Targets,
    pub seed: u64,
}

pub struct TrainingPlan {
    pub base: BasePlayer,
    pub data: Vec<DataFile>,
    pub shape: Shape,
    /// Whether the network takes the place of the classical score.
    pub is_alone: bool,
    /// Whether it starts from the player's network, which has this shape but for its buckets.
    pub fine_tunes: bool,
    pub method: Method,
    pub jobs: usize,
    /// For the comment in the personality's file.
    pub command: String,
}

/// What a run tells of its progress.
pub enum Step {
    Read { bytes: u64, total: u64 },
    Learnt { positions: u64, total: u64 },
    Epoch { number: u64, loss: f64, held_out_loss: f64 },
}

pub struct Trained {
    pub positions: u64,
    pub held_out: u64,
    /// The mean squared error on the held-out games: with no network, and with the one in the file.
    pub loss_without: f64,
    pub loss_after: f64,
    /// `None` if nothing was left to do.
    pub positions_per_second: Option<f64>,
    pub network: PathBuf,
    pub personality: PathBuf,
}

pub struct Training {
    plan: TrainingPlan,
    folder: Folder,
    /// The sizes of the shards, if an earlier command wrote them.
    shard_sizes: Vec<u64>,
    /// Whether a data file is longer than when the run began.
    pub data_has_grown: bool,
}

impl TrainingPlan {
    pub fn identity(&self) -> Result<Identity, String> {
        let Shape { hidden, mirrored, output_buckets } = self.shape;
        let Method { epochs, rate, decay, targets, seed } = self.method;
        let data = Vec::from_iter(self.data.iter().map(|file| quote(&file.path.to_string_lossy())));
        let keys = format!(
            "player = \"{}\"\ndata = [{}]\nhidden = {hidden}\nmirrored = {mirrored}\n\
             output_buckets = {output_buckets}\nalone = {}\nfine_tune = {}\nepochs = {epochs}\n\
             rate = {rate:?}\ndecay = {decay:?}\noutcome = {}\nhorizon = {}\nseed = \"{seed}\"\n",
            self.base.settings.hash(),
            data.join(", "),
            self.is_alone,
            self.fine_tunes,
            targets.outcome_percent,
            targets.horizon,
        );
        Identity::new(Kind::Training, &keys)
    }

    fn check(&self) -> Result<(), String> {
        let (name, values) = (self.base.settings.name(), self.base.settings.values());
        if values.search.rules != RulesKind::Chess {
            Err(format!("{name} does not play chess, which is all that a network knows"))
        } else if !self.is_alone && values.eval.kind != EvalKind::Classical {
            Err(format!("{name} has no classical score to add a network to; give --alone"))
        } else {
            Ok(())
        }
    }

    fn first_model(&self) -> Model {
        match self.fine_tunes.then(|| Model::of(&self.base.settings)).flatten() {
            Some(model) => model.with_buckets(self.shape.output_buckets),
            // A network alone needs room for larger scores.
            None => {
                let scale = SIGMOID_SCALE as i32 * (1 + i32::from(self.is_alone));
                Model::random(self.shape, scale, self.method.seed)
            }
        }
    }
}

impl Training {
    pub fn open(mut plan: TrainingPlan, path: &Path) -> Result<Self, String> {
        plan.check()?;
        let own_files =
            [NETWORK_FILE, PERSONALITY_FILE, CHECKPOINT_FILE, SIZES_FILE, SHARDS_FOLDER];
        let folder = Folder::open(path, &plan.identity()?, &own_files)?;
        let text = fs::read_to_string(path.join(SIZES_FILE)).unwrap_or_default();
        let mut sizes = text.split_whitespace().map_while(|word| word.parse::<u64>().ok());
        let mut data_has_grown = false;
        for (file, bytes) in plan.data.iter_mut().zip(sizes.by_ref()) {
            data_has_grown |= std::mem::replace(&mut file.bytes, bytes) > bytes;
        }
        Ok(Self { plan, folder, shard_sizes: sizes.collect(), data_has_grown })
    }

    pub fn train(&self, progress: &mut dyn FnMut(Step)) -> Result<Trained, String> {
        let shards = self.shards(progress)?;
        let (positions, held_out) =
            (shards.trained().iter().sum(), shards.read(shards.trained().len())?);
        let held_out = held_out.as_chunks::<SAMPLE_BYTES>().0;
        if positions == 0 || held_out.is_empty() {
            return Err(
                "the data has too few games to hold some out; play a few hundred or more".into()
            );
        }
        let mean_loss = |model: &Model| model.loss(held_out, None) / held_out.len() as f64;
        let (model, positions_per_second) = self.learn(&shards, &mean_loss, progress)?;

        let file = model.to_file();
        let error = |it: Sample| f64::from(expected_result(it.base()) - it.target()).powi(2);
        let trained = Trained {
            positions,
            held_out: held_out.len() as u64,
            loss_without: held_out.iter().map(Sample).map(error).sum::<f64>()
                / held_out.len() as f64,
            loss_after: mean_loss(&Model::from_file(model.shape, model.scale, &file)),
            positions_per_second,
            network: self.folder.save(NETWORK_FILE, &file)?,
            personality: self.folder.save(PERSONALITY_FILE, self.personality(&model).as_bytes())?,
        };
        fs::remove_dir_all(shards.folder()).map_err(cannot("remove", shards.folder()))?;
        Ok(trained)
    }

    fn shards(&self, progress: &mut dyn FnMut(Step)) -> Result<Shards, String> {
        let TrainingPlan { base, data, is_alone, method, jobs, .. } = &self.plan;
        let folder = self.folder.path().join(SHARDS_FOLDER);
        let found = Shards::find(folder.clone(), self.shard_sizes.clone());
        if let Some(shards) = found.filter(|shards| shards.sizes.len() > 1) {
            return Ok(shards);
        }
        let labeller = |_| Labeller::new(&base.settings, *is_alone, method.targets);
        let (mut labellers, total) =
            (Vec::from_iter((0..*jobs).map(labeller)), data.iter().map(|file| file.bytes).sum());
        let report = |bytes| progress(Step::Read { bytes, total });
        let shards = Shards::write(folder, data, &mut labellers, method.seed, report)?;
        let sizes = data.iter().map(|file| &file.bytes).chain(&shards.sizes);
        self.folder
            .save(SIZES_FILE, String::from_iter(sizes.map(|it| format!("{it}\n"))).as_bytes())?;
        Ok(shards)
    }

    /// Each epoch reads every shard once. A checkpoint can follow any shard.
    fn learn(
        &self,
        shards: &Shards,
        held_out_loss: &dyn Fn(&Model) -> f64,
        progress: &mut dyn FnMut(Step),
    ) -> Result<(Model, Option<f64>), String> {
        let Method { epochs, rate, decay, seed, .. } = self.plan.method;
        let mut optimizer = Optimizer::new(self.plan.first_model(), self.plan.jobs, BATCH);
        let (sizes, first_pass) = (shards.trained(), self.restore(&mut optimizer)?);
        let (count, total) = (sizes.len() as u64, epochs * sizes.iter().sum::<u64>());
        let shard_of = |pass: u64| (pass % count) as usize;
        let earlier: u64 = (0..first_pass).map(|pass| sizes[shard_of(pass)]).sum();
        let (started, mut saved, mut positions) = (Instant::now(), Instant::now(), earlier);
        let (mut loss, mut epoch_start) = (0.0, earlier);
        for pass in first_pass..epochs * count {
            let mut bytes = shards.read(shard_of(pass))?;
            let samples = bytes.as_chunks_mut::<SAMPLE_BYTES>().0;
            Rng::stream(seed, pass).shuffle(samples);
            let batches = samples.len().div_ceil(BATCH).max(1);
            for batch in samples.chunks(samples.len().div_ceil(batches).max(1)) {
                positions += batch.len() as u64;
                loss += optimizer.step(batch, rate * schedule(positions, total), decay);
                progress(Step::Learnt { positions, total });
            }
            if (pass + 1).is_multiple_of(count) {
                let (number, held_out_loss) = ((pass + 1) / count, held_out_loss(&optimizer.model));
                let mean = std::mem::take(&mut loss) / (positions - epoch_start).max(1) as f64;
                progress(Step::Epoch { number, loss: mean, held_out_loss });
                epoch_start = positions;
            }
            if interrupt::requested()
                || saved.elapsed() >= CHECKPOINT_INTERVAL
                || positions == total
            {
                self.save(&mut optimizer, pass + 1)?;
                saved = Instant::now();
            }
            if interrupt::requested() {
                return Err(interrupt::MESSAGE.into());
            }
        }
        let speed = (positions - earlier) as f64 / started.elapsed().as_secs_f64();
        Ok((optimizer.model, (positions > earlier).then_some(speed)))
    }

    /// A checksum, the number of shards done, and the optimizer's numbers.
    fn save(&self, optimizer: &mut Optimizer, passes: u64) -> Result<(), String> {
        let body = [&passes.to_le_bytes()[..], &optimizer.checkpoint()].concat();
        let checksum = Fingerprint::EMPTY.with(&body).0.to_le_bytes();
        self.folder.save(CHECKPOINT_FILE, &[&checksum[..], &body].concat()).map(drop)
    }

    /// Returns the number of shards done.
    fn restore(&self, optimizer: &mut Optimizer) -> Result<u64, String> {
        let path = self.folder.path().join(CHECKPOINT_FILE);
        if !path.exists() {
            return Ok(0);
        }
        let bytes = fs::read(&path).map_err(cannot("read", &path))?;
        let mut restore = || {
            let (checksum, body) = bytes.split_first_chunk()?;
            let (passes, numbers) = body.split_first_chunk()?;
            (*checksum == Fingerprint::EMPTY.with(body).0.to_le_bytes()
                && optimizer.restore(numbers))
            .then(|| u64::from_le_bytes(*passes))
        };
        restore().ok_or(format!("{} is damaged; delete it to train from the start", path.display()))
    }

    fn personality(&self, model: &Model) -> String {
        let Shape { hidden, mirrored, output_buckets } = model.shape;
        let mut changes = vec![
            ("network.enabled", true.to_string()),
            ("network.file", quote(NETWORK_FILE)),
            ("network.hidden", hidden.to_string()),
            ("network.mirrored", mirrored.to_string()),
            ("network.output_buckets", output_buckets.to_string()),
            ("network.scale", model.scale.to_string()),
        ];
        changes.extend(self.plan.is_alone.then(|| ("eval.kind", quote(EvalKind::Network.name()))));
        self.plan.base.extended(&self.plan.command, &changes)
    }
}

/// The share of the first rate that applies after so many positions.
fn schedule(positions: u64, total: u64) -> f32 {
    let cosine = (std::f32::consts::PI * positions as f32 / total as f32).cos();
    let warm_up = (WARM_UP_BATCHES * BATCH as f32).min(total as f32 / 10.0);
    (LAST_RATE + (1.0 - LAST_RATE) * (1.0 + cosine) / 2.0) * (positions as f32 / warm_up).min(1.0)
}
