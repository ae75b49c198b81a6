//! Looking at one game or one search: play, annotation and explanation, and the page that does so.

pub mod annotation;
pub mod explain;
pub mod phrases;
pub mod play;
pub mod reference;
pub mod web;
