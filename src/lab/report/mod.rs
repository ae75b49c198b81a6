//! From games to conclusions. A running match and `report` feed the same records to the same tally.

mod evidence;
mod findings;
mod json;
mod page;
mod pairing;
mod played;
mod ranking;
mod sources;
mod standing;
mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod text;
mod trace;

pub use evidence::Evidence;
pub use json::json;
pub use page::page;
pub use sources::{Choices, read};
pub use tally::{Setup, Tally};
pub use text::{block, forecast, render, text};
