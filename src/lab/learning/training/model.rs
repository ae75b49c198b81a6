//! The network in floats: its weights and its file.

use darkswitch::chess::{Position, Rng, Score};
use darkswitch::eval::network::{HIDDEN_UNIT, OUTPUT_UNIT, output_bucket};
use darkswitch::personality::network::{FEATURES, Shape};
use darkswitch::personality::{KingBuckets, Settings};

use super::floats::Floats;
use super::propagation::{Loss, Output};
use super::sample::Sample;
use super::vectors::Vectors;

#[derive(Clone)]
pub struct Model {
    pub shape: Shape,
    /// Centipawns for each unit of the output.
    pub scale: i32,
    /// In the order of the file.
    pub weights: Floats,
}

impl Model {
    /// The output weights start at zero, so that the network at first adds nothing to its base.
    pub fn random(shape: Shape, scale: i32, seed: u64) -> Self {
        let plain = Shape { king_buckets: KingBuckets::NONE, ..shape };
        let (mut rng, mut weights) = (Rng::new(seed), Floats::zeros(plain.weights()));
        // An even spread with the deviation that He's rule asks for.
        let reach = (6.0 / FEATURES as f64).sqrt();
        weights[..plain.starts()[0]].fill_with(|| (reach * (2.0 * rng.unit() - 1.0)) as f32);
        Self { shape: plain, scale, weights }.with_king_buckets(shape.king_buckets)
    }

    pub fn from_file(shape: Shape, scale: i32, file: &[u8]) -> Self {
        let stored = file.as_chunks().0.iter().map(|bytes| f32::from(i16::from_le_bytes(*bytes)));
        let weights = stored.zip(units(shape)).map(|(weight, unit)| weight / unit).collect();
        Self { shape, scale, weights }
    }

    /// The personality's own network, if it has one.
    pub fn of(settings: &Settings) -> Option<Self> {
        let network = settings.values().network;
        Some(Self::from_file(Shape::of(settings), network.scale, settings.network_file()?))
    }

    /// Each new bucket starts as the old one that held its fewest pieces.
    pub fn with_output_buckets(&self, output_buckets: usize) -> Self {
        let [_, output, biases] = self.shape.starts();
        let width = 2 * self.shape.hidden;
        let old = (0..output_buckets).map(|bucket| {
            let is_reached = |&pieces: &usize| output_bucket(pieces, output_buckets) >= bucket;
            output_bucket((2..32).find(is_reached).unwrap_or(32), self.shape.output_buckets)
        });
        let rows = old.clone().flat_map(|bucket| &self.weights[output + bucket * width..][..width]);
        let biases = old.map(|bucket| &self.weights[biases + bucket]);
        let weights = self.weights[..output].iter().chain(rows).chain(biases).copied().collect();
        Self { shape: Shape { output_buckets, ..self.shape }, scale: self.scale, weights }
    }

    /// Each new bucket starts as the old one that held its first square.
    pub fn with_king_buckets(&self, king_buckets: KingBuckets) -> Self {
        let (size, files) = (FEATURES * self.shape.hidden, if self.shape.mirrored { 4 } else { 8 });
        let rows = (0..king_buckets.count()).flat_map(|bucket| {
            let mut squares = (0..64).filter(|square| square % 8 < files);
            let first = squares.find(|&square| king_buckets.of(square) == bucket);
            &self.weights[self.shape.king_buckets.of(first.unwrap_or(0)) * size..][..size]
        });
        let weights = rows.chain(&self.weights[self.shape.starts()[0]..]).copied().collect();
        Self { shape: Shape { king_buckets, ..self.shape }, scale: self.scale, weights }
    }

    pub fn to_file(&self) -> Vec<u8> {
        let stored = self.weights.iter().zip(units(self.shape));
        let bytes =
            stored.flat_map(|(weight, unit)| ((weight * unit).round() as i16).to_le_bytes());
        bytes.chain(std::iter::repeat(0)).take(self.shape.file_bytes()).collect()
    }

    /// Centipawns for the side to move, as the engine's network gives them but for rounding.
    pub fn score(&self, position: &Position) -> f32 {
        let sample = Sample::new(position, Score::DRAW);
        Vectors::best().run(self.shape.hidden, Output(self, sample))
    }

    /// The sum of the squared errors. With a `gradient`, that of the sum is added to it.
    pub fn loss(&self, samples: &[Sample], gradient: Option<&mut [f32]>) -> f64 {
        Vectors::best().run(self.shape.hidden, Loss { model: self, samples, gradient })
    }
}

/// For each weight, the whole number that stands for 1 in the file.
fn units(shape: Shape) -> impl Iterator<Item = f32> {
    let [_, output, output_biases] = shape.starts();
    (0..shape.weights()).map(move |index| match index {
        _ if index < output => HIDDEN_UNIT.into(),
        _ if index < output_biases => OUTPUT_UNIT.into(),
        _ => (HIDDEN_UNIT * OUTPUT_UNIT).into(),
    })
}
