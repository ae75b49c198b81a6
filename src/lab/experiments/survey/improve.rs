//! Which of a survey's changes to keep.

use super::model::shrink;
use super::plan::CHANGES;
use super::report::SurveyReport;

/// A change is kept if its shrunken estimate is a gain of this much, and a gain is this likely.
const LEAST_GAIN: f64 = 1.0;
const LEAST_CHANCE: f64 = 0.7;

/// The rows to keep, each with its shrunken Elo, best first. The best-looking of many rows are
/// overrated, so the raw estimates would keep many changes that only had luck.
pub fn chosen(report: &SurveyReport) -> Vec<(usize, f64)> {
    let rows = &report.plan.rows;
    let figures = &report.main().figures;
    let candidates = report.plan.rows_of(CHANGES);
    let (indices, effects): (Vec<usize>, Vec<_>) =
        candidates.filter_map(|row| Some((row, figures[row].effect.ok()?))).unzip();
    let mut gains: Vec<_> = indices.into_iter().zip(shrink(&effects)).collect();
    gains.retain(|(_, belief)| belief.elo >= LEAST_GAIN && belief.chance_of_gain >= LEAST_CHANCE);
    gains.sort_by(|(_, left), (_, right)| right.elo.total_cmp(&left.elo));
    let mut kept: Vec<(usize, f64)> = Vec::new();
    for (row, belief) in gains {
        let clashes = |&(other, _): &(usize, f64)| {
            rows[other].key == rows[row].key
                || rows[row].conflicts.iter().any(|&conflict| usize::from(conflict) == other)
        };
        if !kept.iter().any(clashes) {
            kept.push((row, belief.elo));
        }
    }
    kept
}
