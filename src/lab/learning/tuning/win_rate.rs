//! Fitting the `[win_rate]` model to games, and judging it on games that were held out.

use crate::lab::learning::selfplay::{DataFile, read_games};
use darkswitch::chess::Score;
use darkswitch::chess::viriformat::ScoredGame;
use darkswitch::eval::win_rate::{chances, material};
use darkswitch::personality::WinRate;
use std::collections::BTreeMap;

pub const MIN_GAMES: u64 = 100;
/// One game in this many is held out.
const HELD_OUT: u64 = 5;
/// Beyond this a game is decided, and tells nothing of the curve.
const MAX_SCORE: i32 = 1000;
const SCORE_STEP: i32 = 5;
const KEY_RANGE: std::ops::RangeInclusive<i32> = 1..=2000;
/// The lower ends of the bands of a calibration, in centipawns for the side that leads.
const BANDS: [i32; 7] = [0, 25, 75, 150, 250, 400, 600];

/// For each score of the side that leads and each amount of material: its wins, draws and losses.
#[derive(Default)]
pub struct Tally(BTreeMap<(i32, i32), [f64; 3]>);

#[derive(Default)]
pub struct Games {
    pub count: u64,
    pub fitted: Tally,
    pub held_out: Tally,
}

/// Positions with like scores: how they should have ended, and how they did.
pub struct Band {
    pub from: i32,
    pub to: i32,
    pub positions: f64,
    pub predicted: [f64; 3],
    pub observed: [f64; 3],
}

impl Games {
    pub fn read(files: &[DataFile]) -> Result<Self, String> {
        let mut games = Self::default();
        for file in files {
            read_games(&file.path, file.bytes, |_, game| {
                games.count += 1;
                let is_held_out = games.count.is_multiple_of(HELD_OUT);
                if is_held_out { &mut games.held_out } else { &mut games.fitted }.add(&game);
                Ok(())
            })?;
        }
        if games.count < MIN_GAMES {
            return Err(format!("the data has {} games, but a fit needs {MIN_GAMES}", games.count));
        }
        Ok(games)
    }
}

impl Tally {
    fn add(&mut self, game: &ScoredGame) {
        for (_, position, score) in game.quiet_positions().filter(|it| it.2.0.abs() < MAX_SCORE) {
            // At a level score either side will do, and the side to move favours neither colour.
            let leader =
                if score.0 == 0 { position.side_to_move().sign() } else { score.0.signum() };
            let result = game.winner.map_or(1, |winner| 1 - winner.sign() * leader);
            let rounded = (score.0.abs() + SCORE_STEP / 2) / SCORE_STEP * SCORE_STEP;
            self.0.entry((rounded, material(&position))).or_default()[result as usize] += 1.0;
        }
    }

    /// The mean surprise at a result, in nats.
    pub fn loss(&self, model: WinRate) -> f64 {
        let (mut sum, mut positions) = (0.0, 0.0);
        for (&(score, material), counts) in &self.0 {
            for (count, chance) in counts.iter().zip(chances(model, Score(score), material)) {
                sum -= count * chance.max(f64::EPSILON).ln();
                positions += count;
            }
        }
        sum / f64::max(positions, 1.0)
    }

    /// A pattern search: with four whole numbers, nothing cleverer is needed.
    pub fn fit(&self) -> WinRate {
        let model = |[even_full, even_bare, spread_full, spread_bare]: [i32; 4]| WinRate {
            enabled: true,
            even_full,
            even_bare,
            spread_full,
            spread_bare,
        };
        let (mut best, mut least, mut step) = ([100; 4], f64::INFINITY, 64);
        while step > 0 {
            let before = best;
            for (key, change) in (0..4).flat_map(|key| [(key, step), (key, -step)]) {
                let mut tried = best;
                tried[key] = (tried[key] + change).clamp(*KEY_RANGE.start(), *KEY_RANGE.end());
                let loss = self.loss(model(tried));
                if loss < least {
                    (best, least) = (tried, loss);
                }
            }
            step /= if best == before { 2 } else { 1 };
        }
        model(best)
    }

    pub fn calibration(&self, model: WinRate) -> Vec<Band> {
        let ends = BANDS.into_iter().skip(1).chain([MAX_SCORE]);
        let band = |(from, to): (i32, i32)| {
            let (mut predicted, mut observed) = ([0.0; 3], [0.0; 3]);
            for (&(score, material), counts) in self.0.range((from, 0)..(to, 0)) {
                for (result, chance) in
                    chances(model, Score(score), material).into_iter().enumerate()
                {
                    predicted[result] += chance * counts.iter().sum::<f64>();
                    observed[result] += counts[result];
                }
            }
            let positions: f64 = observed.iter().sum();
            let [predicted, observed] =
                [predicted, observed].map(|it| it.map(|sum| sum / positions));
            (positions > 0.0).then_some(Band { from, to, positions, predicted, observed })
        };
        BANDS.into_iter().zip(ends).filter_map(band).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_finds_the_model_that_made_the_results() {
        let truth = WinRate {
            enabled: true,
            even_full: 70,
            even_bare: 260,
            spread_full: 190,
            spread_bare: 45,
        };
        let cells = (0..40).flat_map(|score| [10, 40, 70].map(|material| (20 * score, material)));
        let counts = |cell: (i32, i32)| (cell, chances(truth, Score(cell.0), cell.1));
        let tally = Tally(cells.map(counts).collect());
        let bands = tally.calibration(tally.fit());
        assert_eq!(bands.len(), BANDS.len());
        for Band { predicted, observed, .. } in bands {
            assert!((0..3).all(|at| (predicted[at] - observed[at]).abs() < 0.003), "{predicted:?}");
        }
    }
}
