use super::Model::{Logistic, Normalized};
use super::*;
use darkswitch::chess::Rng;

fn sprt(bounds: [f64; 2], model: Model) -> Sprt {
    Sprt::new(bounds, 0.05, 0.05, model).unwrap()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() < tolerance, "{actual} is not {expected}");
}

/// Pairs, bounds, model, then Elo, error, LOS and LLR from fishtest, and nElo from fastchess.
type Vector = ([u64; 5], [f64; 2], Model, [f64; 4], Option<(f64, f64)>);

#[rustfmt::skip]
const VECTORS: [Vector; 14] = [
    ([39, 2226, 31451, 2412, 40], [0., 2.], Normalized, [0.9030, 0.6625, 99.6222, 2.936910], Some((3.4508, 2.5319))),
    ([39, 2226, 31451, 2412, 40], [0., 2.], Logistic, [0.9030, 0.6625, 99.6222, -1.689297], Some((3.4508, 2.5319))),
    ([10789, 19328, 33806, 19402, 10543], [-3., 1.], Logistic, [-0.7736, 1.2776, 11.7659, 2.131068], Some((-0.9516, 1.5716))),
    ([1187, 7410, 13475, 7378, 1164], [-1.75, 0.25], Normalized, [-0.4426, 1.7299, 30.8014, 0.046522], Some((-0.7041, 2.7520))),
    ([120, 950, 2100, 1080, 150], [0., 5.], Normalized, [7.5026, 4.3119, 99.9677, 3.688593], Some((12.6351, 7.2591))),
    ([150, 1080, 2100, 950, 120], [0., 5.], Normalized, [-7.5026, 4.3119, 0.0323, -5.508817], Some((-12.6351, 7.2591))),
    ([5, 20, 50, 20, 5], [-5., 5.], Normalized, [0., 30.5319, 50., 0.], Some((0., 48.1512))),
    ([1, 4, 20, 45, 30], [0., 10.], Normalized, [188.5399, 39.3438, 100., 2.732609], Some((280.8619, 48.1512))),
    ([0, 3, 10, 7, 0], [0., 10.], Logistic, [34.8566, 52.5855, 90.6279, 0.398047], Some((72.4453, 107.6694))),
    ([0, 0, 0, 1, 9], [0., 5.], Normalized, [634.8827, 378.3702, 100., 0.196290], Some((1555.9357, 152.2676))),
    ([0, 0, 100, 0, 0], [0., 5.], Normalized, [0., 0.3405, 50., -0.037540], None),
    ([0, 0, 100, 0, 0], [0., 5.], Logistic, [0., 0.3405, 50., -1.441648], None),
    ([0, 0, 0, 0, 50], [0., 5.], Normalized, [1199.8262, 48.5326, 100., 1.007195], None),
    ([0, 0, 0, 0, 0], [0., 5.], Normalized, [0., 1199.8262, 50., -0.000001], None),
];

#[test]
fn reference_vectors() {
    for (pairs, bounds, model, [elo, error, los, llr], nelo) in VECTORS {
        let estimate = Counts(pairs).estimate();
        assert_near(estimate.elo, elo, 1e-3);
        assert_near(estimate.error, error, 1e-3);
        assert_near(estimate.los * 100.0, los, 1e-3);
        assert_near(sprt(bounds, model).llr(&Counts(pairs)), llr, 1e-5);
        assert_eq!(estimate.nelo.map(|(nelo, error)| (tidy(nelo, 4), tidy(error, 4))), nelo);
    }
    let games = Counts([400, 1100, 500]);
    assert_near(games.estimate().elo, 17.3863, 1e-3);
    assert_near(games.estimate().error, 10.2145, 1e-3);
    assert_near(sprt([0., 5.], Normalized).llr(&games), 1.938533, 1e-5);
    assert_near(sprt([0., 5.], Logistic).llr(&games), 2.740090, 1e-5);
    assert_near(sprt([0., 100.], Normalized).llr(&Counts([0, 0, 0, 1, 9])), 3.107379, 1e-5);
}

#[test]
fn limits_and_cost_follow_wald() {
    let (lower, upper) = Sprt::new([0., 5.], 0.05, 0.1, Normalized).unwrap().limits();
    assert_eq!((tidy(lower, 6), tidy(upper, 6)), (-2.251292, 2.890372));
    assert_eq!(sprt([0., 2.], Normalized).verdict(2.936910), None);
    let (on_a_bound, midway) = sprt([0., 5.], Normalized).expected_games();
    assert_eq!((on_a_bound / 100, midway / 100), (255, 418));
}

