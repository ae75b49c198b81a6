//! What the fit believes before it sees a game: weights stay near where they start, and
//! neighbours in a table move together.

use super::samples::Halves;
use darkswitch::personality::weights::Term;

/// How much further a table's entry may move than it may move apart from a neighbour.
const SMOOTHNESS: f32 = 2.0;
/// A weight of this size is expected to move twice as far as one near zero.
const LARGE_WEIGHT: f32 = 50.0;

pub struct Prior {
    start: Vec<Halves>,
    spread: f32,
    neighbours: Vec<(usize, usize)>,
}

impl Prior {
    pub fn new(start: Vec<Halves>, spread: f32) -> Self {
        Self { start, spread, neighbours: Term::ALL.iter().copied().flat_map(neighbours).collect() }
    }

    /// Of half the sum of the squared moves and differences, each over what is expected of it.
    pub fn gradient(&self, weights: &[Halves]) -> Vec<Halves> {
        let mut gradient = vec![[0.0; 2]; weights.len()];
        for half in 0..2 {
            let moved = |at: usize| weights[at][half] - self.start[at][half];
            let spread =
                |at: usize| self.spread * (1.0 + self.start[at][half].abs() / LARGE_WEIGHT);
            for (at, slope) in gradient.iter_mut().enumerate() {
                slope[half] = moved(at) / spread(at).powi(2);
            }
            for &(one, other) in &self.neighbours {
                let pull = (moved(one) - moved(other)) * SMOOTHNESS.powi(2)
                    / (spread(one) * spread(other));
                gradient[one][half] += pull;
                gradient[other][half] -= pull;
            }
        }
        gradient
    }
}

/// The pairs of a term's weights that describe nearly the same thing.
fn neighbours(term: Term) -> Vec<(usize, usize)> {
    use Term::*;
    let is_map = (PawnSquares..=KingSquares).contains(&term)
        || (PawnFromOwnKing..=QueenFromEnemyKing).contains(&term);
    let is_series = (KnightMobility..=QueenMobility).contains(&term)
        || matches!(term, PassedOwnKing | PassedEnemyKing | KingFlights | ChancesPawns);
    let (range, columns) = (term.range(), term.columns());
    let across =
        range.clone().skip(1).filter(|at| is_series || is_map && (at - range.start) % columns != 0);
    let down = range.clone().skip(columns).filter(|_| is_map);
    across.map(|at| (at - 1, at)).chain(down.map(|at| (at - columns, at))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use darkswitch::personality::weights::WEIGHT_COUNT;

    #[test]
    fn a_moved_weight_is_pulled_back_and_pulls_its_neighbours_along() {
        let mut weights = vec![[0.0; 2]; WEIGHT_COUNT];
        let (prior, first) = (Prior::new(weights.clone(), 10.0), Term::RookSquares.range().start);
        weights[first + 4][1] = 5.0;
        let gradient = prior.gradient(&weights);
        let pulled: Vec<_> = (0..WEIGHT_COUNT).filter(|&at| gradient[at][1] < 0.0).collect();
        assert_eq!(pulled, [first, first + 5, first + 8]);
        assert!(gradient[first + 4][1] > 0.0 && gradient.iter().all(|slope| slope[0] == 0.0));
    }
}
