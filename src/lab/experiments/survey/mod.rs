//! Surveys: one pool of games in which both players differ from the base in many switches at once.

mod curves;
mod document;
mod forecast;
pub mod improve;
mod json;
mod limit;
mod model;
mod pgn;
mod plan;
mod probes;
mod report;
mod results;
pub mod rows;
mod run;
mod speeds;
#[cfg(test)]
mod tests;
mod warnings;

pub use limit::Limit;
pub use model::{Effect, Race, Standing};
pub use plan::{Row, RowRole, SurveyPlan};
pub use probes::{PROBES_FILE, Probes};
pub use report::{SurveyReport, direct_folder};
pub use run::{Engines, Goal, Survey};
pub use speeds::{Care, SPEEDS_FILE, Speeds};

/// What `--prepare` calls the live twin in its folder.
pub const TWIN_FILE: &str = if cfg!(windows) { "twin.exe" } else { "twin" };
