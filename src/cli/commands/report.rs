//! `darkswitch report`.

use std::path::Path;

use crate::cli::driver::{
    Args, Command, Context, FORMS, Failure, Flag, HTML, MANY, Output, Result, SVG, SourceUse,
};
use crate::cli::flags::{self, SPRT, SPRT_TERMS};
use crate::lab::experiments::progression::Road;
use crate::lab::experiments::report::{self, Choices};
use crate::lab::experiments::survey::SurveyReport;
use crate::lab::output::Json;

const FIRST: Flag<String> = Flag::text("first", "NAME", "See the results from this player's side");
const POOL: Flag<()> = Flag::switch("pool", "Merge the games even if their conditions differ");

pub const COMMAND: Command = Command {
    name: "report",
    summary: "Print the statistics of finished or partial runs",
    operands: "DIR_OR_PGN...",
    operand_count: 1..=MANY,
    details: "Reads run folders, finished or not, and PGN files from any runner. Games that were played under\n\
              the same conditions are merged, and each set of conditions gets a result of its own. A result\n\
              is seen from a run's first player, or from White in a PGN's first game.",
    flags: &[
        &HTML,
        &SVG.help("Also write a survey's sorted plot"),
        &FIRST,
        &POOL,
        &SPRT.help("Apply this test to the games, in their order"),
        &SPRT_TERMS,
        &FORMS,
    ],
    examples: &[
        "darkswitch report runs/null-move --html null-move.html",
        "darkswitch report runs/shard-1 runs/shard-2 --json",
        "darkswitch report fastchess.pgn --first dev --sprt 0,5",
    ],
    source: SourceUse::None,
    run,
};

fn run(args: &Args, _: &mut Context) -> Result<Output> {
    let choices =
        Choices { first: args.get(FIRST)?, sprt: flags::sprt(args)?, pool: args.has(POOL) };
    let output = output(&Vec::from_iter(args.operands.iter().map(Path::new)), &choices)?;
    if args.has(SVG) && output.plot.is_none() {
        return Err(Failure::usage(
            "--svg draws one survey or progression; name its folder or its shards alone",
        ));
    }
    Ok(output)
}

pub fn output(paths: &[&Path], choices: &Choices) -> Result<Output> {
    let report = report::read(paths, choices)?;
    let surveys = SurveyReport::read_each(&report.surveys)?;
    let roads = report.progressions.iter().map(|folder| Road::read(folder));
    let roads = roads.collect::<std::result::Result<Vec<_>, _>>()?;
    let others = surveys.iter().map(SurveyReport::document).chain(roads.iter().map(Road::document));
    let document = report.document(others.collect());
    Ok(match (&report.results[..], &surveys[..], &roads[..]) {
        // The parts of one survey give the same JSON and plot as the whole would.
        ([], [only], []) => Output::new(document, only.json()).with_plot(only.plot()),
        ([], [], [only]) => Output::new(document, only.json()).with_plot(only.plot()),
        _ => {
            let json =
                report.json().with("surveys", Json::array(surveys.iter().map(SurveyReport::json)));
            Output::new(
                document,
                json.with("progressions", Json::array(roads.iter().map(Road::json))),
            )
        }
    })
}
