//! The laboratory: everything that builds, runs and measures engines from the outside.

pub mod ablation;
pub mod annotation;
pub mod bench;
pub mod explain;
pub mod html;
pub mod json;
pub mod listing;
pub mod openings;
pub mod pgn;
pub mod play;
pub mod player;
pub mod pool;
pub mod process;
pub mod referee;
pub mod report;
pub mod run;
pub mod selfplay;
pub mod stats;
pub mod suite;
pub mod survey;
pub mod table;
pub mod terminal;
pub mod tournament;
pub mod training;
pub mod tuning;
pub mod workers;
