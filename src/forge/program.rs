//! The `darkswitch` program of a working tree, for commands that need its switch table itself.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};

use super::toolchain::{self, ToolchainChoice};
use super::{Cache, Result, Snapshot, files, source, tree};
use crate::personality::Fingerprint;

/// Cargo's profile for the program.
#[derive(Clone, Copy)]
pub enum CargoProfile {
    /// Incremental, and shares its work with `cargo test`.
    Dev,
    /// For a command whose own arithmetic takes most of its time.
    Release,
}

impl CargoProfile {
    fn name(self) -> &'static str {
        match self {
            Self::Dev => "dev",
            Self::Release => "release",
        }
    }
}

/// A program that was built from the present laboratory of `checkout`, and from the files of
/// `snapshot` whose paths have these `starts`. Edits elsewhere do not compile it again.
/// `announce` is called before cargo is.
pub fn rebuilt(
    checkout: &Path,
    snapshot: &Snapshot,
    starts: &[&str],
    profile: CargoProfile,
    announce: impl FnOnce(),
) -> Result<PathBuf> {
    let roots = tree::PROGRAM_ONLY.map(|part| checkout.join(part));
    let laboratory = tree::read_below(checkout, roots.into(), |_, _| true)?;
    let kind = Fingerprint::EMPTY.with(OS).with(ARCH).with(profile.name());
    let id = source::cache_key(kind, &laboratory);
    let folder = Cache::of_user()?.tool(source::cache_key(id, &snapshot.source.within(starts)))?;
    let name = format!("darkswitch{EXE_SUFFIX}");
    files::made_once(&folder.join(&name), |scratch| {
        announce();
        let choice =
            ToolchainChoice { checkout: Some(checkout.to_owned()), ..ToolchainChoice::default() };
        toolchain::offline_first(|flags| {
            let mut cargo = choice.cargo();
            cargo.args(["install", "--quiet", "--locked", "--no-track", "--path", "."]);
            cargo.args(["--profile", profile.name()]);
            toolchain::run(cargo.args(flags).arg("--root").arg(scratch))
        })?;
        Ok(scratch.join("bin").join(&name))
    })
}
