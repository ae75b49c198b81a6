use darkswitch::chess::viriformat::ScoredGame;
use darkswitch::chess::{Color, Position, Rng, Score, Variant};
use darkswitch::personality::network::Shape;
use darkswitch::personality::{KingBuckets, Settings};

use super::data::{Labeller, Targets};
use super::model::Model;
use super::optimizer::Optimizer;
use super::sample::{SAMPLE_BYTES, Sample, expected_result};

/// Random games, scored by their material.
fn games(count: usize) -> Vec<ScoredGame> {
    let (mut rng, start) = (Rng::new(1), Position::start(Variant::Chess));
    let game = |_| {
        let mut position = start;
        let ply = |_| {
            let mv = rng.pick(&position.legal_moves())?;
            let score = Score(position.material_balance() * position.side_to_move().sign() / 4);
            position.make(mv);
            Some((mv, score))
        };
        ScoredGame { start, plies: (0..120).map_while(ply).collect(), winner: Some(Color::White) }
    };
    (0..count).map(game).collect()
}

fn samples(count: usize, is_alone: bool, targets: Targets) -> Vec<[u8; SAMPLE_BYTES]> {
    let mut labeller = Labeller::new(&Settings::default(), is_alone, targets);
    games(count).iter().flat_map(|game| labeller.game(game)).collect()
}

const BY_SCORE: Targets = Targets { wdl_percent: 0, horizon: 1 };

/// One with every kind of weight in use, and with values on both sides of each clip.
fn busy_model(hidden: usize) -> Model {
    let mut model = Model::random(
        Shape { hidden, mirrored: true, king_buckets: KingBuckets::NONE, output_buckets: 2 },
        150,
        1,
    );
    let mut rng = Rng::new(2);
    model.weights.fill_with(|| 0.4 * rng.unit() as f32 - 0.19);
    model
}

#[test]
fn splitting_the_buckets_changes_no_score() {
    let (samples, model) = (samples(20, false, BY_SCORE), busy_model(16));
    let loss = |model: &Model| model.loss(&samples, None);
    for buckets in [2, 4, 8] {
        let split = model.with_buckets(buckets);
        assert_eq!(split.weights.len(), split.shape.weights());
        assert_eq!(loss(&split), loss(&model), "{buckets}");
    }
    assert_ne!(loss(&model.with_buckets(1)), loss(&model), "the games reach both buckets");
}

#[test]
fn the_gradient_equals_finite_differences() {
    let samples: Vec<_> = samples(1, false, BY_SCORE).into_iter().step_by(8).collect();
    for mut model in [16, 128].map(busy_model) {
        let mut gradient = vec![0.0; model.weights.len()];
        model.loss(&samples, Some(&mut gradient));
        let ([biases, output, output_biases], mut steep) = (model.shape.starts(), 0);
        let inputs = (0..biases).step_by(biases / 300 + 1);
        for index in inputs
            .chain((biases..output).step_by(3))
            .chain((output..output_biases).step_by(7))
            .chain(output_biases..gradient.len())
        {
            let weight = model.weights[index];
            let [above, below] = [0.001, -0.001].map(|nudge| {
                model.weights[index] = weight + nudge;
                model.loss(&samples, None)
            });
            model.weights[index] = weight;
            let slope = ((above - below) / 0.002) as f32;
            assert!(
                (slope - gradient[index]).abs() < 0.0005 + 0.02 * slope.abs(),
                "weight {index}"
            );
            steep += usize::from(slope.abs() > 0.005);
        }
        assert!(steep >= 15, "{steep}");
    }
}

#[test]
fn the_vector_code_equals_the_portable_code() {
    let (model, samples) = (busy_model(64), samples(1, false, BY_SCORE));
    let [mut vector, mut portable] = [(); 2].map(|()| vec![0.0; model.weights.len()]);
    let loss = model.loss(&samples, Some(&mut vector));
    assert_eq!(loss, model.portable_loss(&samples, Some(&mut portable)));
    assert!(vector == portable);
}

#[test]
fn a_network_learns_material_and_survives_its_file() {
    let samples = samples(20, true, BY_SCORE);
    let model = Model::random(
        Shape { hidden: 16, mirrored: true, king_buckets: KingBuckets::NONE, output_buckets: 1 },
        400,
        1,
    );
    let mut optimizer = Optimizer::new(model, 2, samples.len());
    let losses: Vec<f64> = (0..60).map(|_| optimizer.step(&samples, 0.003, 0.01)).collect();
    assert!(losses[59] < losses[0] / 5.0, "{losses:?}");
    let model = optimizer.model;
    let read = Model::from_file(model.shape, model.scale, &model.to_file());
    assert!(read.loss(&samples, None) < losses[0] / 4.0);
    assert_eq!(read.to_file(), model.to_file());
}

#[test]
fn the_outcome_fades_from_the_result_to_the_later_scores() {
    let start = Position::start(Variant::Chess);
    let first = start.parse_uci("e2e4").unwrap();
    let plies =
        vec![(first, Score(0)), (start.after(first).parse_uci("e7e5").unwrap(), Score(200))];
    let game = ScoredGame { start, plies, winner: Some(Color::White) };
    let targets = Targets { wdl_percent: 40, horizon: 4 };
    let samples = Labeller::new(&Settings::default(), true, targets).game(&game);
    let later = expected_result(200.0);
    let expected = [0.4 * (0.75 + 0.25 * later) + 0.6 * 0.5, 1.0 - (0.4 + 0.6 * later)];
    assert_eq!(samples.len(), 2);
    for (sample, expected) in samples.iter().zip(expected) {
        assert!((Sample(sample).target() - expected).abs() < 1e-4);
    }
}

#[test]
fn a_square_that_never_occurs_learns_from_its_file() {
    let samples = samples(2, true, BY_SCORE);
    let mut optimizer = Optimizer::new(busy_model(16), 1, samples.len());
    // No pawn stands on a1 or b1, but pawns do stand on those files.
    let row = |model: &Model, square: usize| model.weights[16 * square..][..16].to_vec();
    let before = [0, 1].map(|square| row(&optimizer.model, square));
    optimizer.step(&samples, 0.01, 0.0);
    for (square, before) in before.iter().enumerate() {
        let after = row(&optimizer.model, square);
        assert!(before.iter().zip(after).any(|(before, after)| (before - after).abs() > 0.004));
    }
}

#[test]
fn a_restored_optimizer_takes_the_same_steps() {
    let samples = samples(2, true, BY_SCORE);
    let [mut first, mut second] = [(); 2].map(|()| Optimizer::new(busy_model(16), 1, 1));
    first.step(&samples, 0.01, 0.5);
    assert_eq!(second.restore(&first.checkpoint()), Some(&[][..]));
    first.step(&samples, 0.01, 0.5);
    second.step(&samples, 0.01, 0.5);
    assert!(first.model.weights[..] == second.model.weights[..]);
}
