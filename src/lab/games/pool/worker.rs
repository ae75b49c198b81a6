//! The engines of one job, which are started when they are needed and again after a fault.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use darkswitch::chess::{Color, Game};

use super::{Entrant, Options};
use crate::lab::games::pgn::Outcome;
use crate::lab::games::process::{Engine, EngineError, interrupt, scheduling};
use crate::lab::games::referee::{Conclusion, Fault, GameRecord, Limits, Referee};

/// In a larger field, idle engines and their hash tables would take too much memory.
const MAX_KEPT_RUNNING: usize = 8;
/// A job scheduler or a shutdown signals every process in turn. An engine that dies this shortly
/// before our own signal has not forfeited.
const SIGNAL_SPREAD: Duration = Duration::from_millis(100);
const MAX_SEED: u64 = i32::MAX as u64;
const CALLED_OFF: &str = "the game was called off";

/// Who plays one colour in one game, and how.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// An index into the pool's entrants.
    pub entrant: usize,
    pub limits: Limits,
    /// For this game alone, on top of the entrant's own.
    pub options: &'a [(String, String)],
}

/// Two games from one opening, with adjudication.
#[derive(Default)]
pub struct PlayedPair {
    /// The first side's half points, from 0 to 4.
    pub half_points: u8,
    /// A warning for each forfeit.
    pub forfeits: Vec<String>,
    /// Whether each side has forfeited a game.
    pub has_forfeited: [bool; 2],
    /// The first side is White in the first.
    pub games: Vec<(GameRecord, Conclusion)>,
}

/// Of several warnings with one subject, only the first is shown.
pub(super) struct Warning {
    pub subject: String,
    pub text: String,
}

struct Running {
    engine: Engine,
    free_seed: Option<u64>,
    /// The options that the last task changed, with the values that they had before.
    displaced: Options,
}

impl Running {
    fn new_game(&mut self, options: &[(String, String)], luck: u64) -> Result<(), EngineError> {
        let Self { engine, free_seed, displaced } = self;
        let sets = |all: &[(String, String)], name: &str| all.iter().any(|it| it.0 == name);
        for (name, value) in displaced.extract_if(.., |(name, _)| !sets(options, name)) {
            engine.set_option(&name, &value)?;
        }
        for (name, value) in options {
            let present = engine.option(name);
            if present != Some(value) {
                if !sets(displaced, name) {
                    displaced.extend(present.map(|present| (name.clone(), present.to_owned())));
                }
                engine.set_option(name, value)?;
            }
        }
        if let Some(seed) = free_seed {
            engine.set_option("Seed", &((*seed ^ luck) & MAX_SEED).to_string())?;
        }
        engine.new_game()
    }
}

