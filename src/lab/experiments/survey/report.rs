//! What a survey's folders show: a figure for each row, with its mark, and the reasons for doubt.

use std::path::{Path, PathBuf};

use darkswitch::personality::Fingerprint;

use super::TWIN_FILE;
use super::limit::Limit;
use super::model::{Effect, Fit, Interaction, NoFigure, discoveries, median, per_doubling};
use super::plan::{CHANGES, Row, RowRole, SurveyPlan};
use super::probes::{PROBES_FILE, Probes};
use super::results::{LimitPairs, Results, Withdrawal};
use super::speeds::Speeds;
use super::warnings::{self, of_folders};
use crate::lab::experiments::report::{self, Choices, Evidence, Warning};
use crate::lab::games::speedtest::Ratio;
use crate::lab::games::stats::MIN_OBSERVATIONS;
use crate::lab::games::subject::Finding;
use crate::lab::output::text::shell_line;
use crate::lab::store::origin::Origin;
use crate::lab::store::{Kind, file_name};

const NO_GAMES: &str = "pairs.txt is missing or empty, so no games are counted from there.";
const OTHER_SPEEDS: &str = "the speeds differ from the first folder's, which are shown, so the same \
    row got other nodes. Time them once with --prepare, and give each part --from.";

pub struct SurveyReport {
    pub plan: SurveyPlan,
    pub games: u64,
    /// The results at each of the plan's limits.
    pub limits: Vec<LimitResult>,
    /// With several limits, each row's change in Elo for a doubling of the search.
    pub scaling: Option<Vec<Figure>>,
    /// The command of the first folder that records one.
    pub command: Option<String>,
    /// The seed of each part, once.
    pub seeds: Vec<u64>,
    speeds: Speeds,
    probes: Probes,
    /// For each row, what its direct match shows, and the games of that.
    pub direct: Vec<Option<(Evidence, u64)>>,
    pub warnings: Vec<Warning>,
}

pub struct LimitResult {
    pub limit: Limit,
    /// The nodes of a typical move, if the engine counts them.
    pub nodes_searched: Option<f64>,
    /// For each row in the games, why it was withdrawn.
    pub withdrawals: Vec<Option<Withdrawal>>,
    /// The games that count, which repeats and forfeits do not.
    pub games: u64,
    pub depth: f64,
    pub fit: Fit,
    /// A figure for each row.
    pub figures: Vec<Figure>,
}

#[derive(Clone, Copy)]
pub struct Figure {
    /// The effect, or why there is none.
    pub effect: Result<Effect, &'static str>,
    /// Whether the effect differs from zero, with the false discovery rate controlled.
    pub is_discovery: bool,
}

/// Where a survey keeps the match of the row with this name.
pub fn direct_folder(survey: &Path, row: &str) -> PathBuf {
    // An option's name may differ from another only in what a file's name cannot hold.
    let name = file_name(row);
    let is_plain = name == row.replace(' ', "_");
    let hash = format!("-{:.8}", Fingerprint::EMPTY.with(row).to_string());
    survey.join("direct").join(name + if is_plain { "" } else { &hash })
}

impl SurveyReport {
    /// The report of each survey among `folders`, whose parts are fitted together.
    pub fn read_each(folders: &[PathBuf]) -> Result<Vec<Self>, String> {
        let mut surveys: Vec<Vec<(&Path, SurveyPlan)>> = Vec::new();
        for folder in folders {
            let plan = SurveyPlan::read(folder)?;
            match surveys.iter_mut().find(|parts| parts[0].1.differences(&plan).is_empty()) {
                Some(parts) => parts.push((folder, plan)),
                None => surveys.push(vec![(folder, plan)]),
            }
        }
        surveys.iter().map(|parts| Self::of_parts(parts)).collect()
    }

    pub fn read(folder: &Path) -> Result<Self, String> {
        Self::of_parts(&[(folder, SurveyPlan::read(folder)?)])
    }

