//! The flags that can differ from player to player.

use std::path::{Path, PathBuf};

use crate::cli::driver::{Args, Context, Failure, Flag, Result, number};
use crate::cli::flags;
use crate::lab::games::player::Player;
use crate::lab::games::pool::{Entrant, Options};
use crate::lab::games::referee::Limits;

const MAX_NAME_BYTES: usize = 200;

pub const FOR: Flag<String> =
    Flag::text("for", "WHO:KEY=VALUE", "A limit, option, name, arguments or folder for one player")
        .repeatable();

type Parsed<T = ()> = std::result::Result<T, String>;

/// What the flags say of one player.
#[derive(Clone, Default)]
pub struct PlayerFlags {
    name: String,
    limits: Limits,
    options: Options,
    arguments: Vec<String>,
    directory: Option<PathBuf>,
}

/// Applies one `WHO:KEY=VALUE`.
fn amend(all: &mut [PlayerFlags], text: &str) -> Parsed {
    let malformed = "expected WHO:KEY=VALUE, such as 2:nodes=5000";
    let (who, setting) = text.split_once(':').ok_or(malformed)?;
    let (key, value) = setting.split_once('=').ok_or(malformed)?;
    let [key, value] = [key, value].map(str::trim);
    let player = &mut all[find(all, who.trim())?];
    match (key, key.strip_prefix("option.")) {
        (_, Some(name)) => player.options.push((name.to_owned(), value.to_owned())),
        ("args", _) => player.arguments.extend(value.split_whitespace().map(str::to_owned)),
        ("arg", _) => player.arguments.push(value.to_owned()),
        ("dir", _) if Path::new(value).is_dir() => player.directory = Some(value.into()),
        ("dir", _) => return Err("there is no such folder".into()),
        ("name", _) if (1..=MAX_NAME_BYTES).contains(&value.len()) => player.name = value.into(),
        ("name", _) => return Err(format!("a name takes from 1 to {MAX_NAME_BYTES} bytes")),
        _ if flags::set_limit(&mut player.limits, key, value)? => {}
        _ => {
            return Err(
                "the key is tc, movetime, nodes, depth, name, args, arg, dir or option.NAME".into(),
            );
        }
    }
    Ok(())
}

fn find(all: &[PlayerFlags], who: &str) -> Parsed<usize> {
    let namesakes: Vec<usize> = (0..all.len()).filter(|&index| all[index].name == who).collect();
    match (number(who, 1..=all.len()), &namesakes[..]) {
        (Ok(number), _) => Ok(number - 1),
        (_, &[index]) => Ok(index),
        _ => Err(format!("`{who}` is not one player; give a number from 1 to {}", all.len())),
    }
}

pub fn settings(args: &Args, players: &[Player]) -> Result<Vec<PlayerFlags>> {
    let common = PlayerFlags {
        limits: flags::given_limits(args)?,
        options: flags::options(args)?,
        ..PlayerFlags::default()
    };
    let named = |player: &Player| PlayerFlags { name: player.name().to_owned(), ..common.clone() };
    let mut all: Vec<PlayerFlags> = players.iter().map(named).collect();
    args.read_each("for", |text| amend(&mut all, text))?;
    let is_misplaced = |(player, flags): &(&Player, &PlayerFlags)| {
        player.description().is_some() && !flags.arguments.is_empty()
    };
    if let Some((_, PlayerFlags { name, .. })) = players.iter().zip(&all).find(is_misplaced) {
        return Err(Failure::usage(format!("{name} is a personality, and takes no arguments")));
    }
    let is_unlimited = |player: &PlayerFlags| player.limits == Limits::default();
    if all.iter().all(is_unlimited) && !flags::has_limit(args) {
        let usual = flags::limits(args)?;
        all.iter_mut().for_each(|player| player.limits = usual);
    }
    if let Some(PlayerFlags { name, .. }) = all.iter().find(|player| is_unlimited(player)) {
        let message = format!("{name} has no limit: give --tc, --movetime, --nodes or --depth");
        return Err(Failure::usage(message));
    }
    Ok(all)
}

/// The operands, compiled where they need it.
pub fn entrants(args: &Args, context: &mut Context) -> Result<Vec<Entrant>> {
    let players = context.players(&args.operands)?;
    let settings = settings(args, &players)?;
    let enter = |((player, binary), flags): ((&Player, PathBuf), PlayerFlags)| {
        let bench = player.bench_nodes_if_quick(&binary);
        let mut entrant = Entrant::new(player, binary, flags.limits)?.with_options(&flags.options);
        entrant.bench = bench;
        entrant.name = flags.name;
        entrant.arguments = flags.arguments;
        entrant.directory = flags.directory;
        Ok(entrant)
    };
    players.iter().zip(context.build_players()?).zip(settings).map(enter).collect()
}
