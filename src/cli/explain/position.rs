//! The position to explain, from whichever flags name it.

use std::path::Path;

use darkswitch::chess::notation::epd;
use darkswitch::chess::notation::text::excerpt;
use darkswitch::chess::{Game, Position, Variant};
use darkswitch::personality::RulesKind;

use crate::cli::{Args, Failure, Result};
use crate::lab::games::pgn::Reader;
use crate::lab::games::player::Player;
use crate::lab::study::explain::line;

/// The game up to the position, so that the search knows what would be a repetition.
pub fn game(args: &Args, players: &[Player]) -> Result<Game> {
    args.exclusive(&["fen", "pgn", "epd"])?;
    for (flag, file) in [("game", "pgn"), ("ply", "pgn"), ("id", "epd")] {
        if args.has(flag) && !args.has(file) {
            return Err(Failure::usage(format!("--{flag} needs --{file} FILE")));
        }
    }
    let mut game = match (args.path("pgn"), args.path("epd")) {
        (Some(file), _) => from_pgn(file, args)?,
        (_, Some(file)) => Game::new(from_suite(file, args.text("id"))?),
        _ => {
            let start = Position::start(variant(&players[0]).unwrap_or(Variant::Chess));
            Game::new(args.parsed("fen", Position::from_fen)?.unwrap_or(start))
        }
    };
    let start = *game.position();
    for mv in args.parsed("moves", |text| line::parse(&start, text))?.unwrap_or_default() {
        game.push(mv.ok_or_else(|| Failure::usage("--moves: only a --line may hold a pass"))?);
    }

    let (position, given) = (game.position(), start.variant());
    let is_stranger = |player: &&Player| variant(player).is_some_and(|own| own != given);
    if let Some(name) = players.iter().find(is_stranger).map(Player::name) {
        let size = given.size();
        Err(Failure::usage(format!("the board is {size}x{size}, on which {name} does not play")))
    } else if position.has_legal_move() {
        Ok(game)
    } else {
        let ending = if position.in_check() { "checkmate" } else { "stalemate" };
        let advice = if args.has("pgn") { "; choose an earlier position with --ply" } else { "" };
        Err(format!("{} is {ending}, so there is nothing to search{advice}", position.fen()).into())
    }
}

fn variant(player: &Player) -> Option<Variant> {
    Some(match player.settings()?.values().search.rules {
        RulesKind::Chess => Variant::Chess,
        RulesKind::LosAlamos => Variant::LosAlamos,
    })
}

fn from_pgn(file: &Path, args: &Args) -> Result<Game> {
    let number = args.number("game", 1..=usize::MAX)?.unwrap_or(1);
    let (mut games, mut last) = (0, None);
    for record in Reader::open(file)?.with_unterminated().take(number) {
        (games, last) = (games + 1, Some(record?));
    }
    let too_few = || format!("{} has no game {number}; it holds {games}", file.display());
    let mut record = last.filter(|_| games == number).ok_or_else(too_few)?;
    let plies = record.moves.len();
    record.moves.truncate(args.number("ply", 0..=plies)?.unwrap_or(plies));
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
