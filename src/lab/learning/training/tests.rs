use darkswitch::chess::viriformat::{ScoredGame, pack};
use darkswitch::chess::{Color, Position, Rng, Score, Standard, Variant};
use darkswitch::eval::{Evaluator, Nothing, WithNetwork};
use darkswitch::personality::network::{FEATURES, Shape};
use darkswitch::personality::{KingBuckets, Live, Settings};

use super::data::Data;
use super::labeller::{Labeller, Targets};
use super::model::Model;
use super::optimizer::Optimizer;
use super::propagation::Loss;
use super::sample::{Sample, expected_result};
use super::vectors::Vectors;
use crate::lab::learning::selfplay::DataFile;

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

fn samples_of(games: &[ScoredGame], is_alone: bool, targets: Targets) -> Vec<Sample> {
    let (mut labeller, mut samples) =
        (Labeller::new(&Settings::default(), is_alone, targets), Vec::new());
    games.iter().for_each(|game| labeller.game(&game.to_bytes(), &mut samples).unwrap());
    samples
}

fn samples(count: usize, is_alone: bool, targets: Targets) -> Vec<Sample> {
    samples_of(&games(count), is_alone, targets)
}

const BY_SCORE: Targets = Targets { wdl_percent: 0, horizon: 1 };

/// The first rank has two buckets, the second has one, and so has the rest of the board.
fn four_king_buckets() -> KingBuckets {
    KingBuckets::parse(&format!("0 0 0 1 2 2 2 2 {}", "3 ".repeat(24))).unwrap()
}

/// One with every kind of weight in use, and with values on both sides of each clip.
fn busy_model(hidden: usize, king_buckets: KingBuckets) -> Model {
    let shape = Shape { hidden, mirrored: true, king_buckets, output_buckets: 2 };
    let (mut model, mut rng) = (Model::random(shape, 150, 1), Rng::new(2));
    model.weights.fill_with(|| 0.4 * rng.unit() as f32 - 0.19);
    model
}

#[test]
fn splitting_the_buckets_changes_no_score() {
    let halves = KingBuckets::parse(&("0 ".repeat(8) + &"1 ".repeat(24))).unwrap();
    let (samples, model) = (samples(20, false, BY_SCORE), busy_model(16, halves));
    let loss = |model: &Model| model.loss(&samples, None);
    for buckets in [2, 4, 8] {
        let split = model.with_output_buckets(buckets);
        assert_eq!(split.weights.len(), split.shape.weights());
        assert_eq!(loss(&split), loss(&model), "{buckets}");
    }
    assert_ne!(loss(&model.with_output_buckets(1)), loss(&model), "the games reach both buckets");
    let [split, merged] = [four_king_buckets(), KingBuckets::NONE]
        .map(|buckets| (loss(&model.with_king_buckets(buckets)) / loss(&model) - 1.0).abs());
    assert!(split < 1e-6 && merged > 1e-3, "{split} {merged}");
}

#[test]
fn a_model_with_king_buckets_scores_as_the_engine_does() {
    let busy = busy_model(16, four_king_buckets());
    let settings =
        Settings::default().with_network(&busy.to_file(), busy.shape, busy.scale).unwrap();
    let (model, p): (_, Live) = (Model::of(&settings).unwrap(), Live::new(settings));
    let (mut engine, mut largest) = (WithNetwork::<Nothing, 16, true, 2, 4>::new(&p), 0);
    for (_, position, _) in games(10).iter().flat_map(ScoredGame::quiet_positions) {
        engine.set_root(&p, &position);
        let exact = engine.evaluate::<Standard>(&p, &position, -Score::INFINITE, Score::INFINITE);
        assert!((model.score(&position) - exact.score.0 as f32).abs() < 1.1, "{}", position.fen());
        largest = largest.max(exact.score.0.abs());
    }
    assert!(largest > 50, "{largest}");
}

#[test]
fn stretches_give_the_loss_and_the_gradient_of_single_samples() {
    let mut samples = samples(6, false, BY_SCORE);
    Rng::new(3).shuffle(&mut samples[..50]);
    for model in [KingBuckets::NONE, four_king_buckets()].map(|buckets| busy_model(32, buckets)) {
        let [mut joint, mut single] = [(); 2].map(|()| vec![0.0; model.weights.len()]);
        let loss: f64 = samples.chunks(1).map(|one| model.loss(one, Some(&mut single))).sum();
        assert!((model.loss(&samples, Some(&mut joint)) / loss - 1.0).abs() < 1e-5);
        assert!(joint.iter().zip(&single).all(|(joint, single)| (joint - single).abs() < 1e-4));
        assert!(single.iter().filter(|slope| slope.abs() > 0.01).count() > 1000);
    }
}

