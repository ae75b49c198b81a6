//! `darkswitch report` on run folders and on other runners' PGN.

use crate::support::Desk;

/// One pair as fastchess writes it; the second game finished first.
const FASTCHESS: &str = "\u{feff}[Event \"Fastchess Tournament\"]\r\n[Round \"1\"]\r\n\
    [White \"base\"]\r\n[Black \"dev\"]\r\n[Result \"0-1\"]\r\n[Termination \"normal\"]\r\n\r\n\
    1. f3 {book} e5 {book} 2. g4 {-0.50/4 0.010s, n=100, sd=5} Qh4# {+M1/2 0.002s, n=40,\r\n\
    Black mates} 0-1\r\n\r\n\
    [Round \"1\"]\r\n[White \"dev\"]\r\n[Black \"base\"]\r\n[Result \"1/2-1/2\"]\r\n\r\n\
    1. f3 {book} e5 {book} 2. e4 {0.00/6 0.004s, n=80, Draw by adjudication} 1/2-1/2\r\n";

/// A run of one pair. `keys` come before the players, of whom `dev` has `hash` and the
/// lines after it.
fn write_run(desk: &Desk, name: &str, keys: &str, hash: &str) {
    let (hash, options) = hash.split_once('\n').unwrap_or((hash, ""));
    let manifest = format!(
        "format = 1\nseed = 1\n{keys}\n[[players]]\nname = 'dev'\nhash = '{hash}'\n{options}\n\
             [[players]]\nname = 'base'\nhash = 'b'\n"
    );
    desk.write(&format!("{name}/run.toml"), manifest);
    // Each run has an opening of its own, as games that repeat count once.
    let file = char::from(b'a' + name.bytes().last().unwrap() % 8);
    desk.write(&format!("{name}/games.pgn"), FASTCHESS.replace("f3", &format!("{file}3")));
}

#[test]
fn reads_another_runners_pgn() {
    let desk = Desk::new();
    desk.write("a.pgn", FASTCHESS);
    desk.expect("report a.pgn", 0, &["base vs dev", "[0, 1, 0, 0, 0]", "checkmate 1"]);
    let tested = "report a.pgn --first dev --sprt 0,5 --sprt-model logistic";
    desk.expect(tested, 0, &["dev vs base", "[0, 0, 0, 1, 0]", "logistic model"]);
    desk.expect(
        "report a.pgn --sprt 0,5",
        0,
        &["Warning: base is taken as the first", "--first dev"],
    );
    desk.expect("report a.pgn --markdown", 0, &["### Results of base vs dev", "| too few games |"]);
    desk.write("conflict.pgn", FASTCHESS.replace("Black mates} 0-1", "Black mates} 1-0"));
    desk.expect("report conflict.pgn", 0, &["[0, 1, 0, 0, 0]", "line 9: the moves end in 1-0"]);
    desk.expect("report a.pgn --json --html a.html", 0, &["\"format\": 1"]);
    assert!(desk.read("a.html").contains("<h1>base vs dev</h1>"));
    desk.write("torn.pgn", &FASTCHESS[..FASTCHESS.len() - 20]);
    desk.expect("report torn.pgn", 0, &["the last game is cut short", "Games: 1,"]);
}

#[test]
fn merges_shards_and_says_which_are_missing() {
    let desk = Desk::new();
    for index in 1..=3 {
        let keys = format!("id = 'x'\ntotal_games = 6\nshard = '{index}/3'");
        write_run(&desk, &format!("s{index}"), &keys, "d");
    }
    desk.expect("report s3 s1 s2", 0, &["dev vs base", "[0, 0, 0, 3, 0]"]);
    desk.expect("report s3 s1", 0, &["Missing from the 3 shards: 2.", "4 of 6 games"]);
    write_run(&desk, "whole", "id = 'x'", "d");
    desk.expect("report s1 whole", 1, &["s1 and whole hold the same games"]);
    desk.expect("report s1 ./s1/games.pgn", 1, &["hold the same games"]);
    desk.expect("report . s1", 1, &["the same file"]);
}

