//! The forge as `cargo build` uses it: which personalities are wanted, and where their binaries go.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::{self, cannot};
use super::toolchain::{self, ToolchainChoice};
use super::{BuildKind, BuildRequest, Cache, Forge, Result, Source};
use crate::personality::Settings;

/// The features that are not the name of a personality.
const OTHER_FEATURES: [&str; 6] =
    ["all", "custom", "stats", "trace", "magic-sliders", "rotated-sliders"];

/// What cargo tells the build script about the build.
pub struct Invocation {
    pub checkout: PathBuf,
    pub out_dir: PathBuf,
    pub target: String,
    pub is_release: bool,
    /// The features that are enabled.
    pub features: Vec<String>,
}

impl Invocation {
    /// Those of `names` that the profile and features ask for; `declared` is every feature.
    pub fn wanted<'a>(&self, names: &[&'a str], declared: &[String]) -> Result<Vec<&'a str>> {
        let is_own = |feature: &&String| !OTHER_FEATURES.contains(&feature.as_str());
        let has_own = |features: &[String], name| features.iter().filter(is_own).any(|f| f == name);
        let mut named = self.features.iter().filter(is_own).peekable();
        let is_selective = named.peek().is_some() || self.has("custom");
        if self.has("all") || (self.is_release && !is_selective) {
            return Ok(names.to_vec());
        }
        if let Some(lost) = named.find(|feature| !names.contains(&feature.as_str())) {
            return Err(format!("the feature `{lost}` needs personalities/{lost}.toml"));
        }
        let is_wanted = |name| {
            has_own(&self.features, name) || (self.has("custom") && !has_own(declared, name))
        };
        Ok(names.iter().copied().filter(|name| is_wanted(*name)).collect())
    }

    fn has(&self, feature: &str) -> bool {
        self.features.iter().any(|enabled| enabled == feature)
    }

    /// `cargo install` keeps the `darkswitch` program alone. It builds in a temporary folder, except
    /// with `--path` or a target folder of the user's, when only its command line tells.
    pub fn is_install(&self) -> bool {
        self.out_dir.iter().any(|part| part.to_string_lossy().starts_with("cargo-install"))
            || subcommand(&parent_arguments().unwrap_or_default()) == Some("install")
    }

    /// `target/<profile>`, or its counterpart under `build.build-dir`.
    pub fn profile_dir(&self) -> &Path {
        let build = self.out_dir.ancestors().find(|folder| folder.ends_with("build"));
        build.and_then(Path::parent).unwrap_or(&self.out_dir)
    }

    /// Puts the binary of each personality into the profile's folder, and returns their paths.
    pub fn emit(
        &self,
        source: Source<'static>,
        personalities: &[&Settings],
    ) -> Result<Vec<PathBuf>> {
        let checkout = Some(self.checkout.clone());
        let target = Some(self.target.clone());
        let forge = Forge {
            choice: ToolchainChoice { checkout, target, cpu: None },
            cache: Cache::private(self.profile_dir().join("forge"), personalities.len()),
        };
        let build = BuildKind { live: false, stats: self.has("stats"), trace: self.has("trace") };
        let requests =
            personalities.iter().map(|settings| BuildRequest::new(source, settings, build));
        let built = forge.build(&requests.collect::<Vec<_>>(), &mut |_, _| ())?;
        let names = Vec::from_iter(personalities.iter().map(|settings| settings.name()));
        names.iter().try_for_each(|name| files::write(&self.ledger().join(name), ""))?;
        let files = built.into_iter().zip(names.iter().map(|name| self.file_name(name)));
        forge.stock(self.profile_dir(), &Vec::from_iter(files))?;
        let emitted = Vec::from_iter(names.iter().map(|name| self.binary(name)));
        emitted.iter().try_for_each(|binary| self.backdate(binary))?;
        Ok(emitted)
    }

    /// Removes the binaries that were emitted for files that are gone.
    pub fn remove_orphans(&self, names: &[&str]) {
        for entry in fs::read_dir(self.ledger()).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !names.contains(&name.as_str()) {
                drop(fs::remove_file(self.binary(&name)));
                drop(fs::remove_file(entry.path()));
            }
        }
    }

    /// The folder that holds an empty file for each name that was ever emitted.
    fn ledger(&self) -> PathBuf {
        self.profile_dir().join("forge/emitted")
    }

    fn file_name(&self, name: &str) -> String {
        format!("darkswitch-{name}{}", toolchain::suffix(&self.target))
    }

    fn binary(&self, name: &str) -> PathBuf {
        self.profile_dir().join(self.file_name(name))
    }

    /// Cargo runs the script again when a watched file is newer than the start of its last run.
    /// Dated to that start, a binary is left alone until a build with other flags replaces it.
    fn backdate(&self, binary: &Path) -> Result {
        let stamps =
            files::find(&self.out_dir.with_file_name(""), &|name| name == "invoked.timestamp");
        match stamps.first().and_then(|stamp| files::modified(stamp).ok()) {
            Some(start) => files::set_modified(binary, start).map_err(cannot("date", binary)),
            // Without the stamp the script merely runs more often than it has to.
            None => Ok(()),
        }
    }
}

