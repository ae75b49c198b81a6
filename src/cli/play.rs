//! `darkswitch play`.

use super::{Args, Command, Failure, Flag, Result, build, r#match, note};
use crate::lab::games::pgn::{PgnGame, Reader};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::games::process::{Engine, Go, chess960_option};
use crate::lab::study::play::{Adviser, GameFile, HumanGame, Look, Session, UciOpponent};
use darkswitch::chess::{Color, Depth, Position, Rng, Variant};
use darkswitch::search::ELO_RANGE;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io};

const USUAL_TIME: Duration = Duration::from_secs(2);
const HINT_TIME: Duration = Duration::from_secs(1);
/// The strongest engine for the small board.
const LOS_ALAMOS_ADVISER: &str = "classical+search.rules=los-alamos";
/// For a level, or a personality that stops by itself at its historical depth.
const SAFETY_TIME: Duration = Duration::from_secs(30);
const MAX_MOVETIME_MS: u64 = 3_600_000;
/// The most that the UCI option takes.
const MAX_SEED: u64 = i32::MAX as u64;

pub static COMMAND: Command = Command {
    name: "play",
    summary: "Play a game in the terminal",
    operands: "[PLAYER]",
    operand_count: 0..=1,
    details: "\
Type moves as Nf3 or g1f3, and `help` for hint, undo, resign and the other commands.
The game is saved as PGN after every move, and never over an existing file.
The usual opponent is the flagship. Without a limit or a level it thinks for 2 s,
and a pioneer to its historical depth.",
    flags: &[
        Flag::value(
            "side",
            "SIDE",
            "Your side: white, black or random (default: the side to move)",
        ),
        Flag::value("level", "ELO", "The engine's rating, as docs/levels.md measures it"),
        Flag::value("fen", "FEN", "Start from this position"),
        Flag::value("from", "FILE", "Go on from the last game of this PGN file"),
        Flag::switch("thinking", "Show the engine's score and line"),
        Flag::value("movetime", "MS", "The engine's time for a move, in milliseconds"),
        Flag::value("depth", "N", "The engine's depth, in plies"),
        Flag::value("nodes", "N", "The engine's nodes for a move"),
        Flag::value("seed", "N", "Seed for the book, random choice and side (default: a new one)"),
        Flag::repeated("option", "NAME=VALUE", "Set a UCI option"),
        Flag::value("pgn", "FILE", "Save the game here (default: the first free game-N.pgn)"),
        Flag::switch("plain", "Draw the board in ASCII, without colour"),
    ],
    examples: &[
        "darkswitch play --level 1200",
        "darkswitch play turochamp --from game-1.pgn",
        "darkswitch play darkthought --side black --movetime 5000",
        "darkswitch play los-alamos --pgn maniac.pgn",
    ],
    run,
};

fn run(args: &Args) -> Result {
    args.exclusive(&["fen", "from"])?;
    let player = args.operands().first().map(|player| Player::parse(player)).transpose()?;
    let saved = args.path("from").map(last_game).transpose()?;
    let fen = args.parsed("fen", Position::from_fen)?;
    let fen = saved.as_ref().map(PgnGame::start).transpose()?.or(fen);
    let (go, level) = (limits(args, player.as_ref())?, args.number("level", ELO_RANGE)?);
    let seed = args.number("seed", 0..=MAX_SEED)?;
    let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()) & MAX_SEED);
    let by_lot = Color::ALL[Rng::new(seed).below(2)];
    let sides = [("white", Color::White), ("black", Color::Black), ("random", by_lot)];
    let side = args.choice("side", &sides)?.or(saved.as_ref().and_then(HumanGame::side_in));
    let file = args.path("pgn").map_or_else(|| GameFile::numbered(Path::new("")), GameFile::at)?;

    let (options, name) =
        (r#match::options(args)?, player.as_ref().map_or("flagship", Player::name));
    let named = |error| format!("{name} {error}");
    let mut engine = Engine::start(&program(player.as_ref())?, &[]).map_err(named)?;
    let start = start_position(fen, engine.variant(), name)?;
    let own = own_options(&engine, name, &start, seed, level)?;
    engine.configure(&[own, options].concat()).map_err(named)?;
    engine.take_remarks().iter().for_each(|words| note!("warning: {name} says: {words}"));
    engine.new_game().map_err(named)?;

    let name = level.map_or(name.to_owned(), |elo| format!("{name} at {elo}"));
    let hash = player.as_ref().and_then(Player::description).map(|it| it.hash);
    let to_move = if saved.as_ref().is_some_and(|it| it.moves.len() % 2 == 1) {
        !start.side_to_move()
    } else {
        start.side_to_move()
    };
    let mut record = HumanGame::new(start, side.unwrap_or(to_move), &name, hash);
    saved.iter().try_for_each(|saved| record.go_on_from(saved))?;
    let opponent = UciOpponent { name, engine, go, adviser: adviser(start) };
    let look = if args.has("plain") { Look::Plain } else { Look::detect() };
    let mut session = Session::new(record, opponent, file, look, io::stdout());
    session.shows_thinking = args.has("thinking");
    Ok(session.run(io::stdin().lock())?)
}

