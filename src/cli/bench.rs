//! `darkswitch bench` of players. Without any, `bench` is the engine's own command.

use std::time::Duration;

use darkswitch::chess::Depth;

use super::args::Format;
use super::{Args, Command, Flag, MANY, Progress, Result, build, r#match, out};
use crate::lab::experiments::bench::{Contender, Race, Timing};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::games::process::Go;
use crate::lab::output::json::Json;
use crate::lab::output::table::{Markup, Table};

const DEFAULT_ROUNDS: usize = 3;
/// Outside engines may ignore a node limit, but none ignores the time.
const DEFAULT_MOVETIME: Duration = Duration::from_millis(100);
/// A shorter search would time little but the protocol.
const MIN_DEFAULT_NODES: u64 = 10_000;
const AN_HOUR_IN_MS: u64 = 3_600_000;

pub static COMMAND: Command = Command {
    name: "bench",
    summary: "Compare the node counts and speeds of players",
    operands: "PLAYER...",
    operand_count: 1..=MANY,
    details: "Prints each personality's bench count and times the players in turns on the bench positions.\n\
              Each is compared with the first: whether it searches the same tree, and its nodes per second\n\
              with a 95% interval. With no limit, a round has about as many nodes as the first player's\n\
              bench; with an outside engine, each search takes 100 ms.\n\n\
              `darkswitch bench [DEPTH]`, with no player, is the bench of the program's own engine.",
    flags: &[
        Flag::value("depth", "PLIES", "Search each position to this depth"),
        Flag::value("nodes", "N", "Search this many nodes in each position"),
        Flag::value("movetime", "MS", "Search each position for this many milliseconds"),
        Flag::value("rounds", "N", "Go through the positions this often (default: 3)"),
        Flag::switch("live", "Add the live twin of each personality"),
        r#match::OPTION,
        build::CPU,
        Flag::MARKDOWN,
        Flag::JSON,
    ],
    examples: &[
        "darkswitch bench flagship@HEAD flagship",
        "darkswitch bench darkthought --live --depth 7",
        "darkswitch bench /usr/games/stockfish flagship --movetime 200",
    ],
    run,
};

struct Row {
    player: Player,
    name: String,
    is_live: bool,
    bench: Option<u64>,
    timing: Timing,
}

fn run(args: &Args) -> Result {
    let (format, options) = (args.format()?, r#match::options(args)?);
    let go = Go {
        depth: args.number("depth", 1..=Depth::MAX.0 as u32)?,
        nodes: args.number("nodes", 1..=i64::MAX as u64)?,
        movetime: args.number("movetime", 1..=AN_HOUR_IN_MS)?.map(Duration::from_millis),
        ..Go::default()
    };
    let rounds = args.number("rounds", 1..=1000)?.unwrap_or(DEFAULT_ROUNDS);

    let mut players = build::players(args)?;
    let mut binaries = build::engines(&players, &build::options(args))?;
    let fixed_count = players.len();
    if args.has("live") {
        let twins: Vec<_> =
            players.iter().filter(|it| it.description().is_some()).cloned().collect();
        if twins.is_empty() {
            return Err("--live needs a personality; an executable has no live twin".into());
        }
        binaries
            .extend(build::engines(&twins, &BuildOptions { live: true, ..build::options(args) })?);
        players.extend(twins);
    }
    let (mut contenders, mut benches) = (Vec::new(), Vec::new());
    for (at, (player, binary)) in players.iter().zip(binaries).enumerate() {
        benches.push(player.bench_nodes(&binary)?);
        let name = format!("{}{}", player.name(), if at < fixed_count { "" } else { " (live)" });
        contenders.push(Contender { name, binary });
    }

    let mut race = Race::new(&contenders, options)?;
    race.go = if go == Go::default() { default_limit(&benches, race.positions.len()) } else { go };
    race.rounds = rounds;
    let mut progress = Progress::new("legs", race.steps() as u64);
    let timings = race.run(&contenders, |done| progress.update(done as u64, ""))?;
    drop(progress);

    let entries = players.into_iter().zip(contenders).zip(benches).zip(timings).enumerate();
    let rows = entries.map(|(at, (((player, Contender { name, .. }), bench), timing))| Row {
        player,
        name,
        is_live: at >= fixed_count,
        bench,
        timing,
    });
    let rows: Vec<_> = rows.collect();
    match format {
        Format::Json => out!("{:#}", json(&race, &rows)),
        Format::Tables(markup) => out!("{}", text(&race, &rows, markup)),
    }
    Ok(())
}

fn default_limit(benches: &[Option<u64>], positions: usize) -> Go {
    match benches[0].filter(|_| benches.iter().all(Option::is_some)) {
        Some(nodes) => {
            Go { nodes: Some((nodes / positions as u64).max(MIN_DEFAULT_NODES)), ..Go::default() }
        }
        None => Go { movetime: Some(DEFAULT_MOVETIME), ..Go::default() },
    }
}

/// `None` if nothing tells: searches by time or with several threads do not repeat.
fn has_same_tree(race: &Race, row: &Row, first: &Row) -> Option<bool> {
    let by_bench = row.bench.zip(first.bench).map(|(own, other)| own == other);
    let by_searches = race.repeats().then(|| row.timing.signature == first.timing.signature);
    by_bench.into_iter().chain(by_searches).reduce(|one, other| one && other)
}

fn text(race: &Race, rows: &[Row], markup: Markup) -> String {
    let columns = ["Player", "Bench", "Nodes/s", "Speed", "Tree"];
    let columns = &columns[..if rows.len() == 1 { 3 } else { 5 }];
    let mut table = Table::new(columns).text_columns([0, 4]);
    for (at, row) in rows.iter().enumerate() {
        let bench = row.bench.map(|nodes| nodes.to_string()).unwrap_or_default();
        let mut cells =
            vec![row.name.clone(), bench, format!("{:.0}", row.timing.nodes_per_second())];
        if at > 0 {
            let tree = has_same_tree(race, row, &rows[0]);
            cells.push(row.timing.speed_over(&rows[0].timing).to_string());
            cells.extend(tree.map(|is_same| if is_same { "same" } else { "differs" }.to_owned()));
        }
        table.push(cells);
    }
    let method = format!(
        "{} positions at {}, {} round{}, by {}.",
        race.positions.len(),
        race.go.to_string().trim_start_matches("go "),
        race.rounds,
        if race.rounds == 1 { "" } else { "s" },
        if race.by_cpu_time { "processor time" } else { "the wall clock" },
    );
    let legend = "Speed and tree are against the first player. The interval is 95%, and ~ marks one \
                  that includes no change.";
    let sentences = [&method[..]].into_iter().chain((rows.len() > 1).then_some(legend));
    format!("{}\n\n{}", table.render(markup), markup.sentences(sentences))
}

fn json(race: &Race, rows: &[Row]) -> Json {
    let player = |(at, row): (usize, &Row)| {
        let first = (at > 0).then_some(&rows[0]);
        let speed = first.map(|first| {
            let [ratio, low, high] = row.timing.speed_over(&first.timing).values();
            Json::object().with("ratio", ratio).with("low", low).with("high", high)
        });
        build::identity(&row.player)
            .with("live", row.is_live)
            .with("bench", row.bench)
            .with("nodes", row.timing.nodes())
            .with("seconds", row.timing.seconds())
            .with("nps", row.timing.nodes_per_second())
            .with("speed", speed)
            .with("same_tree", first.and_then(|first| has_same_tree(race, row, first)))
    };
    let limits = Json::object()
        .with("depth", race.go.depth)
        .with("nodes", race.go.nodes)
        .with("movetime", race.go.movetime.map(|time| time.as_millis() as u64));
    Json::document(1)
        .with("positions", race.positions.len())
        .with("limits", limits)
        .with("rounds", race.rounds)
        .with("clock", if race.by_cpu_time { "cpu" } else { "wall" })
        .with("players", Json::array(rows.iter().enumerate().map(player)))
}
