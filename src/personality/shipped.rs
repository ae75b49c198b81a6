//! Where personality files come from: the disk, or the copy of `personalities/` in the program.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::error::{Error, excerpt, nearest};
use super::network;

/// Marks a path as one inside the shipped `personalities/`.
const SHIPPED: &str = "shipped:";

#[cfg(embedded)]
static EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

// Left to the linker, an edited file spares a release build 100 CPU-seconds of compiling.
// SAFETY: `lib.rs` defines this symbol, with this type, whenever it links the prebuilt library.
#[cfg(linked_in)]
unsafe extern "Rust" {
    #[link_name = "DARKSWITCH_SHIPPED"]
    safe static EMBEDDED: &'static [(&'static str, &'static [u8])];
}

/// A forged engine has no build script, and ships nothing.
#[cfg(not(any(embedded, linked_in)))]
static EMBEDDED: &[(&str, &[u8])] = &[];

/// The files of one version's `personalities/`: the path of each within it, and its bytes.
#[derive(Clone, Copy)]
pub struct ShippedFiles(pub &'static [(&'static str, &'static [u8])]);

impl Default for ShippedFiles {
    fn default() -> Self {
        Self::embedded()
    }
}

impl fmt::Debug for ShippedFiles {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.names().fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Location {
    Shipped(String),
    Disk(PathBuf),
}

impl ShippedFiles {
    /// What the build script embedded.
    pub fn embedded() -> Self {
        Self(EMBEDDED)
    }

    /// The names of the personalities, sorted.
    pub fn names(self) -> Vec<&'static str> {
        let stems = self.0.iter().filter_map(|(path, _)| path.strip_suffix(".toml"));
        let mut names: Vec<_> = stems.filter(|stem| !stem.contains('/')).collect();
        names.sort_unstable();
        names
    }

    pub(super) fn locate(self, name: &str) -> Result<Location, String> {
        if self.names().contains(&name) {
            return Ok(Location::Shipped(format!("{name}.toml")));
        }
        let guess = nearest(name, self.names()).map(|near| format!("; did you mean `{near}`?"));
        Err(format!(
            "no shipped personality is named `{}`{}",
            excerpt(name),
            guess.unwrap_or_default()
        ))
    }

    pub(super) fn get(self, path: &str) -> Option<&'static [u8]> {
        self.0.iter().find(|(shipped, _)| *shipped == path).map(|(_, bytes)| *bytes)
    }

    /// Reads one byte more than the largest limit at most, so that a huge file is refused at once.
    pub(super) fn read(self, location: &Location) -> Result<Vec<u8>, String> {
        let bytes = match location {
            Location::Shipped(path) => self
                .get(path)
                .map(<[u8]>::to_vec)
                .ok_or(io::Error::other("no such file is shipped")),
            Location::Disk(path) => read_limited(path),
        };
        bytes.map_err(|error| format!("cannot read {location}: {error}"))
    }
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    if cfg!(target_family = "wasm") {
        return Err(io::Error::other(
            "a page cannot open other files; `darkswitch web` packs them",
        ));
    }
    // Opening a pipe could wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(network::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Location {
    /// Stands for text that is in no file; its paths are relative to the working directory.
    pub fn text() -> Self {
        Self::Disk("<text>".into())
    }

    /// The place that `path` means when it is written in this file.
    pub fn neighbour(&self, path: &str) -> Self {
        match (path.strip_prefix(SHIPPED), self) {
            (Some(shipped), _) => Self::Shipped(shipped.to_owned()),
            (None, Self::Disk(file)) => Self::Disk(file.with_file_name("").join(path)),
            (None, Self::Shipped(file)) => {
                let mut parts: Vec<_> = file.split('/').collect();
                parts.pop();
                for part in path.split('/').filter(|part| *part != ".") {
                    if part != ".." || parts.pop().is_none() {
                        parts.push(part);
                    }
                }
                Self::Shipped(parts.join("/"))
            }
        }
    }

    /// A spelling that means this file from anywhere, and is the same however it was reached.
    pub fn canonical(&self) -> PathBuf {
        match self {
            Self::Shipped(path) => format!("{SHIPPED}{path}").into(),
            Self::Disk(path) => path.canonicalize().unwrap_or_else(|_| path.clone()),
        }
    }

    pub fn error(&self, bytes: &[u8], line: usize, message: String) -> Error {
        Error::in_file(self, &String::from_utf8_lossy(bytes), line, message)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Shipped(path) => write!(f, "personalities/{path}"),
            Self::Disk(path) => path.display().fmt(f),
        }
    }
}
