//! `darkswitch report` on run folders and on other runners' PGN.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// One pair as fastchess writes it; the second game finished first.
const FASTCHESS: &str = "\u{feff}[Event \"Fastchess Tournament\"]\r\n[Round \"1\"]\r\n\
    [White \"base\"]\r\n[Black \"dev\"]\r\n[Result \"0-1\"]\r\n[Termination \"normal\"]\r\n\r\n\
    1. f3 {book} e5 {book} 2. g4 {-0.50/4 0.010s, n=100, sd=5} Qh4# {+M1/2 0.002s, n=40,\r\n\
    Black mates} 0-1\r\n\r\n\
    [Round \"1\"]\r\n[White \"dev\"]\r\n[Black \"base\"]\r\n[Result \"1/2-1/2\"]\r\n\r\n\
    1. f3 {book} e5 {book} 2. e4 {0.00/6 0.004s, n=80, Draw by adjudication} 1/2-1/2\r\n";

struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("report").join(name);
        let _ = fs::remove_dir_all(&path);
        Self(path)
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// A run of one pair. `keys` come before the players, of whom `dev` has `hash` and the
    /// lines after it.
    fn run(&self, name: &str, keys: &str, hash: &str) {
        let (hash, options) = hash.split_once('\n').unwrap_or((hash, ""));
        let manifest = format!(
            "format = 1\nseed = 1\n{keys}\n[[players]]\nname = 'dev'\nhash = '{hash}'\n{options}\n\
             [[players]]\nname = 'base'\nhash = 'b'\n"
        );
        self.write(&format!("{name}/run.toml"), &manifest);
        // Each run has an opening of its own, as games that repeat count once.
        let file = char::from(b'a' + name.bytes().last().unwrap() % 8);
        self.write(&format!("{name}/games.pgn"), &FASTCHESS.replace("f3", &format!("{file}3")));
    }

    /// Runs `report`, which must exit with `code` and print each of `wanted`.
    #[track_caller]
    fn expect(&self, arguments: &str, code: i32, wanted: &[&str]) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_darkswitch"));
        let command = command.current_dir(&self.0).arg("report").args(arguments.split(' '));
        let output = command.output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{printed}");
        for text in wanted {
            assert!(printed.contains(text), "no `{text}` in:\n{printed}");
        }
    }
}

#[test]
fn reads_another_runners_pgn() {
    let folder = Folder::new("foreign");
    folder.write("a.pgn", FASTCHESS);
    folder.expect("a.pgn", 0, &["base vs dev", "[0, 1, 0, 0, 0]", "checkmate 1"]);
    let tested = "a.pgn --first dev --sprt 0,5 --sprt-model logistic";
    folder.expect(tested, 0, &["dev vs base", "[0, 0, 0, 1, 0]", "logistic model"]);
    folder.expect("a.pgn --sprt 0,5", 0, &["Warning: base is taken as the first", "--first dev"]);
    folder.expect("a.pgn --markdown", 0, &["### Results of base vs dev", "| too few games |"]);
    folder.write("conflict.pgn", &FASTCHESS.replace("Black mates} 0-1", "Black mates} 1-0"));
    folder.expect("conflict.pgn", 0, &["[0, 1, 0, 0, 0]", "line 9: the moves end in 1-0"]);
    folder.expect("a.pgn --json --html a.html", 0, &["\"format\": 1"]);
    assert!(fs::read_to_string(folder.0.join("a.html")).unwrap().contains("<h1>base vs dev</h1>"));
    folder.write("torn.pgn", &FASTCHESS[..FASTCHESS.len() - 20]);
    folder.expect("torn.pgn", 0, &["the last game is cut short", "Games: 1,"]);
}

