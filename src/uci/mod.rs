//! The UCI protocol: all that an emitted binary runs.
//!
//! One thread reads commands (`session.rs`) and never blocks on the engine, so `stop` is always
//! heard. It queues work for one long-lived thread that owns the engine (`engine_thread.rs`). Only
//! `backend.rs` is generic over the personality, so the rest is compiled once for all binaries.

mod backend;
mod bench;
pub mod book;
mod engine_thread;
mod genfens;
mod go;
mod input;
mod keys;
mod options;
mod output;
mod perft;
mod position;
mod selfplay;
mod session;
#[cfg(test)]
mod tests;
#[cfg(feature = "trace")]
mod trace;

use std::io::{self, Write};
use std::process::ExitCode;

use crate::personality::{Constants, Live};
use crate::search::{Config, Structure};
use backend::Blueprint;
pub use backend::{Backend, backend};
pub use bench::{default_depth as bench_depth, positions as bench_positions};
pub use input::is_command;
pub use keys::{R_END, changeable as changeable_keys, twin_options};
use output::Output;
use session::{ScriptError, UciSession};
#[cfg(feature = "trace")]
pub use trace::TraceCommand;

const USAGE: &str = "\
With no arguments this is a UCI engine. Arguments are run as its commands:

  bench [DEPTH]                  Search fixed positions; print nodes and speed
  go perft 5                     Count the legal move sequences of that length
  genfens 8 seed 1 book None     Print random openings, as OpenBench asks
  position startpos moves e2e4 go depth 10";

/// Runs the process arguments as commands, or speaks UCI if there are none.
pub fn main<P: Config>(personality: P) -> ExitCode {
    run(Blueprint::fixed(personality))
}

/// As [`main`], with the personality's keys as options.
pub fn main_live<S: Structure, C: Constants>(personality: Live<S, C>) -> ExitCode {
    run(Blueprint::live(personality))
}

fn run(blueprint: Blueprint) -> ExitCode {
    exit_on_panic();
    let arguments: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let output = Output::new(io::stdout());
    match arguments.first().map(String::as_str) {
        Some("--version" | "-V") => output.send(&blueprint.name),
        Some("--help" | "-h") => output.send(format_args!("{}\n\n{USAGE}", blueprint.name)),
        _ => match serve(blueprint, &arguments, &output) {
            Ok(()) => {}
            Err(ScriptError::Usage(message)) => return fail(&message, 2),
            Err(ScriptError::Failure(message)) => return fail(&message, 1),
        },
    }
    output.check().map_or_else(|error| fail(&error, 1), |()| ExitCode::SUCCESS)
}

fn serve(blueprint: Blueprint, arguments: &[String], output: &Output) -> Result<(), ScriptError> {
    let session = UciSession::start(blueprint, output.clone()).map_err(ScriptError::Failure)?;
    if arguments.is_empty() {
        session.converse(io::stdin().lock());
        Ok(())
    } else {
        session.run_script(&input::commands(arguments))
    }
}

fn fail(message: &str, code: u8) -> ExitCode {
    // There is nowhere left to report a failure of stderr.
    let _ = writeln!(io::stderr(), "error: {message}");
    ExitCode::from(code)
}

/// A runner notices a dead engine at once, but one that lost only its search thread at a timeout.
fn exit_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(101);
    }));
}
