//! The forge: from settings to Rust source to a binary.
//!
//! The build script includes this module by path, so it uses nothing but `std` and `personality`.

mod cache;
pub mod codegen;
pub mod emit;
mod files;
pub mod source;
mod toolchain;
mod workshop;

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

pub use cache::Cache;
#[cfg(test)]
pub(crate) use files::Scratch;
pub use files::install;
pub use source::Source;
pub use toolchain::Toolchain;

use crate::personality::{Fingerprint, Settings};
use workshop::{Order, Workshop};

/// A failure, in words for the user.
pub type Result<T = ()> = std::result::Result<T, String>;

pub struct Forge<'a> {
    pub source: Source<'a>,
    pub toolchain: Toolchain,
    pub cache: Cache,
    /// Compile the `stats` feature in.
    pub stats: bool,
}

impl Forge<'static> {
    /// Builds from the source embedded in this program, into the user's cache.
    pub fn new(cpu: Option<&str>) -> Result<Self> {
        Ok(Self {
            source: Source::EMBEDDED,
            toolchain: Toolchain::for_program(cpu)?,
            cache: Cache::of_user()?,
            stats: cfg!(feature = "stats"),
        })
    }
}

impl Forge<'_> {
    /// The binary of each personality, or of its live twin. Those that are not in the cache are
    /// compiled together, while `progress` is told how many of how many are done.
    pub fn build(
        &self,
        personalities: &[&Settings],
        live: bool,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Vec<PathBuf>> {
        let library = self.fingerprint();
        let mut binaries = Vec::new();
        let mut missing: Vec<Order> = Vec::new();
        for settings in personalities {
            let main = codegen::main(settings, live);
            let id = library.with(&main);
            let binary = self.cache.engine(id)?.join(file_name(settings));
            if !binary.is_file() && missing.iter().all(|order| order.id != id) {
                missing.push(Order { id, main, binary: binary.clone() });
            }
            binaries.push(binary);
        }
        if !missing.is_empty() {
            progress(0, missing.len());
            Workshop::enter(self, self.cache.workshop(library)?)?.fulfil(&missing, progress)?;
            self.cache.evict();
        }
        Ok(binaries)
    }

    /// Covers everything but the personality that goes into a binary.
    fn fingerprint(&self) -> Fingerprint {
        self.source.fingerprint().with(self.toolchain.identity()).with([u8::from(self.stats)])
    }
}

/// `darkswitch-<name>`, with the name made safe for any file system and shell.
pub fn file_name(settings: &Settings) -> String {
    const MAX_NAME: usize = 120;
    let is_unsafe = |next: char| !next.is_ascii_alphanumeric() && !"-_.+=".contains(next);
    let mut name = settings.name().replace(is_unsafe, "_");
    if name.len() > MAX_NAME {
        name = format!("{}-{}", &name[..MAX_NAME], settings.hash());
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
