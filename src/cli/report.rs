//! `darkswitch report`.

use super::{Args, Command, Flag, MANY, Result};

pub static COMMAND: Command = Command {
    name: "report",
    summary: "Print the statistics of finished or partial runs",
    operands: "DIR_OR_PGN...",
    operand_count: 0..=MANY,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch report runs/null-move"],
    run,
};

fn run(_: &Args) -> Result {
    Err("`report` is not written yet".into())
}
