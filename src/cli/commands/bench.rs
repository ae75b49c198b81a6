//! `darkswitch bench` of players. Without any, `bench` is the engine's own command.

use std::time::Duration;

use super::build;
use crate::cli::driver::{
    Args, Command, Context, FORMS, Flag, MANY, Output, Result, SourceUse, number, source,
};
use crate::cli::flags::{self, CPU, DEPTH, MOVETIME, NODES, OPTION};
use crate::lab::experiments::bench::{Contender, Race, Timing};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::games::process::Go;
use crate::lab::output::{Document, Json, Progress, Table};

/// Outside engines may ignore a node limit, but none ignores the time.
const DEFAULT_MOVETIME: Duration = Duration::from_millis(100);
/// A shorter search would time little but the protocol.
const MIN_DEFAULT_NODES: u64 = 10_000;

const ROUNDS: Flag<usize> =
    Flag::new("rounds", "N", "Go through the positions this often", |text| number(text, 1..=1000))
        .default("3");
const LIVE: Flag<()> = Flag::switch("live", "Add the live twin of each personality");

pub static COMMAND: Command = Command {
    name: "bench",
    summary: "Compare the node counts and speeds of players",
    operands: "PLAYER...",
    operand_count: 1..=MANY,
    details: "Prints each personality's bench count and times the players in turns on the bench positions.\n\
              Each is compared with the first: whether it searches the same tree, and its nodes per second\n\
              with a 95% interval. With no limit, a round has about as many nodes as the first player's\n\
              bench; with an outside engine, each search takes 100 ms.\n\n\
              `darkswitch bench [DEPTH]`, with no player, is the flagship's own bench: in a checkout, the working tree's.",
    flags: &[&DEPTH, &NODES, &MOVETIME, &ROUNDS, &LIVE, &OPTION, &CPU, &FORMS],
    examples: &[
        "darkswitch bench flagship@HEAD flagship",
        "darkswitch bench darkthought --live --depth 7",
        "darkswitch bench /usr/games/stockfish flagship --movetime 200",
    ],
    source: SourceUse::Players,
    run,
};

struct Row {
    player: Player,
    name: String,
    is_live: bool,
    bench: Option<u64>,
    timing: Timing,
}

/// The engine's own `bench` is the count for a commit message, so it must be of the source in use.
/// Unless that is this program's, hands `words` to its flagship and does not return.
pub fn of_working_tree(choice: Option<&str>, words: &[&str]) -> Result {
    let mut context = Context::new(source::choose(choice, &COMMAND, words)?);
    if choice.is_none() && !source::is_edited(context.snapshot) {
        return Ok(());
    }
    let flagship = context.player("flagship")?;
    let engine = context.build_one(&flagship, &BuildOptions::default())?;
    source::hand_over(std::process::Command::new(engine).args(words))
}

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let options = flags::options(args)?;
    let build_options = flags::build_options(args)?;
    let go = flags::go(args)?;
    let rounds = args.value(ROUNDS)?;

    let mut players = context.players(&args.operands)?;
    let mut binaries = context.build(&players, &build_options)?;
    let fixed_count = players.len();
    if args.has(LIVE) {
        let twins: Vec<_> =
            players.iter().filter(|it| it.description().is_some()).cloned().collect();
        if twins.is_empty() {
            return Err("--live needs a personality; an executable has no live twin".into());
        }
        binaries.extend(context.build(&twins, &BuildOptions { live: true, ..build_options })?);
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
    Ok(Output::new(document(&race, &rows), json(&race, &rows)))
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

fn document(race: &Race, rows: &[Row]) -> Document {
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
    let mut document = Document::from(table);
    document.sentences(sentences);
    document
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
