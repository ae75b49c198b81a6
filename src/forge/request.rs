//! What is asked of the forge: one engine, from one source, built in one way.

use std::env::consts::EXE_SUFFIX;

use super::{Files, Source, codegen, safe_name};
use crate::personality::{Fingerprint, Key, Settings};

/// How an engine is built. The default is the one that plays matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BuildKind {
    /// The live twin, which reads its keys at run time.
    pub live: bool,
    /// With the cargo feature `stats`.
    pub stats: bool,
    /// With the cargo feature `trace`.
    pub trace: bool,
}

impl BuildKind {
    /// The cargo features of the engine. A program with `stats` hands it on to all its engines.
    pub fn features(self) -> Vec<&'static str> {
        let features = [("stats", self.stats || cfg!(feature = "stats")), ("trace", self.trace)];
        features.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name).collect()
    }
}

pub struct BuildRequest {
    pub(super) source: Source<'static>,
    pub(super) build: BuildKind,
    pub(super) file_name: String,
    /// The engine's `main.rs`, and whatever that includes.
    pub(super) files: Files,
}

impl BuildRequest {
    /// A request for `settings`. `source` must have the switch table of this program.
    pub fn new(source: Source<'static>, settings: &Settings, build: BuildKind) -> Self {
        let files = codegen::files(settings, build.live);
        Self { source, build, file_name: file_name(settings), files }
    }

    /// A request for a twin of `settings` that heeds only the `varied` keys.
    pub fn narrow_twin(
        source: Source<'static>,
        settings: &Settings,
        build: BuildKind,
        varied: &[&'static Key],
    ) -> Self {
        let files = codegen::narrow_files(settings, varied);
        Self { source, build, file_name: file_name(settings), files }
    }

    /// A request for the module of a page: `files` are its own program, over a traced library.
    pub fn module(source: Source<'static>, files: Files) -> Self {
        let build = BuildKind { trace: true, ..BuildKind::default() };
        Self { source, build, file_name: "darkswitch.wasm".to_owned(), files }
    }

    pub(super) fn features(&self) -> Vec<&str> {
        let own = self.files.iter().filter(|(name, _)| name == codegen::FEATURE_FILE);
        let own = own.filter_map(|(_, bytes)| str::from_utf8(bytes).ok());
        own.chain(self.build.features()).collect()
    }

    pub(super) fn shares_library(&self, other: &Self) -> bool {
        self.source == other.source && self.features() == other.features()
    }
}

/// The name of the binary of `settings`.
pub fn file_name(settings: &Settings) -> String {
    binary_name(settings.name(), settings.hash())
}

/// `darkswitch-<name>`, with the name made safe for any file system and shell.
pub fn binary_name(name: &str, hash: Fingerprint) -> String {
    const MAX_NAME: usize = 120;
    let mut name = safe_name(name);
    if name.len() > MAX_NAME {
        name = format!("{}-{hash}", &name[..MAX_NAME]);
    }
    format!("darkswitch-{name}{EXE_SUFFIX}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_makes_a_plain_file_name() {
        let name = |name: &str| file_name(&Settings::default().named(name));
        assert!(name("../é $(x)+a.b=1").starts_with("darkswitch-.._____x_+a.b=1"));
        assert!(name(&"x".repeat(1000)).len() < 200);
    }
}
