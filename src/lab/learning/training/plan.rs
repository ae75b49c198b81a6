//! What a run of `train` is asked for, and the identity that tells it from any other.

use std::fs;
use std::path::Path;

use darkswitch::chess::viriformat::POSITION_BYTES;
use darkswitch::personality::network::{MAX_BYTES, Shape};
use darkswitch::personality::{EvalKind, Fingerprint, KingBuckets, RulesKind, Settings};

use super::labeller::{Labeller, Targets};
use super::model::Model;
use super::sample::SIGMOID_SCALE;
use crate::lab::games::player::BasePlayer;
use crate::lab::learning::selfplay::DataFile;
use crate::lab::store::{ENGINE_SOURCE, Identity, Kind, Record, file_name};

/// The key that holds the length of each data file when the run began.
const DATA_BYTES: &str = "data_bytes";
/// The length of each data file when the run began, and then numbers that add up to the positions
/// trained on, and last the number held out.
pub(super) const SIZES_FILE: &str = "sizes.txt";
const FROM_SCRATCH: Schedule = Schedule { epochs: 8, rate: 0.002 };
/// Less data gets a lower rate, down to the least. At the full rate, a million positions are learnt
/// by heart, and undo what far more have taught the network.
const FINE_TUNING: Schedule = Schedule { epochs: 2, rate: 0.0003 };
const POSITIONS_FOR_FULL_RATE: f32 = 100e6;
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// The identity holds the data's hashes and the engine's source, and the best network is kept.
    #[default]
    Hashed,
    /// The identity only names the data. Such a run goes on as it began, and keeps its last network.
    Named,
}

impl Layout {
    pub fn of(stored: &Identity) -> Self {
        if stored.fields().0.get(DATA_BYTES).is_some() { Self::Hashed } else { Self::Named }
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
    pub stored: StoredRun,
}

/// What a plan takes from the run that is in its folder.
#[derive(Default)]
pub struct StoredRun {
    pub(super) layout: Layout,
    /// The number of epochs with which it began, if it is now made longer.
    first_epochs: Option<u64>,
    /// Its positions, as its file of sizes counts them.
    pub(super) counts: Vec<u64>,
    pub(super) data_has_grown: bool,
    pub(super) data_has_shrunk: bool,
}

impl TrainingPlan {
    /// A stored run reads as much of each data file as it began with, so `selfplay` may add to them.
    pub fn adopt(&mut self, identity: &Identity, folder: &Path) {
        let text = fs::read_to_string(folder.join(SIZES_FILE)).unwrap_or_default();
        let sizes = Vec::from_iter(text.split_whitespace().map_while(|word| word.parse().ok()));
        let (lengths, counts) = sizes.split_at(self.data.len().min(sizes.len()));
        self.stored.layout = Layout::of(identity);
        self.stored.counts = counts.to_vec();
        for (index, file) in self.data.iter_mut().enumerate() {
            let length = identity.decisive().get(&format!("{DATA_BYTES}.{}", index + 1));
            let length = length.and_then(|length| length.parse().ok());
            let length = length.or(lengths.get(index).copied()).unwrap_or(file.bytes);
            self.stored.data_has_grown |= file.bytes > length;
            self.stored.data_has_shrunk |= file.bytes < length;
            file.bytes = file.bytes.min(length);
        }
    }

    /// With more epochs a stored run goes on from its last, at the rates of the longer run.
    pub fn lengthen(&mut self, identity: &Identity) {
        let is_shorter = |&first: &u64| self.method.epochs.is_some_and(|epochs| first < epochs);
        self.stored.first_epochs = identity.fields().integer("epochs").filter(is_shorter);
    }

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
    pub fn identity(&self) -> Result<Identity, String> {
        let mut record = self.flags(self.stored.layout);
        if self.stored.layout == Layout::Hashed {
            let hashes =
                self.data.iter().map(DataFile::fingerprint).collect::<Result<Vec<_>, _>>()?;
            record = record
                .numbers(DATA_BYTES, &Vec::from_iter(self.data.iter().map(|file| file.bytes)))
                .texts("data_hash", hashes)
                .text(ENGINE_SOURCE, self.base.source());
        }
        Identity::new(Kind::TRAINING, record)
    }

