//! Matches and tournaments: who plays whom under which limits, and the folder that keeps the games.

mod adjudication;
mod audition;
mod entrant;
mod folder;
mod game;
mod limits;
mod manifest;
mod plan;
mod referee;
mod roster;
mod run;
mod scoresheet;

pub use entrant::Entrant;
pub use folder::GAMES_FILE;
pub use limits::{Limits, Timer};
pub use manifest::Manifest;
pub use plan::{Plan, Shard};
pub use referee::Referee;
pub use run::{Event, Run};
