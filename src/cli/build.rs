//! `darkswitch build`.

use std::path::{Path, PathBuf};

use darkswitch::forge;
use darkswitch::personality::Settings;

use super::{Args, Command, Flag, MANY, Progress, Result, note, out, show};
use crate::lab::json::Json;
use crate::lab::player::{self, BuildOptions, Player};

pub static COMMAND: Command = Command {
    name: "build",
    summary: "Compile personalities and print each binary's path",
    operands: "PLAYER...",
    operand_count: 1..=MANY,
    details: "Binaries are cached in $DARKSWITCH_CACHE, or else in ~/.cache/darkswitch, where old ones\n\
              expire. Use --out for a copy to keep, such as one for a chess GUI.",
    flags: &[
        Flag::value("out", "DIR", "Copy the binaries into this folder"),
        Flag::value("cpu", "CPU", "A target-cpu of rustc, such as x86-64-v3 (default: native)"),
        Flag::switch("live", "Build the live twin, whose keys are UCI options"),
        Flag::JSON,
    ],
    examples: &[
        "darkswitch build darkthought+null_move.reduction=3",
        "darkswitch build bernstein mine.toml --out engines --cpu x86-64-v3",
    ],
    run,
};

fn run(args: &Args) -> Result {
    let personalities = args.operands().iter().map(|text| Player::personality(text));
    let personalities = personalities.collect::<std::result::Result<Vec<_>, _>>()?;
    let players: Vec<_> = personalities.iter().cloned().map(Player::from_settings).collect();
    let cpu = args.text("cpu").map(str::to_owned);
    let options = BuildOptions { cpu, live: args.has("live"), stats: false };
    let mut binaries = engines(&players, &options)?;
    if let Some(folder) = args.path("out") {
        for (settings, binary) in personalities.iter().zip(&mut binaries) {
            let copy = destination(folder, settings, &personalities, options.live);
            forge::install(binary, &copy)?;
            *binary = copy;
        }
    }
    if args.has("json") {
        let rows = personalities.iter().zip(&binaries).map(|(settings, binary)| {
            show::identity(Json::object(), settings).with("path", binary.display().to_string())
        });
        out!("{:#}", Json::document(1).with("binaries", Json::array(rows)));
    } else {
        binaries.iter().for_each(|binary| out!("{}", binary.display()));
    }
    Ok(())
}

/// The binary of each player, with the players' notes and the compiler's progress on stderr.
pub(super) fn engines(players: &[Player], options: &BuildOptions) -> Result<Vec<PathBuf>> {
    players.iter().filter_map(Player::settings).for_each(show::notes);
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

/// No binary may overwrite a different one: a namesake gets its hash, and a live twin says so.
fn destination(folder: &Path, settings: &Settings, all: &[Settings], live: bool) -> PathBuf {
    let mut name = settings.name().to_owned();
    let clashes = |other: &Settings| {
        forge::file_name(other) == forge::file_name(settings) && other.hash() != settings.hash()
    };
    if all.iter().any(clashes) {
        name = format!("{name}-{}", settings.hash());
    }
    if live {
        name += "-live";
    }
    folder.join(forge::file_name(&settings.clone().named(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_and_live_twins_get_files_of_their_own() {
        let all = ["[tt]", "[killers]"].map(|text| Settings::from_text(text).unwrap());
        let path = |index: usize, all: &[Settings], live| {
            destination(Path::new("out"), &all[index], all, live).with_extension("")
        };
        assert_ne!(path(0, &all, false), path(1, &all, false));
        assert_eq!(path(0, &all[..1], false), Path::new("out/darkswitch-custom"));
        assert_eq!(path(0, &all[..1], true), Path::new("out/darkswitch-custom-live"));
    }
}
