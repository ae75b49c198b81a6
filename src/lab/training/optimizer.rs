//! AdamW: each weight moves by its mean gradient over its usual size, and shrinks a little.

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

pub struct Optimizer {
    pub model: Model,
    momentum: Floats,
    variance: Floats,
    /// One for each thread, and all zeros between steps.
    gradients: Vec<Floats>,
}

impl Optimizer {
    pub fn new(model: Model, threads: usize, batch: usize) -> Self {
        let zeros = || Floats::zeros(model.weights.len());
        let gradients = (0..threads.min(batch / MIN_SHARE).max(1)).map(|_| zeros()).collect();
        Self { momentum: zeros(), variance: zeros(), gradients, model }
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
            others.into_iter().fold(own, |sum, it| sum + it.join().expect("training never panics"))
        });
        cpu::dispatch(
            #[inline(always)]
            || self.descend(1.0 / batch.len() as f32, rate, decay),
        );
        loss
    }

    #[inline(always)]
    fn descend(&mut self, share: f32, rate: f32, decay: f32) {
        let (total, others) = self.gradients.split_first_mut().expect("there is a thread");
        for other in others {
            for (total, part) in total.iter_mut().zip(other.iter_mut()) {
                *total += std::mem::take(part);
            }
        }
        let moments = self.momentum.iter_mut().zip(self.variance.iter_mut());
        for ((weight, total), (momentum, variance)) in
            self.model.weights.iter_mut().zip(total.iter_mut()).zip(moments)
        {
            let slope = std::mem::take(total) * share + TINY;
            *momentum = MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope;
            *variance = VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * slope * slope;
            let step = *momentum / (variance.sqrt() + 1e-8);
            *weight = (*weight * (1.0 - decay * rate) - rate * step).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
    }

    pub fn checkpoint(&self) -> Vec<u8> {
        let all = [&self.model.weights, &self.momentum, &self.variance]
            .into_iter()
            .flat_map(|it| it.iter());
        all.flat_map(|number| number.to_le_bytes()).collect()
    }

    /// False, with nothing changed, if the checkpoint is not of this shape.
    pub fn restore(&mut self, checkpoint: &[u8]) -> bool {
        let fits = checkpoint.len() == 3 * size_of_val(&self.momentum[..]);
        let all = [&mut self.model.weights, &mut self.momentum, &mut self.variance];
        for (number, bytes) in all
            .into_iter()
            .flat_map(|it| it.iter_mut())
            .zip(checkpoint.as_chunks().0)
            .filter(|_| fits)
        {
            *number = f32::from_le_bytes(*bytes);
        }
        fits
    }
}
