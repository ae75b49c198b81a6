//! The network in floats: its output, its gradient, and its file.

use darkswitch::chess::{Position, Rng, Score, cpu};
use darkswitch::eval::network::{HIDDEN_UNIT, OUTPUT_UNIT, output_bucket};
use darkswitch::personality::Settings;
use darkswitch::personality::network::{FEATURES, LANES, Shape};

use super::floats::Floats;
use super::sample::{Features, SAMPLE_BYTES, SIGMOID_SCALE, Sample, expected_result};

/// So many floats fill half of AVX2's registers, and are summed there over all active rows.
const WIDE: usize = 64;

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
        let (mut rng, mut weights) = (Rng::new(seed), Floats::zeros(shape.weights()));
        // An even spread with the deviation that He's rule asks for.
        let reach = (6.0 / FEATURES as f64).sqrt();
        weights[..shape.starts()[0]].fill_with(|| (reach * (2.0 * rng.unit() - 1.0)) as f32);
        Self { shape, scale, weights }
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
    pub fn with_buckets(&self, output_buckets: usize) -> Self {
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

    pub fn to_file(&self) -> Vec<u8> {
        let stored = self.weights.iter().zip(units(self.shape));
        let bytes =
            stored.flat_map(|(weight, unit)| ((weight * unit).round() as i16).to_le_bytes());
        bytes.chain(std::iter::repeat(0)).take(self.shape.file_bytes()).collect()
    }

    /// Centipawns for the side to move, as the engine's network gives them but for rounding.
    pub fn score(&self, position: &Position) -> f32 {
        let Shape { hidden, mirrored, output_buckets, .. } = self.shape;
        let features = Sample(&Sample::pack(position, 0.0, Score::DRAW)).features(mirrored);
        let bucket = output_bucket(features[0].len(), output_buckets);
        cpu::dispatch(
            #[inline(always)]
            || self.forward(&features, bucket, &mut vec![[0.0; LANES]; 2 * hidden / LANES]),
        )
    }

    /// Every processor gets the same result, since floats are never reordered.
    ///
    /// The sum of the squared errors. With a `gradient`, that of the sum is added to it.
    pub fn loss(&self, samples: &[[u8; SAMPLE_BYTES]], gradient: Option<&mut [f32]>) -> f64 {
        cpu::dispatch(
            #[inline(always)]
            || self.portable_loss(samples, gradient),
        )
    }

    #[inline(always)]
    pub fn portable_loss(
        &self,
        samples: &[[u8; SAMPLE_BYTES]],
        gradient: Option<&mut [f32]>,
    ) -> f64 {
        if self.shape.hidden.is_multiple_of(WIDE) {
            self.loss_by::<WIDE>(samples, gradient)
        } else {
            self.loss_by::<LANES>(samples, gradient)
        }
    }

    /// Where a bucket's output weights begin, in rows of `N` weights.
    #[inline(always)]
    fn output_row<const N: usize>(&self, bucket: usize) -> usize {
        (FEATURES + 1 + 2 * bucket) * (self.shape.hidden / N)
    }

    /// Centipawns for the side to move. It leaves both views' `activations`, the mover's first.
    #[inline(always)]
    fn forward<const N: usize>(
        &self,
        features: &[Features; 2],
        bucket: usize,
        activations: &mut [[f32; N]],
    ) -> f32 {
        let (rows, parts) = (self.weights.as_chunks::<N>().0, self.shape.hidden / N);
        let (output_row, mut sums) = (self.output_row::<N>(bucket), [0.0; LANES]);
        for (index, activation) in activations.iter_mut().enumerate() {
            let view = usize::from(index >= parts);
            *activation = activate(rows, &features[view], parts, index - view * parts);
            add_squares(&mut sums, activation, &rows[output_row + index]);
        }
        self.scale as f32 * (total(sums) + self.weights[self.shape.starts()[2] + bucket])
    }

    /// Works on `N` hidden values at a time.
    #[inline(always)]
    fn loss_by<const N: usize>(
        &self,
        samples: &[[u8; SAMPLE_BYTES]],
        mut gradient: Option<&mut [f32]>,
    ) -> f64 {
        let Shape { hidden, mirrored, output_buckets, .. } = self.shape;
        let (parts, output_biases) = (hidden / N, self.shape.starts()[2]);
        // Every table of weights is a list of rows, and every row has `parts` parts.
        let rows = self.weights.as_chunks::<N>().0;
        let (mut activations, mut loss) = (vec![[0.0; N]; 2 * parts], 0.0);
        for sample in samples.iter().map(Sample) {
            let features = sample.features(mirrored);
            let bucket = output_bucket(features[0].len(), output_buckets);
            let output_row = self.output_row::<N>(bucket);
            let score = self.forward(&features, bucket, &mut activations);
            let predicted = expected_result(sample.base() + score);
            let error = predicted - sample.target();
            loss += f64::from(error * error);

            let Some(gradient) = &mut gradient else { continue };
            let slope =
                2.0 * error * predicted * (1.0 - predicted) * self.scale as f32 / SIGMOID_SCALE;
            gradient[output_biases + bucket] += slope;
            let gradient = gradient.as_chunks_mut::<N>().0;
            for (index, activation) in activations.iter().enumerate() {
                let (view, row) = (usize::from(index >= parts), output_row + index);
                let slopes = back_through(activation, &rows[row], &mut gradient[row], slope);
                let part = index - view * parts;
                add(&mut gradient[FEATURES * parts + part], &slopes);
                for &feature in &features[view] {
                    add(&mut gradient[usize::from(feature) * parts + part], &slopes);
                }
            }
        }
        loss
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

#[inline(always)]
fn add<const N: usize>(sum: &mut [f32; N], row: &[f32; N]) {
    for index in 0..N {
        sum[index] += row[index];
    }
}

/// One part of an accumulator, clipped to the range from 0 to 1.
#[inline(always)]
fn activate<const N: usize>(
    rows: &[[f32; N]],
    features: &Features,
    parts: usize,
    part: usize,
) -> [f32; N] {
    let mut sum = rows[FEATURES * parts + part];
    for &feature in features {
        add(&mut sum, &rows[usize::from(feature) * parts + part]);
    }
    for value in &mut sum {
        *value = value.clamp(0.0, 1.0);
    }
    sum
}

#[inline(always)]
fn add_squares<const N: usize>(sums: &mut [f32; LANES], values: &[f32; N], weights: &[f32; N]) {
    for (values, weights) in
        values.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0)
    {
        for lane in 0..LANES {
            sums[lane] += values[lane] * values[lane] * weights[lane];
        }
    }
}

#[inline(always)]
fn total(mut sums: [f32; LANES]) -> f32 {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            sums[lane] += sums[lane + half];
        }
    }
    sums[0]
}

/// Adds to the gradient of the output weights, and returns that of the accumulator.
#[inline(always)]
fn back_through<const N: usize>(
    values: &[f32; N],
    weights: &[f32; N],
    gradient: &mut [f32; N],
    slope: f32,
) -> [f32; N] {
    let mut slopes = [0.0; N];
    for index in 0..N {
        let scaled = slope * values[index];
        gradient[index] += scaled * values[index];
        slopes[index] = if values[index] < 1.0 { 2.0 * scaled * weights[index] } else { 0.0 };
    }
    slopes
}
