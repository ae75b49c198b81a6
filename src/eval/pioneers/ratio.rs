//! Ratios as scores. Negamax needs a score that changes sign with the side, and the logarithm of a
//! ratio does that while ranking positions in the same order.

use std::f64::consts::LN_2;

/// The ratio of two positive totals, scaled so that a pawn is worth about 100 when each total is
/// worth `pawns_at_start` pawns. Equal ratios give equal scores, because division rounds exactly.
#[inline]
pub fn centipawns(ours: i32, theirs: i32, pawns_at_start: f64) -> i32 {
    let ratio = f64::from(ours.max(theirs)) / f64::from(ours.min(theirs));
    (ours - theirs).signum() * (100.0 * pawns_at_start * ln(ratio) + 0.5) as i32
}

/// The centipawns that each unit of the difference between two totals is worth.
pub fn unit([white, black]: [i32; 2], pawns_at_start: f64) -> f64 {
    let more = f64::from(white.max(black));
    let less = f64::from(white.min(black));
    let slope = if white == black { 1.0 / more } else { ln(more / less) / (more - less) };
    100.0 * pawns_at_start * slope
}

/// The logarithm of a number of at least 1, within 2e-6. `f64::ln` may differ from one platform to
/// the next, and every build must search the same nodes.
#[inline]
fn ln(x: f64) -> f64 {
    let doublings = (x as u32).ilog2();
    let power = f64::from(1_u32 << doublings);
    // ln(x / power) = 2 atanh(z), and z is below 1/3.
    let z = (x - power) / (x + power);
    let terms = [1.0 / 9.0, 1.0 / 7.0, 1.0 / 5.0, 1.0 / 3.0, 1.0];
    let series = terms.into_iter().fold(0.0, |sum, term| sum * z * z + term);
    f64::from(doublings) * LN_2 + 2.0 * z * series
}
