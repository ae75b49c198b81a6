//! `darkswitch match` as a user runs it. The program itself is the sound engine, and shell scripts
//! are the misbehaving ones.
#![cfg(unix)]

mod faults;
mod finding;
mod hearing;
mod resuming;
mod settings;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod surveys;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const PROGRAM: &str = env!("CARGO_BIN_EXE_darkswitch");

/// A folder to work in, which holds the sound engine as `./sound`.
struct Arena(PathBuf);

struct Ended {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Arena {
    fn new(name: &str) -> Self {
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("matches").join(name);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        symlink(PROGRAM, path.join("darkswitch")).unwrap();
        let arena = Self(path);
        arena.script("sound", "echo $$ >>pids\nexec ./darkswitch");
        arena
    }

    /// With `player.toml`, the small personality that tests/tuning.rs compiles too.
    fn with_player(name: &str) -> Self {
        let arena = Self::new(name);
        arena.write("player.toml", "[mvv_lva]\n[quiescence]\n[delta_pruning]\nmargin = 200\n");
        arena
    }

    /// A shell writes it: a file that this process had open could leak into another test's child,
    /// and be too busy to run.
    fn script(&self, name: &str, body: &str) {
        let write = r#"printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1""#;
        let mut shell = Command::new("sh");
        shell.args(["-c", write, "sh", name, body]).current_dir(&self.0);
        assert!(shell.status().unwrap().success());
    }

    /// An engine that logs what it hears, and follows `cases` before the protocol. Its own way to
    /// play is to shuffle a knight from the start position.
    fn mock(&self, name: &str, cases: &str) {
        let body = format!(
            r#"echo $$ >>pids
play() {{
    case $((plies % 4)) in 0) move=g1f3;; 1) move=g8f6;; 2) move=f3g1;; 3) move=f6g8;; esac
    echo "bestmove $move"
}}
while read -r line; do
    echo "$line" >>"$0.log"
    case $line in
    {cases}
    uci) echo 'option name Hash type spin default 1 min 1 max 64'; echo uciok;;
    isready) echo readyok;;
    position*) set -- $line; plies=$(($# > 2 ? $# - 3 : 0));;
    go*) play;;
    quit) exit;;
    esac
done"#
        );
        self.script(name, &body);
    }

    fn command(&self, line: &str) -> Command {
        let mut command = support::program();
        command.args(line.split(' ')).current_dir(&self.0);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn start(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    fn run(&self, line: &str) -> Ended {
        ended(self.start(line))
    }

    fn succeeds(&self, line: &str) -> Ended {
        let ended = self.run(line);
        assert_eq!(ended.code, Some(0), "{line}\n{}", ended.stderr);
        ended
    }

    fn fails(&self, line: &str, code: i32, complaint: &str) {
        let ended = self.run(line);
        assert_eq!(ended.code, Some(code), "{line}\n{}", ended.stderr);
        assert!(ended.stderr.contains(complaint), "{line}\n{}", ended.stderr);
    }

    /// Empty if there is no such file.
    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.join(name)).unwrap_or_default()).into_owned()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.join(name), text).unwrap();
    }

    /// Each game of a folder on one line, without what depends on the time.
    fn games(&self, folder: &str) -> Vec<String> {
        let is_timeless = |line: &&str| !line.starts_with("[Game") && !line.starts_with("[Date");
        let is_timing = |word: &str| {
            word.starts_with("nps=")
                || word.trim_end_matches([',', '}']).ends_with('s') && word.contains('.')
        };
        let text = self.read(&format!("{folder}/games.pgn"));
        let flatten = |game: &str| {
            let words = game.lines().filter(is_timeless).flat_map(str::split_whitespace);
            words.filter(|word| !is_timing(word)).collect::<Vec<_>>().join(" ")
        };
        text.split("[Event ").skip(1).map(flatten).collect()
    }

    fn assert_no_engine_is_left(&self) {
        let pids = self.read("pids").lines().collect::<Vec<_>>().join(",");
        assert!(!pids.is_empty());
        wait_until("the engines have gone", || {
            let listing = Command::new("ps").args(["-o", "stat=", "-p", &pids]).output().unwrap();
            String::from_utf8_lossy(&listing.stdout).lines().all(|state| state.contains('Z'))
        });
    }
}

fn ended(child: Child) -> Ended {
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
    Ended { code: output.status.code(), stdout, stderr }
}

fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
