//! A match between two settings, one pair of games at a time, with the openings, the adjudication and
//! the statistics of `darkswitch match`.

use super::playing::following_book;
use super::{Request, Result, Service, players};
use crate::lab::games::openings::{Openings, Order, Spec};
use crate::lab::games::pgn::{self, Outcome};
use crate::lab::games::referee::{DrawRule, ResignRule, Streaks};
use crate::lab::games::stats::Pentanomial;
use crate::lab::output::text::typeset;
use crate::lab::output::{Json, steps};
use crate::lab::study::explain::question;
use darkswitch::chess::{Color, Game};
use darkswitch::personality::Settings;
use darkswitch::search::{SearchLimits, Signals};

const MAX_PAIRS: u64 = 5000;
const MAX_NODES: u64 = 10_000_000;

impl Service {
    /// Plays an opening with both colours. Each game is reported as `MatchGame` in match.js describes.
    pub(super) fn pair(&mut self, request: &Request) -> Result {
        let players =
            [self.players.parse(request.text("a")?)?, self.players.parse(request.text("b")?)?];
        let pair = request.number("pair", 0..=MAX_PAIRS - 1)?.unwrap_or_default();
        let nodes =
            request.number("nodes", 1..=MAX_NODES)?.ok_or("nodes: a match needs a limit")?;
        let seed = request.number("seed", 0..=u64::MAX)?.unwrap_or(1);
        let variant = players::rules(&players[0]);
        let spec =
            Spec { book: None, variant, chess960: false, order: Order::Random, plies: None, seed };
        let opening = Openings::load(&spec)?.get(pair);
        question::check_board(opening.start(), players[1].name(), players::rules(&players[1]))?;
        let limits =
            SearchLimits { nodes: Some(nodes), seed: pair, silent: true, ..Default::default() };
        let mut games = Vec::new();
        for own in Color::ALL {
            let mut game = opening.clone();
            let (outcome, reason) = self.play_out(&mut game, &players, own, &limits)?;
            let [white, black] =
                Color::ALL.map(|side| players[usize::from(side != own)].name().to_owned());
            let tags = [("Round", (pair + 1).to_string()), ("White", white), ("Black", black)];
            let half_points =
                if let Outcome::Win(side) = outcome { 2 * u8::from(side == own) } else { 1 };
            let moves = Vec::from_iter(game.moves().iter().map(|mv| mv.uci(true).to_string()));
            let mut comments = vec!["book".to_owned(); opening.moves().len()];
            comments.resize(moves.len() - 1, String::new());
            comments.push(reason.clone());
            games.push(
                Json::object()
                    .with("moves", moves.join(" "))
                    .with("halfPoints", half_points)
                    .with("reason", reason)
                    .with("pgn", pgn::write(&tags, &game, &comments, outcome)),
            );
        }
        Ok(Json::Array(games))
    }

    /// The first player has the colour `own`. Each move is reported as a step.
    fn play_out(
        &mut self,
        game: &mut Game,
        players: &[Settings; 2],
        own: Color,
        limits: &SearchLimits,
    ) -> Result<(Outcome, String)> {
        for (seat, player) in players.iter().enumerate() {
            self.seated(seat, player)?.new_game();
        }
        let mut streaks = Streaks::default();
        loop {
            let before = *game.position();
            let seat = usize::from(before.side_to_move() != own);
            let limits = following_book(&players[seat], game, limits.clone());
            let (_, engine) = self.seats[seat].as_mut().expect("both players were just seated");
            let result = engine.search(game, &limits, &Signals::default(), &mut |_| ());
            let mv = result.best.expect("a game that goes on has a legal move");
            game.push(mv);
            (self.host.report)(steps::Step::after(&before, mv).json());
            if let Some(ending) = game.ending() {
                return Ok((ending.into(), pgn::reason(ending)));
            }
            let (position, score) = (game.position(), Some(result.score));
            let resignation = streaks.resignation(ResignRule::USUAL, position, score);
            if let Some(outcome) = resignation.or(streaks.draw(DrawRule::USUAL, position, score)) {
                return Ok((outcome, pgn::adjudication(outcome)));
            }
        }
    }
}

/// `pairs` has a digit for each pair: the first player's half points. `Standing` in match.js
/// describes the answer.
pub fn standing(request: &Request) -> Result {
    let mut pairs = Pentanomial::default();
    for digit in request.text("pairs")?.chars() {
        pairs.add(digit.to_digit(5).ok_or("pairs: a pair has 0 to 4 half points")? as usize);
    }
    let standing = Json::object().with("isRough", pairs.is_small());
    Ok(match pairs.elo() {
        Ok(it) => standing
            .with("elo", typeset(&it.to_string()))
            .with("interval", Json::array([it.low, it.elo, it.high])),
        Err(why) => standing.with("elo", why.to_string()),
    })
}
