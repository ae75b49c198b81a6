//! Writing that never panics, unlike `println!`.
//!
//! A reader that goes away (`darkswitch switches | head`) is no error, and must not cut short a run
//! that is still saving its games. Any other failure, such as a full disk, fails the command at its end.
//!
//! Names come from files, folders and engines, so no control character gets through to the terminal.

use std::fmt::Arguments;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;

use super::text::printable;

static LOST_OUTPUT: OnceLock<io::Error> = OnceLock::new();

/// Prints a line of results to stdout.
macro_rules! out {
    () => { $crate::lab::output::console::result(format_args!("")) };
    ($($format:tt)+) => { $crate::lab::output::console::result(format_args!($($format)+)) };
}

/// Prints a line about the work to stderr.
macro_rules! note {
    ($($format:tt)+) => { $crate::lab::output::console::status(format_args!($($format)+)) };
}

pub(crate) use {note, out};

pub fn result(line: Arguments) {
    if let Err(error) = writeln!(io::stdout().lock(), "{}", harmless(line)) {
        LOST_OUTPUT.get_or_init(|| error);
    }
}

/// Prints a file's own bytes, whatever their encoding. Only a terminal has control characters spelt out.
pub fn bytes(bytes: &[u8]) {
    let mut stdout = io::stdout().lock();
    let written = if stdout.is_terminal() {
        bytes.utf8_chunks().try_for_each(|chunk| {
            stdout.write_all(harmless(format_args!("{}", chunk.valid())).as_bytes())?;
            stdout.write_all(chunk.invalid())
        })
    } else {
        stdout.write_all(bytes)
    };
    if let Err(error) = written.and_then(|()| stdout.flush()) {
        LOST_OUTPUT.get_or_init(|| error);
    }
}

/// Whether further results can still reach anyone.
pub fn is_open() -> bool {
    LOST_OUTPUT.get().is_none()
}

pub fn status(line: Arguments) {
    control(&(harmless(line) + "\n"));
}

/// Writes to stderr as it is, for the progress bar's own control sequences.
pub(super) fn control(text: &str) {
    // There is nowhere left to report a failure of stderr.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Keeps line ends and tabs, and spells out every other control character.
fn harmless(text: Arguments) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.to_string().split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// Fails if a result was lost for any reason but that its reader went away.
pub fn check() -> Result<(), String> {
    LOST_OUTPUT
        .get()
        .filter(|error| error.kind() != ErrorKind::BrokenPipe)
        .map_or(Ok(()), |error| Err(format!("cannot write to standard output: {error}")))
}
