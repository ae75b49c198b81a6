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
mod tests;
mod values;

pub use probe::Wdl;
pub use root::{Rank, RankedMoves};

use super::Position;
use material::Material;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, fmt, fs};
use table::{Metric, Table};

pub const MAX_PIECES: usize = 7;

/// The tables of some folders. Threads share it.
#[derive(Default)]
pub struct Tablebases {
    /// Every ending of up to `most_pieces`, whether its files were found or not.
    endings: HashMap<Material, [Slot; 2]>,
    most_pieces: usize,
    complaints: Mutex<Vec<String>>,
}

/// One file, which is opened by the first probe that needs it.
struct Slot {
    name: String,
    path: Option<PathBuf>,
    table: OnceLock<Result<Table, Fault>>,
    has_failed: AtomicBool,
}

/// Why a file is of no use.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Fault {
    Missing,
    Unreadable(std::io::ErrorKind),
    Damaged(&'static str),
}

impl Tablebases {
    /// Lists folders that are separated as in `PATH`. One that cannot be read is an error.
    pub fn find(folders: &str) -> Result<Self, String> {
        let mut paths = HashMap::new();
        for folder in env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            let unreadable =
                |error| format!("cannot read the folder {}: {error}", folder.display());
            for entry in fs::read_dir(&folder).map_err(unreadable)? {
                let entry = entry.map_err(unreadable)?;
                paths.entry(entry.file_name().to_ascii_lowercase()).or_insert(entry.path());
            }
        }
        let slot = |material: Material, metric: Metric| {
            let name = format!("{material}.{}", metric.extension());
            let path = paths.get(std::ffi::OsStr::new(&name.to_ascii_lowercase())).cloned();
            Slot { name, path, table: OnceLock::new(), has_failed: AtomicBool::new(false) }
        };
        let mut endings: HashMap<_, _> = Material::all()
            .map(|material| (material, Metric::ALL.map(|metric| slot(material, metric))))
            .collect();
        let found = endings.iter().filter(|(_, [wdl, _])| wdl.path.is_some());
        let most_pieces = found.map(|(material, _)| material.pieces()).max().unwrap_or(0);
        endings.retain(|material, _| material.pieces() <= most_pieces);
        Ok(Self { endings, most_pieces, ..Self::default() })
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

    /// One sentence for each file that has failed since the last call.
    pub fn take_complaints(&self) -> Vec<String> {
        std::mem::take(&mut self.complaints.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Asks the position's table. After its first fault, a file is not asked again.
    fn ask<T>(
        &self,
        position: &Position,
        metric: Metric,
        question: impl FnOnce(&Table) -> Result<T, Fault>,
    ) -> Option<T> {
        let material = Material::of(position).stronger_first();
        let slot = &self.endings.get(&material)?[metric as usize];
        if slot.has_failed.load(Relaxed) {
            return None;
        }
        let open = || Table::open(slot.path.as_ref().ok_or(Fault::Missing)?, material, metric);
        let answer = slot.table.get_or_init(open).as_ref().map_err(Fault::clone).and_then(question);
        answer.inspect_err(|fault| self.give_up(slot, fault)).ok()
    }

    #[cold]
    fn give_up(&self, slot: &Slot, fault: &Fault) {
        if !slot.has_failed.swap(true, Relaxed) {
            let file = slot.path.as_ref().map_or(slot.name.clone(), |it| it.display().to_string());
            let mut complaints = self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
            complaints.push(format!("the table {file} {fault}; going on without it"));
        }
    }
}

impl fmt::Display for Tablebases {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [wdl, dtz] = Metric::ALL.map(|metric| {
            self.endings.values().filter(|slots| slots[metric as usize].path.is_some()).count()
        });
        write!(f, "{wdl} WDL and {dtz} DTZ tablebase files, of up to {} pieces", self.most_pieces)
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
        }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Self::Damaged("it is cut short"),
            kind => Self::Unreadable(kind),
        }
    }
}
