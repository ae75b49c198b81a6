//! What the table knows of one position, in 64 bits.

use crate::chess::{Depth, Move, Ply, Score};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Exact,
    /// The true score is at least this.
    Lower,
    /// The true score is at most this.
    Upper,
}

impl Bound {
    /// What a fail-soft score says after a search in this window.
    #[inline(always)]
    pub fn of(score: Score, alpha: Score, beta: Score) -> Self {
        if score >= beta {
            Self::Lower
        } else if score > alpha {
            Self::Exact
        } else {
            Self::Upper
        }
    }
}

/// What is known of a position. From the low bits up: move, score and static score in 16 bits
/// each, depth in 8, bound in 2, age in 6. The dense layout takes the top bit of the age for the
/// former-PV flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry(pub(super) u64);

const NO_EVAL: i16 = i16::MIN;
const IS_LOWER: u64 = 1 << 56;
const IS_UPPER: u64 = 1 << 57;
const AGE_SHIFT: u32 = 58;
const WAS_PV: u64 = 1 << 63;
/// The depth of an entry with only a static score: in practice below that of any search.
const EVAL_ONLY_DEPTH: i8 = -8;
/// In the contest for a slot, each search of age costs an entry this many plies.
const PLIES_PER_AGE: i32 = 8;

impl TtEntry {
    /// Stands for a miss: no move, no static score, and no bound either way.
    pub const NOTHING: Self = Self((NO_EVAL as u16 as u64) << 32);

    /// Mates are stored as distances from the position, since it may come up at another ply.
    #[inline(always)]
    pub fn new(mv: Option<Move>, score: Score, bound: Bound, depth: Depth, ply: Ply) -> Self {
        let score = if score.is_decisive() { score + score.0.signum() * ply.get() } else { score };
        let bound = match bound {
            Bound::Exact => IS_LOWER | IS_UPPER,
            Bound::Lower => IS_LOWER,
            Bound::Upper => IS_UPPER,
        };
        let mv = mv.map_or(0, Move::bits);
        let score = score.0 as u16;
        let depth = depth.0 as u8;
        Self(
            Self::NOTHING.0
                | u64::from(mv)
                | u64::from(score) << 16
                | u64::from(depth) << 48
                | bound,
        )
    }

    #[inline(always)]
    #[must_use]
    pub fn with_eval(self, eval: Option<Score>) -> Self {
        let eval = eval.map_or(NO_EVAL, |eval| eval.0 as i16);
        Self(self.0 & !(0xffff << 32) | u64::from(eval as u16) << 32)
    }

    /// A static score with no bound, which is no hit.
    #[inline(always)]
    pub fn of_eval(eval: Score) -> Self {
        Self(u64::from(EVAL_ONLY_DEPTH as u8) << 48).with_eval(Some(eval))
    }

    /// The former-PV flag exists only in the dense layout.
    #[inline(always)]
    #[must_use]
    pub fn with_pv(self, was_pv: bool) -> Self {
        Self(self.0 | if was_pv { WAS_PV } else { 0 })
    }

    /// The former-PV flag exists only in the dense layout.
    #[inline(always)]
    pub fn was_pv(self) -> bool {
        self.0 & WAS_PV != 0
    }

    #[inline(always)]
    pub fn is_hit(self) -> bool {
        self.0 & (IS_LOWER | IS_UPPER) != 0
    }

    /// The move may belong to another position with the same key.
    #[inline(always)]
    pub fn mv(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }

    #[inline(always)]
    pub fn score(self, ply: Ply) -> Score {
        let score = Score(i32::from((self.0 >> 16) as i16));
        if score.is_decisive() { score - score.0.signum() * ply.get() } else { score }
    }

    #[inline(always)]
    pub fn eval(self) -> Option<Score> {
        let eval = (self.0 >> 32) as i16;
        (eval != NO_EVAL).then_some(Score(eval.into()))
    }

    #[inline(always)]
    pub fn depth(self) -> Depth {
        Depth(i32::from((self.0 >> 48) as i8))
    }

    /// Whether the true score is at least the stored one.
    #[inline(always)]
    pub fn is_lower_bound(self) -> bool {
        self.0 & IS_LOWER != 0
    }

    /// Whether the true score is at most the stored one.
    #[inline(always)]
    pub fn is_upper_bound(self) -> bool {
        self.0 & IS_UPPER != 0
    }

    /// What the score of a hit says.
    pub fn bound(self) -> Bound {
        match (self.is_lower_bound(), self.is_upper_bound()) {
            (true, true) => Bound::Exact,
            (true, false) => Bound::Lower,
            (false, _) => Bound::Upper,
        }
    }

    #[inline(always)]
    pub(super) fn searches_ago<const AGES: u8>(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub((self.0 >> AGE_SHIFT) as u8) % AGES)
    }

    /// How much the entry deserves to keep its slot.
    #[inline(always)]
    pub(super) fn worth<const AGES: u8>(self, age: u8) -> i32 {
        let worth = self.depth().0 - PLIES_PER_AGE * self.searches_ago::<AGES>(age);
        if self.0 == 0 { i32::MIN } else { worth }
    }

    /// What to store in place of `old`, which is of the same position; `None` if that says more.
    #[inline(always)]
    pub(super) fn replacing<const AGES: u8>(self, old: Self, age: u8) -> Option<Self> {
        let is_exact = self.is_lower_bound() && self.is_upper_bound();
        let old_move = if self.mv().is_none() { old.0 & 0xffff } else { 0 };
        (is_exact || old.worth::<AGES>(age) < self.depth().0 + 4).then_some(Self(self.0 | old_move))
    }

    #[inline(always)]
    pub(super) fn stamped<const AGES: u8>(self, age: u8) -> u64 {
        self.0 | u64::from(age % AGES) << AGE_SHIFT
    }
}
