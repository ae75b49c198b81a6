//! Training a network on self-play data.
//!
//! `plan` says what is trained and how, `data` turns games into shuffled shards of samples on the
//! disk, `model` is the network in floats with its gradient, `optimizer` is AdamW, `factoriser` lets
//! squares learn from each other, and `run` takes the data through them all.

mod data;
mod factoriser;
mod floats;
mod model;
mod optimizer;
mod plan;
mod run;
mod sample;
#[cfg(test)]
mod tests;

pub use data::Targets;
pub use model::Model;
pub use plan::{Method, StoredRun, TrainingPlan};
pub use run::{Losses, Trained, Training};
