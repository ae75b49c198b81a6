//! `darkswitch suite`.

use std::path::Path;
use std::time::Duration;

use darkswitch::chess::Depth;

use super::{Args, Command, Failure, Flag, MANY, Progress, Result, build, r#match, out};
use crate::lab::json::Json;
use crate::lab::player::{BuildOptions, Player};
use crate::lab::process::Go;
use crate::lab::suite::render::{self, Entry};
use crate::lab::suite::{self, Conditions, Problem, Summary};

const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);
const DEFAULT_TIMEOUT_SECONDS: u64 = 600;
const A_WEEK_IN_SECONDS: u64 = 7 * 24 * 3600;

pub static COMMAND: Command = Command {
    name: "suite",
    summary: "Solve a test suite",
    operands: "PLAYER... FILE.epd",
    operand_count: 2..=MANY,
    details: "Understands `bm`, `am`, `dm`, `bm #N` and the points of the Strategic Test Suite. Each position\n\
              is searched by a cleared engine until the first limit is reached; with no limit, for a second.",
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
        Flag::JSON,
    ],
    examples: &[
        "darkswitch suite darkthought wac.epd --depth 8",
        "darkswitch suite donninger donninger+deep_search.enabled=false zugzwang.epd --nodes 1000000 --positions",
    ],
    run,
};

fn run(args: &Args) -> Result {
    let (file, names) = args.operands().split_last().expect("there are at least two operands");
    if let Some(misplaced) = names.iter().find(|name| name.to_ascii_lowercase().ends_with(".epd")) {
        return Err(Failure::usage(format!(
            "`{misplaced}` is not a player; name one EPD file, after the players"
        )));
    }
    let (conditions, first) = (conditions(args)?, args.number("first", 1..=u32::MAX)?);
    let players =
        names.iter().map(|name| Player::parse(name)).collect::<std::result::Result<Vec<_>, _>>()?;
    let mut problems = suite::read(Path::new(file))?;
    problems.truncate(first.map_or(usize::MAX, |first| first as usize));
    let entries = solve(&players, &problems, &conditions)?;
    if args.has("json") {
        out!("{:#}", json(file, &conditions.go, &players, &problems, &entries));
    } else {
        out!(
            "{file}: {} positions, {}",
            problems.len(),
            conditions.go.to_string().trim_start_matches("go ")
        );
        let listing = args.has("positions").then(|| render::positions(&problems, &entries));
        let remarks = entries.iter().filter_map(|entry| render::remarks(&problems, entry));
        let sections =
            listing.into_iter().chain(entries.iter().filter_map(render::by_depth)).chain(remarks);
        sections.chain([render::totals(&entries)]).for_each(|section| out!("\n{section}"));
    }
    match entries.iter().find(|entry| entry.summary.failures > 0) {
        Some(Entry { name, summary, .. }) => {
            Err(format!("{name} failed on {} of the positions", summary.failures).into())
        }
        None => Ok(()),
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
        options: r#match::options(args)?,
        timeout: Duration::from_secs(
            args.number("timeout", 1..=A_WEEK_IN_SECONDS)?.unwrap_or(DEFAULT_TIMEOUT_SECONDS),
        ),
        jobs: args.jobs()?,
    })
}

fn solve(players: &[Player], problems: &[Problem], conditions: &Conditions) -> Result<Vec<Entry>> {
    let programs = build::engines(players, &BuildOptions::default())?;
    for (player, program) in players.iter().zip(&programs) {
        suite::check(program, problems, conditions)
            .map_err(|error| format!("{} {error}", player.name()))?;
    }
    let mut progress = Progress::new("searches", (players.len() * problems.len()) as u64);
    let (mut entries, mut done) = (Vec::new(), 0);
    for (player, program) in players.iter().zip(&programs) {
        let (name, mut solved) = (player.name().to_string(), 0);
        let attempts = suite::solve(program, problems, conditions, |attempt| {
            (done, solved) = (done + 1, solved + usize::from(attempt.is_solved()));
            progress.update(done, &format!("{name}: {solved} solved"));
        });
        let attempts = attempts.map_err(|error| format!("{name} {error}"))?;
        entries.push(Entry { name, summary: Summary::new(problems, &attempts), attempts });
    }
    Ok(entries)
}

fn json(file: &str, go: &Go, players: &[Player], problems: &[Problem], entries: &[Entry]) -> Json {
    let movetime = go.movetime.map(|time| time.as_millis() as u64);
    let players = players.iter().zip(entries).map(|(player, entry)| {
        let hash = player.settings().map(|settings| settings.hash().to_string());
        render::json(Json::object().with("name", player.name()).with("hash", hash), problems, entry)
    });
    Json::document(1)
        .with("suite", file)
        .with("positions", problems.len())
        .with(
            "limits",
            Json::object()
                .with("depth", go.depth)
                .with("nodes", go.nodes)
                .with("movetime", movetime),
        )
        .with("players", Json::array(players))
}
