//! `darkswitch progression`.
#![cfg(unix)]

use crate::support::{Desk, assert_holds};

/// Two steps lead from here to `player.toml`, of which the piece squares gain by far the more.
const FIRST: &str = "eval.piece_squares = false\n[mvv_lva]\n[quiescence]\n";

#[test]
fn a_road_takes_the_best_step_first_and_repeats_however_it_is_interrupted() {
    let desk = Desk::new();
    desk.write("first.toml", FIRST);
    let line = "progression first.toml player.toml --nodes 150 --ignore-speed --games 700";
    let whole = desk.succeeds(&format!("{line} --jobs 2 --out run --html road.html"));
    assert_holds(&whole.stderr, &["Choosing step 1 among 2", "Step 1, eval.piece_squares=true: +"]);
    assert_holds(&whole.stdout, &["delta_pruning", "2 steps gain +", "run/step-2/step-2.toml"]);
    assert_holds(
        &desk.read("road.html"),
        &["The climb", "<a href=\"#delta_pruning\">", "Longer spans", "Runners-up"],
    );
    assert_holds(
        &desk.succeeds("diff run/step-2/step-2.toml player.toml").printed(),
        &["No difference"],
    );
    assert_eq!(desk.succeeds("report run").stdout, whole.stdout);
    assert_holds(
        &desk.succeeds("report run --json").stdout,
        &[
            "\"name\": \"delta_pruning\"",
            "\"elo_error\": ",
            "\"total_error\": ",
            "\"personality\": ",
        ],
    );
    assert_holds(&desk.succeeds("runs run").stdout, &["2 steps from first", "finished"]);

    let pairs = desk.read("run/step-1/survey-1/pairs.txt");
    desk.write("run/step-1/survey-1/pairs.txt", &pairs[..pairs.len() / 2]);
    for file in ["run/steps.toml", "run/step-2/against-1/games.pgn", "first.toml"] {
        desk.remove(file);
    }
    desk.succeeds("resume run --jobs 1");
    assert_eq!(desk.read("run/step-1/survey-1/pairs.txt"), pairs);
    assert_eq!(
        desk.succeeds("report run").stdout.replace(" --out run", ""),
        whole.stdout.replace(" --out run", "")
    );
}

#[test]
fn a_given_order_is_measured_with_each_step_charged_for_its_speed() {
    let desk = Desk::new();
    desk.write("first.toml", FIRST);
    desk.write("order.txt", "\u{feff}eval.piece_squares\r\n");
    let line = "progression first.toml player.toml --order order.txt --nodes 150 --games 100";
    let played = desk.succeeds(&format!("{line} --out run"));
    assert_holds(&played.stdout, &["eval.piece_squares=true gains +", "Speed"]);
    let speed: f64 = desk.read("run/speeds.txt").split(' ').next().unwrap().parse().unwrap();
    let nodes = format!("{} nodes", (150.0 * speed).round());
    assert_holds(&desk.read("run/step-1/against-0/run.toml"), &[&nodes, "150 nodes"]);
    assert!(!desk.exists("run/step-1/survey-1"));
}

#[test]
fn a_road_that_cannot_be_walked_is_refused_before_any_game() {
    let desk = Desk::new();
    desk.write("order.txt", "tt\nnul_move\n");
    for (line, code, complaint) in [
        ("flagship", 2, "flagship and flagship are the same personality"),
        ("los-alamos", 2, "no road leads from one to the other"),
        ("starter --games 300", 2, "300 games are too few for one step"),
        ("classical --only search", 2, "differ in nothing that --only search can take"),
        ("starter starter+soft_time.moves=9", 2, "cannot show: soft_time"),
        ("starter --nodes 1000,2000", 2, "a road has one limit"),
        ("starter --order order.txt", 1, "order.txt: line 2: `nul_move` is no heuristic"),
        ("./sound", 1, "is an executable"),
    ] {
        desk.fails(&format!("progression {line}"), code, complaint);
    }
    assert!(!desk.exists("runs"));
}
