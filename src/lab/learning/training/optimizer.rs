//! AdamW: each weight moves by its mean gradient over its usual size, and shrinks a little.

use std::ops::Range;

use darkswitch::eval::network::OUTPUT_UNIT;
use darkswitch::personality::network::FEATURES;

use super::factoriser;
use super::floats::Floats;
use super::model::Model;
use super::sample::Sample;
use super::stretch::STRETCH;
use super::vectors::{Kernel, Vectors};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
/// Keeps an output weight within what the engine can multiply in 16 bits.
const MAX_WEIGHT: f32 = 1.98;
/// Far below any gradient that matters. Without it, the moments of a feature that never occurs
/// would sink to subnormal numbers, which are very slow.
const TINY: f32 = 1e-16;
/// Fewer samples are not worth a thread of their own.
const MIN_SHARE: usize = 512;
/// Several factors add up in each row, so each takes shorter steps.
const FACTOR_RATE: f32 = 0.5;
/// The factors and the output weights learn from nearly every position, and so need less decay.
const SHARED_DECAY: f32 = 0.3;

/// What Adam remembers of the gradients of a list of weights.
struct Moments {
    momentum: Floats,
    variance: Floats,
}

#[derive(Clone, Copy)]
struct Pace {
    /// Turns a batch's summed gradient into its mean.
    share: f32,
    rate: f32,
    decay: f32,
}

pub struct Optimizer {
    /// Its input weights include the factors.
    pub model: Model,
    moments: Moments,
    factors: Floats,
    factor_moments: Moments,
    factor_gradient: Floats,
    /// The factors before the present step.
    old_factors: Floats,
    /// One for each thread, and all zeros between steps.
    gradients: Vec<Floats>,
    output_is_settled: bool,
}

/// Moves all the weights along their gradient.
struct Descent<'a>(&'a mut Optimizer, Pace);

impl Kernel for Descent<'_> {
    type Output = ();

    #[inline(always)]
    fn run<const N: usize>(self) {
        self.0.descend(self.1);
    }
}

impl Moments {
    fn new(length: usize) -> Self {
        Self { momentum: Floats::zeros(length), variance: Floats::zeros(length) }
    }

    /// Moves the weights of `part`, and leaves their gradient at zero.
    #[inline(always)]
    fn descend(
        &mut self,
        weights: &mut [f32],
        gradient: &mut [f32],
        part: Range<usize>,
        pace: Pace,
    ) {
        let Pace { share, rate, decay } = pace;
        let moments = self.momentum[part.clone()].iter_mut().zip(&mut self.variance[part.clone()]);
        for ((weight, total), (momentum, variance)) in
            weights[part.clone()].iter_mut().zip(&mut gradient[part]).zip(moments)
        {
            let slope = std::mem::take(total) * share + TINY;
            *momentum = MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope;
            *variance = VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * slope * slope;
            let step = *momentum / (variance.sqrt() + 1e-8);
            *weight = (*weight * (1.0 - decay * rate) - rate * step).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
    }
}

impl Optimizer {
    pub fn new(model: Model, threads: usize, batch: usize) -> Self {
        let zeros = || Floats::zeros(model.weights.len());
        let gradients = (0..threads.min(batch / MIN_SHARE).max(1)).map(|_| zeros()).collect();
        let shared = factoriser::size(model.shape);
        Self {
            moments: Moments::new(model.weights.len()),
            factors: Floats::zeros(shared),
            factor_moments: Moments::new(shared),
            factor_gradient: Floats::zeros(shared),
            old_factors: Floats::zeros(shared),
            gradients,
            output_is_settled: false,
            model,
        }
    }

    /// Rounds the output weights as the file will, and moves them no more. The file has only a few
    /// steps for each, and the other weights can still make up for that.
    pub fn settle_output(&mut self) {
        if !std::mem::replace(&mut self.output_is_settled, true) {
            let ([_, output, end], unit) = (self.model.shape.starts(), f32::from(OUTPUT_UNIT));
            for weight in &mut self.model.weights[output..end] {
                *weight = (*weight * unit).round() / unit;
            }
        }
    }

