//! A run of `tune spsa`: the live twin plays itself, with its values nudged in opposite directions.

use super::base::BasePlayer;
use super::journal::{self, Journal};
use super::schedule::{Parameter, Schedule};
use crate::lab::games::openings::Openings;
use crate::lab::games::pgn::Outcome;
use crate::lab::games::pool::{Options, Pool, Side, Worker};
use crate::lab::games::process::CHESS960;
use crate::lab::games::referee::{Limits, Referee};
use darkswitch::chess::{Color, Rng};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

const HASH_MB: u64 = 16;

pub struct SpsaPlan {
    pub base: BasePlayer,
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

impl SpsaPlan {
    /// All that a resumed run must agree on. The gains depend on the length, so that is among it.
    fn settings(&self) -> String {
        let Self { iterations, pairs, limits, seed, .. } = self;
        let key = |Parameter { name, start, min, max, c_end, r_end }: &Parameter| {
            format!("\"{name}, int, {start}, {min}, {max}, {c_end}, {r_end}\",\n")
        };
        format!(
            "pairs = {pairs}\ngames = {}\nlimits = \"{limits}\"\nseed = \"{seed}\"\n\
             openings = \"{}\"\nkeys = [\n{}]\n",
            2 * pairs * iterations,
            self.openings.hash(),
            self.parameters.iter().map(key).collect::<String>(),
        )
    }

    fn options(&self, values: &[i32]) -> Options {
        let names = self.parameters.iter().map(|parameter| parameter.name.to_owned());
        names.zip(values.iter().map(i32::to_string)).collect()
    }

    /// The first side's wins less its losses, and a warning for each forfeit.
    fn play_pair(
        &self,
        worker: &mut Worker,
        probes: &[Options; 2],
        pair: u64,
    ) -> Result<(i32, Vec<String>), String> {
        let side =
            |entrant: usize| Side { entrant, limits: self.limits, options: &probes[entrant] };
        let luck = Rng::stream(self.seed, pair).next_u64();
        let (mut lead, mut forfeits) = (0, Vec::new());
        for (first, sides) in [(Color::White, [0, 1]), (Color::Black, [1, 0])] {
            let (referee, opening) = (Referee::adjudicating(), self.openings.get(pair));
            let (_, conclusion) = worker.play(&referee, sides.map(side), opening, luck)?;
            if let Outcome::Win(winner) = conclusion.outcome() {
                lead += if winner == first { 1 } else { -1 };
            }
            let number = 2 * pair + 1 + first.index() as u64;
            forfeits.extend(conclusion.forfeit_warning([self.base.settings.name(); 2], number));
        }
        Ok((lead, forfeits))
    }
}

pub struct SpsaRun {
    plan: SpsaPlan,
    journal: Journal,
    schedule: Schedule,
}

impl SpsaRun {
    pub fn open(plan: SpsaPlan, folder: &Path) -> Result<Self, String> {
        let mut schedule = Schedule::new(&plan.parameters, plan.iterations, plan.seed);
        let journal = Journal::open(folder, "spsa", &plan.base, &plan.settings(), |line| {
            let lead = line.text.split_whitespace().next().and_then(|word| word.parse().ok());
            let possible = |lead: &i32| {
                u64::from(lead.unsigned_abs()) <= 2 * plan.pairs
                    && schedule.done() < plan.iterations
            };
            schedule.advance(lead.filter(possible).ok_or(journal::DAMAGED)?);
            Ok(())
        })?;
        Ok(Self { plan, journal, schedule })
    }

    pub fn games_played(&self) -> u64 {
        2 * self.plan.pairs * self.schedule.done()
    }

    /// Plays the iterations that are missing. `progress` hears how many games there are, and any
    /// warnings.
    pub fn play(
        &mut self,
        twin: PathBuf,
        jobs: usize,
        mut progress: impl FnMut(u64, Vec<String>),
    ) -> Result<(), String> {
        let plan = &self.plan;
        let mut entrant = plan.base.entrant(twin, plan.limits, HASH_MB)?;
        if plan.openings.is_chess960() {
            entrant.set_option(CHESS960, "true");
        }
        let entrants = [entrant.clone(), entrant];
        let mut pool = Pool::new(&entrants, jobs, None);
        progress(self.games_played(), self.journal.claim()?);
        while self.schedule.done() < plan.iterations {
            let probes = self.schedule.probes().map(|values| plan.options(&values));
            let (mut lead, mut games) = (0, self.games_played());
            let play = |worker: &mut Worker, pair| plan.play_pair(worker, &probes, pair);
            pool.run(games / 2..games / 2 + plan.pairs, play, |(result, forfeits), warnings| {
                (lead, games) = (lead + result, games + 2);
                progress(games, [warnings, forfeits].concat());
                Ok(ControlFlow::Continue(()))
            })?;
            self.schedule.advance(lead);
            // Only the lead is read back. The values are there to be watched and plotted.
            let values: String =
                self.schedule.theta().iter().map(|value| format!(" {value:.3}")).collect();
            self.journal.log.append(format!("{lead}{values}\n"))?;
        }
        self.journal.log.sync()
    }

    /// Each parameter with its present value.
    pub fn values(&self) -> impl Iterator<Item = (&Parameter, f64)> {
        self.plan.parameters.iter().zip(self.schedule.theta().iter().copied())
    }

    /// Writes the personality with the rounded values.
    pub fn save(&self) -> Result<PathBuf, String> {
        let SpsaPlan { base, command, .. } = &self.plan;
        let rounded = |(parameter, value): (&Parameter, f64)| {
            (parameter.name, (value.round() as i32).to_string())
        };
        let changes: Vec<_> = self.values().map(rounded).collect();
        let path = base.save_with(&self.journal.folder, command, &changes)?;
        // The two ends of a band of depths are tuned apart, and can cross.
        darkswitch::personality::Settings::load(&path)?;
        Ok(path)
    }
}
