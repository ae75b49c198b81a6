//! What each heuristic does for a whole search.

use super::*;
use crate::chess::Variant;
use crate::eval::Evaluator;
use crate::eval::pioneers::Bernstein;
use crate::personality::{Key, Kind, Modifier, Value};
use std::collections::BTreeSet;

fn plain(changes: &str) -> Settings {
    let tables =
        "[quiescence]\n[mvv_lva]\n[killers]\n[history]\n[tt]\n[staged_generation]\n[null_move]";
    changed(toml(tables), changes)
}

#[test]
fn extensions_find_a_mate_in_an_earlier_iteration() {
    let checks = "4Q3/4bpk1/2b5/3pPBp1/Pp1B4/3R4/P2K2RP/5r2 w - - 3 61";
    let quiet_threat = "4n3/1k5B/6P1/p6r/qbP1p3/8/8/3nBK2 b - - 3 70";
    for (changes, fen) in [
        ("check_extension.enabled=true", checks),
        ("pawn_extension.enabled=true", checks),
        ("search.check_depth=0", checks),
        ("singular_extension.enabled=true singular_extension.min_depth=2", checks),
        (
            "recapture_extension.enabled=true",
            "bnr3kb/p1p2n2/1p4p1/1N3p1p/1PKPPP2/1PBR4/3R2PP/1N5B b - - 8 30",
        ),
        ("single_reply_extension.enabled=true", "4k3/8/Q3Bp2/2b3p1/P2R4/rpp1Bb2/7P/4K3 w - - 4 76"),
        ("threat_extension.enabled=true", quiet_threat),
        ("mate_threat.enabled=true mate_threat.detection=fail-soft", quiet_threat),
        ("mate_threat.enabled=true mate_threat.detection=shifted-window", quiet_threat),
        ("mate_threat.enabled=true mate_threat.detection=full-window", quiet_threat),
        (
            "mate_threat.enabled=true mate_threat.detection=static",
            "7q/4Bk2/2n4P/3p4/3bp3/6pP/r7/3K4 b - - 11 73",
        ),
    ] {
        let mut engine = engine::<Usual>(&plain(changes));
        let limits = SearchLimits { mate: Some(4), ..to_depth(7) };
        let extended = run_on(&mut engine, &game(fen, ""), &limits).outcome;
        assert!(extended.score.is_win(), "{changes}");
        assert!(!run(&plain(""), fen, extended.depth.0).outcome.score.is_win(), "{changes}");
    }
}

#[test]
fn ordering_and_windows_shrink_the_tree() {
    for (without, with) in [
        ("mvv_lva.enabled=false", ""),
        ("killers.enabled=false history.enabled=false", "history.enabled=false"),
        ("history.enabled=false killers.enabled=false", "killers.enabled=false"),
        ("history.enabled=false", "history.enabled=false continuation_history.enabled=true"),
        ("mvv_lva.enabled=false", "mvv_lva.enabled=false capture_history.enabled=true"),
        ("tt.enabled=false", ""),
        ("null_move.enabled=false", ""),
        ("", "see_ordering.enabled=true"),
        ("", "aspiration.enabled=true"),
        ("", "late_move_reductions.enabled=true"),
    ] {
        let endings = |changes| {
            MIDDLEGAMES[1..].iter().map(move |fen| run(&plain(changes), fen, 5).outcome.nodes)
        };
        let (before, after): (u64, u64) = (endings(without).sum(), endings(with).sum());
        assert!(after < before, "{without:?} takes {before} nodes, {with:?} {after}");
    }
}

#[test]
fn minimax_enters_every_position_and_the_other_algorithms_few() {
    let count = |algorithm| {
        let settings = changed(
            toml("[killers]\n[history]\n[mvv_lva]"),
            &format!("search.algorithm={algorithm}"),
        );
        run(&settings, Variant::Chess.start_fen(), 4).outcome.nodes
    };
    // The four iterations, each a sum of perft counts.
    assert_eq!(count("minimax"), 4 * 20 + 3 * 400 + 2 * 8902 + 197_281);
    assert!(["alpha-beta", "pvs", "hybrid"].into_iter().all(|name| count(name) < 10_000));
}

#[test]
fn quiescence_sees_the_recapture_behind_the_horizon() {
    let poisoned = "4k3/8/2p5/3p4/8/8/8/3QK3 w - -";
    assert_eq!(run(&toml(""), poisoned, 1).best(), "d1d5");
    assert_ne!(run(&toml("[quiescence]"), poisoned, 1).best(), "d1d5");
}

