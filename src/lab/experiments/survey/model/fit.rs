//! The Elo of every row at once, by logistic regression.
//!
//! A player's strength is the sum of its rows' effects, plus a term for each two of them. Those
//! terms vanish for a player with one change, so a row's own coefficient is its effect at the base.
//! There are too many to fit one by one, so the term of rows i and j is modelled as
//!
//! ```text
//! drift(i) + drift(j) + overlap x effect(i) x effect(j)
//! ```
//!
//! and only a pair that the user names, or that the residuals single out, gets one of its own. The
//! drifts are shrunk towards zero, and what remains unknown of them widens the errors.

use std::f64::consts::LN_10;
use std::fmt;

use super::matrix::{Cholesky, Matrix, Sparse};
use super::pairs::{Pair, Pairs};
use super::{Layout, RowIndex, discoveries, shrink};
use crate::lab::games::stats::{Estimate, Z_95};
use crate::lab::output::text::tidy;

/// Log-odds per Elo.
const SLOPE: f64 = LN_10 / 400.0;
/// A pair's score varies about this much of what one toss of a coin would. It only weighs the
/// games against the priors: the errors come from the residuals.
const DISPERSION: f64 = 0.4;
/// The prior deviation of an effect. It only keeps a lopsided fit finite.
const EFFECT_PRIOR: f64 = 500.0;
/// Two effects of this many Elo may well interact by as many. Smaller ones do so in proportion to
/// their product, and those of one family by `KINSHIP` times as much.
const INTERACTION_SCALE: f64 = 43.0;
const KINSHIP: f64 = 1.5;
/// Other changes can hide much of a large effect, and then also hides how much there was to hide. So a
/// row of over this many Elo gets more room for its drift, up to a limit, and a smaller one less.
const ROOMY_SIZE: f64 = 30.0;
const MAX_ROOM: f64 = 2.2;
/// In that product no size counts as less or more than these: a switch that seems worthless may
/// only have a substitute.
const SIZE_RANGE: (f64, f64) = (6.0, 200.0);
/// The prior deviation of `overlap`: a player 100 Elo weaker may feel each change 15% less.
const OVERLAP_PRIOR: f64 = 0.0015;
/// A drift that the games show to be real has its prior widened by this factor.
const WIDENING: f64 = 4.0;
const SUSPECT_Z: f64 = 3.2;
/// Thousands of pairs of rows are screened, so one must stand out this far to get a term.
const PARTNER_Z: f64 = 3.2;
const PARTNER_PRIOR: f64 = 60.0;
const MAX_PARTNERS: usize = 50;
/// A row in fewer pairs gets no figure.
const MIN_PAIRS: usize = 10;
/// Nor does one whose variance is this many times what it would be if no other row resembled it.
const MAX_INFLATION: f64 = 12.0;
/// The costly sums of squares use at most about this many pairs; the estimates use them all.
const SAMPLE_PAIRS: usize = 50_000;
const MAX_ITERATIONS: usize = 30;
const MAX_STEP: f64 = 200.0;
const TOLERANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    pub elo: f64,
    /// Half a 95% interval. It is above zero.
    pub error: f64,
}

impl Effect {
    pub fn z(self) -> f64 {
        Z_95 * self.elo / self.error
    }

    /// The error that will do: nobody needs a large effect to the last Elo.
    pub fn wanted_error(self, goal: f64) -> f64 {
        goal.max(self.elo.abs() / 3.0)
    }
}

impl From<Estimate> for Effect {
    fn from(Estimate { elo, error, .. }: Estimate) -> Self {
        Self { elo, error }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:+.0} +/- {:.0}", tidy(self.elo, 0), self.error.max(1.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoFigure {
    TooFewPairs,
    /// The row came and went together with other rows.
    Confounded,
    /// Every pair that the row was in was drawn, as pairs between identical engines are.
    NeverMattered,
}

impl NoFigure {
    pub fn words(self) -> &'static str {
        match self {
            Self::TooFewPairs => "too few games",
            Self::Confounded => "cannot be told apart from other rows",
            Self::NeverMattered => "changed no result",
        }
    }
}

/// How a row's effect depends on its player's other changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interaction {
    /// The effect depends on how many there are.
    Diffuse,
    With(RowIndex),
}

