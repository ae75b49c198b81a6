//! Engines that lie beside the program, for a machine that has no compiler.
//!
//! A list names each by its id in the cache, which is a hash of its source, its settings and its
//! toolchain. So an engine serves only where the forge would have made the very same one.

use std::fs;
use std::path::{Path, PathBuf};

use super::Result;
use super::files::{self, cannot};

const LIST: &str = "darkswitch.engines";
/// The one processor for which the list is checked against the machine.
const MODERN: &str = "x86-64-v3";

/// A line of the list.
struct Entry {
    id: String,
    toolchain: String,
    cpu: String,
    checksum: String,
    /// From the list's folder.
    path: String,
}

#[derive(Default)]
pub(super) struct Stock {
    folder: PathBuf,
    entries: Vec<Entry>,
}

impl Stock {
    pub fn beside_program() -> Self {
        let program = std::env::current_exe().and_then(fs::canonicalize);
        program.map(|program| Self::of(&program.with_file_name(""))).unwrap_or_default()
    }

    pub fn of(folder: &Path) -> Self {
        let entry = |line: &str| {
            let fields = Vec::from_iter(line.splitn(5, ' ').map(str::to_owned));
            let [id, toolchain, cpu, checksum, path] = fields.try_into().ok()?;
            Some(Entry { id, toolchain, cpu, checksum, path })
        };
        let list = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
        Self { folder: folder.to_owned(), entries: list.lines().filter_map(entry).collect() }
    }

    /// Those whose engines run on this machine and are for the `wanted` processor, the fastest first.
    pub fn toolchains(&self, wanted: Option<&str>) -> Vec<String> {
        let runs = |entry: &&Entry| {
            wanted.is_none_or(|cpu| cpu == entry.cpu) && (entry.cpu != MODERN || is_modern())
        };
        let mut entries = Vec::from_iter(self.entries.iter().filter(runs));
        entries.sort_by_key(|entry| (entry.cpu != MODERN, &entry.toolchain));
        entries.dedup_by_key(|entry| &entry.toolchain);
        entries.into_iter().map(|entry| entry.toolchain.clone()).collect()
    }

    /// Copies the engine that belongs at `cached` there, if the stock has it intact.
    pub fn supply(&self, cached: &Path) -> Result<bool> {
        let is_intact = |entry: &&Entry| {
            files::checksum(&self.folder.join(&entry.path)).is_ok_and(|sum| sum == entry.checksum)
        };
        let mut alike = self.entries.iter().filter(|entry| entry.id == id_of(cached));
        let Some(entry) = alike.find(is_intact) else { return Ok(false) };
        files::install(&self.folder.join(&entry.path), cached)?;
        files::save_checksum(cached).map(|()| true)
    }

    /// Copies each binary of the cache to its path from the stock's folder, and lists it.
    pub fn add(mut self, toolchain: &str, cpu: &str, binaries: &[(PathBuf, String)]) -> Result {
        for (cached, path) in binaries {
            files::install(cached, &self.folder.join(path))?;
            let checksum = files::checksum(cached).map_err(cannot("read", cached))?;
            self.entries.retain(|entry| entry.path != *path);
            let (toolchain, cpu, path) = (toolchain.into(), cpu.into(), path.clone());
            self.entries.push(Entry { id: id_of(cached), toolchain, cpu, checksum, path });
        }
        let line = |Entry { id, toolchain, cpu, checksum, path }: &Entry| {
            format!("{id} {toolchain} {cpu} {checksum} {path}\n")
        };
        files::write(&self.folder.join(LIST), String::from_iter(self.entries.iter().map(line)))
    }
}

/// The cache names a binary's folder by its id.
fn id_of(cached: &Path) -> String {
    cached.parent().and_then(Path::file_name).unwrap_or_default().display().to_string()
}

fn is_modern() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("movbe");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forge::Scratch;

    #[test]
    fn only_the_same_intact_engine_is_supplied_and_the_faster_toolchain_comes_first() {
        let scratch = Scratch::new("stock");
        let stock = || Stock::of(&scratch.0.join("kit"));
        for (id, cpu) in [("1", "x86-64"), ("2", MODERN)] {
            let binary =
                (scratch.write(&format!("cache/{id}/engine"), id), format!("{cpu}/an engine"));
            stock().add(&format!("tools-{id}"), cpu, &[binary]).unwrap();
        }
        assert_eq!(stock().toolchains(None), ["tools-2", "tools-1"][usize::from(!is_modern())..]);
        assert_eq!(stock().toolchains(Some("x86-64")), ["tools-1"]);
        scratch.write("kit/x86-64-v3/an engine", "damaged");
        let place = |id| scratch.0.join(format!("other/{id}/engine"));
        assert_eq!([1, 2, 3].map(|id| stock().supply(&place(id)).unwrap()), [true, false, false]);
        assert_eq!(fs::read(place(1)).unwrap(), b"1");
    }
}
