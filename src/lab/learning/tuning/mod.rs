//! Tuning: evaluation weights from self-play, and search values by SPSA.

mod corpus;
mod fit;
mod journal;
mod prior;
mod samples;
mod schedule;
mod selfplay;
pub mod spsa;
pub mod weights;
pub mod win_rate;

pub use fit::Method;
