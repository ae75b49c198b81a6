//! How people and other programs write chess down.

pub mod book;
pub mod epd;
mod parse;
pub mod pgn;
pub mod polyglot;
mod san;
pub mod text;

pub use parse::{MoveError, parse_move};
pub use san::san;
