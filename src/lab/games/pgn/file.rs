//! A file of games that grows.

use crate::lab::store;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// Opens a file to append games after its first `whole_bytes`, which end with a whole game.
pub fn reopen(path: &Path, whole_bytes: u64) -> io::Result<File> {
    let mut file = store::open_at(path, whole_bytes)?;
    file.seek(SeekFrom::Start(whole_bytes.saturating_sub(4)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    if !tail.is_empty() {
        let bytes = tail.iter().rev().filter(|&&byte| byte != b'\r');
        let line_ends = bytes.take_while(|&&byte| byte == b'\n').count();
        file.write_all(&b"\n\n"[line_ends.min(2)..])?;
    }
    Ok(file)
}
