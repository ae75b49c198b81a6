//! Tuning: evaluation weights from self-play, and search values by SPSA.

mod fit;
mod journal;
mod original;
mod parameters;
mod prior;
mod record;
mod samples;
mod schedule;
mod selfplay;
pub mod spsa;
pub mod weights;

pub use fit::Method;
pub use original::Original;
pub use parameters::Chooser;
pub use schedule::Parameter;
