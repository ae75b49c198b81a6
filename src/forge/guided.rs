//! Profile-guided builds: compile with counters, run `bench`, and compile again by what they saw.
//!
//! The search is generic, so all of it is compiled with the engine's own small crate. The library
//! needs no counters, and stays as it is.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::files::{self, cannot};
use super::workshop::{Order, Workshop};
use super::{Forge, Result, codegen, file_name};
use crate::personality::Settings;

impl Forge<'_> {
    /// Like `build`, for one personality. It searches the same nodes.
    pub fn build_guided(&self, settings: &Settings, live: bool) -> Result<PathBuf> {
        let (library, main) = (self.fingerprint(), codegen::main(settings, live));
        let id = library.with(&main).with("guided");
        let folder = self.cache.engine(id)?;
        let binary = folder.join(file_name(settings));
        if binary.is_file() {
            return Ok(binary);
        }
        let merger = self.toolchain.profile_merger()?;
        let workshop = Workshop::enter(self, self.cache.workshop(library)?)?;
        let scratch = folder.join("profile");
        let (counts, profile) = (scratch.join("bench.profraw"), scratch.join("bench.profdata"));

        // Both builds need the same id: it names the crate, and so the functions in the profile.
        let counting = Order { id, main, binary: scratch.join(file_name(settings)) };
        workshop.fulfil_with(&counting, "-Cprofile-generate")?;
        run(Command::new(&counting.binary).arg("bench").env("LLVM_PROFILE_FILE", &counts))?;
        run(Command::new(merger).args(["merge", "-o"]).arg(&profile).arg(&counts))?;

        let guided = Order { binary: scratch.join("guided"), ..counting };
        workshop.fulfil_with(&guided, &format!("-Cprofile-use={}", profile.display()))?;
        files::install(&guided.binary, &binary)?;
        fs::remove_dir_all(&scratch).map_err(cannot("remove", &scratch))?;
        Ok(binary)
    }
}

fn run(command: &mut Command) -> Result {
    let program = Path::new(command.get_program()).to_owned();
    let output = command.stdin(Stdio::null()).output().map_err(cannot("run", &program))?;
    if output.status.success() {
        return Ok(());
    }
    let log = String::from_utf8_lossy(&output.stderr);
    Err(format!("{} failed ({}): {}", program.display(), output.status, log.trim_end()))
}
