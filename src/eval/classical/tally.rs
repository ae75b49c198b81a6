//! Adding up weights. Every term goes through a `TermTally`, so the tuner can watch the real code.

use super::packed_score::PackedScore;
use crate::chess::{Bitboard, Color};
use crate::personality::weights::{Term, WEIGHT_COUNT, Weights};

/// A source of weights.
pub trait WeightSource {
    /// `count` times the weight at `index` of the flat list, on behalf of `side`.
    fn weigh(&self, side: Color, index: usize, count: i32) -> PackedScore;
}

/// The table's size is a power of two, so that a mask stands in for the bounds check.
const SLOTS: usize = WEIGHT_COUNT.next_power_of_two();

pub struct PackedWeights([PackedScore; SLOTS]);

impl PackedWeights {
    pub fn new(weights: &Weights) -> Self {
        let pack = |&(middlegame, endgame)| PackedScore::new(middlegame, endgame);
        Self(std::array::from_fn(|index| weights.0.get(index).map_or(PackedScore::ZERO, pack)))
    }
}

impl WeightSource for PackedWeights {
    #[inline(always)]
    fn weigh(&self, _: Color, index: usize, count: i32) -> PackedScore {
        self.0[index % SLOTS] * count
    }
}

/// A running sum for one side.
pub struct TermTally<'a, S> {
    weights: &'a S,
    pub us: Color,
    pub sum: PackedScore,
}

impl<'a, S: WeightSource> TermTally<'a, S> {
    #[inline(always)]
    pub fn new(weights: &'a S, us: Color) -> Self {
        Self { weights, us, sum: PackedScore::ZERO }
    }

    #[inline(always)]
    pub fn times(&mut self, term: Term, entry: usize, count: i32) {
        debug_assert!(entry < term.range().len(), "{term:?} has no entry {entry}");
        self.sum += self.weights.weigh(self.us, term.range().start + entry, count);
    }

    #[inline(always)]
    pub fn once(&mut self, term: Term, entry: usize) {
        self.times(term, entry, 1);
    }

    #[inline(always)]
    pub fn when(&mut self, term: Term, entry: usize, holds: bool) {
        self.times(term, entry, holds.into());
    }

    #[inline(always)]
    pub fn each(&mut self, term: Term, entry: usize, squares: Bitboard) {
        self.times(term, entry, squares.count());
    }
}

/// White's tally of a family less Black's. Written out twice, the colour is a constant in each.
macro_rules! white_less_black {
    ($weights:expr, |$tally:ident| $count:expr) => {
        white_less_black!(@side White, $weights, $tally, $count)
            - white_less_black!(@side Black, $weights, $tally, $count)
    };
    // Each side's tally is taken at its own percentage.
    ($weights:expr, |$tally:ident| $count:expr, $percent:expr) => {
        white_less_black!(@side White, $weights, $tally, $count).percent($percent(Color::White))
            - white_less_black!(@side Black, $weights, $tally, $count)
                .percent($percent(Color::Black))
    };
    (@side $color:ident, $weights:expr, $tally:ident, $count:expr) => {{
        let $tally = &mut TermTally::new($weights, Color::$color);
        $count;
        $tally.sum
    }};
}

pub(super) use white_less_black;
