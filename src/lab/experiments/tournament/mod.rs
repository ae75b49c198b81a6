//! Matches and tournaments: who plays whom under which limits, and the folder that keeps the games.

mod engine_check;
mod game;
pub mod games_file;
mod manifest;
mod plan;
mod run;

pub use games_file::GAMES_FILE;
pub use manifest::{Manifest, sprt_record};
pub use plan::MatchPlan;
pub use run::{Event, Run};
