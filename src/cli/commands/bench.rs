//! `darkswitch bench` of players. Without any, `bench` is the engine's own command.

use std::time::Duration;

use super::build;
use crate::cli::driver::{
    Args, Command, Context, FORMS, Flag, MANY, Output, Result, SourceUse, number, source,
};
use crate::cli::flags::{self, CPU, DEPTH, MOVETIME, NODES, OPTION};
use crate::cli::player_flags;
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::games::process::Go;
use crate::lab::games::speedtest::Speedtest;
use crate::lab::output::text::count;
use crate::lab::output::{Cell, Document, Json, Progress, Table};

/// Outside engines may ignore a node limit, but none ignores the time.
const DEFAULT_MOVETIME: Duration = Duration::from_millis(100);
/// A shorter search would time little but the protocol.
const MIN_DEFAULT_NODES: u64 = 10_000;

const ROUNDS: Flag<usize> =
    Flag::new("rounds", "N", "Go through the positions this often", |text| number(text, 1..=1000))
        .default("3");
const LIVE: Flag<()> = Flag::switch("live", "Add the live twin of each personality");

pub const COMMAND: Command = Command {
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

/// The players, their bench counts and their timings, all in one order.
struct Comparison {
    players: Vec<Player>,
    /// The players from this index on are live twins.
    first_twin: usize,
    benches: Vec<Option<u64>>,
    test: Speedtest,
    rounds: usize,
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
    let build_options = flags::build_options(args)?;
    let go = flags::go(args)?;
    let rounds = args.value(ROUNDS)?;

    let mut players = context.players(&args.operands)?;
    let mut binaries = context.build(&players, &build_options)?;
    let first_twin = players.len();
    if args.has(LIVE) {
        let twins: Vec<_> =
            players.iter().filter(|player| player.description().is_some()).cloned().collect();
        if twins.is_empty() {
            return Err("--live needs a personality; an executable has no live twin".into());
        }
        binaries.extend(context.build(&twins, &BuildOptions { live: true, ..build_options })?);
        players.extend(twins);
    }
    let benches = players.iter().zip(&binaries).map(|(player, binary)| player.bench_nodes(binary));
    let benches = benches.collect::<std::result::Result<Vec<_>, _>>()?;
    let entrant = |(index, (player, binary))| {
        let mut entrant = player_flags::entrant(args, context, player, binary)?;
        entrant.name += if index < first_twin { "" } else { " (live)" };
        Ok(entrant)
    };
    let entrants = players.iter().zip(binaries).enumerate().map(entrant);
    let mut test = Speedtest::new(entrants.collect::<Result<Vec<_>>>()?)?;
    test.go = if go == Go::default() { default_limit(&benches, test.positions.len()) } else { go };
    let mut progress = Progress::new("chunks", (rounds * test.chunks()) as u64);
    for _ in 0..rounds * test.chunks() {
        test.run_chunk()?;
        progress.advance(1, "");
    }
    let comparison = Comparison { players, first_twin, benches, test, rounds };
    Ok(Output::new(comparison.document(), comparison.json()))
}

fn default_limit(benches: &[Option<u64>], positions: usize) -> Go {
    match benches[0].filter(|_| benches.iter().all(Option::is_some)) {
        Some(nodes) => {
            Go { nodes: Some((nodes / positions as u64).max(MIN_DEFAULT_NODES)), ..Go::default() }
        }
        None => Go { movetime: Some(DEFAULT_MOVETIME), ..Go::default() },
    }
}

impl Comparison {
    /// Whether a player searches the first one's tree, if anything tells: searches by time or with
    /// several threads do not repeat.
    fn has_same_tree(&self, player: usize) -> Option<bool> {
        let Self { benches, test, .. } = self;
        let by_bench = benches[player].zip(benches[0]).map(|(own, first)| own == first);
        let by_searches =
            test.repeats().then(|| test.engines[player].replies == test.engines[0].replies);
        by_bench.into_iter().chain(by_searches).reduce(|one, other| one && other)
    }

    fn document(&self) -> Document {
        let Self { players, benches, test, rounds, .. } = self;
        let columns = ["Player", "Bench", "Nodes/s", "Speed", "Tree"];
        let columns = &columns[..if players.len() == 1 { 3 } else { 5 }];
        let mut table = Table::new(columns).text_columns([0, 4]);
        for (index, engine) in test.engines.iter().enumerate() {
            let bench = benches[index].map(Cell::from).unwrap_or_default();
            let speed = format!("{:.0}", engine.timing.nodes_per_second());
            let mut cells = vec![Cell::from(&engine.entrant.name), bench, speed.into()];
            if index > 0 {
                let tree = self.has_same_tree(index);
                cells.push(test.speed(index).cell());
                cells.extend(tree.map(|is_same| if is_same { "same" } else { "differs" }.into()));
            }
            table.push(cells);
        }
        let mut document = Document::from(table);
        document.sentence(format!(
            "{} positions at {}, {}, by {}.",
            test.positions.len(),
            test.go.to_string().trim_start_matches("go "),
            count(*rounds as u64, "round"),
            if test.by_cpu_time { "processor time" } else { "the wall clock" },
        ));
        if players.len() > 1 {
            let legend = "Speed, with its 95% interval, and tree are against the first player.";
            document.sentence(legend).explain_mark();
        }
        document
    }

    fn json(&self) -> Json {
        let Self { players, first_twin, benches, test, rounds } = self;
        let player = |(index, player): (usize, &Player)| {
            let timing = &test.engines[index].timing;
            let [ratio, low, high] = test.speed(index).values();
            let speed = Json::object().with("ratio", ratio).with("low", low).with("high", high);
            build::identity(player)
                .with("live", index >= *first_twin)
                .with("bench", benches[index])
                .with("nodes", timing.total_nodes())
                .with("seconds", timing.total_seconds())
                .with("nps", timing.nodes_per_second())
                .with("speed", (index > 0).then_some(speed))
                .with("same_tree", self.has_same_tree(index).filter(|_| index > 0))
        };
        let limits = Json::object()
            .with("depth", test.go.depth)
            .with("nodes", test.go.nodes)
            .with("movetime", test.go.movetime.map(|time| time.as_millis() as u64));
        Json::document(1)
            .with("positions", test.positions.len())
            .with("limits", limits)
            .with("rounds", *rounds)
            .with("clock", if test.by_cpu_time { "cpu" } else { "wall" })
            .with("players", Json::array(players.iter().enumerate().map(player)))
    }
}
