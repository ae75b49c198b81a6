//! The `darkswitch` program: the laboratory, and the strongest personality as a UCI engine.

mod cli;
mod lab;
mod strongest {
    include!(concat!(env!("OUT_DIR"), "/strongest.rs"));
}

use std::process::ExitCode;

// The build script leaves its failure to be reported here, after any mistake in the library.
const _: () = if let Some(failure) = option_env!("DARKSWITCH_FORGE_FAILURE") {
    panic!("{}", failure);
};

fn main() -> ExitCode {
    cli::main(|| darkswitch::uci::main(strongest::Forged))
}