#[test]
fn lazy_alpha_leaves_bounds_in_all_iterations_but_the_last() {
    let bounds = |changes| {
        let runs = MIDDLEGAMES.map(|fen| run(&plain(changes), fen, 5));
        assert!(runs.iter().all(|run| run.lines[4].2 == Bound::Exact));
        runs.iter().flat_map(|run| &run.lines).filter(|line| line.2 == Bound::Lower).count()
    };
    assert_eq!(bounds(""), 0);
    assert!(bounds("lazy_alpha.enabled=true") > 0);
}

#[test]
fn recognizers_know_a_drawn_pawn_ending_and_win_the_won_ones() {
    let drawn = "k7/8/8/P7/K7/8/8/8 w - -";
    assert!(run(&plain(""), drawn, 3).outcome.score > Score(50));
    assert_eq!(run(&plain("recognizers.enabled=true"), drawn, 3).outcome.score, Score::DRAW);
    for fen in
        ["8/8/8/4k3/8/8/8/KBN5 w - -", "8/8/8/4k3/8/8/8/KR6 w - -", "4k3/8/8/8/8/8/4P3/4K3 w - -"]
    {
        let mut engine = engine::<Usual>(&shipped("darkthought"));
        let mut game = game(fen, "");
        let limits = SearchLimits { nodes: Some(40_000), ..SearchLimits::default() };
        while game.ending().is_none() {
            game.push(run_on(&mut engine, &game, &limits).outcome.best.unwrap());
        }
        assert!(game.position().is_checkmate(), "{fen}: {:?}", game.moves());
    }
}

#[test]
fn contempt_makes_a_draw_a_loss_for_the_side_that_searches() {
    let dead = "8/8/4k3/8/8/8/8/KB6 b - -";
    assert_eq!(
        run(&plain("contempt.enabled=true contempt.score=30"), dead, 2).outcome.score,
        Score(-30)
    );
}

#[test]
fn a_random_choice_follows_its_seed_and_keeps_within_its_margin() {
    let game = game(Variant::Chess.start_fen(), "");
    let settings = toml("[mvv_lva]\n[random_choice]\nmargin = 25");
    let all = run_on(
        &mut engine::<Usual>(&toml("")),
        &game,
        &SearchLimits { multi_pv: 20, ..to_depth(2) },
    );
    let scores = &all.lines[20..];
    let close =
        scores.iter().filter(|line| line.1 >= scores[0].1 - 25).map(|line| line.3[0].bits());
    let mut engine = engine::<Usual>(&settings);
    let mut choose = |seed| {
        run_on(&mut engine, &game, &SearchLimits { seed, ..to_depth(2) })
            .outcome
            .best
            .unwrap()
            .bits()
    };
    let chosen: BTreeSet<u16> = (0..200).map(&mut choose).collect();
    assert!((2..20).contains(&chosen.len()));
    assert_eq!(chosen, close.collect());
    assert_eq!(choose(7), choose(7));
}

/// Settings in which `key` has an effect: its table and all that it depends on are on.
fn context_for(key: &Key) -> Settings {
    let group = key.group();
    let builds_on_modern =
        ["former_pv", "research_history", "triple_extension", "cutoff_count", "correction_margin"];
    let is_modern = shipped("flagship").is_on(group) && !shipped("darkthought").is_on(group)
        || builds_on_modern.contains(&group.name);
    let mut settings = shipped(if is_modern { "flagship" } else { "darkthought-1999" });
    if let Some(switch) = group.switch() {
        settings.set(switch.name, "true").unwrap();
    }
    let extra = match key.name {
        "search.hybrid_depth" => "search.algorithm=hybrid",
        "aspiration.fail_high_reduction" => "lazy_alpha.enabled=false",
        "quiescence.evasions" | "quiescence.promotions" => "search.check_depth=1",
        name if name.starts_with("former_pv.") => "tt.layout=dense",
        name if name.starts_with("null_verification.") => "null_verification.min_depth=3",
        name if name.ends_with("style.mobility_percent") => "mobility.enabled=true",
        name if name.starts_with("middlegame_style.") || name.starts_with("endgame_style.") => {
            "style.enabled=true style.pawns_percent=150"
        }
        _ => "",
    };
    changed(settings, extra)
}

