//! Players, their processes, and the games between them, with openings and statistics.

pub mod openings;
pub mod pgn;
pub mod player;
pub mod pool;
pub mod process;
pub mod referee;
mod shard;
pub mod speedtest;
pub mod stats;
pub mod subject;
pub mod workers;

pub use shard::Shard;