/// Columns: each row's effect, each row's drift, the overlap, and each pair that has a term.
struct Model<'a> {
    layout: &'a Layout,
    /// A first estimate of each effect, within the range of sizes. Empty until there is one.
    sizes: Vec<f64>,
    partners: Vec<[RowIndex; 2]>,
    /// One over the prior variance of each coefficient.
    precisions: Vec<f64>,
    coefficients: Vec<f64>,
}

pub struct Fit {
    coefficients: Vec<f64>,
    covariance: Matrix,
    /// Why there is no figure, for each row and then each named interaction.
    obstacles: Vec<Option<NoFigure>>,
    appearances: Vec<usize>,
    /// The rows that are not withdrawn.
    in_play: Vec<usize>,
    interactions: Vec<Option<Interaction>>,
    /// The mean number of changes in a player, and the mean Elo that they add up to.
    pub mean_changes: f64,
    pub mean_strength: f64,
}

/// Each row's mean effect among the other changes that it has met, which is quick to fit and more precise
/// than the effect at the base.
pub(super) fn rough_effects(layout: &Layout, pairs: &Pairs) -> Vec<Effect> {
    Model::of_effects(layout).rough_effects(pairs, stride(pairs)).0
}

pub(super) fn expected_score(lead: f64) -> f64 {
    1.0 / (1.0 + (-SLOPE * lead).exp())
}

fn stride(pairs: &Pairs) -> usize {
    pairs.len().div_ceil(SAMPLE_PAIRS).max(1)
}

impl Fit {
    pub fn new(layout: &Layout, pairs: &Pairs) -> Self {
        let rows = layout.rows.len();
        let stride = stride(pairs);
        let mut model = Model::of_effects(layout);
        let (rough, confounded) = model.rough_effects(pairs, stride);
        model.add_interactions(&rough, pairs, stride);
        let mut drifts = model.drift_scores(pairs, stride);
        if model.loosen(&drifts, pairs, stride) {
            drifts = model.drift_scores(pairs, stride);
        }
        let inverse = model.solve(pairs, 1, stride).inverse();
        let noise = model.noise(pairs, stride, &inverse);
        let covariance = inverse.sandwich(&noise.plus_diagonal(&model.precisions));

        let mut interactions: Vec<_> = discoveries(&drifts)
            .into_iter()
            .map(|drifts| drifts.then_some(Interaction::Diffuse))
            .collect();
        for (column, &[one, other]) in (2 * rows + 1..).zip(&model.partners) {
            if model.coefficients[column].powi(2)
                > PARTNER_Z.powi(2) * covariance.row(column)[column]
            {
                interactions[usize::from(one)] = Some(Interaction::With(other));
                interactions[usize::from(other)] = Some(Interaction::With(one));
            }
        }
        let census = Census::of(&model, pairs);
        let obstacle = |term: usize| match census.appearances[term] {
            ..MIN_PAIRS => Some(NoFigure::TooFewPairs),
            _ if confounded.get(term) == Some(&true) => Some(NoFigure::Confounded),
            _ => (!census.mattered[term]).then_some(NoFigure::NeverMattered),
        };
        let players = 2.0 * pairs.len().max(1) as f64;
        let real = || (0..rows).filter(|&row| layout.rows[row].family.is_some());
        let share = |row: usize| census.appearances[row] as f64 / players;
        Self {
            obstacles: (0..census.appearances.len()).map(obstacle).collect(),
            mean_changes: real().map(share).sum(),
            mean_strength: real().map(|row| share(row) * model.coefficients[row]).sum(),
            appearances: census.appearances,
            in_play: (0..rows).filter(|&row| !layout.rows[row].is_withdrawn).collect(),
            coefficients: model.coefficients,
            covariance,
            interactions,
        }
    }

    pub fn effect(&self, row: usize) -> Result<Effect, NoFigure> {
        self.combination(&[(row, 1.0)])
    }

    /// A row's effect, even where that is too poorly known to be shown.
    pub(super) fn raw_effect(&self, row: usize) -> Effect {
        self.estimate(&[(row, 1.0)])
    }

    /// Whether more games would be wasted on the row, if errors of `goal` will do.
    pub fn is_resolved(&self, row: usize, goal: f64) -> bool {
        let estimate = self.raw_effect(row);
        self.obstacles[row] != Some(NoFigure::TooFewPairs)
            && estimate.error <= estimate.wanted_error(goal)
    }

