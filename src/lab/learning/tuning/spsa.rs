//! A run of `tune spsa`: an engine plays itself, with its values nudged in opposite directions.

use std::ops::ControlFlow;
use std::path::PathBuf;

use darkswitch::chess::Rng;
use darkswitch::personality::Fingerprint;

use super::journal;
use super::schedule::Schedule;
use crate::lab::games::openings::Openings;
use crate::lab::games::pool::{Entrant, Options, Pool, Side, Worker};
use crate::lab::games::process::{CHESS960, interrupt};
use crate::lab::games::referee::Limits;
use crate::lab::games::subject::{Finding, Parameter, PlayerVariant, Probe, Subject, Tunable};
use crate::lab::output::{Progress, note};
use crate::lab::store::{Folder, Identity, Kind, Log};

/// Begins a line of the journal from which on the run is longer.
const LENGTHENED: &str = "iterations ";
/// Begins a line that keeps a parameter, by its index, within a narrower range.
const CONFINED: &str = "range ";
/// Begins the line that ends a probe, and says whether each game needs a new process.
const PROBED: &str = "restarts ";

pub struct SpsaPlan {
    pub subject: Subject,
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
            subject,
            source,
            parameters,
            first_iterations,
            iterations: _,
            pairs,
            limits,
            openings,
            seed,
        } = self;
        let record = journal::record("spsa", subject.hash(), *source)
            .bare("pairs", pairs)
            .bare("games", 2 * pairs * first_iterations)
            .text("limits", limits)
            .text("seed", seed)
            .text("openings", openings.hash())
            .texts("keys", parameters)
            .texts_if_any("launch", subject.terms()?);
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
        let keys = Tunable { subject: &self.subject, has_clock: self.limits.tc.is_some() };
        keys.listed(&stored.fields().texts("keys")?.join("\n")).ok()
    }

    fn options(&self, values: &[f64]) -> Options {
        self.parameters
            .iter()
            .zip(values)
            .map(|(parameter, &value)| parameter.option(value))
            .collect()
    }
}

pub struct SpsaRun<'a> {
    plan: &'a SpsaPlan,
    folder: &'a Folder,
    journal: Log,
    schedule: Schedule,
    /// Whether each game needs a new process, once a probe has shown it.
    restarts: Option<bool>,
}

impl<'a> SpsaRun<'a> {
    pub fn open(plan: &'a SpsaPlan, folder: &'a Folder) -> Result<Self, String> {
        let mut schedule = Schedule::new(&plan.parameters, plan.first_iterations, plan.seed);
        let mut restarts = None;
        let mut journal = folder.line_log(journal::FILE, |line| {
            if let Some(total) = line.text.strip_prefix(LENGTHENED) {
                schedule.lengthen(total.parse().map_err(|_| journal::DAMAGED)?);
                return Ok(());
            } else if let Some(answer) = line.text.strip_prefix(PROBED) {
                restarts = Some(answer.parse().map_err(|_| journal::DAMAGED)?);
                return Ok(());
            } else if let Some(range) = line.text.strip_prefix(CONFINED) {
                let (index, range) = read_range(range, &plan.parameters).ok_or(journal::DAMAGED)?;
                schedule.confine(index, range);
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
        Ok(Self { plan, folder, journal, schedule, restarts })
    }

    pub fn games_played(&self) -> u64 {
        2 * self.plan.pairs * self.schedule.done()
    }

    pub fn is_over(&self) -> bool {
        self.schedule.done() >= self.plan.iterations
    }

    /// Tries each of an executable's parameters at the ends of its range. One that changes no search
    /// stays at its start, and one that fails at an end goes only halfway there.
    fn probe(&mut self, base: &Entrant, jobs: usize) -> Result<bool, String> {
        let SpsaPlan { subject, parameters, openings, limits, .. } = self.plan;
        // A text has no range of its own, and its widest would overflow anything.
        let ends = |one: &Parameter| {
            let reach = if one.is_whole { f64::INFINITY } else { 20.0 * one.c_end };
            [one.min.max(one.start - reach), one.max.min(one.start + reach)]
        };
        let changes = parameters.iter().flat_map(|one| ends(one).map(|end| vec![one.option(end)]));
        let changes = Vec::from_iter(changes);
        let probe = Probe::run(base, subject.rules, openings, &Vec::from_iter(&changes), jobs)?;
        let mut lines = String::new();
        for (index, (parameter, findings)) in
            parameters.iter().zip(probe.findings.chunks(2)).enumerate()
        {
            let Parameter { name, start, min, max, .. } = parameter;
            let mut range = [*min, *max];
            if let [Finding::Idle(_), idle @ Finding::Idle(_)] = findings {
                let fate =
                    if limits.is_timed() { "can act only through time" } else { "is not tuned" };
                note!("warning: {name} {idle}, so it {fate}");
                range = if limits.is_timed() { range } else { [*start; 2] };
            }
            for ((bound, end), finding) in range.iter_mut().zip(ends(parameter)).zip(findings) {
                if let Finding::Fails(_) = finding {
                    let way = (end - start) / 2.0;
                    *bound = start + if parameter.is_whole { way.trunc() } else { way };
                    note!(
                        "warning: with {name}={end} {finding}, so it is tuned only as far as {bound}"
                    );
                }
            }
            if range != [*min, *max] {
                lines += &format!("{CONFINED}{index} {} {}\n", range[0], range[1]);
                self.schedule.confine(index, range);
            }
        }
        if self.schedule.parameters().iter().all(|one| one.min == one.max) {
            return Err("no parameter is left to tune".into());
        }
        self.journal.append(format!("{lines}{PROBED}{}\n", probe.keeps_state))?;
        Ok(probe.keeps_state)
    }

    /// Plays the iterations that are missing, with the subject's `engine` that takes its options.
    pub fn play(&mut self, engine: PathBuf, jobs: usize) -> Result<(), String> {
        let plan = self.plan;
        let mut entrant = plan.subject.entrant(&plan.subject.base, engine, plan.limits)?;
        if plan.openings.is_chess960() {
            entrant.set_option(CHESS960, "true");
        }
        let restarts = match (plan.subject.personality(), self.restarts) {
            (Some(base), _) => journal::claim(self.folder, base).map(|()| false)?,
            (None, Some(restarts)) => restarts,
            (None, None) => self.probe(&entrant, jobs)?,
        };
        let entrants = [(); 2].map(|()| entrant.clone().restarting(restarts));
        let mut pool = Pool::new(&entrants, jobs, None);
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

    /// The parameters as a later run would start from them.
    pub fn tuned_parameters(&self) -> Vec<Parameter> {
        let all = self.values().zip(self.schedule.parameters());
        let tuned = all.map(|((planned, value), confined)| {
            let range = if confined.min < confined.max { confined } else { planned };
            Parameter { start: range.rounded(value), ..range.clone() }
        });
        tuned.collect()
    }

    /// The base with the rounded values.
    pub fn tuned(&self) -> Result<PlayerVariant, String> {
        self.plan.subject.knobs.group("tuned", self.plan.options(self.schedule.theta()))
    }
}

/// Reads `INDEX MIN MAX`.
fn read_range(text: &str, parameters: &[Parameter]) -> Option<(usize, [f64; 2])> {
    let [index, min, max] = Vec::from_iter(text.split(' ')).try_into().ok()?;
    let index: usize = index.parse().ok()?;
    let [min, max] = [min.parse().ok()?, max.parse().ok()?];
    (min..=max).contains(&parameters.get(index)?.start).then_some((index, [min, max]))
}