#[test]
fn merges_shards_and_says_which_are_missing() {
    let folder = Folder::new("shards");
    for index in 1..=3 {
        let keys = format!("id = 'x'\ntotal_games = 6\nshard = '{index}/3'");
        folder.run(&format!("s{index}"), &keys, "d");
    }
    folder.expect("s3 s1 s2", 0, &["dev vs base", "[0, 0, 0, 3, 0]"]);
    folder.expect("s3 s1", 0, &["Missing from the 3 shards: 2.", "4 of 6 games"]);
    folder.run("whole", "id = 'x'", "d");
    folder.expect("s1 whole", 1, &["s1 and whole hold the same games"]);
    folder.expect("s1 ./s1/games.pgn", 1, &["hold the same games"]);
    folder.expect(". s1", 1, &["the same file"]);
}

#[test]
fn whatever_changes_play_tells_runs_apart() {
    let folder = Folder::new("runs");
    let test = "[sprt]\nelo0 = 0.0\nelo1 = 5.0\nalpha = 0.05\nbeta = 0.05\nmodel = 'normalized'";
    folder.run("run1", "id = 'x'", "d");
    folder.run("run2", "id = 'y'\nschedule = 'gauntlet'", "d");
    folder.expect("run1 run2", 0, &["Games: 4,"]);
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
        folder.run("run3", &format!("id = 'z'\n{keys}"), dev);
        folder.expect("run1 run3/games.pgn", 0, &["2 sets of conditions", "Games: 2,", difference]);
        folder.expect("run1 run3 --pool", 0, &["Games: 4,", "The pooled games differ", difference]);
    }
    folder.run("run3", &format!("id = 'z'\n{test}"), "d");
    folder.expect(
        "run1 run3 --json --html a.html",
        0,
        &["\"other_results\": [\n", "not decided yet"],
    );
    folder.expect("run3 --first base", 0, &["base vs dev", "A run's own SPRT"]);
}

#[test]
fn tags_tell_loose_games_apart() {
    let folder = Folder::new("tags");
    for (tag, difference) in [
        ("WhiteHash", "the hash of base (2 against 1)"),
        ("TimeControl", "the time control (2 against 1)"),
        ("BlackTimeControl", "the time control of base"),
        ("RunId", "which run they belong to (2 against 1)"),
    ] {
        let tagged = |value| FASTCHESS.replace("[Round", &format!("[{tag} \"{value}\"][Round"));
        folder.write("a.pgn", &(tagged(1) + &tagged(2).replace("f3", "f4")));
        folder.expect("a.pgn", 0, &["2 sets of conditions", "Games: 2,", difference]);
    }
}

#[test]
fn finds_the_games_among_runs_of_every_kind() {
    let folder = Folder::new("kinds");
    folder.write("runs/tuned/tune.toml", "");
    folder.write("runs/ablated/timings.txt", "");
    folder.write("runs/page\u{202e}.html", "<!doctype html>");
    folder.expect("runs/tuned runs/ablated", 0, &["runs/tuned is a run of `tune`", "`ablate`"]);
    folder.expect("runs/tuned --json", 0, &["\"games\": 0"]);
    folder.run("runs/ablated/variant", "id = 'x'", "d");
    let passed = ["Games: 2,", "runs/tuned is a run", "runs/page\\u202e.html is not PGN"];
    folder.expect("runs/ablated runs/page\u{202e}.html runs/tuned", 0, &passed);
    folder.expect("runs", 0, &passed[..2]);
}

#[test]
fn mistakes_are_named_and_no_games_are_overwritten() {
    let folder = Folder::new("mistakes");
    folder.write("a.pgn", FASTCHESS);
    folder.write("other.pgn", &FASTCHESS.replace("dev", "third"));
    folder.write("empty/empty.pgn", "");
    folder.expect("absent.pgn", 1, &["absent.pgn"]);
    folder.expect("empty", 1, &["empty is not a run folder"]);
    folder.expect("empty/empty.pgn", 1, &["no finished game"]);
    folder.expect("a.pgn --first deb", 1, &["no player is called deb; there are base, dev"]);
    folder.expect("a.pgn other.pgn --sprt 0,5", 1, &["two players"]);
    folder.expect("a.pgn --html absent/a.html", 1, &["cannot write absent/a.html"]);
    folder.expect("--html a.pgn other.pgn", 2, &["name the page to write"]);
    assert_eq!(fs::read_to_string(folder.0.join("a.pgn")).unwrap(), FASTCHESS);
}
