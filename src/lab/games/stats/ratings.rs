//! Maximum-likelihood ratings for several players, with a draw as half a win.

use super::{Counts, Moments, Z_95, expected_score};
use std::f64::consts::LN_10;

/// The change in log-odds for one Elo.
const SLOPE: f64 = LN_10 / 400.0;
/// Newton's method overshoots on lopsided results unless its steps are limited.
const MAX_STEP: f64 = 150.0;

/// All the results between two players.
pub struct Encounter {
    players: [usize; 2],
    games_each: f64,
    results: Moments,
}

impl Encounter {
    pub fn new<const N: usize>(players: [usize; 2], counts: &Counts<N>) -> Self {
        let games_each = Counts::<N>::GAMES_EACH as f64;
        Self { players, games_each, results: Moments::of(counts.regularized()) }
    }

    /// The first player's lead in any figure that there is one of for each player.
    fn lead(&self, figures: &[f64]) -> f64 {
        figures[self.players[0]] - figures[self.players[1]]
    }
}

/// Elo against the average player or a chosen one, and half its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub elo: f64,
    pub error: f64,
}

/// `None` unless games connect all the players. The errors come from the variance that was
/// observed, so they allow for draws and for the two games of a pair being correlated.
/// The rating of the `anchor` is zero, or without one their average is.
pub fn ratings(
    players: usize,
    encounters: &[Encounter],
    anchor: Option<usize>,
) -> Option<Vec<Rating>> {
    if !connected(players, encounters) {
        return None;
    }
    let mut elos = vec![0.0; players];
    for _ in 0..100 {
        let (surplus, inverse) = newton_terms(&elos, encounters);
        let steps: Vec<f64> =
            inverse.iter().map(|row| row.iter().zip(&surplus).map(|(a, b)| a * b).sum()).collect();
        let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
        if longest < 1e-6 {
            break;
        }
        for (elo, step) in elos.iter_mut().zip(steps) {
            *elo += step * (MAX_STEP / longest).min(1.0);
        }
    }
    let (_, mut inverse) = newton_terms(&elos, encounters);
    if let Some(anchor) = anchor {
        let (zero, its_row) = (elos[anchor], inverse[anchor].clone());
        elos.iter_mut().for_each(|elo| *elo -= zero);
        for row in &mut inverse {
            row.iter_mut().zip(&its_row).for_each(|(cell, its_cell)| *cell -= its_cell);
        }
    }
    let rate = |(&elo, sensitivity): (&f64, Vec<f64>)| {
        let share = |it: &Encounter| {
            (it.games_each * it.lead(&sensitivity)).powi(2) * it.results.total * it.results.variance
        };
        let error = Z_95 * encounters.iter().map(share).sum::<f64>().sqrt();
        (elo + error).is_finite().then_some(Rating { elo, error })
    };
    elos.iter().zip(inverse).map(rate).collect()
}

fn connected(players: usize, encounters: &[Encounter]) -> bool {
    let mut groups: Vec<usize> = (0..players).collect();
    for encounter in encounters {
        let [kept, merged] = encounter.players.map(|player| groups[player]);
        groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
    }
    groups.iter().all(|&group| group == groups[0])
}

/// Each player's points above expectation, and how the ratings move for each such point.
fn newton_terms(elos: &[f64], encounters: &[Encounter]) -> (Vec<f64>, Vec<Vec<f64>>) {
    let mut surplus = vec![0.0; elos.len()];
    // A constant in every cell pins the average rating at zero, and changes nothing else.
    let mut curvature = vec![vec![SLOPE; elos.len()]; elos.len()];
    for encounter in encounters {
        let ([a, b], expected) = (encounter.players, expected_score(encounter.lead(elos)));
        let games = encounter.games_each * encounter.results.total;
        let weight = SLOPE * games * expected * (1.0 - expected);
        for (one, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
            surplus[one] += sign * games * (encounter.results.mean - expected);
            curvature[one][one] += weight;
            curvature[one][other] -= weight;
        }
    }
    (surplus, invert(curvature))
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no pivoting.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|cell| *cell /= divisor);
        let pivot_row = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|(index, _)| *index != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, above)| *cell -= factor * above);
        }
    }
    matrix
}
