//! What a survey's folders show: a figure for each row, with its marks, and the curves of numbers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::direct;
use super::model::{Company, Effect, Fit, NoFigure, discoveries, median};
use super::plan::{Plan, Role, Row, YARDSTICK_FACTOR};
use super::results::Results;
use super::speeds::{self, SPEEDS_FILE, Speeds};
use crate::lab::experiments::ablation::ratio::Ratio;
use crate::lab::experiments::report::{Evidence, Warning};

/// A placebo this many deviations from zero is not chance.
const PLACEBO_ALARM: f64 = 3.3;

pub struct Findings {
    pub plan: Plan,
    pub games: u64,
    /// In the order of the plan's limits.
    pub levels: Vec<Level>,
    pub speeds: Speeds,
    /// For each row, its direct match and the games of that.
    pub direct: Vec<Option<(Evidence, u64)>>,
    pub warnings: Vec<Warning>,
}

/// The findings at one limit.
pub struct Level {
    pub nodes: u64,
    pub games: u64,
    pub depth: f64,
    pub fit: Fit,
    /// For each row.
    pub figures: Vec<Figure>,
}

#[derive(Clone, Copy)]
pub struct Figure {
    /// Or why there is none.
    pub effect: Result<Effect, &'static str>,
    /// Whether it differs from zero, with the false discovery rate controlled.
    pub is_discovery: bool,
}

/// The Elo of a number as a parabola through the base's value.
pub struct Curve<'a> {
    pub key: &'a str,
    pub value: i32,
    /// Each value that was tried, with its row.
    pub points: Vec<(i32, usize)>,
    pub step: i32,
    /// At the base's value, for one step up.
    pub slope: Effect,
    pub best: Option<i32>,
}

impl Findings {
    /// The findings of each survey among `folders`, whose parts are fitted together.
    pub fn read_each(folders: &[PathBuf]) -> Result<Vec<Self>, String> {
        let mut groups: Vec<(Plan, Vec<&Path>)> = Vec::new();
        for folder in folders {
            let plan = Plan::read(folder)?;
            match groups.iter_mut().find(|(first, _)| first.mismatch(&plan).is_none()) {
                Some((_, parts)) => parts.push(folder),
                None => groups.push((plan, vec![folder])),
            }
        }
        groups.iter().map(|(_, parts)| Self::read(parts)).collect()
    }

    /// Pools the games of shards, or of surveys that differ only in their seeds.
    pub fn read(folders: &[&Path]) -> Result<Self, String> {
        let plan = Plan::read(folders[0])?;
        let mut results = Results::new(&plan);
        let mut shards = Vec::new();
        for folder in folders {
            let part = Plan::read(folder)?;
            shards.extend(part.shard);
            if let Some(what) = plan.mismatch(&part) {
                let (first, other) = (folders[0].display(), folder.display());
                return Err(format!(
                    "{first} and {other} are different surveys: they differ in {what}"
                ));
            }
            results.add(&plan, folder, u64::MAX)?;
        }
        let speeds = speeds::read(folders[0])?.0;
        let level = |(level, &nodes): (&super::results::Level, &u64)| {
            let (fit, pairs) = (Fit::new(&plan.layout(), &level.pairs), level.pairs.len());
            let (games, depth) = (2 * pairs as u64, level.depth_sum / pairs.max(1) as f64);
            Level { nodes, games, depth, figures: figures(&plan, &fit, &speeds), fit }
        };
        let levels: Vec<Level> = results.levels.iter().zip(&plan.nodes).map(level).collect();
        let direct = |row: &Row| {
            folders.iter().find_map(|it| direct::read(it, &row.name).transpose()).transpose()
        };
        let direct = plan.rows.iter().map(direct).collect::<Result<_, _>>()?;
        let games = 2 * results.played;
        let mut warnings = Warning::of_many_players(games, 2 * results.repeats, results.forfeits);
        warnings.extend(Warning::of_shards(&shards));
        warnings.extend(levels.iter().find_map(|level| failed_placebo(&plan, level)));
        warnings.extend(missing_speeds(&plan, &speeds));
        Ok(Self { plan, games, levels, speeds, direct, warnings })
    }

    /// The deepest limit, whose figures sort the rows.
    pub fn main(&self) -> &Level {
        self.levels.last().expect("a plan has a limit")
    }

    pub fn speed(&self, row: usize) -> Option<Ratio> {
        self.speeds.get(&self.plan.rows[row].name).copied()
    }

