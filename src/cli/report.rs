//! `darkswitch report`.

use std::fs;
use std::path::Path;

use super::args::Format;
use super::r#match::{ALPHA, BETA, SPRT_MODEL, sprt};
use super::{Args, Command, Failure, Flag, MANY, Result, note, out};
use crate::lab::report::{self, Choices};

pub static COMMAND: Command = Command {
    name: "report",
    summary: "Print the statistics of finished or partial runs",
    operands: "DIR_OR_PGN...",
    operand_count: 1..=MANY,
    details: "Merges run folders, the shards of a run, and PGN files from any runner. A run may still be\n\
              in progress. Results are seen from its first player, or from White in a PGN's first game.",
    flags: &[
        Flag::value("html", "FILE", "Also write one self-contained page with plots"),
        Flag::value("first", "NAME", "See the results from this player's side"),
        Flag::value("sprt", "ELO0,ELO1", "Apply this test to the games, in their order"),
        SPRT_MODEL,
        ALPHA,
        BETA,
        Flag::MARKDOWN,
        Flag::JSON,
    ],
    examples: &[
        "darkswitch report runs/null-move --html null-move.html",
        "darkswitch report runs/shard-1 runs/shard-2 --json",
        "darkswitch report fastchess.pgn --first dev --sprt 0,5",
    ],
    run,
};

fn run(args: &Args) -> Result {
    let format = args.format()?;
    let choices = Choices { first: args.text("first").map(String::from), sprt: sprt(args)? };
    if let Some(file) = args.path("html").filter(|file| is_input(file)) {
        return Err(Failure::usage(format!(
            "--html {}: name the page to write, such as report.html",
            file.display()
        )));
    }
    let paths: Vec<&Path> = args.operands().iter().map(Path::new).collect();
    let tally = report::read(&paths, &choices)?;
    match format {
        Format::Json => out!("{:#}", report::json(&tally)),
        Format::Tables(markup) => out!("{}", report::render(&tally, markup)),
    }
    if let Some(file) = args.path("html") {
        fs::write(file, report::page(&tally))
            .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
        note!("Wrote {}", file.display());
    }
    Ok(())
}

/// `report --html a.pgn b.pgn` must not overwrite games.
fn is_input(file: &Path) -> bool {
    file.extension()
        .is_some_and(|end| ["pgn", "toml"].iter().any(|it| end.eq_ignore_ascii_case(it)))
}
