//! A generated package in which the library is compiled once, and each engine is one more binary.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use super::files::{self, cannot};
use super::toolchain::cannot_run;
use super::{Forge, Result};
use crate::personality::Fingerprint;

/// Begins the name of every binary target, and so of every file that cargo makes for one.
const PREFIX: &str = "engine_";

/// A binary that is wanted.
pub(super) struct Order {
    pub id: Fingerprint,
    /// The text of its `main.rs`.
    pub main: String,
    pub binary: PathBuf,
}

pub(super) struct Workshop<'a> {
    forge: &'a Forge<'a>,
    folder: PathBuf,
    _lock: File,
}

impl Order {
    fn target(&self) -> String {
        format!("{PREFIX}{}", self.id)
    }
}

impl<'a> Workshop<'a> {
    /// Waits until no other process works in `folder`, and lays the package out there.
    pub fn enter(forge: &'a Forge, folder: PathBuf) -> Result<Self> {
        let path = folder.join(".lock");
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file));
        let lock = lock.map_err(cannot("lock", &path))?;
        for (path, bytes) in forge.source.0.iter().filter(|(path, _)| *path != "Cargo.toml") {
            files::write(&folder.join(path), bytes)?;
        }
        files::write(&folder.join("Cargo.toml"), forge.source.forged_manifest()?)?;
        Ok(Self { forge, folder, _lock: lock })
    }

    pub fn fulfil(&self, orders: &[Order], progress: &mut dyn FnMut(usize, usize)) -> Result {
        // Whoever held the lock may have built some of them.
        let open: Vec<&Order> = orders.iter().filter(|order| !order.binary.is_file()).collect();
        if open.is_empty() {
            return Ok(());
        }
        sweep(&self.folder);
        for order in &open {
            let path = self.folder.join("src/bin").join(order.target() + ".rs");
            files::write(&path, &order.main)?;
        }
        let mut done = orders.len() - open.len();
        let mut delivered = || {
            done += 1;
            progress(done, orders.len());
        };
        match self.compile(&open, &["--offline"], &mut delivered) {
            // Cargo names the flag when a crate has still to be downloaded.
            Err(log) if log.contains("offline") => self.compile(&open, &[], &mut delivered),
            result => result,
        }?;
        sweep(&self.folder);
        Ok(())
    }

    /// Each binary moves to the cache as soon as it is linked, so an interrupted batch loses little.
    fn compile(&self, orders: &[&Order], flags: &[&str], delivered: &mut dyn FnMut()) -> Result {
        let log = self.folder.join("cargo.log");
        let mut cargo = self.forge.toolchain.cargo_build(&self.folder);
        cargo.args(["--profile=engine", "--message-format=json-render-diagnostics"]);
        cargo.args(["--quiet", "--color=never"]).args(flags);
        cargo.args(self.forge.stats.then_some("--features=stats"));
        cargo.stdout(Stdio::piped()).stderr(File::create(&log).map_err(cannot("write", &log))?);
        let mut child = cargo.spawn().map_err(|error| cannot_run(&cargo, &error))?;

        let messages = BufReader::new(child.stdout.take().expect("stdout is piped"));
        let mut delivery = Ok(());
        for message in messages.lines().map_while(std::io::Result::ok) {
            let is_linked = |order: &&&Order| {
                message.contains("\"compiler-artifact\"") && message.contains(&order.target())
            };
            if let Some(order) = orders.iter().find(is_linked) {
                delivery = delivery.and(self.deliver(order));
                delivered();
            }
        }
        let status = child.wait().map_err(|error| cannot_run(&cargo, &error))?;
        delivery?;
        if status.success() && orders.iter().all(|order| order.binary.is_file()) {
            return Ok(());
        }
        let log = fs::read(&log).map_err(cannot("read", &log))?;
        let log = String::from_utf8_lossy(&log);
        Err(format!("cargo could not compile the engine ({status}):\n{}", log.trim_end()))
    }

    fn deliver(&self, order: &Order) -> Result {
        let target = &self.forge.toolchain.target;
        let suffix = if target.contains("windows") { ".exe" } else { EXE_SUFFIX };
        let folder = self.folder.join("target").join(target).join("engine");
        files::create_parent(&order.binary)?;
        fs::rename(folder.join(order.target() + suffix), &order.binary)
            .map_err(cannot("write", &order.binary))
    }
}

/// Removes every trace of earlier binaries, so that a workshop does not grow with use. What cannot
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
