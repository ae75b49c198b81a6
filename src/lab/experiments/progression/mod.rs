//! Progressions: the road from one personality to another, one measured step at a time.

mod budget;
mod candidates;
mod document;
mod order;
mod road;
mod scale;
#[cfg(test)]
mod simulation;
pub mod step_survey;
#[cfg(test)]
mod tests;
mod walk;

pub use budget::Budget;
pub use candidates::{Candidate, Destination, Only};
pub use order::{MAX_ORDER_BYTES, read_order};
pub use road::{Encounter, ROAD_FILE, Road};
pub use walk::{Arena, Route, Taken, walk};
