//! Texel's method with temporal differences: the weights that best predict how the games went on,
//! found by Adam.

use super::prior::Prior;
use super::samples::{Halves, Sample, to_halves};
use darkswitch::chess::Rng;
use darkswitch::personality::weights::{MAX_WEIGHT, Term, Unit, WEIGHT_COUNT, Weights};

const BATCH: usize = 4096;
/// So many samples stay together in the shuffle, which spares most cache misses.
const RUN: usize = 8;
/// The first steps' size in centipawns. It falls to nothing by the last epoch.
const RATE: f32 = 1.0;
const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;

#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub epochs: u32,
    /// How many samples ahead, on average, a game's outcome is read.
    pub horizon: u32,
    /// How far a weight is expected to be from where it starts, in centipawns.
    pub spread: u32,
}

/// Turns centipawns into an expected result. Its parameter is the score worth odds of e to 1.
#[derive(Clone, Copy)]
pub struct Sigmoid(f32);

impl Sigmoid {
    /// The curve by which the search's scores best predict the results.
    pub fn calibrated(samples: &[Sample]) -> Self {
        let loss = |scale| Self(scale).loss(samples, |sample| sample.search_score);
        let (mut low, mut high) = (50.0, 800.0);
        while high - low > 1.0 {
            let third = (high - low) / 3.0;
            if loss(low + third) < loss(high - third) {
                high -= third;
            } else {
                low += third;
            }
        }
        Self(low)
    }

    fn at(self, score: f32) -> f32 {
        1.0 / (1.0 + (-score / self.0).exp())
    }

    /// The mean squared error of the results that `score` predicts.
    pub fn loss(self, samples: &[Sample], score: impl Fn(&Sample) -> f32) -> f64 {
        let error = |sample: &Sample| f64::from(self.at(score(sample)) - sample.result).powi(2);
        samples.iter().map(error).sum::<f64>() / samples.len() as f64
    }
}

pub struct Fit<'a> {
    samples: &'a [Sample],
    method: Method,
    sigmoid: Sigmoid,
    prior: Prior,
    epochs_done: u32,
    weights: Vec<Halves>,
    momentum: Vec<Halves>,
    variance: Vec<Halves>,
}

impl<'a> Fit<'a> {
    /// `samples` are in the order of play.
    pub fn new(samples: &'a [Sample], start: &Weights, sigmoid: Sigmoid, method: Method) -> Self {
        let (start, zeros) = (to_halves(start), vec![[0.0; 2]; WEIGHT_COUNT]);
        let (weights, momentum, variance) = (start.clone(), zeros.clone(), zeros);
        let prior = Prior::new(start, method.spread as f32);
        Self { samples, method, sigmoid, prior, epochs_done: 0, weights, momentum, variance }
    }

    pub fn epochs_done(&self) -> u32 {
        self.epochs_done
    }

    pub fn weights(&self) -> &[Halves] {
        &self.weights
    }

    /// One pass over the samples, in a new order and with new targets.
    pub fn run_epoch(&mut self) {
        let mut lessons = self.lessons();
        Rng::new(self.epochs_done.into()).shuffle(lessons.as_chunks_mut::<RUN>().0);
        let per_epoch = lessons.len().div_ceil(BATCH) as f32;
        for (number, batch) in lessons.chunks(BATCH).enumerate() {
            let step = self.epochs_done as f32 * per_epoch + number as f32;
            let left = 1.0 - step / (self.method.epochs as f32 * per_epoch);
            self.descend(&self.gradient(batch), step + 1.0, RATE * left);
        }
        self.epochs_done += 1;
    }

    /// Each sample with its outcome: a fading mean of what the present weights make of the later
    /// samples, and at last of the result. Far less luck is in it than in the result.
    fn lessons(&self) -> Vec<(&'a Sample, f32)> {
        let mut outcome = 0.5;
        let lesson = |sample: &'a Sample| {
            if sample.is_last {
                outcome = sample.result;
            }
            let target = outcome;
            let expected = self.sigmoid.at(sample.predict(&self.weights).score);
            outcome += (expected - outcome) / self.method.horizon as f32;
            (sample, target)
        };
        self.samples.iter().rev().map(lesson).collect()
    }

    /// Of half the squared error summed over all samples, as this batch estimates it, plus the prior.
    fn gradient(&self, batch: &[(&Sample, f32)]) -> Vec<Halves> {
        let mut gradient = self.prior.gradient(&self.weights);
        let scale =
            self.samples.len() as f32 / BATCH.min(self.samples.len()) as f32 / self.sigmoid.0;
        for (sample, target) in batch {
            let prediction = sample.predict(&self.weights);
            let expected = self.sigmoid.at(prediction.score);
            let factor = (expected - target) * expected * (1.0 - expected) * scale;
            sample.add_gradient(&prediction, factor, &mut gradient);
        }
        gradient
    }

    fn descend(&mut self, gradient: &[Halves], step: f32, rate: f32) {
        let rate =
            rate * (1.0 - VARIANCE_DECAY.powf(step)).sqrt() / (1.0 - MOMENTUM_DECAY.powf(step));
        let moments =
            self.momentum.as_flattened_mut().iter_mut().zip(self.variance.as_flattened_mut());
        let weights = self.weights.as_flattened_mut().iter_mut().zip(gradient.as_flattened());
        for ((weight, slope), (momentum, variance)) in weights.zip(moments) {
            *momentum += (1.0 - MOMENTUM_DECAY) * (slope - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (slope * slope - *variance);
            *weight -= rate * *momentum / (variance.sqrt() + 1e-8);
        }
    }

    /// All that `restore` needs to go on from here.
    pub fn checkpoint(&self) -> Vec<u8> {
        let numbers =
            [&self.weights, &self.momentum, &self.variance].into_iter().flatten().flatten();
        self.epochs_done
            .to_le_bytes()
            .into_iter()
            .chain(numbers.flat_map(|number| number.to_le_bytes()))
            .collect()
    }

    /// Ignores a checkpoint of the wrong size: the fit then starts over, and ends the same.
    pub fn restore(&mut self, checkpoint: &[u8]) {
        if checkpoint.len() == self.checkpoint().len()
            && let [epochs, saved @ ..] = checkpoint.as_chunks().0
        {
            self.epochs_done = u32::from_le_bytes(*epochs);
            let numbers = [&mut self.weights, &mut self.momentum, &mut self.variance]
                .into_iter()
                .flatten()
                .flatten();
            numbers.zip(saved).for_each(|(number, bytes)| *number = f32::from_le_bytes(*bytes));
        }
    }
}

