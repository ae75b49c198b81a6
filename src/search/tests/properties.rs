//! What holds for every position and every combination of switches.

use super::*;
use crate::chess::Rng;
use crate::chess::tests::random_positions;
use crate::eval::Material;
use crate::personality::{Key, Kind};

fn sample_games(seed: u64, count: usize) -> Vec<Game> {
    let mut positions = random_positions(seed, 12);
    Rng::new(seed).shuffle(&mut positions);
    positions.into_iter().take(count).map(Game::new).collect()
}

#[test]
fn the_four_algorithms_agree_on_the_root_score() {
    let ordered = toml("[mvv_lva]\n[killers]\n[history]\n[check_extension]\n[pawn_structure]");
    for (base, depth, games) in
        [(ordered.clone(), 3, 24), (changed(ordered, "quiescence.enabled=true"), 2, 12)]
    {
        for game in sample_games(1, games) {
            let scores = ["minimax", "alpha-beta", "pvs", "hybrid"].map(|algorithm| {
                let changes = format!("search.algorithm={algorithm} search.hybrid_depth=1");
                let mut engine = engine::<Usual>(&changed(base.clone(), &changes));
                run_on(&mut engine, &game, &to_depth(depth)).outcome.score
            });
            assert_eq!(scores, [scores[0]; 4], "{:?}", game.position());
        }
    }
}

#[test]
fn the_four_storage_layouts_search_the_same_nodes() {
    fn outcome<B: Board, M: MoveLists>(
        settings: &Settings,
        game: &Game,
        depth: i32,
    ) -> SearchResult {
        let mut engine = engine::<StructureOf<Standard, B, M, Classical>>(settings);
        run_on(&mut engine, game, &to_depth(depth)).outcome
    }
    for (settings, depth) in [(shipped("darkthought-1999"), 4), (shipped("flagship"), 8)] {
        for game in sample_games(2, 8) {
            let expected = outcome::<GlobalBoard, GlobalLists>(&settings, &game, depth);
            assert_eq!(outcome::<GlobalBoard, StackedLists>(&settings, &game, depth), expected);
            assert_eq!(outcome::<StackedBoard, GlobalLists>(&settings, &game, depth), expected);
            assert_eq!(outcome::<StackedBoard, StackedLists>(&settings, &game, depth), expected);
        }
    }
}

/// Half of the heuristics on, and a quarter of the other keys at an extreme or anywhere between.
fn random_settings(rng: &mut Rng) -> Settings {
    let mut settings = toml("");
    for key in Key::all().filter(|key| !key.is_structural()) {
        let name = key.name;
        let is_selector =
            name.starts_with("plausible_moves.") || name.starts_with("shannon_selection.");
        let is_flipped = if is_selector {
            8
        } else if key.is_switch() {
            2
        } else {
            4
        };
        if rng.below(is_flipped) != 0 {
            continue;
        }
        let text = match key.kind {
            Kind::Bool => (key.is_switch() || rng.below(2) == 0).to_string(),
            Kind::Int { min, max } => {
                let between = min + rng.below((max - min).min(12) as usize + 1) as i32;
                rng.pick(&[min, max, between, between]).unwrap().to_string()
            }
            Kind::Choice(names) => rng.pick(names).unwrap().to_string(),
            Kind::Path | Kind::KingBuckets => continue,
        };
        // A band whose ends would cross is refused, and stays as it was.
        let _ = settings.set(name, &text);
    }
    settings
}

#[test]
fn random_combinations_end_within_their_limits_with_legal_lines() {
    let mut rng = Rng::new(3);
    let mut games = sample_games(3, 300);
    games.extend(
        [
            game("k7/8/2K5/8/8/8/8/7R w - - 0 1", ""),
            game("7k/8/6K1/8/8/8/8/R7 w - - 96 120", ""),
            game("8/8/8/4k3/8/8/4P3/4K3 w - -", "e1d1 e5d5 d1e1 d5e5 e1d1 e5d5"),
        ]
        .iter()
        .cycle()
        .take(90)
        .cloned(),
    );
    for game in games {
        let settings = random_settings(&mut rng);
        let depth = 1 + rng.below(40) as i32;
        let nodes = 1 + rng.below(12_000) as u64;
        let multi_pv = rng.pick(&[1, 1, 1, 3]).unwrap();
        let limits = SearchLimits { nodes: Some(nodes), multi_pv, ..to_depth(depth) };
        let context = format!("{:?} {limits:?}\n{}", game.position(), settings.to_toml());
        let runs = if rng.below(3) == 0 {
            let mut engine =
                engine::<StructureOf<Standard, StackedBoard, StackedLists, Material>>(&settings);
            [(); 2].map(|()| run_on(&mut engine, &game, &limits))
        } else {
            let mut engine = engine::<Usual>(&settings);
            [(); 2].map(|()| run_on(&mut engine, &game, &limits))
        };
        for run in runs {
            assert!(run.outcome.nodes <= nodes && run.outcome.depth <= depth, "{context}");
            assert_eq!(run.outcome.best.is_some(), game.position().has_legal_move(), "{context}");
            assert_sound(&run, &game, &context);
        }
    }
}

#[test]
fn a_new_game_makes_a_search_repeat_exactly() {
    for name in ["darkthought", "flagship"] {
        let mut engine = engine::<Usual>(&shipped(name));
        let game = game(KIWIPETE, "");
        let limits = SearchLimits { nodes: Some(30_000), ..SearchLimits::default() };
        let first = run_on(&mut engine, &game, &limits);
        assert_ne!(run_on(&mut engine, &game, &limits).lines, first.lines);
        engine.new_game();
        assert_eq!(run_on(&mut engine, &game, &limits).lines, first.lines);
    }
}

#[test]
fn a_twin_that_is_given_new_switches_searches_like_a_new_one() {
    let mut rng = Rng::new(5);
    let mut reused = engine::<Usual>(&shipped("flagship"));
    let limits = SearchLimits { nodes: Some(5000), ..SearchLimits::default() };
    for game in sample_games(5, 40) {
        let settings = random_settings(&mut rng);
        reused.set_personality(Live::new(settings.clone()));
        let fresh = run_on(&mut engine::<Usual>(&settings), &game, &limits);
        assert_eq!(
            run_on(&mut reused, &game, &limits).lines,
            fresh.lines,
            "{}",
            settings.to_toml()
        );
    }
}

#[test]
fn threads_give_sound_lines_with_either_board() {
    fn check<B: Board>() {
        let mut engine =
            engine::<StructureOf<Standard, B, GlobalLists, Classical>>(&shipped("flagship"));
        engine.set_threads(3);
        for game in sample_games(4, 6) {
            assert_sound(&run_on(&mut engine, &game, &to_depth(7)), &game, "three threads");
        }
        let limits = SearchLimits { nodes: Some(50_000), ..SearchLimits::default() };
        let nodes = run_on(&mut engine, &game(KIWIPETE, ""), &limits).outcome.nodes;
        assert!((50_000..52_000).contains(&nodes), "{nodes}");
    }
    check::<GlobalBoard>();
    check::<StackedBoard>();
}
