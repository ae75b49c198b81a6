//! Quiet positions as sparse counts of weights, and the evaluation as a function of the weights.

use crate::lab::learning::training::Model;
use darkswitch::chess::viriformat::ScoredGame;
use darkswitch::chess::{Color, Position, Score};
use darkswitch::eval::classical::{
    DANGER_DIVISOR, EVEN_CHANCES, EvalTrace, EvalTracer, MAX_DANGER, Taper,
};
use darkswitch::eval::recognizers::recognize;
use darkswitch::personality::weights::{Term, Unit, Weights};
use darkswitch::personality::{Live, Personality, Settings};

/// Scores beyond this say little about the weights.
const MAX_SCORE: i32 = 1000;
/// Long manoeuvres would fill the data with near copies of one position.
const MAX_IDLE_PLIES: u16 = 30;

/// A middlegame and an endgame number.
pub type Halves = [f32; 2];

#[derive(Clone, Copy)]
struct Count {
    weight: u16,
    times: i16,
}

/// One position. All its numbers are from White's side.
pub struct Sample {
    /// The linear terms, then the danger units of White's king, then of Black's, then chances.
    counts: Box<[Count]>,
    group_starts: [u16; 3],
    /// The share of each half in the score.
    taper: Halves,
    /// What the player's network adds, which the fit takes as given.
    network_score: f32,
    /// The game's result: 0, 0.5 or 1.
    pub result: f32,
    /// What the search made of the position, in centipawns.
    pub search_score: f32,
    /// Whether it is the last sample of its game.
    pub is_last: bool,
}

/// A sample's score under some weights, and how steeply it depends on each group of counts.
pub struct Prediction {
    pub score: f32,
    slopes: [Halves; 4],
}

impl Sample {
    fn new(trace: &EvalTrace, network_score: f32, result: f32, search_score: f32) -> Self {
        let mut counts = Vec::with_capacity(256);
        let mut gather = |unit: Unit, [white, black]: [i32; 2]| {
            for term in Term::ALL.iter().filter(|term| term.unit() == unit) {
                for (weight, sides) in term.range().zip(&trace.counts[term.range()]) {
                    let times = (white * sides[0] + black * sides[1]) as i16;
                    if times != 0 {
                        counts.push(Count { weight: weight as u16, times });
                    }
                }
            }
            counts.len() as u16
        };
        let group_starts = [
            gather(Unit::Centipawns, [1, -1]),
            gather(Unit::Danger, [1, 0]),
            gather(Unit::Danger, [0, 1]),
        ];
        gather(Unit::Chances, [1, 1]);
        let taper = [trace.taper.middlegame, trace.taper.endgame]
            .map(|share| share as f32 / Taper::WHOLE as f32);
        let counts = counts.as_slice().into();
        Self { counts, group_starts, taper, network_score, result, search_score, is_last: false }
    }

    fn groups(&self) -> [&[Count]; 4] {
        let ([white, black, chances], counts) = (self.group_starts.map(usize::from), &self.counts);
        [&counts[..white], &counts[white..black], &counts[black..chances], &counts[chances..]]
    }

    pub fn predict(&self, weights: &[Halves]) -> Prediction {
        let [linear, white, black, chances] = self.groups().map(|counts| weigh(counts, weights));
        let mut prediction = Prediction { score: self.network_score, slopes: [[0.0; 2]; 4] };
        for (half, (factor, slope)) in [(1.0, 0.0), factor(chances[1])].into_iter().enumerate() {
            let (white, black) = (penalty(white[half]), penalty(black[half]));
            let (sum, share) = (linear[half] - white.0 + black.0, self.taper[half] * factor);
            prediction.score += share * sum;
            prediction.slopes[0][half] = share;
            prediction.slopes[1][half] = share * -white.1;
            prediction.slopes[2][half] = share * black.1;
            prediction.slopes[3][half] = self.taper[half] * slope * sum;
        }
        prediction
    }

