//! Test suites: positions, most often with known answers, put to UCI engines one at a time.

mod attempt;
mod differences;
mod problem;
mod render;
mod results;
mod run;
mod summary;
#[cfg(test)]
mod tests;
mod transcript;

pub use attempt::Attempt;
pub use problem::{Problem, Suite};
pub use results::{Listing, Results};
pub use run::{Entry, SuitePlan};
pub use summary::Summary;
