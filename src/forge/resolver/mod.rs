//! Personalities of another version of the engine, whose switch table this program does not have.
//!
//! Only that version's own code knows what its files mean and what Rust they become. So its
//! `personality` and `codegen` modules are compiled into a small program, the resolver, and asked.

pub mod answer;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::PathBuf;
use std::process::Command;

use super::files::{self, cannot};
use super::source::{self, TABLE_PATHS};
use super::toolchain::{self, Toolchain, ToolchainChoice};
use super::{BuildKind, BuildRequest, Cache, Files, Result, Snapshot, binary_name, tree};
use crate::personality::{Fingerprint, Key, Settings};

const ANSWER: &str = "src/forge/resolver/answer.rs";
const MANIFEST: &str = "[workspace]\n[package]\nname = 'resolver'\nedition = '2024'\n\
                        [profile.dev]\nopt-level = 0\ndebug = false\nincremental = false\n";
/// Stands in for the real build script, which embeds the shipped files.
const BUILD_SCRIPT: &str = r#"fn main() {
    println!("cargo::rustc-cfg=embedded");
    std::fs::copy("shipped.rs", std::env::var("OUT_DIR").unwrap() + "/shipped.rs").unwrap();
}"#;
const MAIN: &str = "#![allow(warnings)]
mod personality;
mod forge {
    pub mod codegen;
    pub mod resolver { pub mod answer; }
}
fn main() -> std::process::ExitCode { forge::resolver::answer::main() }
";
/// The function that `codegen` lacks in the first release, which players may name as `@35ab715`.
const CODEGEN_FILES: &str = r#"
pub fn files(settings: &Settings, live: bool) -> Vec<(String, Vec<u8>)> {
    vec![("main.rs".to_owned(), main(settings, live).into_bytes())]
}"#;

/// A personality as its own version of the engine understands it.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub snapshot: &'static Snapshot,
    /// The name without the overrides, with which `name` begins.
    pub base: String,
    pub name: String,
    pub hash: Fingerprint,
    /// What that version's `darkswitch show` prints.
    pub toml: String,
    pub notes: Vec<String>,
    records: Files,
}

impl Resolved {
    /// The personality `base` with `overrides`. `base` is a shipped name or a `.toml` path.
    pub fn new(
        snapshot: &'static Snapshot,
        base: &str,
        overrides: &[(&str, &str)],
    ) -> Result<Self> {
        let records = if snapshot.matches_program(&TABLE_PATHS) {
            answer::describe(&snapshot.personalities().load_either(base)?, overrides)?
        } else {
            let words = overrides.iter().flat_map(|&(key, value)| [key, value]);
            ask(snapshot, &Vec::from_iter([base].into_iter().chain(words)))?
        };
        let text = |name: &str| match records.iter().find(|(other, _)| other == name) {
            Some((_, bytes)) => Ok(String::from_utf8_lossy(bytes).into_owned()),
            None => Err(format!("the resolver of {snapshot} gave no {name}")),
        };
        let hash = u64::from_str_radix(&text("hash")?, 16).map_err(|error| error.to_string())?;
        Ok(Self {
            snapshot,
            base: text("base")?,
            name: text("name")?,
            hash: Fingerprint(hash),
            toml: text("toml")?,
            notes: text("notes")?.lines().map(str::to_owned).collect(),
            records,
        })
    }

    /// Settings that this program holds, for a version that may lack some of its keys. Only those
    /// that differ from their defaults are passed on, and they must mean the same there.
    pub fn of_settings(snapshot: &'static Snapshot, settings: &Settings) -> Result<Self> {
        let changed = Key::all().filter(|key| settings.value(key) != key.default);
        let line = |key: &Key| format!("{} = {}\n", key.name, settings.value(key).to_toml());
        let text: String = changed.map(line).collect();
        let folder = Cache::of_user()?.tool(Fingerprint::EMPTY.with(&text))?;
        let file = folder.join(format!("{:.100}.toml", files::safe_name(settings.name())));
        let _lock = files::lock(&folder)?;
        files::write(&file, text)?;
        let resolved = Self::new(snapshot, &file.to_string_lossy(), &[])?;
        if resolved.hash != settings.hash() {
            return Err(format!("{} means something else in {snapshot}", settings.name()));
        }
        Ok(Self { name: settings.name().to_owned(), ..resolved })
    }

    pub fn request(&self, build: BuildKind) -> BuildRequest {
        let folder = if build.live { "live/" } else { "fixed/" };
        let file = |(name, bytes): &(String, Vec<u8>)| {
            Some((name.strip_prefix(folder)?.to_owned(), bytes.clone()))
        };
        let files = self.records.iter().filter_map(file).collect();
        let file_name = binary_name(&self.name, self.hash);
        BuildRequest { source: self.snapshot.source, build, file_name, files }
    }
}

fn ask(snapshot: &Snapshot, arguments: &[&str]) -> Result<Files> {
    let resolver = compile(snapshot)?;
    let output = Command::new(&resolver).args(arguments).output();
    let output = output.map_err(cannot("run", &resolver))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).trim_end().to_owned());
    }
    records(&output.stdout).ok_or_else(|| format!("the resolver of {snapshot} is not understood"))
}

fn records(mut output: &[u8]) -> Option<Files> {
    let mut records = Files::new();
    while let Some(end) = output.iter().position(|&byte| byte == b'\n') {
        let (length, name) = str::from_utf8(&output[..end]).ok()?.split_once(' ')?;
        let (bytes, rest) = output[end + 1..].split_at_checked(length.parse().ok()?)?;
        records.push((name.to_owned(), bytes.to_vec()));
        output = rest;
    }
    Some(records)
}

fn package(snapshot: &Snapshot) -> Files {
    let own_answer = snapshot.source.get(ANSWER);
    let copy = |(path, bytes): (&str, &[u8])| match path {
        "src/forge/codegen.rs" if own_answer.is_none() => {
            (path.to_owned(), [bytes, CODEGEN_FILES.as_bytes()].concat())
        }
        _ => (path.to_owned(), bytes.to_vec()),
    };
    let shipped = tree::embedding(snapshot.shipped);
    let added = [
        ("Cargo.toml", MANIFEST.as_bytes()),
        ("build.rs", BUILD_SCRIPT.as_bytes()),
        ("shipped.rs", shipped.as_bytes()),
        ("src/main.rs", MAIN.as_bytes()),
        (ANSWER, own_answer.unwrap_or(include_bytes!("answer.rs"))),
    ];
    snapshot.source.within(&TABLE_PATHS).into_iter().chain(added).map(copy).collect()
}

fn compile(snapshot: &Snapshot) -> Result<PathBuf> {
    let cache = Cache::of_user()?;
    let package = package(snapshot);
    let folder = cache.tool(source::cache_key(Fingerprint::EMPTY.with(OS).with(ARCH), &package))?;
    let name = format!("resolver{EXE_SUFFIX}");
    files::made_once(&folder.join(&name), |scratch| {
        // Any machine that shares the cache may run it.
        let cpu = Some(if ARCH == "x86_64" { "x86-64" } else { "generic" }.to_owned());
        let choice = ToolchainChoice { checkout: snapshot.checkout(), target: None, cpu };
        let toolchain = Toolchain::detect(&choice, &cache)?;
        files::mirror(scratch, &[], &package)?;
        toolchain::run(toolchain.cargo_build(scratch).arg("--offline"))
            .map_err(|log| format!("cannot compile the switch table of {snapshot}: {log}"))?;
        Ok(scratch.join("target").join(&toolchain.target).join("debug").join(&name))
    })
}