    pub fn is_finished(&self, goal: f64) -> bool {
        self.in_play.iter().all(|&row| self.is_resolved(row, goal))
    }

    /// The greatest factor by which a row's error exceeds the one that will do.
    pub(super) fn shortfall(&self, goal: f64) -> f64 {
        let estimates = self.in_play.iter().map(|&row| self.raw_effect(row));
        estimates.map(|effect| effect.error / effect.wanted_error(goal)).fold(1.0, f64::max)
    }

    fn rows(&self) -> usize {
        self.interactions.len()
    }

    /// A weighted sum of rows' effects, with the error that their covariance gives.
    pub fn combination(&self, weights: &Sparse) -> Result<Effect, NoFigure> {
        let obstacle = weights.iter().find_map(|&(row, _)| self.obstacles[row]);
        obstacle.map_or_else(|| Ok(self.estimate(weights)), Err)
    }

    /// What the two rows of a named pair are worth together, beyond the sum of their effects.
    pub fn interaction(&self, index: usize) -> Result<Effect, NoFigure> {
        let rows = self.rows();
        self.obstacles[rows + index].map_or(Ok(self.estimate(&[(2 * rows + 1 + index, 1.0)])), Err)
    }

    fn estimate(&self, weights: &Sparse) -> Effect {
        let elo = weights.iter().map(|&(column, weight)| weight * self.coefficients[column]).sum();
        Effect { elo, error: Z_95 * self.covariance.quadratic(weights).max(1e-6).sqrt() }
    }

    /// The number of players that had the row.
    pub fn appearances(&self, row: usize) -> usize {
        self.appearances[row]
    }

    pub fn interaction_of(&self, row: usize) -> Option<Interaction> {
        self.interactions[row]
    }
}

/// What the games hold of each row, and then of each named interaction.
struct Census {
    appearances: Vec<usize>,
    mattered: Vec<bool>,
}

impl Census {
    fn of(model: &Model, pairs: &Pairs) -> Self {
        let Layout { rows, interactions } = model.layout;
        let terms = rows.len() + interactions.len();
        let mut appearances = vec![0; terms];
        let mut mattered = vec![false; terms];
        for Pair { players, score } in pairs.every(1) {
            for player in players {
                let named =
                    (rows.len()..).zip(interactions).filter(|(_, pair)| has_both(player, pair));
                for term in player.iter().map(|&row| row.into()).chain(named.map(|(term, _)| term))
                {
                    appearances[term] += 1;
                    mattered[term] |= score != 0.5;
                }
            }
        }
        Self { appearances, mattered }
    }
}

fn has_both(player: &[RowIndex], pair: &[RowIndex; 2]) -> bool {
    pair.iter().all(|row| player.binary_search(row).is_ok())
}

impl<'a> Model<'a> {
    fn of_effects(layout: &'a Layout) -> Self {
        let rows = layout.rows.len();
        let precisions = vec![EFFECT_PRIOR.powi(-2); rows];
        let coefficients = vec![0.0; rows];
        Self { layout, sizes: Vec::new(), partners: Vec::new(), precisions, coefficients }
    }

    /// The rows of a player that can interact.
    fn changes(&self, player: &[RowIndex]) -> impl Iterator<Item = usize> + Clone {
        let rows = player.iter().map(|&row| usize::from(row));
        rows.filter(|&row| self.layout.rows[row].family.is_some())
    }

    /// Adds a player's columns to `x`.
    fn add_player(&self, player: &[RowIndex], sign: f64, x: &mut Vec<(usize, f64)>) {
        x.extend(player.iter().map(|&row| (row.into(), sign)));
        let rows = self.layout.rows.len();
        let changes = self.changes(player);
        let others = changes.clone().count().saturating_sub(1) as f64;
        if self.sizes.is_empty() || others == 0.0 {
            return;
        }
        let mut sum = 0.0;
        let mut products = 0.0;
        for row in changes {
            x.push((rows + row, sign * others));
            products += sum * self.sizes[row];
            sum += self.sizes[row];
        }
        for (column, pair) in (2 * rows + 1..).zip(&self.partners) {
            if has_both(player, pair) {
                // A pair with a term of its own is left out of the shared ones.
                let [one, other] = pair.map(usize::from);
                x.extend([(column, sign), (rows + one, -sign), (rows + other, -sign)]);
                products -= self.sizes[one] * self.sizes[other];
            }
        }
        x.push((2 * rows, sign * products));
    }

