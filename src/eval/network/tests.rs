use super::*;
use crate::chess::tests::position;
use crate::chess::{Color, Rng, Standard};
use crate::eval::Classical;
use crate::forge::Scratch;
use crate::personality::network::{FEATURES, Shape};
use crate::personality::{Live, Settings};

const HIDDEN: usize = 32;

fn random_network(shape: Shape, test: &str) -> (Live, Vec<i32>) {
    let mut rng = Rng::new(1);
    let weights: Vec<i32> = (0..shape.weights()).map(|_| rng.below(121) as i32 - 60).collect();
    let bytes: Vec<u8> = weights.iter().flat_map(|&weight| (weight as i16).to_le_bytes()).collect();
    let scratch = Scratch::new(test);
    scratch.write("network.bin", bytes);
    let Shape { hidden, mirrored, output_buckets } = shape;
    let text = format!(
        "eval.kind = 'network'\n[network]\nfile = 'network.bin'\nhidden = {hidden}\n\
         mirrored = {mirrored}\noutput_buckets = {output_buckets}"
    );
    (Live::new(Settings::load(scratch.write("player.toml", text)).unwrap()), weights)
}

/// The formula of docs/formats.md, with nothing shared and nothing kept.
fn by_the_book(shape: Shape, weights: &[i32], position: &Position) -> i32 {
    let n = shape.hidden;
    let mover = position.side_to_move();
    let bucket = (position.occupied().count() as usize - 2) / (32 / shape.output_buckets);
    let mut sum = 0;
    for (half, side) in [mover, !mover].into_iter().enumerate() {
        for unit in 0..n {
            let mut value = weights[FEATURES * n + unit];
            for (piece, square) in position.placement() {
                let mut square = square.index() ^ if side == Color::Black { 56 } else { 0 };
                square ^= if shape.mirrored && position.king(side).file() > 3 { 7 } else { 0 };
                let row = 6 * usize::from(piece.color() != side) + piece.kind().index();
                value += weights[(64 * row + square) * n + unit];
            }
            sum += value.clamp(0, 255).pow(2) * weights[(769 + 2 * bucket + half) * n + unit];
        }
    }
    (sum / 255 + weights[(769 + 2 * shape.output_buckets) * n + bucket]) * 400 / (255 * 64)
}

/// Walks up and down random lines as a search does, and evaluates only some positions.
fn walk<const MIRRORED: bool, const BUCKETS: usize>(test: &str) {
    let shape = Shape { hidden: HIDDEN, mirrored: MIRRORED, output_buckets: BUCKETS };
    let (p, weights) = random_network(shape, test);
    let mut network = WithNetwork::<Nothing, HIDDEN, MIRRORED, BUCKETS>::new(&p);
    let mut rng = Rng::new(2);
    let mut seen = [0; 4];
    for game in 0..60 {
        let start = Position::chess960(if game % 2 == 0 { 518 } else { 16 * game });
        network.set_root(&p, &start);
        // Each position, and whether a real move led to it.
        let mut line = vec![(start, false)];
        for _ in 0..400 {
            let (position, is_real) = line[line.len() - 1];
            let moves = position.legal_moves();
            let rare = |mv: &Move| mv.is_castle() || mv.is_en_passant() || mv.is_promotion();
            let mv = moves.iter().copied().find(rare).or(rng.pick(&moves));
            match mv.filter(|_| line.len() < 127 && (line.len() == 1 || rng.below(4) != 0)) {
                Some(_) if rng.below(12) == 0 && !position.in_check() => {
                    seen[0] += 1;
                    line.push((position.passed(), false));
                }
                Some(mv) => {
                    seen[1] += usize::from(mv.is_castle());
                    seen[2] += usize::from(mv.is_en_passant());
                    seen[3] += usize::from(mv.is_promotion());
                    network.make(&p, &position, mv);
                    line.push((position.after(mv), true));
                }
                None => {
                    line.pop();
                    if is_real {
                        network.unmake();
                    }
                }
            }
            let (position, _) = &line[line.len() - 1];
            if rng.below(3) == 0 {
                let score = network.evaluate::<Standard>(&p, position, Score(0), Score(1)).score;
                assert_eq!(score.0, by_the_book(shape, &weights, position), "{position:?}");
            }
        }
    }
    assert!(seen.iter().all(|&count| count >= 10), "{seen:?}");
}

#[test]
fn updates_equal_a_full_refresh_in_bullets_simple_shape() {
    walk::<false, 1>("simple");
}

#[test]
fn updates_equal_a_full_refresh_with_mirroring_and_buckets() {
    walk::<true, 8>("mirrored");
}

#[test]
fn the_vector_code_equals_the_portable_code_even_where_sums_wrap() {
    let mut rng = Rng::new(3);
    for round in 0..200 {
        let mut row = |reach: usize| -> [i16; 512] {
            let random = |_| (rng.below(2 * reach + 1) as i32 - reach as i32) as i16;
            if round == 0 { [reach as i16; 512] } else { std::array::from_fn(random) }
        };
        let ours = row(400);
        let theirs = row(32_767);
        let weights = row(128);
        let sides = [(&ours, &weights), (&theirs, &weights)];
        assert_eq!(vectors::squares_dot(sides), vectors::portable(sides));
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has just said that it has AVX2.
            assert_eq!(unsafe { vectors::avx2(sides) }, vectors::portable(sides));
        }
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512bw") {
            // SAFETY: the processor has just said that it has AVX-512.
            assert_eq!(unsafe { vectors::avx512(sides) }, vectors::portable(sides));
        }
    }
}

#[test]
fn the_shipped_styles_still_disagree_under_the_network() {
    // White has given pawns, and spoilt the others, for an attack on the king.
    let attack = position("r1b2rk1/ppq2ppp/2n1p3/3p2NQ/8/P1PB4/2P2P1P/2K3RR w - - 0 16");
    let [attacker, flagship, positional] = ["attacker", "flagship", "positional"].map(|name| {
        let p: Live = Live::new(Settings::shipped(name).unwrap());
        let mut evaluator = WithNetwork::<Classical, 128, true, 8>::new(&p);
        evaluator.set_root(&p, &attack);
        evaluator.evaluate::<Standard>(&p, &attack, -Score::INFINITE, Score::INFINITE).score.0
    });
    assert!(attacker > flagship + 100, "{attacker} {flagship}");
    assert!(positional < flagship - 100, "{positional} {flagship}");
}
