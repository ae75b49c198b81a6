//! Personalities: the switch table, and the way from a TOML file to checked settings.
//!
//! The build script includes this module by path, so it uses nothing but `std`.

mod attachment;
mod check;
mod declare;
mod error;
mod fingerprint;
mod inputs;
mod king_buckets;
mod live;
pub mod network;
mod pinned;
mod render;
mod resolve;
mod schema;
mod settings;
mod shipped;
mod standalone;
mod table;
#[cfg(test)]
mod tests;
pub mod toml;
pub mod weights;

pub use attachment::Attachment;
pub use error::{Error, edit_distance, nearest, one_line};
pub use fingerprint::Fingerprint;
pub use inputs::{Input, Inputs};
pub use king_buckets::KingBuckets;
pub use live::Live;
pub use render::Difference;
pub use resolve::{MAX_CHAIN, is_toml_path, split_overrides};
pub use schema::{Condition, Group, Key, Kind, Modifier, Setting, Value};
pub use settings::Settings;
pub use shipped::ShippedFiles;
pub use standalone::{NETWORK_FILE, Standalone, WEIGHTS_FILE};
pub use table::*;
