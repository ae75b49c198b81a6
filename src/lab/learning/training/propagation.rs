//! The network's scores for some samples, and the gradient of their loss.
//!
//! Forward, each accumulator follows from the last one, as in the engine. Backward, a row that
//! enters an accumulator is part of all the later ones too, so it gets the sum of their gradients,
//! and gives that sum back from where it leaves. Both passes thus touch only the rows that change.

use darkswitch::chess::Color;
use darkswitch::personality::network::LANES;

use super::floats::Floats;
use super::model::Model;
use super::sample::{SIGMOID_SCALE, Sample, expected_result};
use super::stretch::{Chain, STRETCH, bucket_of};
use super::vectors::Kernel;

/// Gives the sum of the squared errors. With a `gradient`, that of the sum is added to it.
pub struct Loss<'a> {
    pub model: &'a Model,
    pub samples: &'a [Sample],
    pub gradient: Option<&'a mut [f32]>,
}

/// Gives the centipawns for the side to move.
pub struct Output<'a>(pub &'a Model, pub Sample);

/// The passes over one stretch after another, on `N` hidden values at a time.
struct Propagation<'a, const N: usize> {
    model: &'a Model,
    /// Every table of weights is a list of rows, and every row has `parts` parts.
    rows: &'a [[f32; N]],
    parts: usize,
    bias_row: usize,
    /// Where the output biases begin among the weights.
    output_biases: usize,
    /// White's view and Black's.
    chains: [Chain; 2],
    /// The clipped accumulators, by view, part and sample.
    activations: Floats,
}

impl Kernel for Loss<'_> {
    type Output = f64;

    #[inline(always)]
    fn run<const N: usize>(mut self) -> f64 {
        let (mut propagation, mut loss) = (Propagation::<N>::new(self.model), 0.0);
        let steepness = self.model.scale as f32 / SIGMOID_SCALE;
        for stretch in self.samples.chunks(STRETCH) {
            let (scores, mut slopes) = (propagation.forward(stretch), [0.0; STRETCH]);
            for (index, sample) in stretch.iter().enumerate() {
                let predicted = expected_result(sample.base() + scores[index]);
                let error = predicted - sample.target();
                loss += f64::from(error * error);
                slopes[index] = 2.0 * error * predicted * (1.0 - predicted) * steepness;
            }
            if let Some(gradient) = &mut self.gradient {
                propagation.backward(stretch, &slopes, gradient);
            }
        }
        loss
    }
}

impl Kernel for Output<'_> {
    type Output = f32;

    #[inline(always)]
    fn run<const N: usize>(self) -> f32 {
        Propagation::<N>::new(self.0).forward(&[self.1])[0]
    }
}

impl<'a, const N: usize> Propagation<'a, N> {
    fn new(model: &'a Model) -> Self {
        Self {
            model,
            rows: model.weights.as_chunks().0,
            parts: model.shape.hidden / N,
            bias_row: model.shape.inputs(),
            output_biases: model.shape.starts()[2],
            chains: Default::default(),
            activations: Floats::zeros(2 * STRETCH * model.shape.hidden),
        }
    }

    /// Each sample's centipawns for the side to move.
    #[inline(always)]
    fn forward(&mut self, stretch: &[Sample]) -> [f32; STRETCH] {
        let Self { model, rows, parts, bias_row, output_biases, .. } = *self;
        let stored = self.activations.as_chunks_mut::<N>().0.as_chunks_mut::<STRETCH>().0;
        let mut sums = [[0.0; LANES]; STRETCH];
        for (color, stored) in Color::ALL.into_iter().zip(stored.chunks_mut(parts)) {
            let chain = &mut self.chains[color.index()];
            chain.follow(stretch, color, &model.shape, bias_row);
            for (part, activations) in stored.iter_mut().enumerate() {
                let mut accumulator = [0.0; N];
                for ((link, activation), sums) in chain.links.iter().zip(activations).zip(&mut sums)
                {
                    if link.restarts {
                        accumulator = [0.0; N];
                    }
                    for change in &chain.changes[link.changes.clone()] {
                        let row = &rows[change.row as usize * parts + part];
                        add_scaled(&mut accumulator, row, change.sign);
                    }
                    activate(&accumulator, activation, &rows[link.output_row * parts + part], sums);
                }
            }
        }
        let mut scores = [0.0; STRETCH];
        for (index, sample) in stretch.iter().enumerate() {
            let bias = model.weights[output_biases + bucket_of(sample, &model.shape)];
            scores[index] = model.scale as f32 * (total(sums[index]) + bias);
        }
        scores
    }

    /// Follows `forward`. `slopes` are those of the loss against each sample's output.
    #[inline(always)]
    fn backward(&self, stretch: &[Sample], slopes: &[f32; STRETCH], gradient: &mut [f32]) {
        let Self { model, rows, parts, output_biases, .. } = *self;
        for (sample, slope) in stretch.iter().zip(slopes) {
            gradient[output_biases + bucket_of(sample, &model.shape)] += slope;
        }
        let gradient = gradient.as_chunks_mut::<N>().0;
        let stored = self.activations.as_chunks::<N>().0.as_chunks::<STRETCH>().0;
        for (chain, stored) in self.chains.iter().zip(stored.chunks(parts)) {
            for (part, activations) in stored.iter().enumerate() {
                // The gradient of this accumulator and of those that follow from it.
                let mut later = [0.0; N];
                for (index, link) in chain.links.iter().enumerate().rev() {
                    let (values, output) = (&activations[index], link.output_row * parts + part);
                    let weights = &rows[output];
                    back_through(values, weights, &mut gradient[output], slopes[index], &mut later);
                    for change in &chain.changes[link.changes.clone()] {
                        let row = &mut gradient[change.row as usize * parts + part];
                        add_scaled(row, &later, change.sign);
                    }
                    if link.restarts {
                        later = [0.0; N];
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sum: &mut [f32; N], row: &[f32; N], factor: f32) {
    for index in 0..N {
        sum[index] += factor * row[index];
    }
}

/// Clips an accumulator to the range from 0 to 1, and adds its weighted squares to `sums`.
#[inline(always)]
fn activate<const N: usize>(
    accumulator: &[f32; N],
    values: &mut [f32; N],
    weights: &[f32; N],
    sums: &mut [f32; LANES],
) {
    let mut lanes = *sums;
    for first in (0..N / LANES).map(|vector| vector * LANES) {
        for (lane, sum) in lanes.iter_mut().enumerate() {
            let value = accumulator[first + lane].clamp(0.0, 1.0);
            values[first + lane] = value;
            *sum += value * value * weights[first + lane];
        }
    }
    *sums = lanes;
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

/// Adds to the gradients of the output weights and of the accumulator.
#[inline(always)]
fn back_through<const N: usize>(
    values: &[f32; N],
    weights: &[f32; N],
    of_weights: &mut [f32; N],
    slope: f32,
    of_accumulator: &mut [f32; N],
) {
    for index in 0..N {
        let scaled = slope * values[index];
        of_weights[index] += scaled * values[index];
        let unclipped = 2.0 * scaled * weights[index];
        of_accumulator[index] += if values[index] < 1.0 { unclipped } else { 0.0 };
    }
}
