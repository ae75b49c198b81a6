//! Training a network on self-play data.
//!
//! `data` turns games into shuffled shards of samples on the disk, `model` is the network in floats
//! with its gradient, `optimizer` is AdamW, `factors` lets squares learn from each other, and `run`
//! takes the data through them all.

mod data;
mod factors;
mod floats;
mod model;
mod optimizer;
mod run;
mod sample;
#[cfg(test)]
mod tests;

pub use data::Targets;
pub use model::Model;
pub use run::{Method, Step, Trained, Training, TrainingPlan};
