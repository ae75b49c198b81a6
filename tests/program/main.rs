//! The program and the shipped personalities as a user meets them. All topics share one binary,
//! which is compiled and linked once and keeps every processor busy.

mod support;
mod twin;

mod ablate;
mod annotate;
mod cycle;
mod docs;
mod driver;
mod endings;
mod explain;
mod finding;
mod forge;
mod help;
mod layers;
mod match_faults;
mod match_hearing;
mod match_resuming;
mod match_settings;
mod outside_engines;
mod pioneers;
mod play;
mod progression;
mod released;
mod report;
mod stored;
mod stored_756c524;
mod suite;
mod surveys;
mod tablebases;
mod training;
mod tuning;
mod variants;