    /// The rows that the games or the speeds measure, from the greatest loss, and then the checks.
    pub fn sorted(&self) -> Vec<usize> {
        let rows = &self.plan.rows;
        let mut sorted: Vec<usize> =
            (0..rows.len()).filter(|&row| rows[row].role.why_unmeasured().is_none()).collect();
        let is_check = |row: usize| matches!(rows[row].role, Role::Placebo | Role::Yardstick);
        let elo = |row: usize| self.main().figures[row].effect.map_or(f64::INFINITY, |it| it.elo);
        let place = |row: usize| if is_check(row) { f64::NAN } else { elo(row) };
        sorted.sort_by(|&left, &right| place(left).total_cmp(&place(right)));
        sorted
    }

    pub fn unmeasured(&self) -> impl Iterator<Item = (usize, &'static str)> {
        let rows = self.plan.rows.iter().enumerate();
        rows.filter_map(|(index, row)| Some((index, row.role.why_unmeasured()?)))
    }

    /// The played rows, first those where a change seems to gain or depends on its company.
    pub fn by_surprise(&self) -> Vec<usize> {
        let Level { fit, figures, .. } = self.main();
        let surprise = |row: usize| {
            let flagged = if fit.company(row).is_some() { 3.0 } else { 0.0 };
            figures[row]
                .effect
                .map_or(f64::NEG_INFINITY, |it| it.z().max(-2.0) + flagged + it.z() / 100.0)
        };
        let mut rows: Vec<usize> = self.rows_of(Role::Played).collect();
        rows.sort_by(|&left, &right| surprise(right).total_cmp(&surprise(left)));
        rows
    }

    pub fn rows_of(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.plan.rows.len()).filter(move |&row| self.plan.rows[row].role == role)
    }

    pub fn median_error(&self, level: &Level) -> Option<f64> {
        median(
            self.rows_of(Role::Played)
                .filter_map(|row| Some(level.figures[row].effect.ok()?.error)),
        )
    }

    /// How the row depends on its company, in words.
    pub fn company(&self, row: usize) -> Option<String> {
        let levels = self.levels.iter().filter(|_| self.plan.rows[row].role == Role::Played);
        Some(match levels.rev().find_map(|level| level.fit.company(row))? {
            Company::Crowd => "depends on its company".to_owned(),
            Company::Partner(other) => {
                format!("depends on {}", self.plan.rows[usize::from(other)].name)
            }
        })
    }

    /// For each number that was tried at two values or more.
    pub fn curves<'a>(&'a self, level: &Level) -> Vec<Curve<'a>> {
        let mut keys = BTreeMap::<_, Vec<_>>::new();
        for row in self.rows_of(Role::Played) {
            if let Row { key, numbers: Some([base, value]), .. } = &self.plan.rows[row] {
                keys.entry((key, *base)).or_default().push((*value, row));
            }
        }
        keys.into_iter().filter_map(|((key, base), it)| curve(key, base, it, &level.fit)).collect()
    }
}

pub fn why_no_figure(reason: NoFigure) -> &'static str {
    match reason {
        NoFigure::TooFewPairs => "too few games",
        NoFigure::Confounded => "cannot be told apart from other rows",
        NoFigure::NeverMattered => "changed no result",
    }
}

fn figures(plan: &Plan, fit: &Fit, speeds: &Speeds) -> Vec<Figure> {
    let yardstick = plan.rows.iter().position(|row| row.role == Role::Yardstick);
    let per_log_speed = yardstick.map(|row| fit.combination(&[(row, 1.0 / YARDSTICK_FACTOR.ln())]));
    let effect = |(index, row): (usize, &Row)| {
        let speed = speeds.get(&row.name).zip(per_log_speed);
        match (row.role, speed) {
            (Role::Speed, Some((speed, Ok(worth)))) => {
                let error = (worth.elo * speed.error).hypot(worth.error * speed.log).max(0.1);
                Ok(Effect { elo: worth.elo * speed.log, error })
            }
            (Role::Speed, _) if !speeds.contains_key(&row.name) => Err("not timed"),
            (Role::Speed, _) => Err(why_no_figure(NoFigure::TooFewPairs)),
            (role, _) if !role.is_in_games() => Err(role.why_unmeasured().unwrap_or_default()),
            (_, speed) => {
                let Effect { elo, error } = fit.effect(index).map_err(why_no_figure)?;
                // The speed that was charged is a measurement too.
                let of_speed = speed.and_then(|(speed, worth)| Some(worth.ok()?.elo * speed.error));
                Ok(Effect { elo, error: error.hypot(of_speed.unwrap_or(0.0)) })
            }
        }
    };
    let effects: Vec<_> = plan.rows.iter().enumerate().map(effect).collect();
    let scores: Vec<f64> = effects.iter().flatten().map(|effect| effect.z()).collect();
    let mut marks = discoveries(&scores).into_iter();
    let figure = |effect: Result<Effect, _>| Figure {
        effect,
        is_discovery: effect.is_ok() && marks.next() == Some(true),
    };
    effects.into_iter().map(figure).collect()
}