    /// Pools the games of shards, or of surveys that differ only in their seeds.
    fn of_parts(parts: &[(&Path, SurveyPlan)]) -> Result<Self, String> {
        let plan = parts[0].1.clone();
        let speeds = Speeds::read(parts[0].0)?;
        let probes = Probes::read(parts[0].0)?;
        let mut results = Results::new(&plan);
        let mut empty = Vec::new();
        let mut retimed = Vec::new();
        for &(folder, ref part) in parts {
            let own = Speeds::read(folder)?;
            let differs = |row: &Row| plan.log_speed(row, &own) != plan.log_speed(row, &speeds);
            let has_games = results.add(&plan, folder)? > 0;
            let is_prepared = folder.join(TWIN_FILE).exists()
                || folder.join(PROBES_FILE).exists() && part.shard.is_none();
            if has_games && plan.played().iter().any(differs) {
                retimed.push(folder);
            } else if !has_games && !is_prepared {
                empty.push(folder);
            }
        }
        let limits = results.by_limit.iter().zip(&plan.limits);
        let limits = Vec::from_iter(
            limits.map(|(pairs, &limit)| LimitResult::new(&plan, limit, pairs, &speeds, &probes)),
        );
        let direct = |row: &Row| {
            parts.iter().find_map(|(folder, _)| read_direct(folder, row).transpose()).transpose()
        };
        let direct = plan.rows.iter().map(direct).collect::<Result<_, _>>()?;
        let games = 2 * results.played();
        let mut warnings = Warning::of_many_players(games, 2 * results.repeats, results.forfeits);
        warnings.extend(warnings::faulty_rows(&plan, &limits));
        warnings.extend(limits.iter().filter_map(warnings::overshoot));
        warnings.extend(warnings::varying_engine(&plan, &probes));
        warnings.extend(
            warnings::few_games(&limits).into_iter().chain(warnings::missing_shards(parts)),
        );
        warnings.extend(of_folders("missing games", &empty, NO_GAMES));
        warnings.extend(of_folders("different speeds", &retimed, OTHER_SPEEDS));
        warnings.extend(limits.iter().find_map(|limit| warnings::failed_placebo(&plan, limit)));
        warnings.extend(warnings::missing_speeds(&plan, &speeds, &limits[0]));
        let scaling = (limits.len() > 1).then(|| scaling(&limits));
        let command = parts.iter().find_map(|(folder, _)| command(folder));
        let mut seeds = Vec::from_iter(parts.iter().map(|(_, part)| part.seed));
        seeds.sort_unstable();
        seeds.dedup();
        Ok(Self { plan, games, limits, scaling, command, seeds, speeds, probes, direct, warnings })
    }

    /// The greatest limit, whose figures sort the rows.
    pub fn main(&self) -> &LimitResult {
        self.limits.last().expect("a plan has a limit")
    }

    pub fn speed(&self, row: usize) -> Option<Ratio> {
        self.speeds.get(&self.plan.rows[row].name)
    }

    /// The changes that the games or the speeds measure, from the greatest loss, and then the controls.
    pub fn sorted(&self) -> Vec<usize> {
        let figures = &self.main().figures;
        let elo = |row: usize| figures[row].effect.map_or(f64::INFINITY, |effect| effect.elo);
        let mut rows = Vec::from_iter(self.plan.rows_of(CHANGES));
        rows.sort_by(|&left, &right| elo(left).total_cmp(&elo(right)));
        rows.extend(self.plan.rows_of(&[RowRole::Placebo, RowRole::NodeDoubling]));
        rows
    }

    pub fn unmeasured(&self) -> impl Iterator<Item = (usize, &'static str)> {
        let rows = self.plan.rows.iter().enumerate();
        rows.filter_map(|(index, row)| Some((index, row.role.why_unmeasured()?)))
    }

    /// The played rows, first those where a change seems to gain or interacts with others.
    pub fn by_surprise(&self) -> Vec<usize> {
        let LimitResult { fit, figures, .. } = self.main();
        let surprise = |row: usize| {
            let flagged = if fit.interaction_of(row).is_some() { 3.0 } else { 0.0 };
            let z = figures[row].effect.map(Effect::z);
            z.map_or(f64::NEG_INFINITY, |z| z.max(-2.0) + flagged + z / 100.0)
        };
        let mut rows = Vec::from_iter(self.plan.rows_of(&[RowRole::Played]));
        rows.retain(|&row| self.main().withdrawals[row].is_none());
        rows.sort_by(|&left, &right| surprise(right).total_cmp(&surprise(left)));
        rows
    }

    pub fn median_error(&self, limit: &LimitResult) -> Option<f64> {
        let error = |row: usize| Some(limit.figures[row].effect.ok()?.error);
        median(self.plan.rows_of(&[RowRole::Played]).filter_map(error))
    }

    /// How the row interacts with others, in words.
    pub fn interaction_of(&self, row: usize) -> Option<String> {
        let is_played = self.plan.rows[row].role == RowRole::Played;
        let limits = self.limits.iter().filter(|limit| is_played && !limit.is_small());
        let partner = match limits.rev().find_map(|limit| limit.fit.interaction_of(row))? {
            Interaction::Diffuse => "other changes",
            Interaction::With(other) => &self.plan.rows[usize::from(other)].name,
        };
        Some(format!("interacts with {partner}"))
    }

    pub fn notes(&self, index: usize) -> Vec<String> {
        let Row { name, dependents, role, members, .. } = &self.plan.rows[index];
        let mut notes = Vec::from_iter(self.interaction_of(index));
        let members = Vec::from_iter(members.iter().map(|(key, value)| format!("{key}={value}")));
        notes.extend((!members.is_empty()).then(|| members.join(", ")));
        let limit = self.main().limit;
        if limit.is_timed() && matches!(self.probes.finding(limit, name), Finding::Idle(_)) {
            notes.push("changes no search to a fixed depth".into());
        }
        notes.extend(
            (!dependents.is_empty()).then(|| format!("with {} off", dependents.join(", "))),
        );
        notes.extend((*role == RowRole::Speed).then(|| "from its speed alone".to_owned()));
        let of_match = self.direct[index].iter().flat_map(|(evidence, _)| &evidence.warnings);
        notes.extend(of_match.map(|warning| format!("direct match: {}", warning.sentence)));
        notes
    }
}

