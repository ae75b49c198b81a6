//! The engine's own source, from which every binary is compiled.

use std::path::Path;

use super::Result;
use super::origin::ORIGIN;
use crate::personality::{Fingerprint, toml};

/// `Cargo.toml`, `Cargo.lock` and the files of the library, sorted: each one's path and bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Source<'a>(pub &'a [(&'a str, &'a [u8])]);

/// The beginnings of the paths that decide what a personality file means, and what code it becomes.
pub const TABLE_PATHS: [&str; 2] = ["src/personality/", "src/forge/codegen"];

impl<'a> Source<'a> {
    pub fn embedded() -> Source<'static> {
        Source(ORIGIN.source)
    }

    /// The files whose paths begin with any of `starts`.
    pub fn within(self, starts: &[&str]) -> Vec<(&'a str, &'a [u8])> {
        let is_within = |path: &str| starts.iter().any(|start| path.starts_with(start));
        self.0.iter().copied().filter(|(path, _)| is_within(path)).collect()
    }

    /// The source hash, which tells apart the engines that different code makes of the same
    /// settings. Stored runs hold it, so its formula must stay, down to the order of the files.
    pub fn fingerprint(self) -> Fingerprint {
        let mut code: Vec<_> = self.0.iter().filter(|(path, _)| path.ends_with(".rs")).collect();
        code.sort_by_key(|(path, _)| Path::new(path));
        code.into_iter().fold(Fingerprint::EMPTY, |hash, (_, bytes)| hash.with(bytes))
    }

    pub(super) fn get(self, path: &str) -> Option<&'a [u8]> {
        self.0.iter().find(|(other, _)| *other == path).map(|(_, bytes)| *bytes)
    }

    pub(super) fn manifest(self) -> Result<CargoManifest> {
        CargoManifest::parse(self.get("Cargo.toml").ok_or("the engine's source has no Cargo.toml")?)
    }

    /// The names of the package's features.
    pub fn features(self) -> Result<Vec<String>> {
        Ok(self.manifest()?.section("features").map(|(name, _)| name.to_owned()).collect())
    }
}

/// A key into the cache: `start`, with the path and bytes of each file added. No run stores one.
pub(super) fn cache_key(
    start: Fingerprint,
    files: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)],
) -> Fingerprint {
    files.iter().fold(start, |hash, (path, bytes)| hash.with(path).with(bytes))
}

/// A `Cargo.toml`.
pub(super) struct CargoManifest(toml::Table);

impl CargoManifest {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        toml::parse(bytes).map(Self).map_err(|error| format!("Cargo.toml: {error}"))
    }

    pub fn section(&self, name: &str) -> impl Iterator<Item = (&str, &toml::Value)> {
        let table = self.0.get(name).and_then(toml::Value::as_table);
        table.into_iter().flat_map(toml::Table::entries).map(|(key, entry)| (key, &entry.value))
    }

    /// The manifest of a crate that holds part of this package, up to its dependencies on others.
    /// It has no build script, which would start another forge.
    pub fn for_part(&self, name: &str) -> String {
        let pair = |key: &str, text: &str| format!("{key} = {}\n", toml::quote(text));
        let mut text = format!("[package]\nname = \"{name}\"\nbuild = false\n");
        for key in ["version", "edition", "rust-version"] {
            text.extend(self.package(key).map(|value| pair(key, value)));
        }
        text += "\n[lints.rust]\nwarnings = \"allow\"\n\n[dependencies]\n";
        for (name, dependency) in self.section("dependencies") {
            // `cargo package` rewrites `name = "1"` as a table.
            let version = dependency.as_table().and_then(|table| table.get("version"));
            text.extend(version.unwrap_or(dependency).as_str().map(|version| pair(name, version)));
        }
        text
    }

    /// The text under `key` in `[package]`.
    pub fn package(&self, key: &str) -> Option<&str> {
        self.0.get("package")?.as_table()?.get(key)?.as_str()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_is_embedded_and_the_laboratory_is_not() {
        let has = |start| !Source::embedded().within(&[start]).is_empty();
        assert!(has("src/lib.rs") && has("src/search/") && has("Cargo.lock"));
        assert!(!has("src/lab") && !has("src/cli") && !has("src/main.rs"));
        assert!(TABLE_PATHS.into_iter().all(has));
    }

    #[test]
    fn the_source_hash_covers_the_code_in_the_order_of_its_paths() {
        let source = Source(&[("Cargo.toml", b"0"), ("src/a.rs", b"1"), ("src/a/b.rs", b"2")]);
        assert_eq!(source.fingerprint(), Fingerprint::EMPTY.with("2").with("1"));
    }
}
