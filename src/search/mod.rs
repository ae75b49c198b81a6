//! The one search. It is generic over a [`Config`], whose switches the compiler folds away.
//!
//! Start at `node.rs`: it is the outline, and each of its steps is a function in `heuristics/`.

mod boards;
mod clock;
mod engine;
mod helpers;
mod heuristics;
mod instant;
mod limits;
mod lists;
mod move_loop;
mod node;
mod perft;
mod picker;
pub mod pioneers;
mod pv;
mod quiescence;
mod root;
mod root_moves;
pub mod sentence;
mod stack;
mod state;
mod stats;
mod structure;
#[cfg(test)]
mod tests;
#[cfg(feature = "trace")]
pub mod trace;
pub mod tt;
mod worker;

pub use boards::{Board, GlobalBoard, StackedBoard};
pub use engine::{STACK_BYTES, SearchEngine};
pub use heuristics::ELO_RANGE;
pub use heuristics::history_tables::{
    AnyHistory, FromTo, NoHistory, PieceFromTo, PieceTo, QuietHistory,
};
pub use heuristics::tablebases::TablebaseOptions;
pub use limits::{InfoLine, PlayerClock, SearchLimits, SearchResult, Signals};
pub use lists::{GlobalLists, MoveLists, StackedLists};
pub use perft::perft;
pub use stats::{Counter, Stats};
pub use structure::{Config, Structure, StructureOf, variant_of};
pub use tt::Bound;
