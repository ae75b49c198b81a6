//! Playing a survey's games, stage by stage.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use darkswitch::chess::Rng;

use super::forecast::{Forecast, PAIRS_BEFORE_REHEARSAL};
use super::limit::Limit;
use super::model::{Aim, Design, Fit, Layout, Race, median, pairs_needed, stage_of};
use super::pgn::{self, Seat};
use super::plan::{RowRole, SurveyPlan};
use super::probes::{Conduct, Probes};
use super::results::{LimitPairs, PAIRS_FILE, PairResult, Results};
use super::speeds::{SPEEDS_FILE, Speeds};
use crate::lab::experiments::against_base::charged;
use crate::lab::experiments::tournament::games_file;
use crate::lab::games::openings::Openings;
use crate::lab::games::pool::{Entrant, Options, Pool, Side, Worker};
use crate::lab::games::process::{CHESS960, interrupt};
use crate::lab::games::referee::PLIES_PER_GAME;
use crate::lab::games::subject::{Finding, PlayerVariant, Subject};
use crate::lab::output::text::duration;
use crate::lab::output::{Progress, note};
use crate::lab::store::Folder;

/// Before any game, a survey is taken to need this many pairs for errors of one Elo.
const PAIRS_FOR_ONE_ELO: f64 = 1e6;
/// Later forfeits are only counted in the report.
const MAX_FORFEITS_SHOWN: usize = 10;
/// A pair records its nodes if they pass its limits by this factor.
const OVERSHOOT: f64 = 1.2;

/// A survey ends at whichever comes first.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The games of all shards together, which the limits share equally.
    pub games: Option<u64>,
    pub error: Option<f64>,
}

pub struct Survey {
    pub subject: Subject,
    pub plan: SurveyPlan,
    /// The variant behind each row of the plan. A control has none.
    pub variants: Vec<Option<PlayerVariant>>,
    pub openings: Openings,
    pub goal: Goal,
    /// Whether the games are written as PGN too.
    pub keeps_games: bool,
    /// For a survey that seeks only its best row, and ends once it has found that.
    pub race: Option<Race>,
}

/// The engines that play a survey. Each starts as the base.
pub struct Engines {
    pub entrants: Vec<Entrant>,
    /// For each row, the engine of a player that has it. Rows that name other engines than the
    /// first must all conflict.
    pub of_row: Vec<usize>,
}

/// What a row does to a player that has it.
struct Handicap {
    engine: usize,
    options: Options,
    /// The logarithm of the factor on the player's nodes.
    log_speed: f64,
}

/// One limit as a stage begins. Each goes through the stages by its own count of pairs, so a limit
/// that is added later catches up with the others.
struct Stage {
    /// The pairs of the earlier stages, from which this one is planned.
    earlier: LimitPairs,
    layout: Layout,
    fit: Fit,
    /// The pairs that this stage still lacks, by their number at this limit.
    due: Range<u64>,
}

struct PlayedPair {
    result: PairResult,
    /// A warning for each.
    forfeits: Vec<String>,
    pgn: String,
}

impl Survey {
    /// Roughly the pairs that this shard will play at each limit.
    pub fn pairs_expected(&self) -> impl Iterator<Item = (Limit, f64)> {
        let for_error = self.goal.error.map_or(f64::MAX, |error| PAIRS_FOR_ONE_ELO / error.powi(2));
        let limits = self.plan.limits.iter().enumerate();
        limits.map(move |(index, &limit)| (limit, for_error.min(self.pairs_allowed(index) as f64)))
    }

    /// Roughly the nodes that this shard's games will search, if nodes limit them.
    pub fn nodes_expected(&self) -> f64 {
        let nodes =
            self.pairs_expected().filter_map(|(limit, pairs)| Some(limit.nodes()? as f64 * pairs));
        2.0 * PLIES_PER_GAME * nodes.sum::<f64>()
    }

