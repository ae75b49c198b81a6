//! The harness: a folder for each test, in which it runs the program.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_darkswitch");
pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
/// A small personality. Every other one costs a test some seconds of compiling.
pub const PLAYER: &str = "[mvv_lva]\n[quiescence]\n[delta_pruning]\nmargin = 200\n";

/// The program, run in the checkout, with a cache that all tests share and that is not the user's.
pub fn program() -> Command {
    let mut command = Command::new(PROGRAM);
    if std::env::var_os("DARKSWITCH_CACHE").is_none() {
        command.env("DARKSWITCH_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"));
    }
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// How a command ended, and what it printed.
pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    pub fn of(command: &mut Command) -> Self {
        Self::wait_for(command.spawn().unwrap())
    }

    pub fn wait_for(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn assert_success(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self
    }

    /// The standard output after a success, or else the standard error.
    pub fn into_result(self) -> Result<String, String> {
        if self.code == Some(0) { Ok(self.stdout) } else { Err(self.stderr) }
    }

    /// The standard output, then the standard error.
    pub fn printed(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

/// A folder to work in, named after its test and left behind for a look at a failure. It holds
/// [`PLAYER`] as `player.toml` and, on Unix, the program's own engine as `./sound`.
pub struct Desk(PathBuf);

impl Desk {
    pub fn new() -> Self {
        thread_local!(static DESKS: Cell<u32> = const { Cell::new(0) });
        DESKS.set(DESKS.get() + 1);
        let test = std::thread::current().name().unwrap().replace("::", "/");
        let desk = Self(format!("{}/{test}-{}", env!("CARGO_TARGET_TMPDIR"), DESKS.get()).into());
        let _ = fs::remove_dir_all(&desk.0);
        desk.write("player.toml", PLAYER);
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(PROGRAM, desk.path("darkswitch")).unwrap();
            desk.script("sound", "echo $$ >>pids\nexec ./darkswitch");
        }
        desk
    }

    /// A desk with a copy of `fixture`, a folder of tests/fixtures, called `name`.
    pub fn with_fixture(fixture: &str, name: &str) -> Self {
        let desk = Self::new();
        copy_tree(&Path::new(FIXTURES).join(fixture), &desk.path(name));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn exists(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// The sorted names in a folder.
    #[track_caller]
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The text of a file that may be absent, or still being written.
    pub fn read_or_empty(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    /// Writes a file, and makes its folder.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    /// Writes a shell script, through a shell: a file that this process had open could
    /// leak into another test's child, and be too busy to run.
    pub fn script(&self, name: &str, body: &str) {
        let write = r#"printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1""#;
        let mut shell = Command::new("sh");
        shell.args(["-c", write, "sh", name, body]).current_dir(&self.0);
        assert!(shell.status().unwrap().success());
    }

    /// An engine that logs what it hears, and follows `cases` before the protocol. Its own way to
    /// play is to shuffle a knight from the start position.
    pub fn mock(&self, name: &str, cases: &str) {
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

    /// The program with the words of `line`, which only spaces separate.
    pub fn command(&self, line: &str) -> Command {
        let mut command = program();
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    /// The same on a machine with no Rust and an empty cache.
    pub fn command_without_compiler(&self, line: &str) -> Command {
        let mut command = self.command(line);
        command.envs([("DARKSWITCH_CACHE", "empty"), ("CARGO", "absent"), ("RUSTC", "absent")]);
        command
    }

    pub fn start(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Ended {
        Ended::wait_for(self.start(line))
    }

    /// Runs `line`, which must exit with `code` and print each of `parts` on either stream.
    #[track_caller]
    pub fn expect(&self, line: &str, code: i32, parts: &[&str]) -> Ended {
        let ended = self.run(line);
        assert_eq!(ended.code, Some(code), "{line}\n{}", ended.printed());
        assert_holds(&ended.printed(), parts);
        ended
    }

    #[track_caller]
    pub fn succeeds(&self, line: &str) -> Ended {
        self.expect(line, 0, &[])
    }

    /// Runs `line`, which must exit with `code` and print `complaint` on the standard error.
    #[track_caller]
    pub fn fails(&self, line: &str, code: i32, complaint: &str) {
        let stderr = self.expect(line, code, &[]).stderr;
        assert!(stderr.contains(complaint), "{line}\nno {complaint:?} in:\n{stderr}");
    }

    /// Each game of a folder on one line, without what depends on the time.
    pub fn games(&self, folder: &str) -> Vec<String> {
        let is_timeless = |line: &&str| !line.starts_with("[Game") && !line.starts_with("[Date");
        let is_timing = |word: &str| {
            word.starts_with("nps=")
                || word.trim_end_matches([',', '}']).ends_with('s') && word.contains('.')
        };
        let text = self.read_or_empty(&format!("{folder}/games.pgn"));
        let flatten = |game: &str| {
            let words = game.lines().filter(is_timeless).flat_map(str::split_whitespace);
            words.filter(|word| !is_timing(word)).collect::<Vec<_>>().join(" ")
        };
        text.split("[Event ").skip(1).map(flatten).collect()
    }

    pub fn assert_no_engine_is_left(&self) {
        let pids = self.read("pids").lines().collect::<Vec<_>>().join(",");
        assert!(!pids.is_empty());
        wait_until("the engines have gone", || {
            let listing = Command::new("ps").args(["-o", "stat=", "-p", &pids]).output().unwrap();
            String::from_utf8_lossy(&listing.stdout).lines().all(|state| state.contains('Z'))
        });
    }
}

fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_tree(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

pub fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
