//! AdamW: each weight moves by its mean gradient over its usual size, and shrinks a little.

use std::ops::Range;

use super::factoriser::{self, FACTORS};
use super::floats::Floats;
use super::model::Model;
use super::sample::SAMPLE_BYTES;
use darkswitch::chess::cpu;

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
    /// One for each thread, and all zeros between steps.
    gradients: Vec<Floats>,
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
        let shared = FACTORS * model.shape.hidden;
        Self {
            moments: Moments::new(model.weights.len()),
            factors: Floats::zeros(shared),
            factor_moments: Moments::new(shared),
            factor_gradient: Floats::zeros(shared),
            gradients,
            model,
        }
    }

    /// Learns from one batch, and returns the sum of its squared errors.
    pub fn step(&mut self, batch: &[[u8; SAMPLE_BYTES]], rate: f32, decay: f32) -> f64 {
        let (model, shares) =
            (&self.model, batch.chunks(batch.len().div_ceil(self.gradients.len())));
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
        cpu::dispatch(
            #[inline(always)]
            || self.descend(Pace { share: 1.0 / batch.len() as f32, rate, decay }),
        );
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
        let ([biases, output, _], weights) = (self.model.shape.starts(), &mut self.model.weights);
        let (end, all_factors) = (weights.len(), 0..self.factors.len());
        let shared = Pace { decay: pace.decay * SHARED_DECAY, ..pace };
        let slower = Pace { rate: pace.rate * FACTOR_RATE, ..shared };
        factoriser::gather(&total[..biases], &mut self.factor_gradient);
        factoriser::spread(&self.factors, -1.0, &mut weights[..biases]);
        self.moments.descend(weights, total, 0..output, pace);
        self.moments.descend(weights, total, output..end, shared);
        self.factor_moments.descend(
            &mut self.factors,
            &mut self.factor_gradient,
            all_factors,
            slower,
        );
        factoriser::spread(&self.factors, 1.0, &mut weights[..biases]);
    }

    /// All that one step hands on to the next.
    fn memory(&mut self) -> impl Iterator<Item = &mut f32> {
        let moments = [&mut self.moments, &mut self.factor_moments].into_iter();
        [&mut self.model.weights, &mut self.factors]
            .into_iter()
            .chain(moments.flat_map(|moments| [&mut moments.momentum, &mut moments.variance]))
            .flat_map(|floats| floats.iter_mut())
    }

    pub fn checkpoint(&mut self) -> Vec<u8> {
        self.memory().flat_map(|number| number.to_le_bytes()).collect()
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
