//! `darkswitch explain`.

mod position;

use std::fs;
use std::path::Path;

use darkswitch::chess::notation::parse_move;
use darkswitch::chess::{Depth, MAX_PLY};

use super::{Args, Command, Failure, Flag, Result, build, note, out};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::store::origin::shell_line;
use crate::lab::study::explain::{self, Explanation, Question, Tracer, dot, line, text};

const DEFAULT_NODES: u64 = 100_000;

pub static COMMAND: Command = Command {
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
        Flag::value("fen", "FEN", "Search this position"),
        Flag::value("pgn", "FILE", "Search a position of a game in this file"),
        Flag::value("game", "N", "Which game of the PGN file, counted from 1 (default: 1)"),
        Flag::value("ply", "N", "How many of its half-moves to play (default: all)"),
        Flag::value("epd", "FILE", "Search a position of this suite"),
        Flag::value("id", "ID", "Which position of the suite: its id, or its number from 1"),
        Flag::value("moves", "MOVES", "Play these moves first"),
        Flag::value("depth", "PLIES", "Search to this depth"),
        Flag::value("nodes", "N", "Search this many nodes"),
        Flag::value("why", "MOVE", "Say what became of this move, at the root or after --line"),
        Flag::value("line", "MOVES", "Show the node of the tree that these moves lead to"),
        Flag::value("iteration", "N", "Look in this iteration (default: the last)"),
        Flag::value("tree", "PLIES", "Print this many plies of the tree"),
        Flag::value("html", "FILE", "Also write one page on which to explore the tree"),
        Flag::switch("dot", "Print a small tree as Graphviz text instead"),
        Flag::JSON,
    ],
    examples: &[
        "darkswitch explain darkthought darkthought+null_move.enabled=false --depth 6 --html tree.html",
        "darkswitch explain flagship --epd wac.epd --id WAC.002 --nodes 1000000 --why Rxb2",
        "darkswitch explain flagship --pgn games.pgn --game 3 --ply 41 --line Qd2,pass",
        "darkswitch explain bernstein --moves e4,e5 --depth 2 --dot > tree.dot",
    ],
    run,
};

fn run(args: &Args) -> Result {
    args.exclusive(&["dot", "json"])?;
    let page = args.parsed("html", page_path)?;
    let plies = args.number("tree", 1..=MAX_PLY)?;
    let players = build::players(args)?;
    if let Some(outsider) = players.iter().find(|player| player.description().is_none()) {
        return Err(Failure::usage(format!(
            "{} is an executable, and only a personality can be traced; \
             give a shipped name or a .toml file",
            outsider.name()
        )));
    }
    let question = question(args, &players)?;
    let command = command(args, &question);
    let explanation = Explanation::new(&tracers(&players)?, question, command)?;
    if args.has("json") {
        out!("{:#}", explain::json(&explanation));
    } else if args.has("dot") {
        out!("{}", dot::render(&explanation, plies)?);
    } else {
        out!("{}", text::render(&explanation, plies));
    }
    if let Some(file) = page {
        fs::write(&file, explain::page(&explanation))
            .map_err(|error| format!("cannot write {file}: {error}"))?;
        note!("Wrote {file}");
    }
    Ok(())
}

/// `--html games.pgn` must not overwrite the games.
fn page_path(text: &str) -> std::result::Result<String, &'static str> {
    let ending = Path::new(text).extension().unwrap_or_default();
    let is_input = ["pgn", "epd", "toml"].iter().any(|it| ending.eq_ignore_ascii_case(it));
    if is_input { Err("name the page to write, such as tree.html") } else { Ok(text.to_owned()) }
}

fn question(args: &Args, players: &[Player]) -> Result<Question> {
    let game = position::game(args, players)?;
    let depth = args.number("depth", 1..=Depth::MAX.0.cast_unsigned())?;
    let nodes = args.number("nodes", 1..=1_u64 << 48)?;
    let line = args.parsed("line", |text| line::parse(game.position(), text))?;
    let end = line::end(game.position(), line.as_deref().unwrap_or_default());
    Ok(Question {
        depth,
        nodes: nodes.or(depth.is_none().then_some(DEFAULT_NODES)),
        why: args.parsed("why", |text| parse_move(&end, text))?,
        iteration: args.number("iteration", 1..=Depth::MAX.0)?,
        line,
        game,
    })
}

fn tracers(players: &[Player]) -> Result<Vec<Tracer>> {
    for player in players {
        let notes = player.settings().map(|settings| settings.notes()).unwrap_or_default();
        notes.iter().for_each(|line| note!("note: {}: {line}", player.name()));
    }
    let twins: Vec<Player> = players.iter().map(explain::twin).collect();
    let options = BuildOptions { live: true, trace: true, ..BuildOptions::default() };
    let programs = build::engines(&twins, &options)?;
    Ok(players.iter().zip(programs).map(|(player, program)| Tracer::new(player, program)).collect())
}

/// The command that repeats the search without the file that the position came from.
fn command(args: &Args, question: &Question) -> String {
    let mut words = vec!["explain".to_owned()];
    words.extend(args.operands().iter().cloned());
    let mut flag = |name: &str, value: Option<String>| {
        words.extend(value.map(|value| [format!("--{name}"), value]).into_iter().flatten());
    };
    let game = &question.game;
    let moves: Vec<_> = game.moves().iter().copied().map(Some).collect();
    flag("fen", Some(game.start().fen()));
    flag("moves", (!moves.is_empty()).then(|| line::names(game.start(), &moves).join(" ")));
    flag("depth", question.depth.map(|depth| depth.to_string()));
    flag("nodes", question.nodes.map(|nodes| nodes.to_string()));
    shell_line(&words)
}
