//! The `darkswitch` program of a working tree, for commands that need its switch table itself.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};

use super::toolchain::{self, Request};
use super::{Cache, Result, Snapshot, files, resolver, source, tree};
use crate::personality::Fingerprint;

/// A program that was built from the present laboratory of `checkout`, and from the files of
/// `snapshot` whose paths have these `starts`. Edits elsewhere do not compile it again.
/// `announce` is called before cargo is.
pub fn rebuilt(
    checkout: &Path,
    snapshot: &Snapshot,
    starts: &[&str],
    announce: impl FnOnce(),
) -> Result<PathBuf> {
    let roots = tree::PROGRAM_ONLY.map(|part| checkout.join(part));
    let laboratory = tree::read_below(checkout, roots.into(), |_, _| true)?;
    let id = source::fingerprint(Fingerprint::EMPTY.with(OS).with(ARCH), &laboratory);
    let embedded = match snapshot.source.get(resolver::ANSWER) {
        Some(_) => snapshot.source.within(starts),
        // A program from before the resolver builds engines from nothing but its own copy.
        None => [snapshot.source.0, snapshot.shipped].concat(),
    };
    let folder = Cache::of_user()?.tool(source::fingerprint(id, &embedded))?;
    let name = format!("darkswitch{EXE_SUFFIX}");
    files::made_once(&folder.join(&name), |scratch| {
        announce();
        let request = Request { checkout: Some(checkout.to_owned()), ..Request::default() };
        // The debug profile is incremental, and shares its work with `cargo test`.
        toolchain::offline_first(|flags| {
            let mut cargo = request.cargo();
            cargo.args(["install", "--quiet", "--debug", "--locked", "--no-track", "--path", "."]);
            toolchain::run(cargo.args(flags).arg("--root").arg(scratch))
        })?;
        Ok(scratch.join("bin").join(&name))
    })
}
