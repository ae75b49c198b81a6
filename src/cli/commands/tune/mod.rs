//! `darkswitch tune`.

mod spsa;
mod wdl;
mod weights;

use std::path::PathBuf;

use darkswitch::forge::program::CargoProfile;
use darkswitch::personality::Fingerprint;

use crate::cli::driver::{
    self, Args, Command, Context, FORMS, Failure, Flag, JOBS, LOG, OUT, Output, Result, Role,
    SourceUse,
};
use crate::cli::flags::{BOOK, DEPTH, GAMES, MOVETIME, NODES, OPTION, SEED, SPRT, SPRT_TERMS, TC};
use crate::cli::player_flags::FOR;

const DATA: Flag<PathBuf> = Flag::path(
    "data",
    "DIR",
    "weights, wdl: fit the games of this `selfplay` folder, or of an earlier `tune weights`",
)
.repeatable();

pub const COMMAND: Command = Command {
    name: "tune",
    summary: "Tune evaluation weights, search values by SPSA, or the WDL model",
    operands: "weights|spsa|wdl PLAYER",
    operand_count: 2..=2,
    details: "Each writes tuned.toml, which is PLAYER with the results, into the run's folder. SPSA also\n\
              tunes the options of any UCI engine, and writes them to tuned.txt in OpenBench's format.\n\
              The same command resumes an interrupted run.",
    flags: &[
        &GAMES.help("Games to play").default("10000"),
        &NODES.default("5000"),
        &DATA,
        &weights::EPOCHS,
        &weights::HORIZON,
        &weights::SPREAD,
        &spsa::KEY,
        &spsa::KEYS,
        &spsa::PAIRS,
        &TC.help("spsa: the clock, such as 10+0.1"),
        &MOVETIME.help("spsa: milliseconds for each move"),
        &DEPTH.help("spsa: plies for each move"),
        &BOOK.help("spsa: openings, as for `match` (default: generated)"),
        &OPTION.help("spsa: a UCI option for both sides"),
        &FOR.help("spsa: an executable's name, arguments or folder, as for `match`"),
        &SPRT
            .help("spsa: test the result with these bounds, as an executable's always is")
            .default("0,10"),
        &SPRT_TERMS,
        &LOG.help("spsa: add all that is said to engines, and by them, to this file"),
        &SEED,
        &JOBS,
        &OUT,
        &FORMS,
    ],
    examples: &[
        "darkswitch tune weights flagship --games 20000 --out runs/weights",
        "darkswitch tune spsa flagship --key reverse_futility --key aspiration.window",
        "darkswitch tune wdl flagship --data data/round-1",
    ],
    source: SourceUse::Evaluation(CargoProfile::Dev),
    run,
};

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let kind = args.operands[0].as_str();
    let (tune, flags): (fn(&Args, &mut Context) -> Result<Output>, _) = match kind {
        "weights" => {
            (driver::run::<weights::Tuning>, "games nodes data epochs horizon spread seed")
        }
        "spsa" => (
            driver::run::<spsa::Tuning>,
            "games nodes key keys pairs tc movetime depth book seed log option for sprt sprt-model alpha beta",
        ),
        "wdl" => (wdl::run, "data seed"),
        _ => {
            return Err(Failure::usage(format!(
                "expected `weights`, `spsa` or `wdl`, not `{kind}`"
            )));
        }
    };
    let mut given = args
        .given()
        .iter()
        .map(|(flag, _)| flag)
        .filter(|flag| flag.role == Role::Plan || flag.name == "log");
    match given.find(|flag| !flags.split(' ').any(|own| own == flag.name)) {
        Some(flag) => {
            Err(Failure::usage(format!("--{} does not apply to `tune {kind}`", flag.name)))
        }
        None => tune(args, context),
    }
}

fn folder_name(kind: &str, player: Fingerprint, seed: u64) -> String {
    format!("tune-{kind}-{player}-{seed}")
}
