//! `darkswitch list`.

use super::{Args, Command, Flag, MANY, Result};

pub static COMMAND: Command = Command {
    name: "list",
    summary: "List the shipped personalities",
    operands: "",
    operand_count: 0..=MANY,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch list"],
    run,
};

fn run(_: &Args) -> Result {
    Err("`list` is not written yet".into())
}