    /// Adds `factor` times the gradient of the predicted score.
    pub fn add_gradient(&self, prediction: &Prediction, factor: f32, gradient: &mut [Halves]) {
        for (counts, slope) in self.groups().into_iter().zip(prediction.slopes) {
            let slope = slope.map(|slope| slope * factor);
            for count in counts {
                let (sum, times) =
                    (&mut gradient[usize::from(count.weight)], f32::from(count.times));
                *sum = [sum[0] + slope[0] * times, sum[1] + slope[1] * times];
            }
        }
    }
}

/// Four sums run side by side, as each addition must wait for the one before.
fn weigh(counts: &[Count], weights: &[Halves]) -> Halves {
    let add = |sum: Halves, count: &Count| {
        let (weight, times) = (weights[usize::from(count.weight)], f32::from(count.times));
        [sum[0] + weight[0] * times, sum[1] + weight[1] * times]
    };
    let (fours, rest) = counts.as_chunks::<4>();
    let sums = fours
        .iter()
        .fold([[0.0; 2]; 4], |sums, four| std::array::from_fn(|lane| add(sums[lane], &four[lane])));
    rest.iter().fold([0, 1].map(|half| sums.iter().map(|sum| sum[half]).sum()), add)
}

/// The penalty for some danger units, and its slope.
fn penalty(units: f32) -> (f32, f32) {
    let (counted, divisor) = (units.clamp(0.0, MAX_DANGER as f32), DANGER_DIVISOR as f32);
    (counted * counted / divisor, if counted == units { 2.0 * units / divisor } else { 0.0 })
}

/// The endgame's factor for a sum of chances, and its slope.
fn factor(chances: f32) -> (f32, f32) {
    let even = EVEN_CHANCES as f32;
    ((1.0 + chances / even).clamp(0.0, 2.0), if chances.abs() < even { 1.0 / even } else { 0.0 })
}

pub fn to_halves(weights: &Weights) -> Vec<Halves> {
    weights.0.iter().map(|&(middlegame, endgame)| [middlegame as f32, endgame as f32]).collect()
}

/// Turns games into samples of one personality's evaluation.
pub struct Sampler {
    personality: Live,
    tracer: EvalTracer,
    network: Option<Model>,
}

impl Sampler {
    pub fn new(settings: &Settings) -> Self {
        let tracer = EvalTracer::new(&Weights::from_checked(settings.weights()));
        Self { personality: Live::new(settings.clone()), tracer, network: Model::of(settings) }
    }

    pub fn sample(&self, game: &ScoredGame, samples: &mut Vec<Sample>) {
        let result = game.winner.map_or(0.5, |winner| f32::from(winner == Color::White));
        for (_, position, score) in game.quiet_positions() {
            if self.is_useful(&position, score) {
                let trace = self.tracer.trace(&self.personality, &position);
                let for_mover = self.network.as_ref().map_or(0.0, |it| it.score(&position));
                let for_white = for_mover * position.side_to_move().sign() as f32;
                samples.push(Sample::new(&trace, for_white, result, score.0 as f32));
            }
        }
        if let Some(last) = samples.last_mut() {
            last.is_last = true;
        }
    }

