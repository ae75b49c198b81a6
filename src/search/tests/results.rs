//! The rules and limits as the search must honour them.

use super::*;
use crate::chess::{Ply, Variant};
use std::time::Duration;

const MATE_IN_TWO: &str = "k7/8/2K5/8/8/8/8/7R w - - 0 1";

fn both() -> [Settings; 2] {
    [shipped("darkthought"), shipped("flagship")]
}

#[test]
fn mate_on_the_hundredth_half_move_wins() {
    for settings in both() {
        let run = run(&settings, "7k/8/6K1/8/8/8/8/R7 w - - 99 120", 3);
        assert_eq!((run.best().as_str(), run.outcome.score), ("a1a8", Score::mate_in(Ply(1))));
        let too_late = super::run(&settings, "k7/8/2K5/8/8/8/8/7R w - - 98 120", 6);
        assert_eq!(too_late.outcome.score, Score::DRAW);
    }
}

#[test]
fn a_mating_line_is_whole_on_a_warm_table() {
    for settings in both() {
        let mut engine = engine::<Usual>(&settings);
        let game = game(MATE_IN_TWO, "");
        for _ in 0..2 {
            let run = run_on(&mut engine, &game, &to_depth(8));
            assert_eq!(run.outcome.score, Score::mate_in(Ply(3)));
            assert_sound(&run, &game, MATE_IN_TWO);
        }
    }
}

#[test]
fn the_smallest_limits_still_give_a_legal_move() {
    let limits = [
        SearchLimits { nodes: Some(0), ..SearchLimits::default() },
        SearchLimits { nodes: Some(1), ..SearchLimits::default() },
        SearchLimits { movetime: Some(Duration::ZERO), ..SearchLimits::default() },
        SearchLimits { clock: Some(PlayerClock::default()), ..SearchLimits::default() },
        to_depth(0),
    ];
    for (settings, limits) in both().iter().flat_map(|s| limits.iter().map(move |l| (s, l))) {
        for game in [game("7k/8/8/8/8/8/6q1/7K w - -", ""), game(KIWIPETE, "")] {
            let run = run_on(&mut engine::<Usual>(settings), &game, limits);
            assert!(run.outcome.best.is_some() && run.outcome.nodes < 5000);
            assert_sound(&run, &game, "a tiny limit");
        }
    }
}

#[test]
fn a_lost_side_takes_a_third_repetition_but_not_a_second() {
    let fen = "6nk/8/8/8/8/8/Q7/KR4N1 b - -";
    for settings in both() {
        let score = |moves| {
            run_on(&mut engine::<Usual>(&settings), &game(fen, moves), &to_depth(2)).outcome.score
        };
        assert!(score("g8f6 g1f3 f6g8 f3g1") < Score(-500));
        assert_eq!(score("g8f6 g1f3 f6g8 f3g1 g8f6 g1f3 f6g8 f3g1"), Score::DRAW);
    }
}

#[test]
fn multi_pv_ranks_distinct_moves_and_searchmoves_limits_them() {
    let game = game(Variant::Chess.start_fen(), "");
    let root_moves =
        ["a2a3", "e2e4", "g1h3"].map(|text| game.position().parse_uci(text).unwrap()).to_vec();
    let limits = SearchLimits { multi_pv: 5, root_moves: root_moves.clone(), ..to_depth(4) };
    let run = run_on(&mut engine::<Usual>(&shipped("darkthought")), &game, &limits);
    assert_eq!(run.lines.len(), 4 * 3);
    let last = &run.lines[9..];
    assert!(last.is_sorted_by(|a, b| a.1 >= b.1));
    assert!(root_moves.iter().all(|&mv| last.iter().any(|line| line.3[0] == mv)));
    assert_eq!(run.best(), "e2e4");
}

#[test]
fn a_search_for_mate_ends_whether_or_not_there_is_one() {
    let mut engine = engine::<Usual>(&shipped("flagship"));
    let limits = SearchLimits { mate: Some(2), ..SearchLimits::default() };
    assert_eq!(
        run_on(&mut engine, &game(MATE_IN_TWO, ""), &limits).outcome.score.mate_moves(),
        Some(2)
    );
    assert!(!run_on(&mut engine, &game(MIDDLEGAMES[3], ""), &limits).outcome.score.is_mate());
}

#[test]
fn the_solver_finds_the_mates_that_pruning_hides() {
    let flagship = shipped("flagship");
    let sacrifice = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - -";
    let zugzwang = "2B5/2p5/2P5/p7/k1K5/8/2N1p3/8 w - -";
    let unaided = changed(flagship.clone(), "mate_solver.enabled=false");
    for fen in [sacrifice, zugzwang] {
        assert_ne!(run(&unaided, fen, 3).outcome.score.mate_moves(), Some(2));
        let run = run(&flagship, fen, 3);
        assert_eq!(run.outcome.score.mate_moves(), Some(2));
        assert_sound(&run, &game(fen, ""), fen);
    }
}

#[test]
fn a_search_for_mate_lengthens_the_solver_and_gets_the_longest_defence() {
    let game = game("r1b1kb1Q/qp2pp2/p3n1p1/2nN2Pp/2B4P/7N/PPP5/2KRR3 w q -", "");
    let limits = SearchLimits { mate: Some(4), ..SearchLimits::default() };
    // With its checks spared, the search would find this mate before the solver does.
    let settings =
        changed(shipped("flagship"), "winning_checks.enabled=false safe_checks.enabled=false");
    let run = run_on(&mut engine::<Usual>(&settings), &game, &limits);
    assert_eq!((run.outcome.score.mate_moves(), run.outcome.depth), (Some(4), Depth(7)));
    assert_sound(&run, &game, "a mate in four");
}

#[test]
fn an_unfinished_iteration_does_not_claim_that_the_game_is_lost() {
    // The capture is searched first, and leaves the back rank.
    let game = game("3r2k1/5ppp/8/8/8/3P4/5PPP/4R1K1 b - -", "");
    let settings = toml("[quiescence]\n[mvv_lva]\n[check_extension]");
    let losses: Vec<Bound> = (1..300)
        .flat_map(|nodes| {
            let limits = SearchLimits { nodes: Some(nodes), ..SearchLimits::default() };
            run_on(&mut engine::<Usual>(&settings), &game, &limits).lines
        })
        .filter_map(|(_, score, bound, _)| score.is_loss().then_some(bound))
        .collect();
    assert!(!losses.is_empty() && losses.iter().all(|&bound| bound == Bound::Lower), "{losses:?}");
}

#[test]
fn the_default_depth_yields_to_an_explicit_one() {
    let mut engine = engine::<Usual>(&toml("search.default_depth = 2"));
    let game = game(KIWIPETE, "");
    assert_eq!(run_on(&mut engine, &game, &SearchLimits::default()).outcome.depth, Depth(2));
    assert_eq!(run_on(&mut engine, &game, &to_depth(3)).outcome.depth, Depth(3));
}

#[test]
fn a_proven_mate_is_reported_at_every_depth_that_was_asked_for() {
    let game = game("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "");
    let depths = |limits: SearchLimits| {
        let run = run_on(&mut engine::<Usual>(&shipped("flagship")), &game, &limits);
        assert_sound(&run, &game, "a mate in one");
        run.lines.iter().map(|line| line.0.0).collect::<Vec<_>>()
    };
    assert_eq!(depths(to_depth(4)), [1, 2, 3, 4]);
    assert_eq!(depths(SearchLimits::default()).last(), Some(&Depth::MAX.0));
    assert_eq!(depths(SearchLimits { nodes: Some(1000), ..SearchLimits::default() }), [1]);
}
