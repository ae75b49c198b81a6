//! `darkswitch tune`.

mod spsa;
mod wdl;
mod weights;

use std::path::PathBuf;

use super::args::Format;
use super::r#match::{SEED, seed};
use super::{Args, Command, Failure, Flag, Progress, Result};
use crate::lab::learning::tuning::BasePlayer;

const DEFAULT_GAMES: u64 = 10_000;
const DEFAULT_NODES: u64 = 5000;
const WEIGHTS_FLAGS: &[&str] = &["data", "epochs", "horizon", "spread"];
const SPSA_FLAGS: &[&str] = &["key", "keys", "pairs", "tc", "movetime", "depth", "book"];

pub static COMMAND: Command = Command {
    name: "tune",
    summary: "Tune evaluation weights, search values by SPSA, or the WDL model",
    operands: "weights|spsa|wdl PLAYER",
    operand_count: 2..=2,
    details: "Each writes tuned.toml, a personality that extends PLAYER, into the run's folder.\n\
              The same command resumes an interrupted run.",
    flags: &[
        Flag::value("games", "N", "Games to play (default 10000)"),
        Flag::value("nodes", "N", "Nodes per move (default 5000)"),
        Flag::repeated(
            "data",
            "DIR",
            "weights, wdl: fit the games of this `selfplay` folder, or of an earlier `tune weights`",
        ),
        Flag::value("epochs", "N", "weights: passes over the positions (default 12)"),
        Flag::value("horizon", "N", "weights: how many positions ahead to judge by (default 12)"),
        Flag::value("spread", "CP", "weights: how far a weight is expected to move (default 20)"),
        Flag::repeated("key", "KEY", "spsa: a key or a table to tune (default: all with a step)"),
        Flag::value("keys", "FILE", "spsa: keys, ranges and gains in OpenBench's format"),
        Flag::value("pairs", "N", "spsa: pairs of games in each iteration (default 8)"),
        Flag::value("tc", "TC", "spsa: time control, such as 10+0.1"),
        Flag::value("movetime", "MS", "spsa: milliseconds per move"),
        Flag::value("depth", "N", "spsa: plies per move"),
        Flag::value("book", "FILE", "spsa: openings, as for `match` (default: generated)"),
        SEED,
        Flag::value("jobs", "N", "Games at once (default: one per processor)"),
        Flag::value("out", "DIR", "The run's folder (default: one under runs/)"),
        Flag::MARKDOWN,
        Flag::JSON,
    ],
    examples: &[
        "darkswitch tune weights flagship --games 20000 --out runs/weights",
        "darkswitch tune spsa flagship --key reverse_futility --key aspiration.window",
        "darkswitch tune wdl flagship --data data/round-1",
    ],
    run,
};

fn run(args: &Args) -> Result {
    let [kind, player] = args.operands() else { unreachable!("two operands are declared") };
    let (tune, foreign): (fn(&Args, BasePlayer, Format) -> Result, _) = match kind.as_str() {
        "weights" => (weights::run, SPSA_FLAGS.to_vec()),
        "spsa" => (spsa::run, WEIGHTS_FLAGS.to_vec()),
        "wdl" => (wdl::run, [SPSA_FLAGS, &WEIGHTS_FLAGS[1..], &["games", "nodes"]].concat()),
        _ => {
            return Err(Failure::usage(format!(
                "expected `weights`, `spsa` or `wdl`, not `{kind}`"
            )));
        }
    };
    if let Some(flag) = foreign.iter().find(|flag| args.has(flag)) {
        return Err(Failure::usage(format!("--{flag} does not apply to `tune {kind}`")));
    }
    let format = args.format()?;
    tune(args, BasePlayer::parse(player)?, format)
}

fn folder(args: &Args, base: &BasePlayer, seed: u64) -> PathBuf {
    let default =
        || format!("runs/tune-{}-{}-{seed}", args.operands()[0], base.settings.hash()).into();
    args.path("out").map_or_else(default, PathBuf::from)
}

/// Shows the games as they are played, and the warnings about them.
fn game_progress(games: u64, played: u64) -> impl FnMut(u64, Vec<String>) {
    let mut progress = Progress::new("games", games).resumed_at(played);
    move |done, warnings| {
        warnings.iter().for_each(|warning| progress.note(&format!("warning: {warning}")));
        progress.update(done, "");
    }
}