    /// The folder's name within `runs`, which depends on the flags and on the size of the data.
    pub fn folder_name(&self, runs: &Path) -> Result<String, String> {
        let name = |layout| -> Result<_, String> {
            let flags = Identity::new(Kind::TRAINING, self.flags(layout))?;
            let id = Fingerprint(self.data.iter().map(|file| file.bytes).sum()).with(flags.text());
            Ok(format!("train-{}-{:.8}", file_name(self.base.settings.name()), id.to_string()))
        };
        let named = name(Layout::Named)?;
        let stored = Identity::read(&runs.join(&named), Kind::TRAINING);
        let is_there = stored.is_ok_and(|stored| Layout::of(&stored) == Layout::Named);
        if is_there { Ok(named) } else { name(Layout::Hashed) }
    }

    /// The plan with only such numbers of its schedule as were given, for a run whose data is to come.
    pub fn as_asked(&self) -> Record {
        self.record(self.method.epochs, self.method.rate)
    }

    fn flags(&self, layout: Layout) -> Record {
        let Schedule { epochs, rate } = self.schedule(layout);
        self.record(Some(self.stored.first_epochs.unwrap_or(epochs)), Some(rate))
    }

    fn record(&self, epochs: Option<u64>, rate: Option<f32>) -> Record {
        let Self { base, data, shape, is_alone, fine_tunes, method, stored: _ } = self;
        let Shape { hidden, mirrored, king_buckets, output_buckets } = shape;
        let Method { decay, targets: Targets { wdl_percent, horizon }, seed, epochs: _, rate: _ } =
            method;
        Record::default()
            .text("player", base.settings.hash())
            .texts("data", data.iter().map(|file| file.path.display()))
            .bare("hidden", hidden)
            .bare("mirrored", mirrored)
            .text_if("king_buckets", Some(king_buckets).filter(|&&it| it != KingBuckets::NONE))
            .bare("output_buckets", output_buckets)
            .bare("alone", is_alone)
            .bare("fine_tune", fine_tunes)
            .bare_if("epochs", epochs)
            .bare_if("rate", rate.map(|rate| format!("{rate:?}")))
            .bare("decay", format!("{decay:?}"))
            .bare("outcome", wdl_percent)
            .bare("horizon", horizon)
            .text("seed", seed)
    }

    /// Refuses a personality that could not use the network.
    pub fn check_player(&self, settings: &Settings) -> Result<(), String> {
        let (name, values) = (settings.name(), settings.values());
        if values.search.rules != RulesKind::Chess {
            Err(format!("{name} does not play chess, which is all that a network knows"))
        } else if !self.is_alone && values.eval.kind != EvalKind::Classical {
            Err(format!("{name} has no classical score to add a network to; give --alone"))
        } else {
            Ok(())
        }
    }

    pub fn check(&self) -> Result<(), String> {
        self.check_player(&self.base.settings)?;
        if self.shape.file_bytes() > MAX_BYTES {
            let [size, limit] =
                [self.shape.file_bytes(), MAX_BYTES].map(|bytes| bytes.div_ceil(1 << 20));
            Err(format!(
                "the network would take {size} MiB, and an engine reads {limit} at most; give fewer king buckets or a smaller --hidden"
            ))
        } else {
            let mirrored = self.shape.mirrored;
            self.shape.king_buckets.check(mirrored).map_err(|why| format!("--king-buckets: {why}"))
        }
    }

    pub(super) fn labeller(&self) -> Labeller {
        Labeller::new(&self.base.settings, self.is_alone, self.method.targets)
    }

    pub(super) fn first_model(&self) -> Model {
        match self.fine_tunes.then(|| Model::of(&self.base.settings)).flatten() {
            Some(model) => model
                .with_king_buckets(self.shape.king_buckets)
                .with_output_buckets(self.shape.output_buckets),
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
        assert_eq!(rates, [0.000_01, 0.000_01, 0.000_03, 0.000_3]);
    }
}
