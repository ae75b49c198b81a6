//! The UCI dialogue of a command's engines, as `--log` keeps it.

use std::fs::File;
use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use crate::lab::output::note;
use crate::lab::output::text::printable;

/// The log that all engines share. A clone writes to the same file.
#[derive(Clone, Debug)]
pub struct UciLog {
    /// `None` once writing has failed.
    file: Arc<Mutex<Option<File>>>,
    started: Instant,
    engine: String,
}

impl UciLog {
    pub fn new(file: File) -> Self {
        let file = Arc::new(Mutex::new(Some(file)));
        Self { file, started: Instant::now(), engine: String::new() }
    }

    /// The same log, for the lines of the engine with this name.
    pub fn of(&self, engine: &str) -> Self {
        Self { engine: printable(engine), ..self.clone() }
    }

    /// Writes at once, since the last lines before a crash or a hang matter most.
    pub(super) fn write(&self, pid: u32, arrow: &str, text: &str) {
        let seconds = self.started.elapsed().as_secs_f64();
        let entry =
            |line| format!("{seconds:.6} {}[{pid}] {arrow} {}\n", self.engine, printable(line));
        let entries: String = text.lines().map(str::trim_end).map(entry).collect();
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Err(error)) = file.as_mut().map(|file| file.write_all(entries.as_bytes())) {
            note!("warning: the log ends here, as it cannot be written: {error}");
            *file = None;
        }
    }
}
