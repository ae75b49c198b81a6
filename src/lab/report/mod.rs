//! From games to conclusions. A running match and `report` feed the same records to the same tally.

mod findings;
mod json;
mod page;
mod pairing;
mod played;
mod repeats;
mod sources;
mod standing;
mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod text;
mod trace;

pub use json::json;
pub use page::page;
pub use sources::{Choices, read};
pub use tally::{Setup, Tally};
pub use text::{block, forecast, text};
