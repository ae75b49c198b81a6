//! Questions that are answered by measuring: matches, reports, suites, speed, ablations and surveys.

pub mod ablation;
pub mod against_base;
pub mod listing;
pub mod report;
pub mod suite;
pub mod survey;
pub mod tournament;
