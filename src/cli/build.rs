//! `darkswitch build`.

use super::{Args, Command, Flag, MANY, Result};

pub static COMMAND: Command = Command {
    name: "build",
    summary: "Compile personalities and print each binary's path",
    operands: "PLAYER...",
    operand_count: 0..=MANY,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch build darkthought"],
    run,
};

fn run(_: &Args) -> Result {
    Err("`build` is not written yet".into())
}
