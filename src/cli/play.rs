//! `darkswitch play`.

use super::{Args, Command, Flag, MANY, Result};

pub static COMMAND: Command = Command {
    name: "play",
    summary: "Play a game in the terminal",
    operands: "PLAYER",
    operand_count: 0..=MANY,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch play darkthought"],
    run,
};

fn run(_: &Args) -> Result {
    Err("`play` is not written yet".into())
}
