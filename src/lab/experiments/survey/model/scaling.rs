//! How an effect changes with the length of the search.

use super::Effect;

/// The Elo that an effect gains with each doubling: the slope of the line through `points`, each of
/// which is a number of doublings and the effect there. They come from separate games, so their errors
/// are independent. All weigh alike, so that the line is the same however the games were shared.
pub fn per_doubling(points: &[(f64, Effect)]) -> Option<Effect> {
    let middle = points.iter().map(|(x, _)| x).sum::<f64>() / points.len() as f64;
    let spread: f64 = points.iter().map(|(x, _)| (x - middle).powi(2)).sum();
    let terms = || points.iter().map(|&(x, effect)| ((x - middle) / spread, effect));
    (spread > 1e-6).then(|| Effect {
        elo: terms().map(|(weight, effect)| weight * effect.elo).sum(),
        error: terms().map(|(weight, effect)| (weight * effect.error).powi(2)).sum::<f64>().sqrt(),
    })
}