fn failed_placebo(plan: &Plan, level: &Level) -> Option<Warning> {
    let placebos = plan.rows.iter().zip(&level.figures).filter(|(it, _)| it.role == Role::Placebo);
    let (row, _) = placebos
        .into_iter()
        .find(|(_, figure)| figure.effect.is_ok_and(|effect| effect.z().abs() > PLACEBO_ALARM))?;
    let sentence =
        format!("{} changes nothing, yet stands out: do not trust the errors.", row.name);
    Some(Warning { kind: "placebo", sentence })
}

fn missing_speeds(plan: &Plan, speeds: &Speeds) -> Option<Warning> {
    let missing = plan.untimed(speeds).count();
    let sentence = format!(
        "{SPEEDS_FILE} lacks the speed of {missing} of the rows, so their errors may be too small."
    );
    (missing > 0).then_some(Warning { kind: "missing speeds", sentence })
}

/// Least squares for `slope` x + `bend` x², where x is in steps from the base's value.
fn curve<'a>(
    key: &'a str,
    value: i32,
    mut points: Vec<(i32, usize)>,
    fit: &Fit,
) -> Option<Curve<'a>> {
    points.sort_unstable();
    let step = points.iter().map(|(tried, _)| (tried - value).abs()).min()?;
    let (least, most) = (points[0].0, points[points.len() - 1].0);
    // Values that lie close together, as seen from the base's, are one point and fix no parabola.
    if 2 * (most - least) < step {
        return None;
    }
    let xs: Vec<f64> =
        points.iter().map(|(tried, _)| f64::from(tried - value) / f64::from(step)).collect();
    let [squares, cubes, fourths] = [2, 3, 4].map(|n| xs.iter().map(|x| x.powi(n)).sum::<f64>());
    let coefficient = |linear: f64, quadratic: f64| {
        let weight =
            |x: &f64| (linear * x + quadratic * x * x) / (squares * fourths - cubes * cubes);
        let weights = points.iter().zip(&xs).map(|(&(_, row), x)| (row, weight(x)));
        fit.combination(&weights.collect::<Vec<_>>()).ok()
    };
    let (slope, bend) = (coefficient(fourths, -cubes)?, coefficient(-cubes, squares)?);
    let peak = (f64::from(value) - f64::from(step) * slope.elo / (2.0 * bend.elo)).round() as i32;
    let tried = least.min(value)..=most.max(value);
    // A value such as 127 for "always" lies so far out that the parabola means nothing between.
    let is_near = |tried: i32| (tried - peak).abs() <= 2 * step;
    let is_supported = is_near(value) || points.iter().any(|&(tried, _)| is_near(tried));
    let best = (bend.elo < -bend.error && tried.contains(&peak) && is_supported).then_some(peak);
    Some(Curve { key, value, points, step, slope, best })
}

#[cfg(test)]
mod tests {
    use super::super::model::{Layout, Pairs, RowTraits};
    use super::*;

    /// Of two rows that both lose.
    fn fit() -> Fit {
        let row = RowTraits { family: Some(0), conflicts: Vec::new() };
        let layout = Layout { rows: vec![row; 2], interactions: Vec::new() };
        let mut pairs = Pairs::default();
        for half_points in [0, 1, 2].repeat(100) {
            (0..2).for_each(|row| pairs.push(&[vec![row], Vec::new()], half_points));
        }
        Fit::new(&layout, &pairs)
    }

    #[test]
    fn a_best_value_lies_near_one_that_was_tried() {
        let best = |low| curve("key", 0, vec![(low, 0), (2, 1)], &fit()).unwrap().best;
        assert_eq!([best(-2), best(-127)], [Some(0), None]);
    }

    #[test]
    fn values_bunched_far_from_the_base_give_no_slope() {
        let has_curve = |base| curve("key", base, vec![(-1, 0), (1, 1)], &fit()).is_some();
        assert_eq!([0, -3, -127].map(has_curve), [true, true, false]);
    }
}
