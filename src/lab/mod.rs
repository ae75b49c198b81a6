//! The laboratory: everything that builds, runs and measures engines from the outside.

pub mod experiments;
pub mod games;
pub mod learning;
pub mod output;
pub mod store;
pub mod study;