    /// This shard's most pairs at the limit with this index. The limits take the pairs in turn.
    fn pairs_allowed(&self, limit: usize) -> u64 {
        let shard = self.plan.shard.unwrap_or_default();
        let all = self.goal.games.map_or(u64::MAX / 4, |games| shard.share(games.div_ceil(2)));
        all.saturating_sub(limit as u64).div_ceil(self.plan.limits.len() as u64)
    }

    /// The base, as played by `engine`, which takes the rows' options.
    pub fn entrant(&self, engine: &Path, limit: Limit) -> Result<Entrant, String> {
        let mut entrant = self.subject.entrant(&self.subject.base, engine, limit.limits())?;
        if self.openings.is_chess960() {
            entrant.set_option(CHESS960, "true");
        }
        Ok(entrant)
    }

    /// Plays the pairs that the folder lacks, until the goal is met.
    pub fn play(&self, folder: &Folder, engine: &Path, jobs: usize) -> Result<(), String> {
        let entrants = vec![self.entrant(engine, self.plan.limits[0])?];
        self.play_on(folder, &Engines { entrants, of_row: vec![0; self.plan.rows.len()] }, jobs)
    }

    /// As [`Self::play`], where some rows need engines of their own.
    pub fn play_on(&self, folder: &Folder, engines: &Engines, jobs: usize) -> Result<(), String> {
        let Self { plan, goal, .. } = self;
        let probes = Probes::read(folder.path())?;
        let handicaps = self.handicaps(&Speeds::read(folder.path())?, &probes, engines)?;
        let restarts =
            plan.limits.iter().any(|&limit| probes.conduct(limit) == Some(Conduct::KeepsState));
        let for_each_side = engines.entrants.iter().flat_map(|entrant| [entrant; 2]);
        let entrants = Vec::from_iter(for_each_side.map(|it| it.clone().restarting(restarts)));
        let aim =
            self.race.as_ref().map_or(goal.error.map_or(Aim::Even, Aim::Error), |_| Aim::Best);
        let mut pool = Pool::new(&entrants, jobs, None);
        let mut stored = Results::new(plan);
        let mut log = folder.log(PAIRS_FILE, stored.add(plan, folder.path())?)?;
        let mut games =
            self.keeps_games.then(|| games_file::open(folder, |_| Ok(()))).transpose()?;
        let mut done = Vec::from_iter(stored.by_limit.iter().map(|limit| limit.played));
        let mut total = stored.played();
        let mut forfeits = 0;
        if total > 0 {
            note!("Resuming after {} games", 2 * total);
        }
        let rows = plan.played().len();
        let first_pairs = PAIRS_BEFORE_REHEARSAL * rows as u64;
        if goal.error.is_some() && (done[0]..self.pairs_allowed(0)).contains(&first_pairs) {
            let games = 2 * first_pairs * done.len() as u64;
            note!("{rows} rows; the first {games} games will show how many are needed");
        }
        let mut progress = Progress::new("games", None).resumed_at(2 * total);
        let mut forecast = Forecast::new(total, done.len() as u64, jobs);
        while !interrupt::requested() {
            let stages = self.stages(folder, &done, &probes)?;
            let tasks = tasks(&stages);
            if tasks.is_empty() {
                break;
            }
            let expected = self.expected(&stages, &done, first_pairs, &mut forecast);
            progress.set_total(expected.map(|pairs| 2 * pairs));
            let designs =
                Vec::from_iter(stages.iter().map(|Stage { earlier, layout, fit, .. }| {
                    Design::after(layout, &earlier.pairs, fit, aim)
                }));
            let status = self.status(&stages);
            let play = |worker: &mut Worker, task: u64| {
                let (number, limit) = tasks[task as usize];
                Ok((limit, self.play_pair(worker, &designs[limit], &handicaps, limit, number)?))
            };
            pool.run(0..tasks.len() as u64, play, |(limit, pair), warnings| {
                log.append(pair.result.to_string())?;
                games.iter_mut().try_for_each(|games| games.append(&pair.pgn))?;
                done[limit] += 1;
                total += 1;
                progress.warn(warnings);
                for forfeit in pair.forfeits {
                    forfeits += 1;
                    progress.warn((forfeits <= MAX_FORFEITS_SHOWN).then_some(forfeit));
                }
                let news =
                    expected.and_then(|all| forecast.news(total, all, forecast.started.elapsed()));
                if let Some((games, time)) = news {
                    let roughly = if goal.error.is_some() { "roughly " } else { "" };
                    progress.note(&format!(
                        "{rows} rows; {roughly}{games} games to play, which will take about {}",
                        duration(time)
                    ));
                }
                progress.advance(2, &status);
                Ok(ControlFlow::Continue(()))
            })?;
        }
        games.iter_mut().chain([&mut log]).try_for_each(|log| log.sync())
    }

