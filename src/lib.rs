//! The engine behind darkswitch.
//!
//! This library is internal: it exists for the generated personality crates and the tests, and may
//! change in any release. The contract with users is the files, commands, UCI options and JSON.
#![doc(hidden)]

pub mod chess;
pub mod eval;
pub mod forge;
pub mod personality;
pub mod search;
pub mod uci;
