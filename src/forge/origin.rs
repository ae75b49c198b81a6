//! What this program was built from.

pub struct Origin {
    /// The files of the [`Source`](super::Source).
    pub source: &'static [(&'static str, &'static [u8])],
    /// The id and the diff, if the program was built in a git checkout.
    pub commit: Option<(&'static str, &'static str)>,
    pub checkout: &'static str,
}

#[cfg(embedded)]
pub(super) static ORIGIN: Origin = include!(concat!(env!("OUT_DIR"), "/origin.rs"));

// Left to the linker, a change here spares a release build 100 CPU-seconds of compiling.
// SAFETY: `lib.rs` defines this symbol, with this type, whenever it links the prebuilt library.
#[cfg(linked_in)]
unsafe extern "Rust" {
    #[link_name = "DARKSWITCH_ORIGIN"]
    pub(super) safe static ORIGIN: Origin;
}

/// The build script itself embeds nothing.
#[cfg(not(any(embedded, linked_in)))]
pub(super) static ORIGIN: Origin = Origin { source: &[], commit: None, checkout: "" };
