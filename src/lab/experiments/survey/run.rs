//! Playing a survey's games, stage by stage.

use std::ops::ControlFlow;
use std::path::PathBuf;

use darkswitch::chess::Rng;

use super::forecast::{Forecast, PAIRS_BEFORE_REHEARSAL};
use super::model::{Design, Fit, median, stage_of};
use super::plan::{RowRole, SurveyPlan};
use super::results::{PAIRS_FILE, PairResult, Results};
use super::rows;
use super::speeds::{SPEEDS_FILE, Speeds};
use crate::lab::experiments::against_base::{PLIES_PER_GAME, charged};
use crate::lab::experiments::variants::PlayerVariant;
use crate::lab::games::openings::Openings;
use crate::lab::games::player::BasePlayer;
use crate::lab::games::pool::{Entrant, Options, Pool, Side, Worker};
use crate::lab::games::process::{CHESS960, interrupt};
use crate::lab::games::referee::Limits;
use crate::lab::output::text::duration;
use crate::lab::output::{Progress, note};
use crate::lab::store::Folder;

/// Before any game, a survey is taken to need this many pairs for errors of one Elo.
const PAIRS_FOR_ONE_ELO: f64 = 1e6;

/// A survey ends at whichever comes first.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The games of all shards and limits together.
    pub games: Option<u64>,
    pub error: Option<f64>,
}

pub struct Survey {
    pub base: BasePlayer,
    pub plan: SurveyPlan,
    /// The variant behind each row of the plan. A control has none.
    pub variants: Vec<Option<PlayerVariant>>,
    pub openings: Openings,
    pub goal: Goal,
}

/// What a row does to a player that has it.
struct Handicap {
    options: Options,
    /// The logarithm of the factor on the player's nodes.
    log_speed: f64,
}

impl Survey {
    /// Roughly the nodes that this shard's games will search.
    pub fn nodes_expected(&self) -> f64 {
        let limits = &self.plan.nodes;
        let for_error = self.goal.error.map_or(f64::MAX, |error| PAIRS_FOR_ONE_ELO / error.powi(2));
        let pairs_each = for_error.min(self.pairs_allowed() as f64 / limits.len() as f64);
        2.0 * pairs_each * PLIES_PER_GAME * limits.iter().sum::<u64>() as f64
    }

    fn pairs_allowed(&self) -> u64 {
        let shard = self.plan.shard.unwrap_or_default();
        self.goal.games.map_or(u64::MAX, |games| shard.share(games.div_ceil(2)))
    }

