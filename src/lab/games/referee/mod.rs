//! One game between two running engines.

mod adjudication;
mod game_record;
mod limits;

pub use adjudication::{DrawRule, ResignRule, Streaks};
pub use game_record::{Conclusion, Fault, GameRecord};
pub use limits::{Limits, PLIES_PER_GAME, TimeControl, Timer};

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use darkswitch::chess::syzygy::Tablebases;
use darkswitch::chess::{Game, Score};

use self::adjudication::known_outcome;
use crate::lab::games::pgn::Outcome;
use crate::lab::games::process::{Engine, EngineError, Go, Reply};

/// Most engines take `movetime` as a target, and pass it by a little.
const MOVETIME_MARGIN: Duration = Duration::from_secs(1);
/// An engine that has lost on time but answers within this is not restarted.
const LATE_ANSWER: Duration = Duration::from_secs(1);

/// By default only the rules of chess and the clocks end a game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Referee {
    pub draw: Option<DrawRule>,
    pub resign: Option<ResignRule>,
    pub tablebases: Option<&'static Tablebases>,
    /// A draw after this many moves each, not counting the opening.
    pub max_moves: Option<u32>,
    /// The overrun that is forgiven.
    pub time_margin: Option<Duration>,
    /// How long an answer that has no time limit may take.
    pub timeout: Option<Duration>,
}

impl Referee {
    /// A referee with the usual draw and resign rules.
    pub fn adjudicating() -> Self {
        Self { draw: Some(DrawRule::USUAL), resign: Some(ResignRule::USUAL), ..Self::default() }
    }

    /// A referee for games that label positions, where a wrong result costs more than a long game.
    pub fn for_self_play() -> Self {
        Self { draw: Some(DrawRule::USUAL), resign: Some(ResignRule::HOPELESS), ..Self::default() }
    }

    /// The rules that can end a game or change its result, or nothing if there are none.
    pub fn rules(&self) -> String {
        let rules = [
            self.draw.map(|rule| format!("draw {rule}")),
            self.resign.map(|rule| format!("resign {rule}")),
            self.tablebases.map(|tables| format!("syzygy {}", tables.most_pieces())),
            self.max_moves.map(|moves| format!("max-moves {moves}")),
            self.time_margin.map(|margin| format!("time-margin {}", margin.as_millis())),
        ];
        rules.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    /// Plays White's engine against Black's, or one engine against itself, to the end, unless the
    /// game is called off.
    pub fn play(
        &self,
        engines: &mut [&mut Engine],
        limits: [Limits; 2],
        record: &mut GameRecord,
        called_off: &AtomicBool,
    ) -> Option<Conclusion> {
        if let Some(outcome) = self.known_outcome(&record.game) {
            return Some(Conclusion::Adjudicated(outcome));
        }
        let mut timers = limits.map(Timer::new);
        let mut streaks = Streaks::default();
        let mut plies = 0;
        while !called_off.load(Ordering::Relaxed) {
            let side = record.game.position().side_to_move();
            let engine = &mut *engines[side.index() % engines.len()];
            let go = timers[side.index()].go(&timers);
            let reply = match self.ask(engine, &go, &mut timers[side.index()], record) {
                Ok(reply) => reply,
                Err(Fault::Broken(EngineError::Interrupted)) => break,
                Err(fault) => return Some(Conclusion::Forfeit(side, fault)),
            };
            record.push(reply.best.expect("a game that goes on has a legal move"), &reply);
            plies += 1;
            let conclusion = self.judge(&record.game, plies, reply.score, &mut streaks);
            if conclusion.is_some() {
                return conclusion;
            }
        }
        None
    }

    fn ask(
        &self,
        engine: &mut Engine,
        go: &Go,
        timer: &mut Timer,
        record: &mut GameRecord,
    ) -> Result<Reply, Fault> {
        let margin =
            self.time_margin.or(go.movetime.and(Some(MOVETIME_MARGIN))).unwrap_or_default();
        let allowance = timer.allowance();
        let timeout = match allowance {
            Some(allowance) => allowance + margin + LATE_ANSWER,
            None => self.timeout.unwrap_or_else(|| timer.limits.hang_timeout()),
        };
        let mut line = String::new();
        let reply = engine.search(&record.game, go, timeout, |info| {
            if info.multi_pv == 1 && !info.pv.is_empty() {
                info.pv.clone_into(&mut line);
            }
        });
        let reply = reply.map_err(|error| match error {
            EngineError::Timeout { .. } if allowance.is_some() => Fault::FlagFell,
            error => Fault::Broken(error),
        })?;
        let overrun = allowance.map(|allowance| reply.elapsed.saturating_sub(allowance));
        if let Some(overrun) = overrun.filter(|&overrun| overrun > margin) {
            return Err(Fault::Overrun(overrun));
        }
        timer.spend(reply.elapsed);
        record.check_search(go, &reply, &line);
        Ok(reply)
    }

    fn known_outcome(&self, game: &Game) -> Option<Outcome> {
        known_outcome(self.tablebases?, game.position())
    }

    /// The rules of chess come first, then the tablebases, then the scores, then the limit on moves.
    fn judge(
        &self,
        game: &Game,
        plies: u32,
        score: Option<Score>,
        streaks: &mut Streaks,
    ) -> Option<Conclusion> {
        let position = game.position();
        let resignation = self.resign.and_then(|rule| streaks.resignation(rule, position, score));
        let draw = self.draw.and_then(|rule| streaks.draw(rule, position, score));
        let too_long = self.max_moves.filter(|&moves| plies >= 2 * moves).and(Some(Outcome::Draw));
        let known = self.known_outcome(game);
        let adjudicated = known.or(resignation).or(draw).or(too_long).map(Conclusion::Adjudicated);
        game.ending().map(Conclusion::Rules).or(adjudicated)
    }
}
