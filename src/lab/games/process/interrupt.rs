//! Ctrl-C as a request to stop, for a command that has results to show first.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};

/// The same on every system that has them.
const SIGINT: c_int = 2;
const SIGTERM: c_int = 15;

static REQUESTED: AtomicBool = AtomicBool::new(false);
static IS_CAUGHT: AtomicBool = AtomicBool::new(false);

/// `None` is the system's default action.
type Handler = Option<extern "C" fn(c_int)>;

// The standard library has no signals, but it links the C library that does.
unsafe extern "C" {
    fn signal(number: c_int, handler: Handler) -> usize;
}

fn install(handler: Handler) {
    for number in [SIGINT, SIGTERM] {
        // SAFETY: both signals may be caught, and the only handler stores to an atomic and calls
        // `signal`, as a handler may.
        unsafe { signal(number, handler) };
    }
}

extern "C" fn on_signal(_: c_int) {
    REQUESTED.store(true, Ordering::Relaxed);
    install(None);
}

/// From now on the first signal ends every wait for an engine, and a second ends the program.
pub fn catch() {
    IS_CAUGHT.store(true, Ordering::Relaxed);
    install(Some(on_signal));
}

/// Lets a signal end the program at once during `work`, which has nothing to show and cannot be
/// asked to stop, as a compiler cannot.
pub fn uncaught<T>(work: impl FnOnce() -> T) -> T {
    if !IS_CAUGHT.load(Ordering::Relaxed) || requested() {
        return work();
    }
    install(None);
    let result = work();
    catch();
    result
}

/// Fails once the user has asked to stop, for work that has no partial result to show.
pub fn check() -> Result<(), String> {
    if requested() { Err("interrupted".into()) } else { Ok(()) }
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
