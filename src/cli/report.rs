//! `darkswitch report`.

use std::fs;
use std::path::Path;

use super::args::Format;
use super::r#match::{ALPHA, BETA, SPRT_MODEL, sprt};
use super::{Args, Command, Failure, Flag, MANY, Result, note, out, survey};
use crate::lab::experiments::report::{self, Choices};
use crate::lab::{self, output::json::Json};

pub static COMMAND: Command = Command {
    name: "report",
    summary: "Print the statistics of finished or partial runs",
    operands: "DIR_OR_PGN...",
    operand_count: 1..=MANY,
    details: "Reads run folders, finished or not, and PGN files from any runner. Games that were played under\n\
              the same conditions are merged, and each set of conditions gets a result of its own. A result\n\
              is seen from a run's first player, or from White in a PGN's first game.",
    flags: &[
        Flag::value("html", "FILE", "Also write one self-contained page with plots"),
        survey::SVG,
        Flag::value("first", "NAME", "See the results from this player's side"),
        Flag::switch("pool", "Merge the games even if their conditions differ"),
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
    let first = args.text("first").map(String::from);
    let choices = Choices { first, sprt: sprt(args)?, pool: args.has("pool") };
    if let Some(file) = args.path("html").filter(|file| is_input(file)) {
        return Err(Failure::usage(format!(
            "--html {}: name the page to write, such as report.html",
            file.display()
        )));
    }
    let paths: Vec<&Path> = args.operands().iter().map(Path::new).collect();
    let report = report::read(&paths, &choices)?;
    // The parts of one survey give the same document and page as the whole would.
    let only_survey =
        report.surveys.first().filter(|_| report.surveys.len() + 2 * report.results.len() == 1);
    if args.has("svg") && only_survey.is_none() {
        return Err(Failure::usage("--svg draws one survey; name its folder or its shards alone"));
    }
    match format {
        Format::Json => {
            let surveys = || Json::array(report.surveys.iter().map(lab::experiments::survey::json));
            let whole = || report.json().with("surveys", surveys());
            out!("{:#}", only_survey.map_or_else(whole, lab::experiments::survey::json));
        }
        Format::Tables(markup) => out!("{}", report.render(markup)),
    }
    if let Some(findings) = only_survey {
        survey::write_pages(args, findings)?;
    } else if let Some(file) = args.path("html") {
        fs::write(file, report.page())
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
