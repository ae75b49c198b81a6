//! The driver. A command declares its flags, makes a plan, does its work and returns a document.
//! All else happens here: parsing and help, the source, the run folder, and the output.

mod args;
mod command;
mod context;
mod experiment;
mod flag;
pub mod help;
mod output;
pub mod source;

pub use args::{Args, wants_help};
pub use command::{Command, Failure, MANY, Result};
pub use context::Context;
pub use experiment::{
    Experiment, JOBS, Jobs, OUT, RUNS, Session, command_line, plan, run, run_with,
};
pub use flag::{Flag, Group, Role, choice, number};
pub use output::{CSV, FORMS, HTML, JSON, LOG, Output, SVG, execute};
pub use source::SourceUse;
