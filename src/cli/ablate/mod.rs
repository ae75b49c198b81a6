//! `darkswitch ablate`.

mod choice;
mod folders;
mod measure;
mod request;

pub(super) use choice::{CHANGES, ONLY, VARY, axes, chosen_variants, filtered};

use std::fs;

use super::args::Format;
use super::r#match::{BOOK, MOVETIME, NODES, OPTION, SEED, TC};
use super::suite::SKIP_BAD_LINES;
use super::{Args, Command, Flag, MANY, Result, out};
use crate::lab::experiments::ablation::findings::Findings;
use crate::lab::experiments::ablation::{json, page, plot, text};
use crate::lab::store::cannot;
use request::Request;

pub static COMMAND: Command = Command {
    name: "ablate",
    summary: "Change each switch in turn and measure the effect",
    operands: "PLAYER [DIR...]",
    operand_count: 1..=MANY,
    details: "Compiles a variant for each change, and compares its nodes, time, speed and size with the\n\
              base's at a fixed depth. With --games each variant also plays the base, at 20000 nodes a move\n\
              unless --tc, --movetime or --nodes says otherwise. The same command resumes, and one that\n\
              asks for more variants, rounds or games reuses all that is measured, in its own folder or in\n\
              any DIR. So after every --shard has run, the command without --shard prints the whole table.",
    flags: &[
        ONLY,
        CHANGES,
        VARY,
        Flag::value("suite", "FILE.epd", "Search and solve this suite, not the bench positions"),
        Flag::value("first", "N", "Take only the suite's first N positions"),
        SKIP_BAD_LINES,
        Flag::value("depth", "PLIES", "Search to this depth (default: what 4 million nodes reach)"),
        Flag::value("rounds", "N", "Time each variant N times (default: 1, or 2 if it stands out)"),
        Flag::value("cap", "N", "Give a variant up at N times the base's nodes (default: 6)"),
        Flag::value("games", "N", "Games of each variant against the base"),
        TC,
        MOVETIME,
        NODES,
        BOOK,
        SEED,
        OPTION,
        Flag::value("jobs", "N", "Searches or games at once (default: one per processor)"),
        Flag::value("out", "DIR", "Keep timings and games here (default: runs/ablate-PLAYER)"),
        Flag::value("shard", "I/N", "Measure only part I of N of the variants"),
        Flag::value("cpu", "CPU", "A target-cpu of rustc, such as x86-64-v3 (default: native)"),
        Flag::switch("dry-run", "List the variants and say how long they take from nothing"),
        Flag::value("html", "FILE", "Also write a page with plots"),
        Flag::value("svg", "FILE", "Also write the sorted plot"),
        Flag::MARKDOWN,
        Flag::JSON,
    ],
    examples: &[
        "darkswitch ablate darkthought --html ablation.html",
        "darkswitch ablate darkthought --changes off --games 200 --tc 2+0.02",
        "darkswitch ablate darkthought --only tt,null_move --suite wac.epd --depth 6",
        "darkswitch ablate darkthought --vary null_move.reduction=1,2,3 --vary futility.enabled=true,false",
        "darkswitch ablate flagship --changes off --games 1000 --shard 1/8",
    ],
    run,
};

type Render = fn(&Findings) -> String;

/// The flags that name a file to write, and what goes into it.
const FILES: [(&str, Render); 2] = [("html", page::page), ("svg", plot::sorted)];

fn run(args: &Args) -> Result {
    let format = args.format()?;
    for path in FILES.iter().filter_map(|(flag, _)| args.path(flag)) {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let is_made = |folder| args.path("out") == Some(folder) || folder.is_dir();
        if path.is_dir() || !folder.is_none_or(is_made) {
            return Err(format!(
                "cannot write {}: it is no file in a folder that exists",
                path.display()
            )
            .into());
        }
    }
    let request = Request::read(args)?;
    if args.has("dry-run") {
        let labels = request.variants.iter().map(|variant| variant.label());
        let seconds = measure::dry_run(&request);
        if format == Format::Json {
            out!("{:#}", json::dry_run(labels, seconds));
        } else {
            labels.for_each(|label| out!("{label}"));
        }
        return Ok(());
    }
    let findings = measure::findings(args, request)?;
    match format {
        Format::Json => out!("{:#}", json::document(&findings)),
        Format::Tables(markup) => out!("{}", text::render(&findings, markup)),
    }
    for (flag, render) in FILES {
        if let Some(path) = args.path(flag) {
            fs::write(path, render(&findings)).map_err(cannot("write", path))?;
        }
    }
    Ok(())
}
