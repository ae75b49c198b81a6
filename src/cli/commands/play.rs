//! `darkswitch play`.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io};

use darkswitch::chess::{Color, Position, Rng, Variant};
use darkswitch::personality::Settings;
use darkswitch::search::ELO_RANGE;

use crate::cli::driver::{
    Args, Command, Context, Failure, Flag, Output, Result, SourceUse, choice, number, source,
};
use crate::cli::flags::{self, DEPTH, MOVETIME, NODES, OPTION};
use crate::lab::games::pgn::{PgnGame, Reader};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::games::process::{Engine, Go, chess960_option};
use crate::lab::output::note;
use crate::lab::study::play::{
    Adviser, GameFile, HumanGame, LOS_ALAMOS_ADVISER, Look, Session, UciOpponent,
};

const USUAL_TIME: Duration = Duration::from_secs(2);
const HINT_TIME: Duration = Duration::from_secs(1);
/// For a level, or a personality that stops by itself at its historical depth.
const SAFETY_TIME: Duration = Duration::from_secs(30);
/// The most that the UCI option takes.
const MAX_SEED: u64 = i32::MAX as u64;

/// `None` is a side drawn by lot.
const SIDE: Flag<Option<Color>> = Flag::new(
    "side",
    "SIDE",
    "Your side: white, black or random (default: the side to move)",
    |text| {
        choice(
            text,
            &[("white", Some(Color::White)), ("black", Some(Color::Black)), ("random", None)],
        )
    },
);
const LEVEL: Flag<i32> =
    Flag::new("level", "ELO", "The engine's rating, as the manual measures it", |text| {
        number(text, ELO_RANGE)
    });
pub const FEN: Flag<Position> = Flag::new("fen", "FEN", "Start from this position", |text| {
    Position::from_fen(text).map_err(|error| error.to_string())
});
const FROM: Flag<PathBuf> =
    Flag::path("from", "FILE", "Go on from the last game of this PGN file").excludes(&["fen"]);
const THINKING: Flag<()> = Flag::switch("thinking", "Show the engine's score and line");
const SEED: Flag<u64> = Flag::new(
    "seed",
    "N",
    "Seed for the book, random choice and side (default: a new one)",
    |text| number(text, 0..=MAX_SEED),
);
const PGN: Flag<PathBuf> =
    Flag::path("pgn", "FILE", "Save the game here (default: the first free game-N.pgn)");
const PLAIN: Flag<()> = Flag::switch("plain", "Draw the board in ASCII, without colour");

pub const COMMAND: Command = Command {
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
        &SIDE,
        &LEVEL,
        &FEN,
        &FROM,
        &THINKING,
        &MOVETIME,
        &DEPTH,
        &NODES,
        &SEED,
        &OPTION.help("Set a UCI option"),
        &PGN,
        &PLAIN,
    ],
    examples: &[
        "darkswitch play --level 1200",
        "darkswitch play turochamp --from game-1.pgn",
        "darkswitch play darkthought --side black --movetime 5000",
        "darkswitch play los-alamos --pgn maniac.pgn",
    ],
    source: SourceUse::Table,
    run,
};

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    let player = args.operands.first().map(|player| context.player(player)).transpose()?;
    let saved = args.get(FROM)?.as_deref().map(last_game).transpose()?;
    let fen = saved.as_ref().map(PgnGame::start).transpose()?.or(args.get(FEN)?);
    let go = limits(args, player.as_ref())?;
    let level = args.get(LEVEL)?;
    let seed = args.get(SEED)?.unwrap_or_else(|| RandomState::new().hash_one(()) & MAX_SEED);
    let side = args.get(SIDE)?.map(|side| side.unwrap_or(Color::ALL[Rng::new(seed).below(2)]));
    let side = side.or(saved.as_ref().and_then(HumanGame::side_in));
    let file = args
        .get(PGN)?
        .as_deref()
        .map_or_else(|| GameFile::numbered(Path::new("")), GameFile::at)?;

    let options = [&args.all(OPTION)?[..], player.as_ref().map_or(&[], Player::options)].concat();
    let name = player.as_ref().map_or("flagship", Player::name);
    let named = |error| format!("{name} {error}");
    let mut engine = Engine::start(&program(player.as_ref(), context)?, &[]).map_err(named)?;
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
    let opponent = UciOpponent { name, engine, go, adviser: adviser(start, context.clone()) };
    let look = if args.has(PLAIN) { Look::Plain } else { Look::detect() };
    let mut session = Session::new(record, opponent, file, look, io::stdout());
    session.shows_thinking = args.has(THINKING);
    session.run(io::stdin().lock())?;
    Ok(Output::default())
}

/// This program is the flagship, so neither that nor a missing player needs compiling.
pub fn program(player: Option<&Player>, context: &Context) -> Result<PathBuf> {
    let is_this_program = |player: &&Player| {
        let own = Settings::shipped("flagship").map(|flagship| flagship.hash());
        player.base().is_some_and(|base| {
            own.is_ok_and(|own| own == base.settings.hash()) && !source::is_edited(base.snapshot)
        })
    };
    match player.filter(|player| !is_this_program(player)) {
        Some(player) => context.build_one(player, &BuildOptions::default()),
        None => Ok(env::current_exe()?),
    }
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

fn adviser(start: Position, context: Context) -> Adviser {
    let launch = move || -> Result<Engine> {
        let is_chess = start.variant() == Variant::Chess;
        let player =
            (!is_chess).then(|| Player::parse(LOS_ALAMOS_ADVISER, context.snapshot)).transpose()?;
        Ok(Engine::start(&program(player.as_ref(), &context)?, chess960_option(&start).as_slice())?)
    };
    let start = Box::new(move || launch().map_err(|failure| failure.message().to_owned()));
    Adviser { start, engine: None, go: Go { movetime: Some(HINT_TIME), ..Go::default() } }
}

fn last_game(path: &Path) -> Result<PgnGame> {
    let last = Reader::open(path)?.with_unterminated().try_fold(None, |_, game| game.map(Some))?;
    Ok(last.ok_or_else(|| format!("{} holds no game", path.display()))?)
}

fn limits(args: &Args, player: Option<&Player>) -> Result<Go> {
    let mut go = flags::go(args)?;
    if go == Go::default() {
        let settings = player.and_then(Player::settings);
        let has_depth = settings.is_some_and(|it| it.values().search.default_depth > 0);
        let is_ours = player.is_none() || settings.is_some();
        let stops_itself = has_depth || is_ours && args.has(LEVEL);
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
