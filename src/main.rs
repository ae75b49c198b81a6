//! The `darkswitch` program: the laboratory, and the strongest personality as a UCI engine.

#[cfg(any(test, not(prebuilt)))]
mod cli;
#[cfg(any(test, not(prebuilt)))]
mod lab;
#[cfg(any(test, not(prebuilt)))]
mod strongest {
    include!(concat!(env!("OUT_DIR"), "/strongest.rs"));
}

use std::process::ExitCode;

#[cfg(all(prebuilt, not(test)))]
use darkswitch::linked::{cli, strongest};

// The build script leaves its failure to be reported here, after any mistake in the library.
const _: () = if let Some(failure) = option_env!("DARKSWITCH_FORGE_FAILURE") {
    panic!("{}", failure);
};

fn main() -> ExitCode {
    cli::main(strongest::main)
}
