//! The engines of one job, which are started when they are needed and again after a fault.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use darkswitch::chess::{Color, Rng};

use super::Plan;
use super::plan::Fixture;
use super::scoresheet::{Conclusion, Fault, Scoresheet};
use crate::lab::process::{Engine, EngineError, interrupt};

/// In a larger field, idle engines and their hash tables would take too much memory.
const MAX_KEPT_RUNNING: usize = 8;
/// A job scheduler or a shutdown signals every process in turn. An engine that dies this shortly
/// before our own signal has not forfeited.
const SIGNAL_SPREAD: Duration = Duration::from_millis(100);
const MAX_SEED: u64 = i32::MAX as u64;
const CALLED_OFF: &str = "the game was called off";

struct Running {
    engine: Engine,
    free_seed: Option<u64>,
}

impl Running {
    fn new_game(&mut self, luck: u64) -> Result<(), EngineError> {
        if let Some(seed) = self.free_seed {
            self.engine.set_option("Seed", &((seed ^ luck) & MAX_SEED).to_string())?;
        }
        self.engine.new_game()
    }
}

pub struct Roster<'a> {
    plan: &'a Plan,
    engines: Vec<Option<Running>>,
    /// What the user should hear of.
    pub notes: Vec<String>,
}

impl<'a> Roster<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, engines: plan.entrants.iter().map(|_| None).collect(), notes: Vec::new() }
    }

    /// Plays White against Black. An engine that cannot be started is an error and not a forfeit,
    /// because it would lose all its games alike.
    pub fn play(
        &mut self,
        fixture: Fixture,
        sheet: &mut Scoresheet,
        called_off: &AtomicBool,
    ) -> Result<Conclusion, String> {
        if called_off.load(Ordering::Relaxed) || interrupt::requested() {
            return Err(CALLED_OFF.into());
        }
        let players = fixture.players;
        let luck = Rng::stream(self.plan.seed, fixture.pair()).next_u64();
        if self.engines.len() > MAX_KEPT_RUNNING {
            let idle = (0..self.engines.len()).filter(|index| !players.contains(index));
            idle.for_each(|index| self.engines[index] = None);
        }
        for side in Color::ALL {
            if let Some(error) = self.make_ready(players[side.index()], luck)? {
                return Ok(Conclusion::Forfeit(side, Fault::Broken(error)));
            }
        }
        let seats = self.engines.get_disjoint_mut(players).expect("nobody plays itself");
        let mut engines = seats.map(|seat| &mut seat.as_mut().expect("both are ready").engine);
        let limits = players.map(|index| self.plan.entrants[index].limits);
        let conclusion = self.plan.referee.play(&mut engines, limits, sheet, called_off);
        let conclusion = conclusion.ok_or(CALLED_OFF)?;
        if let Conclusion::Forfeit(_, Fault::Broken(EngineError::Died(_))) = conclusion {
            thread::sleep(SIGNAL_SPREAD);
        }
        if let Some(side) = conclusion.casualty() {
            self.engines[players[side.index()]] = None;
            if interrupt::requested() {
                return Err(CALLED_OFF.into());
            }
        }
        Ok(conclusion)
    }

    /// Returns the fault of a fresh engine that cannot begin a game. A used one gets another
    /// chance, so that no result depends on which job played the game before.
    fn make_ready(&mut self, index: usize, luck: u64) -> Result<Option<EngineError>, String> {
        let entrant = &self.plan.entrants[index];
        match self.engines[index].as_mut().map(|running| running.new_game(luck)) {
            Some(Ok(())) => return Ok(None),
            Some(Err(error)) => self.notes.push(format!("between games, {} {error}", entrant.name)),
            None => {}
        }
        self.engines[index] = None;
        let start = || entrant.start(self.plan.referee.timeout);
        let engine = start().or_else(|_| start())?;
        let mut running = Running { free_seed: entrant.free_seed(&engine), engine };
        let fault = running.new_game(luck).err();
        if fault == Some(EngineError::Interrupted) {
            return Err(CALLED_OFF.into());
        }
        self.engines[index] = fault.is_none().then_some(running);
        Ok(fault)
    }
}
