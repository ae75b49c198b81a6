//! Ablation: change one switch at a time, and measure each variant against its base.

pub mod cpu_clock;
pub mod findings;
pub mod forecast;
pub mod games;
pub mod json;
pub mod page;
pub mod plot;
pub mod ratio;
pub mod samples;
pub mod scale;
#[cfg(test)]
mod tests;
pub mod text;
pub mod timing;
pub mod variants;
pub mod workload;
