//! Playing a survey's games, stage by stage.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use darkswitch::chess::{Color, Rng};

use super::model::{Design, Fit, RowIndex, median, stage_of};
use super::plan::{Plan, Role, YARDSTICK_FACTOR};
use super::results::{PAIRS_FILE, PairResult, Results};
use super::speeds::{self, SPEEDS_FILE};
use crate::lab::experiments::bench::{Contender, Race};
use crate::lab::games::openings::Openings;
use crate::lab::games::pgn::Outcome;
use crate::lab::games::pool::{Entrant, Options, Pool, Side, Worker};
use crate::lab::games::process::interrupt;
use crate::lab::games::referee::{Limits, Referee};
use crate::lab::store::Folder;

/// For the forecast: an adjudicated game's length, the error that one pair gives a row, and how
/// many times that a survey needs until its last row is resolved.
const PLIES_PER_GAME: f64 = 125.0;
const ERROR_OF_ONE_PAIR: f64 = 450.0;
const STRAGGLERS: f64 = 5.0;
const PROBE_NODES: u64 = 400_000;

/// A survey ends at whichever comes first.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// Over all shards and limits.
    pub games: Option<u64>,
    pub error: Option<f64>,
}

pub struct Survey<'a> {
    pub plan: &'a Plan,
    pub folder: &'a Folder,
    pub openings: &'a Openings,
    /// For each row in the games, the options that give the twin that row.
    pub options: Vec<Options>,
}

