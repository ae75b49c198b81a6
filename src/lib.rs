//! The engine behind darkswitch.
//!
//! This library is internal: it exists for the generated personality crates and the tests, and may
//! change in any release. The contract with users is the files, commands, UCI options and JSON.
#![doc(hidden)]

#[cfg(any(test, not(prebuilt)))]
pub mod chess;
#[cfg(any(test, not(prebuilt)))]
pub mod eval;
#[cfg(any(test, not(prebuilt)))]
pub mod forge;
#[cfg(any(test, not(prebuilt)))]
pub mod personality;
#[cfg(any(test, not(prebuilt)))]
pub mod search;
#[cfg(any(test, not(prebuilt)))]
pub mod uci;

#[cfg(all(prebuilt, not(test)))]
pub use linked::library::*;

/// In a release build, `forge/prebuilt.rs` has compiled all but what is embedded.
#[cfg(all(prebuilt, not(test)))]
pub mod linked {
    extern crate prebuilt;
    use library::forge::origin::Origin;
    pub use prebuilt::{cli, library, strongest};

    // SAFETY: nothing else has these names, and the library declares them with these types.
    #[unsafe(no_mangle)]
    #[used]
    static DARKSWITCH_ORIGIN: Origin = include!(concat!(env!("OUT_DIR"), "/origin.rs"));
    #[unsafe(no_mangle)]
    #[used]
    static DARKSWITCH_SHIPPED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));
}
