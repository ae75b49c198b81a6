//! A file that only grows, and whose last record a crash may have torn.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::cannot;

/// Waiting for the disk after every record would slow fast runs.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);
const MAX_LINE_BYTES: u64 = 16 << 20;

pub struct Log {
    path: PathBuf,
    file: File,
    synced: Instant,
}

impl Log {
    /// `file` comes from [`open_at`].
    pub fn new(path: PathBuf, file: File) -> Self {
        Self { path, file, synced: Instant::now() }
    }

    /// Adds one whole record. In a log of lines, it ends with its line break.
    pub fn append(&mut self, record: impl AsRef<[u8]>) -> Result<(), String> {
        self.file.write_all(record.as_ref()).map_err(cannot("write", &self.path))?;
        if self.synced.elapsed() >= SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    /// Waits until all is on the disk. Call it when the run ends.
    pub fn sync(&mut self) -> Result<(), String> {
        self.synced = Instant::now();
        self.file.sync_data().map_err(cannot("write", &self.path))
    }
}

/// Opens or creates a file, cuts it to `length`, and goes to its end. Windows refuses to cut a
/// file that was opened for appending.
pub fn open_at(path: &Path, length: u64) -> io::Result<File> {
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    if file.metadata()?.len() > length {
        file.set_len(length)?;
    }
    file.seek(SeekFrom::End(0))?;
    Ok(file)
}

pub struct Line<'a> {
    /// Without the blanks around it.
    pub text: &'a str,
    /// Where in the file it starts.
    pub offset: u64,
}

/// Shows each finished line that is not blank to `on_line`, and returns the length of the file
/// without a torn last line. A missing file has no lines. Errors get the file's name and the line.
pub fn read_lines(
    path: &Path,
    mut on_line: impl FnMut(Line) -> Result<(), String>,
) -> Result<u64, String> {
    let mut reader = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(0),
        opened => BufReader::new(opened.map_err(cannot("read", path))?),
    };
    let (mut bytes, mut offset) = (Vec::new(), 0);
    for number in 1_u64.. {
        let at_line = |why| format!("{}: line {number}: {why}", path.display());
        bytes.clear();
        let read = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes);
        let length = read.map_err(cannot("read", path))? as u64;
        if length == MAX_LINE_BYTES {
            return Err(at_line(format!("it is over {} MiB long", MAX_LINE_BYTES >> 20)));
        } else if !bytes.ends_with(b"\n") {
            break;
        }
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}').trim();
        if !text.is_empty() {
            on_line(Line { text, offset }).map_err(at_line)?;
        }
        offset += length;
    }
    Ok(offset)
}