/// Whole weights whose scores of `samples` are as large as those of `start`, so that the search's
/// margins keep their meaning.
pub fn in_centipawns(weights: &[Halves], start: &[Halves], samples: &[Sample]) -> Weights {
    let size = |weights| -> f64 {
        samples.iter().map(|sample| f64::from(sample.predict(weights).score.abs())).sum()
    };
    let scale = (size(start).max(1.0) / size(weights).max(1.0)) as f32;
    let mut whole = Weights::built_in();
    for &term in Term::ALL {
        let scale = match term.unit() {
            Unit::Centipawns => scale,
            Unit::Danger => scale.sqrt(),
            Unit::Chances => 1.0,
        };
        let round = |weight: f32| ((weight * scale).round() as i32).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        term.range().for_each(|at| whole.0[at] = weights[at].map(round).into());
    }
    whole
}

#[cfg(test)]
mod tests {
    use super::super::samples::tests::samples_scored_by;
    use super::*;

    const METHOD: Method = Method { epochs: 150, horizon: 2, spread: 2000 };

    #[test]
    fn a_planted_weight_is_found_and_a_resumed_fit_ends_the_same() {
        let (start, mut planted) = (Weights::built_in(), Weights::built_in());
        let tempo = Term::Tempo.range().start;
        planted.0[tempo].0 += 30;
        let mut samples = samples_scored_by(&planted, 50);
        for sample in &mut samples {
            (sample.result, sample.is_last) = (Sigmoid(400.0).at(sample.search_score), true);
        }
        let new_fit = || Fit::new(&samples, &start, Sigmoid(400.0), METHOD);
        let (mut whole, mut resumed) = (new_fit(), new_fit());
        (0..100).for_each(|_| whole.run_epoch());
        resumed.restore(&whole.checkpoint());
        for fit in [&mut whole, &mut resumed] {
            (100..150).for_each(|_| fit.run_epoch());
        }
        assert_eq!(whole.checkpoint(), resumed.checkpoint());
        let found = whole.weights()[tempo][0];
        assert!((found - planted.0[tempo].0 as f32).abs() < 3.0, "{found}");
    }

    #[test]
    fn an_outcome_fades_from_the_next_score_to_the_result_of_its_own_game() {
        let mut samples = samples_scored_by(&Weights::built_in(), 1);
        samples.truncate(4);
        (samples[0].result, samples[0].is_last) = (0.0, true);
        (samples[3].result, samples[3].is_last) = (1.0, true);
        // So flat a curve makes an even game of every score.
        let fit = Fit::new(&samples, &Weights::built_in(), Sigmoid(f32::INFINITY), METHOD);
        let outcomes: Vec<_> = fit.lessons().iter().rev().map(|lesson| lesson.1).collect();
        assert_eq!(outcomes, [0.0, 0.625, 0.75, 1.0]);
    }

    #[test]
    fn the_curve_is_recovered_from_the_results() {
        let mut samples = samples_scored_by(&Weights::built_in(), 5);
        samples
            .iter_mut()
            .for_each(|sample| sample.result = Sigmoid(222.0).at(sample.search_score));
        assert!((Sigmoid::calibrated(&samples).0 - 222.0).abs() < 2.0);
    }

    #[test]
    fn inflated_weights_come_back_to_centipawns() {
        let mut weights = to_halves(&Weights::built_in());
        let (start, samples) = (weights.clone(), samples_scored_by(&Weights::built_in(), 1));
        let samples = &samples[..20];
        for &term in Term::ALL {
            let factor = match term.unit() {
                Unit::Centipawns => 4.0,
                Unit::Danger => 2.0,
                Unit::Chances => 1.0,
            };
            weights[term.range()]
                .as_flattened_mut()
                .iter_mut()
                .for_each(|weight| *weight *= factor);
        }
        assert_eq!(in_centipawns(&weights, &start, samples), Weights::built_in());
    }
}
