//! Whether a stream is a terminal that obeys the escape codes for colour and the cursor.

use std::io::IsTerminal;

#[cfg(unix)]
pub fn obeys_escapes(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// A Windows console obeys them only once it has been asked to.
#[cfg(windows)]
pub fn obeys_escapes(stream: &(impl IsTerminal + std::os::windows::io::AsRawHandle)) -> bool {
    use std::os::windows::io::RawHandle;
    const VIRTUAL_TERMINAL_PROCESSING: u32 = 4;
    unsafe extern "system" {
        fn GetConsoleMode(console: RawHandle, mode: &mut u32) -> i32;
        fn SetConsoleMode(console: RawHandle, mode: u32) -> i32;
    }
    let (console, mut mode) = (stream.as_raw_handle(), 0);
    // SAFETY: the handle lives as long as `stream`, and the calls fail if it is no console.
    let refuses = unsafe {
        GetConsoleMode(console, &mut mode) != 0
            && SetConsoleMode(console, mode | VIRTUAL_TERMINAL_PROCESSING) == 0
    };
    stream.is_terminal() && !refuses
}
