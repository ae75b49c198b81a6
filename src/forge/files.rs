//! File operations whose errors name the path, and that disturb neither cargo nor a running engine.

use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Files, Result};
use crate::personality::Fingerprint;

/// For `map_err`: "cannot `verb` `path`: ...".
pub fn cannot<E: Display>(verb: &str, path: &Path) -> impl Fn(E) -> String {
    move |error| format!("cannot {verb} {}: {error}", path.display())
}

/// `name`, with `_` for each character that a file system or a shell might treat specially.
pub fn safe_name(name: &str) -> String {
    name.replace(|next: char| !next.is_ascii_alphanumeric() && !"-_.+=".contains(next), "_")
}

pub(super) fn create_parent(path: &Path) -> Result {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).map_err(cannot("create", parent))
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|present| present == bytes)
}

/// Leaves an identical file alone, because a new time would make cargo compile it again.
pub(super) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result {
    if holds(path, bytes.as_ref()) {
        return Ok(());
    }
    create_parent(path)?;
    fs::write(path, bytes).map_err(cannot("write", path))
}

/// Writes `files` below `folder`, and removes whatever else is in its subfolders `owned`.
pub(super) fn mirror(folder: &Path, owned: &[&str], files: &Files) -> Result {
    let wanted: Vec<_> = files.iter().map(|(path, _)| folder.join(path)).collect();
    let mut unvisited: Vec<_> = owned.iter().map(|name| folder.join(name)).collect();
    while let Some(path) = unvisited.pop() {
        if !path.is_dir() {
            if path.exists() && !wanted.contains(&path) {
                fs::remove_file(&path).map_err(cannot("remove", &path))?;
            }
        } else if wanted.iter().any(|file| *file != path && file.starts_with(&path)) {
            let entries = fs::read_dir(&path).map_err(cannot("read", &path))?;
            unvisited.extend(entries.flatten().map(|entry| entry.path()));
        } else {
            fs::remove_dir_all(&path).map_err(cannot("remove", &path))?;
        }
    }
    wanted.iter().zip(files).try_for_each(|(path, (_, bytes))| write(path, bytes))
}

/// The files and folders below `folder` whose names are `wanted`, and nothing within those.
pub(super) fn find(folder: &Path, wanted: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if wanted(&entry.file_name().to_string_lossy()) {
            found.push(entry.path());
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(find(&entry.path(), wanted));
        }
    }
    found
}

/// Removes a file or a folder, if it can.
pub(super) fn discard(path: &Path) {
    drop(if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) });
}

/// Waits until no other process works in `folder`, and keeps them out while the result lives.
pub(super) fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(".lock");
    File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(cannot("lock", &path))
}

fn checksum_file(path: &Path) -> PathBuf {
    path.with_file_name(format!(".{}.checksum", path.file_name().unwrap_or_default().display()))
}

pub(super) fn checksum(path: &Path) -> io::Result<String> {
    Ok(Fingerprint::EMPTY.with(fs::read(path)?).to_string())
}

/// Keeps the checksum of a finished file beside it.
pub(super) fn save_checksum(path: &Path) -> Result {
    write(&checksum_file(path), checksum(path).map_err(cannot("read", path))?)
}

/// Whether the file matches its checksum. A crash or a full disk can leave one that does not.
pub(super) fn is_intact(path: &Path) -> bool {
    checksum(path).is_ok_and(|sum| holds(&checksum_file(path), sum.as_bytes()))
}

pub(super) fn is_intact_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| is_executable(&file)) && is_intact(path)
}

pub fn is_executable(file: &fs::Metadata) -> bool {
    #[cfg(unix)]
    let may_run = std::os::unix::fs::MetadataExt::mode(file) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = true;
    file.is_file() && may_run
}

