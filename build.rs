//! Checks every file in `personalities/`, embeds those and the engine's source in the program, and
//! has the forge emit one binary per personality, which cargo itself cannot do for new files.

// The library uses these two modules in full.
#[allow(dead_code, unused_imports)]
#[path = "src/forge/mod.rs"]
mod forge;
#[allow(dead_code, unused_imports, clippy::enum_variant_names)]
#[path = "src/personality/mod.rs"]
mod personality;

use std::path::{Path, PathBuf};
use std::{env, fs};

use forge::emit::Invocation;
use forge::{Result, Source, codegen};
use personality::{Settings, ShippedFiles, toml};

/// What `darkswitch` plays as: the first of these that is shipped.
const STRONGEST: [&str; 2] = ["flagship", "darkthought"];
/// The parts of `src/` that no engine holds, so that editing them recompiles none.
const PROGRAM_ONLY: [&str; 3] = ["main.rs", "cli", "lab"];

fn main() {
    if let Err(message) = run() {
        message.lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn run() -> Result {
    let build = invocation();
    let personality_files = shipped_files(&build.checkout.join("personalities"))?;
    let engine = engine_files(&build.checkout)?;
    let (shipped_table, engine_table) = (personality_files.table(), engine.table());
    let (shipped, source) = (ShippedFiles(&shipped_table), Source(&engine_table));
    let personalities = check(shipped)?;

    let named = |name: &&str| personalities.iter().find(|settings| settings.name() == *name);
    let strongest = STRONGEST.iter().find_map(named).cloned().unwrap_or_default();
    write(&build.out_dir.join("strongest.rs"), &codegen::definition(&strongest))?;
    write(&build.out_dir.join("shipped.rs"), &personality_files.embedding())?;
    write(&build.out_dir.join("source.rs"), &engine.embedding())?;
    println!("cargo::rustc-cfg=embedded");

    // Nobody would get the binaries of a dependency, of a lint run or of `cargo install`.
    if option_env!("CARGO_PRIMARY_PACKAGE").is_none() || cfg!(clippy) || build.is_install() {
        return Ok(());
    }
    build.remove_orphans(&shipped.names());
    let wanted = build.wanted(&shipped.names(), &source.features()?)?;
    emit(&build, source, &wanted.iter().filter_map(named).collect::<Vec<_>>())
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

fn emit(build: &Invocation, source: Source, personalities: &[&Settings]) -> Result {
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
    watch(&build.out_dir.join("missing, so that the forge tries again"));
    Ok(())
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn write(path: &Path, text: &str) -> Result {
    fs::write(path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn shipped_files(folder: &Path) -> Result<Files> {
    watch(folder);
    let mut files = Files::below(folder);
    // A large file that is no personality is not one that a personality could name either.
    let is_usable = |path: &Path| {
        let is_small = path.metadata().is_ok_and(|file| file.len() <= toml::MAX_BYTES as u64);
        path.is_dir() || is_small || path.extension().is_some_and(|end| end == "toml")
    };
    files.add(folder, &is_usable)?;
    Ok(files)
}

fn engine_files(checkout: &Path) -> Result<Files> {
    let mut roots = children(&checkout.join("src"))?;
    roots.retain(|path| !PROGRAM_ONLY.iter().any(|name| path.ends_with(name)));
    roots.extend(["Cargo.toml", "Cargo.lock"].map(|name| checkout.join(name)));
    let mut files = Files::below(checkout);
    for root in roots.iter().filter(|root| root.exists()) {
        watch(root);
        files.add(root, &|path| !path.ends_with("tests.rs") && !path.ends_with("tests"))?;
    }
    Ok(files)
}

/// The entries of a folder in order, without hidden files and editors' backups.
fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let is_litter = |name: &str| name.starts_with(['.', '#']) || name.ends_with('~');
    let entries =
        entries.flatten().filter(|entry| !is_litter(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

/// Files by their path below `root`, with their bytes.
struct Files {
    root: PathBuf,
    contents: Vec<(String, Vec<u8>)>,
}

impl Files {
    fn below(root: &Path) -> Self {
        Self { root: root.to_owned(), contents: Vec::new() }
    }

    /// Adds a file, or all that `wanted` accepts within a folder.
    fn add(&mut self, path: &Path, wanted: &dyn Fn(&Path) -> bool) -> Result {
        if path.is_dir() {
            let mut paths = children(path)?.into_iter().filter(|path| wanted(path));
            paths.try_for_each(|path| self.add(&path, wanted))?;
        } else if path.is_file() {
            let name = path.strip_prefix(&self.root).ok().and_then(Path::to_str);
            let name = name.ok_or_else(|| format!("{}: the name is not UTF-8", path.display()))?;
            let bytes = fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
            self.contents.push((name.replace(std::path::MAIN_SEPARATOR, "/"), bytes));
        }
        Ok(())
    }

    fn table(&self) -> Vec<(&str, &[u8])> {
        self.contents.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect()
    }

    /// The Rust expression for `table()`.
    fn embedding(&self) -> String {
        let row = |(name, bytes): &(String, Vec<u8>)| {
            format!("    ({name:?}, b\"{}\"),\n", bytes.escape_ascii())
        };
        format!("&[\n{}]\n", self.contents.iter().map(row).collect::<String>())
    }
}
