//! The moments from which the search counts its time. WebAssembly has no clock of its own, so it asks the page.

#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

/// Milliseconds by the page's clock.
#[cfg(target_family = "wasm")]
#[derive(Clone, Copy, Debug)]
pub struct Instant(f64);

#[cfg(target_family = "wasm")]
impl Instant {
    pub fn now() -> Self {
        // SAFETY: the page's `now` takes nothing, and touches none of the module's memory.
        #[link(wasm_import_module = "page")]
        unsafe extern "C" {
            safe fn now() -> f64;
        }
        Self(now())
    }

    pub fn elapsed(self) -> std::time::Duration {
        std::time::Duration::from_micros((1000.0 * (Self::now().0 - self.0)) as u64)
    }
}
