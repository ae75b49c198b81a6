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
use file::{OpenFiles, PageCache, TableFile, TableId};
use material::MaterialKey;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, fmt, fs, io};
use table::{SyzygyTable, TableKind};

pub const MAX_PIECES: usize = 7;

/// The tables of some folders. Threads share it.
#[derive(Default)]
pub struct Tablebases {
    /// Every ending up to the largest file's size, whether its own files were found or not.
    endings: HashMap<MaterialKey, [FileSlot; 2]>,
    most_pieces: usize,
    open_files: OpenFiles,
    pages: PageCache,
    complaints: Mutex<Vec<String>>,
}

/// One file, whose header is read by the first probe that needs it.
struct FileSlot {
    id: TableId,
    name: String,
    path: Option<PathBuf>,
    table: OnceLock<Result<SyzygyTable, TableError>>,
    has_failed: AtomicBool,
    has_complained: AtomicBool,
}

/// Why a file is of no use.
#[derive(Clone, Debug, PartialEq, Eq)]
enum TableError {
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
        let slot = |number: usize, material: MaterialKey, table_kind: TableKind| {
            let name = format!("{material}.{}", table_kind.extension());
            FileSlot {
                id: TableKind::ALL.len() * number + table_kind as usize,
                path: paths.get(std::ffi::OsStr::new(&name.to_ascii_lowercase())).cloned(),
                name,
                table: OnceLock::new(),
                has_failed: AtomicBool::new(false),
                has_complained: AtomicBool::new(false),
            }
        };
        let slots = |(number, material)| {
            (material, TableKind::ALL.map(|table_kind| slot(number, material, table_kind)))
        };
        let endings = MaterialKey::all().enumerate().map(slots).collect();
        let mut tables = Self { endings, complaints: Mutex::new(complaints), ..Self::default() };
        tables.most_pieces = tables.largest(TableKind::Wdl);
        let largest = tables.most_pieces.max(tables.largest(TableKind::Dtz));
        tables.endings.retain(|material, _| material.pieces() <= largest);
        Ok(tables)
    }

    /// The files of one kind that were found, in no order.
    fn found(&self, table_kind: TableKind) -> impl Iterator<Item = (&MaterialKey, &FileSlot)> {
        let slots = self
            .endings
            .iter()
            .map(move |(material, slots)| (material, &slots[table_kind as usize]));
        slots.filter(|(_, slot)| slot.path.is_some())
    }

    fn largest(&self, table_kind: TableKind) -> usize {
        self.found(table_kind).map(|(material, _)| material.pieces()).max().unwrap_or(0)
    }

    /// Tells which tables there are, by their names and lengths, wherever they lie. Stored runs
    /// hold it, so it never changes.
    pub fn fingerprint(&self) -> u64 {
        let of_file = |(_, slot): (_, &FileSlot)| {
            let length = slot.path.as_ref().and_then(|path| Some(path.metadata().ok()?.len()));
            let mix = |hash, byte: u8| Rng::stream(hash, byte.into()).next_u64();
            slot.name.bytes().fold(length.unwrap_or(0), mix)
        };
        let files = TableKind::ALL.into_iter().flat_map(|table_kind| self.found(table_kind));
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
        table_kind: TableKind,
        question: impl FnOnce(&SyzygyTable, &TableFile) -> Result<T, TableError>,
    ) -> Option<T> {
        let material = MaterialKey::of(position).stronger_first();
        let slot = &self.endings.get(&material)?[table_kind as usize];
        if slot.has_failed.load(Relaxed) {
            return None;
        }
        let answer = || {
            let path = slot.path.as_ref().ok_or(TableError::Missing)?;
            let file =
                TableFile { id: slot.id, path, open_files: &self.open_files, pages: &self.pages };
            let table = match slot.table.get() {
                Some(table) => table,
                None => {
                    let open = file.open()?;
                    slot.table.get_or_init(|| SyzygyTable::read(&open, material, table_kind))
                }
            };
            question(table.as_ref().map_err(TableError::clone)?, &file)
        };
        answer().inspect_err(|error| self.complain(slot, error)).ok()
    }

    #[cold]
    fn complain(&self, slot: &FileSlot, error: &TableError) {
        slot.has_failed.fetch_or(*error != TableError::TooManyOpenFiles, Relaxed);
        if !slot.has_complained.swap(true, Relaxed) {
            let file =
                slot.path.as_ref().map_or(slot.name.clone(), |path| path.display().to_string());
            let mut complaints = self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
            complaints.push(format!("the table {file} {error}; going on without it"));
        }
    }
}

impl fmt::Display for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [wdl, dtz] = TableKind::ALL.map(|table_kind| self.found(table_kind).count());
        let largest = self.most_pieces.max(self.largest(TableKind::Dtz));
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

impl fmt::Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("is missing"),
            Self::Unreadable(cause) => write!(f, "cannot be read: {cause}"),
            Self::Damaged(sign) => write!(f, "is damaged: {sign}"),
            Self::TooManyOpenFiles => f.write_str("cannot be opened now: too many files are open"),
        }
    }
}

impl From<io::Error> for TableError {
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
