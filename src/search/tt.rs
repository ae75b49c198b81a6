//! The transposition table, which threads share without locks.

use crate::chess::{Depth, Move, Ply, Score};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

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
/// each, depth in 8, bound in 2, age in 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry(u64);

const NO_EVAL: i16 = i16::MIN;
const IS_LOWER: u64 = 1 << 56;
const IS_UPPER: u64 = 1 << 57;
const AGE_SHIFT: u32 = 58;
const AGES: u8 = 64;
/// In the contest for a slot, each search of age costs an entry this many plies.
const PLIES_PER_AGE: i32 = 8;

impl Entry {
    /// Stands for a miss: no move, no static score, and no bound either way.
    pub const NOTHING: Self = Self((NO_EVAL as u16 as u64) << 32);

    /// Mates are stored as distances from the position, since it may come up at another ply.
    #[inline(always)]
    pub fn new(mv: Option<Move>, score: Score, bound: Bound, depth: Depth, ply: Ply) -> Self {
        let score = if score.is_mate() { score + score.0.signum() * ply.get() } else { score };
        let bound = match bound {
            Bound::Exact => IS_LOWER | IS_UPPER,
            Bound::Lower => IS_LOWER,
            Bound::Upper => IS_UPPER,
        };
        let (mv, score, depth) = (mv.map_or(0, Move::bits), score.0 as u16, depth.0 as u8);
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
        if score.is_mate() { score - score.0.signum() * ply.get() } else { score }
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
    fn searches_ago(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub((self.0 >> AGE_SHIFT) as u8) % AGES)
    }

    /// How much the entry deserves to keep its slot.
    #[inline(always)]
    fn worth(self, age: u8) -> i32 {
        if self.0 == 0 { i32::MIN } else { self.depth().0 - PLIES_PER_AGE * self.searches_ago(age) }
    }
}

/// The key XOR the entry, then the entry: a slot that two threads tore matches no key.
type Slot = [AtomicU64; 2];

const SLOTS_PER_LINE: usize = 4;

#[derive(Default)]
#[repr(align(64))]
struct CacheLine([Slot; SLOTS_PER_LINE]);

static_assertions::assert_eq_size!(CacheLine, [u8; 64]);

/// A handle on the table. Each key has a bucket of `probes` adjacent slots.
#[derive(Clone)]
pub struct TranspositionTable {
    lines: Arc<Vec<CacheLine>>,
    age: u8,
}

impl TranspositionTable {
    /// The least size holds one bucket of the most probes.
    pub fn new(megabytes: usize) -> Result<Self, String> {
        let count = megabytes.saturating_mul((1 << 20) / size_of::<CacheLine>()).max(4);
        let mut lines = Vec::new();
        lines
            .try_reserve_exact(count)
            .map_err(|_| format!("there is no room for a hash table of {megabytes} MB"))?;
        ask_for_huge_pages(lines.spare_capacity_mut());
        lines.resize_with(count, CacheLine::default);
        Ok(Self { lines: Arc::new(lines), age: 0 })
    }

    pub fn clear(&mut self) {
        self.age = 0;
        self.words().for_each(|word| word.store(0, Relaxed));
    }

    /// Marks what is stored from now on as newer than all that was.
    pub fn grow_older(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, probes: usize) -> Entry {
        let mut found = Entry::NOTHING;
        for [check, entry] in self.bucket(key, probes) {
            let entry = entry.load(Relaxed);
            let matches = check.load(Relaxed) ^ entry == key;
            found = std::hint::select_unpredictable(matches, Entry(entry), found);
        }
        found
    }