impl LimitResult {
    fn new(
        plan: &SurveyPlan,
        limit: Limit,
        played: &LimitPairs,
        speeds: &Speeds,
        probes: &Probes,
    ) -> Self {
        let withdrawals = played.withdrawals(plan, limit, probes);
        let fit = Fit::new(&plan.layout(|row| withdrawals[row].is_some()), &played.pairs);
        let mut effects = effects(plan, &fit, speeds);
        for (effect, withdrawal) in effects.iter_mut().zip(&withdrawals) {
            withdrawal.iter().for_each(|why| *effect = Err(why.words()));
        }
        let pairs = played.pairs.len() as u64;
        Self {
            limit,
            nodes_searched: played.mean_nodes(),
            withdrawals,
            games: 2 * pairs,
            depth: played.mean_depth(),
            fit,
            figures: marked(effects, pairs >= MIN_OBSERVATIONS),
        }
    }

    /// Whether there are so few games that the errors are rough, and show nothing.
    pub fn is_small(&self) -> bool {
        self.games < 2 * MIN_OBSERVATIONS
    }

    /// The Elo that the changes of a player add up to on average, unless no row has a figure.
    pub fn mean_elo_from_base(&self) -> Option<f64> {
        self.figures.iter().any(|figure| figure.effect.is_ok()).then_some(self.fit.mean_strength)
    }
}

/// Marks the discoveries among `effects`, if there are enough games to go by.
fn marked(effects: Vec<Result<Effect, &'static str>>, has_games: bool) -> Vec<Figure> {
    let scores = Vec::from_iter(effects.iter().flatten().map(|effect| effect.z()));
    let mut marks = discoveries(&scores).into_iter();
    let figure = |effect: Result<_, _>| Figure {
        effect,
        is_discovery: effect.is_ok() && marks.next() == Some(true) && has_games,
    };
    effects.into_iter().map(figure).collect()
}

/// A doubling is one of time on a clock, and else of the nodes that were really searched.
fn scaling(limits: &[LimitResult]) -> Vec<Figure> {
    let goes_by_nodes =
        limits.iter().all(|limit| limit.nodes_searched.is_some() && !limit.limit.is_timed());
    let doublings = |limit: &LimitResult| {
        limit.nodes_searched.filter(|_| goes_by_nodes).map_or(limit.limit.doublings(), f64::log2)
    };
    let slope = |row: usize| {
        let point = |limit: &LimitResult| Some((doublings(limit), limit.figures[row].effect.ok()?));
        per_doubling(&Vec::from_iter(limits.iter().filter_map(point))).ok_or("needs two limits")
    };
    marked(
        (0..limits[0].figures.len()).map(slope).collect(),
        !limits.iter().any(LimitResult::is_small),
    )
}

/// The command of the survey in `folder`, without the number of jobs, which changes no result.
fn command(folder: &Path) -> Option<String> {
    let mut words = Origin::read(folder).ok()??.words;
    if let Some(flag) = words.iter().position(|word| word == "--jobs") {
        words.drain(flag..words.len().min(flag + 2));
    }
    Some(shell_line(&words))
}

fn effects(plan: &SurveyPlan, fit: &Fit, speeds: &Speeds) -> Vec<Result<Effect, &'static str>> {
    let doubling = plan.rows_of(&[RowRole::NodeDoubling]).next();
    let per_log_speed =
        doubling.and_then(|row| fit.combination(&[(row, std::f64::consts::LOG2_E)]).ok());
    let effect = |(index, row): (usize, &Row)| {
        let speed = speeds.get(&row.name);
        if let Some(why) = row.role.why_unmeasured() {
            Err(why)
        } else if row.role == RowRole::Speed {
            let speed = speed.ok_or("not timed")?;
            let worth = per_log_speed.ok_or(NoFigure::TooFewPairs.words())?;
            let error = (worth.elo * speed.error).hypot(worth.error * speed.log).max(0.1);
            Ok(Effect { elo: worth.elo * speed.log, error })
        } else {
            let Effect { elo, error } = fit.effect(index).map_err(NoFigure::words)?;
            // The speed that was charged is a measurement too.
            let of_speed = speed.zip(per_log_speed).map(|(speed, worth)| worth.elo * speed.error);
            Ok(Effect { elo, error: error.hypot(of_speed.unwrap_or(0.0)) })
        }
    };
    plan.rows.iter().enumerate().map(effect).collect()
}

fn read_direct(survey: &Path, row: &Row) -> Result<Option<(Evidence, u64)>, String> {
    let folder = direct_folder(survey, &row.name);
    if Kind::of(&folder) != Some(Kind::MATCH) {
        return Ok(None);
    }
    let results = report::read(&[&folder], &Choices::default())?.results;
    let played = results.first().filter(|tally| tally.games() > 0);
    Ok(played.map(|tally| (tally.evidence(), tally.games())))
}
