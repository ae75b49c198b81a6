//! From games to conclusions. A running match and `report` feed the same games to the same tally.

mod about;
mod cause;
mod comment;
mod conditions;
mod evidence;
mod files;
mod findings;
mod json;
mod page;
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
mod text;
mod trace;

pub use evidence::{Evidence, Warning};
pub use json::json;
pub use sources::{Choices, Report, read};
pub use tally::{Setup, Tally};
pub use text::{block, forecast, render};
