//! Questions that are answered by measuring: matches, reports, suites, ablations, surveys and
//! progressions.

pub mod ablation;
pub mod against_base;
pub mod listing;
pub mod progression;
pub mod report;
pub mod suite;
pub mod survey;
pub mod tournament;
