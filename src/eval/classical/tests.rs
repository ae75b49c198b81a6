use super::*;
use crate::chess::tests::{KIWIPETE, position, random_positions};
use crate::chess::{LosAlamos, Rng, Standard};
use crate::personality::{Live, Values};

type WeightChange = fn(&mut Values);

const FAMILIES: [WeightChange; 12] = [
    |values| values.pawn_structure.enabled = true,
    |values| values.passed_pawns.enabled = true,
    |values| values.king_shelter.enabled = true,
    |values| values.mobility.enabled = true,
    |values| values.king_danger.enabled = true,
    |values| values.threats.enabled = true,
    |values| values.outposts.enabled = true,
    |values| values.rook_files.enabled = true,
    |values| values.endgame_scaling.enabled = true,
    |values| values.king_relative.enabled = true,
    |values| values.tactics.enabled = true,
    |values| values.winning_chances.enabled = true,
];

fn only(change: WeightChange) -> Live {
    let mut values = Values::default();
    change(&mut values);
    Live::from_values(values)
}

fn everything_and(change: WeightChange) -> Live {
    let mut values = Values::default();
    FAMILIES.iter().chain([&change]).for_each(|change| change(&mut values));
    Live::from_values(values)
}

fn full_window(evaluator: &mut Classical, p: &Live, position: &Position) -> i32 {
    let alpha = -Score::INFINITE;
    let beta = Score::INFINITE;
    let estimate = match position.variant() {
        Variant::Chess => evaluator.evaluate::<Standard>(p, position, alpha, beta),
        Variant::LosAlamos => evaluator.evaluate::<LosAlamos>(p, position, alpha, beta),
    };
    assert!(estimate.exact);
    estimate.score.0
}

/// Evaluates each position as a root of its own.
fn judge(p: &Live) -> impl FnMut(&Position) -> i32 {
    let mut evaluator = Classical::new(p);
    move |position| {
        evaluator.set_root(p, position);
        full_window(&mut evaluator, p, position)
    }
}

/// The same position with the colours exchanged.
fn mirrored(original: &Position) -> Position {
    let swap_case = |c: char| if c.is_ascii_alphabetic() { (c as u8 ^ 32) as char } else { c };
    let fen = original.fen();
    let fields: Vec<_> = fen.split(' ').collect();
    let board = fields[0].rsplit('/').collect::<Vec<_>>().join("/");
    let side = if fields[1] == "w" { "B" } else { "W" };
    position(&format!("{board} {side} {} -", fields[2]).chars().map(swap_case).collect::<String>())
}

#[test]
fn colours_are_treated_alike() {
    let p = everything_and(|values| {
        values.style.enabled = true;
        values.style.attack_percent = 170;
        values.style.pawns_percent = 35;
    });
    let mut one = judge(&p);
    let mut other = judge(&p);
    for position in random_positions(1, 20) {
        assert_eq!(one(&position), other(&mirrored(&position)), "{position:?}");
    }
}

#[test]
fn incremental_and_hashed_equals_fresh() {
    let hashed = everything_and(|v| v.pawn_hash.enabled = true);
    let plain = everything_and(|_| ());
    let mut evaluator = Classical::new(&hashed);
    let mut fresh = judge(&plain);
    let mut rng = Rng::new(2);
    let starts = [position(KIWIPETE), Position::chess960(77), Position::start(Variant::LosAlamos)];
    for mut position in starts.into_iter().cycle().take(12) {
        evaluator.set_root(&hashed, &position);
        for _ in 0..120 {
            for mv in position.legal_moves() {
                let next = position.after(mv);
                evaluator.make(&hashed, &position, mv);
                assert_eq!(full_window(&mut evaluator, &hashed, &next), fresh(&next), "{next:?}");
                evaluator.unmake();
            }
            assert_eq!(fresh(&position), fresh(&mirrored(&position)), "{position:?}");
            let Some(mv) = rng.pick(&position.legal_moves()) else { break };
            evaluator.make(&hashed, &position, mv);
            position = position.after(mv);
        }
    }
}

