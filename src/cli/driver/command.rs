//! What a command declares about itself. Parsing and help both derive from it.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::process::ExitCode;

use super::flag::{Declaration, Flags, Group};
use super::{Args, Context, Output, SourceUse};

/// The upper end of an operand count that has none.
pub const MANY: usize = usize::MAX;

pub struct Command {
    pub name: &'static str,
    /// One line for the overview.
    pub summary: &'static str,
    /// The operands as the usage line shows them, such as `PLAYER... FILE.epd`.
    pub operands: &'static str,
    pub operand_count: RangeInclusive<usize>,
    /// Paragraphs for the command's own help, already wrapped. May be empty.
    pub details: &'static str,
    pub flags: Group,
    /// Whole command lines, each starting with `darkswitch`. The overview shows the first.
    pub examples: &'static [&'static str],
    pub source: SourceUse,
    /// For a command that keeps a run folder, this is [`super::run`] of its experiment.
    pub run: fn(&Args, &mut Context) -> Result<Output>,
}

impl Command {
    pub fn flag(&self, name: &str) -> Option<Declaration> {
        self.flags.declarations().into_iter().find(|flag| flag.name == name)
    }
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// Why a command did not succeed. `?` makes one from any error or text.
#[derive(Debug)]
pub struct Failure {
    message: String,
    bad_usage: bool,
}

impl Failure {
    /// The command line itself is wrong.
    pub fn usage(message: impl Display) -> Failure {
        Failure { message: message.to_string(), bad_usage: true }
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if self.bad_usage { 2 } else { 1 })
    }

    pub fn pointing_to_help(mut self, command: &Command) -> Failure {
        if self.bad_usage {
            self.message += &format!("\nSee `darkswitch {} --help`.", command.name);
        }
        self
    }
}

impl<E: Display> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure { message: error.to_string(), bad_usage: false }
    }
}
