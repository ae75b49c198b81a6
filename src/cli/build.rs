//! `darkswitch build`.

use std::path::{Path, PathBuf};

use darkswitch::forge::{self, Snapshot};

use super::{Args, Command, Flag, MANY, Progress, Result, note, out, source};
use crate::lab::games::player::{self, BuildOptions, Player};
use crate::lab::output::json::Json;

pub(super) const CPU: Flag =
    Flag::value("cpu", "CPU", "A target-cpu of rustc, such as x86-64-v3 (default: native)");

pub static COMMAND: Command = Command {
    name: "build",
    summary: "Compile personalities and print each binary's path",
    operands: "PLAYER...",
    operand_count: 1..=MANY,
    details: "Binaries are cached in $DARKSWITCH_CACHE, or else in ~/.cache/darkswitch, where old ones\n\
              expire. Use --out for a copy to keep, such as one for a chess GUI.",
    flags: &[
        Flag::value("out", "DIR", "Copy the binaries into this folder"),
        CPU,
        Flag::switch("live", "Build the live twin, whose keys are UCI options"),
        Flag::switch(
            "stats",
            "Build engines whose `bench` counts how often each heuristic applies",
        ),
        Flag::JSON,
    ],
    examples: &[
        "darkswitch build darkthought+null_move.reduction=3",
        "darkswitch build bernstein mine.toml --out engines --cpu x86-64-v3",
    ],
    run,
};

fn run(args: &Args) -> Result {
    let (players, options) = (players(args)?, options(args));
    let options = BuildOptions { live: args.has("live"), stats: args.has("stats"), ..options };
    if let Some(executable) = players.iter().find(|player| player.description().is_none()) {
        let name = executable.name();
        return Err(format!("{name} is an executable; give a shipped name or a .toml file").into());
    }
    let cached = engines(&players, &options)?;
    let mut binaries = cached.clone();
    if let Some(folder) = args.path("out") {
        binaries = copy_names(&players, &cached, &options).map(|name| folder.join(name)).collect();
        cached.iter().zip(&binaries).try_for_each(|(binary, copy)| forge::install(binary, copy))?;
    }
    if args.has("json") {
        let row = |(player, binary): (&Player, &PathBuf)| {
            identity(player).with("path", binary.display().to_string())
        };
        let rows = players.iter().zip(&binaries).map(row);
        out!("{:#}", Json::document(1).with("binaries", Json::array(rows)));
    } else {
        binaries.iter().for_each(|binary| out!("{}", binary.display()));
    }
    Ok(())
}

/// The operands, as players.
pub(super) fn players(args: &Args) -> Result<Vec<Player>> {
    args.operands().iter().map(|text| Ok(Player::parse(text)?)).collect()
}

/// For a command that declares [`CPU`].
pub(super) fn options(args: &Args) -> BuildOptions {
    BuildOptions { cpu: args.text("cpu").map(str::to_owned), ..BuildOptions::default() }
}

/// An object with the player's name, and with what is known of its settings and its source.
pub(super) fn identity(player: &Player) -> Json {
    let description = player.description();
    let snapshot = description.as_ref().map(|it| it.snapshot);
    let commit = snapshot.and_then(Snapshot::commit);
    Json::object()
        .with("name", player.name())
        .with("hash", description.as_ref().map(|it| it.hash.to_string()))
        .with("source", snapshot.map(|it| it.source.fingerprint().to_string()))
        .with("commit", commit.map(|it| &it.id))
        .with("dirty", commit.map(|it| it.is_dirty()))
        .with("diff", commit.map(|it| &it.diff))
        .with("settings", description.map(|it| it.toml))
}

/// The binary of each player, with the players' notes and the compiler's progress on stderr.
pub(super) fn engines(players: &[Player], options: &BuildOptions) -> Result<Vec<PathBuf>> {
    for player in players {
        let Some(description) = player.description() else { continue };
        source::announce(description.snapshot);
        description.notes.iter().for_each(|line| note!("note: {}: {line}", player.name()));
    }
    let mut progress = None;
    let mut update = |done: usize, total: usize| {
        let start = || {
            note!("Compiling {total} engine{}", if total == 1 { "" } else { "s" });
            Progress::new("engines", total as u64)
        };
        progress.get_or_insert_with(start).update(done as u64, "");
    };
    Ok(player::build_all_reporting(players, options, &mut update)?)
}

/// No copy may overwrite a different one: a namesake gets a hash, and a special build says so.
fn copy_names(
    players: &[Player],
    binaries: &[PathBuf],
    options: &BuildOptions,
) -> impl Iterator<Item = String> {
    let marks = [(options.live, "-live"), (options.stats, "-stats")];
    let marks: String = marks.iter().filter(|(is_on, _)| *is_on).map(|(_, mark)| *mark).collect();
    let hash = |player: &Player| player.description().expect("executables are refused").hash;
    let plain = move |player: &Player| forge::binary_name(player.name(), hash(player));
    players.iter().zip(binaries).map(move |(player, binary)| {
        let others = players.iter().zip(binaries).filter(|(_, other)| *other != binary);
        let namesakes: Vec<_> = others.filter(|(other, _)| plain(other) == plain(player)).collect();
        let distinction = if namesakes.iter().any(|(other, _)| hash(other) == hash(player)) {
            // The forge names a binary's folder by all that went into it.
            format!("-{}", binary.parent().and_then(Path::file_name).unwrap_or_default().display())
        } else if namesakes.is_empty() {
            String::new()
        } else {
            format!("-{}", hash(player))
        };
        forge::binary_name(&format!("{}{distinction}{marks}", player.name()), hash(player))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use darkswitch::personality::Settings;

    fn names(texts: &[&str], options: &BuildOptions) -> Vec<String> {
        let player = |text: &&str| Player::from_settings(Settings::from_text(text).unwrap());
        let binaries: Vec<_> = (0..texts.len()).map(|id| format!("{id}/engine").into()).collect();
        let players: Vec<_> = texts.iter().map(player).collect();
        copy_names(&players, &binaries, options).map(|name| name.replace(".exe", "")).collect()
    }

    #[test]
    fn namesakes_and_special_builds_get_files_of_their_own() {
        let plain = BuildOptions::default();
        for texts in [["[tt]", "[killers]"], ["[tt]", "[tt]"]] {
            let names = names(&texts, &plain);
            assert_ne!(names[0], names[1]);
        }
        assert_eq!(names(&["[tt]"], &plain), ["darkswitch-custom"]);
        let special = BuildOptions { live: true, stats: true, ..plain };
        assert_eq!(names(&["[tt]"], &special), ["darkswitch-custom-live-stats"]);
    }
}
