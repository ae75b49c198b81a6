//! However a run is cut short or cut up, it ends with the same games.
#![cfg(unix)]

use std::process::{Command, Stdio};

use crate::support::{Desk, Ended, assert_holds, wait_until};

const MATCH: &str =
    "match ./sound ./sound --nodes 200 --for 2:nodes=100 --max-moves 12 --option Hash=1";

fn unbroken(desk: &Desk, games: usize) -> Vec<String> {
    desk.succeeds(&format!("{MATCH} --games {games} --jobs 1 --out whole"));
    let whole = desk.games("whole");
    assert_eq!(whole.len(), games);
    whole
}

#[test]
fn after_a_signal_the_same_command_resumes() {
    let desk = Desk::new();
    // While `stall` exists, an engine that has heard a few games falls silent.
    let filter = r#"while read -r line; do
    [ "$line" = ucinewgame ] && games=$((games + 1))
    [ "${games:-0}" -gt 2 ] && [ -e stall ] || echo "$line"
done"#;
    desk.script("sound", &format!("echo $$ >>pids\n{filter} | ./darkswitch"));
    let (whole, line) = (unbroken(&desk, 12), format!("{MATCH} --games 12 --out run"));
    desk.write("stall", "");
    for signal in ["INT", "KILL", "TERM"] {
        let before = desk.games("run").len();
        let child = desk.start(&format!("{line} --jobs 1"));
        wait_until("two games are saved", || desk.games("run").len() == before + 2);
        desk.fails(&line, 1, "in use by another match");
        let kill = format!("kill -s {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let ended = Ended::wait_for(child);
        if signal != "KILL" {
            assert_eq!(ended.code, Some(1));
            assert_holds(&ended.stdout, &[&format!("Games: {},", before + 2)]);
            assert_holds(&ended.stderr, &["the same command resumes"]);
        }
        desk.assert_no_engine_is_left();
    }
    desk.remove("stall");
    assert_holds(&desk.succeeds(&format!("{line} --jobs 3")).stderr, &["Resuming after 6 games"]);
    assert_eq!(desk.games("run"), whole);
}

#[test]
fn a_torn_game_is_played_again() {
    let desk = Desk::new();
    let (whole, text) = (unbroken(&desk, 4), desk.read("whole/games.pgn"));
    let (third, _) = text.match_indices("[Event").nth(2).unwrap();
    let in_comment = third + text[third..].find("n=").unwrap();
    let before_moves = third + text[third..].find("\n\n").unwrap() + 2;
    let cuts = [0, 3, third - 4, third - 2, third - 1, third, third + 9, before_moves, in_comment];
    let zeroed = format!("{}{}", &text[..in_comment], "\0".repeat(5000));
    for torn in cuts.map(|cut| &text[..cut]).into_iter().chain([&*zeroed]) {
        desk.write("whole/games.pgn", torn);
        desk.succeeds(&format!("{MATCH} --games 4 --jobs 2 --out whole"));
        assert_eq!(desk.games("whole"), whole, "cut at {}", torn.len());
        assert_eq!(desk.read("whole/games.pgn").matches("\n\n[Event").count(), 3);
    }
}

#[test]
fn a_disk_that_takes_no_more_stops_the_run_and_loses_nothing() {
    let desk = Desk::new();
    let (whole, line) = (unbroken(&desk, 16), format!("{MATCH} --games 16 --out run"));
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("trap '' XFSZ; ulimit -f 9; exec ./darkswitch {line}")]);
    let full =
        Ended::wait_for(shell.current_dir(desk.path("")).stderr(Stdio::piped()).spawn().unwrap());
    assert_eq!(full.code, Some(1));
    assert_holds(&full.stderr, &["cannot write run/games.pgn", "resume"]);
    assert_holds(&desk.succeeds(&line).stderr, &["Resuming after"]);
    assert_eq!(desk.games("run"), whole);
}