    /// Shows `visit` every `stride`th pair with its columns and its expected score.
    fn each(&self, pairs: &Pairs, stride: usize, mut visit: impl FnMut(Pair, &Sparse, f64)) {
        let mut x = Vec::new();
        for pair in pairs.every(stride) {
            x.clear();
            self.add_player(pair.players[0], 1.0, &mut x);
            self.add_player(pair.players[1], -1.0, &mut x);
            let lead: f64 =
                x.iter().map(|&(column, value)| value * self.coefficients[column]).sum();
            visit(pair, &x, expected_score(lead));
        }
    }

    /// The Hessian of the negative log-posterior.
    fn information(&self, pairs: &Pairs, stride: usize) -> Matrix {
        let scale = stride as f64 * SLOPE * SLOPE / DISPERSION;
        Matrix::sum_of_squares(self.coefficients.len(), |add| {
            self.each(pairs, stride, |_, x, expected| add(scale * expected * (1.0 - expected), x));
        })
        .plus_diagonal(&self.precisions)
    }

    /// Newton's method on every `stride`th pair, with the Hessian from every `sample`th.
    fn solve(&mut self, pairs: &Pairs, stride: usize, sample: usize) -> Cholesky {
        let mut information = self.information(pairs, sample).cholesky();
        for _ in 0..MAX_ITERATIONS {
            let priors = self.coefficients.iter().zip(&self.precisions);
            let mut gradient: Vec<f64> =
                priors.map(|(value, precision)| -value * precision).collect();
            self.each(pairs, stride, |pair, x, expected| {
                let pull = stride as f64 * SLOPE / DISPERSION * (pair.score - expected);
                x.iter().for_each(|&(column, value)| gradient[column] += pull * value);
            });
            let step = information.solve(gradient);
            let effects = &step[..self.layout.rows.len()];
            let longest =
                effects.iter().fold(0.0, |longest: f64, change| longest.max(change.abs()));
            let damping = (MAX_STEP / longest).min(1.0);
            self.coefficients
                .iter_mut()
                .zip(&step)
                .for_each(|(value, step)| *value += damping * step);
            if longest < TOLERANCE {
                break;
            } else if longest > MAX_STEP / 10.0 {
                information = self.information(pairs, sample).cholesky();
            }
        }
        information
    }

    /// The variance of the gradient, from the residuals. Each is topped up by the part of its
    /// variance that the fit has absorbed, which is its leverage.
    fn noise(&self, pairs: &Pairs, stride: usize, inverse: &Matrix) -> Matrix {
        let scale = (SLOPE / DISPERSION).powi(2);
        Matrix::sum_of_squares(self.coefficients.len(), |add| {
            self.each(pairs, stride, |pair, x, expected| {
                let variance = DISPERSION * expected * (1.0 - expected);
                let leverage =
                    if stride > 1 { 0.0 } else { scale * variance * inverse.quadratic(x) };
                let square = (pair.score - expected).powi(2) + leverage * variance;
                add(stride as f64 * scale * square, x);
            });
        })
    }

    /// Fits the effects alone, and says of each whether it is confounded.
    fn rough_effects(&mut self, pairs: &Pairs, stride: usize) -> (Vec<Effect>, Vec<bool>) {
        self.solve(pairs, stride, stride);
        let information = self.information(pairs, stride);
        let inverse = information.clone().cholesky().inverse();
        let effect = |(row, &elo): (usize, &f64)| {
            let variance = inverse.row(row)[row];
            let is_confounded = information.row(row)[row] * variance > MAX_INFLATION;
            (Effect { elo, error: Z_95 * variance.sqrt() }, is_confounded)
        };
        self.coefficients.iter().enumerate().map(effect).unzip()
    }

    /// Shows `visit` each two changes of each player, with the player's residual.
    fn each_couple(&self, pairs: &Pairs, stride: usize, mut visit: impl FnMut(usize, usize, f64)) {
        let mut changes = Vec::new();
        self.each(pairs, stride, |pair, _, expected| {
            for (player, sign) in pair.players.into_iter().zip([1.0, -1.0]) {
                changes.clear();
                changes.extend(self.changes(player));
                for (place, &row) in changes.iter().enumerate() {
                    for &other in &changes[..place] {
                        visit(other, row, sign * (pair.score - expected));
                    }
                }
            }
        });
    }

