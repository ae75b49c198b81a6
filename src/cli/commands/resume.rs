//! `darkswitch resume`.

use std::path::{Path, PathBuf};

use crate::cli::driver::{
    Args, Command, Context, FORMS, Failure, Flag, JOBS, JSON, LOG, MANY, Output, Result, Role,
    SourceUse,
};
use crate::cli::flags::LIMIT_KEYS;
use crate::lab::games::process::interrupt;
use crate::lab::output::note;
use crate::lab::store::origin::Origin;
use crate::lab::store::{Kind, cannot};

/// Flags that each say when a run is over, so that any of them replaces the others.
const GOALS: [&str; 3] = ["games", "positions", "error"];

pub const COMMAND: Command = Command {
    name: "resume",
    summary: "Go on with runs, using the engines that they began with",
    operands: "DIR...",
    operand_count: 1..=MANY,
    details: "A run's folder keeps its command, its engines or their source, and its book, so later edits do\n\
              not disturb it. A flag that makes a run longer replaces the one first given, and is kept for\n\
              the next time. Several runs go on one after another.",
    flags: &[
        &Flag::text("games", "N", "Play up to this many games"),
        &Flag::text("positions", "N", "selfplay: go on to this many positions"),
        &Flag::text("error", "ELO", "survey: go on until each row is known this well"),
        &Flag::text("first", "N", "suite, ablate: take the suite's first N positions"),
        &Flag::text("rounds", "N", "ablate: time each variant this often; cycle: go on to round N"),
        &Flag::text("epochs", "N", "tune weights, train: pass over the data this often"),
        &Flag::text("nodes", "N,...", "survey: add these limits"),
        &Flag::text("depth", "PLIES,...", "survey: add these depths"),
        &Flag::text("movetime", "MS,...", "survey: add these times for a move"),
        &Flag::text("tc", "CLOCK,...", "survey: add these clocks"),
        &LOG,
        &JOBS.help("Work on N things at once (default: as the run began)"),
        &FORMS,
    ],
    examples: &["darkswitch resume runs/night", "darkswitch resume runs/* --jobs 8"],
    source: SourceUse::None,
    run,
};

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    // Each run goes on in the directory where it began.
    let absolute = |name: &String| std::path::absolute(name).map_err(cannot("find", name.as_ref()));
    let folders =
        args.operands.iter().map(absolute).collect::<std::result::Result<Vec<PathBuf>, _>>()?;
    if let [folder] = &folders[..] {
        return resume(args, context, folder, &args.operands[0]);
    } else if args.has(JSON) {
        return Err(Failure::usage("--json prints one document, so name one folder"));
    }
    let mut failed = Vec::new();
    for (folder, name) in folders.iter().zip(&args.operands) {
        if let Err(failure) =
            resume(args, context, folder, name).and_then(|output| output.show(args, &[]))
        {
            if interrupt::requested() {
                return Err(failure);
            }
            note!("error: {}", failure.message());
            failed.push(name.as_str());
        }
    }
    let failure = format!("these did not finish: {}", failed.join(", "));
    Ok(Output::default().failing((!failed.is_empty()).then_some(failure)))
}

fn resume(args: &Args, outer: &Context, folder: &Path, name: &str) -> Result<Output> {
    let kind = Kind::of(folder).ok_or(format!("{name} is not a run folder"))?;
    let origin = Origin::read(folder)?.ok_or(format!(
        "{name} has no record of its command; run the `darkswitch {}` that began it again",
        kind.command
    ))?;
    let command = super::find(kind.command)?;
    let extension = args.keeping(|flag| flag.role == Role::Plan);
    if let Some(limit) = LIMIT_KEYS.iter().find(|key| args.is_given(key) && kind != Kind::SURVEY) {
        return Err(Failure::usage(format!(
            "--{limit} adds a limit to a survey, and {name} is none"
        )));
    }
    let has_goal = GOALS.iter().any(|goal| extension.is_given(goal));
    let is_replaced = |name| extension.is_given(name) || has_goal && GOALS.contains(&name);
    let unchanged =
        Args::parse(command, &origin.words[1..])?.keeping(|flag| !is_replaced(flag.name));
    let flags = [unchanged.flag_words(), extension.flag_words()].concat();
    let resumed = Args::parse(command, &[flags, vec!["--".into()], unchanged.operands].concat())?;
    let mut context = Context::resuming(folder, &origin, args.get(JOBS)?)?;
    context.log.clone_from(&outer.log);
    note!("Resuming {}", origin.command_line());
    // Executables and options may be named from there. If it is gone, nothing else needs it.
    drop(std::env::set_current_dir(&origin.directory));
    (command.run)(&resumed, &mut context)
}
