//! A run of `tune spsa`: the live twin plays itself, with its values nudged in opposite directions.

use std::ops::ControlFlow;
use std::path::PathBuf;

use darkswitch::chess::Rng;
use darkswitch::personality::{Fingerprint, Settings};

use super::TunableKeys;
use super::journal;
use super::schedule::{Parameter, Schedule};
use crate::lab::games::openings::Openings;
use crate::lab::games::player::BasePlayer;
use crate::lab::games::pool::{Entrant, Options, Pool, Side, Worker};
use crate::lab::games::process::{CHESS960, interrupt};
use crate::lab::games::referee::Limits;
use crate::lab::output::Progress;
use crate::lab::store::{Folder, Identity, Kind, Log};

const HASH_MB: &str = "16";
/// Begins a line of the journal from which on the run is longer.
const LENGTHENED: &str = "iterations ";

pub struct SpsaPlan {
    pub base: BasePlayer,
    pub source: Option<Fingerprint>,
    pub parameters: Vec<Parameter>,
    /// The length with which the run began, on which its first gains depend.
    pub first_iterations: u64,
    pub iterations: u64,
    /// Pairs of games in each iteration.
    pub pairs: u64,
    pub limits: Limits,
    pub openings: Openings,
    pub seed: u64,
}

impl SpsaPlan {
    pub fn identity(&self) -> Result<Identity, String> {
        // The journal says where the run was made longer.
        let Self {
            base,
            source,
            parameters,
            first_iterations,
            iterations: _,
            pairs,
            limits,
            openings,
            seed,
        } = self;
        let key = |Parameter { name, start, min, max, c_end, r_end }: &Parameter| {
            format!("{name}, int, {start}, {min}, {max}, {c_end}, {r_end}")
        };
        let record = journal::record("spsa", base, *source)
            .bare("pairs", pairs)
            .bare("games", 2 * pairs * first_iterations)
            .text("limits", limits)
            .text("seed", seed)
            .text("openings", openings.hash())
            .texts("keys", parameters.iter().map(key));
        Identity::new(Kind::TUNING, record)
    }

    pub fn adopt(&mut self, stored: &Identity) {
        self.source = self.source.filter(|_| journal::has_source(stored));
    }

    pub fn lengthen(&mut self, stored: &Identity) {
        let first = stored.fields().integer("games").map(|games: u64| games / (2 * self.pairs));
        self.first_iterations = first.unwrap_or(u64::MAX).clamp(1, self.iterations);
    }

    pub fn stored_parameters(&self, stored: &Identity) -> Option<Vec<Parameter>> {
        let keys =
            TunableKeys { settings: &self.base.settings, has_clock: self.limits.tc.is_some() };
        keys.listed(&stored.fields().texts("keys")?.join("\n")).ok()
    }

    fn options(&self, values: &[i32]) -> Options {
        let names = self.parameters.iter().map(|parameter| parameter.name.to_owned());
        names.zip(values.iter().map(i32::to_string)).collect()
    }
}

pub struct SpsaRun<'a> {
    plan: &'a SpsaPlan,
    folder: &'a Folder,
    journal: Log,
    schedule: Schedule,
}

impl<'a> SpsaRun<'a> {
    pub fn open(plan: &'a SpsaPlan, folder: &'a Folder) -> Result<Self, String> {
        let mut schedule = Schedule::new(&plan.parameters, plan.first_iterations, plan.seed);
        let mut journal = folder.line_log(journal::FILE, |line| {
            if let Some(total) = line.text.strip_prefix(LENGTHENED) {
                schedule.lengthen(total.parse().map_err(|_| journal::DAMAGED)?);
                return Ok(());
            }
            let lead = line.text.split_whitespace().next().and_then(|word| word.parse().ok());
            let possible = |lead: &i32| {
                u64::from(lead.unsigned_abs()) <= 2 * plan.pairs
                    && schedule.done() < schedule.total()
            };
            schedule.advance(lead.filter(possible).ok_or(journal::DAMAGED)?);
            Ok(())
        })?;
        if plan.iterations > schedule.total() {
            journal.append(format!("{LENGTHENED}{}\n", plan.iterations))?;
            schedule.lengthen(plan.iterations);
        }
        Ok(Self { plan, folder, journal, schedule })
    }

    pub fn games_played(&self) -> u64 {
        2 * self.plan.pairs * self.schedule.done()
    }

    pub fn is_over(&self) -> bool {
        self.schedule.done() >= self.plan.iterations
    }

    /// Plays the iterations that are missing.
    pub fn play(&mut self, twin: PathBuf, jobs: usize) -> Result<(), String> {
        let plan = self.plan;
        let mut entrant = Entrant::new(&plan.base.player(), twin, plan.limits)?;
        entrant.set_option("Hash", HASH_MB);
        if plan.openings.is_chess960() {
            entrant.set_option(CHESS960, "true");
        }
        let entrants = [entrant.clone(), entrant];
        let mut pool = Pool::new(&entrants, jobs, None);
        journal::claim(self.folder, &plan.base)?;
        let mut progress = Progress::new("games", 2 * plan.pairs * plan.iterations)
            .resumed_at(self.games_played());
        while !self.is_over() {
            let probes = self.schedule.probes().map(|values| plan.options(&values));
            let mut games = self.games_played();
            let mut lead = 0;
            let side = |entrant| Side { entrant, limits: plan.limits, options: &probes[entrant] };
            let play = |worker: &mut Worker, pair| {
                let luck = Rng::stream(plan.seed, pair).next_u64();
                worker.play_pair([0, 1].map(side), &plan.openings.get(pair), pair, [luck; 2])
            };
            pool.run(games / 2..games / 2 + plan.pairs, play, |pair, warnings| {
                lead += i32::from(pair.half_points) - 2;
                games += 2;
                progress.warn([warnings, pair.forfeits].concat());
                progress.update(games, "");
                Ok(ControlFlow::Continue(()))
            })?;
            interrupt::check()?;
            self.schedule.advance(lead);
            // Only the lead is read back. The values are there to be watched and plotted.
            let values: String =
                self.schedule.theta().iter().map(|value| format!(" {value:.3}")).collect();
            self.journal.append(format!("{lead}{values}\n"))?;
        }
        self.journal.sync()
    }

    /// Each parameter with its present value.
    pub fn values(&self) -> impl Iterator<Item = (&Parameter, f64)> {
        self.plan.parameters.iter().zip(self.schedule.theta().iter().copied())
    }

    /// The base with the rounded values.
    pub fn tuned(&self) -> Result<Settings, String> {
        let mut tuned = self.plan.base.settings.clone();
        for (parameter, value) in self.values() {
            tuned.set(parameter.name, &(value.round() as i32).to_string())?;
        }
        Ok(tuned)
    }
}
