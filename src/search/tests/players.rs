//! What serves people who play: levels and tablebases.

use super::*;
use crate::chess::Variant;
use crate::chess::syzygy::Tablebases;
use std::collections::BTreeSet;
use std::sync::Arc;

fn at_level(elo: i32, seed: u64) -> SearchLimits {
    SearchLimits { elo: Some(elo), seed, ..SearchLimits::default() }
}

#[test]
fn a_level_is_the_same_on_any_threads_and_clock_but_varies_with_the_seed() {
    let start = Game::new(position(Variant::Chess.start_fen()));
    let outcome = |threads, limits: &SearchLimits| {
        let mut engine = engine::<Usual>(&shipped("classical"));
        engine.set_threads(threads);
        run_on(&mut engine, &start, limits).outcome
    };
    let clock = Some(PlayerClock {
        remaining: std::time::Duration::from_secs(3600),
        ..PlayerClock::default()
    });
    assert_eq!(
        outcome(1, &at_level(1800, 1)),
        outcome(3, &SearchLimits { clock, ..at_level(1800, 1) })
    );
    let first_move = |seed| outcome(1, &at_level(1800, seed)).best.unwrap().bits();
    assert!(BTreeSet::from_iter((0..12).map(first_move)).len() >= 3);
}

#[test]
fn a_beginner_overlooks_a_threat_but_gives_nothing_away() {
    // Black is threatened with mate on f7.
    let game = game("r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3", "");
    let mut engine = engine::<Usual>(&shipped("classical"));
    let mut mated_at = |elo| {
        let is_mated = |seed: &u64| {
            let mv = run_on(&mut engine, &game, &at_level(elo, *seed)).outcome.best.unwrap();
            assert!(game.position().see(mv) > -200, "{mv:?}");
            let after = game.position().after(mv);
            after.legal_moves().iter().any(|&reply| after.after(reply).is_checkmate())
        };
        (0..40).filter(is_mated).count()
    };
    assert!(mated_at(*ELO_RANGE.start()) >= 3);
    assert_eq!(mated_at(2400), 0);
}

fn with_tables(depth: i32) -> SearchLimits {
    let folder = std::env::var("DARKSWITCH_DATA").unwrap() + "/syzygy";
    let tables = Some(Arc::new(Tablebases::find(&folder).unwrap()));
    SearchLimits {
        tablebases: TablebaseOptions { tables, ..Default::default() },
        ..to_depth(depth)
    }
}

#[test]
#[ignore = "needs syzygy/ in DARKSWITCH_DATA"]
fn the_tables_win_a_hard_ending_at_depth_one() {
    let mut engine = engine::<Usual>(&toml("[syzygy]"));
    let limits = with_tables(1);
    for fen in ["8/8/8/4k3/8/8/8/KBN5 w - - 0 1", "8/8/3rk3/8/8/8/8/KQ6 w - - 30 1"] {
        let mut game = Game::new(position(fen));
        while game.ending().is_none() {
            game.push(run_on(&mut engine, &game, &limits).outcome.best.unwrap());
        }
        assert!(game.position().is_checkmate(), "{fen}");
    }
}

#[test]
#[ignore = "needs syzygy/ in DARKSWITCH_DATA"]
fn a_tablebase_win_is_seen_from_afar_and_is_no_mate() {
    let game = Game::new(position("8/8/3rk3/8/8/8/1p6/KQ6 w - - 0 1"));
    let score = |settings: &Settings, probe_limit| {
        let mut limits = with_tables(5);
        limits.tablebases.probe_limit = probe_limit;
        run_on(&mut engine::<Usual>(settings), &game, &limits).outcome.score
    };
    assert_eq!(score(&shipped("classical"), 7).to_string(), "cp 19999");
    assert!(!score(&shipped("classical"), 3).is_decisive());
    assert!(!score(&shipped("darkthought"), 7).is_decisive());
}

#[test]
#[ignore = "needs syzygy/ in DARKSWITCH_DATA"]
fn lines_come_in_the_order_of_their_results() {
    let game = Game::new(position("4k3/8/8/3K4/4P3/8/8/8 w - - 0 1"));
    let limits = SearchLimits { multi_pv: 20, ..with_tables(1) };
    let run = run_on(&mut engine::<Usual>(&shipped("classical")), &game, &limits);
    let scores: Vec<Score> = run.lines.iter().map(|line| line.1).collect();
    assert_eq!(BTreeSet::from_iter(&scores), BTreeSet::from([&Score::DRAW, &Score::TABLEBASE_WIN]));
    assert!(scores.is_sorted_by(|a, b| a >= b), "{scores:?}");
}