#[test]
fn traced_equals_real_and_every_term_occurs() {
    let p = everything_and(|_| ());
    let tracer = EvalTracer::new(&Weights::built_in());
    let mut real = judge(&p);
    let mut unseen = Term::ALL.to_vec();
    for position in
        random_positions(3, 30).into_iter().chain([position("7k/8/P7/8/8/8/8/K7 w - -")])
    {
        let trace = tracer.trace(&p, &position);
        assert_eq!(trace.score * position.side_to_move().sign(), real(&position), "{position:?}");
        unseen.retain(|term| trace.counts[term.range()].iter().all(|&counts| counts == [0, 0]));
    }
    assert_eq!(unseen, []);
}

#[test]
fn terms_count_what_their_names_say() {
    let p = everything_and(|_| ());
    let tracer = EvalTracer::new(&Weights::built_in());
    for (board, term, entry, count) in [
        ("4k3/8/8/8/2P5/2P5/2P5/4K3", Term::Doubled, 0, 2),
        ("4k3/2p5/8/8/8/8/P1P3PP/4K3", Term::Isolated, 0, 1),
        ("4k3/8/8/2p5/4P3/3P4/8/4K3", Term::Backward, 1, 1),
        ("4k3/8/8/8/2PPP3/8/8/4K3", Term::Phalanx, 2, 2),
        ("4k3/p7/8/1P2P2P/8/8/8/4K3", Term::Passed, 3, 2),
        ("4k3/8/2p5/8/1PP5/8/8/4K3", Term::Candidate, 2, 1),
        ("4k3/8/8/P7/8/8/8/4K3", Term::PassedUnstoppable, 0, 1),
        ("3k4/8/8/P7/8/8/8/4K3", Term::PassedUnstoppable, 0, 0),
        ("4k3/8/n7/P7/8/8/8/4K3", Term::PassedBlocked, 1, 1),
        ("4k3/8/8/8/8/6P1/5P1P/6K1", Term::Shelter, 7 + 2, 1),
        ("4k3/8/8/8/8/7p/5PPP/6K1", Term::StormBlocked, 1, 1),
        ("4k3/8/8/p7/8/8/8/N3K3", Term::KnightMobility, 2, 1),
        ("4k3/8/8/8/p7/8/8/N3K3", Term::KnightMobility, 1, 1),
        ("4k3/8/8/3N4/4P3/8/8/4K3", Term::Outpost, 2, 1),
        ("4k3/2p5/8/3N4/4P3/8/8/4K3", Term::Outpost, 2, 0),
        ("4k3/p7/8/8/8/8/8/RR2K3", Term::RookFile, 1, 1),
        ("4k3/8/8/8/8/8/P5PP/R4K1R", Term::RookShutIn, 0, 1),
        ("4k3/8/8/2n1b3/3P4/2P5/8/4K3", Term::PawnThreat, 0, 2),
        ("4k3/8/8/n7/8/8/8/R3K3", Term::Hanging, 1, 1),
        ("1r2k2q/8/8/8/8/8/5PPP/6K1", Term::DangerSafeCheck, 2, 1),
        ("1r2k2q/8/8/8/8/8/5PPP/R5K1", Term::DangerSafeCheck, 2, 0),
        ("4k3/8/8/8/8/5N2/8/6K1", Term::KnightFromOwnKing, 6 * 6 + 1, 1),
        ("6k1/R7/8/8/8/8/8/6K1", Term::RookFromEnemyKing, 5 * 6 + 5, 1),
        ("6k1/8/7P/8/8/8/8/6K1", Term::PawnFromEnemyKing, 6 * 6 + 1, 1),
        ("k3r3/8/8/8/8/8/4N3/4K3", Term::Pin, 1, 1),
        ("k3r3/8/8/8/4P3/8/4N3/4K3", Term::Pin, 1, 0),
        ("k3r3/8/4b3/8/8/8/8/4K3", Term::Pin, 2, 1),
        ("kq6/8/8/8/8/8/5P1P/6K1", Term::KingExposure, 1, 14),
        ("k4r2/8/8/8/8/8/7P/6K1", Term::KingFlights, 2, 1),
        ("k7/p7/2r5/8/3N4/8/8/7K", Term::MoverThreat, 0, 1),
        ("4k3/p7/8/8/8/8/PP5P/4K3", Term::ChancesStructure, 0, 2),
        ("r3k3/p7/8/8/8/8/PP5P/R3K3", Term::ChancesEnding, 1, 1),
    ] {
        let trace = tracer.trace(&p, &position(&format!("{board} w - -")));
        assert_eq!(trace.counts[term.range()][entry][0], count, "{term:?} in {board}");
    }
}