    /// Takes the key's own slot, or else the one that is worth least.
    #[inline(always)]
    pub fn store(&self, key: u64, probes: usize, mut new: Entry) {
        let (mut target, mut least) = (None, i32::MAX);
        for slot in self.bucket(key, probes) {
            let old = Entry(slot[1].load(Relaxed));
            if slot[0].load(Relaxed) ^ old.0 == key {
                let exact = new.is_lower_bound() && new.is_upper_bound();
                if !exact && old.worth(self.age) >= new.depth().0 + 4 {
                    return;
                }
                new.0 |= if new.mv().is_none() { old.0 & 0xffff } else { 0 };
                target = Some(slot);
                break;
            }
            let candidate = (Some(slot), old.worth(self.age));
            (target, least) =
                std::hint::select_unpredictable(candidate.1 < least, candidate, (target, least));
        }
        if let Some([check, entry]) = target {
            let stamped = new.0 | u64::from(self.age) << AGE_SHIFT;
            check.store(key ^ stamped, Relaxed);
            entry.store(stamped, Relaxed);
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64, probes: usize) {
        let line = self.lines.as_ptr().wrapping_add(self.first_slot(key, probes) / SLOTS_PER_LINE);
        prefetch(line);
    }

    /// Thousandths of a sample of the table that the current search has written.
    pub fn fullness(&self) -> u32 {
        let sample = self.words().skip(1).step_by(2).take(1000);
        let entries = sample.map(|word| Entry(word.load(Relaxed)));
        entries.filter(|entry| entry.is_hit() && entry.searches_ago(self.age) == 0).count() as u32
    }

    fn words(&self) -> impl Iterator<Item = &AtomicU64> {
        self.lines.iter().flat_map(|line| line.0.as_flattened())
    }

    #[inline(always)]
    fn first_slot(&self, key: u64, probes: usize) -> usize {
        let buckets = self.lines.len() * SLOTS_PER_LINE / probes;
        ((u128::from(key) * buckets as u128) >> 64) as usize * probes
    }

    #[inline(always)]
    fn bucket(&self, key: u64, probes: usize) -> impl Iterator<Item = &Slot> {
        let (lines, first) = (self.lines.as_slice(), self.first_slot(key, probes));
        (0..probes)
            .map(move |i| &lines[(first + i) / SLOTS_PER_LINE].0[(first + i) % SLOTS_PER_LINE])
    }
}

#[inline(always)]
fn prefetch(_line: *const CacheLine) {
    #[cfg(target_arch = "x86_64")]
    // Safe Rust cannot start a load without waiting for it; `ablate` measures `tt.prefetch`.
    // SAFETY: every x86-64 has SSE, and a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line.cast());
    }
}

/// Random probes miss the TLB on small pages, and faulting those in slows the start (docs/speed.md).
fn ask_for_huge_pages<T>(_memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const MADV_HUGEPAGE: i32 = 14;
        const HUGE_PAGE: usize = 2 << 20;
        unsafe extern "C" {
            fn madvise(start: *mut u8, length: usize, advice: i32) -> i32;
        }
        let start = _memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        if let Some(length) = size_of_val(_memory).checked_sub(skipped) {
            // SAFETY: the range lies inside `_memory`, and this advice never changes its contents.
            unsafe { madvise(start.add(skipped), length, MADV_HUGEPAGE) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: i32) -> Entry {
        Entry::new(None, Score(7), Bound::Lower, Depth(depth), Ply::ROOT)
    }

    #[test]
    fn an_entry_keeps_its_fields_and_moves_mates_with_the_ply() {
        let mv = Move::from_bits(0x1234);
        let mate = Entry::new(mv, Score::mate_in(Ply(9)), Bound::Upper, Depth(-1), Ply(4));
        assert_eq!((mate.mv(), mate.depth(), mate.eval()), (mv, Depth(-1), None));
        assert_eq!((mate.is_lower_bound(), mate.is_upper_bound()), (false, true));
        assert_eq!(mate.score(Ply(6)), Score::mate_in(Ply(11)));
        assert_eq!(mate.with_eval(Some(Score(-35))).eval(), Some(Score(-35)));
    }

    #[test]
    fn a_full_bucket_gives_up_its_oldest_then_its_shallowest_entry() {
        let mut table = TranspositionTable::new(0).unwrap();
        table.store(1, 3, entry(6));
        table.grow_older();
        for (key, depth) in [(2, 3), (3, 1), (4, 2), (5, 2)] {
            table.store(key, 3, entry(depth));
        }
        let kept: Vec<u64> = (1..=5).filter(|&key| table.probe(key, 3).is_hit()).collect();
        assert_eq!(kept, [2, 4, 5]);
        table.clear();
        assert!(!table.probe(2, 3).is_hit());
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(TranspositionTable::new(usize::MAX).is_err());
    }
}
