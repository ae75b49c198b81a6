//! Run folders that an earlier release wrote.
#![cfg(unix)]

use crate::support::{Desk, assert_holds};

fn desk_with(folder: &str) -> Desk {
    Desk::with_fixture(&format!("runs/{folder}"), folder)
}

#[test]
fn each_kind_of_match_is_reported_and_resumed() {
    let two = "match ./sound ./sound --nodes 200 --for 2:nodes=100 --max-moves 4";
    let three = "match ./sound ./sound ./sound --depth 1 --for 2:depth=2 --for 3:depth=3";
    for (folder, line, reported, stored, extended) in [
        ("match", format!("{two} --option Hash=1"), "Games: 4, Wins: 0, Losses: 0", 4, 6),
        ("sprt", format!("{two} --sprt 0,5 --adjudicate"), "[0.00, 5.00]", 4, 6),
        ("tournament", format!("{three} --max-moves 4"), "sound#3", 6, 18),
    ] {
        let desk = desk_with(folder);
        let games = format!("{folder}/games.pgn");
        assert_holds(&desk.succeeds(&format!("report {folder}")).stdout, &[reported]);
        let before = desk.read(&games);
        let resumed = desk.succeeds(&format!("{line} --games 6 --out {folder}"));
        assert_holds(&resumed.stderr, &[&format!("Resuming after {stored} games")]);
        assert!(desk.read(&games).starts_with(&before));
        assert_eq!(desk.games(folder).len(), extended);
        // Old games and new are one run, even without the folder.
        let report = desk.succeeds(&format!("report {games}")).stdout;
        assert_eq!(report.matches("Results of").count(), 1, "{report}");
    }
}

#[test]
fn matches_between_personalities_are_reported() {
    let desk = Desk::with_fixture("runs", ".");
    let report = |folder: &str| desk.succeeds(&format!("report {folder}")).stdout;
    assert_holds(&report("personalities"), &["player vs player#2", "Games: 2,"]);
    let of_ablation = report("ablation/player+delta_pruning.margin=50-76c2129ff885d599");
    assert_holds(&of_ablation, &["player+delta_pruning.margin=50 vs player", "Games: 2,"]);
}

#[test]
fn a_survey_is_reported_whole_and_says_if_its_speeds_are_lost() {
    let desk = desk_with("survey");
    let report = desk.succeeds("report survey").stdout;
    assert_holds(&report, &["160 games at 100 nodes", "-72% +/- 2", "in 2 games"]);
    let row = report.lines().find(|line| line.starts_with("quiescence off")).unwrap();
    assert_eq!(row.matches(" +/- ").count(), 4, "two limits, their slope and a speed: {row}");
    assert_holds(&report, &["only 40 pairs at 100 nodes and 40 pairs at 200 nodes"]);
    assert!(!report.contains("speeds.txt"));

    desk.write("survey/speeds.txt", "");
    let report = desk.succeeds("report survey").stdout;
    assert_holds(&report, &["speeds.txt lacks the speed of 5 of the rows", "not timed"]);

    desk.write("survey/direct/mvv_lva_off/games.pgn", "");
    let report = desk.succeeds("report survey").stdout;
    assert!(!report.to_lowercase().contains("direct match"), "{report}");
}