/// With no player, this program itself, which is the flagship and needs no compiling.
pub fn program(player: Option<&Player>) -> Result<PathBuf> {
    let Some(player) = player else { return Ok(env::current_exe()?) };
    Ok(build::engines(std::slice::from_ref(player), &BuildOptions::default())?.remove(0))
}

fn own_options(
    engine: &Engine,
    name: &str,
    start: &Position,
    seed: u64,
    level: Option<i32>,
) -> Result<Vec<(String, String)>> {
    if level.is_some() && engine.option("UCI_Elo").is_none() {
        return Err(Failure::usage(format!("--level: {name} has no levels; the flagship has")));
    }
    let is_seeded = engine.name().starts_with("darkswitch ") && engine.option("Seed").is_some();
    let options = [
        is_seeded.then(|| ("Seed", seed.to_string())),
        level.map(|_| ("UCI_LimitStrength", true.to_string())),
        level.map(|elo| ("UCI_Elo", elo.to_string())),
    ];
    let options = options.into_iter().flatten().map(|(name, value)| (name.to_owned(), value));
    Ok(options.chain(chess960_option(start)).collect())
}

fn adviser(start: Position) -> Adviser {
    let launch = move || -> Result<Engine> {
        let is_chess = start.variant() == Variant::Chess;
        let player = (!is_chess).then(|| Player::parse(LOS_ALAMOS_ADVISER)).transpose()?;
        Ok(Engine::start(&program(player.as_ref())?, chess960_option(&start).as_slice())?)
    };
    let start = Box::new(move || launch().map_err(|failure| failure.message().to_owned()));
    Adviser { start, engine: None, go: Go { movetime: Some(HINT_TIME), ..Go::default() } }
}

fn last_game(path: &Path) -> Result<PgnGame> {
    let last = Reader::open(path)?.with_unterminated().try_fold(None, |_, game| game.map(Some))?;
    Ok(last.ok_or_else(|| format!("{} holds no game", path.display()))?)
}

fn limits(args: &Args, player: Option<&Player>) -> Result<Go> {
    let mut go = Go {
        movetime: args.number("movetime", 1..=MAX_MOVETIME_MS)?.map(Duration::from_millis),
        depth: args.number("depth", 1..=Depth::MAX.0.cast_unsigned())?,
        nodes: args.number("nodes", 1..=u64::MAX)?,
        ..Go::default()
    };
    if go == Go::default() {
        let settings = player.and_then(Player::settings);
        let has_depth = settings.is_some_and(|it| it.values().search.default_depth > 0);
        let is_ours = player.is_none() || settings.is_some();
        let stops_itself = has_depth || is_ours && args.has("level");
        go.movetime = Some(if stops_itself { SAFETY_TIME } else { USUAL_TIME });
    }
    Ok(go)
}

fn start_position(fen: Option<Position>, rules: Variant, name: &str) -> Result<Position> {
    let start = fen.unwrap_or(Position::start(rules));
    let (given, played) = (start.variant().size(), rules.size());
    if given != played {
        let boards = format!("is {given}x{given}, but {name} plays on {played}x{played}");
        return Err(Failure::usage(format!("the board {boards}")));
    }
    Ok(start)
}
