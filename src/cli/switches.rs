//! `darkswitch switches`.

use super::{Args, Command, Flag, MANY, Result};

pub static COMMAND: Command = Command {
    name: "switches",
    summary: "Describe every switch",
    operands: "",
    operand_count: 0..=MANY,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch switches"],
    run,
};

fn run(_: &Args) -> Result {
    Err("`switches` is not written yet".into())
}