/// The command line of the cargo that runs the build script, where the system tells it.
#[cfg(unix)]
fn parent_arguments() -> Option<Vec<String>> {
    let parent = std::os::unix::process::parent_id().to_string();
    let (line, separator) = if cfg!(target_os = "linux") {
        (fs::read(format!("/proc/{parent}/cmdline")).ok()?, '\0')
    } else {
        let mut ps = std::process::Command::new("ps");
        (ps.args(["-o", "args=", "-p", &parent]).output().ok()?.stdout, ' ')
    };
    Some(String::from_utf8_lossy(&line).trim().split(separator).map(str::to_owned).collect())
}

#[cfg(not(unix))]
fn parent_arguments() -> Option<Vec<String>> {
    None
}

fn subcommand(arguments: &[String]) -> Option<&str> {
    let takes_value = |word: &str| matches!(word, "--color" | "--config" | "-C" | "-Z");
    let mut pairs = arguments.windows(2);
    let pair = pairs.find(|pair| !takes_value(&pair[0]) && !pair[1].starts_with(['-', '+']))?;
    Some(&pair[1])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forge::Scratch;
    use crate::personality::ShippedFiles;

    fn invocation(is_release: bool, features: &str) -> Invocation {
        Invocation {
            checkout: PathBuf::new(),
            out_dir: "/build/target/release/build/darkswitch-1/out".into(),
            target: String::new(),
            is_release,
            features: features.split_whitespace().map(str::to_owned).collect(),
        }
    }

    #[test]
    fn profile_and_features_choose_the_binaries() {
        let declared = invocation(false, "a b gone all custom stats").features;
        let wanted = |is_release, features| {
            let names = ["a", "b", "mine", "stats"];
            invocation(is_release, features).wanted(&names, &declared).map(|names| names.join(" "))
        };
        for (is_release, features, expected) in [
            (true, "", "a b mine stats"),
            (true, "stats", "a b mine stats"),
            (false, "", ""),
            (false, "stats", ""),
            (false, "all", "a b mine stats"),
            (true, "b stats", "b"),
            (false, "a custom", "a mine stats"),
        ] {
            assert_eq!(wanted(is_release, features).unwrap(), expected, "{features}");
        }
        assert!(wanted(true, "gone").unwrap_err().contains("personalities/gone.toml"));
    }

    #[test]
    fn an_install_is_known_by_its_subcommand() {
        for (line, expected) in [
            ("cargo install --locked --path .", "install"),
            ("cargo +stable -q --color never --config a=1 install", "install"),
            ("cargo build --features install", "build"),
        ] {
            let words: Vec<_> = line.split(' ').map(str::to_owned).collect();
            assert_eq!(subcommand(&words), Some(expected));
        }
    }

    #[test]
    fn every_feature_has_its_file() {
        let names = ShippedFiles::embedded().names();
        for feature in Source::embedded().features().unwrap() {
            let feature = feature.as_str();
            assert!(names.contains(&feature) || OTHER_FEATURES.contains(&feature), "{feature}");
        }
    }

    #[test]
    fn only_orphans_that_were_emitted_are_removed() {
        let scratch = Scratch::new("orphans");
        let out_dir = scratch.0.join("build/darkswitch-1/out");
        let [kept, gone, foreign] = ["kept", "gone", "foreign"]
            .map(|name| scratch.write(&format!("darkswitch-{name}"), ""));
        scratch.write("forge/emitted/kept", "");
        scratch.write("forge/emitted/gone", "");
        Invocation { out_dir, ..invocation(true, "") }.remove_orphans(&["kept"]);
        assert!(kept.exists() && foreign.exists() && !gone.exists());
    }
}
