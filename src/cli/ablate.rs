//! `darkswitch ablate`.

use super::{Args, Command, Flag, MANY, Result};

pub static COMMAND: Command = Command {
    name: "ablate",
    summary: "Change each switch in turn and measure the effect",
    operands: "PLAYER",
    operand_count: 0..=MANY,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch ablate darkthought"],
    run,
};

fn run(_: &Args) -> Result {
    Err("`ablate` is not written yet".into())
}
