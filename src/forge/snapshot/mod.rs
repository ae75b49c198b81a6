//! One version of the engine: its source and shipped personalities, and where they came from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::git::{self, Commit};
use super::origin::ORIGIN;
use super::source::TABLE_PATHS;
use super::tree::{self, PERSONALITIES};
use super::{Cache, Files, Result, Source, files};
use crate::personality::{Fingerprint, ShippedFiles, one_line};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// The copy within this program.
    Embedded,
    /// The files of a checkout, as they were when the command began.
    WorkingTree(PathBuf),
    /// A commit of a checkout.
    Revision(PathBuf),
    /// The copy in a run's folder.
    Archive,
}

pub struct Snapshot {
    pub provenance: Provenance,
    pub source: Source<'static>,
    /// The files of `personalities/`, by their paths within it.
    pub shipped: &'static [(&'static str, &'static [u8])],
    commit: OnceLock<Option<Commit>>,
}

impl Snapshot {
    pub fn embedded() -> Self {
        let commit = ORIGIN.commit.map(|(id, diff)| Commit { id: id.into(), diff: diff.into() });
        let source = Source::embedded();
        let shipped = ShippedFiles::embedded().0;
        Self { provenance: Provenance::Embedded, source, shipped, commit: commit.into() }
    }

    pub fn working_tree(checkout: &Path) -> Result<Self> {
        Ok(Self::of(Provenance::WorkingTree(checkout.to_owned()), tree::read(checkout)?))
    }

    pub fn revision(checkout: &Path, revision: &str) -> Result<Self> {
        let id = git::resolve(checkout, revision)?;
        let files = git::read(checkout, &id, &tree::belongs)?;
        let snapshot = Self::of(Provenance::Revision(checkout.to_owned()), files);
        if TABLE_PATHS.iter().any(|path| snapshot.source.within(&[path]).is_empty()) {
            return Err(format!("`{}` holds no darkswitch engine", one_line(revision)));
        }
        Ok(Self { commit: Some(Commit { id, diff: String::new() }).into(), ..snapshot })
    }

    /// The commit, its diff and every file as one string of fields, each after its length.
    pub fn archive(&self) -> Vec<u8> {
        let commit = self.commit().map_or([""; 2], |commit| [&commit.id, &commit.diff]);
        let mut archive = Vec::new();
        let mut add =
            |field: &[u8]| archive.extend([&(field.len() as u64).to_le_bytes(), field].concat());
        commit.iter().for_each(|text| add(text.as_bytes()));
        for (folder, files) in [(PERSONALITIES, self.shipped), ("", self.source.0)] {
            for (path, bytes) in files {
                add(format!("{folder}{path}").as_bytes());
                add(bytes);
            }
        }
        archive
    }

    /// The snapshot that [`Self::archive`] wrote; `None` if the archive is damaged.
    pub fn from_archive(mut archive: &[u8]) -> Option<Self> {
        let mut fields = Vec::new();
        while let Some((length, rest)) = archive.split_first_chunk() {
            let (field, rest) =
                rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
            fields.push(field.to_vec());
            archive = rest;
        }
        let text = |bytes: &Vec<u8>| String::from_utf8(bytes.clone()).ok();
        let ([[id, diff], files @ ..], []) = fields.as_chunks() else { return None };
        let commit = Some(Commit { id: text(id)?, diff: text(diff)? })
            .filter(|commit| !commit.id.is_empty());
        let files = files.iter().map(|[path, bytes]| Some((text(path)?, bytes.clone())));
        Some(Self {
            commit: commit.into(),
            ..Self::of(Provenance::Archive, files.collect::<Option<_>>()?)
        })
    }

    /// A command reads few snapshots and needs them to its end, so their files are never freed.
    fn of(provenance: Provenance, files: Files) -> Self {
        let mut source = Vec::new();
        let mut shipped = Vec::new();
        for (path, bytes) in &*files.leak() {
            match path.strip_prefix(PERSONALITIES) {
                Some(name) => shipped.push((name, &bytes[..])),
                None => source.push((&path[..], &bytes[..])),
            }
        }
        let source = Source(source.leak());
        let shipped = shipped.leak();
        Self { provenance, source, shipped, commit: OnceLock::new() }
    }

    pub fn personalities(&self) -> ShippedFiles {
        ShippedFiles(self.shipped)
    }

    /// The commit that the source is based on; `None` outside git.
    pub fn commit(&self) -> Option<&Commit> {
        let ask_git = || {
            let Provenance::WorkingTree(checkout) = &self.provenance else { return None };
            let shipped = self.shipped.iter().map(|(name, _)| format!("{PERSONALITIES}{name}"));
            let source = self.source.0.iter().map(|(path, _)| path.to_string());
            git::head(checkout, &source.chain(shipped).collect::<Vec<_>>())
        };
        self.commit.get_or_init(ask_git).as_ref()
    }

    /// The checkout whose history and cargo configuration apply.
    pub fn checkout(&self) -> Option<PathBuf> {
        match &self.provenance {
            Provenance::WorkingTree(checkout) | Provenance::Revision(checkout) => {
                Some(checkout.clone())
            }
            Provenance::Archive => None,
            // An installed program must not trust whatever now lies where it was once compiled.
            Provenance::Embedded => {
                let checkout = Path::new(ORIGIN.checkout);
                let program = std::env::current_exe().ok()?;
                program.starts_with(checkout).then(|| checkout.to_owned())
            }
        }
    }

    /// Whether this program was built from the same files, of those whose paths have these `starts`.
    pub fn matches_program(&self, starts: &[&str]) -> bool {
        self.source.within(starts) == Source::embedded().within(starts)
    }

    /// A copy of `file` as this revision has it, among the other files of that time, which it may
    /// name. `None` if this is no revision, or if it has no such file.
    pub fn version_of(&self, file: &Path) -> Result<Option<PathBuf>> {
        let (Provenance::Revision(checkout), Some(commit)) = (&self.provenance, self.commit())
        else {
            return Ok(None);
        };
        // The file itself may have been deleted since.
        let within_checkout = || {
            let file = std::path::absolute(file).ok()?;
            let file = file.parent()?.canonicalize().ok()?.join(file.file_name()?);
            Some(file.strip_prefix(checkout.canonicalize().ok()?).ok()?.to_owned())
        };
        let Some(path) = within_checkout() else { return Ok(None) };
        if git::read(checkout, &commit.id, &|other, _| path == Path::new(other))?.is_empty() {
            return Ok(None);
        }
        let folder = Cache::of_user()?.tool(Fingerprint::EMPTY.with(&commit.id))?;
        let _lock = files::lock(&folder)?;
        files::mirror(&folder, &[], &git::read(checkout, &commit.id, &|_, _| true)?)?;
        Ok(Some(folder.join(path)))
    }
}

/// Such as "the working tree of /home/me/darkswitch (commit 0123456789, with changes)".
impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = |checkout: &Path| one_line(&checkout.to_string_lossy());
        match &self.provenance {
            Provenance::Archive => f.write_str("the source that the run keeps")?,
            Provenance::Embedded => f.write_str("the embedded source")?,
            Provenance::WorkingTree(checkout) => {
                write!(f, "the working tree of {}", place(checkout))?
            }
            Provenance::Revision(checkout) => write!(f, "the history of {}", place(checkout))?,
        }
        let Some(commit) = self.commit() else { return Ok(()) };
        let changes = if commit.is_dirty() { ", with changes" } else { "" };
        write!(f, " (commit {}{changes})", commit.short_id())
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.provenance.fmt(f)
    }
}

#[cfg(test)]
mod tests;
