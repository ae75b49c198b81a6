//! Seeded matches between simulated players, to check the statistics against a known truth.

use darkswitch::chess::Rng;

use super::Model::{Logistic, Normalized};
use super::tests::assert_near;
use super::*;

/// Two players of known strength. The opening favours one colour, which correlates a pair's games.
struct Simulation {
    shares: [f64; 5],
}

impl Simulation {
    fn new(edge: f64) -> Self {
        let game = |lead: f64| {
            let (win, loss) = (expected_score(lead - 120.0), expected_score(-lead - 120.0));
            [loss, 1.0 - win - loss, win]
        };
        let mut shares = [0.0; 5];
        for (first, as_white) in game(edge + 90.0).into_iter().enumerate() {
            for (second, as_black) in game(edge - 90.0).into_iter().enumerate() {
                shares[first + second] += as_white * as_black;
            }
        }
        Self { shares }
    }

    /// The players whose difference is `elo` in the model's unit.
    fn at(elo: f64, model: Model) -> Self {
        let (mut low, mut high) = (-400.0, 400.0);
        for _ in 0..50 {
            let edge = (low + high) / 2.0;
            if Self::new(edge).truth(model) < elo { low = edge } else { high = edge }
        }
        Self::new(low)
    }

    fn truth(&self, model: Model) -> f64 {
        let Moments { mean, variance, .. } = Moments::of(self.shares);
        match model {
            Logistic => elo(mean),
            Normalized => NELO_SCALE * (mean - 0.5) / (2.0 * variance).sqrt(),
        }
    }

    fn play(&self, pairs: &mut Pentanomial, rng: &mut Rng) {
        let mut luck = rng.unit();
        let outcome = self.shares.iter().position(|share| {
            luck -= share;
            luck < 0.0
        });
        pairs.add(outcome.unwrap_or(4));
    }

    fn sample(&self, size: usize, rng: &mut Rng) -> Pentanomial {
        let mut pairs = Pentanomial::default();
        (0..size).for_each(|_| self.play(&mut pairs, rng));
        pairs
    }

    fn decide(&self, test: &Sprt, rng: &mut Rng) -> Verdict {
        let mut pairs = Pentanomial::default();
        loop {
            self.play(&mut pairs, rng);
            if let Some(verdict) = test.verdict(test.llr(&pairs)) {
                return verdict;
            }
        }
    }
}

/// Prints a row of the table in docs/results.md, and requires the rate to be within three standard
/// errors of its target, or one point: the formulas are exact only for endless matches.
fn check_rate(what: &str, target: f64, trials: usize, mut event: impl FnMut() -> bool) {
    let rate = (0..trials).filter(|_| event()).count() as f64 / trials as f64;
    let deviation = (target * (1.0 - target) / trials as f64).sqrt();
    let [goal, found, error] = [target, rate, Z_95 * deviation].map(|share| 100.0 * share);
    println!("| {what} | {goal:.0}% | {found:.1}% ± {error:.1} | {trials} |");
    assert_near(rate, target, (3.0 * deviation).max(0.01));
}

fn check_error_rates(test: &Sprt, trials: usize, rng: &mut Rng) {
    let Sprt { elo0, elo1, alpha, beta, model } = *test;
    for (truth, mistake, target) in [(elo0, Verdict::H1, alpha), (elo1, Verdict::H0, beta)] {
        let (players, name, unit) = (Simulation::at(truth, model), model.name(), model.unit());
        let what = format!("A {name} SPRT [{elo0}, {elo1}] accepts {mistake:?} at {truth} {unit}");
        check_rate(&what, target, trials, || players.decide(test, rng) == mistake);
    }
}

fn check_coverage(trials: usize, rng: &mut Rng) {
    const PAIRS: usize = 200;
    let (players, games) = (Simulation::at(30.0, Logistic), 2 * PAIRS);
    let what = |figure| format!("The {figure} interval holds the truth, {games} games a pairing");
    check_rate(&what("Elo"), 0.95, trials, || {
        let Estimate { low, high, .. } = players.sample(PAIRS, rng).estimate();
        (low..high).contains(&players.truth(Logistic))
    });
    check_rate(&what("nElo"), 0.95, trials, || {
        let (nelo, error) = players.sample(PAIRS, rng).estimate().nelo.unwrap();
        (nelo - players.truth(Normalized)).abs() < error
    });
    // A chain of three with equal steps: the last is one step below the average.
    check_rate(&what("rating"), 0.95, trials, || {
        let chain = [[0, 1], [1, 2]].map(|two| Encounter::new(two, &players.sample(PAIRS, rng)));
        let last = ratings(3, &chain, None).unwrap()[2];
        (last.elo + players.truth(Logistic)).abs() < last.error
    });
}

#[test]
fn sprts_err_about_as_often_as_alpha_and_beta() {
    let mut rng = Rng::new(2);
    for (model, elo1) in [(Normalized, 50.0), (Logistic, 40.0)] {
        check_error_rates(&Sprt::new([0.0, elo1], 0.05, 0.10, model).unwrap(), 600, &mut rng);
    }
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    check_coverage(4000, &mut Rng::new(3));
}

#[test]
#[ignore = "slow: it prints the table in docs/results.md"]
fn at_full_size() {
    let mut rng = Rng::new(4);
    check_error_rates(&Sprt::new([0.0, 10.0], 0.05, 0.05, Normalized).unwrap(), 2000, &mut rng);
    check_error_rates(&Sprt::new([0.0, 10.0], 0.05, 0.10, Logistic).unwrap(), 4000, &mut rng);
    check_coverage(40_000, &mut rng);
}
