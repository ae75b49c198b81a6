//! `darkswitch play`.

use super::{Args, Command, Failure, Flag, Result, build, r#match, note};
use crate::lab::play::{GameFile, HumanGame, Look, Session, UciOpponent};
use crate::lab::player::{BuildOptions, Player};
use crate::lab::process::{Engine, Go};
use darkswitch::chess::{Color, Depth, Position, Rng, Variant};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;
use std::time::Duration;

const USUAL_TIME: Duration = Duration::from_secs(2);
/// For a personality that stops by itself at its historical depth.
const HISTORICAL_TIME: Duration = Duration::from_secs(30);
const MAX_MOVETIME_MS: u64 = 3_600_000;
/// The most that the UCI option takes.
const MAX_SEED: u64 = i32::MAX as u64;

pub static COMMAND: Command = Command {
    name: "play",
    summary: "Play a game in the terminal",
    operands: "PLAYER",
    operand_count: 1..=1,
    details: "\
Type moves as Nf3 or g1f3, and `help` for hint, undo, resign and the other commands.
The game is saved as PGN after every move, and never over an existing file.
Without a limit the engine thinks for 2 s, and a pioneer to its historical depth.",
    flags: &[
        Flag::value(
            "side",
            "SIDE",
            "Your side: white, black or random (default: the side to move)",
        ),
        Flag::value("fen", "FEN", "Start from this position"),
        Flag::value("movetime", "MS", "The engine's time for a move, in milliseconds"),
        Flag::value("depth", "N", "The engine's depth, in plies"),
        Flag::value("nodes", "N", "The engine's nodes for a move"),
        Flag::value("seed", "N", "Seed for the book, random choice and side (default: a new one)"),
        Flag::repeated("option", "NAME=VALUE", "Set a UCI option"),
        Flag::value("pgn", "FILE", "Save the game here (default: the first free game-N.pgn)"),
        Flag::switch("plain", "Draw the board in ASCII, without colour"),
    ],
    examples: &[
        "darkswitch play turochamp",
        "darkswitch play darkthought --side black --movetime 5000",
        "darkswitch play los-alamos --pgn maniac.pgn",
    ],
    run,
};

fn run(args: &Args) -> Result {
    let player = Player::parse(&args.operands()[0])?;
    let fen = args.parsed("fen", Position::from_fen)?;
    let (go, options) = (limits(args, &player)?, r#match::options(args)?);
    let seed = args.number("seed", 0..=MAX_SEED)?;
    let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()) & MAX_SEED);
    let by_lot = Color::ALL[Rng::new(seed).below(2)];
    let sides = [("white", Color::White), ("black", Color::Black), ("random", by_lot)];
    let side = args.choice("side", &sides)?;
    let file = args.path("pgn").map_or_else(|| GameFile::numbered(Path::new("")), GameFile::at)?;

    let program = build::engines(std::slice::from_ref(&player), &BuildOptions::default())?;
    let named = |error| format!("{} {error}", player.name());
    let mut engine = Engine::start(&program[0], &[]).map_err(named)?;
    let start = start_position(fen, engine.variant(), player.name())?;
    let seeded = player.description().is_some() && engine.option("Seed").is_some();
    let seed = seed.to_string();
    let own = [(seeded, "Seed", seed.as_str()), (start.needs_chess960(), "UCI_Chess960", "true")];
    let own = own.into_iter().filter(|&(wanted, ..)| wanted).map(|(_, name, value)| (name, value));
    let own = own.map(|(name, value)| (name.to_owned(), value.to_owned()));
    engine.configure(&own.chain(options).collect::<Vec<_>>()).map_err(named)?;
    engine
        .take_remarks()
        .iter()
        .for_each(|words| note!("warning: {} says: {words}", player.name()));
    engine.new_game().map_err(named)?;

    let record = HumanGame::new(start, side.unwrap_or(start.side_to_move()), &player);
    let opponent = UciOpponent { name: player.name().to_owned(), engine, go };
    let look = if args.has("plain") { Look::Plain } else { Look::detect() };
    Ok(Session::new(record, opponent, file, look, io::stdout()).run(io::stdin().lock())?)
}

fn limits(args: &Args, player: &Player) -> Result<Go> {
    let mut go = Go {
        movetime: args.number("movetime", 1..=MAX_MOVETIME_MS)?.map(Duration::from_millis),
        depth: args.number("depth", 1..=Depth::MAX.0.cast_unsigned())?,
        nodes: args.number("nodes", 1..=u64::MAX)?,
        ..Go::default()
    };
    if go == Go::default() {
        let stops_itself = player.settings().is_some_and(|s| s.values().search.default_depth > 0);
        go.movetime = Some(if stops_itself { HISTORICAL_TIME } else { USUAL_TIME });
    }
    Ok(go)
}

fn start_position(fen: Option<Position>, rules: Variant, name: &str) -> Result<Position> {
    let start = fen.unwrap_or(Position::start(rules));
    let (given, played) = (start.variant().size(), rules.size());
    if given != played {
        let boards = format!("is {given}x{given}, but {name} plays on {played}x{played}");
        return Err(Failure::usage(format!("--fen: the board {boards}")));
    }
    Ok(start)
}