#[test]
fn stored_static_scores_change_the_tree_only_by_crowding_the_table() {
    let games = MIDDLEGAMES.map(|fen| Game::new(position(fen)));
    let nodes = |hash_mb| {
        ["tt.store_eval=false", "tt.store_eval=true"].map(|change| {
            let live = Live::<Usual>::new(changed(shipped("classical"), change));
            let mut engine = SearchEngine::with_hash(live, hash_mb).unwrap();
            games.each_ref().map(|game| run_on(&mut engine, game, &to_depth(9)).outcome.nodes)
        })
    };
    let roomy = nodes(16);
    let crowded = nodes(0);
    assert!(roomy[0] == roomy[1] && crowded[0] != crowded[1], "{roomy:?}, {crowded:?}");
}

#[test]
fn bernsteins_material_factor_changes_his_scores() {
    let scores = [2, 20].map(|factor| {
        let settings = toml(&format!("[eval]\nkind = 'bernstein'\nmaterial_factor = {factor}"));
        let p = Live::<()>::new(settings);
        let position = position("4k3/8/8/8/8/8/8/R3K3 w - -");
        let mut evaluator = Bernstein::new(&p);
        let limit = Score::INFINITE;
        evaluator.set_root(&p, &position);
        evaluator.evaluate::<Standard>(&p, &position, -limit, limit).score
    });
    assert_ne!(scores[0], scores[1]);
}

fn other_values(key: &Key, current: &Value) -> Vec<String> {
    let all = match key.kind {
        Kind::Bool => vec!["true".into(), "false".into()],
        Kind::Int { min, max } => {
            [max, min, min + 2, min + 4].map(|n| n.min(max).to_string()).into()
        }
        Kind::Choice(names) => names.iter().map(|name| name.to_string()).collect(),
        Kind::Path | Kind::KingBuckets => Vec::new(),
    };
    all.into_iter().filter(|text| *text != current.to_string()).collect()
}

#[test]
fn every_switch_changes_the_bench_count_unless_it_is_only_for_speed() {
    let games: Vec<Game> =
        crate::uci::bench_positions(Variant::Chess).into_iter().map(Game::new).collect();
    const MAX_NODES: u64 = 400_000;
    let count = |engine: &mut SearchEngine<Live<Usual>>, game: &Game, max_nodes: u64| {
        let limits = SearchLimits {
            nodes: Some(max_nodes),
            soft_nodes: Some(8000),
            ..SearchLimits::default()
        };
        run_on(engine, game, &limits).outcome.nodes
    };
    // Many keys share a base, whose engine and counts so far are kept by its hash.
    let mut bases = std::collections::HashMap::new();
    // Structural keys need other types; the rest act on clocks, threads, full tables or UCI options.
    let elsewhere = [
        "tt.store_eval",
        "book.",
        "thread_vote.",
        "random_choice.seed",
        "style.enabled",
        "eval.material_factor",
        "network.",
        "eval_sampling.",
        "syzygy.",
        "levels.",
        "win_rate.",
    ];
    let mut idle = Vec::new();
    for key in
        Key::all().filter(|key| key.kind != Kind::Path && (key.is_switch() || !key.is_structural()))
    {
        if key.has(Modifier::ClockOnly) || elsewhere.iter().any(|name| key.name.starts_with(name)) {
            continue;
        }
        let base = context_for(key);
        let variants = other_values(key, &base.value(key)).into_iter().filter_map(|text| {
            let mut variant = base.clone();
            variant.set(key.name, &text).ok().map(|()| variant)
        });
        let mut variants: Vec<_> = variants.map(|variant| engine::<Usual>(&variant)).collect();
        let (base, counts) =
            bases.entry(base.hash().0).or_insert_with(|| (engine::<Usual>(&base), Vec::new()));
        let enough = if key.has(Modifier::SpeedOnly) { 6 } else { games.len() };
        let differs = games.iter().take(enough).enumerate().any(|(index, game)| {
            if index == counts.len() {
                counts.push(count(base, game, MAX_NODES));
            }
            // One node more than the base's is a difference already.
            let max_nodes = MAX_NODES.min(counts[index] + 1);
            variants.iter_mut().any(|variant| count(variant, game, max_nodes) != counts[index])
        });
        if differs == key.has(Modifier::SpeedOnly) {
            idle.push(key.name);
        }
    }
    assert_eq!(idle, [""; 0]);
}
