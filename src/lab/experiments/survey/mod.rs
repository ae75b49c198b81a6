//! Surveys: one pool of games in which both players differ from the base in many switches at once.

mod curves;
mod document;
mod forecast;
pub mod improve;
mod json;
mod model;
mod plan;
mod report;
mod results;
pub mod rows;
mod run;
mod speeds;
#[cfg(test)]
mod tests;

pub use plan::{RowRole, SurveyPlan};
pub use report::{SurveyReport, direct_folder};
pub use run::{Goal, Survey};
pub use speeds::{SPEEDS_FILE, Speeds};

/// What `--prepare` calls the live twin in its folder.
pub const TWIN_FILE: &str = if cfg!(windows) { "twin.exe" } else { "twin" };