    /// Learns from one batch, and returns the sum of its squared errors.
    pub fn step(&mut self, batch: &[Sample], rate: f32, decay: f32) -> f64 {
        let share = batch.len().div_ceil(self.gradients.len()).next_multiple_of(STRETCH);
        let (model, shares) = (&self.model, batch.chunks(share));
        let loss = std::thread::scope(|scope| {
            let mut tasks = shares
                .zip(&mut self.gradients)
                .map(|(share, gradient)| move || model.loss(share, Some(gradient)));
            let own = tasks.next();
            let others: Vec<_> = tasks.map(|task| scope.spawn(task)).collect();
            let own = own.map_or(0.0, |mut task| task());
            others
                .into_iter()
                .fold(own, |sum, thread| sum + thread.join().expect("training never panics"))
        });
        let pace = Pace { share: 1.0 / batch.len() as f32, rate, decay };
        Vectors::best().run(self.model.shape.hidden, Descent(self, pace));
        loss
    }

    #[inline(always)]
    fn descend(&mut self, pace: Pace) {
        let (total, others) = self.gradients.split_first_mut().expect("there is a thread");
        for other in others {
            for (total, part) in total.iter_mut().zip(other.iter_mut()) {
                *total += std::mem::take(part);
            }
        }
        let ([biases, output, output_biases], weights) =
            (self.model.shape.starts(), &mut self.model.weights);
        let (end, all_factors) = (weights.len(), 0..self.factors.len());
        let shared = Pace { decay: pace.decay * SHARED_DECAY, ..pace };
        let slower = Pace { rate: pace.rate * FACTOR_RATE, ..shared };
        let hidden = self.model.shape.hidden;
        factoriser::gather(&total[..biases], hidden, &mut self.factor_gradient);
        self.old_factors.copy_from_slice(&self.factors);
        self.factor_moments.descend(
            &mut self.factors,
            &mut self.factor_gradient,
            all_factors,
            slower,
        );
        // Row by row, so that each is fetched from memory only once.
        let (mut old, mut new) = (Floats::zeros(hidden), Floats::zeros(hidden));
        for feature in 0..FEATURES {
            factoriser::shared_part(&self.old_factors, feature, &mut old);
            factoriser::shared_part(&self.factors, feature, &mut new);
            for start in (feature * hidden..biases).step_by(FEATURES * hidden) {
                let row = start..start + hidden;
                weights[row.clone()].iter_mut().zip(&*old).for_each(|(sum, old)| *sum -= old);
                self.moments.descend(weights, total, row.clone(), pace);
                weights[row].iter_mut().zip(&*new).for_each(|(own, new)| *own += new);
            }
        }
        self.moments.descend(weights, total, biases..output, pace);
        let rate = if self.output_is_settled { 0.0 } else { pace.rate };
        self.moments.descend(weights, total, output..output_biases, Pace { rate, ..shared });
        self.moments.descend(weights, total, output_biases..end, shared);
    }

    /// All that one step hands on to the next.
    fn memory(&mut self) -> impl Iterator<Item = &mut f32> {
        let moments = [&mut self.moments, &mut self.factor_moments].into_iter();
        [&mut self.model.weights, &mut self.factors]
            .into_iter()
            .chain(moments.flat_map(|moments| [&mut moments.momentum, &mut moments.variance]))
            .flat_map(|floats| floats.iter_mut())
    }

    /// Adds its numbers to a checkpoint.
    pub fn store(&mut self, checkpoint: &mut Vec<u8>) {
        checkpoint.reserve(self.memory().count() * size_of::<f32>());
        self.memory().for_each(|number| checkpoint.extend(number.to_le_bytes()));
    }

    /// Takes the numbers with which `checkpoint` begins, and returns the rest. `None`, with nothing
    /// changed, if it has too few.
    pub fn restore<'a>(&mut self, checkpoint: &'a [u8]) -> Option<&'a [u8]> {
        let (numbers, rest) =
            checkpoint.split_at_checked(self.memory().count() * size_of::<f32>())?;
        for (number, bytes) in self.memory().zip(numbers.as_chunks().0) {
            *number = f32::from_le_bytes(*bytes);
        }
        Some(rest)
    }
}