pub struct Worker<'a> {
    entrants: &'a [Entrant],
    timeout: Option<Duration>,
    engines: Vec<Option<Running>>,
    called_off: Arc<AtomicBool>,
    warnings: Vec<Warning>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        entrants: &'a [Entrant],
        timeout: Option<Duration>,
        called_off: Arc<AtomicBool>,
    ) -> Self {
        let engines = entrants.iter().map(|_| None).collect();
        Self { entrants, timeout, engines, called_off, warnings: Vec::new() }
    }

    /// An entrant's engine, cleared for a new game, with `options` set until the next call. An
    /// engine that chooses at random draws its seed from `luck`.
    ///
    /// The outer error means that the engine cannot be started or set, which must end the run. The
    /// inner one is the fault of a fresh engine that cannot begin a game. A used one gets another
    /// chance, so that no result depends on which job had the task before.
    pub fn ready(
        &mut self,
        index: usize,
        options: &[(String, String)],
        luck: u64,
    ) -> Result<Result<&mut Engine, EngineError>, String> {
        if self.called_off.load(Ordering::Relaxed) || interrupt::requested() {
            return Err(CALLED_OFF.into());
        }
        let entrant = &self.entrants[index];
        if entrant.restarts {
            self.discard(index);
        }
        if let Some(Err(error)) = self.engines[index].as_mut().map(|it| it.new_game(options, luck))
        {
            self.warn(format!("between games, {} {error}", entrant.name));
            self.discard(index);
        }
        let running = match self.engines[index].take() {
            Some(running) => running,
            None => {
                let engine =
                    entrant.start(self.timeout).or_else(|_| entrant.start(self.timeout))?;
                let free_seed = entrant.free_seed(&engine);
                let mut running = Running { engine, free_seed, displaced: Vec::new() };
                match running.new_game(options, luck) {
                    Ok(()) => running,
                    Err(error) if error.is_fatal() => return Err(entrant.blame(&error)),
                    Err(error) => return Ok(Err(error)),
                }
            }
        };
        Ok(Ok(&mut self.engines[index].insert(running).engine))
    }

    /// Ends an engine that has failed. The next task that needs it starts another.
    pub fn discard(&mut self, index: usize) {
        self.hear(index);
        self.engines[index] = None;
    }

    /// Plays White against Black from `opening`. An engine that fails loses the game. If one
    /// entrant has both colours, one process plays them, with Black's options.
    pub fn play(
        &mut self,
        referee: &Referee,
        sides: [Side; 2],
        opening: Game,
        luck: u64,
    ) -> Result<(GameRecord, Conclusion), String> {
        let (players, mut sheet) = (sides.map(|side| side.entrant), GameRecord::new(opening));
        if self.engines.len() > MAX_KEPT_RUNNING {
            let idle = (0..self.engines.len()).filter(|index| !players.contains(index));
            idle.for_each(|index| self.discard(index));
        }
        for (color, side) in Color::ALL.into_iter().zip(sides) {
            if let Err(error) = self.ready(side.entrant, side.options, luck)? {
                return Ok((sheet, Conclusion::Forfeit(color, Fault::Broken(error))));
            }
        }
        let seats = self.engines.iter_mut().enumerate().filter(|(at, _)| players.contains(at));
        let mut engines: Vec<_> =
            seats.filter_map(|(_, seat)| Some(&mut seat.as_mut()?.engine)).collect();
        if players[0] > players[1] {
            engines.reverse();
        }
        let limits = sides.map(|side| side.limits);
        if !limits.iter().any(Limits::is_timed) {
            scheduling::let_lines_gather();
        }
        let conclusion = referee.play(&mut engines, limits, &mut sheet, &self.called_off);
        let conclusion = conclusion.ok_or(CALLED_OFF)?;
        referee
            .tablebases
            .iter()
            .flat_map(|it| it.take_complaints())
            .for_each(|text| self.warn(text));
        self.review(players, &mut sheet, &conclusion)?;
        Ok((sheet, conclusion))
    }

    /// Plays the pair of games with this `number`, counted from 0: the first side is White, and then
    /// Black. Each game has its own luck.
    pub fn play_pair(
        &mut self,
        mut sides: [Side; 2],
        opening: &Game,
        number: u64,
        luck: [u64; 2],
    ) -> Result<PlayedPair, String> {
        let mut pair = PlayedPair::default();
        for (first, luck) in Color::ALL.into_iter().zip(luck) {
            let (sheet, conclusion) =
                self.play(&Referee::adjudicating(), sides, opening.clone(), luck)?;
            pair.half_points += match conclusion.outcome() {
                Outcome::Win(winner) => 2 * u8::from(winner == first),
                _ => 1,
            };
            if let Conclusion::Forfeit(loser, _) = conclusion {
                pair.has_forfeited[usize::from(loser != first)] = true;
            }
            let names = sides.map(|side| self.entrants[side.entrant].name.as_str());
            let game = 2 * number + 1 + first.index() as u64;
            pair.forfeits.extend(conclusion.forfeit_warning(names, game));
            pair.games.push((sheet, conclusion));
            sides.reverse();
        }
        Ok(pair)
    }

    /// Deals with whatever the engines did wrong in a game.
    fn review(
        &mut self,
        players: [usize; 2],
        sheet: &mut GameRecord,
        conclusion: &Conclusion,
    ) -> Result<(), String> {
        for (color, kind, predicate) in sheet.lapses.drain(..) {
            let name = &self.entrants[players[color.index()]].name;
            let (subject, text) = (format!("{name} {kind:?}"), format!("{name} {predicate}"));
            self.warnings.push(Warning { subject, text });
        }
        let Some(loser) = conclusion.broken_side().map(|side| players[side.index()]) else {
            return Ok(());
        };
        self.discard(loser);
        match conclusion {
            Conclusion::Forfeit(_, Fault::Broken(error)) if error.is_fatal() => {
                return Err(self.entrants[loser].blame(error));
            }
            Conclusion::Forfeit(_, Fault::Broken(EngineError::Died(_))) => {
                thread::sleep(SIGNAL_SPREAD);
            }
            _ => {}
        }
        if interrupt::requested() { Err(CALLED_OFF.into()) } else { Ok(()) }
    }

    fn warn(&mut self, text: String) {
        self.warnings.push(Warning { subject: text.clone(), text });
    }

    fn hear(&mut self, index: usize) {
        if let Some(running) = &mut self.engines[index] {
            let remarks = self.entrants[index].remarks(&mut running.engine);
            remarks.into_iter().for_each(|text| self.warn(text));
        }
    }

    pub(super) fn take_warnings(&mut self) -> Vec<Warning> {
        (0..self.engines.len()).for_each(|index| self.hear(index));
        std::mem::take(&mut self.warnings)
    }
}
