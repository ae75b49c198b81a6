//! Engines that die, hang, flood or cheat.
#![cfg(unix)]

use crate::support::{Desk, assert_holds};

const MATCH: &str = "match ./bad ./good --plies 0 --games 2 --jobs 1 --out run";

/// Both games are lost with the reason given, and the match goes on to its end.
fn forfeits(cases: &str, flags: &str, termination: &str, reason: &str) -> Desk {
    let desk = Desk::new();
    desk.mock("bad", cases);
    desk.mock("good", "");
    let ended = desk.succeeds(&format!("{MATCH} {flags}"));
    assert_holds(&ended.stdout, &["Games: 2, Wins: 0, Losses: 2", "Finished match"]);
    assert_holds(&ended.stderr, &["bad forfeits game 1", "bad forfeits game 2"]);
    for (game, side) in desk.games("run").iter().zip(["White", "Black"]) {
        assert_holds(
            game,
            &[&format!("[Termination \"{termination}\"]"), &format!("{side}{reason}")],
        );
    }
    desk.assert_no_engine_is_left();
    desk
}

#[test]
fn an_engine_that_dies_is_quoted_and_restarted() {
    let cases = "go*) echo 'oops} 1-0 {' >&2; exit 3;;";
    let desk = forfeits(cases, "--nodes 1000", "abandoned", " disconnects");
    assert_holds(&desk.games("run")[1], &["exit status: 3", "oops"]);
    assert_eq!(desk.read("bad.log").matches("go nodes 1000\n").count(), 2);
}

#[test]
fn an_illegal_instruction_is_put_down_to_the_processor() {
    let cases = "go*) ulimit -c 0; kill -ILL $$;;";
    let desk = forfeits(cases, "--nodes 1000", "abandoned", " disconnects");
    assert_holds(&desk.games("run")[0], &["SIGILL", "another processor"]);
}

#[test]
fn an_engine_that_hangs_goes_with_all_that_it_started() {
    let cases = "go*) sleep 600 & echo $! >>pids; wait;;";
    forfeits(cases, "--nodes 1000 --timeout 2", "abandoned", "'s connection stalls");
}

#[test]
fn an_engine_that_floods_its_output_is_cut_off() {
    let endless_line = r"go*) yes | tr -d '\n';;";
    let endless_lines = "go*) yes \"info string $(printf %0999d 0)\";;";
    for cases in [endless_line, endless_lines] {
        forfeits(cases, "--depth 1", "abandoned", "'s connection stalls (flooded");
    }
}

#[test]
fn an_illegal_or_missing_move_loses() {
    for answer in ["e2e5", "(none)", "0000", ""] {
        let cases = format!("go*) echo 'bestmove {answer}';;");
        forfeits(&cases, "--depth 1", "illegal move", " makes an illegal move");
    }
}

#[test]
fn a_late_move_or_none_loses_on_time() {
    let flags = "--depth 1 --for 1:tc=0.05";
    forfeits("go*) sleep 0.1; play;;", flags, "time forfeit", " loses on time");
    forfeits("go*) ;;", flags, "time forfeit", " loses on time (no move came)");
}

#[test]
fn an_engine_that_cannot_begin_a_game_loses_it() {
    forfeits("ucinewgame) exit;;", "--depth 1", "abandoned", " disconnects");
}

#[test]
fn an_engine_that_never_shakes_hands_stops_the_match_before_it_begins() {
    let desk = Desk::new();
    desk.mock("bad", "uci) ;;");
    desk.mock("good", "");
    desk.fails(&format!("{MATCH} --depth 1 --timeout 0.2"), 1, "bad sent no uciok");
    assert!(!desk.exists("run"));
    desk.assert_no_engine_is_left();
}

#[test]
fn an_engine_that_cannot_be_restarted_stops_the_match_and_keeps_its_games() {
    let desk = Desk::new();
    desk.mock("bad", "go*) rm bad; exit;;");
    desk.mock("good", "");
    desk.fails(&format!("{MATCH} --depth 1"), 1, "bad has changed");
    assert_eq!(desk.games("run").len(), 1);
}

#[test]
fn odd_but_harmless_engines_lose_nothing() {
    let desk = Desk::new();
    let chatter =
        r"printf 'info string time left: plenty\r\n\377\376\n\ninfo depth 1 score cp 3 pv a1a8\n'";
    let tires = r#"ucinewgame) [ -z "$used" ] || exit; used=yes;;"#;
    desk.mock("bad", &format!("go*) {chatter}; sleep 0.01; play;;\n{tires}"));
    desk.mock("good", "");
    let ended = desk.succeeds(&format!("{MATCH} --tc 0.001 --time-margin 60000"));
    assert_holds(&ended.stdout, &["Games: 2, Wins: 0, Losses: 0, Draws: 2"]);
    assert_holds(&ended.stderr, &["between games, bad stopped running"]);
    assert_eq!(ended.stderr.matches("bad gave the illegal line \"a1a8\"").count(), 1);
}
