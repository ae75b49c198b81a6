//! File operations whose errors name the path, and that disturb neither cargo nor a running engine.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use super::Result;

/// For `map_err`: "cannot `verb` `path`: ...".
pub(super) fn cannot<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> String + 'a {
    move |error| format!("cannot {verb} {}: {error}", path.display())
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

/// Copies a binary by way of a rename, so that whoever is running the old one keeps it.
pub fn install(binary: &Path, destination: &Path) -> Result {
    if holds(destination, &fs::read(binary).map_err(cannot("read", binary))?) {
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
pub struct Scratch(pub std::path::PathBuf);

#[cfg(test)]
impl Scratch {
    pub fn new(test: &str) -> Self {
        Self(std::env::temp_dir().join(format!("darkswitch-{}-{test}", std::process::id())))
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> std::path::PathBuf {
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
        let (original, copy) = (scratch.write("a", "same"), scratch.write("b", "same"));
        set_modified(&copy, SystemTime::UNIX_EPOCH).unwrap();
        write(&copy, "same").unwrap();
        install(&original, &copy).unwrap();
        assert_eq!(modified(&copy).unwrap(), SystemTime::UNIX_EPOCH);
    }

    #[test]
    fn an_open_binary_keeps_its_bytes_when_it_is_replaced() {
        let scratch = Scratch::new("replaced");
        let (old, new) = (scratch.write("old", "old"), scratch.write("new", "new"));
        let running = File::open(&old).unwrap();
        install(&new, &old).unwrap();
        assert_eq!(io::read_to_string(running).unwrap(), "old");
        assert_eq!(fs::read_to_string(old).unwrap(), "new");
    }
}
