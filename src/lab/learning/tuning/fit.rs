//! Texel's method with temporal differences: the weights that best predict how the games went on,
//! found by Adam.

use super::prior::Prior;
use super::samples::{Halves, Sample};
use darkswitch::chess::Rng;
use darkswitch::personality::weights::{MAX_WEIGHT, Term, Unit, WEIGHT_COUNT, Weights};
use std::collections::BTreeMap;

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
    fn at(self, score: f32) -> f32 {
        1.0 / (1.0 + (-score / self.0).exp())
    }

    /// Of the results that `weights` predict, summed over the samples.
    pub fn squared_error(self, weights: &[Halves], samples: &[Sample]) -> f64 {
        let error = |it: &Sample| f64::from(self.at(it.predict(weights).score) - it.result);
        samples.iter().map(|sample| error(sample).powi(2)).sum()
    }
}

/// For each of the search's scores, the number of samples and the sum of their results.
#[derive(Default)]
pub struct Calibration(BTreeMap<i32, (f64, f64)>);

impl Calibration {
    pub fn add(&mut self, samples: &[Sample]) {
        for sample in samples {
            let (count, results) = self.0.entry(sample.search_score as i32).or_default();
            (*count, *results) = (*count + 1.0, *results + f64::from(sample.result));
        }
    }

    /// The curve by which the search's scores best predict the results.
    pub fn sigmoid(&self) -> Sigmoid {
        let loss = |scale| -> f64 {
            let error = |(&score, &(count, results)): (&i32, &(f64, f64))| {
                count * (f64::from(Sigmoid(scale).at(score as f32)) - results / count).powi(2)
            };
            self.0.iter().map(error).sum()
        };
        let (mut low, mut high) = (50.0, 800.0);
        while high - low > 1.0 {
            let third = (high - low) / 3.0;
            if loss(low + third) < loss(high - third) {
                high -= third;
            } else {
                low += third;
            }
        }
        Sigmoid(low)
    }
}

pub struct Fit {
    /// In one epoch.
    samples: usize,
    method: Method,
    sigmoid: Sigmoid,
    prior: Prior,
    epochs_done: u32,
    weights: Vec<Halves>,
    momentum: Vec<Halves>,
    variance: Vec<Halves>,
}

/// One pass over the samples, which come in blocks of whole games.
pub struct Epoch<'a> {
    fit: &'a mut Fit,
    /// The weights that set the targets: those with which the epoch began.
    teacher: Vec<Halves>,
    rng: Rng,
    samples_seen: usize,
}

impl Epoch<'_> {
    /// The samples of each game are in the order of play.
    pub fn learn(&mut self, samples: &[Sample]) {
        let mut lessons = self.lessons(samples);
        self.rng.shuffle(lessons.as_chunks_mut::<RUN>().0);
        let (fit, batches) = (&mut *self.fit, lessons.len().div_ceil(BATCH).max(1));
        let per_epoch = fit.samples.div_ceil(BATCH) as f32;
        for batch in lessons.chunks(lessons.len().div_ceil(batches).max(1)) {
            let epochs = fit.epochs_done as f32 + self.samples_seen as f32 / fit.samples as f32;
            let left = 1.0 - epochs / fit.method.epochs as f32;
            fit.descend(&fit.gradient(batch), epochs * per_epoch + 1.0, RATE * left);
            self.samples_seen += batch.len();
        }
    }

    /// Each sample with its outcome: a fading mean of what the teacher makes of the later samples,
    /// and at last of the result. Far less luck is in it than in the result.
    fn lessons<'s>(&self, samples: &'s [Sample]) -> Vec<(&'s Sample, f32)> {
        let mut outcome = 0.5;
        let lesson = |sample: &'s Sample| {
            if sample.is_last {
                outcome = sample.result;
            }
            let target = outcome;
            let expected = self.fit.sigmoid.at(sample.predict(&self.teacher).score);
            outcome += (expected - outcome) / self.fit.method.horizon as f32;
            (sample, target)
        };
        samples.iter().rev().map(lesson).collect()
    }

    pub fn finish(self) {
        self.fit.epochs_done += 1;
    }
}

impl Fit {
    pub fn new(samples: usize, start: Vec<Halves>, sigmoid: Sigmoid, method: Method) -> Self {
        let zeros = vec![[0.0; 2]; WEIGHT_COUNT];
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

    pub fn epoch(&mut self) -> Epoch<'_> {
        let (teacher, rng) = (self.weights.clone(), Rng::new(self.epochs_done.into()));
        Epoch { fit: self, teacher, rng, samples_seen: 0 }
    }

    /// Of half the squared error summed over all samples, as this batch estimates it, plus the prior.
    fn gradient(&self, batch: &[(&Sample, f32)]) -> Vec<Halves> {
        let mut gradient = self.prior.gradient(&self.weights);
        let scale = self.samples as f32 / batch.len() as f32 / self.sigmoid.0;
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

/// The sum of the magnitudes of the scores that `weights` give.
pub fn total_size(weights: &[Halves], samples: &[Sample]) -> f64 {
    samples.iter().map(|sample| f64::from(sample.predict(weights).score.abs())).sum()
}

/// Whole weights whose scores are `scale` times as large.
pub fn in_centipawns(weights: &[Halves], scale: f32) -> Weights {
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
    use super::super::samples::{tests::samples_scored_by, to_halves};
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
        let new_fit = || Fit::new(samples.len(), to_halves(&start), Sigmoid(400.0), METHOD);
        let run_epoch = |fit: &mut Fit| {
            let mut epoch = fit.epoch();
            samples.chunks(2500).for_each(|block| epoch.learn(block));
            epoch.finish();
        };
        let (mut whole, mut resumed) = (new_fit(), new_fit());
        (0..100).for_each(|_| run_epoch(&mut whole));
        resumed.restore(&whole.checkpoint());
        for fit in [&mut whole, &mut resumed] {
            (100..150).for_each(|_| run_epoch(fit));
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
        let mut fit = Fit::new(4, to_halves(&Weights::built_in()), Sigmoid(f32::INFINITY), METHOD);
        let outcomes: Vec<_> = fit.epoch().lessons(&samples).iter().rev().map(|it| it.1).collect();
        assert_eq!(outcomes, [0.0, 0.625, 0.75, 1.0]);
    }

    #[test]
    fn the_curve_is_recovered_from_the_results() {
        let mut samples = samples_scored_by(&Weights::built_in(), 5);
        samples
            .iter_mut()
            .for_each(|sample| sample.result = Sigmoid(222.0).at(sample.search_score));
        let mut calibration = Calibration::default();
        calibration.add(&samples);
        assert!((calibration.sigmoid().0 - 222.0).abs() < 2.0);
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
        let [size, wanted] = [&weights, &start].map(|weights| total_size(weights, samples));
        assert_eq!(in_centipawns(&weights, (wanted / size) as f32), Weights::built_in());
    }
}
