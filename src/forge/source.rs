//! The engine's own source, from which every binary is compiled.

use super::Result;
use crate::personality::{Fingerprint, toml};

/// `Cargo.toml`, `Cargo.lock` and the files of the library: each one's path and bytes.
#[derive(Clone, Copy)]
pub struct Source<'a>(pub &'a [(&'a str, &'a [u8])]);

/// `#[inline]` and one codegen unit do the work of LTO in a fraction of its time. Symbols stay, so
/// that a profiler can name functions and anyone can see which heuristics are absent.
const PROFILE: &str = r#"
[profile.engine]
inherits = "release"
opt-level = 3
codegen-units = 1
lto = "off"
panic = "abort"
debug = false
strip = "debuginfo"
incremental = false
debug-assertions = false
overflow-checks = false
"#;

impl Source<'_> {
    /// What the build script embedded. A forged engine has no build script, and forges nothing.
    pub const EMBEDDED: Source<'static> = Source(cfg_select! {
        embedded => { include!(concat!(env!("OUT_DIR"), "/source.rs")) }
        _ => { &[] }
    });

    pub(super) fn fingerprint(self) -> Fingerprint {
        self.0.iter().fold(Fingerprint::EMPTY, |hash, (path, bytes)| hash.with(path).with(bytes))
    }

    fn manifest(self) -> Result<toml::Table> {
        let file = self.0.iter().find(|(path, _)| *path == "Cargo.toml");
        let (_, bytes) = file.ok_or("this program holds no engine source")?;
        toml::parse(bytes).map_err(|error| format!("Cargo.toml: {error}"))
    }

    /// The names of the package's features.
    pub fn features(self) -> Result<Vec<String>> {
        let manifest = self.manifest()?;
        Ok(section(&manifest, "features").map(|(name, _)| name.to_owned()).collect())
    }

    /// The manifest of a package with the same library, and no build script to start another forge.
    pub(super) fn forged_manifest(self) -> Result<String> {
        let manifest = self.manifest()?;
        let mut lines = vec!["[workspace]\n\n[package]\nbuild = false".to_owned()];
        let package = section(&manifest, "package")
            .filter(|(key, _)| ["name", "version", "edition"].contains(key));
        lines.extend(package.filter_map(|(key, value)| pair(key, value)));
        lines.push("\n[features]\nstats = []\n\n[dependencies]".to_owned());
        for (name, dependency) in section(&manifest, "dependencies") {
            // `cargo package` rewrites `name = "1"` as a table.
            let version = dependency.as_table().and_then(|table| table.get("version"));
            lines.extend(pair(name, version.unwrap_or(dependency)));
        }
        lines.push("\n[lints.rust]\nwarnings = \"allow\"".to_owned());
        Ok(lines.join("\n") + "\n" + PROFILE)
    }
}

fn section<'a>(
    manifest: &'a toml::Table,
    name: &str,
) -> impl Iterator<Item = (&'a str, &'a toml::Value)> {
    let table = manifest.get(name).and_then(toml::Value::as_table);
    table.into_iter().flat_map(toml::Table::entries).map(|(key, entry)| (key, &entry.value))
}

fn pair(key: &str, value: &toml::Value) -> Option<String> {
    Some(format!("{key} = {}", toml::quote(value.as_str()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_is_embedded_and_the_laboratory_is_not() {
        let has = |prefix| Source::EMBEDDED.0.iter().any(|(path, _)| path.starts_with(prefix));
        assert!(has("src/lib.rs") && has("src/search/") && has("Cargo.lock"));
        assert!(!has("src/lab") && !has("src/cli") && !has("src/main.rs"));
    }

    #[test]
    fn a_packaged_manifest_forges_like_the_original() {
        let forged = |text: &str| Source(&[("Cargo.toml", text.as_bytes())]).forged_manifest();
        let original = forged("[dependencies]\narrayvec = '0.7'").unwrap();
        assert!(original.contains("arrayvec = \"0.7\""));
        assert_eq!(forged("[dependencies.arrayvec]\nversion = '0.7'").unwrap(), original);
    }
}
