//! The heuristics, one file per family. Each is a method of the worker that reads its own switch.

pub mod attacked_squares;
pub mod correction;
mod draws;
mod extensions;
mod futility;
pub mod history;
pub mod history_tables;
mod internal_search;
pub mod killers;
mod mate_solver;
mod move_pruning;
mod node_pruning;
mod null_move;
mod ordering;
mod recognizers;
mod reductions;
mod singular;
mod static_score;
mod threats;
pub mod timing;
mod transposition;
mod upcoming_repetition;
mod variation;
pub mod voting;
