//! Which files of a checkout make an engine, and reading them from the disk.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::cannot;
use super::source::CargoManifest;
use super::{Files, Result};
use crate::personality::network;

pub const PERSONALITIES: &str = "personalities/";
/// The parts of `src/` that no engine holds, so that editing them recompiles none.
pub(super) const PROGRAM_ONLY: [&str; 3] = ["src/main.rs", "src/cli", "src/lab"];

/// The darkswitch checkout that `folder` is, or is inside.
pub fn enclosing_checkout(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| is_checkout(folder))
}

pub fn is_checkout(folder: &Path) -> bool {
    // A manifest that is broken for the moment must not bring back the embedded source.
    let is_ours = |bytes: Vec<u8>| {
        CargoManifest::parse(&bytes)
            .map_or(true, |manifest| manifest.package("name") == Some("darkswitch"))
    };
    ["src/forge", "src/search", PERSONALITIES].iter().all(|part| folder.join(part).is_dir())
        && fs::read(folder.join("Cargo.toml")).is_ok_and(is_ours)
}

/// The files and folders that hold the engine's source and the shipped personalities.
pub fn roots(checkout: &Path) -> Result<Vec<PathBuf>> {
    let mut roots = children(&checkout.join("src"))?;
    roots.retain(|path| !PROGRAM_ONLY.iter().any(|part| *path == checkout.join(part)));
    roots.extend(["Cargo.toml", "Cargo.lock", PERSONALITIES].map(|name| checkout.join(name)));
    roots.retain(|root| root.exists());
    Ok(roots)
}

/// Whether the file at `path` in a checkout, of `size` bytes, is source or is shipped.
pub(super) fn belongs(path: &str, size: u64) -> bool {
    let is_test = |part: &str| part == "tests" || part == "tests.rs";
    let is_program = PROGRAM_ONLY.iter().any(|part| Path::new(path).starts_with(part));
    if path.split('/').any(is_litter) {
        false
    } else if path.starts_with(PERSONALITIES) {
        // A large file that is no personality is not one that a personality could name either.
        size <= network::MAX_BYTES as u64 || path.ends_with(".toml")
    } else if path.starts_with("src/") {
        !is_program && !path.split('/').any(is_test)
    } else {
        path == "Cargo.toml" || path == "Cargo.lock"
    }
}

/// Every file that [`belongs`].
pub fn read(checkout: &Path) -> Result<Files> {
    read_below(checkout, roots(checkout)?, belongs)
}

/// The files in and below `roots` that are `wanted`, by their paths from `checkout`, sorted.
pub(super) fn read_below(
    checkout: &Path,
    mut roots: Vec<PathBuf>,
    wanted: fn(&str, u64) -> bool,
) -> Result<Files> {
    let mut files = Files::new();
    while let Some(path) = roots.pop() {
        if path.is_dir() {
            roots.extend(children(&path)?);
        } else if path.is_file() {
            let name = path.strip_prefix(checkout).ok().and_then(Path::to_str);
            let name = name.ok_or_else(|| format!("{}: the name is not UTF-8", path.display()))?;
            let name = name.replace(std::path::MAIN_SEPARATOR, "/");
            if wanted(&name, path.metadata().map_err(cannot("read", &path))?.len()) {
                files.push((name, fs::read(&path).map_err(cannot("read", &path))?));
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Hidden files and editors' backups.
fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.ends_with('~')
}

fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(cannot("read", folder))?.flatten();
    let entries = entries.filter(|entry| !is_litter(&entry.file_name().to_string_lossy()));
    Ok(entries.map(|entry| entry.path()).collect())
}

/// The Rust expression for `files`, as a slice of paths and bytes.
pub fn embedding(files: &[(&str, &[u8])]) -> String {
    let row =
        |(name, bytes): &(&str, &[u8])| format!("({name:?}, b\"{}\"),\n", bytes.escape_ascii());
    format!("&[\n{}]\n", files.iter().map(row).collect::<String>())
}