    /// Plays the pairs that the folder lacks with the base's live twin, until the goal is met.
    pub fn play(&self, folder: &Folder, twin: PathBuf, jobs: usize) -> Result<(), String> {
        let Self { plan, goal, .. } = self;
        let layout = plan.layout();
        let limits = plan.nodes.len() as u64;
        let handicaps = self.handicaps(&Speeds::read(folder.path())?)?;
        let mut twin = Entrant::new(&self.base.player(), twin, Limits::default())?;
        if self.openings.is_chess960() {
            twin.set_option(CHESS960, "true");
        }
        let entrants = [twin.clone(), twin];
        let mut pool = Pool::new(&entrants, jobs, None);
        let mut stored = Results::new(plan);
        let mut log = folder.log(PAIRS_FILE, stored.add(plan, folder.path(), u64::MAX)?)?;
        let mut done = stored.played;
        if done > 0 {
            note!("Resuming after {} games", 2 * done);
        }
        let rows = plan.played().len();
        let first_pairs = PAIRS_BEFORE_REHEARSAL * rows as u64 * limits;
        if goal.error.is_some() && (done..self.pairs_allowed()).contains(&first_pairs) {
            note!("{rows} rows; the first {} games will show how many are needed", 2 * first_pairs);
        }
        let mut progress = Progress::new("games", None).resumed_at(2 * done);
        let mut forecast = Forecast::new(done, limits, jobs);
        while done < self.pairs_allowed() && !interrupt::requested() {
            let stage = stage_of(done / limits);
            let mut earlier = Results::new(plan);
            earlier.add(plan, folder.path(), stage.start * limits)?;
            let pairs = || earlier.by_limit.iter().map(|limit| &limit.pairs);
            let fits = Vec::from_iter(pairs().map(|pairs| Fit::new(&layout, pairs)));
            if goal.error.is_some_and(|error| fits.iter().all(|fit| fit.is_finished(error))) {
                break;
            } else if goal.games.is_none() && 10 * earlier.repeats > 9 * earlier.played {
                return Err("nearly all new games repeat earlier ones, so the error cannot fall \
                            further; use a larger book"
                    .into());
            }
            let due = (stage.end * limits).min(self.pairs_allowed());
            let expected = match goal.error.filter(|_| self.pairs_allowed() > first_pairs) {
                None => Some(self.pairs_allowed()),
                Some(_) if earlier.played < first_pairs => None,
                Some(error) => Some(
                    forecast.pairs_for(error, &layout, &earlier, due).min(self.pairs_allowed()),
                ),
            };
            progress.set_total(expected.map(|pairs| 2 * pairs));
            let design = |(pairs, fit)| Design::after(&layout, pairs, goal.error.zip(Some(fit)));
            let designs = Vec::from_iter(pairs().zip(&fits).map(design));
            let status = self.status(&fits);
            let play = |worker: &mut Worker, index: u64| {
                self.play_pair(worker, &designs[(index % limits) as usize], &handicaps, index)
            };
            pool.run(done..due, play, |(result, forfeits), warnings| {
                log.append(result.to_string())?;
                done += 1;
                progress.warn([warnings, forfeits].concat());
                let news =
                    expected.and_then(|all| forecast.news(done, all, forecast.started.elapsed()));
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
        log.sync()
    }

    /// The median error as the report gives it: of the real changes, at the greatest limit.
    fn status(&self, fits: &[Fit]) -> String {
        let error = |row| Some(fits.last()?.effect(row).ok()?.error);
        median(self.plan.rows_of(&[RowRole::Played]).filter_map(error))
            .map_or(String::new(), |error| format!("median error {error:.0} Elo"))
    }

    /// The handicap of each row in the games.
    fn handicaps(&self, speeds: &Speeds) -> Result<Vec<Handicap>, String> {
        let handicap = |(row, variant): (_, &Option<PlayerVariant>)| {
            let options =
                variant.iter().flat_map(|variant| rows::options(&self.base.settings, variant));
            let log_speed = self.plan.log_speed(row, speeds);
            let missing = || format!("{SPEEDS_FILE} has no speed for {}", row.name);
            Ok(Handicap { options: options.collect(), log_speed: log_speed.ok_or_else(missing)? })
        };
        self.plan.played().iter().zip(&self.variants).map(handicap).collect()
    }

    /// Also returns a warning for each forfeit.
    fn play_pair(
        &self,
        worker: &mut Worker,
        design: &Design,
        handicaps: &[Handicap],
        index: u64,
    ) -> Result<(PairResult, Vec<String>), String> {
        let SurveyPlan { nodes, seed, shard, .. } = &self.plan;
        let number = shard.unwrap_or_default().task(index);
        let nodes = nodes[index as usize % nodes.len()];
        let mut rng = Rng::stream(!seed, number);
        let players = design.draw(&mut rng);
        let rows = |player: usize| players[player].iter().map(|&row| &handicaps[usize::from(row)]);
        let options: [Options; 2] =
            [0, 1].map(|player| rows(player).flat_map(|row| row.options.clone()).collect());
        let side = |entrant: usize| {
            let limits = Limits { nodes: Some(nodes), ..Limits::default() };
            let limits = charged(limits, rows(entrant).map(|row| row.log_speed).sum());
            Side { entrant, limits, options: &options[entrant] }
        };
        let opening = self.openings.get(number);
        let luck = [rng.next_u64(), rng.next_u64()];
        let pair = worker.play_pair([0, 1].map(side), &opening, number, luck)?;
        let result = PairResult {
            nodes,
            opening: opening.position().key(),
            half_points: pair.half_points,
            forfeits: pair.forfeits.len() as u8,
            depth: median(pair.depths.into_iter().map(f64::from)).unwrap_or(0.0),
            players,
        };
        Ok((result, pair.forfeits))
    }
}
