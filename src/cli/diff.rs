//! `darkswitch diff`.

use super::{Args, Command, Flag, MANY, Result};

pub static COMMAND: Command = Command {
    name: "diff",
    summary: "Show the settings in which two personalities differ",
    operands: "PLAYER PLAYER",
    operand_count: 0..=MANY,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch diff darkthought darkthought-1999"],
    run,
};

fn run(_: &Args) -> Result {
    Err("`diff` is not written yet".into())
}
