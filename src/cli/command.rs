//! What a command declares about itself. Parsing and help both derive from it.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::process::ExitCode;

use super::Args;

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
    pub flags: &'static [Flag],
    /// Whole command lines, each starting with `darkswitch`. The overview shows the first.
    pub examples: &'static [&'static str],
    pub run: fn(&Args) -> Result,
}

pub struct Flag {
    /// Without the dashes.
    pub name: &'static str,
    /// What help calls the value; `None` for a flag that takes none.
    pub placeholder: Option<&'static str>,
    pub help: &'static str,
    pub repeatable: bool,
}

impl Flag {
    pub const JSON: Flag = Flag::switch("json", "Print one JSON document instead");
    pub const MARKDOWN: Flag = Flag::switch("markdown", "Print Markdown instead");

    /// A flag that is present or absent.
    pub const fn switch(name: &'static str, help: &'static str) -> Flag {
        Flag { name, placeholder: None, help, repeatable: false }
    }

    /// A flag with a value, given at most once.
    pub const fn value(name: &'static str, placeholder: &'static str, help: &'static str) -> Flag {
        Flag { name, placeholder: Some(placeholder), help, repeatable: false }
    }

    /// A flag with a value, given any number of times.
    pub const fn repeated(
        name: &'static str,
        placeholder: &'static str,
        help: &'static str,
    ) -> Flag {
        Flag { name, placeholder: Some(placeholder), help, repeatable: true }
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

    pub(super) fn pointing_to_help(mut self, command: &Command) -> Failure {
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
