//! Tuning: evaluation weights from self-play, and search values by SPSA.

mod fit;
mod journal;
mod original;
mod prior;
mod record;
mod samples;
mod selfplay;
pub mod weights;

pub use fit::Method;
pub use original::Original;