#[test]
fn whatever_changes_play_tells_runs_apart() {
    let desk = Desk::new();
    let test = "[sprt]\nelo0 = 0.0\nelo1 = 5.0\nalpha = 0.05\nbeta = 0.05\nmodel = 'normalized'";
    write_run(&desk, "run1", "id = 'x'", "d");
    write_run(&desk, "run2", "id = 'y'\nschedule = 'gauntlet'", "d");
    desk.expect("report run1 run2", 0, &["Games: 4,"]);
    for (keys, dev, difference) in [
        ("conditions = '8+0.08'", "d", "the conditions"),
        ("[referee]\nmax_moves = 40", "d", "referee.max_moves=40 against none"),
        ("[openings]\nhash = 'other'", "d", "the openings of seed 1"),
        (test, "d", "the SPRT"),
        ("", "e", "the hash of dev (e against d)"),
        ("", "d\nengine_source = 'new'", "the version of dev (d-new against d)"),
        (
            "",
            "d\n[players.options]\n'Skill Level' = '0'",
            "dev (options.skill level=0 against none)",
        ),
    ] {
        write_run(&desk, "run3", &format!("id = 'z'\n{keys}"), dev);
        desk.expect(
            "report run1 run3/games.pgn",
            0,
            &["2 sets of conditions", "Games: 2,", difference],
        );
        desk.expect(
            "report run1 run3 --pool",
            0,
            &["Games: 4,", "The pooled games differ", difference],
        );
    }
    write_run(&desk, "run3", &format!("id = 'z'\n{test}"), "d");
    desk.expect(
        "report run1 run3 --json --html a.html",
        0,
        &["\"other_results\": [\n", "not decided yet"],
    );
    desk.expect("report run3 --first base", 0, &["base vs dev", "A run's own SPRT"]);
}

#[test]
fn tags_tell_loose_games_apart() {
    let desk = Desk::new();
    for (tag, difference) in [
        ("WhiteHash", "the hash of base (2 against 1)"),
        ("TimeControl", "the time control (2 against 1)"),
        ("BlackTimeControl", "the time control of base"),
        ("RunId", "which run they belong to (2 against 1)"),
    ] {
        let tagged = |value| FASTCHESS.replace("[Round", &format!("[{tag} \"{value}\"][Round"));
        desk.write("a.pgn", tagged(1) + &tagged(2).replace("f3", "f4"));
        desk.expect("report a.pgn", 0, &["2 sets of conditions", "Games: 2,", difference]);
    }
}

#[test]
fn finds_the_games_among_runs_of_every_kind() {
    let desk = Desk::new();
    desk.write("runs/tuned/tune.toml", "");
    desk.write("runs/ablated/timings.txt", "");
    desk.write("runs/page\u{202e}.html", "<!doctype html>");
    desk.expect(
        "report runs/tuned runs/ablated",
        0,
        &["runs/tuned is a run of `tune`", "`ablate`"],
    );
    desk.expect("report runs/tuned --json", 0, &["\"games\": 0"]);
    write_run(&desk, "runs/ablated/variant", "id = 'x'", "d");
    let passed = ["Games: 2,", "runs/tuned is a run", "runs/page\\u202e.html is not PGN"];
    desk.expect("report runs/ablated runs/page\u{202e}.html runs/tuned", 0, &passed);
    desk.expect("report runs", 0, &passed[..2]);
}

#[test]
fn mistakes_are_named_and_no_games_are_overwritten() {
    let desk = Desk::new();
    desk.write("a.pgn", FASTCHESS);
    desk.write("other.pgn", FASTCHESS.replace("dev", "third"));
    desk.write("empty/empty.pgn", "");
    desk.expect("report absent.pgn", 1, &["absent.pgn"]);
    desk.expect("report empty", 1, &["empty is not a run folder"]);
    desk.expect("report empty/empty.pgn", 1, &["no finished game"]);
    desk.expect("report a.pgn --first deb", 1, &["no player is called deb; there are base, dev"]);
    desk.expect("report a.pgn other.pgn --sprt 0,5", 1, &["two players"]);
    desk.expect("report a.pgn --html absent/a.html", 1, &["cannot write absent/a.html"]);
    desk.expect("report --html a.pgn other.pgn", 2, &["name the page to write"]);
    assert_eq!(desk.read("a.pgn"), FASTCHESS);
}
