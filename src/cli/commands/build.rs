//! `darkswitch build`.

use std::path::{Path, PathBuf};

use darkswitch::forge::{self, Forge, Snapshot};

use crate::cli::driver::{Args, Command, Context, Flag, JSON, MANY, Output, Result, SourceUse};
use crate::cli::flags::{self, CPU};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::output::{Document, Json};
use crate::lab::store::{FileKind, OutputFile};
use crate::lab::study::explain;

const OUT: Flag<PathBuf> = Flag::path("out", "DIR", "Copy the binaries into this folder");
const LIVE: Flag<()> = Flag::switch("live", "Build the live twin, whose keys are UCI options");
const STATS: Flag<()> =
    Flag::switch("stats", "Build engines whose `bench` counts how often each heuristic applies");
const KIT: Flag<PathBuf> = Flag::path(
    "kit",
    "DIR",
    "Put the engines and their twins where a darkswitch in this folder needs no Rust for them",
)
.excludes(&["out", "live", "stats"]);

pub const COMMAND: Command = Command {
    name: "build",
    summary: "Compile personalities and print each binary's path",
    operands: "PLAYER...",
    operand_count: 1..=MANY,
    details: "Binaries are cached in $DARKSWITCH_CACHE, or else in ~/.cache/darkswitch, where old ones\n\
              expire. Use --out for a copy to keep, such as one for a chess GUI.",
    flags: &[&OUT, &CPU, &LIVE, &STATS, &KIT, &JSON],
    examples: &[
        "darkswitch build darkthought+null_move.reduction=3",
        "darkswitch build bernstein mine.toml --out engines --cpu x86-64-v3",
    ],
    source: SourceUse::Players,
    run,
};

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let players = context.players(&args.operands)?;
    let options = BuildOptions {
        live: args.has(LIVE),
        stats: args.has(STATS),
        ..flags::build_options(args)?
    };
    if let Some(executable) = players.iter().find(|player| player.description().is_none()) {
        let name = executable.name();
        return Err(format!("{name} is an executable; give a shipped name or a .toml file").into());
    }
    let cached = context.build(&players, &options)?;
    let mut binaries = cached.clone();
    if let Some(folder) = args.get(OUT)? {
        binaries = copy_names(&players, &cached, &options).map(|name| folder.join(name)).collect();
        for copy in &binaries {
            OutputFile::claim(copy, FileKind::Engine, Some(&folder))?;
        }
        cached.iter().zip(&binaries).try_for_each(|(binary, copy)| forge::install(binary, copy))?;
    }
    if let Some(folder) = args.get(KIT)? {
        binaries = fill_kit(&folder, &players, &options, context)?;
    }
    let paths = Vec::from_iter(binaries.iter().map(|binary| binary.display().to_string()));
    let rows = players.iter().zip(&paths).map(|(player, path)| identity(player).with("path", path));
    let json = Json::document(1).with("binaries", Json::array(rows));
    Ok(Output::new(Document::of_text(paths.join("\n")), json))
}

/// Stocks each player's engine, the twin that `survey` needs, and the one that `explain` needs.
/// Returns the engines' paths.
fn fill_kit(
    folder: &Path,
    players: &[Player],
    options: &BuildOptions,
    context: &Context,
) -> Result<Vec<PathBuf>> {
    let forge = Forge::new(context.snapshot.checkout(), options.cpu.as_deref())?;
    let stock =
        |subfolder: &str, players: &[Player], options: BuildOptions| -> Result<Vec<PathBuf>> {
            let cached = context.build(players, &options)?;
            let cpu = forge::safe_name(options.cpu.as_deref().unwrap_or("native"));
            let names = copy_names(players, &cached, &options);
            let paths = Vec::from_iter(names.map(|name| format!("{subfolder}/{cpu}/{name}")));
            let copies = Vec::from_iter(paths.iter().map(|path| folder.join(path)));
            for copy in &copies {
                OutputFile::claim(copy, FileKind::Engine, copy.parent())?;
            }
            forge.stock(folder, &Vec::from_iter(cached.into_iter().zip(paths)))?;
            Ok(copies)
        };
    let live = BuildOptions { live: true, ..options.clone() };
    let traced = Vec::from_iter(players.iter().map(explain::twin));
    stock("twins", players, live.clone())?;
    stock("twins", &traced, BuildOptions { trace: true, ..live })?;
    stock("engines", players, options.clone())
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
        let distinction = if options.trace
            || namesakes.iter().any(|(other, _)| hash(other) == hash(player))
        {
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
    use crate::lab::games::player::BasePlayer;
    use darkswitch::personality::Settings;

    fn names(texts: &[&str], options: &BuildOptions) -> Vec<String> {
        let snapshot = &*Box::leak(Box::new(Snapshot::embedded()));
        let player = |text: &&str| {
            BasePlayer { settings: Settings::from_text(text).unwrap(), snapshot }.player()
        };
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