    /// Whether the position is undecided, and one that the weights will be asked about.
    fn is_useful(&self, position: &Position, score: Score) -> bool {
        let recognizers = self.personality.recognizers();
        score.0.abs() < MAX_SCORE
            && position.halfmove_clock() <= MAX_IDLE_PLIES
            && !(recognizers.enabled && recognize(recognizers, position).is_some())
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::lab::learning::tuning::selfplay::SelfPlayGame;
    use darkswitch::chess::{Rng, Standard, Variant};
    use darkswitch::eval::{Classical, Evaluator, WithNetwork};

    const FAMILIES: &str = "[pawn_structure]\n[passed_pawns]\n[king_shelter]\n[mobility]\n\
        [king_danger]\n[threats]\n[outposts]\n[rook_files]\n[endgame_scaling]\n[king_relative]\n\
        [tactics]\n[winning_chances]\n";

    /// Positions of random games, with the scores that `weights` give them.
    pub fn samples_scored_by(weights: &Weights, games: usize) -> Vec<Sample> {
        samples_of(FAMILIES, weights, games)
    }

    fn samples_of(families: &str, weights: &Weights, games: usize) -> Vec<Sample> {
        let personality: Live = Live::new(Settings::from_text(families).unwrap());
        let (tracer, mut rng, mut samples) = (EvalTracer::new(weights), Rng::new(1), Vec::new());
        for _ in 0..games {
            let mut position = Position::start(Variant::Chess);
            for _ in 0..80 {
                let Some(mv) = rng.pick(&position.legal_moves()) else { break };
                position = position.after(mv);
                let trace = tracer.trace(&personality, &position);
                samples.push(Sample::new(&trace, 0.0, 0.5, trace.score as f32));
            }
        }
        samples
    }

    #[test]
    fn the_model_equals_the_evaluation_but_for_rounding() {
        let weights = to_halves(&Weights::built_in());
        // Danger, the taper and winning chances each round once.
        for (chances, roundings) in [(false, 2.0), (true, 3.0)] {
            let families = format!("{FAMILIES}enabled = {chances}");
            for sample in samples_of(&families, &Weights::built_in(), 20) {
                assert!((sample.predict(&weights).score - sample.search_score).abs() < roundings);
            }
        }
    }

    #[test]
    fn the_gradient_equals_finite_differences() {
        let weights = to_halves(&Weights::built_in());
        for sample in samples_scored_by(&Weights::built_in(), 2).iter().step_by(9) {
            let mut gradient = vec![[0.0; 2]; weights.len()];
            sample.add_gradient(&sample.predict(&weights), 1.0, &mut gradient);
            for (weight, half) in (0..weights.len()).flat_map(|weight| [(weight, 0), (weight, 1)]) {
                let nudged = |by: f32| {
                    let mut weights = weights.clone();
                    weights[weight][half] += by;
                    sample.predict(&weights).score
                };
                let slope = (nudged(0.125) - nudged(-0.125)) * 4.0;
                assert!((slope - gradient[weight][half]).abs() < 0.05, "weight {weight}");
            }
        }
    }

    #[test]
    fn with_a_network_the_model_equals_the_sum_that_the_engine_plays_by() {
        let settings = Settings::shipped("flagship").unwrap();
        let (p, sampler): (Live, _) = (Live::new(settings.clone()), Sampler::new(&settings));
        let weights = to_halves(&Weights::from_checked(settings.weights()));
        let mut engine = WithNetwork::<Classical, 128, true, 8>::new(&p);
        let line = "0 e2e4:0 c7c5:0 g2g4:0 d7d6:0 e1e2:0 b8c6:0 e2d3:0 g8f6:0";
        let (game, mut samples) = (SelfPlayGame::parse(line).unwrap().scored(), Vec::new());
        sampler.sample(&game, &mut samples);
        assert!(samples.len() == 8 && samples.iter().any(|it| it.network_score.abs() > 20.0));
        for (sample, (_, position, _)) in samples.iter().zip(game.quiet_positions()) {
            engine.set_root(&p, &position);
            let played =
                engine.evaluate::<Standard>(&p, &position, -Score::INFINITE, Score::INFINITE);
            let for_white = (played.score.0 * position.side_to_move().sign()) as f32;
            assert!((sample.predict(&weights).score - for_white).abs() < 4.0, "{for_white}");
        }
    }

    #[test]
    fn only_quiet_scored_positions_are_kept() {
        let game = SelfPlayGame::parse("0 e2e4 d7d5:-30 e4d5:30 e7e5:2000 f1b5:50 c7c6:0").unwrap();
        let mut samples = Vec::new();
        Sampler::new(&Settings::default()).sample(&game.scored(), &mut samples);
        let kept: Vec<_> =
            samples.iter().map(|sample| (sample.search_score, sample.result)).collect();
        assert_eq!(kept, [(30.0, 0.0), (50.0, 0.0)]);
    }
}
