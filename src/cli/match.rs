//! `darkswitch match`.

use super::{Args, Command, Flag, MANY, Result};

pub static COMMAND: Command = Command {
    name: "match",
    summary: "Play a match or tournament and measure Elo",
    operands: "PLAYER PLAYER...",
    operand_count: 0..=MANY,
    details: "",
    flags: &[Flag::JSON],
    examples: &["darkswitch match darkthought donninger"],
    run,
};

fn run(_: &Args) -> Result {
    Err("`match` is not written yet".into())
}
