//! The folder in which cargo compiles. It outlives every edit, so that only what changed is
//! compiled again, and each engine is one more binary of its package.
//!
//! How cargo arranges its target folder changes between releases. So files in it are found by the
//! names that we gave them, and only the place of finished binaries, which is stable, is assumed.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::Stdio;

use super::files::{self, cannot};
use super::package::{Package, ROOT_PACKAGE};
use super::process_group::ProcessGroup;
use super::toolchain::{self, Toolchain, cannot_run};
use super::{Files, Result};
use crate::personality::Fingerprint;

/// Begins the name of every binary target, and so of every file that cargo makes for one.
const PREFIX: &str = "engine_";
/// The folder of rustc's incremental caches.
const INCREMENTAL: &str = "incremental";
/// The errors for an `impl` that is allowed within one crate, but not across two.
const COHERENCE_ERRORS: [&str; 4] = ["E0116", "E0117", "E0119", "E0210"];

/// A binary that has to be compiled.
pub(super) struct Job {
    pub id: Fingerprint,
    /// The binary's `main.rs`, and whatever that includes.
    pub files: Files,
    /// The binary's place in the cache.
    pub binary: PathBuf,
}

pub(super) struct Workspace<'a> {
    toolchain: &'a Toolchain,
    folder: PathBuf,
    _lock: File,
}

impl Job {
    fn target(&self) -> String {
        format!("{PREFIX}{}", self.id)
    }
}

impl<'a> Workspace<'a> {
    /// Waits until no other process works in `folder`.
    pub fn enter(toolchain: &'a Toolchain, folder: PathBuf) -> Result<Self> {
        Ok(Self { toolchain, _lock: files::lock(&folder)?, folder })
    }

    /// `delivered` is called once for each job, when its binary is in place.
    pub fn build(&self, package: &Package, jobs: &[Job], delivered: &mut dyn FnMut()) -> Result {
        // Whoever held the lock may have built some of them.
        let (ready, mut open): (Vec<&Job>, _) =
            jobs.iter().partition(|job| files::is_intact_program(&job.binary));
        ready.iter().for_each(|_| delivered());
        if open.is_empty() {
            return Ok(());
        }
        let was_used = self.target_folder().exists();
        self.discard_damaged_libraries();
        let mut attempt =
            || toolchain::offline_first(|flags| self.compile(package, &mut open, flags, delivered));
        let mut result = attempt();
        // A failure that points at no line of source may come from damage to cargo's own records.
        if was_used && result.as_ref().is_err_and(|log| !log.contains(" --> ")) {
            files::discard(&self.target_folder());
            result = attempt();
        }
        self.discard_traces_of_binaries();
        result.map_err(|log| explain(package.with_plain_paths(log)))
    }

    fn target_folder(&self) -> PathBuf {
        self.folder.join("target")
    }

    /// The compiled libraries, without the links to them that the incremental caches hold.
    fn libraries(&self) -> Vec<PathBuf> {
        let is_library = |name: &str| name.ends_with(".rlib") || name.ends_with(".rmeta");
        let is_wanted = |name: &str| is_library(name) || name == INCREMENTAL;
        let mut found = files::find(&self.target_folder(), &is_wanted);
        found.retain(|path| !path.ends_with(INCREMENTAL));
        found
    }

    /// Cargo trusts a library that is there, and compiles again one that is not.
    fn discard_damaged_libraries(&self) {
        let mut damaged = self.libraries();
        damaged.retain(|library| !files::is_intact(library));
        if !damaged.is_empty() {
            // An incremental cache would bring the damage back.
            damaged.extend(files::find(&self.target_folder(), &|name| name == INCREMENTAL));
        }
        damaged.iter().for_each(|path| files::discard(path));
    }

    fn save_checksums(&self) -> Result {
        self.libraries().iter().try_for_each(|library| files::save_checksum(library))
    }

    /// Keeps the workspace from growing with use. Cargo names whatever it makes for a binary after
    /// the binary or after its package.
    fn discard_traces_of_binaries(&self) {
        let is_trace = |name: &str| name.starts_with(PREFIX) || name.starts_with(ROOT_PACKAGE);
        files::find(&self.target_folder(), &is_trace).iter().for_each(|path| files::discard(path));
    }

    fn lay_out(&self, package: &Package, jobs: &[&Job]) -> Result {
        let mut all = package.files.clone();
        for job in jobs {
            let place = |(path, bytes)| (format!("src/bin/{}/{path}", job.target()), bytes);
            all.extend(job.files.iter().cloned().map(place));
        }
        files::mirror(&self.folder, &["src", "parts"], &all)
    }

    /// Each binary moves to the cache as soon as it is linked, so an interrupted batch loses little.
    /// Its job leaves `open`.
    fn compile(
        &self,
        package: &Package,
        open: &mut Vec<&Job>,
        flags: &[&str],
        delivered: &mut dyn FnMut(),
    ) -> Result {
        self.lay_out(package, open)?;
        let log = self.folder.join("cargo.log");
        let mut cargo = self.toolchain.cargo_build(&self.folder);
        cargo.args(["--profile=engine", "--message-format=json-render-diagnostics"]).args(flags);
        cargo.envs(package.variables.iter().cloned());
        cargo.stdout(Stdio::piped()).stderr(File::create(&log).map_err(cannot("write", &log))?);
        let _group = ProcessGroup::new(&mut cargo).map_err(|error| cannot_run(&cargo, &error))?;
        let mut child = cargo.spawn().map_err(|error| cannot_run(&cargo, &error))?;

        let messages = BufReader::new(child.stdout.take().expect("stdout is piped"));
        let messages = messages.lines().map_while(std::io::Result::ok);
        let mut has_checksums = false;
        for message in messages.filter(|message| message.contains("\"compiler-artifact\"")) {
            if let Some(at) = open.iter().position(|job| message.contains(&job.target())) {
                // The libraries are finished by now, and should outlive an interruption too.
                if !std::mem::replace(&mut has_checksums, true) {
                    self.save_checksums()?;
                }
                self.deliver(open.remove(at))?;
                delivered();
            }
        }
        let status = child.wait().map_err(|error| cannot_run(&cargo, &error))?;
        if !has_checksums {
            self.save_checksums()?;
        }
        if status.success() && open.is_empty() {
            return Ok(());
        }
        let log = fs::read(&log).map_err(cannot("read", &log))?;
        let log = String::from_utf8_lossy(&log);
        Err(format!("cargo could not compile the engine ({status}):\n{}", log.trim_end()))
    }

    fn deliver(&self, job: &Job) -> Result {
        let target = &self.toolchain.target;
        let suffix = toolchain::suffix(target);
        let built = self.target_folder().join(target).join("engine").join(job.target() + suffix);
        files::create_parent(&job.binary)?;
        fs::rename(built, &job.binary).map_err(cannot("write", &job.binary))?;
        files::save_checksum(&job.binary)
    }
}

fn explain(log: String) -> String {
    if !COHERENCE_ERRORS.iter().any(|code| log.contains(code)) {
        return log;
    }
    log + "\nEach module of src/ is a crate of its own in an engine, so an `impl` must stand in the \
           module of its type or of its trait."
}

#[cfg(test)]
mod tests;