#[test]
fn each_family_moves_the_score_the_right_way() {
    let good_for_white = [
        "4k3/p1p1p3/p7/8/8/8/PPPP4/4K3",
        "7k/8/1P6/1K6/8/8/8/8",
        "r2q1rk1/ppp5/8/8/8/8/5PPP/R2Q1RK1",
        "b3k3/1p6/2p5/8/3B4/8/PP6/4K3",
        "r5k1/q4p1p/8/6NQ/8/3B4/5PPP/6K1",
        "4k3/8/8/2n1r3/3P4/2P5/8/7K",
        "n3k3/8/8/3N4/4P3/8/8/4K3",
        "r3k3/p7/8/8/8/8/P7/3RK3",
        "4k3/8/8/2n5/8/8/8/4K3",
        "rqq1k3/3NBN2/8/8/8/8/8/4K3",
        "4k3/4n3/8/8/8/8/8/4RK2",
        "4k3/8/8/8/8/8/PP5P/4K3",
    ];
    let no_family = only(|_| ());
    let mut bare = judge(&no_family);
    for (family, board) in FAMILIES.into_iter().zip(good_for_white) {
        let position = position(&format!("{board} w - -"));
        assert!(judge(&only(family))(&position) > bare(&position) + 10, "{board}");
    }
}

#[test]
fn opposite_bishops_shrink_an_advantage() {
    let p = everything_and(|_| ());
    let same = judge(&p)(&position("3bk3/p7/8/8/8/8/PPP5/2B1K3 w - -"));
    let opposite = judge(&p)(&position("2b1k3/p7/8/8/8/8/PPP5/2B1K3 w - -"));
    assert!(0 < opposite && opposite < same * 2 / 3, "{opposite} against {same}");
}

#[test]
fn lazy_exits_give_bounds_outside_the_window() {
    let p = everything_and(|values| values.lazy_eval.enabled = true);
    let mut evaluator = Classical::new(&p);
    let start = Position::start(Variant::Chess);
    evaluator.set_root(&p, &start);
    let tempo = full_window(&mut evaluator, &p, &start);
    for (alpha, score, exact) in [
        (400, 250, false),
        (200, 150, false),
        (100, 0, true),
        (-200, -150, false),
        (-400, -250, false),
    ] {
        let estimate = evaluator.evaluate::<Standard>(&p, &start, Score(alpha), Score(alpha + 1));
        assert_eq!(estimate, LazyEval { score: Score(tempo + score), exact });
    }
}

#[test]
fn each_percentage_counts_and_the_break_points_choose_the_table() {
    let fen = |number| format!("r5k1/q4p1p/8/6NQ/2P5/3B4/5PPP/6K1 w - - 0 {number}");
    let early = position(&fen(10));
    let late = position(&fen(11));
    let neutral = judge(&everything_and(|_| ()))(&early);
    let changes: [WeightChange; 6] = [
        |values| values.middlegame_style.material_percent = 300,
        |values| values.middlegame_style.placement_percent = 300,
        |values| values.middlegame_style.pawns_percent = 300,
        |values| values.middlegame_style.mobility_percent = 300,
        |values| values.middlegame_style.attack_percent = 300,
        |values| values.middlegame_style.defence_percent = 300,
    ];
    for change in changes {
        let mut values = *everything_and(|values| values.pawn_hash.enabled = true).values();
        values.middlegame_style.enabled = true;
        change(&mut values);
        let p = Live::from_values(values);
        let mut styled = judge(&p);
        assert_eq!(styled(&early), neutral);
        assert_ne!(styled(&late), neutral);

        values.endgame_style.enabled = true;
        values.endgame_style.max_pieces = 3;
        assert_eq!(judge(&Live::from_values(values))(&late), neutral);
    }
}