#[test]
fn the_gradient_equals_finite_differences() {
    let samples: Vec<_> = samples(1, false, BY_SCORE).into_iter().step_by(8).collect();
    for mut model in [busy_model(16, four_king_buckets()), busy_model(128, KingBuckets::NONE)] {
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
    let samples = samples(2, false, BY_SCORE);
    for model in [48, 64, 256].map(|hidden| busy_model(hidden, four_king_buckets())) {
        let results = Vec::from_iter(Vectors::available().map(|vectors| {
            let mut gradient = vec![0.0; model.weights.len()];
            let loss = Loss { model: &model, samples: &samples, gradient: Some(&mut gradient) };
            (vectors.run(model.shape.hidden, loss), gradient)
        }));
        assert!(results[0].0 > 0.0 && results.iter().all(|result| *result == results[0]));
    }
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
    let samples = samples_of(&[game], true, targets);
    let later = expected_result(200.0);
    let expected = [0.4 * (0.75 + 0.25 * later) + 0.6 * 0.5, 1.0 - (0.4 + 0.6 * later)];
    assert_eq!(samples.len(), 2);
    for (sample, expected) in samples.iter().zip(expected) {
        assert!((sample.target() - expected).abs() < 1e-4);
    }
}

#[test]
fn a_square_that_never_occurs_learns_from_its_file() {
    let samples = samples(2, true, BY_SCORE);
    let mut optimizer = Optimizer::new(busy_model(16, KingBuckets::NONE), 1, samples.len());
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
fn a_king_bucket_that_never_occurs_learns_from_the_shared_rows() {
    // Bucket 1 has no square.
    let layout = KingBuckets::parse(&("0 ".repeat(31) + "2")).unwrap();
    let samples = &samples(1, true, BY_SCORE)[..8];
    let mut optimizer = Optimizer::new(busy_model(16, layout), 1, samples.len());
    let before = optimizer.model.clone();
    optimizer.step(samples, 0.01, 0.0);
    let step = |bucket: usize, feature: usize, unit: usize| {
        let index = 16 * (FEATURES * bucket + feature) + unit;
        optimizer.model.weights[index] - before.weights[index]
    };
    // The queen is at home, on e1 of the mirrored view. Adam's first step has one length for all
    // that have a gradient, so its own row moves as far as two of its four factors.
    let queen = 4 * 64 + 4;
    let unit = (0..16).find(|&unit| step(0, queen, unit).abs() > 0.09).unwrap();
    assert!((step(1, queen, unit) / step(0, queen, unit) - 4.0 / 6.0).abs() < 0.01);
}

#[test]
fn each_epoch_has_every_sample_once_and_none_that_is_held_out() {
    let games = games(200);
    let statics = Vec::from_iter(games[..9].iter().flat_map(ScoredGame::quiet_positions));
    let paths = ["games.vf", "static.marlin"].map(|name| {
        std::env::temp_dir().join(format!("darkswitch-{}-epoch-{name}", std::process::id()))
    });
    let records = statics.iter().flat_map(|(_, position, score)| pack(position, *score, None));
    std::fs::write(&paths[0], Vec::from_iter(games.iter().flat_map(ScoredGame::to_bytes))).unwrap();
    std::fs::write(&paths[1], Vec::from_iter(records)).unwrap();
    let files = DataFile::find(&paths).unwrap();
    let mut labellers = [(); 2].map(|()| Labeller::new(&Settings::default(), true, BY_SCORE));
    let mut data = Data::index(&files, &mut labellers[0]).unwrap();
    data.windows = 3;
    let epochs = [0..3, 3..6].map(|windows| {
        let (mut all, mut window) = (Vec::new(), Vec::new());
        for number in windows.clone() {
            let before = windows.start / 3 * data.positions + all.len() as u64;
            assert_eq!(data.samples_before(number, 1), before);
            data.window(number, 1, &mut labellers, &mut window).unwrap();
            assert!(!window.is_empty());
            all.extend_from_slice(&window);
        }
        all
    });
    assert!(epochs[0] != epochs[1] && !data.held_out.is_empty());
    let sorted = |samples: Vec<Sample>| {
        let mut texts = Vec::from_iter(samples.iter().map(|sample| format!("{sample:?}")));
        texts.sort();
        texts
    };
    let expected = [&games[..], &games[..9]].map(|games| samples_of(games, true, BY_SCORE));
    let expected = sorted(expected.concat());
    assert!(
        epochs.into_iter().all(|epoch| sorted([epoch, data.held_out.clone()].concat()) == expected)
    );

    std::fs::write(&paths[0], vec![1; files[0].bytes as usize]).unwrap();
    let error = data.window(0, 1, &mut labellers, &mut Vec::new()).unwrap_err();
    assert!(error.contains("games.vf has changed while it was read"), "{error}");
    paths.iter().for_each(|path| std::fs::remove_file(path).unwrap());
}

#[test]
fn settled_output_weights_are_those_of_the_file_while_the_rest_learns() {
    let samples = samples(2, true, BY_SCORE);
    let mut optimizer = Optimizer::new(busy_model(16, KingBuckets::NONE), 1, samples.len());
    let Model { shape, scale, .. } = optimizer.model;
    let stored = Model::from_file(shape, scale, &optimizer.model.to_file());
    optimizer.settle_output();
    let losses = Vec::from_iter((0..10).map(|_| optimizer.step(&samples, 0.003, 0.5)));
    let [_, output, end] = shape.starts();
    assert_eq!(optimizer.model.weights[output..end], stored.weights[output..end]);
    assert!(losses[9] < losses[0] / 2.0, "{losses:?}");
}

#[test]
fn a_restored_optimizer_takes_the_same_steps() {
    let samples = samples(2, true, BY_SCORE);
    let [mut first, mut second] =
        [(); 2].map(|()| Optimizer::new(busy_model(16, four_king_buckets()), 1, 1));
    first.step(&samples, 0.01, 0.5);
    let mut checkpoint = Vec::new();
    first.store(&mut checkpoint);
    assert_eq!(second.restore(&checkpoint), Some(&[][..]));
    first.step(&samples, 0.01, 0.5);
    second.step(&samples, 0.01, 0.5);
    assert!(first.model.weights[..] == second.model.weights[..]);
}
