//! The forge with stand-ins for cargo and rustc. `scripts/check_build.py` drives the real ones.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::support::{Desk, Ended, PROGRAM};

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

fn desk_with_tools() -> Desk {
    let desk = Desk::new();
    desk.script("cargo", CARGO);
    install_rustc(&desk, "1.999.0");
    desk
}

fn install_rustc(desk: &Desk, release: &str) {
    desk.script("rustc", &format!("echo 'release: {release}\nhost: any\n native'"));
}

fn build_command(desk: &Desk, player: &str) -> Command {
    let mut command = desk.command(&format!("build {player} --source embedded"));
    command.envs([("CARGO", "./cargo"), ("RUSTC", "./rustc"), ("RUSTFLAGS", "")]);
    command.env("DARKSWITCH_CACHE", "cache").env("FOLDER", desk.path(""));
    command
}

/// The binary, or the complaint.
fn build(desk: &Desk, player: &str) -> Result<PathBuf, String> {
    Ok(Ended::of(&mut build_command(desk, player)).into_result()?.trim_end().into())
}

#[test]
fn a_damaged_engine_is_built_again() {
    let desk = desk_with_tools();
    let engine = build(&desk, "bernstein").unwrap();
    let whole = fs::read(&engine).unwrap();
    let damages: [&dyn Fn() -> std::io::Result<()>; 4] = [
        &|| fs::write(&engine, &whole[..5]),
        &|| fs::write(&engine, whole.to_ascii_uppercase()),
        &|| fs::set_permissions(&engine, fs::Permissions::from_mode(0o644)),
        &|| fs::remove_file(&engine),
    ];
    for (before, damage) in (1..).zip(damages) {
        assert_eq!(
            (build(&desk, "bernstein").unwrap(), desk.read("cargo.log").lines().count()),
            (engine.clone(), before)
        );
        damage().unwrap();
        build(&desk, "bernstein").unwrap();
        assert_eq!(Command::new(&engine).output().unwrap().stdout, b"whole\n");
    }
}

#[test]
fn a_warm_cache_needs_no_compiler_and_a_cold_one_names_the_version() {
    let desk = desk_with_tools();
    let engine = build(&desk, "bernstein");
    let needed = concat!("needs Rust ", env!("CARGO_PKG_RUST_VERSION"));
    install_rustc(&desk, "1.93.0");
    assert_eq!(build(&desk, "bernstein"), engine);
    let complaint = build(&desk, "maniac").unwrap_err();
    assert!(complaint.contains(needed) && complaint.contains("1.93.0"), "{complaint}");

    desk.remove("rustc");
    assert_eq!(build(&desk, "bernstein"), engine);
    assert!(build(&desk, "maniac").unwrap_err().contains(needed));

    install_rustc(&desk, "2.0.0");
    assert_ne!(build(&desk, "bernstein").unwrap(), engine.unwrap(), "a new compiler is noticed");
}

#[test]
fn the_compilers_end_with_the_program() {
    let desk = desk_with_tools();
    let pipe = desk.path("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    desk.script("cargo", r#"(echo started; sleep 30; echo survived) > "$FOLDER/pipe" & wait"#);
    for signal in ["-TERM", "-KILL"] {
        let mut program = build_command(&desk, "bernstein").stderr(Stdio::null()).spawn().unwrap();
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

#[test]
fn a_program_without_a_compiler_takes_the_engines_beside_it() {
    let desk = desk_with_tools();
    build(&desk, "bernstein --kit kit").unwrap();
    assert_eq!(desk.list("kit/twins/native").len(), 2);
    // As with scripts, a copy that this process had open could be too busy to run.
    let copied = Command::new("cp").arg(PROGRAM).arg(desk.path("kit")).status();
    assert!(copied.unwrap().success());
    let beside = |arguments: &str| {
        let mut command = Command::new(desk.path("kit/darkswitch"));
        command.args(arguments.split(' ')).args(["--source", "embedded"]);
        command.env("DARKSWITCH_CACHE", desk.path("empty")).env("RUSTC", "absent");
        Ended::of(command.stdout(Stdio::piped()).stderr(Stdio::piped())).into_result()
    };
    for arguments in ["build bernstein", "build bernstein --live"] {
        let engine = beside(arguments).unwrap();
        assert_eq!(Command::new(engine.trim_end()).output().unwrap().stdout, b"whole\n");
    }
    let error = beside("build bernstein+search.default_depth=3").unwrap_err();
    assert!(error.contains("depth=3 is not among the engines beside this program"), "{error}");
}
