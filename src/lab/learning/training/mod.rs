//! Training a network on self-play data.
//!
//! `plan` says what is trained and how. `data` reads the games a window at a time, and `labeller`
//! makes samples of them. `model` is the network in floats, and `propagation` finds its gradient, one
//! `stretch` of a game at a time. `optimizer` is AdamW, `factoriser` lets squares learn from each
//! other, and `run` takes the data through them all.

mod data;
mod factoriser;
mod floats;
mod labeller;
mod model;
mod optimizer;
mod plan;
mod propagation;
mod run;
mod sample;
mod stretch;
#[cfg(test)]
mod tests;
mod vectors;

pub use labeller::Targets;
pub use model::Model;
pub use plan::{Method, StoredRun, TrainingPlan};
pub use run::{Losses, Trained, Training};