/// Returns `program`. Unless that is intact, `make` first builds it in an empty folder, and
/// says where.
pub(super) fn made_once(
    program: &Path,
    make: impl FnOnce(&Path) -> Result<PathBuf>,
) -> Result<PathBuf> {
    if !is_intact_program(program) {
        let _lock = lock(program.parent().unwrap_or(program))?;
        // Whoever held the lock may have made it.
        if !is_intact_program(program) {
            let scratch = program.with_file_name("scratch");
            drop(fs::remove_dir_all(&scratch));
            let made = make(&scratch).and_then(|made| install(&made, program));
            drop(fs::remove_dir_all(&scratch));
            made.and_then(|()| save_checksum(program))?;
        }
    }
    Ok(program.to_owned())
}

/// Copies a binary by way of a rename, so that whoever is running the old one keeps it.
pub fn install(binary: &Path, destination: &Path) -> Result {
    let permissions = |path: &Path| path.metadata().map(|file| file.permissions()).ok();
    let bytes = fs::read(binary).map_err(cannot("read", binary))?;
    if holds(destination, &bytes) && permissions(destination) == permissions(binary) {
        return Ok(());
    }
    create_parent(destination)?;
    let temporary = destination.with_file_name(format!(".darkswitch-{}.tmp", std::process::id()));
    let copied = fs::copy(binary, &temporary).and_then(|_| fs::rename(&temporary, destination));
    if copied.is_err() {
        drop(fs::remove_file(&temporary));
    }
    copied.map_err(cannot("write", destination))
}

pub(super) fn modified(path: &Path) -> io::Result<SystemTime> {
    fs::metadata(path)?.modified()
}

pub(super) fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    // Unix refuses to open a running program for writing; Windows needs write access for this.
    File::options().read(true).write(cfg!(windows)).open(path)?.set_modified(time)
}

/// A fresh directory for one test, removed with its contents when dropped.
#[cfg(test)]
pub struct Scratch(pub PathBuf);

#[cfg(test)]
impl Scratch {
    pub fn new(test: &str) -> Self {
        Self(std::env::temp_dir().join(format!("darkswitch-{}-{test}", std::process::id())))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.join(name);
        write(&path, bytes).unwrap();
        path
    }
}

#[cfg(test)]
impl Drop for Scratch {
    fn drop(&mut self) {
        drop(fs::remove_dir_all(&self.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identical_bytes_are_not_written_again() {
        let scratch = Scratch::new("identical");
        let original = scratch.write("a", "same");
        let copy = scratch.write("b", "same");
        set_modified(&copy, SystemTime::UNIX_EPOCH).unwrap();
        write(&copy, "same").unwrap();
        install(&original, &copy).unwrap();
        assert_eq!(modified(&copy).unwrap(), SystemTime::UNIX_EPOCH);
    }

    #[test]
    fn a_mirror_keeps_nothing_stale() {
        let scratch = Scratch::new("mirror");
        let stale = ["src/table.rs", "src/gone/mod.rs"].map(|path| scratch.write(path, ""));
        let foreign = scratch.write("target/kept", "");
        mirror(&scratch.0, &["src"], &vec![("src/table/mod.rs".into(), b"new".into())]).unwrap();
        assert!(foreign.exists() && !stale.iter().any(|path| path.exists()));
        assert!(holds(&scratch.0.join("src/table/mod.rs"), b"new"));
    }

    #[test]
    fn any_change_breaks_the_checksum() {
        let scratch = Scratch::new("checksum");
        let path = scratch.write("library", "whole");
        assert!(!is_intact(&path));
        save_checksum(&path).unwrap();
        assert!(is_intact(&path));
        for damaged in ["", "who", "whale", "whole\0"] {
            assert!(!is_intact(&scratch.write("library", damaged)), "{damaged}");
        }
    }

    #[test]
    fn an_open_binary_keeps_its_bytes_when_it_is_replaced() {
        let scratch = Scratch::new("replaced");
        let old = scratch.write("old", "old");
        let new = scratch.write("new", "new");
        let running = File::open(&old).unwrap();
        install(&new, &old).unwrap();
        assert_eq!(io::read_to_string(running).unwrap(), "old");
        assert_eq!(fs::read_to_string(old).unwrap(), "new");
    }
}