#[test]
fn one_sided_results_decide_sensibly() {
    for model in [Normalized, Logistic] {
        let test = sprt([0., 5.], model);
        let verdict = |pairs| test.verdict(test.llr(&Counts(pairs)));
        assert_eq!(verdict([300, 0, 0, 0, 0]), Some(Verdict::H0));
        assert_eq!(verdict([0, 0, 0, 0, 300]), Some(Verdict::H1));
        assert_ne!(verdict([0, 0, 300, 0, 0]), Some(Verdict::H1));
        assert_eq!(verdict([1, 0, 0, 0, 0]), None);
    }
    assert!(sprt([-1200., -600.], Logistic).llr(&Counts([90, 2, 0, 0, 0])).is_finite());
    for bounds in [[-1200., -600.], [5., 0.], [0., 0.], [0., f64::NAN]] {
        assert!(Sprt::new(bounds, 0.05, 0.05, Normalized).is_err(), "{bounds:?}");
    }
    assert!(Sprt::new([0., 5.], 0.5, 0.5, Normalized).is_err());
}

#[test]
fn every_figure_is_finite() {
    let mut rng = Rng::new(1);
    for _ in 0..2000 {
        let pairs: Pentanomial =
            Counts(array::from_fn(|_| rng.pick(&[0, 0, 1, 7, 1 << 30]).unwrap()));
        let Estimate { elo, error, los, nelo, .. } = pairs.estimate();
        let bounds = rng.pick(&[[-200., 200.], [199., 200.], [0., 0.01]]).unwrap();
        let llr = sprt(bounds, Normalized).llr(&pairs) + sprt(bounds, Logistic).llr(&pairs);
        let rated = ratings(2, &[Encounter::new([0, 1], &pairs)]).map_or(0.0, |all| all[0].error);
        assert!(
            (elo + error + los + llr + rated + nelo.unwrap_or_default().0).is_finite(),
            "{pairs:?}"
        );
    }
}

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

fn rate(trials: usize, mut event: impl FnMut() -> bool) -> f64 {
    (0..trials).filter(|_| event()).count() as f64 / trials as f64
}

#[test]
fn simulated_sprts_err_about_as_often_as_alpha_and_beta() {
    let (equal, stronger, mut rng) = (Simulation::new(0.0), Simulation::new(45.0), Rng::new(2));
    for model in [Normalized, Logistic] {
        let test = Sprt::new([0.0, stronger.truth(model)], 0.05, 0.10, model).unwrap();
        let alpha = rate(600, || equal.decide(&test, &mut rng) == Verdict::H1);
        let beta = rate(600, || stronger.decide(&test, &mut rng) == Verdict::H0);
        println!(
            "{} SPRT: false H1 {alpha:.3} (alpha 0.05), false H0 {beta:.3} (beta 0.10)",
            model.name()
        );
        // Three standard errors of 600 trials.
        assert_near(alpha, 0.05, 0.027);
        assert_near(beta, 0.10, 0.037);
    }
}

#[test]
fn simulated_intervals_cover_the_truth_95_times_in_100() {
    let (players, mut rng) = (Simulation::new(40.0), Rng::new(3));
    let elo_covered = rate(4000, || {
        let Estimate { low, high, .. } = players.sample(200, &mut rng).estimate();
        (low..high).contains(&players.truth(Logistic))
    });
    let nelo_covered = rate(4000, || {
        let (nelo, error) = players.sample(200, &mut rng).estimate().nelo.unwrap();
        (nelo - players.truth(Normalized)).abs() < error
    });
    // A chain of three with equal steps: the last is one step below the average.
    let rating_covered = rate(4000, || {
        let chain = [[0, 1], [1, 2]].map(|two| Encounter::new(two, &players.sample(200, &mut rng)));
        let last = ratings(3, &chain).unwrap()[2];
        (last.elo + players.truth(Logistic)).abs() < last.error
    });
    println!("coverage: Elo {elo_covered:.3}, nElo {nelo_covered:.3}, rating {rating_covered:.3}");
    for covered in [elo_covered, nelo_covered, rating_covered] {
        assert_near(covered, 0.95, 0.012);
    }
}

#[test]
fn two_ratings_share_the_match_estimate() {
    let pairs = Counts([120, 950, 2100, 1080, 150]);
    let rated = ratings(2, &[Encounter::new([0, 1], &pairs)]).unwrap();
    assert_near(rated[0].elo - rated[1].elo, pairs.estimate().elo, 1e-3);
    assert_near(rated[0].error * 2.0, pairs.estimate().error, 1e-2);
    assert_eq!(ratings(3, &[Encounter::new([0, 1], &pairs)]), None);
}
