//! `darkswitch explain`.

mod position;

use darkswitch::chess::notation::parse_move;
use darkswitch::chess::{Depth, MAX_PLY};

use crate::cli::driver::{
    Args, CSV, Command, Context, Failure, Flag, HTML, JSON, Output, Result, SourceUse, number,
};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::output::{Document, note};
use crate::lab::study::explain::{self, Explanation, Question, Tracer, dot, line, text};

const DEPTH: Flag<u32> = Flag::new("depth", "PLIES", "Search to this depth", |text| {
    number(text, 1..=Depth::MAX.0.cast_unsigned())
});
const NODES: Flag<u64> =
    Flag::new("nodes", "N", "Search this many nodes", |text| number(text, 1..=1 << 48))
        .default("100000");
const ITERATION: Flag<i32> =
    Flag::new("iteration", "N", "Look in this iteration (default: the last)", |text| {
        number(text, 1..=Depth::MAX.0)
    });
const TREE: Flag<usize> = Flag::new("tree", "PLIES", "Print this many plies of the tree", |text| {
    number(text, 1..=MAX_PLY)
});
const VISIT: Flag<String> =
    Flag::text("visit", "ADDRESS", "Open the page on this node, as a page names it")
        .needs(&["html"]);
const DOT: Flag<()> =
    Flag::switch("dot", "Print a small tree as Graphviz text instead").excludes(&["json", "csv"]);

pub const COMMAND: Command = Command {
    name: "explain",
    summary: "Show one position's search, and the reason for each decision",
    operands: "PLAYER [PLAYER]",
    operand_count: 1..=2,
    details: "\
Prints each iteration, where the nodes went, how often each heuristic applied, and the static
evaluation. With two players it also finds where their searches part, and which switch parts them.
Without a position it takes the start, and without a limit it searches 100,000 nodes.
Moves may be written as Nf3 or g1f3, and a null move in a line as `pass`.",
    flags: &[
        &position::FLAGS,
        &DEPTH,
        &NODES,
        &Flag::text("why", "MOVE", "Say what became of this move, at the root or after --line"),
        &Flag::text("line", "MOVES", "Show the node of the tree that these moves lead to"),
        &ITERATION,
        &TREE,
        &HTML.help("Also write one page on which to explore the tree"),
        &VISIT,
        &DOT,
        &CSV.help("Print the iterations as CSV instead"),
        &JSON,
    ],
    examples: &[
        "darkswitch explain darkthought darkthought+null_move.enabled=false --depth 6 --html tree.html",
        "darkswitch explain flagship --epd wac.epd --id WAC.002 --nodes 1000000 --why Rxb2",
        "darkswitch explain flagship --pgn games.pgn --game 3 --ply 41 --line Qd2,pass",
        "darkswitch explain bernstein --moves e4,e5 --depth 2 --dot > tree.dot",
    ],
    source: SourceUse::Table,
    run,
};

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let plies = args.get(TREE)?;
    let players = context.players(&args.operands)?;
    if let Some(outsider) = players.iter().find(|player| player.description().is_none()) {
        return Err(Failure::usage(format!(
            "{} is an executable, and only a personality can be traced; \
             give a shipped name or a .toml file",
            outsider.name()
        )));
    }
    let question = question(args, &players)?;
    let command = question.command(&args.operands);
    let explanation = Explanation::new(&tracers(&players, context)?, question, command)?;
    let mut document = Document::of_text(if args.has(DOT) {
        dot::render(&explanation, plies)?
    } else {
        text::render(&explanation, plies)
    });
    document.csv_table(text::iterations(&explanation));
    let page = args.has(HTML).then(|| explain::page(&explanation));
    Ok(Output::new(document, explain::json(&explanation)).with_page(page))
}

fn question(args: &Args, players: &[Player]) -> Result<Question> {
    let game = position::game(args, players)?;
    let depth = args.get(DEPTH)?;
    let line = args.read_with("line", |text| line::parse(game.position(), text))?;
    let end = line::end(game.position(), line.as_deref().unwrap_or_default());
    Ok(Question {
        depth,
        nodes: args.get(NODES)?.filter(|_| args.has(NODES) || depth.is_none()),
        why: args.read_with("why", |text| parse_move(&end, text))?,
        iteration: args.get(ITERATION)?,
        visit: args.get(VISIT)?,
        line,
        game,
    })
}

fn tracers(players: &[Player], context: &Context) -> Result<Vec<Tracer>> {
    for player in players {
        let notes = player.settings().map(|settings| settings.notes()).unwrap_or_default();
        notes.iter().for_each(|line| note!("note: {}: {line}", player.name()));
    }
    let twins: Vec<Player> = players.iter().map(explain::twin).collect();
    let options = BuildOptions { live: true, trace: true, ..BuildOptions::default() };
    let programs = context.build(&twins, &options)?;
    Ok(players.iter().zip(programs).map(|(player, program)| Tracer::new(player, program)).collect())
}
