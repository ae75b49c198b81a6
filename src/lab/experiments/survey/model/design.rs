//! Which rows each player has.
//!
//! A row is measured together with its player's other changes, and large effects interact with
//! those most. So there are two kinds of player. An ordinary one has many small changes. A
//! focused one has a single large change, or a pair under test, and few others.

use super::fit::rough_effects;
use super::{Fit, Layout, Pairs, Players, RowIndex, median, shrink};
use darkswitch::chess::Rng;
use std::ops::Range;

const FIRST_STAGE_PAIRS: u64 = 64;
/// A row that is likely to be worth more Elo than this is large.
const LARGE: f64 = 50.0;
/// Above this many Elo, a small row's share falls with its size.
const SLIGHT: f64 = 12.0;
/// The greatest chance that an ordinary player has a given row.
const MAX_SHARE: f64 = 0.45;
/// The part of its share that a row keeps when it is known well enough.
const RETIRED: f64 = 0.1;
/// The mean number of changes in an ordinary player, and their summed sizes in Elo, at most.
const MAX_CHANGES: f64 = 24.0;
const MAX_LOAD: f64 = 115.0;
/// After this many pairs the load falls slowly, so that the doubt about interactions keeps step
/// with the noise.
const FULL_LOAD_PAIRS: f64 = 2000.0;
/// A focused player has this part of an ordinary one's small changes.
const FOCUSED_LOAD: f64 = 0.5;
/// The claim of a small row on the players, where that of a large row is 1.
const SMALL_CLAIM: f64 = 1.2;
/// An interaction compares players with both rows, with either and with neither. The first three
/// each have this claim.
const PAIR_CLAIM: f64 = 6.0;

/// The stage in which the pair with this index lies. Shares change only between stages,
/// so the games do not depend on how the work was split or interrupted.
pub fn stage_of(index: u64) -> Range<u64> {
    let mut stage = 0..FIRST_STAGE_PAIRS;
    while stage.end <= index {
        stage = stage.end..stage.end + (stage.end / 5).max(FIRST_STAGE_PAIRS / 2);
    }
    stage
}

pub struct Design<'a> {
    layout: &'a Layout,
    /// For each row, the chance that an ordinary player has it.
    shares: Vec<f64>,
    /// What a focused player can have, each with its chance.
    foci: Vec<(Vec<RowIndex>, f64)>,
}

impl<'a> Design<'a> {
    /// The design that follows these pairs. With a `goal` and their fit, rows whose error is within it retire.
    pub fn after(layout: &'a Layout, pairs: &Pairs, goal: Option<(f64, &Fit)>) -> Self {
        let rows = layout.rows.len();
        let rough = rough_effects(layout, pairs);
        let usual_error = median(rough.iter().map(|effect| effect.error)).unwrap_or(1.0);
        let doubt = |row: usize| match goal {
            Some((goal, fit)) if fit.is_resolved(row, goal) => RETIRED,
            Some(_) => 1.0,
            None => (1.3 * rough[row].error / rough[row].wanted_error(usual_error))
                .powi(2)
                .clamp(RETIRED, 1.0),
        };
        let mut shares = vec![0.0; rows];
        let mut foci = Vec::new();
        let mut changes = 0.0;
        let mut load = 0.0;
        let mut small_claims = 0.0;
        for (row, belief) in shrink(&rough).into_iter().enumerate() {
            let doubt = doubt(row);
            if layout.rows[row].family.is_none() {
                shares[row] = MAX_SHARE * doubt;
            } else if belief.size > LARGE && rough[row].z().abs() > 1.5 {
                foci.push((vec![row as RowIndex], doubt));
            } else {
                shares[row] = MAX_SHARE * doubt * (SLIGHT / belief.size).min(1.0);
                changes += shares[row];
                load += shares[row] * belief.size;
                small_claims += SMALL_CLAIM * doubt;
            }
        }
        let max_load = MAX_LOAD * (FULL_LOAD_PAIRS / pairs.len() as f64).min(1.0).powf(0.25);
        let excess = (changes / MAX_CHANGES).max(load / max_load).max(1.0);
        shares.iter_mut().for_each(|share| *share /= excess);
        for &[one, other] in &layout.interactions {
            foci.extend([vec![one], vec![other], vec![one, other]].map(|rows| (rows, PAIR_CLAIM)));
        }
        let claims = small_claims + foci.iter().map(|(_, claim)| claim).sum::<f64>();
        foci.iter_mut().for_each(|(_, claim)| *claim /= claims);
        Self { layout, shares, foci }
    }

    /// Two players that have no row in common, since a shared row would tell nothing.
    pub fn draw(&self, rng: &mut Rng) -> Players {
        let mut players = [self.focus(rng), self.focus(rng)];
        if players[0] == players[1] {
            players[rng.below(2)].clear();
        }
        let loads = players.each_ref().map(|rows| if rows.is_empty() { 1.0 } else { FOCUSED_LOAD });
        let mut order: Vec<RowIndex> = (0..self.shares.len() as RowIndex).collect();
        rng.shuffle(&mut order);
        for row in order {
            let share = self.shares[usize::from(row)];
            let lot = rng.unit();
            let side = usize::from(lot >= 0.5);
            let conflicts = &self.layout.rows[usize::from(row)].conflicts;
            let fits = |other: &RowIndex| *other != row && !conflicts.contains(other);
            if lot % 0.5 < share * loads[side] && players[side].iter().all(fits) {
                players[side].push(row);
            }
        }
        players.iter_mut().for_each(|rows| rows.sort_unstable());
        players
    }

    fn focus(&self, rng: &mut Rng) -> Vec<RowIndex> {
        let mut lot = rng.unit();
        let drawn = self.foci.iter().find(|(_, chance)| {
            lot -= chance;
            lot < 0.0
        });
        drawn.map(|(rows, _)| rows.clone()).unwrap_or_default()
    }
}
