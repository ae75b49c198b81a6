//! Training a network on self-play data.
//!
//! `data` turns games into shuffled shards of samples on the disk, `model` is the network in floats
//! with its gradient, `optimizer` is AdamW, and `run` takes the one through the others.

mod data;
mod floats;
mod model;
mod optimizer;
mod run;
mod sample;
#[cfg(test)]
mod tests;

pub use data::Targets;
pub use run::{Method, Step, Trained, Training, TrainingPlan};
