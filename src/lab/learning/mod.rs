//! Making an engine better from its own games: self-play, networks and tuning.

pub mod selfplay;
pub mod training;
pub mod tuning;
