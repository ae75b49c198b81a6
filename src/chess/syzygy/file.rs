//! The bytes of a table: its header in sequence, and the rest by offset.
//!
//! Reading by offset needs no lock, and unlike a memory map it survives a file that shrinks.

use super::TableError;
use super::material::MaterialKey;
use super::table::TableKind;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

/// Five pieces are 290 files, and macOS lets a process open 256, its pipes and logs among them.
pub const MAX_OPEN_FILES: usize = 32;

type TableId = (MaterialKey, TableKind);

/// The files that were opened last, the oldest first.
#[derive(Default)]
pub struct OpenFiles(Mutex<Vec<(TableId, Arc<File>)>>);

impl OpenFiles {
    pub fn get(&self, table: TableId, path: &Path) -> Result<Arc<File>, TableError> {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, file)) = files.iter().rfind(|(id, _)| *id == table) {
            return Ok(file.clone());
        }
        // Opening a pipe could wait for ever.
        check(path.metadata()?.is_file(), "it is not a regular file")?;
        if files.len() == MAX_OPEN_FILES {
            files.remove(0);
        }
        let file = loop {
            match File::open(path).map_err(TableError::from) {
                Err(TableError::TooManyOpenFiles) if !files.is_empty() => files.clear(),
                opened => break Arc::new(opened?),
            }
        };
        files.push((table, file.clone()));
        Ok(file)
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.0.lock().unwrap().len()
    }
}

pub fn read_at(file: &File, offset: u64, buffer: &mut [u8]) -> Result<(), TableError> {
    #[cfg(unix)]
    let length = std::os::unix::fs::FileExt::read_at(file, buffer, offset)?;
    #[cfg(windows)]
    let length = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
    // A page has no files.
    #[cfg(target_family = "wasm")]
    let length = 0;
    check(length == buffer.len(), "it is cut short")
}

/// `sign` says what is wrong otherwise.
pub fn check(holds: bool, sign: &'static str) -> Result<(), TableError> {
    if holds { Ok(()) } else { Err(TableError::Damaged(sign)) }
}

/// Reads little-endian numbers from the start of a file.
pub struct Header<'a> {
    reader: BufReader<&'a File>,
    pub offset: u64,
}

impl<'a> Header<'a> {
    /// `file` must not have been read yet.
    pub fn new(file: &'a File) -> Self {
        Self { reader: BufReader::new(file), offset: 0 }
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N], TableError> {
        let mut bytes = [0; N];
        self.reader.read_exact(&mut bytes)?;
        self.offset += N as u64;
        Ok(bytes)
    }

    pub fn u8(&mut self) -> Result<u8, TableError> {
        self.bytes().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, TableError> {
        self.bytes().map(u16::from_le_bytes)
    }

    pub fn align_to_two(&mut self) -> Result<(), TableError> {
        if self.offset % 2 == 1 { self.u8().map(drop) } else { Ok(()) }
    }
}
