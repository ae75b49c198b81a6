//! A survey that seeks only its best row. Rows that cannot be the best get no games.

use super::{Effect, Fit, Layout, NoFigure};
use crate::lab::games::stats::Z_95;

/// A gain is clear of zero at this many standard errors. That is more than a single test would ask,
/// as the leader is the luckiest of many.
const CLEAR_Z: f64 = 2.6;
/// A race ends early only at this many, by when a leader that was merely lucky has fallen back.
const SETTLED_Z: f64 = 6.0;
/// The leader is good enough once no row is likely to gain this many times as much.
const GOOD_ENOUGH: f64 = 1.3;
/// In that sentence, "likely" means within this many standard errors.
const LIKELY_Z: f64 = 1.5;

#[derive(Clone)]
pub struct Race {
    /// For each row, the number of changes among which its Elo is shared.
    pub sizes: Vec<usize>,
    /// From this many pairs on, any leader that is clear of zero will do.
    pub enough_pairs: u64,
}

/// How a race stands.
pub struct Standing {
    /// The rows, from the best.
    pub order: Vec<usize>,
    pub effects: Vec<Result<Effect, NoFigure>>,
    /// Whether the first row is shown to gain.
    pub is_clear: bool,
    pub is_decided: bool,
    /// Whether each row needs more games.
    contends: Vec<bool>,
}

impl Race {
    pub fn standing(&self, fit: &Fit, pairs: u64) -> Standing {
        let rows = 0..self.sizes.len();
        let effects = Vec::from_iter(rows.clone().map(|row| fit.effect(row)));
        let shared = Vec::from_iter(rows.clone().map(|row| {
            let Effect { elo, error } = fit.raw_effect(row);
            [elo, error / Z_95].map(|figure| figure / self.sizes[row] as f64)
        }));
        // A row with few games must not lead by luck alone.
        let merit = |row: usize| (effects[row].is_ok(), shared[row][0] - shared[row][1]);
        let mut order = Vec::from_iter(rows.clone());
        order.sort_by(|&left, &right| {
            let [left, right] = [left, right].map(merit);
            right.0.cmp(&left.0).then(right.1.total_cmp(&left.1))
        });
        let leader = order[0];
        let [lead, doubt] = shared[leader];
        let contends = rows.map(|row| {
            let [elo, deviation] = shared[row];
            row == leader
                || matches!(effects[row], Err(NoFigure::TooFewPairs | NoFigure::Confounded))
                || elo + LIKELY_Z * deviation.hypot(doubt) > GOOD_ENOUGH * lead
        });
        let is_clear = effects[leader].is_ok() && lead > CLEAR_Z * doubt;
        let contends = Vec::from_iter(contends);
        let is_settled = lead > SETTLED_Z * doubt && contends.iter().filter(|&&it| it).count() == 1;
        let is_decided = is_clear && (is_settled || pairs >= self.enough_pairs);
        Standing { order, effects, is_clear, is_decided, contends }
    }
}

impl Standing {
    /// Keeps the rows that are behind out of the next stage. They come back if the leader falls.
    pub fn narrow(&self, layout: &mut Layout) {
        for (row, contends) in layout.rows.iter_mut().zip(&self.contends) {
            row.is_withdrawn |= !contends;
        }
    }
}

#[cfg(test)]
impl Race {
    /// Runs the race with `play` in place of games, and also returns the number of pairs.
    pub fn simulate(
        &self,
        conflicts: Vec<Vec<super::RowIndex>>,
        most_pairs: u64,
        rng: &mut darkswitch::chess::Rng,
        mut play: impl FnMut(&super::Players, &mut darkswitch::chess::Rng) -> u8,
    ) -> (Standing, u64) {
        let traits =
            |conflicts| super::RowTraits { family: Some(0), conflicts, is_withdrawn: false };
        let rows = Vec::from_iter(conflicts.into_iter().map(traits));
        let mut pairs = super::Pairs::default();
        loop {
            let mut layout = Layout { rows: rows.clone(), interactions: Vec::new() };
            let fit = Fit::new(&layout, &pairs);
            let done = pairs.len() as u64;
            let standing = self.standing(&fit, done);
            if standing.is_decided || done == most_pairs {
                return (standing, done);
            }
            standing.narrow(&mut layout);
            let design = super::Design::after(&layout, &pairs, &fit, super::Aim::Best);
            for _ in done..super::stage_of(done).end.min(most_pairs) {
                let players = design.draw(rng);
                pairs.push(&players, play(&players, rng));
            }
        }
    }
}
