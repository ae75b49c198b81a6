//! Looking at one game or one search: play, annotation and explanation.

pub mod annotation;
pub mod explain;
pub mod play;
