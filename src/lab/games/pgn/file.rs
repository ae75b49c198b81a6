//! Files of games: reading a long one, and adding to one.

use crate::lab::store;
use darkswitch::chess::notation::pgn::{PgnGame, Reader, Torn};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::mpsc;

/// The games that are handed over together have about this many bytes.
const BATCH_BYTES: u64 = 128 << 10;

/// Shows each game to `accept`, while another thread reads those that follow.
pub fn read_ahead(
    path: &Path,
    mut accept: impl FnMut(&PgnGame) -> Result<(), String>,
) -> Result<Option<Torn>, String> {
    let (to_caller, batches) = mpsc::sync_channel(2);
    // The reader frees what it has allocated, which spares both threads the allocator's lock.
    let (to_reader, spent) = mpsc::channel();
    let read = move || {
        let mut reader = Reader::open(path)?;
        loop {
            let (end, mut batch) = (reader.whole_bytes() + BATCH_BYTES, Vec::new());
            while reader.whole_bytes() < end
                && let Some(game) = reader.next()
            {
                batch.push(game);
            }
            if batch.is_empty() || to_caller.send(batch).is_err() {
                return Ok(reader.torn());
            }
            spent.try_iter().for_each(drop);
        }
    };
    std::thread::scope(|scope| {
        let reading = scope.spawn(read);
        for batch in batches {
            batch.iter().try_for_each(|game| accept(game.as_ref()?))?;
            drop(to_reader.send(batch));
        }
        reading.join().expect("reading never panics")
    })
}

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
