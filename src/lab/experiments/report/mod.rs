//! From games to conclusions. A running match and `report` feed the same games to the same tally.

mod about;
mod cause;
mod comment;
mod conditions;
mod document;
mod evidence;
mod fastchess;
mod files;
mod findings;
mod json;
mod pairing;
mod played;
mod ranking;
mod sources;
mod standing;
mod sweeps;
mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod trace;

pub use document::document;
pub use evidence::{Evidence, Warning};
pub use fastchess::block;
pub use findings::forecast;
pub use json::json;
pub use sources::{Choices, Report, read};
pub use tally::{Setup, Tally};
