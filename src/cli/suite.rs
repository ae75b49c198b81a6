//! `darkswitch suite`.

use super::{Args, Command, Flag, MANY, Result};

pub static COMMAND: Command = Command {
    name: "suite",
    summary: "Solve a test suite",
    operands: "PLAYER... FILE.epd",
    operand_count: 0..=MANY,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch suite darkthought wac.epd"],
    run,
};

fn run(_: &Args) -> Result {
    Err("`suite` is not written yet".into())
}
