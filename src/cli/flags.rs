//! The flags that several commands share, in groups, each with the function that reads it.

use std::time::Duration;

use darkswitch::chess::Depth;

use super::driver::{Args, Flag, Group, Result, choice, number};
use crate::lab::games::Shard;
use crate::lab::games::player::BuildOptions;
use crate::lab::games::process::Go;
use crate::lab::games::referee::Limits;
use crate::lab::games::stats::{Model, Sprt};

const MAX_MOVETIME_MS: u64 = 7 * 24 * 3600 * 1000;

pub const GAMES: Flag<u64> =
    Flag::new("games", "N", "", |text| number(text, 1..=1_000_000_000_000));
pub const BOOK: Flag<String> =
    Flag::text("book", "FILE", "Openings from EPD, PGN or Polyglot (default: generated)");
pub const SEED: Flag<u64> =
    Flag::new("seed", "N", "Decides every random choice", |text| number(text, 0..=u64::MAX))
        .default("1");
pub const SHARD: Flag<Shard> =
    Flag::new("shard", "I/N", "Play only part I of N, for `report` to merge", str::parse);
pub const OPTION: Flag<(String, String)> =
    Flag::new("option", "NAME=VALUE", "A UCI option for every player", |text| {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
        Ok((name.trim().to_owned(), value.trim().to_owned()))
    })
    .repeatable();
pub const CPU: Flag<String> =
    Flag::text("cpu", "CPU", "A target-cpu of rustc, such as x86-64-v3 (default: native)");

pub fn build_options(args: &Args) -> Result<BuildOptions> {
    Ok(BuildOptions { cpu: args.get(CPU)?, ..BuildOptions::default() })
}

// The limits of a search. A default among them holds only when none is given.
pub const TC: Flag<String> =
    Flag::text("tc", "CLOCK", "In seconds, such as 10+0.1, 2:30+1 or 40/60")
        .excludes(&["movetime"]);
pub const MOVETIME: Flag<String> = Flag::text("movetime", "MS", "Milliseconds for each search");
pub const NODES: Flag<String> = Flag::text("nodes", "N", "Nodes for each search");
pub const DEPTH: Flag<String> = Flag::text("depth", "PLIES", "The depth of each search");
pub const LIMIT_KEYS: [&str; 4] = ["tc", "movetime", "nodes", "depth"];

/// A clock and a time per move replace each other, and `inf` lifts a limit. False for no limit's key.
pub fn set_limit(limits: &mut Limits, key: &str, text: &str) -> std::result::Result<bool, String> {
    let given = Some(text).filter(|text| text.trim() != "inf");
    let up_to = |max: u64| given.map(|text| number(text, 1..=max)).transpose();
    match key {
        "tc" => {
            *limits = Limits { tc: given.map(str::parse).transpose()?, movetime: None, ..*limits }
        }
        "movetime" => {
            let movetime = up_to(MAX_MOVETIME_MS)?.map(Duration::from_millis);
            *limits = Limits { tc: None, movetime, ..*limits };
        }
        "nodes" => limits.nodes = up_to(i64::MAX as u64)?,
        "depth" => limits.depth = up_to(Depth::MAX.0 as u64)?.map(|depth| depth as u32),
        _ => return Ok(false),
    }
    Ok(true)
}

pub fn has_limit(args: &Args) -> bool {
    LIMIT_KEYS.iter().any(|key| args.is_given(key))
}

/// The limits that are given, which may be none.
pub fn given_limits(args: &Args) -> Result<Limits> {
    let mut limits = Limits::default();
    for key in LIMIT_KEYS {
        args.read_each(key, |text| set_limit(&mut limits, key, text))?;
    }
    Ok(limits)
}

/// The limits that are given, or else the command's default ones.
pub fn limits(args: &Args) -> Result<Limits> {
    let mut limits = given_limits(args)?;
    if limits == Limits::default() {
        for key in LIMIT_KEYS {
            if let Some(text) = args.command.flag(key).and_then(|flag| flag.default) {
                set_limit(&mut limits, key, text)?;
            }
        }
    }
    Ok(limits)
}

/// The [`limits`] of a command that has no clock.
pub fn go(args: &Args) -> Result<Go> {
    let Limits { tc: _, movetime, nodes, depth } = limits(args)?;
    Ok(Go { movetime, nodes, depth, ..Go::default() })
}

pub const SPRT: Flag<[f64; 2]> =
    Flag::new("sprt", "ELO0,ELO1", "Stop as soon as one of the two is accepted", |text| {
        let bounds = text.trim_matches(['[', ']']).split_once(',');
        match bounds.map(|(elo0, elo1)| (elo0.trim().parse(), elo1.trim().parse())) {
            Some((Ok(elo0), Ok(elo1))) => Ok([elo0, elo1]),
            _ => Err("expected two bounds, such as 0,5".into()),
        }
    });
const SPRT_MODEL: Flag<Model> =
    Flag::new("sprt-model", "MODEL", "The bounds' unit: normalized or logistic", |text| {
        choice(text, &[Model::Normalized, Model::Logistic].map(|model| (model.name(), model)))
    })
    .default("normalized")
    .needs(&["sprt"]);
const ALPHA: Flag<f64> = error_rate("alpha", "The chance of accepting ELO1 wrongly");
const BETA: Flag<f64> = error_rate("beta", "The chance of accepting ELO0 wrongly");
/// What goes with [`SPRT`].
pub const SPRT_TERMS: Group = &[&SPRT_MODEL, &ALPHA, &BETA];

const fn error_rate(name: &'static str, help: &'static str) -> Flag<f64> {
    Flag::new(name, "P", help, |text| number(text, 0.0..=1.0)).default("0.05").needs(&["sprt"])
}

pub fn sprt(args: &Args) -> Result<Option<Sprt>> {
    let Some(bounds) = args.get(SPRT)? else { return Ok(None) };
    let [alpha, beta] = [args.value(ALPHA)?, args.value(BETA)?];
    let model = args.value(SPRT_MODEL)?;
    args.read_with("sprt", |_| Sprt::new(bounds, alpha, beta, model))
}
