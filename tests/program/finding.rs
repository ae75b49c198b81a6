//! Finding runs again, and going on with them: `runs`, `resume`, `queue`, and what a report says.
#![cfg(unix)]

use std::fs;

use crate::support::{Desk, Ended, assert_holds, wait_until};

const BOOK: &str = "e2e4 e7e5\nd2d4 d7d5\nc2c4 c7c5\ng1f3 g8f6\n";

#[test]
fn a_match_resumes_from_its_folder_alone_and_describes_itself() {
    let desk = Desk::new();
    desk.write("book.txt", BOOK);
    let command = "match player.toml ./sound --nodes 300 --book book.txt --for 2:nodes=3000";
    desk.succeeds(&format!("{command} --games 8 --out whole"));
    desk.succeeds(&format!("{command} --games 2 --out part"));
    desk.write("player.toml", "[killers]");
    desk.remove("book.txt");
    fs::rename(desk.path("part"), desk.path("moved")).unwrap();

    Ended::of(&mut desk.command_without_compiler("resume moved --games 8")).assert_success();
    assert_eq!(desk.games("moved"), desk.games("whole"));
    assert_holds(&desk.read("moved/games.pgn"), &["[WhiteBench \"", "[WhiteSource \""]);

    let repeat = format!("To repeat: darkswitch {command} --games 8");
    let parts = ["Bench", "limits", "3000 nodes", "Begun 20", &repeat, "Won twice by"];
    assert_holds(&desk.succeeds("report whole").stdout, &parts);
}

#[test]
fn a_killed_queue_resumes_and_its_tests_are_listed() {
    let desk = Desk::new();
    desk.script("weak", "echo $$ >>pids\nexec ./darkswitch");
    desk.script("other", "echo $$ >>pids\nexec ./darkswitch # another file");
    let mut queue = desk.start("queue ./sound ./weak ./other --nodes 50 --games 30 --out night");
    wait_until("a game is saved", || {
        desk.read_or_empty("night/1-weak/games.pgn").contains("[Result")
    });
    queue.kill().unwrap();
    queue.wait().unwrap();
    assert_holds(&desk.succeeds("runs night").stdout, &["queue  stopped", "2-other"]);

    let verdicts = desk.succeeds("resume night").stdout;
    assert_holds(&verdicts, &["weak vs sound", "other vs sound", "undecided"]);
    assert_eq!((desk.games("night/1-weak").len(), desk.games("night/2-other").len()), (30, 30));
    assert_eq!(desk.succeeds("runs night").stdout.matches(" finished ").count(), 3);
}

#[test]
fn every_kind_of_run_is_a_row_even_if_it_is_damaged() {
    let desk = Desk::with_fixture("runs", "runs");
    desk.write("runs/<broken>/run.toml", "format = ");
    let listed = desk.succeeds("runs --html index.html").stdout;
    for folder in ["ablation", "match", "sprt", "spsa", "tournament", "weights", "<broken>"] {
        assert_holds(&listed, &[&format!("runs/{folder}")]);
    }
    assert_holds(&listed, &["ablate", "tune", "damaged", "finished"]);
    assert_eq!(desk.succeeds("runs").stdout, listed, "the summaries read back");
    let pages = desk.list("index-reports");
    let page = pages.iter().find(|name| name.starts_with("sprt-")).unwrap();
    assert_holds(&desk.read("index.html"), &["&lt;broken&gt;", &format!("./index-reports/{page}")]);
    assert_holds(&desk.read(&format!("index-reports/{page}")), &["<h1>", "./../index.html"]);
    desk.succeeds("runs ./runs/sprt --html alone.html");
    assert_eq!(desk.list("alone-reports"), std::slice::from_ref(page), "a page keeps its name");
    desk.fails("resume runs/match", 1, "has no record of its command");
}
