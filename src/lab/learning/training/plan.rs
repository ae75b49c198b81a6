//! What a run of `train` is asked for, and the identity that tells it from any other.

use std::path::{Path, PathBuf};

use darkswitch::chess::viriformat::POSITION_BYTES;
use darkswitch::personality::network::Shape;
use darkswitch::personality::toml::quote;
use darkswitch::personality::{EvalKind, Fingerprint, RulesKind};

use super::data::Targets;
use super::model::Model;
use super::sample::SIGMOID_SCALE;
use crate::lab::learning::selfplay::DataFile;
use crate::lab::learning::tuning::BasePlayer;
use crate::lab::store::{ENGINE_SOURCE, Identity, Kind, engine_source, file_name};

/// The key that holds the length of each data file when the run began.
pub const DATA_BYTES: &str = "data_bytes";
const FROM_SCRATCH: Schedule = Schedule { epochs: 8, rate: 0.002 };
/// Less data gets a lower rate, down to the least. At the full rate, a million positions are learnt
/// by heart, and undo what far more have taught the network.
const FINE_TUNING: Schedule = Schedule { epochs: 2, rate: 0.0003 };
const POSITIONS_FOR_FULL_RATE: f32 = 30e6;
const LEAST_RATE: f32 = 0.000_01;
/// A file of games has about one quiet position for so many bytes.
const GAME_BYTES_PER_POSITION: u64 = 6;

#[derive(Clone, Copy, Debug)]
pub struct Method {
    /// `None` leaves the number of epochs, or the rate, to suit the data.
    pub epochs: Option<u64>,
    pub rate: Option<f32>,
    pub decay: f32,
    pub targets: Targets,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Schedule {
    pub epochs: u64,
    /// The highest learning rate.
    pub rate: f32,
}

/// The two layouts that a run's folder may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// The identity holds the data's hashes and the engine's source, and the best network is kept.
    Hashed,
    /// The identity only names the data. Such a run goes on as it began, and keeps its last network.
    Named,
}

impl Layout {
    pub fn of(stored: &Identity) -> Self {
        if stored.table().get(DATA_BYTES).is_some() { Self::Hashed } else { Self::Named }
    }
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

impl TrainingPlan {
    pub fn schedule(&self, layout: Layout) -> Schedule {
        let default = match (self.fine_tunes, layout) {
            (false, _) => FROM_SCRATCH,
            (true, Layout::Named) => Schedule { rate: FINE_TUNING.rate, ..FROM_SCRATCH },
            (true, Layout::Hashed) => {
                let positions = |file: &DataFile| {
                    file.bytes
                        / if file.is_static() {
                            POSITION_BYTES as u64
                        } else {
                            GAME_BYTES_PER_POSITION
                        }
                };
                fine_tuning(self.data.iter().map(positions).sum())
            }
        };
        let Method { epochs, rate, .. } = self.method;
        Schedule { epochs: epochs.unwrap_or(default.epochs), rate: rate.unwrap_or(default.rate) }
    }

    /// For the hashed layout, this reads all the data.
    pub fn identity(&self, layout: Layout) -> Result<Identity, String> {
        let mut keys = self.keys(self.schedule(layout));
        if layout == Layout::Hashed {
            let lengths = Vec::from_iter(self.data.iter().map(|file| file.bytes));
            let hashes = self.data.iter().map(|file| Ok(file.fingerprint()?.to_string()));
            let hashes = hashes.collect::<Result<Vec<_>, String>>()?;
            keys += &format!("{DATA_BYTES} = {lengths:?}\ndata_hash = {hashes:?}\n");
            keys += &format!("{ENGINE_SOURCE} = \"{}\"\n", engine_source());
        }
        Identity::new(Kind::Training, &keys)
    }

    /// The folder under `runs`, whose name depends on the flags and on the size of the data.
    pub fn default_folder(&self) -> Result<PathBuf, String> {
        let folder = |layout| -> Result<_, String> {
            let flags = Identity::new(Kind::Training, &self.keys(self.schedule(layout)))?;
            let id = Fingerprint(self.data.iter().map(|file| file.bytes).sum()).with(flags.text());
            let name = file_name(self.base.settings.name());
            Ok(Path::new("runs").join(format!("train-{name}-{:.8}", id.to_string())))
        };
        let named = folder(Layout::Named)?;
        let stored = Identity::read(&named, Kind::Training);
        let is_there = stored.is_ok_and(|stored| Layout::of(&stored) == Layout::Named);
        if is_there { Ok(named) } else { folder(Layout::Hashed) }
    }

    fn keys(&self, Schedule { epochs, rate }: Schedule) -> String {
        let Shape { hidden, mirrored, output_buckets } = self.shape;
        let Method { decay, targets, seed, .. } = self.method;
        let data = Vec::from_iter(self.data.iter().map(|file| quote(&file.path.to_string_lossy())));
        format!(
            "player = \"{}\"\ndata = [{}]\nhidden = {hidden}\nmirrored = {mirrored}\n\
             output_buckets = {output_buckets}\nalone = {}\nfine_tune = {}\nepochs = {epochs}\n\
             rate = {rate:?}\ndecay = {decay:?}\noutcome = {}\nhorizon = {}\nseed = \"{seed}\"\n",
            self.base.settings.hash(),
            data.join(", "),
            self.is_alone,
            self.fine_tunes,
            targets.wdl_percent,
            targets.horizon,
        )
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let name = self.base.settings.name();
        let values = self.base.settings.values();
        if values.search.rules != RulesKind::Chess {
            Err(format!("{name} does not play chess, which is all that a network knows"))
        } else if !self.is_alone && values.eval.kind != EvalKind::Classical {
            Err(format!("{name} has no classical score to add a network to; give --alone"))
        } else {
            Ok(())
        }
    }

    pub(super) fn first_model(&self) -> Model {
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

fn fine_tuning(positions: u64) -> Schedule {
    let rate = FINE_TUNING.rate * (positions as f32 / POSITIONS_FOR_FULL_RATE).min(1.0);
    Schedule { rate: ((rate * 1e6).round() / 1e6).max(LEAST_RATE), ..FINE_TUNING }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_of_fine_tuning_grows_with_the_data() {
        let rates = [1000, 1_000_000, 10_000_000, 100_000_000].map(|count| fine_tuning(count).rate);
        assert_eq!(rates, [0.000_01, 0.000_01, 0.000_1, 0.000_3]);
    }
}
