use super::Model::{Logistic, Normalized};
use super::*;
use darkswitch::chess::Rng;

fn sprt(bounds: [f64; 2], model: Model) -> Sprt {
    Sprt::new(bounds, 0.05, 0.05, model).unwrap()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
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
    let wide = sprt([0., 100.], Normalized);
    assert_near(wide.llr(&Counts([0, 0, 0, 1, 9])), 3.107379, 1e-5);
    assert_eq!(wide.verdict(3.107379), Some(Verdict::H1));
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
        let rated =
            ratings(2, &[Encounter::new([0, 1], &pairs)], None).map_or(0.0, |all| all[0].error);
        assert!(
            (elo + error + los + llr + rated + nelo.unwrap_or_default().0).is_finite(),
            "{pairs:?}"
        );
    }
}

#[test]
fn a_tilted_distribution_meets_its_constraint() {
    let mut rng = Rng::new(5);
    for _ in 0..5000 {
        let counts: [f64; 5] = array::from_fn(|_| rng.pick(&[1e-3, 1.0, 70.0, 1e6]).unwrap());
        let (total, mean) = (counts.iter().sum::<f64>(), 0.001 + 0.998 * rng.unit());
        let excess = scores().map(|score| score - mean);
        let fit = Moments::of(sprt::tilt(counts.map(|count| count / total), excess).unwrap());
        assert_near(fit.total, 1.0, 1e-5);
        assert_near(fit.mean, mean, 1e-5);
    }
}

#[test]
fn two_ratings_share_the_match_estimate() {
    let pairs = Counts([120, 950, 2100, 1080, 150]);
    let rated = ratings(2, &[Encounter::new([0, 1], &pairs)], None).unwrap();
    assert_near(rated[0].elo - rated[1].elo, pairs.estimate().elo, 1e-3);
    assert_near(rated[0].error * 2.0, pairs.estimate().error, 1e-2);
    assert_eq!(ratings(3, &[Encounter::new([0, 1], &pairs)], None), None);
}
