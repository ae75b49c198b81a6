//! `darkswitch tune`.

use super::{Args, Command, Flag, MANY, Result};

pub static COMMAND: Command = Command {
    name: "tune",
    summary: "Tune search values or evaluation weights",
    operands: "PLAYER",
    operand_count: 0..=MANY,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch tune darkthought"],
    run,
};

fn run(_: &Args) -> Result {
    Err("`tune` is not written yet".into())
}
