//! A side's accuracy, by the method that Lichess publishes, so that the figures compare.

use super::expected_score;
use darkswitch::chess::{Color, Score};

/// What Lichess takes the start position to be worth.
pub const START_SCORE: Score = Score(15);
/// A larger score, or a mate, counts as this many centipawns.
const MAX_SCORE: i32 = 1000;

/// Out of 100. `scores` are White's, one for each position.
///
/// It lies halfway between two means of the moves' accuracies. One is weighted by how sharp the game
/// was at each move. The other is harmonic, so that many easy moves do not hide one blunder.
pub fn of_side(scores: &[Score], first_mover: Color, color: Color) -> Option<f64> {
    let capped = |score: &Score| Score(color.sign() * score.0.clamp(-MAX_SCORE, MAX_SCORE));
    let expected = Vec::from_iter(scores.iter().map(capped).map(expected_score));
    let plies = expected.len() - 1;
    let window = (plies / 10).clamp(2, 8);
    let weigh = |ply: usize| {
        // The window ends with the position after the move, or is the first one.
        let sharpness = deviation(&expected[(ply + 2).saturating_sub(window)..][..window]);
        (of_move(expected[ply] - expected[ply + 1]), sharpness.clamp(0.5, 12.0))
    };
    let moves = Vec::from_iter((usize::from(color != first_mover)..plies).step_by(2).map(weigh));
    let sum = |term: fn(&(f64, f64)) -> f64| moves.iter().map(term).sum::<f64>();
    let weighted = sum(|(accuracy, weight)| accuracy * weight) / sum(|&(_, weight)| weight);
    let harmonic = moves.len() as f64 / sum(|(accuracy, _)| accuracy.max(1.0).recip());
    (!moves.is_empty()).then_some((weighted + harmonic) / 2.0)
}

/// `loss` is in points of the expected score. The added point allows for the judge's own errors.
fn of_move(loss: f64) -> f64 {
    (103.166_81 * (-0.043_544_154 * loss).exp() - 3.166_925 + 1.0).clamp(0.0, 100.0)
}

fn deviation(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt()
}
