//! The program with the public Syzygy tables.

use crate::support::{Desk, Ended, PROGRAM};
use std::process::{Command, Stdio};

const BISHOP_AND_KNIGHT: &str = "8/8/8/4k3/8/8/8/KBN5";

fn tables() -> String {
    std::env::var("DARKSWITCH_DATA").unwrap() + "/syzygy"
}

#[test]
#[cfg(unix)]
#[ignore = "needs syzygy/ in DARKSWITCH_DATA"]
fn no_table_is_lost_when_few_files_may_be_open() {
    let mut commands = vec![format!("setoption name SyzygyPath value {}", tables())];
    let endings = ["KBN5", "KBB5", "KQR5", "KRN5", "KRR5", "KBN5"];
    for pieces in endings {
        commands.push(format!("position fen 8/8/8/4k3/8/8/8/{pieces} w - - 0 1"));
        commands.push("go depth 1".to_owned());
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -n 10 && exec "$@""#, "sh", PROGRAM]).args(commands);
    let output = Ended::of(shell.stdout(Stdio::piped())).assert_success().stdout;
    assert_eq!(output.matches("score cp 20000").count(), endings.len(), "{output}");
    assert!(!output.contains("warning"), "{output}");
}

#[test]
#[cfg(unix)]
#[ignore = "needs syzygy/ in DARKSWITCH_DATA"]
fn an_opening_that_the_tables_hold_is_adjudicated_before_any_move() {
    for (state, result) in
        [("w - - 0 100", "1-0"), ("b - - 9 100", "1-0"), ("w - - 80 100", "1/2-1/2")]
    {
        let desk = Desk::new();
        desk.write("book.epd", format!("{BISHOP_AND_KNIGHT} {state}\n"));
        let mut command = desk.command("match ./sound ./sound --depth 1 --games 2 --book book.epd");
        Ended::of(command.args(["--out", "run", "--syzygy", &tables()])).assert_success();
        let games = desk.read("run/games.pgn");
        assert_eq!(games.matches(&format!("by adjudication}} {result}")).count(), 2, "{games}");
        assert!(!games.contains("nps="), "{games}");
        desk.expect("report run/games.pgn", 0, &["adjudication"]);
    }
}
