//! The rules and notations of chess. Nothing here knows about search or switches.

pub mod attacks;
mod bitboard;
mod checks;
pub mod cpu;
mod exchange;
mod fen;
mod game;
mod generate;
mod legality;
mod make;
mod move_sets;
mod moves;
pub mod notation;
mod piece;
mod position;
mod rng;
#[cfg(any(test, feature = "rotated-sliders"))]
mod rotated;
mod rules;
mod sink;
mod sliders;
mod square;
pub mod syzygy;
#[cfg(test)]
pub(crate) mod tests;
mod units;
pub mod viriformat;
pub mod zobrist;

pub use bitboard::Bitboard;
pub use fen::FenError;
pub use game::{Ending, Game};
pub use generate::{AllMoves, MoveClass, NoisyMoves, QuietMoves};
pub use make::Undo;
pub use move_sets::MoveSets;
pub use moves::{MAX_MOVES, Move, MoveKind, MoveList};
pub use piece::{Color, Piece, PieceKind};
pub use position::Position;
pub use rng::Rng;
pub use rules::{LosAlamos, Rules, Standard, Variant};
pub use sink::MoveSink;
pub use square::Square;
pub use units::{Depth, MAX_PLY, Ply, Score};
