//! Test suites: positions, most often with known answers, put to UCI engines one at a time.

mod attempt;
pub mod differences;
mod problem;
pub mod render;
mod run;
mod summary;
#[cfg(test)]
mod tests;
mod transcript;

pub use attempt::Attempt;
pub use problem::{Problem, Suite};
pub use run::{Conditions, Entry, SuiteRun};
pub use summary::Summary;
