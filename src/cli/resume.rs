//! `darkswitch resume`.

use std::path::Path;
use std::process::Command as Process;

use super::{Args, Command, Failure, Flag, MANY, Result, note, origin};
use crate::lab::games::process::interrupt;
use crate::lab::store::origin::Origin;
use crate::lab::store::{Kind, cannot};

pub static COMMAND: Command = Command {
    name: "resume",
    summary: "Go on with runs, using the engines that they began with",
    operands: "DIR...",
    operand_count: 1..=MANY,
    details: "A run's folder keeps its command, its engines or their source, and its book, so later edits do\n\
              not disturb it. Several runs go on one after another.",
    flags: &[
        Flag::value(
            "games",
            "N",
            "Play up to this many games, instead of the number first asked for",
        ),
        Flag::value("jobs", "N", "Games played at once (default: as the run began)"),
        Flag::MARKDOWN,
        Flag::JSON,
    ],
    examples: &["darkswitch resume runs/night", "darkswitch resume runs/* --jobs 8"],
    run,
};

fn run(args: &Args) -> Result {
    match args.operands() {
        [folder] => resume(args, Path::new(folder)),
        _ if args.has("json") => {
            Err(Failure::usage("--json prints one document, so name one folder"))
        }
        folders => resume_each(args, folders),
    }
}

fn resume(args: &Args, folder: &Path) -> Result {
    let name = folder.display();
    let kind = Kind::of(folder).ok_or(format!("{name} is not a run folder"))?;
    let origin = Origin::read(folder)?.ok_or(format!(
        "{name} has no record of its command; run the `darkswitch {}` that began it again",
        kind.command()
    ))?;
    let folder = std::path::absolute(folder).map_err(cannot("find", folder))?;
    note!("Resuming {}", origin.command_line());
    // Executables and options may be named from there. If it is gone, nothing else needs it.
    drop(std::env::set_current_dir(&origin.directory));
    let words = origin.restore(&folder)?;
    origin::set_resuming();
    let command = super::find(kind.command())?;
    let mut resumed = Args::parse(command, &words[1..])?;
    // The shard of an ablation is a folder within the one that `--out` names.
    let is_within = kind == Kind::Ablation && resumed.has("shard");
    resumed
        .set("out", &folder.parent().filter(|_| is_within).unwrap_or(&folder).to_string_lossy())?;
    for flag in COMMAND.flags {
        args.text(flag.name).map_or(Ok(()), |value| resumed.set(flag.name, value))?;
    }
    (command.run)(&resumed)
}

/// Each run needs a program of its own, since a program has one source.
fn resume_each(args: &Args, folders: &[String]) -> Result {
    let program =
        std::env::current_exe().map_err(|error| format!("cannot find darkswitch: {error}"))?;
    let mut failed = Vec::new();
    interrupt::catch();
    for folder in folders.iter().take_while(|_| !interrupt::requested()) {
        let mut child = Process::new(&program);
        child.arg("resume").args(args.flag_words(&[])).args(["--", folder]);
        if !child.status().map_err(cannot("run", &program))?.success() {
            failed.push(folder.as_str());
        }
    }
    match &failed[..] {
        _ if interrupt::requested() => Err(interrupt::MESSAGE.into()),
        [] => Ok(()),
        _ => Err(format!("these did not finish: {}", failed.join(", ")).into()),
    }
}
