//! A game between a person and an engine: its moves, its PGN, and the engine's next move.

use super::{Request, Result, Service, players};
use crate::lab::games::pgn::{self, Outcome};
use crate::lab::output::{Json, steps};
use crate::lab::study::explain::{line, question};
use crate::lab::study::phrases;
use darkswitch::chess::notation::san;
use darkswitch::chess::{Color, Depth, Game, Move, Position, Variant};
use darkswitch::personality::Settings;
use darkswitch::search::{ELO_RANGE, InfoLine, SearchLimits, Signals};
use darkswitch::uci::book::OpeningBook;
use std::time::Duration;

const MAX_MILLISECONDS: u64 = 600_000;

/// The fields `fen` and `moves`, as a game that the player can play.
pub fn game_of(request: &Request, player: &Settings) -> Result<Game> {
    let rules = players::rules(player);
    let start = request.read("fen", Position::from_fen)?.unwrap_or(Position::start(rules));
    question::check_board(&start, player.name(), rules)?;
    let mut game = Game::new(start);
    for mv in request.read("moves", |text| line::parse(&start, text))?.unwrap_or_default() {
        game.push(mv.ok_or("moves: a game cannot hold a pass")?);
    }
    Ok(game)
}

/// Keeps a personality with a book to its move, which is searched for one ply to get a score.
pub fn following_book(player: &Settings, game: &Game, limits: SearchLimits) -> SearchLimits {
    let (book, position) = (player.values().book, game.position());
    let is_open = book.enabled
        && position.variant() == Variant::Chess
        && i32::from(position.game_ply()) < book.max_ply;
    match is_open.then(|| OpeningBook::built_in().choose(game, limits.seed)).flatten() {
        Some(mv) => SearchLimits { root_moves: vec![mv], depth: Some(Depth(1)), ..limits },
        None => limits,
    }
}

impl Service {
    fn player_and_game(&self, request: &Request) -> Result<(Settings, Game)> {
        let player = self.players.parse(request.text("player")?)?;
        let game = game_of(request, &player)?;
        Ok((player, game))
    }

    /// What `Game` in play.js describes.
    pub(super) fn game(&self, request: &Request) -> Result {
        let (_, game) = self.player_and_game(request)?;
        let (position, ending) = (game.position(), game.ending());
        let human = Color::from_white(request.text("side")? != "black");
        let legal = |mv: Move| {
            Json::object().with("move", mv.uci(false).to_string()).with("name", san(position, mv))
        };
        let moves = position.legal_moves().into_iter().filter(|_| ending.is_none());
        Ok(Json::object()
            .with("steps", steps::json(&steps::of_game(&game)))
            .with("turn", position.side_to_move().name().to_lowercase())
            .with("legal", Json::array(moves.map(legal)))
            .with("ending", ending.map(|ending| phrases::ending(ending, human))))
    }

    pub(super) fn pgn(&self, request: &Request) -> Result {
        let (_, game) = self.player_and_game(request)?;
        let mut tags = vec![("Event", "Casual game".to_owned()), ("Round", "-".to_owned())];
        for name in ["Date", "White", "Black"] {
            tags.push((name, request.text(name)?.to_owned()));
        }
        let outcome = game.ending().map_or(Outcome::Unfinished, Outcome::from);
        Ok(pgn::write(&tags, &game, &[], outcome).into())
    }

    /// Reports each iteration, as `Thought` in play.js describes, and answers with the last.
    pub(super) fn think(&mut self, request: &Request) -> Result {
        let (player, game) = self.player_and_game(request)?;
        let position = game.position();
        question::check_has_move(position)?;
        let limits = SearchLimits {
            movetime: request.number("time", 1..=MAX_MILLISECONDS)?.map(Duration::from_millis),
            elo: request.number("level", ELO_RANGE)?,
            seed: request.number("seed", 0..=u64::MAX)?.unwrap_or_default(),
            ..SearchLimits::default()
        };
        let (report, mut last) = (self.host.report, Json::Null);
        let mut hear = |info: &InfoLine| {
            let depth = info.depth.0.unsigned_abs();
            last = Json::object()
                .with("name", san(position, info.pv[0]))
                .with("move", steps::arrow(info.pv[0]))
                .with("words", phrases::expectation(position, info.score, depth, info.pv))
                .with("nodes", info.nodes)
                .with("seconds", info.time.as_secs_f64());
            report(last.clone());
        };
        let engine = self.seated(0, &player)?;
        engine.search(
            &game,
            &following_book(&player, &game, limits),
            &Signals::default(),
            &mut hear,
        );
        Ok(last)
    }
}
