//! Matches and tournaments: who plays whom under which limits, and the folder that keeps the games.

mod engine_check;
mod game;
mod games_file;
mod manifest;
mod plan;
mod run;

pub use super::pool::Entrant;
pub use super::referee::{Limits, Referee, Timer};
pub use games_file::GAMES_FILE;
pub use manifest::Manifest;
pub use plan::{MatchPlan, MatchPlan as Plan, Shard};
pub use run::{Event, Run};
