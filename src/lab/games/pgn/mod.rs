//! Portable Game Notation: the engine's reader, and a strict writer.

#[cfg(test)]
mod tests;
mod writer;

pub use darkswitch::chess::notation::pgn::{Outcome, PgnGame, Reader, Role, Span, braced};
pub use writer::{date, reason, reopen, score, timestamp, write};