impl Survey<'_> {
    fn results(&self, most: u64) -> Result<(Results, u64), String> {
        let mut results = Results::new(self.plan);
        let length = results.add(self.plan, self.folder.path(), most)?;
        Ok((results, length))
    }

    pub fn games_played(&self) -> Result<u64, String> {
        Ok(2 * self.results(u64::MAX)?.0.played)
    }

    /// This shard's part of the games, or an estimate of it if only the error is set.
    pub fn games_expected(&self, goal: Goal) -> u64 {
        let for_error = goal.error.map(|error| {
            let crowding = (self.plan.played().len() as f64 / 80.0).max(1.0);
            let pairs = STRAGGLERS * crowding * (ERROR_OF_ONE_PAIR / error).powi(2);
            2 * pairs as u64 * self.plan.nodes.len() as u64
        });
        for_error.unwrap_or(u64::MAX).min(self.pairs_allowed(goal).saturating_mul(2))
    }

    pub fn nodes_expected(&self, goal: Goal) -> f64 {
        self.games_expected(goal) as f64 * PLIES_PER_GAME * self.plan.mean_nodes() as f64
    }

    fn pairs_allowed(&self, goal: Goal) -> u64 {
        goal.games
            .map_or(u64::MAX, |games| self.plan.shard.unwrap_or_default().share(games.div_ceil(2)))
    }

    /// The processor time of a game, from a few of the twin's searches.
    pub fn time_per_game(&self, twin: &Path) -> Result<Duration, String> {
        let contenders = [Contender { name: self.plan.player.clone(), binary: twin.to_owned() }];
        let nodes = self.plan.mean_nodes();
        let mut race = Race::new(&contenders, Vec::new())?;
        race.positions.truncate(8);
        race.go.nodes = Some(nodes.min(PROBE_NODES / 8));
        let speed = race.run(&contenders, drop)?[0].nodes_per_second();
        Ok(Duration::try_from_secs_f64(PLIES_PER_GAME * nodes as f64 / speed).unwrap_or_default())
    }

    /// Plays until `goal` is met. `progress` hears the games so far, a status and any warnings.
    pub fn play(
        &self,
        twin: Entrant,
        goal: Goal,
        jobs: usize,
        mut progress: impl FnMut(u64, &str, Vec<String>),
    ) -> Result<(), String> {
        let (layout, levels) = (self.plan.layout(), self.plan.nodes.len() as u64);
        let (log_speeds, entrants) = (self.log_speeds()?, [twin.clone(), twin]);
        let mut pool = Pool::new(&entrants, jobs, None);
        let (Results { played: mut done, .. }, length) = self.results(u64::MAX)?;
        let mut log = self.folder.log(PAIRS_FILE, length)?;
        while done < self.pairs_allowed(goal) && !interrupt::requested() {
            let stage = stage_of(done / levels);
            let earlier = self.results(stage.start * levels)?.0.levels;
            let fits: Vec<Fit> = earlier.iter().map(|it| Fit::new(&layout, &it.pairs)).collect();
            let meets = |error| {
                fits.iter().all(|fit| (0..layout.rows.len()).all(|row| fit.is_resolved(row, error)))
            };
            if goal.error.is_some_and(meets) {
                break;
            } else if goal.games.is_none() && self.is_exhausted(stage.start * levels)? {
                return Err("nearly all new games repeat earlier ones, so the error cannot fall \
                            further; use a larger book"
                    .into());
            }
            let designs: Vec<Design> = earlier
                .iter()
                .map(|level| Design::after(&layout, &level.pairs, goal.error))
                .collect();
            let status = self.status(&fits);
            let play = |worker: &mut Worker, index: u64| {
                self.play_pair(worker, &designs[(index % levels) as usize], &log_speeds, index)
            };
            let tasks = done..(stage.end * levels).min(self.pairs_allowed(goal));
            pool.run(tasks, play, |(result, forfeits), warnings| {
                log.append(result.to_string())?;
                done += 1;
                progress(2 * done, &status, [warnings, forfeits].concat());
                Ok(ControlFlow::Continue(()))
            })?;
        }
        log.sync()
    }

    /// The median error as the report gives it: of the real changes, at the greatest limit.
    fn status(&self, fits: &[Fit]) -> String {
        let rows = self.plan.played().iter().enumerate();
        let changes = rows.filter(|(_, row)| row.role == Role::Played);
        median(changes.filter_map(|(index, _)| Some(fits.last()?.effect(index).ok()?.error)))
            .map_or(String::new(), |error| format!("median error {error:.0} Elo"))
    }

    /// Whether the book has too few openings for the rows to give any more new games.
    fn is_exhausted(&self, pairs: u64) -> Result<bool, String> {
        Ok(10 * self.results(pairs)?.0.repeats > 9 * pairs)
    }

    /// For each row in the games, the logarithm of the factor on its player's nodes.
    fn log_speeds(&self) -> Result<Vec<f64>, String> {
        let speeds = speeds::read(self.folder.path())?.0;
        let of_row = |row: &super::plan::Row| match row.role {
            Role::Yardstick => Ok(YARDSTICK_FACTOR.ln()),
            Role::Played if self.plan.charges_speed => {
                let missing = || format!("{SPEEDS_FILE} has no speed for {}", row.name);
                speeds.get(&row.name).map(|speed| speed.log).ok_or_else(missing)
            }
            _ => Ok(0.0),
        };
        self.plan.played().iter().map(of_row).collect()
    }

    /// Also returns a warning for each forfeit.
    fn play_pair(
        &self,
        worker: &mut Worker,
        design: &Design,
        log_speeds: &[f64],
        index: u64,
    ) -> Result<(PairResult, Vec<String>), String> {
        let Plan { nodes, seed, shard, .. } = self.plan;
        let number = shard.unwrap_or_default().task(index);
        let (nodes, rng) = (nodes[index as usize % nodes.len()], &mut Rng::stream(!seed, number));
        let (players, opening) = (design.draw(rng), self.openings.get(number));
        let rows = |player: usize| players[player].iter().map(|&row: &RowIndex| usize::from(row));
        let options: [Options; 2] =
            [0, 1].map(|player| rows(player).flat_map(|row| self.options[row].clone()).collect());
        let side = |entrant: usize| {
            let nodes = speeds::charged(nodes, rows(entrant).map(|row| log_speeds[row]).sum());
            let limits = Limits { nodes: Some(nodes), ..Limits::default() };
            Side { entrant, limits, options: &options[entrant] }
        };
        let (mut half_points, mut depths, mut forfeits) = (0, Vec::new(), Vec::new());
        for (first, sides) in [(Color::White, [0, 1]), (Color::Black, [1, 0])] {
            let (referee, luck) = (Referee::adjudicating(), rng.next_u64());
            let (sheet, conclusion) =
                worker.play(&referee, sides.map(side), opening.clone(), luck)?;
            half_points += match conclusion.outcome() {
                Outcome::Win(winner) => 2 * u8::from(winner == first),
                _ => 1,
            };
            depths.extend(sheet.depths.iter().copied().map(f64::from));
            let game = 2 * number + 1 + first.index() as u64;
            forfeits.extend(conclusion.forfeit_warning([&self.plan.player; 2], game));
        }
        let (opening, depth) = (opening.position().key(), median(depths).unwrap_or(0.0));
        let result = PairResult {
            nodes,
            opening,
            half_points,
            forfeits: forfeits.len() as u8,
            depth,
            players,
        };
        Ok((result, forfeits))
    }
}
