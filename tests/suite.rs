//! `darkswitch suite` as a user runs it, with the program itself and shell scripts as engines.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_darkswitch");
/// White mates in two with Kb6 or Kc7.
const BOARD: &str = "k7/8/2K5/8/8/8/8/7R w - -";
/// Logs each search, and dies on a position whose move counters are 7 and 9.
const MOCK: &str = "#!/bin/sh\nwhile read -r line; do case $line in\n\
                    uci) echo uciok;; isready) echo readyok;; *' 7 9') exit 3;;\n\
                    go*) echo >>searches; echo bestmove c6b6;; esac; done\n";

/// A folder that holds the engines `./sound` and `./mock`.
struct Desk(PathBuf);

impl Desk {
    fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("suite").join(name);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        symlink(PROGRAM, path.join("sound")).unwrap();
        // A file that this process had open could leak into another test's child, and be busy.
        let write = ["-c", r#"printf %s "$0" >mock && chmod +x mock"#, MOCK];
        assert!(Command::new("sh").args(write).current_dir(&path).status().unwrap().success());
        Self(path)
    }

    fn write_suite(&self, operations: &[&str]) {
        let lines: Vec<_> = operations.iter().map(|it| format!("{BOARD} {it}\n")).collect();
        fs::write(self.0.join("s.epd"), lines.concat()).unwrap();
    }

    /// Checks the exit code and that the outputs hold each of `words`. Returns stdout.
    fn expect(&self, line: &str, code: i32, words: &[&str]) -> String {
        let mut command = Command::new(PROGRAM);
        let ended =
            command.arg("suite").args(line.split(' ')).current_dir(&self.0).output().unwrap();
        let [out, log] = [ended.stdout, ended.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(ended.status.code(), Some(code), "{line}\n{log}");
        for word in words {
            assert!(out.contains(word) || log.contains(word), "{line}: no {word}\n{out}{log}");
        }
        out
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }
}

#[test]
fn a_run_resumes_grows_and_refuses_another_run() {
    let desk = Desk::new("resumes");
    desk.write_suite(&["bm Kb6;", "dm 2;", "bm Rh2;"]);
    let line = "./sound ./mock s.epd --depth 4 --out run";
    desk.expect(&format!("{line} --first 2"), 0, &["2 positions"]);
    let whole = desk.read("run/searches.txt");
    fs::write(desk.0.join("run/searches.txt"), &whole[..whole.len() - 3]).unwrap();
    let json = desk.expect(&format!("{line} --json"), 0, &["\"fastest\": 1"]);
    assert_eq!(desk.read("searches").len(), 4, "two, the torn one, and the third position");
    assert_eq!(desk.expect(&format!("{line} --json"), 0, &[]), json);
    desk.expect(&format!("{line} --first 1 --markdown"), 0, &["| Nodes |", "1 positions"]);
    assert_eq!(desk.read("searches").len(), 4);

    desk.expect(&line.replace('4', "5"), 1, &["limits was depth 4, and is now depth 5"]);
    desk.expect(&line.replace("./sound", "./mock"), 1, &["players.1.hash was"]);
    fs::write(desk.0.join("run/searches.txt"), format!("{whole}1 3 5 pv a1a1\n")).unwrap();
    desk.expect(line, 1, &["line 5: the line is damaged"]);
    desk.write_suite(&["bm Kb6;"]);
    desk.expect(line, 1, &["positions was"]);
}

#[test]
fn an_engine_that_dies_loses_one_position_unless_it_always_does() {
    let desk = Desk::new("dies");
    desk.write_suite(&["bm Kb6", "7 9 bm Kb6", "bm Kb6"]);
    desk.expect("./mock s.epd --out run", 1, &["2/3", "On line 2, mock stopped running"]);
    assert_eq!(desk.read("run/searches.txt").lines().count(), 2, "a failure is tried again");
    desk.write_suite(&["7 9 bm Kb6"; 3]);
    desk.expect("./mock s.epd", 1, &["mock failed on 3 positions in a row"]);
}

#[test]
fn bad_lines_are_named_and_a_flag_skips_them() {
    let desk = Desk::new("bad-lines");
    desk.write_suite(&["bm Kb7;", "bm Kb6;", "id none;", "bm Kb6;\nrubbish"]);
    let faults = ["s.epd: line 1: bm: `Kb7` is not legal", "line 3: there is no `bm`", "line 5"];
    desk.expect("./mock s.epd", 1, &[&faults[..], &["--skip-bad-lines"]].concat());
    let line = "./mock s.epd --skip-bad-lines";
    desk.expect(line, 0, &[&faults[..], &["2 positions (3 skipped)", "2/2"]].concat());
    assert!(desk.expect(&format!("{line} --json"), 0, &[]).contains(faults[0]));
    desk.write_suite(&["bm Kb7;"]);
    desk.expect(line, 1, &["No line of the file can be used"]);
}

#[test]
fn two_players_need_no_answers() {
    let desk = Desk::new("differences");
    fs::write(desk.0.join("s.epd"), "k7/8/2K5/8/8/8/7q/7R w - - id queen;").unwrap();
    let table =
        desk.expect("./sound ./mock s.epd --depth 2", 0, &["differ most", "queen     Rxh2 (cp"]);
    assert!(!table.contains("Solved") && !table.contains("explain"), "{table}");
    desk.expect("./mock ./mock s.epd", 0, &["agree on every move"]);
    desk.expect("./mock s.epd --differences 3", 2, &["exactly two players"]);
}
