//! The forge: from settings to Rust source to a binary.
//!
//! The build script includes this module by path, so it uses nothing but `std` and `personality`.

mod cache;
pub mod codegen;
pub mod emit;
mod files;
pub mod git;
pub mod origin;
mod package;
pub mod prebuilt;
pub mod process_group;
pub mod program;
mod request;
pub mod resolver;
pub mod snapshot;
pub mod source;
mod stock;
mod toolchain;
pub mod tree;
mod workspace;

use std::path::{Path, PathBuf};

pub use cache::Cache;
#[cfg(test)]
pub(crate) use files::Scratch;
pub use files::{cannot, install, is_executable, safe_name};
pub use request::{BuildKind, BuildRequest, binary_name, file_name};
pub use snapshot::Snapshot;
pub use source::Source;

use crate::personality::Fingerprint;
use package::Package;
use stock::Stock;
use toolchain::{Toolchain, ToolchainChoice};
use workspace::{Job, Workspace};

/// A failure, in words for the user.
pub type Result<T = ()> = std::result::Result<T, String>;

/// Files in memory: the relative path of each, with `/` between its parts, and its bytes.
pub type Files = Vec<(String, Vec<u8>)>;

pub struct Forge {
    choice: ToolchainChoice,
    cache: Cache,
}

/// The engines that come from one package.
struct Batch {
    package: Package,
    jobs: Vec<Job>,
}

impl Forge {
    /// Builds into the user's cache, for `cpu` or else for this machine, with the cargo
    /// configuration of `checkout`.
    pub fn new(checkout: Option<PathBuf>, cpu: Option<&str>) -> Result<Self> {
        let choice = ToolchainChoice { checkout, target: None, cpu: cpu.map(str::to_owned) };
        Ok(Self { choice, cache: Cache::of_user()? })
    }

    /// As [`Self::new`], for browsers.
    pub fn for_web(checkout: Option<PathBuf>) -> Result<Self> {
        let choice = ToolchainChoice { checkout, target: Some(toolchain::WASM.into()), cpu: None };
        Ok(Self { choice, cache: Cache::of_user()? })
    }

    /// The binary of each request. Those that are not in the cache are compiled together, while
    /// `progress` is told how many of how many are done.
    pub fn build(
        &self,
        requests: &[BuildRequest],
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Vec<PathBuf>> {
        let memo = self.cache.tool(self.choice.fingerprint())?.join("toolchain");
        let toolchain = match Toolchain::detect(&self.choice, &self.cache) {
            Ok(toolchain) => toolchain,
            Err(failure) => return self.without_compiler(requests, &memo, failure),
        };
        let identity = toolchain.identity();
        // A read-only cache can still be read.
        drop(files::write(&memo, &identity));

        let (binaries, missing) = self.look_up(requests, &identity)?;
        if !missing.is_empty() {
            let mut done = 0;
            let total = missing.iter().map(|batch| batch.jobs.len()).sum();
            progress(done, total);
            let folder = self.cache.workspace(Fingerprint::EMPTY.with(&identity))?;
            let workspace = Workspace::enter(&toolchain, folder)?;
            for Batch { package, jobs } in &missing {
                workspace.build(package, jobs, &mut || {
                    done += 1;
                    progress(done, total);
                })?;
            }
            self.cache.evict();
        }
        Ok(binaries)
    }

    /// What the last usable compiler built can still play, and so can what lies beside the program.
    /// All come from one toolchain, so that none is faster for its build alone.
    fn without_compiler(
        &self,
        requests: &[BuildRequest],
        memo: &Path,
        failure: String,
    ) -> Result<Vec<PathBuf>> {
        let stocked = Stock::beside_program().toolchains(self.choice.cpu.as_deref());
        let mut lacking = None;
        for toolchain in std::fs::read_to_string(memo).ok().iter().chain(&stocked) {
            let (binaries, missing) = self.look_up(requests, toolchain)?;
            let mut jobs = missing.iter().flat_map(|batch| &batch.jobs);
            let Some(first) = jobs.next() else { return Ok(binaries) };
            let name = first.binary.file_name().unwrap_or_default().display();
            lacking = Some(match jobs.count() {
                0 => format!("{name} is"),
                more => format!("{name} and {more} more are"),
            });
        }
        Err(match lacking.filter(|_| !stocked.is_empty()) {
            Some(lacking) => format!(
                "{lacking} not among the engines beside this program, so a compiler is needed:\n{failure}"
            ),
            None => failure,
        })
    }

    /// Puts binaries that [`Self::build`] gave where a program in `folder` finds them. Each comes with
    /// its path from there.
    pub fn stock(&self, folder: &Path, binaries: &[(PathBuf, String)]) -> Result {
        let toolchain = Toolchain::detect(&self.choice, &self.cache)?.identity();
        Stock::of(folder).add(&toolchain, self.choice.cpu.as_deref().unwrap_or("native"), binaries)
    }

    /// Where each request's binary belongs, and what must be compiled for all to be there.
    fn look_up(
        &self,
        requests: &[BuildRequest],
        toolchain: &str,
    ) -> Result<(Vec<PathBuf>, Vec<Batch>)> {
        let stock = Stock::beside_program();
        let mut binaries = Vec::new();
        let mut batches: Vec<(&BuildRequest, Batch)> = Vec::new();
        for request in requests {
            if !batches.iter().any(|(first, _)| first.shares_library(request)) {
                let package = Package::new(request.source, &request.features())?;
                batches.push((request, Batch { package, jobs: Vec::new() }));
            }
            let batch = batches.iter_mut().find(|(first, _)| first.shares_library(request));
            let (_, Batch { package, jobs }) = batch.expect("it was just added");
            let id = source::cache_key(package.id.with(toolchain), &request.files);
            let binary = self.cache.engine(id)?.join(&request.file_name);
            if !binaries.contains(&binary)
                && !files::is_intact_program(&binary)
                && !stock.supply(&binary)?
            {
                jobs.push(Job { id, files: request.files.clone(), binary: binary.clone() });
            }
            binaries.push(binary);
        }
        let batches = batches.into_iter().map(|(_, batch)| batch);
        Ok((binaries, batches.filter(|batch| !batch.jobs.is_empty()).collect()))
    }
}