    /// Adds the terms for interactions. A row's drift is the mean of its interactions with the rows that
    /// it met, so its prior follows from theirs and from how often it met each.
    fn add_interactions(&mut self, rough: &[Effect], pairs: &Pairs, stride: usize) {
        let rows = &self.layout.rows;
        let (least, most) = SIZE_RANGE;
        let mut meetings = vec![vec![0.0; rows.len()]; rows.len()];
        self.each_couple(pairs, stride, |one, other, _| {
            meetings[one][other] += 1.0;
            meetings[other][one] += 1.0;
        });
        let beliefs = shrink(rough);
        self.sizes = beliefs.iter().map(|belief| belief.elo.clamp(-most, most)).collect();
        let size = |row: usize| beliefs[row].size.min(most).hypot(least);
        let drift_precision = |(row, meetings): (usize, &Vec<f64>)| {
            let spread = |(other, times): (usize, &f64)| {
                let kinship = if rows[row].family == rows[other].family { KINSHIP } else { 1.0 };
                (times * kinship * size(row) * size(other) / INTERACTION_SCALE).powi(2)
            };
            let room = (size(row) / ROOMY_SIZE).sqrt().min(MAX_ROOM);
            let variance = room * room * meetings.iter().enumerate().map(spread).sum::<f64>();
            (1.0 + meetings.iter().sum::<f64>().powi(2)) / (1.0 + variance)
        };
        let drifts: Vec<f64> = meetings.iter().enumerate().map(drift_precision).collect();
        self.precisions.extend(drifts.into_iter().chain([OVERLAP_PRIOR.powi(-2)]));
        self.coefficients.resize(self.precisions.len(), 0.0);
        self.layout.interactions.iter().for_each(|&pair| self.add_partners(pair, EFFECT_PRIOR));
    }

    fn add_partners(&mut self, pair: [RowIndex; 2], prior: f64) {
        self.partners.push(pair);
        self.precisions.push(prior.powi(-2));
        self.coefficients.push(0.0);
    }

    /// Fits, and returns each drift over the deviation that it would have by chance.
    fn drift_scores(&mut self, pairs: &Pairs, stride: usize) -> Vec<f64> {
        let rows = self.layout.rows.len();
        let inverse = self.solve(pairs, stride, stride).inverse();
        let score = |column: usize| {
            let cells = inverse.row(column);
            let of_priors: f64 = cells.iter().zip(&self.precisions).map(|(a, b)| a * a * b).sum();
            let by_chance = (stride as f64 * (cells[column] - of_priors)).max(1e-12);
            self.coefficients[column] / by_chance.sqrt()
        };
        (rows..2 * rows).map(score).collect()
    }

    /// Makes room for the interactions that the games hint at, and says whether there were any.
    fn loosen(&mut self, drifts: &[f64], pairs: &Pairs, stride: usize) -> bool {
        let rows = self.layout.rows.len();
        let mut sums = vec![[0.0; 2]; rows * rows];
        self.each_couple(pairs, stride, |one, other, residual| {
            let [sum, squares] = &mut sums[one * rows + other];
            (*sum, *squares) = (*sum + residual, *squares + residual * residual);
        });
        let scores = sums.iter().map(|[sum, squares]| sum.abs() / squares.sqrt());
        let couple = |at: usize| [at / rows, at % rows].map(|row| row as RowIndex);
        let mut found: Vec<_> = scores.enumerate().map(|(at, z)| (z, couple(at))).collect();
        found.retain(|(z, pair)| *z > PARTNER_Z && !self.partners.contains(pair));
        found.sort_by(|left, right| right.0.total_cmp(&left.0));
        found
            .iter()
            .take(MAX_PARTNERS)
            .for_each(|&(_, couple)| self.add_partners(couple, PARTNER_PRIOR));

        let suspects: Vec<usize> = (0..rows).filter(|&row| drifts[row].abs() > SUSPECT_Z).collect();
        suspects.iter().for_each(|row| self.precisions[rows + row] /= WIDENING * WIDENING);
        !found.is_empty() || !suspects.is_empty()
    }
}
