//! Finding runs again, and going on with them: `runs`, `resume`, `queue`, and what a report says.

use super::*;

const BOOK: &str = "e2e4 e7e5\nd2d4 d7d5\nc2c4 c7c5\ng1f3 g8f6\n";

#[test]
fn a_match_resumes_from_its_folder_alone_and_describes_itself() {
    let arena = Arena::with_player("resume-alone");
    arena.write("book.txt", BOOK);
    let command = "match player.toml ./sound --nodes 300 --book book.txt --for 2:nodes=3000";
    arena.succeeds(&format!("{command} --games 8 --out whole"));
    arena.succeeds(&format!("{command} --games 2 --out part"));
    arena.write("player.toml", "[killers]");
    fs::remove_file(arena.0.join("book.txt")).unwrap();
    fs::rename(arena.0.join("part"), arena.0.join("moved")).unwrap();

    let mut resume = arena.command("resume moved --games 8");
    resume.env("DARKSWITCH_CACHE", "empty").env("CARGO", "absent").env("RUSTC", "absent");
    let resumed = ended(resume.spawn().unwrap());
    assert_eq!(resumed.code, Some(0), "{}", resumed.stderr);
    assert_eq!(arena.games("moved"), arena.games("whole"));
    assert_holds(&arena.read("moved/games.pgn"), &["[WhiteBench \"", "[WhiteSource \""]);

    let repeat = format!("To repeat: darkswitch {command} --games 8");
    let parts = ["Bench", "limits", "3000 nodes", "Begun 20", &repeat, "Won twice by"];
    assert_holds(&arena.succeeds("report whole").stdout, &parts);
}

#[test]
fn a_killed_queue_resumes_and_its_tests_are_listed() {
    let arena = Arena::new("queue");
    arena.script("weak", "echo $$ >>pids\nexec ./darkswitch");
    arena.script("other", "echo $$ >>pids\nexec ./darkswitch # another file");
    let mut queue = arena.start("queue ./sound ./weak ./other --nodes 50 --games 30 --out night");
    wait_until("a game is saved", || arena.read("night/1-weak/games.pgn").contains("[Result"));
    queue.kill().unwrap();
    queue.wait().unwrap();
    assert_holds(&arena.succeeds("runs night").stdout, &["queue  stopped", "2-other"]);

    let verdicts = arena.succeeds("resume night").stdout;
    assert_holds(&verdicts, &["weak vs sound", "other vs sound", "undecided"]);
    assert_eq!((arena.games("night/1-weak").len(), arena.games("night/2-other").len()), (30, 30));
    assert_eq!(arena.succeeds("runs night").stdout.matches(" finished ").count(), 3);
}

#[test]
fn every_kind_of_run_is_a_row_even_if_it_is_damaged() {
    let arena = Arena::new("listing");
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/runs");
    assert!(
        Command::new("cp")
            .args(["-r", stored, "runs"])
            .current_dir(&arena.0)
            .status()
            .unwrap()
            .success()
    );
    fs::create_dir(arena.0.join("runs/<broken>")).unwrap();
    arena.write("runs/<broken>/run.toml", "format = ");
    let listed = arena.succeeds("runs --html index.html").stdout;
    for folder in ["ablation", "match", "sprt", "spsa", "tournament", "weights", "<broken>"] {
        assert_holds(&listed, &[&format!("runs/{folder}")]);
    }
    assert_holds(&listed, &["ablate", "tune", "damaged", "finished"]);
    assert_eq!(arena.succeeds("runs").stdout, listed, "the summaries read back");
    assert_holds(&arena.read("index.html"), &["&lt;broken&gt;", "href=\"./index-reports/1.html\""]);
    assert_holds(&arena.read("index-reports/1.html"), &["<h1>"]);
    arena.fails("resume runs/match", 1, "has no record of its command");
}
