//! The flags that can differ from player to player.

use std::path::{Path, PathBuf};

use crate::cli::driver::{Args, Context, Failure, Flag, Result, number};
use crate::cli::flags::{self, OPTION};
use crate::lab::games::player::Player;
use crate::lab::games::pool::{Entrant, Launch};
use crate::lab::games::referee::Limits;
use crate::lab::games::subject::Subject;

const MAX_NAME_BYTES: usize = 200;

pub const FOR: Flag<String> =
    Flag::text("for", "WHO:KEY=VALUE", "A limit, option, name, arguments or folder for one player")
        .repeatable();

type Parsed<T = ()> = std::result::Result<T, String>;

/// What the flags say of one player.
pub struct PlayerFlags {
    name: String,
    limits: Limits,
    launch: Launch,
}

/// How `player` is started, unless `--for` says more. Its own options come after those for all.
pub fn launch(args: &Args, context: &Context, player: &Player) -> Result<Launch> {
    let options = [&args.all(OPTION)?[..], player.options()].concat();
    Ok(Launch { options, log: context.log.clone(), ..Launch::default() })
}

/// For a command that has no `--for`, and sets the limit of each search itself.
pub fn entrant(
    args: &Args,
    context: &Context,
    player: &Player,
    binary: PathBuf,
) -> Result<Entrant> {
    Ok(Entrant::new(player, binary, Limits::default())?.launched(&launch(args, context, player)?))
}

/// Applies one `WHO:KEY=VALUE`.
fn amend(all: &mut [PlayerFlags], text: &str) -> Parsed {
    let malformed = "expected WHO:KEY=VALUE, such as 2:nodes=5000";
    let (who, setting) = text.split_once(':').ok_or(malformed)?;
    let (key, value) = setting.split_once('=').ok_or(malformed)?;
    let [key, value] = [key, value].map(str::trim);
    let names = Vec::from_iter(all.iter().map(|player| player.name.as_str()));
    let PlayerFlags { name: own_name, limits, launch } = &mut all[find(&names, who.trim())?];
    match (key, key.strip_prefix("option.")) {
        (_, Some(name)) => launch.options.push((name.to_owned(), value.to_owned())),
        ("args", _) => launch.arguments.extend(value.split_whitespace().map(str::to_owned)),
        ("arg", _) => launch.arguments.push(value.to_owned()),
        ("dir", _) if Path::new(value).is_dir() => launch.directory = Some(value.into()),
        ("dir", _) => return Err("there is no such folder".into()),
        ("name", _) if (1..=MAX_NAME_BYTES).contains(&value.len()) => {
            *own_name = value.into();
            launch.name = Some(value.into());
        }
        ("name", _) => return Err(format!("a name takes from 1 to {MAX_NAME_BYTES} bytes")),
        _ if flags::set_limit(limits, key, value)? => {}
        _ => {
            return Err(
                "the key is tc, movetime, nodes, depth, name, args, arg, dir or option.NAME".into(),
            );
        }
    }
    Ok(())
}

/// The index of the player whom WHO means, by a number or one of these `names`.
pub fn find(names: &[&str], who: &str) -> Parsed<usize> {
    let namesakes = Vec::from_iter((0..names.len()).filter(|&index| names[index] == who));
    match (number(who, 1..=names.len()), &namesakes[..]) {
        (Ok(number), _) => Ok(number - 1),
        (_, &[index]) => Ok(index),
        _ => Err(format!("`{who}` is not one player; give a number from 1 to {}", names.len())),
    }
}

/// Each player's flags, beginning with the `limits` of all.
fn read(
    args: &Args,
    context: &Context,
    players: &[Player],
    limits: Limits,
) -> Result<Vec<PlayerFlags>> {
    let usual = |player: &Player| {
        Ok(PlayerFlags {
            name: player.name().into(),
            limits,
            launch: launch(args, context, player)?,
        })
    };
    let mut all = players.iter().map(usual).collect::<Result<Vec<_>>>()?;
    args.read_each("for", |text| amend(&mut all, text))?;
    let is_misplaced = |(player, flags): &(&Player, &PlayerFlags)| {
        player.description().is_some() && !flags.launch.arguments.is_empty()
    };
    if let Some((_, PlayerFlags { name, .. })) = players.iter().zip(&all).find(is_misplaced) {
        return Err(Failure::usage(format!("{name} is a personality, and takes no arguments")));
    }
    Ok(all)
}

/// The player that `word` names, for a command that varies it.
pub fn subject(args: &Args, context: &mut Context, word: &str) -> Result<Subject> {
    let player = context.player_to_vary(word)?;
    let own = read(args, context, std::slice::from_ref(&player), Limits::default())?.remove(0);
    if own.limits != Limits::default() {
        return Err(Failure::usage(
            "both sides have the same limit here, so give it without --for",
        ));
    }
    Ok(Subject::new(player, own.launch)?)
}

/// The flags of the players of a match, each of which has a limit.
pub fn settings(args: &Args, context: &Context, players: &[Player]) -> Result<Vec<PlayerFlags>> {
    let mut all = read(args, context, players, flags::given_limits(args)?)?;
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
    let settings = settings(args, context, &players)?;
    let enter = |((player, binary), flags): ((&Player, PathBuf), PlayerFlags)| {
        let bench = player.bench_nodes_if_quick(&binary);
        let mut entrant = Entrant::new(player, binary, flags.limits)?.launched(&flags.launch);
        entrant.bench = bench;
        Ok(entrant)
    };
    players.iter().zip(context.build_players()?).zip(settings).map(enter).collect()
}
