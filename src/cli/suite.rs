//! `darkswitch suite`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use darkswitch::chess::Depth;

use super::args::Format;
use super::{
    Args, Command, Failure, Flag, MANY, Progress, Result, build, r#match, note, origin, out,
};
use crate::lab::experiments::suite::differences::{self, Difference};
use crate::lab::experiments::suite::{Conditions, Entry, Problem, Suite, SuiteRun, render};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::games::pool::Entrant;
use crate::lab::games::process::Go;
use crate::lab::games::referee::Limits;
use crate::lab::output::json::Json;
use crate::lab::output::table::{Markup, printable};

const DEFAULT_DIFFERENCES: usize = 10;
const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);
const DEFAULT_TIMEOUT_SECONDS: u64 = 600;
const A_WEEK_IN_SECONDS: u64 = 7 * 24 * 3600;

pub const SKIP_BAD_LINES: Flag =
    Flag::switch("skip-bad-lines", "Leave out the suite's lines that cannot be read");

pub static COMMAND: Command = Command {
    name: "suite",
    summary: "Solve a test suite",
    operands: "PLAYER... FILE.epd",
    operand_count: 2..=MANY,
    details: "Understands `bm`, `am`, `dm`, `bm #N` and the points of the Strategic Test Suite. Each position\n\
              is searched by a cleared engine until the first limit is reached; with no limit, for a second.\n\
              With two players, positions need no answer: those on which they differ most are listed.",
    flags: &[
        Flag::value("depth", "PLIES", "Search to this depth"),
        Flag::value("nodes", "N", "Search this many nodes"),
        Flag::value("movetime", "MS", "Search for this many milliseconds"),
        Flag::value("first", "N", "Take only the first N positions"),
        Flag::value("jobs", "N", "Positions searched at once (default: one per processor)"),
        r#match::OPTION,
        Flag::value(
            "timeout",
            "SECONDS",
            "Give up on a search that overruns by this long (default: 600)",
        ),
        Flag::switch("positions", "List every position with each player's move"),
        Flag::value("differences", "N", "List the N positions on which two players differ most"),
        SKIP_BAD_LINES,
        Flag::value("out", "DIR", "Keep the searches here, so that the same command resumes"),
        Flag::MARKDOWN,
        Flag::JSON,
    ],
    examples: &[
        "darkswitch suite darkthought wac.epd --depth 8",
        "darkswitch suite donninger donninger+deep_search.enabled=false zugzwang.epd --nodes 1000000 --positions",
        "darkswitch suite flagship flagship+null_move.enabled=false openings.epd --depth 10 --out runs/null",
    ],
    run,
};

/// Reads a suite for a command that declares [`SKIP_BAD_LINES`], and warns of each line left out.
pub fn read(args: &Args, path: &Path, needs_answers: bool) -> Result<Suite> {
    let suite = Suite::read(path, needs_answers, args.has(SKIP_BAD_LINES.name))?;
    suite.skipped.iter().for_each(|fault| note!("warning: skipped {fault}"));
    Ok(suite)
}

/// All that is printed.
struct Results<'a> {
    file: &'a str,
    go: &'a Go,
    problems: &'a [Problem],
    skipped: &'a [String],
    entries: &'a [Entry],
    /// `None` unless they are wanted.
    differences: Option<Vec<Difference<'a>>>,
    /// One for each difference, or none if a player is an executable.
    commands: Vec<String>,
}

