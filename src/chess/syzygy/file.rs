//! The bytes of a table: its header in sequence, and the rest by offset.
//!
//! Unlike a memory map, reading by offset survives a file that shrinks. A system call costs as much
//! as the rest of a probe, so the pages that were read last are kept.

use super::TableError;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

/// Five pieces are 290 files, and macOS lets a process open 256, its pipes and logs among them.
pub const MAX_OPEN_FILES: usize = 32;

const PAGE_BYTES: usize = 1024;
const KEPT_PAGES: usize = 4096;

/// A table's number among those of one `Tablebases`.
pub type TableId = usize;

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

#[derive(Clone)]
struct Page {
    /// The table, and the page's number in it.
    address: Option<(TableId, u64)>,
    /// Less than `PAGE_BYTES` at the end of a file.
    length: usize,
    bytes: [u8; PAGE_BYTES],
}

/// Each page has one place, and a lock of its own so that threads seldom meet.
pub struct PageCache(Box<[Mutex<Page>]>);

impl Default for PageCache {
    fn default() -> Self {
        let empty = Page { address: None, length: 0, bytes: [0; PAGE_BYTES] };
        Self(std::iter::repeat_n(empty, KEPT_PAGES).map(Mutex::new).collect())
    }
}

/// One table's file, which is opened only when a page is not in the cache.
pub struct TableFile<'a> {
    pub id: TableId,
    pub path: &'a Path,
    pub open_files: &'a OpenFiles,
    pub pages: &'a PageCache,
}

impl TableFile<'_> {
    pub fn open(&self) -> Result<Arc<File>, TableError> {
        self.open_files.get(self.id, self.path)
    }

    pub fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<(), TableError> {
        while !buffer.is_empty() {
            let (number, start) = (offset / PAGE_BYTES as u64, offset as usize % PAGE_BYTES);
            // The odd factor keeps apart the tables' first pages, which hold their busy indexes.
            let place = (number as usize).wrapping_add(self.id.wrapping_mul(1567)) % KEPT_PAGES;
            let mut page = self.pages.0[place].lock().unwrap_or_else(PoisonError::into_inner);
            if page.address != Some((self.id, number)) {
                page.address = None;
                page.length = read_at(&*self.open()?, offset - start as u64, &mut page.bytes)?;
                page.address = Some((self.id, number));
            }
            let (part, rest) = buffer.split_at_mut(buffer.len().min(PAGE_BYTES - start));
            check(start + part.len() <= page.length, "it is cut short")?;
            part.copy_from_slice(&page.bytes[start..][..part.len()]);
            (offset, buffer) = (offset + part.len() as u64, rest);
        }
        Ok(())
    }
}

fn read_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, offset);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
    // A browser has no files.
    #[cfg(target_family = "wasm")]
    Ok(0)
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
