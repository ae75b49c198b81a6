//! What an engine says or does reaches the user and the record.
#![cfg(unix)]

use crate::support::{Desk, assert_holds};

const MATCH: &str = "match ./odd ./good --plies 0 --games 2 --jobs 1 --out run";

fn desk_with(cases: &str) -> Desk {
    let desk = Desk::new();
    desk.mock("odd", cases);
    desk.mock("good", "");
    desk
}

#[test]
fn an_option_that_the_engine_refuses_stops_the_match_before_any_game() {
    let desk = Desk::new();
    let line = "match ./sound ./sound --nodes 9 --option OwnBook=true --option BookFile=nope.bin";
    desk.fails(line, 1, "sound refused its options: error: cannot read nope.bin");
    assert!(!desk.exists("runs"));
}

#[test]
fn answers_to_options_and_complaints_are_shown_once_and_as_text() {
    let cases = r"setoption*) printf 'Hash\033[2J stays at 1\n';;
        go*) echo info string fine; echo 'info string Failed to load'; echo unable to go on >&2
            sleep 0.02; play;;";
    let desk = desk_with(cases);
    let said = desk.succeeds(&format!("{MATCH} --depth 1 --option Hash=8")).stderr;
    for words in ["Hash [2J stays at 1", "Failed to load", "unable to go on"] {
        assert_eq!(said.matches(&format!("warning: odd says: {words}\n")).count(), 1, "{said}");
    }
    assert!(!said.contains("fine") && !said.contains('\x1b'), "{said}");
}

#[test]
fn an_engine_that_ignores_its_limit_stops_the_match() {
    for (cases, flags, evidence) in [
        ("go*) echo info nodes 9000000;;", "--nodes 50", "searched 9000000 nodes"),
        ("go*) ;;\nstop) play;;", "--nodes 50 --timeout 2", "was still searching"),
        ("go*) echo info depth 9;;\nstop) play;;", "--depth 2 --timeout 2", "was still"),
    ] {
        let desk = desk_with(cases);
        desk.fails(
            &format!("{MATCH} {flags}"),
            1,
            &format!("odd ignores the limit: it {evidence}"),
        );
        assert_eq!(desk.read("run/games.pgn"), "");
    }
    let desk = desk_with("go*) echo info nodes 30000; play;;");
    let said = desk.succeeds(&format!("{MATCH} --nodes 50")).stderr;
    assert_eq!(said.matches("odd does not keep to the limit").count(), 1, "{said}");
}

#[test]
fn a_report_on_several_lines_is_recorded_whole() {
    let cases =
        "go*) for part in 'depth 7' 'score cp 31' 'nodes 44'; do echo info $part; done; play;;";
    let desk = desk_with(cases);
    desk.succeeds(&format!("{MATCH} --nodes 50"));
    assert_holds(&desk.games("run")[0], &["1. Nf3 {+0.31/7 n=44, 1... Nf6"]);
}

#[test]
fn a_wrapper_may_reopen_its_streams() {
    let desk = desk_with("");
    desk.script("odd", "exec ./good </dev/stdin >/dev/stdout");
    assert_holds(&desk.succeeds(&format!("{MATCH} --depth 1")).stdout, &["Draws: 2"]);
}

#[test]
fn an_executable_takes_arguments_and_a_folder_which_are_recorded() {
    let desk = desk_with("");
    std::fs::create_dir(desk.path("home")).unwrap();
    desk.script("odd", "printf '%s|' \"$@\" >heard\nexec ../good");
    let line = format!("{MATCH} --depth 1 --for odd:dir=home --for 1:args=--uci\t-x");
    desk.succeeds(&format!("{line} --for 1:arg=a\tb --for 1:option.Hash=2"));
    assert_eq!(desk.read("home/heard"), "--uci|-x|a\tb|");
    assert_holds(
        &desk.games("run")[1],
        &[
            r#"[BlackLimits "depth 1"]"#,
            r#"[BlackOptions "Hash=2"]"#,
            r#"[BlackArguments "--uci -x a b"]"#,
            r#"[BlackDirectory "home"]"#,
        ],
    );
    desk.fails(&line, 1, "players.1.arguments.3 was a b, and is now not set");
    desk.fails(&format!("{MATCH} --for 1:dir=absent"), 2, "no such folder");
    desk.fails("match turochamp ./good --for 1:args=bench", 2, "takes no arguments");
}
