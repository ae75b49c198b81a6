use super::*;
use crate::chess::tests::position;
use crate::chess::{Color, Depth, Game, Rng, Standard};
use crate::eval::Classical;
use crate::forge::Scratch;
use crate::personality::{KingBuckets, Live, Settings};
use crate::search::{
    Board, GlobalBoard, GlobalLists, SearchEngine, SearchLimits, StackedBoard, StructureOf,
};

const HIDDEN: usize = 32;

fn random_network(shape: Shape, test: &str) -> (Live, Vec<i32>) {
    let mut rng = Rng::new(1);
    let weights: Vec<i32> = (0..shape.weights()).map(|_| rng.below(121) as i32 - 60).collect();
    let bytes: Vec<u8> = weights.iter().flat_map(|&weight| (weight as i16).to_le_bytes()).collect();
    let scratch = Scratch::new(test);
    scratch.write("network.bin", bytes);
    let Shape { hidden, mirrored, king_buckets, output_buckets } = shape;
    let text = format!(
        "eval.kind = 'network'\n[network]\nfile = 'network.bin'\nhidden = {hidden}\n\
         mirrored = {mirrored}\noutput_buckets = {output_buckets}\nking_buckets = '{king_buckets}'"
    );
    (Live::new(Settings::load(scratch.write("player.toml", text)).unwrap()), weights)
}

/// The formula of docs/formats.md, with nothing shared and nothing kept.
fn by_the_book(shape: Shape, layout: &[usize], weights: &[i32], position: &Position) -> i32 {
    let n = shape.hidden;
    let mover = position.side_to_move();
    let bucket = (position.occupied().count() as usize - 2) / (32 / shape.output_buckets);
    let inputs = 768 * (1 + layout.iter().max().unwrap());
    let mut sum = 0;
    for (half, side) in [mover, !mover].into_iter().enumerate() {
        let king = position.king(side).index() ^ if side == Color::Black { 56 } else { 0 };
        let folded = 4 * (king / 8) + [0, 1, 2, 3, 3, 2, 1, 0][king % 8];
        let first_row = 768 * layout[if shape.mirrored { folded } else { king }];
        for unit in 0..n {
            let mut value = weights[inputs * n + unit];
            for (piece, square) in position.placement() {
                let mut square = square.index() ^ if side == Color::Black { 56 } else { 0 };
                square ^= if shape.mirrored && position.king(side).file() > 3 { 7 } else { 0 };
                let row = 6 * usize::from(piece.color() != side) + piece.kind().index();
                value += weights[(first_row + 64 * row + square) * n + unit];
            }
            sum +=
                value.clamp(0, 255).pow(2) * weights[(inputs + 1 + 2 * bucket + half) * n + unit];
        }
    }
    (sum / 255 + weights[(inputs + 1 + 2 * shape.output_buckets) * n + bucket]) * 400 / (255 * 64)
}

fn spelt(layout: &[usize]) -> KingBuckets {
    KingBuckets::parse(&String::from_iter(layout.iter().map(|bucket| format!("{bucket} "))))
        .unwrap()
}

/// Walks up and down random lines as a search does, and evaluates only some positions.
fn walk<const MIRRORED: bool, const BUCKETS: usize, const KING_BUCKETS: usize>(
    test: &str,
    layout: &[usize],
) {
    let king_buckets = spelt(layout);
    let shape = Shape { hidden: HIDDEN, mirrored: MIRRORED, king_buckets, output_buckets: BUCKETS };
    let (p, weights) = random_network(shape, test);
    let mut network = WithNetwork::<Nothing, HIDDEN, MIRRORED, BUCKETS, KING_BUCKETS>::new(&p);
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
                assert_eq!(score.0, by_the_book(shape, layout, &weights, position), "{position:?}");
            }
        }
    }
    assert!(seen.iter().all(|&count| count >= 10), "{seen:?}");
}

#[test]
fn updates_equal_a_full_refresh_in_bullets_simple_shape() {
    walk::<false, 1, 1>("simple", &[0; 64]);
}

#[test]
fn updates_equal_a_full_refresh_with_mirroring_and_buckets() {
    walk::<true, 8, 1>("mirrored", &[0; 32]);
}

/// Five buckets, of which a king near home often changes.
fn five_buckets() -> Vec<usize> {
    [&[0, 0, 1, 2, 3, 3, 3, 2][..], &[4; 24]].concat()
}

#[test]
fn updates_equal_a_full_refresh_with_king_buckets() {
    walk::<true, 8, 5>("mirrored-king-buckets", &five_buckets());
    walk::<true, 1, 32>("half-ka-mirrored", &Vec::from_iter(0..32));
    walk::<false, 2, 64>("half-ka", &Vec::from_iter(0..64));
    walk::<false, 1, 3>("thirds", &Vec::from_iter((0..64).map(|square| square / 6 % 3)));
}

/// A network with king buckets that compares each of its scores with the formula.
struct Checked {
    network: WithNetwork<Nothing, HIDDEN, true, 8, 5>,
    weights: Vec<i32>,
}

impl Evaluator for Checked {
    fn new(p: &impl Personality) -> Self {
        let words = p.network_file().unwrap().as_chunks().0.iter();
        let weights = words.map(|bytes| i16::from_le_bytes(*bytes).into()).collect();
        Self { network: Evaluator::new(p), weights }
    }

    fn set_root(&mut self, p: &impl Personality, root: &Position) {
        self.network.set_root(p, root);
    }

    fn make(&mut self, p: &impl Personality, before: &Position, mv: Move) {
        self.network.make(p, before, mv);
    }

    fn unmake(&mut self) {
        self.network.unmake();
    }

    fn evaluate<R: Rules>(
        &mut self,
        p: &impl Personality,
        position: &Position,
        alpha: Score,
        beta: Score,
    ) -> LazyEval {
        let eval = self.network.evaluate::<R>(p, position, alpha, beta);
        let shape = Shape::new(p.network(), p.king_buckets());
        assert_eq!(eval.score.0, by_the_book(shape, &five_buckets(), &self.weights, position));
        eval
    }

    fn breakdown<R: Rules>(&self, p: &impl Personality, position: &Position) -> Breakdown {
        self.network.breakdown::<R>(p, position)
    }
}

#[test]
fn a_search_with_king_buckets_gets_the_formulas_scores_under_both_boards() {
    fn nodes<B: Board>(settings: &Settings, start: Position) -> u64 {
        let p = Live::<StructureOf<Standard, B, GlobalLists, Checked>>::new(settings.clone());
        let limits = SearchLimits { depth: Some(Depth(5)), ..SearchLimits::default() };
        let mut engine = SearchEngine::with_hash(p, 1).unwrap();
        engine.search(&Game::new(start), &limits, &Default::default(), |_| ()).nodes
    }
    let king_buckets = spelt(&five_buckets());
    let shape = Shape { hidden: HIDDEN, mirrored: true, king_buckets, output_buckets: 8 };
    let file = random_network(shape, "searched").0.network_file().unwrap();
    let mut settings =
        Settings::shipped("flagship").unwrap().with_network(file, shape, 400).unwrap();
    settings.set("eval.kind", "network").unwrap();
    for fen in [
        "1r2k1r1/pp3ppp/2n5/3p4/3P4/2N5/PP3PPP/RK5R w HAgb - 0 12",
        "8/1P3pk1/8/3pP3/8/8/p3K3/8 w - d6 0 44",
    ] {
        let global = nodes::<GlobalBoard>(&settings, position(fen));
        assert!(global > 300, "{global}");
        assert_eq!(nodes::<StackedBoard>(&settings, position(fen)), global);
    }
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