fn run(args: &Args) -> Result {
    let (file, names) = args.operands().split_last().expect("there are at least two operands");
    if let Some(misplaced) = names.iter().find(|name| name.to_ascii_lowercase().ends_with(".epd")) {
        return Err(Failure::usage(format!(
            "`{misplaced}` is not a player; name one EPD file, after the players"
        )));
    }
    let (format, conditions) = (args.format()?, conditions(args)?);
    let (options, listed) = (r#match::options(args)?, args.number("differences", 1..=1_000_000)?);
    if listed.is_some() && names.len() != 2 {
        return Err(Failure::usage("--differences needs exactly two players"));
    }
    let players =
        names.iter().map(|name| Player::parse(name)).collect::<std::result::Result<Vec<_>, _>>()?;
    let Suite { problems, skipped } = &read(args, Path::new(file), players.len() != 2)?;
    let binaries = build::engines(&players, &BuildOptions::default())?;
    let entrants = entrants(&players, &binaries, &options)?;
    let run = SuiteRun::open(entrants, problems, &conditions, args.path("out"))?;
    if let Some(folder) = args.path("out") {
        let spelt: Vec<_> = names.iter().map(String::as_str).zip(&players).collect();
        origin::record(args, folder, &spelt, &binaries)?;
    }
    let (go, problems) = (&conditions.go, run.problems);
    let entries = &solve(run, players.len())?[..];

    let listed =
        listed.or((!problems.iter().all(Problem::has_answer)).then_some(DEFAULT_DIFFERENCES));
    let differences = listed
        .zip(entries.as_array())
        .map(|(count, pair)| differences::greatest(problems, pair, count));
    let can_explain = players.iter().all(|player| player.description().is_some());
    let commands = differences.iter().flatten().filter(|_| can_explain);
    let commands = commands.map(|difference| difference.command(names, go)).collect();
    let results = Results { file, go, problems, skipped, entries, differences, commands };
    match format {
        Format::Json => out!("{:#}", results.json(&players)),
        Format::Tables(markup) => out!("{}", results.tables(markup, args.has("positions"))),
    }
    match entries.iter().find(|entry| entry.summary.failures > 0) {
        Some(Entry { name, summary, .. }) => {
            Err(format!("{name} failed on {} of the positions", summary.failures).into())
        }
        None => args.path("out").map_or(Ok(()), origin::finish),
    }
}

fn conditions(args: &Args) -> Result<Conditions> {
    let mut go = Go {
        depth: args.number("depth", 1..=Depth::MAX.0 as u32)?,
        nodes: args.number("nodes", 1..=i64::MAX as u64)?,
        movetime: args.number("movetime", 1..=1000 * A_WEEK_IN_SECONDS)?.map(Duration::from_millis),
        ..Go::default()
    };
    if go == Go::default() {
        go.movetime = Some(DEFAULT_MOVETIME);
    }
    Ok(Conditions {
        go,
        first: args.number("first", 1..=u32::MAX as usize)?.unwrap_or(usize::MAX),
        timeout: Duration::from_secs(
            args.number("timeout", 1..=A_WEEK_IN_SECONDS)?.unwrap_or(DEFAULT_TIMEOUT_SECONDS),
        ),
        jobs: args.jobs()?,
    })
}

fn entrants(
    players: &[Player],
    binaries: &[PathBuf],
    options: &[(String, String)],
) -> Result<Vec<Entrant>> {
    let entrant = |(player, binary)| {
        let mut entrant = Entrant::new(player, binary, Limits::default())?;
        options.iter().for_each(|(name, value)| entrant.set_option(name, value));
        Ok(entrant)
    };
    players.iter().zip(binaries.iter().cloned()).map(entrant).collect()
}

fn solve(run: SuiteRun, players: usize) -> Result<Vec<Entry>> {
    let (mut done, total) = (run.searches_done(), (players * run.problems.len()) as u64);
    let mut progress = Progress::new("searches", total).resumed_at(done);
    Ok(run.solve(|status, warnings| {
        warnings.iter().for_each(|warning| progress.note(&format!("warning: {warning}")));
        done += 1;
        progress.update(done, status);
    })?)
}

impl Results<'_> {
    fn tables(&self, markup: Markup, lists_positions: bool) -> String {
        let Self { file, problems, entries, .. } = *self;
        let limits = self.go.to_string().replacen("go ", "", 1);
        let skipped = match self.skipped.len() {
            0 => String::new(),
            count => format!(" ({count} skipped)"),
        };
        let sentence = |text: &str| markup.sentences([text]);
        let mut parts =
            vec![sentence(&format!("{file}: {} positions{skipped}, {limits}", problems.len()))];
        parts.extend(lists_positions.then(|| render::positions(problems, entries).render(markup)));
        for (entry, table) in entries.iter().filter_map(|it| Some((it, render::by_depth(it)?))) {
            parts.extend([sentence(&format!("{} by depth", entry.name)), table.render(markup)]);
        }
        parts.extend(entries.iter().map(|it| markup.sentences(render::remarks(problems, it))));
        parts.push(render::totals(entries).render(markup));
        match self.differences.as_deref() {
            None => {}
            Some([]) => parts.push(sentence("The players agree on every move and score.")),
            Some(differences) => parts.extend([
                sentence("The positions on which the players differ most"),
                render::differences(differences, entries).render(markup),
                // An indented line is code in Markdown.
                self.commands.iter().map(|it| format!("    {}\n", printable(it))).collect(),
            ]),
        }
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n").trim_end().to_owned()
    }

    fn json(&self, players: &[Player]) -> Json {
        let Self { go, problems, .. } = *self;
        let players = players.iter().zip(self.entries).map(|(player, entry)| {
            let hash = player.description().map(|it| it.hash.to_string());
            let player = Json::object().with("name", player.name()).with("hash", hash);
            render::json(player, problems, entry)
        });
        let difference = |(at, Difference { problem, gap, .. }): (usize, &Difference)| {
            let position =
                Json::object().with("id", &problem.id).with("fen", problem.position.fen());
            position.with("gap", *gap).with("explain", self.commands.get(at))
        };
        let differences =
            self.differences.as_ref().map(|all| all.iter().enumerate().map(difference));
        let limits = Json::object().with("depth", go.depth).with("nodes", go.nodes);
        Json::document(1)
            .with("suite", self.file)
            .with("positions", problems.len())
            .with("skipped", Json::array(self.skipped))
            .with("limits", limits.with("movetime", go.movetime.map(|it| it.as_millis() as u64)))
            .with("players", Json::array(players))
            .with("differences", differences.map(Json::array))
    }
}
