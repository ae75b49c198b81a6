//! `darkswitch play` from the command line, against the program's own engine.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_darkswitch");

/// The exit code, everything printed, and the saved game.
fn play(test: &str, flags: &[&str], typed: &str) -> (i32, String, String) {
    let pgn = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("play-{test}.pgn"));
    let _ = fs::remove_file(&pgn);
    let mut command = Command::new(PROGRAM);
    command.args(["play", PROGRAM, "--depth", "3", "--pgn"]).arg(&pgn).args(flags);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed, fs::read_to_string(pgn).unwrap_or_default())
}

#[test]
fn the_engine_mates_and_the_game_is_saved() {
    let flags = ["--fen", "7k/8/6K1/8/8/8/8/R7 b - - 0 9"];
    let (code, printed, pgn) = play("mate", &flags, "hint\nkg8\n");
    for part in ["You have Black", "Try Kg8", "White mates in 1", "Checkmate: you lose."] {
        assert!(printed.contains(part), "no {part:?} in\n{printed}");
    }
    assert!(pgn.contains("9... Kg8 10. Ra8# {+M1/") && pgn.ends_with("mates} 1-0\n\n"), "{pgn}");
    assert_eq!(code, 0);
}

#[test]
fn chess960_castling_reaches_the_engine() {
    let flags = ["--fen", "6k1/8/8/8/8/8/8/5K1R w H - 0 1"];
    let (code, printed, pgn) = play("chess960", &flags, "0-0\n");
    assert!(pgn.contains("[Variant \"Chess960\"]") && pgn.contains("1. O-O K"), "{pgn}");
    assert_eq!(code, 0, "{printed}");
}

#[test]
fn a_board_that_the_engine_does_not_play_on_is_refused() {
    let flags = ["--fen", "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1"];
    let (code, printed, pgn) = play("small", &flags, "");
    assert!(printed.contains("the board is 6x6"), "{printed}");
    assert_eq!((code, pgn.as_str()), (2, ""));
}
