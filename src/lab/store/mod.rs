//! What the laboratory keeps on disk: run folders, and the files that a user asks for.
//!
//! Every kind of run has the same parts: a lock, an identity that a resuming command must match,
//! logs that only grow, and files that are replaced in one step.

mod folder;
mod identity;
mod kind;
mod log;
pub mod origin;
mod output_file;
mod record;
#[cfg(test)]
pub mod tests;

pub use darkswitch::forge::cannot;
pub use folder::{Folder, is_in_use};
pub use identity::{ENGINE_SOURCE, Identity};
pub use kind::Kind;
pub use log::{Line, Log, open_at, read_lines};
pub use output_file::{FileKind, OutputFile, is_same_file};
pub use record::{Fields, Record};

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use darkswitch::forge::safe_name;
use darkswitch::personality::Fingerprint;

const OTHER_FOLDER: &str = "Choose another folder with --out.";

/// The hidden file in which the next contents of `path` are prepared.
fn draft_of(path: &Path) -> PathBuf {
    path.with_file_name(format!(".darkswitch-{}.draft", std::process::id()))
}

/// Replaces a file in one step, so that a crash or a power cut leaves the old one or the new.
/// The file must be the command's own; any other goes through [`OutputFile`].
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), String> {
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    let draft = draft_of(path);
    let write = || {
        fs::create_dir_all(path.with_file_name(""))?;
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft))).map_err(cannot("write", path))
}

/// The hash of a file's bytes. Stored runs hold it, so the size of the chunks must stay.
pub fn hash_file(path: &Path) -> Result<Fingerprint, String> {
    let mut file = File::open(path).map_err(cannot("read", path))?;
    let mut hash = Fingerprint::EMPTY;
    let mut chunk = Vec::new();
    while (&mut file).take(1 << 16).read_to_end(&mut chunk).map_err(cannot("read", path))? > 0 {
        hash = hash.with(&chunk);
        chunk.clear();
    }
    Ok(hash)
}

/// A player's name, or several, made safe and short enough for any file system.
pub fn file_name(name: &str) -> String {
    const MAX_CHARS: usize = 100;
    safe_name(name).chars().take(MAX_CHARS).collect()
}
