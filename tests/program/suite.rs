//! `darkswitch suite` as a user runs it, with the program itself and shell scripts as engines.
#![cfg(unix)]

use crate::support::Desk;

/// White mates in two with Kb6 or Kc7.
const BOARD: &str = "k7/8/2K5/8/8/8/8/7R w - -";
/// Logs each search, and dies on a position whose move counters are 7 and 9.
const MOCK: &str = "while read -r line; do case $line in\n\
                    uci) echo uciok;; isready) echo readyok;; *' 7 9') exit 3;;\n\
                    go*) echo >>searches; echo bestmove c6b6;; esac; done\n";

fn desk_with_mock() -> Desk {
    let desk = Desk::new();
    desk.script("mock", MOCK);
    desk
}

fn write_suite(desk: &Desk, operations: &[&str]) {
    let lines = operations.iter().map(|operation| format!("{BOARD} {operation}\n"));
    desk.write("s.epd", lines.collect::<String>());
}

#[test]
fn a_run_resumes_grows_and_refuses_another_run() {
    let desk = desk_with_mock();
    write_suite(&desk, &["bm Kb6;", "dm 2;", "bm Rh2;"]);
    let line = "suite ./sound ./mock s.epd --depth 4 --out run";
    desk.expect(&format!("{line} --first 2"), 0, &["2 positions"]);
    let whole = desk.read("run/searches.txt");
    desk.write("run/searches.txt", &whole[..whole.len() - 3]);
    let json = desk.expect(&format!("{line} --json"), 0, &["\"fastest\": 1"]).stdout;
    assert_eq!(desk.read("searches").len(), 4, "two, the torn one, and the third position");
    assert_eq!(desk.expect(&format!("{line} --json"), 0, &[]).stdout, json);
    desk.expect(&format!("{line} --first 1 --markdown"), 0, &["| Nodes |", "1 positions"]);
    assert_eq!(desk.read("searches").len(), 4);

    desk.expect(&line.replace('4', "5"), 1, &["limits was depth 4, and is now depth 5"]);
    desk.expect(&line.replace("./sound", "./mock"), 1, &["players.1.hash was"]);
    desk.write("run/searches.txt", format!("{whole}1 3 5 pv a1a1\n"));
    desk.expect(line, 1, &["line 5: the line is damaged"]);
    write_suite(&desk, &["bm Kb6;"]);
    desk.expect(line, 1, &["positions was"]);
}

#[test]
fn an_engine_that_dies_loses_one_position_unless_it_always_does() {
    let desk = desk_with_mock();
    write_suite(&desk, &["bm Kb6", "7 9 bm Kb6", "bm Kb6"]);
    desk.expect("suite ./mock s.epd --out run", 1, &["2/3", "On line 2, mock stopped running"]);
    assert_eq!(desk.read("run/searches.txt").lines().count(), 2, "a failure is tried again");
    write_suite(&desk, &["7 9 bm Kb6"; 3]);
    desk.expect("suite ./mock s.epd", 1, &["mock failed on 3 positions in a row"]);
}

#[test]
fn bad_lines_are_named_and_a_flag_skips_them() {
    let desk = desk_with_mock();
    write_suite(&desk, &["bm Kb7;", "bm Kb6;", "id none;", "bm Kb6;\nrubbish"]);
    let faults = ["s.epd: line 1: bm: `Kb7` is not legal", "line 3: there is no `bm`", "line 5"];
    desk.expect("suite ./mock s.epd", 1, &[&faults[..], &["--skip-bad-lines"]].concat());
    let line = "suite ./mock s.epd --skip-bad-lines";
    desk.expect(line, 0, &[&faults[..], &["2 positions (3 skipped)", "2/2"]].concat());
    assert!(desk.expect(&format!("{line} --json"), 0, &[]).stdout.contains(faults[0]));
    write_suite(&desk, &["bm Kb7;"]);
    desk.expect(line, 1, &["No line of the file can be used"]);
}

#[test]
fn two_players_need_no_answers() {
    let desk = desk_with_mock();
    desk.write("s.epd", "k7/8/2K5/8/8/8/7q/7R w - - id queen;");
    let table = desk
        .expect("suite ./sound ./mock s.epd --depth 2", 0, &["differ most", "queen     Rxh2 (cp"])
        .stdout;
    assert!(!table.contains("Solved") && !table.contains("explain"), "{table}");
    desk.expect("suite ./mock ./mock s.epd", 0, &["agree on every move"]);
    desk.expect("suite ./mock s.epd --differences 3", 2, &["exactly two players"]);
}
