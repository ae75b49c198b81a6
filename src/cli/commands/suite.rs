//! `darkswitch suite`.

use std::path::Path;
use std::time::Duration;

use crate::cli::driver::{
    self, Args, Command, Context, Experiment, FORMS, Failure, Flag, JOBS, Jobs, LOG, MANY, OUT,
    Output, Result, Session, SourceUse, number,
};
use crate::cli::flags::{self, DEPTH, MOVETIME, NODES, OPTION};
use crate::cli::player_flags;
use crate::lab::experiments::suite::{Listing, Results, Suite, SuitePlan};
use crate::lab::output::note;
use crate::lab::store::{Folder, Identity, Kind};

const A_WEEK_IN_SECONDS: u64 = 7 * 24 * 3600;

pub const SKIP_BAD_LINES: Flag<()> =
    Flag::switch("skip-bad-lines", "Leave out the suite's lines that cannot be read");
const FIRST: Flag<usize> = Flag::new("first", "N", "Take only the first N positions", |text| {
    number(text, 1..=u32::MAX as usize)
});
const TIMEOUT: Flag<Duration> =
    Flag::new("timeout", "SECONDS", "Give up on a search that overruns by this long", |text| {
        number(text, 1..=A_WEEK_IN_SECONDS).map(Duration::from_secs)
    })
    .default("600");
const POSITIONS: Flag<()> =
    Flag::switch("positions", "List every position with each player's move");
const DIFFERENCES: Flag<usize> = Flag::new(
    "differences",
    "N",
    "List the N positions on which two players differ most",
    |text| number(text, 1..=1_000_000),
);

pub const COMMAND: Command = Command {
    name: "suite",
    summary: "Solve a test suite",
    operands: "PLAYER... FILE.epd",
    operand_count: 2..=MANY,
    details: "Understands `bm`, `am`, `dm`, `bm #N` and the points of the Strategic Test Suite. Each position\n\
              is searched by a cleared engine until the first limit is reached; with no limit, for a second.\n\
              With two players, positions need no answer: those on which they differ most are listed.",
    flags: &[
        &DEPTH,
        &NODES,
        &MOVETIME.default("1000"),
        &FIRST,
        &JOBS,
        &OPTION,
        &TIMEOUT,
        &POSITIONS,
        &DIFFERENCES,
        &SKIP_BAD_LINES,
        &OUT.help("Keep the searches here, so that the same command resumes"),
        &LOG,
        &FORMS,
    ],
    examples: &[
        "darkswitch suite darkthought wac.epd --depth 8",
        "darkswitch suite donninger donninger+deep_search.enabled=false zugzwang.epd --nodes 1000000 --positions",
        "darkswitch suite flagship flagship+null_move.enabled=false openings.epd --depth 10 --out runs/null",
    ],
    source: SourceUse::Players,
    run,
};

/// Reads a suite for a command that declares [`SKIP_BAD_LINES`], and warns of each line left out.
pub fn read(args: &Args, path: &Path, needs_answers: bool) -> Result<Suite> {
    let suite = Suite::read(path, needs_answers, args.has(SKIP_BAD_LINES))?;
    suite.skipped.iter().for_each(|fault| note!("warning: skipped {fault}"));
    Ok(suite)
}

/// Only with `--out` does a suite keep a folder.
fn run(args: &Args, context: &mut Context) -> Result<Output> {
    if args.has(OUT) || context.resumed.is_some() {
        return driver::run::<Solving>(args, context);
    }
    driver::plan::<Solving>(args, context)?.solve(None, Jobs::read(args, context)?)
}

struct Solving {
    plan: SuitePlan,
    listing: Listing,
}

impl Solving {
    fn solve(&self, folder: Option<&Folder>, jobs: Jobs) -> Result<Output> {
        let solutions = self.plan.solve(folder, jobs.count())?;
        let results = Results::new(&self.plan, &self.listing, &solutions);
        let failed = solutions.iter().find(|solutions| solutions.summary.failures > 0);
        let failure = failed.map(|failed| {
            format!("{} failed on {} of the positions", failed.name, failed.summary.failures)
        });
        Ok(Output::new(results.document(), results.json()).failing(failure))
    }
}

impl Experiment for Solving {
    const KIND: Kind = Kind::SUITE;

    fn plan(args: &Args, context: &mut Context) -> Result<Self> {
        let (file, names) = args.operands.split_last().expect("there are at least two operands");
        if let Some(misplaced) =
            names.iter().find(|name| name.to_ascii_lowercase().ends_with(".epd"))
        {
            return Err(Failure::usage(format!(
                "`{misplaced}` is not a player; name one EPD file, after the players"
            )));
        } else if args.has(DIFFERENCES) && names.len() != 2 {
            return Err(Failure::usage("--differences needs exactly two players"));
        }
        let go = flags::go(args)?;
        let first = args.get(FIRST)?.unwrap_or(usize::MAX);
        let timeout = args.value(TIMEOUT)?;
        let differences = args.get(DIFFERENCES)?;
        let players = context.players(names)?;
        let Suite { problems, skipped } = read(args, &context.input(file), players.len() != 2)?;
        let binaries = context.build_players()?;
        let entrant = |(player, binary)| player_flags::entrant(args, context, player, binary);
        let entrants = players.iter().zip(binaries).map(entrant).collect::<Result<_>>()?;
        let listing = Listing {
            file: file.clone(),
            players: names.to_vec(),
            skipped,
            has_positions: args.has(POSITIONS),
            differences,
        };
        Ok(Self { plan: SuitePlan { entrants, problems, first, go, timeout }.checked()?, listing })
    }

    fn identity(&self) -> Result<Option<Identity>> {
        Ok(Some(self.plan.identity()?))
    }

    fn folder_name(&self) -> Result<String> {
        Ok(format!("suite-{}", self.plan.identity()?.short_hash()))
    }

    fn adopt(&mut self, stored: &Identity, _: &Path) -> Result {
        for (number, entrant) in (1..).zip(&mut self.plan.entrants) {
            entrant.forget_files_unknown_to(stored, number);
        }
        Ok(())
    }

    fn work(self, session: &Session) -> Result<Output> {
        self.solve(Some(&session.folder), session.jobs)
    }
}
