//! The parts that a search is made of, each on the bench positions.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use darkswitch::chess::{
    AllMoves, Depth, MoveClass, MoveList, NoisyMoves, Ply, Position, QuietMoves, Rng, Score,
    Standard, Variant,
};
use darkswitch::eval::network::vectors;
use darkswitch::eval::pioneers::{Bernstein, Maniac, Shannon, Turochamp};
use darkswitch::eval::{Classical, Evaluator};
use darkswitch::personality::{Live, Settings, Tt};
use darkswitch::search::tt::{TranspositionTable, TtEntry};
use darkswitch::search::{Board, Bound, GlobalBoard, StackedBoard};
use darkswitch::uci::bench_positions;

/// The bench positions and their children: too many for the branch predictor to learn.
fn positions() -> Vec<Position> {
    let children =
        |parent: Position| parent.legal_moves().into_iter().map(move |mv| parent.after(mv));
    bench_positions(Variant::Chess).into_iter().flat_map(children).collect()
}

/// Times `work`, which handles `elements` things in one go.
fn time<T>(
    criterion: &mut Criterion,
    name: [&str; 2],
    elements: usize,
    mut work: impl FnMut() -> T,
) {
    let mut group = criterion.benchmark_group(name[0]);
    group.throughput(Throughput::Elements(elements as u64));
    group.bench_function(BenchmarkId::from_parameter(name[1]), |bencher| bencher.iter(&mut work));
}

fn time_each<T>(criterion: &mut Criterion, name: [&str; 2], mut work: impl FnMut(&Position) -> T) {
    let positions = positions();
    time(criterion, name, positions.len(), || {
        for position in black_box(&positions) {
            black_box(work(position));
        }
    });
}

fn move_generation(criterion: &mut Criterion) {
    fn list<C: MoveClass>(position: &Position) {
        let mut moves = MoveList::new();
        position.generate::<Standard, C>(&mut |mv| moves.push(mv));
        black_box(&moves);
    }
    time_each(criterion, ["move_generation", "all"], list::<AllMoves>);
    time_each(criterion, ["move_generation", "noisy"], list::<NoisyMoves>);
    time_each(criterion, ["move_generation", "quiet"], list::<QuietMoves>);
    time_each(criterion, ["move_generation", "count"], Position::count_moves::<Standard>);
}

fn boards(criterion: &mut Criterion) {
    fn play_each_move<B: Board>(criterion: &mut Criterion, name: &str) {
        let lists: Vec<_> =
            positions().into_iter().map(|position| (position, position.legal_moves())).collect();
        let mut board = B::new(&lists[0].0);
        let count = lists.iter().map(|(_, moves)| moves.len()).sum();
        time(criterion, ["board", name], count, || {
            for (position, moves) in &lists {
                board.reset(position);
                for &mv in moves {
                    let undo = board.make(mv);
                    black_box(&mut board).unmake(mv, &undo);
                }
            }
        });
    }
    play_each_move::<GlobalBoard>(criterion, "make_unmake");
    play_each_move::<StackedBoard>(criterion, "copy_make");
}

fn table_probes(criterion: &mut Criterion) {
    /// As in an engine, the count is a constant. The table is full, and about half the probes hit.
    fn with<const PROBES: usize>(criterion: &mut Criterion) {
        const MEGABYTES: usize = 16;
        let table = TranspositionTable::new(MEGABYTES).expect("the table fits in memory");
        let mut rng = Rng::new(1);
        let keys: Vec<u64> = (0..MEGABYTES << 17).map(|_| rng.next_u64()).collect();
        let entry =
            |key| TtEntry::new(None, Score::DRAW, Bound::Exact, Depth(key as i32 & 7), Ply::ROOT);
        let tt = || Tt { probes: PROBES as i32, ..Tt::default() };
        let store = || keys.iter().for_each(|&key| table.store(tt(), key, entry(key)));
        let hits = || keys.iter().filter(|&&key| table.probe(tt(), key).is_hit()).count();
        store();
        time(criterion, ["table_probe", &PROBES.to_string()], keys.len(), hits);
        time(criterion, ["table_store", &PROBES.to_string()], keys.len(), store);
    }
    [with::<1>, with::<2>, with::<3>, with::<4>, with::<8>, with::<16>]
        .iter()
        .for_each(|bench| bench(criterion));
}

fn evaluation(criterion: &mut Criterion) {
    /// The terms are chosen through the live twin, at the cost of a predictable branch for each.
    fn of<E: Evaluator>(criterion: &mut Criterion, name: &str) {
        let p: Live = Live::new(Settings::shipped(name).expect("the personality is shipped"));
        let mut evaluator = E::new(&p);
        time_each(criterion, ["evaluation", name], |position| {
            evaluator.evaluate::<Standard>(&p, position, -Score::INFINITE, Score::INFINITE)
        });
    }
    of::<Classical>(criterion, "classical");
    of::<Classical>(criterion, "darkthought");
    of::<Bernstein>(criterion, "bernstein");
    of::<Maniac>(criterion, "maniac");
    of::<Shannon>(criterion, "shannon-a");
    of::<Turochamp>(criterion, "turochamp");
}

fn network(criterion: &mut Criterion) {
    let mut rng = Rng::new(1);
    let [ours, theirs, weights]: [[i16; 128]; 3] =
        [(); 3].map(|()| std::array::from_fn(|_| rng.below(256) as i16 - 128));
    let sides = || black_box([(&ours, &weights), (&theirs, &weights)]);
    time(criterion, ["network", "vector"], 1, || vectors::squares_dot(sides()));
    time(criterion, ["network", "portable"], 1, || vectors::portable(sides()));
}

criterion_group!(parts, move_generation, boards, table_probes, evaluation, network);
criterion_main!(parts);
