//! The folder in which cargo compiles. It outlives every edit, so that only what changed is
//! compiled again, and each engine is one more binary of its package.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use super::files::{self, cannot};
use super::package::Package;
use super::process_group::ProcessGroup;
use super::toolchain::{self, Toolchain, cannot_run};
use super::{Files, Result};
use crate::personality::Fingerprint;

/// Begins the name of every binary target, and so of every file that cargo makes for one.
const PREFIX: &str = "engine_";
/// The errors for an `impl` that is allowed within one crate, but not across two.
const COHERENCE_ERRORS: [&str; 4] = ["E0116", "E0117", "E0119", "E0210"];

/// A binary that has to be compiled.
pub(super) struct Job {
    pub id: Fingerprint,
    /// Its `main.rs`, and whatever that includes.
    pub files: Files,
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
        let was_used = self.output().exists();
        self.discard_damaged_libraries();
        let mut attempt =
            || toolchain::offline_first(|flags| self.compile(package, &mut open, flags, delivered));
        let mut result = attempt();
        // A failure that points at no line of source may come from damage to cargo's own records.
        if was_used && result.as_ref().is_err_and(|log| !log.contains(" --> ")) {
            drop(fs::remove_dir_all(self.folder.join("target")));
            result = attempt();
        }
        sweep(&self.folder.join("target"));
        result.map_err(|log| explain(package.with_plain_paths(log)))
    }

    fn output(&self) -> PathBuf {
        self.folder.join("target").join(&self.toolchain.target).join("engine")
    }

    /// Cargo trusts a library that is there, and compiles again one that is not.
    fn discard_damaged_libraries(&self) {
        for entry in fs::read_dir(self.output().join("deps")).into_iter().flatten().flatten() {
            if is_library(&entry.file_name().to_string_lossy()) && !files::is_intact(&entry.path())
            {
                drop(fs::remove_file(entry.path()));
                // The compiler keeps links to its output there, and would bring the damage back.
                drop(fs::remove_dir_all(self.output().join("incremental")));
            }
        }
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
        for message in messages.lines().map_while(std::io::Result::ok) {
            if !message.contains("\"compiler-artifact\"") {
                continue;
            } else if let Some(at) = open.iter().position(|job| message.contains(&job.target())) {
                self.deliver(open.remove(at))?;
                delivered();
            } else if message.contains("\"fresh\":false") {
                self.seal_libraries(&message)?;
            }
        }
        let status = child.wait().map_err(|error| cannot_run(&cargo, &error))?;
        if status.success() && open.is_empty() {
            return Ok(());
        }
        let log = fs::read(&log).map_err(cannot("read", &log))?;
        let log = String::from_utf8_lossy(&log);
        Err(format!("cargo could not compile the engine ({status}):\n{}", log.trim_end()))
    }

    /// Seals both files of the crate that cargo's `message` announces, though it may name only one.
    fn seal_libraries(&self, message: &str) -> Result {
        let names = message.split(['"', '/', '\\']).filter(|name| is_library(name));
        let paths = names.map(|name| self.output().join("deps").join(name));
        let paths = paths.flat_map(|path| ["rlib", "rmeta"].map(|end| path.with_extension(end)));
        paths.filter(|path| path.is_file()).try_for_each(|path| files::seal(&path))
    }

    fn deliver(&self, job: &Job) -> Result {
        let suffix = if self.toolchain.target.contains("windows") { ".exe" } else { "" };
        files::create_parent(&job.binary)?;
        fs::rename(self.output().join(job.target() + suffix), &job.binary)
            .map_err(cannot("write", &job.binary))?;
        files::seal(&job.binary)
    }
}

fn is_library(file_name: &str) -> bool {
    file_name.ends_with(".rlib") || file_name.ends_with(".rmeta")
}

fn explain(log: String) -> String {
    if !COHERENCE_ERRORS.iter().any(|code| log.contains(code)) {
        return log;
    }
    log + "\nEach module of src/ is a crate of its own in an engine, so an `impl` must stand in the \
           module of its type or of its trait."
}

/// Removes every trace of earlier binaries, so that a workspace does not grow with use. What cannot
/// be removed only costs space.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            sweep(&path);
        } else if is_trace(&entry.file_name().to_string_lossy()) {
            // Cargo gives each binary a folder of fingerprints to itself.
            let is_own = folder.parent().is_some_and(|parent| parent.ends_with(".fingerprint"));
            drop(if is_own { fs::remove_dir_all(folder) } else { fs::remove_file(path) });
        }
    }
}

fn is_trace(file_name: &str) -> bool {
    let id = file_name.split_once(PREFIX).and_then(|(_, rest)| rest.get(..16));
    id.is_some_and(|id| id.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
