//! The forge with stand-ins for cargo and rustc. `scripts/check_build.py` drives the real ones.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Leaves a script where each engine belongs, and notes that it ran.
const CARGO: &str = r#"
while [ "$1" != --target ]; do shift; done
echo ran >> "$FOLDER/cargo.log"
mkdir -p "$6/$2/engine"
for engine in "$6"/../src/bin/*; do
    printf '#!/bin/sh\necho whole\n' > "$6/$2/engine/${engine##*/}"
    chmod +x "$6/$2/engine/${engine##*/}"
    echo "\"compiler-artifact\" ${engine##*/}"
done"#;

struct Shop(PathBuf);

impl Shop {
    fn new(test: &str) -> Self {
        let name = format!("forge-{test}-{}", std::process::id());
        let shop = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        fs::create_dir_all(&shop.0).unwrap();
        shop.tool("cargo", CARGO);
        shop.rustc("1.999.0");
        shop
    }

    /// A shell writes it: a file that this process had open for writing may refuse to run.
    fn tool(&self, name: &str, body: &str) {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""#]);
        assert!(shell.arg(self.0.join(name)).arg(body).status().unwrap().success());
    }

    fn rustc(&self, release: &str) {
        self.tool("rustc", &format!("echo 'release: {release}\nhost: any\n native'"));
    }

    fn command(&self, player: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_darkswitch"));
        command.args(["build", player, "--source", "embedded"]).current_dir(&self.0);
        command.envs([("CARGO", "./cargo"), ("RUSTC", "./rustc"), ("RUSTFLAGS", "")]);
        command.env("DARKSWITCH_CACHE", "cache").env("FOLDER", &self.0);
        command
    }

    /// The binary, or the complaint.
    fn build(&self, player: &str) -> Result<PathBuf, String> {
        let output = self.command(player).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        if output.status.success() { Ok(stdout.trim_end().into()) } else { Err(stderr) }
    }

    fn compilations(&self) -> usize {
        fs::read_to_string(self.0.join("cargo.log")).unwrap().lines().count()
    }
}

impl Drop for Shop {
    fn drop(&mut self) {
        drop(fs::remove_dir_all(&self.0));
    }
}

#[test]
fn a_damaged_engine_is_built_again() {
    let shop = Shop::new("damage");
    let engine = shop.build("bernstein").unwrap();
    let whole = fs::read(&engine).unwrap();
    let damages: [&dyn Fn() -> std::io::Result<()>; 4] = [
        &|| fs::write(&engine, &whole[..5]),
        &|| fs::write(&engine, whole.to_ascii_uppercase()),
        &|| fs::set_permissions(&engine, fs::Permissions::from_mode(0o644)),
        &|| fs::remove_file(&engine),
    ];
    for (before, damage) in (1..).zip(damages) {
        assert_eq!(
            (shop.build("bernstein").unwrap(), shop.compilations()),
            (engine.clone(), before)
        );
        damage().unwrap();
        shop.build("bernstein").unwrap();
        assert_eq!(Command::new(&engine).output().unwrap().stdout, b"whole\n");
    }
}

#[test]
fn a_warm_cache_needs_no_compiler_and_a_cold_one_names_the_version() {
    let shop = Shop::new("warm");
    let engine = shop.build("bernstein");
    let needed = concat!("needs Rust ", env!("CARGO_PKG_RUST_VERSION"));
    shop.rustc("1.93.0");
    assert_eq!(shop.build("bernstein"), engine);
    let complaint = shop.build("maniac").unwrap_err();
    assert!(complaint.contains(needed) && complaint.contains("1.93.0"), "{complaint}");

    fs::remove_file(shop.0.join("rustc")).unwrap();
    assert_eq!(shop.build("bernstein"), engine);
    assert!(shop.build("maniac").unwrap_err().contains(needed));

    shop.rustc("2.0.0");
    assert_ne!(shop.build("bernstein").unwrap(), engine.unwrap(), "a new compiler is noticed");
}

#[test]
fn the_compilers_end_with_the_program() {
    let shop = Shop::new("signal");
    let pipe = shop.0.join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    shop.tool("cargo", r#"(echo started; sleep 30; echo survived) > "$FOLDER/pipe" & wait"#);
    for signal in ["-TERM", "-KILL"] {
        let mut program = shop.command("bernstein").stderr(Stdio::null()).spawn().unwrap();
        let (mut compiler, mut heard) =
            (BufReader::new(fs::File::open(&pipe).unwrap()), String::new());
        compiler.read_line(&mut heard).unwrap();
        Command::new("sh")
            .args(["-c", &format!("kill {signal} {}", program.id())])
            .status()
            .unwrap();
        program.wait().unwrap();
        compiler.read_to_string(&mut heard).unwrap();
        assert_eq!(heard, "started\n");
    }
}
