//! The position to explain, from whichever flags name it.

use std::path::{Path, PathBuf};

use darkswitch::chess::notation::epd;
use darkswitch::chess::notation::text::excerpt;
use darkswitch::chess::{Game, Position, Variant};

use crate::cli::commands::play::FEN;
use crate::cli::driver::{Args, Failure, Flag, Group, Result, number};
use crate::lab::games::pgn::Reader;
use crate::lab::games::player::{BasePlayer, Player};
use crate::lab::study::explain::{line, question};

const PGN: Flag<PathBuf> =
    Flag::path("pgn", "FILE", "Search a position of a game in this file").excludes(&["fen"]);
const GAME: Flag<usize> =
    Flag::new("game", "N", "Which game of the PGN file, counted from 1", |text| {
        number(text, 1..=usize::MAX)
    })
    .default("1")
    .needs(&["pgn"]);
const EPD: Flag<PathBuf> =
    Flag::path("epd", "FILE", "Search a position of this suite").excludes(&["fen", "pgn"]);
const ID: Flag<String> =
    Flag::text("id", "ID", "Which position of the suite: its id, or its number from 1")
        .needs(&["epd"]);
pub const FLAGS: Group = &[
    &FEN.help("Search this position"),
    &PGN,
    &GAME,
    &Flag::text("ply", "N", "How many of its half-moves to play (default: all)").needs(&["pgn"]),
    &EPD,
    &ID,
    &Flag::text("moves", "MOVES", "Play these moves first"),
];

/// The game up to the position, so that the search knows what would be a repetition.
pub fn game(args: &Args, players: &[Player]) -> Result<Game> {
    let mut game = match (args.get(PGN)?, args.get(EPD)?) {
        (Some(file), _) => from_pgn(&file, args)?,
        (_, Some(file)) => Game::new(from_suite(&file, args.get(ID)?.as_deref())?),
        _ => {
            let start = Position::start(variant(&players[0]).unwrap_or(Variant::Chess));
            Game::new(args.get(FEN)?.unwrap_or(start))
        }
    };
    let start = *game.position();
    for mv in args.read_with("moves", |text| line::parse(&start, text))?.unwrap_or_default() {
        game.push(mv.ok_or_else(|| Failure::usage("--moves: only a --line may hold a pass"))?);
    }

    for player in players {
        let check = |rules| question::check_board(game.position(), player.name(), rules);
        variant(player).map_or(Ok(()), check).map_err(Failure::usage)?;
    }
    let advice = if args.has(PGN) { "; choose an earlier position with --ply" } else { "" };
    question::check_has_move(game.position()).map_err(|why| why + advice)?;
    Ok(game)
}

fn variant(player: &Player) -> Option<Variant> {
    player.base().map(BasePlayer::rules)
}

fn from_pgn(file: &Path, args: &Args) -> Result<Game> {
    let wanted = args.value(GAME)?;
    let (mut games, mut last) = (0, None);
    for record in Reader::open(file)?.with_unterminated().take(wanted) {
        (games, last) = (games + 1, Some(record?));
    }
    let too_few = || format!("{} has no game {wanted}; it holds {games}", file.display());
    let mut record = last.filter(|_| games == wanted).ok_or_else(too_few)?;
    let plies = record.moves.len();
    record.moves.truncate(args.read_with("ply", |text| number(text, 0..=plies))?.unwrap_or(plies));
    Ok(record.game()?)
}

fn from_suite(file: &Path, id: Option<&str>) -> Result<Position> {
    let (records, name) = (epd::read(file)?, file.display());
    let Some(id) = id.or((records.len() == 1).then_some("1")) else {
        let count = records.len();
        return Err(Failure::usage(format!("{name} has {count} positions; choose one with --id")));
    };
    // `suite` calls a position that has no id by its line.
    let is_named = |record: &&epd::EpdRecord| {
        record.text("id").is_some_and(|own| own == id) || format!("line {}", record.line) == id
    };
    let numbered = || records.get(id.parse::<usize>().ok()?.checked_sub(1)?);
    let found = records.iter().find(is_named).or_else(numbered);
    Ok(found.ok_or_else(|| format!("{name} has no position `{}`", excerpt(id)))?.position)
}
