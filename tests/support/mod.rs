//! What the tests that run the program have in common.

use std::process::Command;

/// The program, with a cache that all tests share and that is not the user's own.
pub fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_darkswitch"));
    if std::env::var_os("DARKSWITCH_CACHE").is_none() {
        command.env("DARKSWITCH_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"));
    }
    command
}
