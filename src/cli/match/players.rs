//! The flags that can differ from player to player.

use std::path::{Path, PathBuf};
use std::time::Duration;

use darkswitch::chess::Depth;

use crate::cli::args::number;
use crate::cli::{Args, Failure, Flag, Result, build};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::games::pool::Entrant;
use crate::lab::games::referee::Limits;

const DEFAULT_TC: &str = "10+0.1";
const MAX_MOVETIME_MS: u64 = 24 * 3600 * 1000;
const MAX_NAME_BYTES: usize = 200;
const LIMIT_KEYS: [&str; 4] = ["tc", "movetime", "nodes", "depth"];

pub const TC: Flag = Flag::value("tc", "CLOCK", "In seconds, such as 10+0.1, 2:30+1 or 40/60");
pub const MOVETIME: Flag = Flag::value("movetime", "MS", "Milliseconds for each move");
pub const NODES: Flag = Flag::value("nodes", "N", "Nodes for each move");
pub const DEPTH: Flag = Flag::value("depth", "PLIES", "The depth of each search");
pub const OPTION: Flag = Flag::repeated("option", "NAME=VALUE", "A UCI option for every player");

type Parsed<T = ()> = std::result::Result<T, String>;

/// A clock and a time per move replace each other, and `inf` lifts a limit.
fn set_limit(limits: &mut Limits, key: &str, text: &str) -> Parsed {
    let given = Some(text).filter(|text| text.trim() != "inf");
    let up_to = |max: u64| given.map(|text| number(text, 1..=max)).transpose();
    match key {
        "tc" => (limits.tc, limits.movetime) = (given.map(str::parse).transpose()?, None),
        "movetime" => {
            (limits.tc, limits.movetime) =
                (None, up_to(MAX_MOVETIME_MS)?.map(Duration::from_millis));
        }
        "nodes" => limits.nodes = up_to(i64::MAX as u64)?,
        "depth" => limits.depth = up_to(Depth::MAX.0 as u64)?.map(|depth| depth as u32),
        _ => {
            return Err(
                "the key is tc, movetime, nodes, depth, name, args, arg, dir or option.NAME".into(),
            );
        }
    }
    Ok(())
}

/// The limits that are given for every player, which may be none.
pub fn limits(args: &Args) -> Result<Limits> {
    args.exclusive(&["tc", "movetime"])?;
    let mut limits = Limits::default();
    for key in LIMIT_KEYS {
        args.parsed(key, |text| set_limit(&mut limits, key, text))?;
    }
    Ok(limits)
}

pub fn options(args: &Args) -> Result<Vec<(String, String)>> {
    let option = |text: &str| match text.split_once('=') {
        Some((name, value)) => Ok((name.trim().to_owned(), value.trim().to_owned())),
        None => Err(Failure::usage(format!("--option {text}: expected NAME=VALUE"))),
    };
    args.all("option").into_iter().map(option).collect()
}

/// What the flags say of one player.
#[derive(Clone, Default)]
pub struct Terms {
    name: String,
    limits: Limits,
    options: Vec<(String, String)>,
    arguments: Vec<String>,
    directory: Option<PathBuf>,
}

/// Applies one `WHO:KEY=VALUE`.
fn amend(all: &mut [Terms], text: &str) -> Parsed {
    let malformed = "expected WHO:KEY=VALUE, such as 2:nodes=5000";
    let (who, setting) = text.split_once(':').ok_or(malformed)?;
    let (key, value) = setting.split_once('=').ok_or(malformed)?;
    let (key, value) = (key.trim(), value.trim());
    let terms = &mut all[find(all, who.trim())?];
    match (key, key.strip_prefix("option.")) {
        (_, Some(name)) => terms.options.push((name.to_owned(), value.to_owned())),
        ("args", _) => terms.arguments.extend(value.split_whitespace().map(str::to_owned)),
        ("arg", _) => terms.arguments.push(value.to_owned()),
        ("dir", _) if Path::new(value).is_dir() => terms.directory = Some(value.into()),
        ("dir", _) => return Err("there is no such folder".into()),
        ("name", _) if (1..=MAX_NAME_BYTES).contains(&value.len()) => terms.name = value.into(),
        ("name", _) => return Err(format!("a name takes from 1 to {MAX_NAME_BYTES} bytes")),
        _ => set_limit(&mut terms.limits, key, value)?,
    }
    Ok(())
}

fn find(all: &[Terms], who: &str) -> Parsed<usize> {
    let namesakes: Vec<usize> = (0..all.len()).filter(|&index| all[index].name == who).collect();
    match (number(who, 1..=all.len()), &namesakes[..]) {
        (Ok(number), _) => Ok(number - 1),
        (_, &[index]) => Ok(index),
        _ => Err(format!("`{who}` is not one player; give a number from 1 to {}", all.len())),
    }
}

pub fn terms(args: &Args, players: &[Player]) -> Result<Vec<Terms>> {
    let common = Terms { limits: limits(args)?, options: options(args)?, ..Terms::default() };
    let named = |player: &Player| Terms { name: player.name().to_owned(), ..common.clone() };
    let mut all: Vec<Terms> = players.iter().map(named).collect();
    for text in args.all("for") {
        amend(&mut all, text).map_err(|error| Failure::usage(format!("--for {text}: {error}")))?;
    }
    let is_misplaced = |(player, terms): &(&Player, &Terms)| {
        player.description().is_some() && !terms.arguments.is_empty()
    };
    if let Some((_, Terms { name, .. })) = players.iter().zip(&all).find(is_misplaced) {
        return Err(Failure::usage(format!("{name} is a personality, and takes no arguments")));
    }
    let is_unlimited = |terms: &Terms| terms.limits == Limits::default();
    if all.iter().all(is_unlimited) && !LIMIT_KEYS.iter().any(|key| args.has(key)) {
        all.iter_mut().try_for_each(|terms| set_limit(&mut terms.limits, "tc", DEFAULT_TC))?;
    }
    if let Some(Terms { name, .. }) = all.iter().find(|terms| is_unlimited(terms)) {
        let message = format!("{name} has no limit: give --tc, --movetime, --nodes or --depth");
        return Err(Failure::usage(message));
    }
    Ok(all)
}

/// The operands, compiled where they need it.
pub fn entrants(args: &Args) -> Result<(Vec<Player>, Vec<PathBuf>, Vec<Entrant>)> {
    let players = build::players(args)?;
    let terms = terms(args, &players)?;
    let binaries = build::engines(&players, &BuildOptions::default())?;
    let enter = |((player, binary), terms): ((&Player, &PathBuf), Terms)| {
        let mut entrant = Entrant::new(player, binary.clone(), terms.limits)?;
        entrant.bench = player.bench_nodes_if_quick(binary);
        (entrant.name, entrant.arguments, entrant.directory) =
            (terms.name, terms.arguments, terms.directory);
        terms.options.iter().for_each(|(name, value)| entrant.set_option(name, value));
        Ok(entrant)
    };
    let entrants = players.iter().zip(&binaries).zip(terms).map(enter).collect::<Result<_>>()?;
    Ok((players, binaries, entrants))
}
