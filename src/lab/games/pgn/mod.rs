//! Portable Game Notation: the engine's reader, and a strict writer.

mod file;
#[cfg(test)]
mod tests;
mod writer;

pub use darkswitch::chess::notation::pgn::{Outcome, PgnGame, Reader, Role, Span, braced};
pub use file::{read_ahead, reopen};
pub use writer::{adjudication, date, reason, score, timestamp, write};
