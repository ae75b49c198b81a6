//! The slope and the best value of each number that a survey has tried at several values.

use std::collections::BTreeMap;

use super::model::{Effect, Fit};
use super::plan::{Row, RowRole};
use super::report::SurveyReport;

/// The Elo of a number as a parabola through the base's value.
pub struct Curve<'a> {
    pub key: &'a str,
    pub value: i32,
    /// Each value that was tried, with its row.
    pub points: Vec<(i32, usize)>,
    pub step: i32,
    /// The Elo of one step up from the base's value.
    pub slope: Effect,
    pub best: Option<i32>,
}

impl SurveyReport {
    /// The curves at the greatest limit. Few games show no best value.
    pub(super) fn curves(&self) -> Vec<Curve<'_>> {
        let mut keys = BTreeMap::<_, Vec<_>>::new();
        for row in self.plan.rows_of(&[RowRole::Played]) {
            if let Row { key, numbers: Some([base, value]), .. } = &self.plan.rows[row] {
                keys.entry((key, *base)).or_default().push((*value, row));
            }
        }
        let main = self.main();
        let curves =
            keys.into_iter().filter_map(|((key, base), tried)| curve(key, base, tried, &main.fit));
        curves
            .map(|curve| Curve { best: curve.best.filter(|_| !main.is_small()), ..curve })
            .collect()
    }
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
    let [least, most] = [0, points.len() - 1].map(|end| points[end].0);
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
    let slope = coefficient(fourths, -cubes)?;
    let bend = coefficient(-cubes, squares)?;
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

    /// A fit of two rows that both lose.
    fn fit() -> Fit {
        let row = RowTraits { family: Some(0), ..RowTraits::default() };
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