#[test]
fn more_games_extend_a_run_and_anything_else_is_refused() {
    let desk = Desk::new();
    desk.succeeds(&format!("{MATCH} --games 2 --out run"));
    desk.succeeds(&format!("{MATCH} --games 6 --out run"));
    assert_eq!(desk.games("run"), unbroken(&desk, 6));
    let saved = ["run/games.pgn", "run/run.toml"].map(|name| desk.read(name));
    assert_holds(&desk.succeeds(&format!("{MATCH} --games 4 --out run")).stdout, &["Games: 6,"]);
    for (change, complaint) in [
        ("--seed 2", "seed was 1, and is now 2"),
        ("--for 1:nodes=300", "players.1.limits was 200 nodes, and is now 300 nodes"),
        ("--for 2:option.Hash=2", "players.2.options.hash was 1"),
        ("--adjudicate", "referee.draw was not set"),
        ("--sprt 0,5", "sprt.elo1 was not set"),
        ("--shard 1/2", "shard was not set"),
    ] {
        desk.fails(&format!("{MATCH} --games 8 --out run {change}"), 1, complaint);
    }
    desk.script("sound", "exec ./darkswitch");
    desk.fails(&format!("{MATCH} --games 8 --out run"), 1, "players.1.hash was");
    assert_eq!(["run/games.pgn", "run/run.toml"].map(|name| desk.read(name)), saved);
}

#[test]
fn games_that_are_not_the_runs_own_are_left_alone() {
    let desk = Desk::new();
    unbroken(&desk, 2);
    let (line, text) = (format!("{MATCH} --games 4 --out whole"), desk.read("whole/games.pgn"));
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for edited in [utf16, format!("{text}my notes\n").into_bytes()] {
        desk.write("whole/games.pgn", &edited);
        desk.fails(&line, 1, "was edited");
        assert_eq!(desk.bytes("whole/games.pgn"), edited);
    }
    desk.write("whole/games.pgn", text.repeat(2));
    desk.fails(&line, 1, "not the run's next game");
    desk.remove("whole/run.toml");
    desk.fails(&line, 1, "an unknown run");
    assert_eq!(desk.read("whole/games.pgn"), text.repeat(2));
}

#[test]
fn shards_hold_the_games_of_the_whole_run() {
    let desk = Desk::new();
    let (mut whole, mut parts) = (unbroken(&desk, 10), Vec::new());
    for index in 1..=3 {
        desk.succeeds(&format!("{MATCH} --games 10 --shard {index}/3 --out part{index}"));
        parts.extend(desk.games(&format!("part{index}")));
    }
    whole.sort();
    parts.sort();
    assert_eq!(parts, whole);
    let figures = |folders: &str| {
        let report = desk.succeeds(&format!("report {folders}")).stdout;
        report.lines().find(|line| line.starts_with("Ptnml")).unwrap().to_owned()
    };
    assert_eq!(figures("part1 part2 part3"), figures("whole"));
}

#[test]
fn a_test_stops_at_the_same_game_whatever_the_jobs_and_stays_stopped() {
    let desk = Desk::new();
    desk.mock("bad", "go*) echo bestmove 0000;;");
    let line = "match ./sound ./bad --nodes 50 --option Hash=1 --sprt 0,100";
    let alone = desk.succeeds(&format!("{line} --jobs 1 --out alone"));
    assert_holds(&alone.stdout, &["H1 was accepted", "normalized"]);
    for _ in 0..2 {
        assert_holds(&desk.succeeds(&format!("{line} --jobs 4 --out many")).stdout, &["H1 was"]);
        assert_eq!(desk.games("many"), desk.games("alone"));
    }
}

#[test]
fn a_signal_to_every_process_forfeits_nothing() {
    let desk = Desk::new();
    desk.mock("a", "go*) kill -s TERM $PPID $$;;");
    desk.fails("match ./a ./a --depth 1 --jobs 1 --out run", 1, "interrupted after 0 games");
    assert_eq!(desk.read("run/games.pgn"), "");
}
