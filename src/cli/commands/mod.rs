//! The commands. A new one needs a file here, and a line in each of the two lists below.

mod ablate;
mod annotate;
pub mod bench;
mod build;
mod cycle;
mod diff;
mod explain;
mod list;
mod r#match;
mod play;
mod progression;
mod queue;
mod report;
mod resume;
mod runs;
mod selfplay;
mod show;
mod suite;
mod survey;
mod switches;
mod train;
mod tune;
mod web;

use super::driver::{Command, Failure, Result, help};

/// Constants rather than statics, so that the unit tests do not compile the commands a second time.
pub const COMMANDS: &[&Command] = &[
    &list::COMMAND,
    &switches::COMMAND,
    &show::COMMAND,
    &diff::COMMAND,
    &build::COMMAND,
    &bench::COMMAND,
    &r#match::COMMAND,
    &queue::COMMAND,
    &report::COMMAND,
    &runs::COMMAND,
    &resume::COMMAND,
    &suite::COMMAND,
    &ablate::COMMAND,
    &survey::COMMAND,
    &progression::COMMAND,
    &tune::COMMAND,
    &selfplay::COMMAND,
    &train::COMMAND,
    &cycle::COMMAND,
    &explain::COMMAND,
    &play::COMMAND,
    &annotate::COMMAND,
    &web::COMMAND,
];

pub fn find(name: &str) -> Result<&'static Command> {
    COMMANDS.iter().copied().find(|command| command.name == name).ok_or_else(|| {
        let known = COMMANDS.iter().map(|command| command.name);
        let of_match = help::fastchess_hint(&r#match::COMMAND, name);
        let hint =
            of_match.map(|hint| format!("{hint}, after `darkswitch match`")).unwrap_or_else(|| {
                help::did_you_mean(name, known.chain(["genfens", "help", "--help", "--version"]))
            });
        Failure::usage(format!("unknown command `{name}`{hint}\nSee `darkswitch --help`."))
    })
}
