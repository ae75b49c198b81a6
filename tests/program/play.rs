//! `darkswitch play` and `annotate` from the command line, against the program's own engine.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Desk, Ended, PROGRAM};

/// The exit code, everything printed, and the saved game.
fn play(flags: &[&str], typed: &str) -> (i32, String, String) {
    let desk = Desk::new();
    let mut command = desk.command("play --depth 3 --pgn game.pgn");
    let mut child = command.arg(PROGRAM).args(flags).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let ended = Ended::wait_for(child);
    (ended.code.unwrap(), ended.printed(), desk.read_or_empty("game.pgn"))
}

#[test]
fn the_engine_mates_and_the_game_is_saved() {
    let flags = ["--fen", "7k/8/6K1/8/8/8/8/R7 b - - 0 9"];
    let (code, printed, pgn) = play(&flags, "hint\nthinking\nkg8\n");
    for part in ["You have Black", "Try Kg8", "White mates in 1", "Checkmate: you lose."] {
        assert!(printed.contains(part), "no {part:?} in\n{printed}");
    }
    assert!(pgn.contains("9... Kg8 10. Ra8# {+M1/") && pgn.ends_with("mates} 1-0\n\n"), "{pgn}");
    assert_eq!(code, 0);
}

#[test]
fn chess960_castling_reaches_the_engine() {
    let flags = ["--fen", "6k1/8/8/8/8/8/8/5K1R w H - 0 1"];
    let (code, printed, pgn) = play(&flags, "0-0\n");
    assert!(pgn.contains("[Variant \"Chess960\"]") && pgn.contains("1. O-O K"), "{pgn}");
    assert_eq!(code, 0, "{printed}");
}

#[test]
fn a_board_that_the_engine_does_not_play_on_is_refused() {
    let flags = ["--fen", "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1"];
    let (code, printed, pgn) = play(&flags, "");
    assert!(printed.contains("the board is 6x6"), "{printed}");
    assert_eq!((code, pgn.as_str()), (2, ""));
}

/// The exit code, the standard output and the standard error.
fn run(pgn: &str, line: &str) -> (i32, String, String) {
    let desk = Desk::new();
    desk.write("in.pgn", pgn);
    let ended = desk.run(&format!("{line} --source embedded"));
    assert_eq!(desk.read("in.pgn"), pgn);
    (ended.code.unwrap(), ended.stdout + &desk.read_or_empty("game-1.pgn"), ended.stderr)
}

#[test]
fn a_saved_game_goes_on_against_a_level() {
    let pgn = "[White \"Human\"]\n\n1. e4 {mine} e5 2. Nf3";
    let (code, printed, errors) = run(pgn, "play --from in.pgn --level 1200");
    for part in ["You have White against flagship at 1200", "1. e4 {mine} 1... e5 2. Nf3 "] {
        assert!(printed.contains(part), "no {part:?} in\n{printed}{errors}");
    }
    assert!(code == 0 && printed.contains("Your move, 3.") && !printed.contains(", depth"));
}

#[test]
fn annotate_marks_the_blunder_and_copies_the_game_that_it_cannot_play() {
    let pgn = "\u{feff}[Event \"a\"]\r\n\r\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 {oops} 4. Qxf7# 1-0\r\n\r\n\
               [Event \"b\"]\n\n1. e4 Ke7 *\n\n[Event \"c\"]\n\n1. d4 d5";
    let (code, printed, errors) = run(pgn, "annotate in.pgn --nodes 2000");
    let printed = printed.replace('\n', " ");
    for part in
        ["3... Nf6?? {[%eval #1] Blunder.", "oops}", "4. Qxf7# 1-0", "1. e4 Ke7 *", "d5 {[%"]
    {
        assert!(printed.contains(part), "no {part:?} in\n{printed}");
    }
    assert!(code == 1 && errors.contains("1 of 3 games could not be annotated"), "{errors}");
    for flag in ["--out", "--html"] {
        assert_eq!(run(pgn, &format!("annotate in.pgn {flag} in.pgn")).0, 1);
    }
}
