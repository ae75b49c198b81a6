//! How many pairs a survey will need for its errors.
//!
//! No formula says so, since the last rows to be resolved are those whose interactions are least
//! known. So the rest of the survey is rehearsed, with dice in place of games.

use darkswitch::chess::Rng;

use super::fit::{expected_score, rough_effects};
use super::{Aim, Design, Fit, Layout, Pairs, RowIndex, shrink, stage_of};
use crate::lab::games::process::interrupt;

/// A rehearsal plays at most this many pairs, so that it takes little time beside the games.
const HORIZON: u64 = 12_000;
/// Beyond the horizon, the pairs are taken to grow with this power of the greatest shortfall.
const GROWTH: f64 = 1.5;

/// About how many pairs there will be when every row is resolved, if errors of `goal` will do.
pub fn pairs_needed(layout: &Layout, played: &Pairs, goal: f64) -> u64 {
    let beliefs = shrink(&rough_effects(layout, played));
    let effects = Vec::from_iter(beliefs.iter().map(|belief| belief.size.copysign(belief.elo)));
    let score = |players: [&[RowIndex]; 2]| {
        let [first, second]: [f64; 2] =
            players.map(|rows| rows.iter().map(|&row| effects[usize::from(row)]).sum());
        expected_score(first - second)
    };
    // Draws and lopsided openings make a pair vary less than two tosses of a coin, so only a part of
    // the rehearsed pairs are tossed for.
    let mut scatter = 0.0;
    let mut scatter_of_coins = f64::MIN_POSITIVE;
    for pair in played.every(1) {
        let expected = score(pair.players);
        scatter += (pair.score - expected).powi(2);
        scatter_of_coins += expected * (1.0 - expected) / 2.0;
    }
    let mut rng = Rng::new(played.len() as u64);
    let mut pairs = played.clone();
    loop {
        let done = pairs.len() as u64;
        let fit = Fit::new(layout, &pairs);
        if fit.is_finished(goal) {
            return done;
        } else if done > played.len() as u64 + HORIZON || interrupt::requested() {
            return (done as f64 * fit.shortfall(goal).powf(GROWTH)) as u64;
        }
        let design = Design::after(layout, &pairs, &fit, Aim::Error(goal));
        for _ in done..stage_of(done).end {
            let players = design.draw(&mut rng);
            let expected = score(players.each_ref().map(Vec::as_slice));
            let half_points = if rng.unit() < scatter / scatter_of_coins {
                2 * (u8::from(rng.unit() < expected) + u8::from(rng.unit() < expected))
            } else {
                (4.0 * expected + rng.unit()) as u8
            };
            pairs.push(&players, half_points);
        }
    }
}
