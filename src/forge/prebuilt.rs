//! The program's own code, compiled apart from the package so that a release build can keep it.
//!
//! Cargo compiles a whole package again for other features, and after any run of its build script,
//! so after every edit of a personality. Path dependencies would be spared, but a package cannot
//! hold them. So the build script compiles `src/` where it lies, as three crates of a workspace of
//! its own, and the package only links them. They hold nothing of `personalities/` but the
//! strongest one: the package defines what is embedded, and the linker joins the two.

use std::fs;
use std::path::{Path, PathBuf};

use super::emit::Invocation;
use super::files::{self, cannot};
use super::source::CargoManifest;
use super::toolchain::{self, ToolchainChoice};
use super::{Files, Result, Source, codegen};
use crate::personality::{Settings, toml};

/// The crate that gathers the others. The package's library and `main.rs` name it.
const ROOT: &str = "prebuilt";
const ROOT_SOURCE: &str = "pub use {darkswitch as library, laboratory::cli, strongest};\n";
/// The features that change the library's code.
const FEATURES: [&str; 4] = ["stats", "trace", "magic-sliders", "rotated-sliders"];

/// Compiles whatever has changed. Returns a folder with all the libraries, for the package to link.
pub fn build(build: &Invocation, source: Source, strongest: &Settings) -> Result<PathBuf> {
    let folder = build.profile_dir().join("forge").join(ROOT);
    files::mirror(&folder, &["src"], &workspace(build, source, strongest)?)?;
    let choice = ToolchainChoice { checkout: Some(build.checkout.clone()), ..Default::default() };
    toolchain::offline_first(|flags| {
        let mut cargo = choice.cargo_with_cfg(&folder, &build.target, "linked_in");
        toolchain::run(cargo.args(["--quiet", "--release"]).args(flags))
    })?;
    gather(&folder.join("target").join(&build.target).join("release"), &build.out_dir.join(ROOT))
}

fn workspace(build: &Invocation, source: Source, strongest: &Settings) -> Result<Files> {
    let manifest = source.manifest()?;
    let path = |file: &str| build.checkout.join(file).to_string_lossy().into_owned();
    let package = |name: &str, root: &str, rest: &str| {
        let root = toml::quote(root);
        format!("{}{rest}\n[lib]\npath = {root}\n", manifest.for_part(name)).into_bytes()
    };
    let features = Vec::from_iter(build.features.iter().filter(|it| FEATURES.contains(&&it[..])));
    let declared = String::from_iter(FEATURES.map(|name| format!("{name} = []\n")));
    let library = |folder: &str| {
        format!(
            "darkswitch = {{ package = 'library', path = '{folder}', features = {features:?} }}\n"
        )
    };
    let root = library("src/library")
        + "laboratory.path = 'src/laboratory'\nstrongest.path = 'src/strongest'\n[workspace]\n"
        + &release_profile(&manifest);
    let modules = format!(
        "#[path = {:?}]\npub mod cli;\n#[path = {:?}]\nmod lab;\n",
        path("src/cli/mod.rs"),
        path("src/lab/mod.rs")
    );
    let mut all = vec![
        ("Cargo.toml", package(ROOT, "src/lib.rs", &root)),
        ("src/lib.rs", ROOT_SOURCE.into()),
        (
            "src/library/Cargo.toml",
            package("library", &path("src/lib.rs"), &format!("[features]\n{declared}")),
        ),
        ("src/laboratory/Cargo.toml", package("laboratory", "lib.rs", &library("../library"))),
        ("src/laboratory/lib.rs", modules.into()),
        ("src/strongest/Cargo.toml", package("strongest", "lib.rs", &library("../library"))),
        ("src/strongest/lib.rs", codegen::module(strongest).into()),
    ];
    all.extend(source.get("Cargo.lock").map(|lock| ("Cargo.lock", lock.into())));
    let network = codegen::included(strongest);
    let network = network.map(|(name, bytes)| (format!("src/strongest/{name}"), bytes));
    Ok(all.into_iter().map(|(path, bytes)| (path.to_owned(), bytes)).chain(network).collect())
}

/// The package's `[profile.release]`. Cargo itself applies the environment and its configuration.
fn release_profile(manifest: &CargoManifest) -> String {
    let release = manifest.section("profile").find(|(name, _)| *name == "release");
    let entries = release.and_then(|(_, it)| it.as_table()).map(toml::Table::entries);
    let line = |(key, entry): (&str, &toml::Entry)| match &entry.value {
        toml::Value::String(text) => format!("{key} = {}\n", toml::quote(text)),
        toml::Value::Integer(number) => format!("{key} = {number}\n"),
        toml::Value::Boolean(is_on) => format!("{key} = {is_on}\n"),
        _ => String::new(),
    };
    "[profile.release]\n".to_owned() + &String::from_iter(entries.into_iter().flatten().map(line))
}

/// Each set of features gets links of its own, since cargo may come back to it without the script.
fn gather(built: &Path, own: &Path) -> Result<PathBuf> {
    files::discard(own);
    fs::create_dir_all(own).map_err(cannot("create", own))?;
    // The compiler finds the root by its name alone, and the others by their hashes.
    let root = format!("lib{ROOT}");
    let is_used = |name: &str| name.ends_with(".rlib") && !name.starts_with(&root);
    for library in files::find(built, &is_used).into_iter().chain([built.join(root + ".rlib")]) {
        let link = own.join(library.file_name().unwrap_or_default());
        fs::hard_link(&library, &link).or_else(|_| files::install(&library, &link))?;
    }
    Ok(own.to_owned())
}
