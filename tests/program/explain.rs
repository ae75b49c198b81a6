//! `darkswitch explain`, whose traced twins are compiled once for each structure.

use darkswitch::chess::{Game, Position};
use darkswitch::search::{SearchLimits, Signals};
use std::fs;

use crate::support::{Desk, Ended, PROGRAM, program};
use crate::twin::{settings, with_twin};

fn explain(arguments: &[&str]) -> Result<String, String> {
    let mut command = program();
    // These searches are tiny, so optimising their twins would take far longer than they do.
    command.env("RUSTFLAGS", "-Copt-level=0");
    Ended::of(command.arg("explain").args(arguments)).into_result()
}

/// The numbers that follow `"field": ` in a JSON text.
fn numbers(json: &str, field: &str) -> Vec<i64> {
    let number = |rest: &str| rest.split([',', '\n']).next().unwrap().parse().unwrap();
    json.split(&format!("\"{field}\": ")).skip(1).map(number).collect()
}

#[test]
fn every_trace_has_the_ordinary_nodes_and_adds_up() {
    let files = fs::read_dir("personalities").unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|it| it == "toml")) {
        let stem = file.file_stem().unwrap().to_str().unwrap();
        // The twins of these tests have no network.
        let without =
            if settings(stem).values().network.enabled { "+network.enabled=false" } else { "" };
        let name = &format!("{stem}{without}");
        let seed = settings(name).values().random_choice.seed as u64;
        let depth = darkswitch::chess::Depth(if name.starts_with("darkthought") { 5 } else { 3 });
        let (position, nodes): (Position, _) = with_twin(settings(name), 16, |variant, search| {
            let position = darkswitch::uci::bench_positions(variant)[1];
            let limits = SearchLimits { depth: Some(depth), seed, ..SearchLimits::default() };
            (
                position,
                search(&Game::new(position), &limits, &Signals::default(), &mut |_| ()).nodes,
            )
        });
        let depth = depth.to_string();
        let json = explain(&[name, "--fen", &position.fen(), "--depth", &depth, "--json"]).unwrap();
        let (player, tree) =
            json.split_once("\"players\"").unwrap().1.split_once("\"tree\"").unwrap();
        assert_eq!(numbers(player, "nodes")[0], nodes as i64, "{name}");
        let shown = tree.matches("\"entrance\": \"first\"").count() as i64;
        assert_eq!(shown + numbers(tree, "left_out").iter().sum::<i64>(), nodes as i64, "{name}");
        // The last row makes the terms add up, so it is the one that would hide a mistake.
        let rounding = player.split_once("\"rounding\"").map_or(0, |it| numbers(it.1, "total")[0]);
        assert!(rounding.abs() < numbers(player, "total").len() as i64, "{name}: {rounding}");
    }
}

#[test]
fn every_lesson_shows_what_the_course_says() {
    let lessons: Vec<&str> =
        include_str!("../../docs/explain.md").split("$ darkswitch explain ").collect();
    assert!(lessons.len() > 1);
    for lesson in &lessons[1..] {
        let (command, noticed) = lesson.split("```").next().unwrap().split_once('\n').unwrap();
        let words = command.split('\'').enumerate().flat_map(|(place, part)| {
            if place % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
        });
        let output = explain(&words.collect::<Vec<_>>()).unwrap();
        assert!(!noticed.is_empty(), "{command}");
        noticed.lines().for_each(|line| assert!(output.contains(line), "no {line:?} in\n{output}"));
    }
}

#[test]
fn bad_input_is_named() {
    for (arguments, cause) in [
        (&["flagship", "--fen", "8/8 w"][..], "--fen 8/8 w"),
        (&["flagship", "--line", "e4 e4"], "after 1.e4, `e4` is not legal"),
        (&["flagship", "--moves", "f3 e5 g4 Qh4"], "is checkmate"),
        (&[PROGRAM], "only a personality can be traced"),
    ] {
        let error = explain(arguments).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_game_a_suite_and_a_fen_name_the_same_position() {
    let desk = Desk::new();
    let [pgn, epd] = ["explain.pgn", "explain.epd"].map(|name| desk.path(name));
    let fen = "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq -";
    fs::write(&pgn, "[Event \"1\"]\n\n1. e4 *\n\n[Event \"2\"]\n\n1. Nf3 d5 *\n").unwrap();
    fs::write(&epd, format!("8/8/8/8/8/k7/8/K7 w - - id \"a\";\n{fen} id \"b\";\n")).unwrap();
    for place in [
        &["--pgn", pgn.to_str().unwrap(), "--game", "2", "--ply", "1"][..],
        &["--epd", epd.to_str().unwrap(), "--id", "b"],
        &["--fen", fen],
    ] {
        let output = explain(&[&["darkthought", "--depth", "2"], place].concat()).unwrap();
        assert!(output.starts_with(fen), "{output}");
    }
}

#[test]
fn a_line_is_opened_and_a_small_tree_is_drawn() {
    let ask = |flags: &str| {
        explain(&[&["darkthought"][..], &flags.split(' ').collect::<Vec<_>>()].concat())
    };
    let why = ask("--depth 4 --iteration 3 --line e4,e5 --why Nf3").unwrap();
    assert!(why.contains("After 1.e4 e5, Nf3 scored at most +14"), "{why}");
    assert!(ask("--depth 3 --iteration 9").unwrap_err().contains("its last is 3"));
    let graph = ask("--depth 1 --dot").unwrap();
    assert!(graph.starts_with("digraph") && graph.matches("->").count() >= 20, "{graph}");
}

#[test]
fn a_choice_among_equal_moves_gives_its_reason() {
    for asked in ["e3", "e4"] {
        let why = explain(&["turochamp", "--depth", "2", "--why", asked]).unwrap();
        let reason =
            "  position_play: e3 has the better position play, 146 tenths\n  move choice: e3";
        assert_eq!(why.matches(reason).count(), 1, "{why}");
    }
}
