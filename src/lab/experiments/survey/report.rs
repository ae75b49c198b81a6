//! What a survey's folders show: a figure for each row, with its mark, and the reasons for doubt.

use std::path::{Path, PathBuf};

use super::TWIN_FILE;
use super::model::{Effect, Fit, Interaction, NoFigure, discoveries, median};
use super::plan::{CHANGES, Row, RowRole, SurveyPlan};
use super::results::{LimitPairs, Results};
use super::speeds::{SPEEDS_FILE, Speeds};
use crate::lab::experiments::report::{self, Choices, Evidence, Warning};
use crate::lab::games::speedtest::Ratio;
use crate::lab::games::stats::MIN_OBSERVATIONS;
use crate::lab::output::text::count;
use crate::lab::store::{Kind, file_name};

/// A placebo this many deviations from zero is not chance.
const PLACEBO_ALARM: f64 = 3.3;
const NO_GAMES: &str = "pairs.txt is missing or empty, so no games are counted from there.";
const OTHER_SPEEDS: &str = "the speeds differ from the first folder's, which are shown, so the same \
    row got other nodes. Time them once with --prepare, and give each part --from.";

pub struct SurveyReport {
    pub plan: SurveyPlan,
    pub games: u64,
    /// The results at each of the plan's limits.
    pub limits: Vec<LimitResult>,
    speeds: Speeds,
    /// For each row, what its direct match shows, and the games of that.
    pub direct: Vec<Option<(Evidence, u64)>>,
    pub warnings: Vec<Warning>,
}

pub struct LimitResult {
    pub nodes: u64,
    /// The games that count, which repeats do not.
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
    survey.join("direct").join(file_name(row))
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
        let mut results = Results::new(&plan);
        let mut empty = Vec::new();
        let mut retimed = Vec::new();
        for &(folder, _) in parts {
            let own = Speeds::read(folder)?;
            let differs = |row: &Row| plan.log_speed(row, &own) != plan.log_speed(row, &speeds);
            let has_games = results.add(&plan, folder, u64::MAX)? > 0;
            if has_games && plan.played().iter().any(differs) {
                retimed.push(folder);
            } else if !has_games && !folder.join(TWIN_FILE).exists() {
                empty.push(folder);
            }
        }
        let limits = results.by_limit.iter().zip(&plan.nodes);
        let limits = Vec::from_iter(
            limits.map(|(pairs, &nodes)| LimitResult::new(&plan, nodes, pairs, &speeds)),
        );
        let direct = |row: &Row| {
            parts.iter().find_map(|(folder, _)| read_direct(folder, row).transpose()).transpose()
        };
        let direct = plan.rows.iter().map(direct).collect::<Result<_, _>>()?;
        let games = 2 * results.played;
        let mut warnings = Warning::of_many_players(games, 2 * results.repeats, results.forfeits);
        warnings.extend(few_games(&limits).into_iter().chain(missing_shards(parts)));
        warnings.extend(of_folders("missing games", &empty, NO_GAMES));
        warnings.extend(of_folders("different speeds", &retimed, OTHER_SPEEDS));
        warnings.extend(limits.iter().find_map(|limit| failed_placebo(&plan, limit)));
        warnings.extend(missing_speeds(&plan, &speeds));
        Ok(Self { plan, games, limits, speeds, direct, warnings })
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
        let Row { dependents, role, .. } = &self.plan.rows[index];
        let mut notes = Vec::from_iter(self.interaction_of(index));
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
    fn new(plan: &SurveyPlan, nodes: u64, played: &LimitPairs, speeds: &Speeds) -> Self {
        let pairs = played.pairs.len();
        let fit = Fit::new(&plan.layout(), &played.pairs);
        let depth = played.depth_sum / pairs.max(1) as f64;
        let effects = effects(plan, &fit, speeds);
        let scores = Vec::from_iter(effects.iter().flatten().map(|effect| effect.z()));
        let mut marks = discoveries(&scores).into_iter();
        let mut limit = Self { nodes, games: 2 * pairs as u64, depth, fit, figures: Vec::new() };
        for effect in effects {
            let is_discovery = effect.is_ok() && marks.next() == Some(true) && !limit.is_small();
            limit.figures.push(Figure { effect, is_discovery });
        }
        limit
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

/// Each seed and each number of shards is a split of its own, which no other's shards complete.
fn missing_shards(parts: &[(&Path, SurveyPlan)]) -> Vec<Warning> {
    let mut shards =
        Vec::from_iter(parts.iter().filter_map(|(_, plan)| Some((plan.seed, plan.shard?))));
    shards.sort_by_key(|(seed, shard)| (*seed, shard.count));
    let splits = shards.chunk_by(|one, other| one.0 == other.0 && one.1.count == other.1.count);
    let splits = splits.map(|split| Vec::from_iter(split.iter().map(|&(_, shard)| shard)));
    splits.filter_map(|split| Warning::of_shards(&split)).collect()
}

fn of_folders(kind: &'static str, folders: &[&Path], complaint: &str) -> Option<Warning> {
    let names =
        Vec::from_iter(folders.iter().map(|folder| folder.display().to_string())).join(", ");
    (!folders.is_empty()).then(|| Warning { kind, sentence: format!("In {names}, {complaint}") })
}

fn few_games(limits: &[LimitResult]) -> Option<Warning> {
    let size = |limit: &LimitResult| {
        format!("{} at {} nodes", count(limit.games / 2, "pair"), limit.nodes)
    };
    let sizes = Vec::from_iter(limits.iter().filter(|limit| limit.is_small()).map(size));
    let sentence = format!(
        "The sample has only {}. Below {MIN_OBSERVATIONS}, errors mean little, and no row is marked.",
        sizes.join(" and ")
    );
    (!sizes.is_empty()).then_some(Warning { kind: "few games", sentence })
}

fn failed_placebo(plan: &SurveyPlan, limit: &LimitResult) -> Option<Warning> {
    let stands_out = |effect: Effect| effect.z().abs() > PLACEBO_ALARM;
    let mut placebos = plan.rows_of(&[RowRole::Placebo]);
    let name =
        &plan.rows[placebos.find(|&row| limit.figures[row].effect.is_ok_and(stands_out))?].name;
    let sentence = format!("{name} changes nothing, yet stands out: do not trust the errors.");
    Some(Warning { kind: "placebo", sentence })
}

fn missing_speeds(plan: &SurveyPlan, speeds: &Speeds) -> Option<Warning> {
    let missing = plan.rows.iter().filter(|row| plan.log_speed(row, speeds).is_none()).count();
    let sentence = format!(
        "{SPEEDS_FILE} lacks the speed of {missing} of the rows, so their errors may be too small."
    );
    (missing > 0).then_some(Warning { kind: "missing speeds", sentence })
}
