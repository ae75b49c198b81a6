//! Surveys: one pool of games in which both players differ from the base in many switches at once.

pub mod direct;
mod findings;
pub mod improve;
mod json;
mod model;
mod page;
mod plan;
mod results;
pub mod rows;
mod run;
pub mod speeds;
#[cfg(test)]
mod tests;
mod text;

pub use findings::Findings;
pub use json::json;
pub use page::{document, plot};
pub use plan::{Plan, Role};
pub use run::{Goal, Survey};
