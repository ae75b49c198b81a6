//! Checks every file in `personalities/`, embeds those and the engine's source in the program, and
//! has the forge emit one binary per personality, which cargo itself cannot do for new files.

// The library uses these two modules in full.
#[allow(dead_code, unused_imports)]
#[path = "src/forge/mod.rs"]
mod forge;
#[allow(dead_code, unused_imports, clippy::enum_variant_names)]
#[path = "src/personality/mod.rs"]
mod personality;

use std::path::Path;
use std::{env, fs, thread};

use forge::emit::Invocation;
use forge::{Result, Snapshot, Source, cannot, codegen, prebuilt, tree};
use personality::{Settings, ShippedFiles};

/// The personality that `darkswitch` itself plays as.
const STRONGEST: &str = "flagship";

fn main() {
    if let Err(message) = run() {
        message.lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn run() -> Result {
    let build = invocation();
    tree::roots(&build.checkout)?.iter().for_each(|root| watch(root));
    let snapshot = Snapshot::working_tree(&build.checkout)?;
    let shipped = ShippedFiles(snapshot.shipped);
    let source = snapshot.source;
    let personalities = check(shipped)?;

    let named = |name: &&str| personalities.iter().find(|settings| settings.name() == *name);
    let strongest = named(&STRONGEST).ok_or_else(|| {
        format!("personalities/{STRONGEST}.toml is missing, and the program itself plays as it")
    })?;
    write(&build.out_dir.join("strongest.rs"), codegen::module(strongest))?;
    if let Some((name, bytes)) = codegen::included(strongest) {
        write(&build.out_dir.join(name), bytes)?;
    }
    write(&build.out_dir.join("shipped.rs"), tree::embedding(snapshot.shipped))?;
    // A new commit alone runs nothing again: the old one and its diff still describe this source.
    let commit = snapshot.commit().map(|commit| (&commit.id, &commit.diff));
    let (files, checkout) = (tree::embedding(source.0), build.checkout.to_string_lossy());
    let origin =
        format!("Origin {{ source: {files}, commit: {commit:?}, checkout: {checkout:?} }}");
    write(&build.out_dir.join("origin.rs"), origin)?;
    println!("cargo::rustc-cfg=embedded");

    // Nobody would get the binaries of a dependency, of a lint run or of `cargo install`.
    if option_env!("CARGO_PRIMARY_PACKAGE").is_none() || cfg!(clippy) {
        return Ok(());
    }
    let wanted = build.wanted(&shipped.names(), &source.features()?);
    if wanted != Ok(Vec::new()) && build.is_install() {
        // A later `cargo build` may share this folder, and must not find its work done.
        run_again(&build);
        return Ok(());
    }
    build.remove_orphans(&shipped.names());
    let wanted = Vec::from_iter(wanted?.iter().filter_map(named));
    thread::scope(|scope| {
        // Another profile may ask for other code than `[profile.release]` does.
        if build.profile_dir().ends_with("release") {
            scope.spawn(|| prebuild(&build, source, strongest));
        }
        emit(&build, source, &wanted)
    })
}

/// If this fails, cargo compiles the program as usual, and tells of any mistake in it.
fn prebuild(build: &Invocation, source: Source, strongest: &Settings) {
    watch(&build.checkout.join("src"));
    match prebuilt::build(build, source, strongest) {
        Ok(libraries) => {
            println!("cargo::rustc-link-search={}", libraries.display());
            println!("cargo::rustc-cfg=prebuilt");
        }
        Err(failure) => eprintln!("{failure}"),
    }
}

fn invocation() -> Invocation {
    let variable = |name| env::var_os(name).unwrap_or_default();
    let features = variable("CARGO_CFG_FEATURE");
    Invocation {
        checkout: variable("CARGO_MANIFEST_DIR").into(),
        out_dir: variable("OUT_DIR").into(),
        target: variable("TARGET").to_string_lossy().into_owned(),
        is_release: variable("PROFILE") == "release",
        features: features.to_string_lossy().split_terminator(',').map(str::to_owned).collect(),
    }
}

fn check(shipped: ShippedFiles) -> Result<Vec<Settings>> {
    let load = |name: &str| {
        if !name.chars().all(|next| next.is_ascii_alphanumeric() || "-_".contains(next)) {
            return Err(format!(
                "personalities/{name}.toml cannot name a binary: use only letters, digits, - and _"
            ));
        }
        Ok(shipped.load(name)?)
    };
    shipped.names().into_iter().map(load).collect()
}

fn emit(build: &Invocation, source: Source<'static>, personalities: &[&Settings]) -> Result {
    if personalities.is_empty() {
        return Ok(());
    }
    for settings in personalities {
        for note in settings.notes() {
            println!("cargo::warning=personalities/{}.toml: {note}", settings.name());
        }
    }
    match build.emit(source, personalities) {
        Ok(binaries) => binaries.iter().for_each(|binary| watch(binary)),
        Err(failure) => return defer(build, &failure),
    }
    // A build script learns only where cargo builds, which `build.build-dir` moves out of `target`.
    let target = build.checkout.join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
    if !build.profile_dir().starts_with(target) {
        println!("cargo::warning=the engines are in {}", build.profile_dir().display());
    }
    Ok(())
}

/// A mistake in `src/` is better told by the compiler than by a failed build script. So this one
/// succeeds, and leaves a message on which `main.rs` fails if the library does not fail first.
fn defer(build: &Invocation, failure: &str) -> Result {
    let log = build.out_dir.join("forge.log");
    write(&log, failure)?;
    let summary = failure.lines().next().unwrap_or_default();
    println!("cargo::rustc-env=DARKSWITCH_FORGE_FAILURE={summary} (see {})", log.display());
    run_again(build);
    Ok(())
}

fn run_again(build: &Invocation) {
    watch(&build.out_dir.join("missing, so that the next build runs the script"));
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result {
    fs::write(path, bytes).map_err(cannot("write", path))
}
