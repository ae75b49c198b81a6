//! `darkswitch show`.

use super::{Args, Command, Flag, MANY, Result};

pub static COMMAND: Command = Command {
    name: "show",
    summary: "Print a personality fully resolved, as TOML",
    operands: "PLAYER",
    operand_count: 0..=MANY,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch show darkthought"],
    run,
};

fn run(_: &Args) -> Result {
    Err("`show` is not written yet".into())
}