    /// The stage that each limit is in, once it has `done` pairs.
    fn stages(&self, folder: &Folder, done: &[u64], probes: &Probes) -> Result<Vec<Stage>, String> {
        let Self { plan, goal, .. } = self;
        let mut results = Results::new(plan);
        let starts = Vec::from_iter(done.iter().map(|&done| stage_of(done).start));
        results.add_up_to(plan, folder.path(), &starts)?;
        let stage = |(index, earlier): (usize, LimitPairs)| {
            let mut layout = earlier.layout(plan, plan.limits[index], probes);
            let fit = Fit::new(&layout, &earlier.pairs);
            let standing = self.race.as_ref().map(|race| race.standing(&fit, earlier.played));
            standing.iter().for_each(|standing| standing.narrow(&mut layout));
            let is_over = plan.rows_of(&[RowRole::Played]).all(|row| layout.rows[row].is_withdrawn)
                && plan.rows_of(&[RowRole::Speed]).next().is_none()
                || goal.error.is_some_and(|error| fit.is_finished(error))
                || standing.is_some_and(|standing| standing.is_decided);
            if !is_over
                && goal.games.is_none()
                && 10 * (earlier.pairs.len() as u64) < earlier.played
            {
                return Err(
                    "nearly all games repeat earlier ones or are forfeited, so the error cannot \
                            fall further; repeats need a larger book"
                        .to_owned(),
                );
            }
            let end =
                if is_over { 0 } else { stage_of(done[index]).end.min(self.pairs_allowed(index)) };
            Ok(Stage { earlier, layout, fit, due: done[index]..end })
        };
        results.by_limit.into_iter().enumerate().map(stage).collect()
    }

    /// The pairs that there will be in the end, once that can be told.
    fn expected(
        &self,
        stages: &[Stage],
        done: &[u64],
        first_pairs: u64,
        forecast: &mut Forecast,
    ) -> Option<u64> {
        let sum = |pairs: &dyn Fn(&Stage) -> u64| {
            let each = stages.iter().enumerate().map(|(index, stage)| match stage.due.is_empty() {
                true => done[index],
                false => pairs(stage).min(self.pairs_allowed(index)),
            });
            each.fold(0, u64::saturating_add)
        };
        let Some(error) = self.goal.error.filter(|_| self.pairs_allowed(0) > first_pairs) else {
            return self.race.is_none().then(|| sum(&|_| u64::MAX));
        };
        let is_vague = |stage: &Stage| !stage.due.is_empty() && stage.earlier.played < first_pairs;
        let rehearse = || sum(&|stage| pairs_needed(&stage.layout, &stage.earlier.pairs, error));
        (!stages.iter().any(is_vague))
            .then(|| forecast.pairs_for(sum(&|stage| stage.due.end), rehearse))
    }

    /// The median error as the report gives it: of the real changes, at the greatest limit.
    fn status(&self, stages: &[Stage]) -> String {
        let error = |row| Some(stages.last()?.fit.effect(row).ok()?.error);
        median(self.plan.rows_of(&[RowRole::Played]).filter_map(error))
            .map_or(String::new(), |error| format!("median error {error:.0} Elo"))
    }

