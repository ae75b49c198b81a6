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

    /// A run of one pair. `keys` come before the players, of whom `dev` has `hash`.
    fn run(&self, name: &str, keys: &str, hash: &str) {
        let manifest = format!(
            "format = 1\nseed = 1\n{keys}\n[[players]]\nname = 'dev'\nhash = '{hash}'\n\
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
    folder.expect("s1 ./s1/games.pgn", 1, &["the same file"]);
}

#[test]
fn merges_runs_only_if_a_name_means_one_player() {
    let folder = Folder::new("runs");
    let test = "[sprt]\nelo0 = 0.0\nelo1 = 5.0\nalpha = 0.05\nbeta = 0.05\nmodel = 'normalized'";
    folder.run("one", &format!("id = 'x'\nconditions = '1+0.01'\n{test}"), "d");
    folder.run("slower", "id = 'y'\nconditions = '8+0.08'", "d");
    folder.run("changed", "id = 'z'", "e");
    folder.expect("one", 0, &["(1+0.01)", "[0.00, 5.00]", "not decided yet"]);
    folder.expect("one slower", 0, &["Games: 4,", "different conditions"]);
    folder.expect("one changed", 1, &["different players under the name dev"]);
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
