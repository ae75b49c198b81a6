//! Which rows each player has.
//!
//! A row is measured together with its player's other changes, and large effects interact with
//! those most. So there are two kinds of player. An ordinary one has many small changes. A
//! focused one has a single large change, or a pair under test, and nothing else. The base itself
//! plays as a focused player too, which ties both kinds to its strength.

use super::fit::rough_effects;
use super::{Effect, Fit, Layout, Pairs, Players, RowIndex, RowTraits, median, shrink};
use darkswitch::chess::Rng;
use std::ops::Range;

const FIRST_STAGE_PAIRS: u64 = 64;
/// A row that is likely to be worth more Elo than this is large.
const LARGE: f64 = 33.0;
/// Above a threshold, a small row's share falls with its size. That is the greatest of these numbers
/// of Elo that does not overload the players. The first stage knows no sizes, and takes its own.
const THRESHOLDS: [f64; 8] = [48.0, 32.0, 24.0, 16.0, 12.0, 9.0, 7.0, 6.0];
const FIRST_THRESHOLD: f64 = 12.0;
/// The greatest chance that an ordinary player has a given row.
const MAX_SHARE: f64 = 0.45;
/// The part of its share that a row keeps when it is known well enough.
const RETIRED: f64 = 0.1;
/// The mean number of changes in an ordinary player, and their summed sizes in Elo, at most.
const MAX_CHANGES: f64 = 24.0;
const MAX_LOAD: f64 = 125.0;
/// After this many pairs the load falls slowly, so that the doubt about interactions keeps step
/// with the noise.
const FULL_LOAD_PAIRS: f64 = 2000.0;
/// A large row is known well enough at this many times the median error, or this part of its size.
const LARGE_ERROR: f64 = 3.0;
const LARGE_PART: f64 = 0.21;
/// At that error its claim on the players is 1. The claim rises steeply with the error, up to a limit.
const CLAIM_POWER: i32 = 4;
const MAX_CLAIM: f64 = 4.0;
const SMALL_CLAIM: f64 = 1.2;
/// The base serves all large rows at once, so its claim is this part of the root of their squares.
const BASE_CLAIM: f64 = 0.7;
/// An interaction compares players with both rows, with either and with neither. The first three
/// each have this claim.
const PAIR_CLAIM: f64 = 8.0;

/// The stage in which the pair with this index lies. Shares change only between stages,
/// so the games do not depend on how the work was split or interrupted.
pub fn stage_of(index: u64) -> Range<u64> {
    let mut stage = 0..FIRST_STAGE_PAIRS;
    while stage.end <= index {
        stage = stage.end..stage.end + (stage.end / 5).max(FIRST_STAGE_PAIRS / 2);
    }
    stage
}

/// A row that ordinary players have.
struct SmallRow {
    row: usize,
    /// How many Elo it is likely to be worth, either way.
    size: f64,
    /// From 1 for a row that needs games, down to [`RETIRED`].
    doubt: f64,
}

/// For each of so many `rows`, the chance that an ordinary player has it, after so many `pairs`.
fn shares(rows: usize, small: &[SmallRow], placebos: &[SmallRow], pairs: usize) -> Vec<f64> {
    let share =
        |row: &SmallRow, threshold: f64| MAX_SHARE * row.doubt * (threshold / row.size).min(1.0);
    let max_load = MAX_LOAD * (FULL_LOAD_PAIRS / pairs as f64).min(1.0).powf(0.25);
    let excess = |threshold: f64| {
        let changes: f64 = small.iter().map(|row| share(row, threshold)).sum();
        let load: f64 = small.iter().map(|row| share(row, threshold) * row.size).sum();
        (changes / MAX_CHANGES).max(load / max_load).max(1.0)
    };
    let [.., least] = THRESHOLDS;
    let fitting = THRESHOLDS.into_iter().find(|&threshold| excess(threshold) == 1.0);
    let threshold = if pairs == 0 { FIRST_THRESHOLD } else { fitting.unwrap_or(least) };
    let excess = excess(threshold);
    let mut shares = vec![0.0; rows];
    for row in small.iter().chain(placebos) {
        shares[row.row] = share(row, threshold) / excess;
    }
    shares
}

/// What a survey's games are for.
#[derive(Clone, Copy)]
pub enum Aim {
    /// To know all rows about equally well.
    Even,
    /// To know each row to this error. Those that are so well known retire.
    Error(f64),
    /// To find the best row, of those that are not withdrawn.
    Best,
}