    /// The handicap of each row in the games.
    fn handicaps(
        &self,
        speeds: &Speeds,
        probes: &Probes,
        engines: &Engines,
    ) -> Result<Vec<Handicap>, String> {
        let handicap = |(index, row): (usize, &super::Row)| {
            let options = self.variants[index].as_ref().and_then(|variant| variant.options.clone());
            let fails =
                |&limit: &Limit| matches!(probes.finding(limit, &row.name), Finding::Fails(_));
            let log_speed = self.plan.log_speed(row, speeds).or(self
                .plan
                .limits
                .iter()
                .all(fails)
                .then_some(0.0));
            let missing = || format!("{SPEEDS_FILE} has no speed for {}", row.name);
            Ok(Handicap {
                engine: engines.of_row[index],
                options: options.unwrap_or_default(),
                log_speed: log_speed.ok_or_else(missing)?,
            })
        };
        self.plan.played().iter().enumerate().map(handicap).collect()
    }

    /// Plays the pair with this `number` at the limit with this `index`.
    fn play_pair(
        &self,
        worker: &mut Worker,
        design: &Design,
        handicaps: &[Handicap],
        index: usize,
        number: u64,
    ) -> Result<PlayedPair, String> {
        let SurveyPlan { limits, seed, shard, .. } = &self.plan;
        let limit = limits[index];
        let number = shard.unwrap_or_default().task(number * limits.len() as u64 + index as u64);
        let mut rng = Rng::stream(!seed, number);
        let players = design.draw(&mut rng);
        let rows = |player: usize| players[player].iter().map(|&row| &handicaps[usize::from(row)]);
        let options: [Options; 2] =
            [0, 1].map(|player| rows(player).flat_map(|row| row.options.clone()).collect());
        let sides = [0, 1].map(|side| {
            let limits = charged(limit.limits(), rows(side).map(|row| row.log_speed).sum());
            let engine = rows(side).map(|row| row.engine).max().unwrap_or(0);
            Side { entrant: 2 * engine + side, limits, options: &options[side] }
        });
        let opening = self.openings.get(number);
        let luck = [rng.next_u64(), rng.next_u64()];
        let pair = worker.play_pair(sides, &opening, number, luck)?;
        let records = || pair.games.iter().map(|(record, _)| record);
        let depth = median(records().flat_map(|record| &record.depths).map(|&depth| depth.into()));
        let nodes = median(records().flat_map(|record| &record.nodes).map(|&nodes| nodes as f64));
        let allowed = sides.iter().filter_map(|side| side.limits.nodes).max().unwrap_or(0);
        let seats = [0, 1].map(|side| Seat { rows: &players[side], limits: sides[side].limits });
        let pgn = if self.keeps_games {
            pgn::pair(&self.plan, number, seats, pair.games)
        } else {
            String::new()
        };
        let result = PairResult {
            limit,
            opening: opening.position().key(),
            half_points: pair.half_points,
            forfeits: pair.forfeits.len() as u8,
            depth: depth.unwrap_or(0.0),
            players,
            nodes: nodes
                .filter(|&nodes| nodes > OVERSHOOT * allowed as f64)
                .map(|nodes| nodes as u64),
            has_forfeited: pair.has_forfeited,
        };
        Ok(PlayedPair { result, forfeits: pair.forfeits, pgn })
    }
}

/// The pairs to play next, each as its number and its limit's index: those of the earliest stage.
fn tasks(stages: &[Stage]) -> Vec<(u64, usize)> {
    let open = || stages.iter().enumerate().filter(|(_, stage)| !stage.due.is_empty());
    let first = open().map(|(_, stage)| stage.earlier.played).min();
    let lagging = open().filter(|(_, stage)| Some(stage.earlier.played) == first);
    let mut tasks = Vec::from_iter(
        lagging.flat_map(|(index, stage)| stage.due.clone().map(move |number| (number, index))),
    );
    tasks.sort_unstable();
    tasks
}
