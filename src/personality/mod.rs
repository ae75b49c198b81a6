//! Personalities: the switch table, and the way from a TOML file to checked settings.
//!
//! The build script includes this module by path, so it uses nothing but `std`.

mod declare;
mod fingerprint;
mod live;
mod schema;
mod settings;
mod table;

pub use fingerprint::Fingerprint;
pub use live::Live;
pub use schema::{Attachment, Condition, Group, Key, Kind, Modifier, Setting, Value};
pub use settings::Settings;
pub use table::*;