pub struct Design<'a> {
    layout: &'a Layout,
    /// For each row, the chance that an ordinary player has it.
    shares: Vec<f64>,
    /// What a focused player can have, each with its chance.
    foci: Vec<(Vec<RowIndex>, f64)>,
}

impl<'a> Design<'a> {
    /// The design that follows these pairs and their fit.
    pub fn after(layout: &'a Layout, pairs: &Pairs, fit: &Fit, aim: Aim) -> Self {
        let rows = layout.rows.len();
        let rough = rough_effects(layout, pairs);
        let usual_error = median(rough.iter().map(|effect| effect.error)).unwrap_or(1.0);
        let doubt = |row: usize| match aim {
            Aim::Error(goal) if fit.is_resolved(row, goal) => RETIRED,
            Aim::Error(_) | Aim::Best => 1.0,
            Aim::Even => (1.3 * rough[row].error / rough[row].wanted_error(usual_error))
                .powi(2)
                .clamp(RETIRED, 1.0),
        };
        let is_in_play = |row: usize| !layout.rows[row].is_withdrawn;
        let errors = (0..rows).filter(|&row| is_in_play(row)).map(|row| fit.raw_effect(row).error);
        let median_error = median(errors).unwrap_or(1.0);
        let large_claim = |row: usize| {
            let Effect { elo, error } = fit.raw_effect(row);
            let wanted = (LARGE_ERROR * median_error).max(LARGE_PART * elo.abs());
            match aim {
                Aim::Even => (error / wanted).powi(CLAIM_POWER).clamp(RETIRED, MAX_CLAIM),
                _ => doubt(row),
            }
        };
        let beliefs = shrink(&rough);
        let mut foci = Vec::new();
        let mut small = Vec::new();
        let mut placebos = Vec::new();
        for row in (0..rows).filter(|&row| is_in_play(row)) {
            let size = beliefs[row].size;
            if layout.rows[row].family.is_none() {
                placebos.push(SmallRow { row, size: 0.0, doubt: doubt(row) });
            } else if size > LARGE && rough[row].z().abs() > 1.5 {
                foci.push((vec![row as RowIndex], large_claim(row)));
            } else {
                small.push(SmallRow { row, size, doubt: doubt(row) });
            }
        }
        let small_claims = SMALL_CLAIM * small.iter().map(|small| small.doubt).sum::<f64>();
        let shares = shares(rows, &small, &placebos, pairs.len());
        let squares: f64 = foci.iter().map(|(_, claim)| claim * claim).sum();
        foci.push((Vec::new(), BASE_CLAIM * squares.sqrt()));
        let can_meet = |pair: &&[RowIndex; 2]| pair.iter().all(|&row| is_in_play(row.into()));
        for &[one, other] in layout.interactions.iter().filter(can_meet) {
            foci.extend([vec![one], vec![other], vec![one, other]].map(|rows| (rows, PAIR_CLAIM)));
        }
        let claims = small_claims + foci.iter().map(|(_, claim)| claim).sum::<f64>();
        foci.iter_mut().for_each(|(_, claim)| *claim /= claims);
        Self { layout, shares, foci }
    }

    /// Two players that have no row in common, since a shared row would tell nothing.
    pub fn draw(&self, rng: &mut Rng) -> Players {
        let mut foci = [self.focus(rng), self.focus(rng)];
        if foci[0] == foci[1] {
            foci[rng.below(2)] = None;
        }
        let mut players = foci.map(|rows| rows.map(<[_]>::to_vec).unwrap_or_default());
        let mut order: Vec<RowIndex> = (0..self.shares.len() as RowIndex).collect();
        rng.shuffle(&mut order);
        for row in order {
            let share = self.shares[usize::from(row)];
            let lot = rng.unit();
            let side = usize::from(lot >= 0.5);
            let RowTraits { conflicts, family, .. } = &self.layout.rows[usize::from(row)];
            // A placebo is no company.
            let is_welcome = foci[side].is_none() || family.is_none();
            let fits = |other: &RowIndex| *other != row && !conflicts.contains(other);
            if lot % 0.5 < share && is_welcome && players[side].iter().all(fits) {
                players[side].push(row);
            }
        }
        players.iter_mut().for_each(|rows| rows.sort_unstable());
        players
    }

    /// `None` for an ordinary player.
    fn focus(&self, rng: &mut Rng) -> Option<&[RowIndex]> {
        let mut lot = rng.unit();
        let drawn = self.foci.iter().find(|(_, chance)| {
            lot -= chance;
            lot < 0.0
        });
        drawn.map(|(rows, _)| &rows[..])
    }
}
