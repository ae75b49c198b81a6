//! Syzygy endgame tablebases, in Ronald de Man's format.
//!
//! A probe goes down these files: `probe` tries the captures that a table leaves out, `table` finds
//! the part that holds the position, `index` numbers the position, and `values` decompresses it.

mod file;
mod index;
mod material;
mod probe;
mod root;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod values;

pub use probe::Wdl;
pub use root::{Rank, RankedMoves};

use super::{Position, Rng};
use file::OpenFiles;
use material::Material;
use std::collections::HashMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, fmt, fs, io};
use table::{Metric, Table};

pub const MAX_PIECES: usize = 7;

/// The tables of some folders. Threads share it.
#[derive(Default)]
pub struct Tablebases {
    /// Every ending up to the largest file's size, whether its own files were found or not.
    endings: HashMap<Material, [Slot; 2]>,
    most_pieces: usize,
    open_files: OpenFiles,
    complaints: Mutex<Vec<String>>,
}

/// One file, whose header is read by the first probe that needs it.
struct Slot {
    name: String,
    path: Option<PathBuf>,
    table: OnceLock<Result<Table, Fault>>,
    has_failed: AtomicBool,
    has_complained: AtomicBool,
}

/// Why a file is of no use.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Fault {
    Missing,
    Unreadable(String),
    Damaged(&'static str),
    /// The process may open no more files. It is the only fault that can pass.
    TooManyOpenFiles,
}

impl Tablebases {
    /// Lists folders that are separated as in `PATH`. A folder that cannot be read is a complaint,
    /// or an error if no other can.
    pub fn find(folders: &str) -> Result<Self, String> {
        let mut paths = HashMap::new();
        let mut complaints = Vec::new();
        let mut has_read_any = false;
        for folder in env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            match fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
                Ok(entries) => {
                    has_read_any = true;
                    for entry in entries {
                        paths.entry(entry.file_name().to_ascii_lowercase()).or_insert(entry.path());
                    }
                }
                Err(error) => {
                    complaints.push(format!("cannot read the folder {}: {error}", folder.display()))
                }
            }
        }
        if !has_read_any && !complaints.is_empty() {
            return Err(complaints.join("; "));
        }
        complaints.iter_mut().for_each(|complaint| *complaint += "; going on without it");
        let slot = |material: Material, metric: Metric| {
            let name = format!("{material}.{}", metric.extension());
            Slot {
                path: paths.get(std::ffi::OsStr::new(&name.to_ascii_lowercase())).cloned(),
                name,
                table: OnceLock::new(),
                has_failed: AtomicBool::new(false),
                has_complained: AtomicBool::new(false),
            }
        };
        let endings = Material::all()
            .map(|material| (material, Metric::ALL.map(|metric| slot(material, metric))))
            .collect();
        let mut tables = Self { endings, complaints: Mutex::new(complaints), ..Self::default() };
        tables.most_pieces = tables.largest(Metric::Wdl);
        let largest = tables.most_pieces.max(tables.largest(Metric::Dtz));
        tables.endings.retain(|material, _| material.pieces() <= largest);
        Ok(tables)
    }

    /// The files of one kind that were found, in no order.
    fn found(&self, metric: Metric) -> impl Iterator<Item = (&Material, &Slot)> {
        let slots =
            self.endings.iter().map(move |(material, slots)| (material, &slots[metric as usize]));
        slots.filter(|(_, slot)| slot.path.is_some())
    }

    fn largest(&self, metric: Metric) -> usize {
        self.found(metric).map(|(material, _)| material.pieces()).max().unwrap_or(0)
    }

    /// Tells which tables there are, by their names and lengths, wherever they lie. Stored runs
    /// hold it, so it never changes.
    pub fn fingerprint(&self) -> u64 {
        let of_file = |(_, slot): (_, &Slot)| {
            let length = slot.path.as_ref().and_then(|path| Some(path.metadata().ok()?.len()));
            let mix = |hash, byte: u8| Rng::stream(hash, byte.into()).next_u64();
            slot.name.bytes().fold(length.unwrap_or(0), mix)
        };
        let files = Metric::ALL.into_iter().flat_map(|metric| self.found(metric));
        files.map(of_file).fold(0, u64::wrapping_add)
    }

    /// The size of the largest WDL table, kings included; 0 if there is none.
    pub fn most_pieces(&self) -> usize {
        self.most_pieces
    }

    /// Whether a position is of a kind that the tables hold.
    pub fn covers(&self, position: &Position) -> bool {
        position.occupied().count() as usize <= self.most_pieces
            && position.castling_rooks().is_empty()
            && position.variant() == super::Variant::Chess
    }

    /// One sentence for each folder or file that has failed since the last call.
    pub fn take_complaints(&self) -> Vec<String> {
        std::mem::take(&mut self.complaints.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Asks the position's table. After a lasting fault, a file is not asked again.
    fn ask<T>(
        &self,
        position: &Position,
        metric: Metric,
        question: impl FnOnce(&Table, &File) -> Result<T, Fault>,
    ) -> Option<T> {
        let material = Material::of(position).stronger_first();
        let slot = &self.endings.get(&material)?[metric as usize];
        if slot.has_failed.load(Relaxed) {
            return None;
        }
        let answer = || {
            let path = slot.path.as_ref().ok_or(Fault::Missing)?;
            let file = self.open_files.get((material, metric), path)?;
            let table = slot.table.get_or_init(|| Table::read(&file, material, metric));
            question(table.as_ref().map_err(Fault::clone)?, &file)
        };
        answer().inspect_err(|fault| self.complain(slot, fault)).ok()
    }

    #[cold]
    fn complain(&self, slot: &Slot, fault: &Fault) {
        slot.has_failed.fetch_or(*fault != Fault::TooManyOpenFiles, Relaxed);
        if !slot.has_complained.swap(true, Relaxed) {
            let file =
                slot.path.as_ref().map_or(slot.name.clone(), |path| path.display().to_string());
            let mut complaints = self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
            complaints.push(format!("the table {file} {fault}; going on without it"));
        }
    }
}

impl fmt::Display for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [wdl, dtz] = Metric::ALL.map(|metric| self.found(metric).count());
        let largest = self.most_pieces.max(self.largest(Metric::Dtz));
        write!(f, "{wdl} WDL and {dtz} DTZ tablebase files, of up to {largest} pieces")?;
        if largest > self.most_pieces {
            write!(f, ", but those of {largest} pieces cannot be used without their WDL files")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("is missing"),
            Self::Unreadable(cause) => write!(f, "cannot be read: {cause}"),
            Self::Damaged(sign) => write!(f, "is damaged: {sign}"),
            Self::TooManyOpenFiles => f.write_str("cannot be opened now: too many files are open"),
        }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        // These have no `ErrorKind`, but the same numbers on every Unix.
        const ENFILE: i32 = 23;
        const EMFILE: i32 = 24;
        match (error.kind(), error.raw_os_error()) {
            (io::ErrorKind::UnexpectedEof, _) => Self::Damaged("it is cut short"),
            (_, Some(ENFILE | EMFILE)) if cfg!(unix) => Self::TooManyOpenFiles,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}
