//! A run of `tune spsa`: the live twin plays itself, with its values nudged in opposite directions.

use super::journal::{self, Journal};
use super::original::Original;
use super::schedule::{Parameter, Schedule};
use crate::lab::openings::Openings;
use crate::lab::process::Engine;
use crate::lab::tournament::{Limits, Referee};
use crate::lab::workers;
use std::path::{Path, PathBuf};

pub struct Plan {
    pub original: Original,
    pub parameters: Vec<Parameter>,
    pub iterations: u64,
    /// Pairs of games in each iteration.
    pub pairs: u64,
    pub limits: Limits,
    pub openings: Openings,
    pub seed: u64,
    /// For the comment in the file.
    pub command: String,
}

impl Plan {
    /// All that a resumed run must agree on. The gains depend on the length, so that is among it.
    fn settings(&self) -> String {
        let Self { iterations, pairs, limits, seed, .. } = self;
        let key = |Parameter { name, start, min, max, c_end, r_end }: &Parameter| {
            format!("\"{name}, int, {start}, {min}, {max}, {c_end}, {r_end}\",\n")
        };
        format!(
            "tunes = \"spsa\"\n{}pairs = {pairs}\ngames = {}\nlimits = \"{limits}\"\nseed = \"{seed}\"\n\
             openings = \"{}\"\nkeys = [\n{}]\n",
            self.original.identity(),
            2 * pairs * iterations,
            self.openings.hash(),
            self.parameters.iter().map(key).collect::<String>(),
        )
    }

    fn start_engine(&self, program: &Path) -> Result<Engine, String> {
        let mut options = vec![("Hash".to_owned(), "16".to_owned())];
        if self.openings.is_chess960() {
            options.push(("UCI_Chess960".to_owned(), "true".to_owned()));
        }
        Engine::start(program, &options).map_err(|error| self.original.blame(error))
    }

    /// The first side's wins less its losses.
    fn play_pair(
        &self,
        engines: &mut [Engine; 2],
        probes: &[Vec<i32>; 2],
        pair: u64,
    ) -> Result<i32, String> {
        for (engine, values) in engines.iter_mut().zip(probes) {
            for (parameter, value) in self.parameters.iter().zip(values) {
                let set = engine.set_option(parameter.name, &value.to_string());
                set.map_err(|error| self.original.blame(error))?;
            }
        }
        let opening = self.openings.get(pair);
        Ok(Referee::adjudicating().play_pair(engines.each_mut(), &self.limits, &opening)? as i32
            - 2)
    }
}

pub struct Run {
    plan: Plan,
    journal: Journal,
    schedule: Schedule,
}

impl Run {
    pub fn open(plan: Plan, folder: &Path) -> Result<Self, String> {
        let journal = Journal::open(folder, &plan.settings())?;
        let mut schedule = Schedule::new(&plan.parameters, plan.iterations, plan.seed);
        for (index, line) in journal.lines().iter().enumerate() {
            let lead = line.split_whitespace().next().and_then(|word| word.parse().ok());
            let possible = |lead: &i32| {
                u64::from(lead.unsigned_abs()) <= 2 * plan.pairs && (index as u64) < plan.iterations
            };
            schedule.advance(lead.filter(possible).ok_or_else(|| journal::damaged(folder, index))?);
        }
        Ok(Self { plan, journal, schedule })
    }

    pub fn games_played(&self) -> u64 {
        2 * self.plan.pairs * self.schedule.done()
    }

    /// Plays the iterations that are missing. `progress` hears how many games there are in all.
    pub fn play(
        &mut self,
        twin: &Path,
        jobs: usize,
        mut progress: impl FnMut(u64),
    ) -> Result<(), String> {
        let start = |_| Ok([self.plan.start_engine(twin)?, self.plan.start_engine(twin)?]);
        let mut boards: Vec<_> =
            (0..self.plan.pairs).take(jobs).map(start).collect::<Result<_, String>>()?;
        while self.schedule.done() < self.plan.iterations {
            let (probes, first) = (self.schedule.probes(), self.games_played() / 2);
            let (mut lead, mut games) = (0, self.games_played());
            let play = |engines: &mut _, pair| self.plan.play_pair(engines, &probes, pair);
            workers::in_order(&mut boards, first..first + self.plan.pairs, play, |result| {
                (lead, games) = (lead + result, games + 2);
                progress(games);
                Ok(())
            })?;
            self.schedule.advance(lead);
            // Only the lead is read back. The values are there to be watched and plotted.
            let values: String =
                self.schedule.theta().iter().map(|value| format!(" {value:.3}")).collect();
            self.journal.append(format!("{lead}{values}"))?;
        }
        Ok(())
    }

    /// Each parameter with its present value.
    pub fn values(&self) -> impl Iterator<Item = (&Parameter, f64)> {
        self.plan.parameters.iter().zip(self.schedule.theta().iter().copied())
    }

    /// Writes the personality with the rounded values.
    pub fn save(&self) -> Result<PathBuf, String> {
        let Plan { original, command, .. } = &self.plan;
        let rounded = |(parameter, value): (&Parameter, f64)| {
            (parameter.name, (value.round() as i32).to_string())
        };
        let changes: Vec<_> = self.values().map(rounded).collect();
        let path = original.save_with(&self.journal, command, &changes)?;
        // The two ends of a band of depths are tuned apart, and can cross.
        darkswitch::personality::Settings::load(&path)?;
        Ok(path)
    }
}
