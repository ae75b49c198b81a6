//! The transposition table, which threads share without locks.

mod dense;
mod entry;
mod memory;
mod wide;

pub use entry::{Bound, TtEntry};

use crate::chess::cpu;
use crate::personality::{Tt, TtLayout};
use memory::Memory;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// `hashfull` looks at this many entries.
const SAMPLE: usize = 1000;

#[derive(Default)]
#[repr(align(64))]
struct CacheLine([AtomicU64; 8]);

static_assertions::assert_eq_size!(CacheLine, [u8; 64]);

/// A handle on the table. Each call is given the settings, which say how it is laid out.
#[derive(Clone)]
pub struct TranspositionTable {
    lines: Arc<Memory>,
    age: u8,
}

impl TranspositionTable {
    /// The least size holds one bucket of the most probes.
    pub fn new(megabytes: usize) -> Result<Self, String> {
        let count = megabytes.saturating_mul((1 << 20) / size_of::<CacheLine>()).max(4);
        let lines = Memory::zeroed(count)
            .ok_or_else(|| format!("there is no room for a hash table of {megabytes} MB"))?;
        Ok(Self { lines: Arc::new(lines), age: 0 })
    }

    /// Zeroes one of so many equal parts, so that threads can share the work.
    pub fn clear_part(&self, part: usize, parts: usize) {
        let lines = self.lines.chunks(self.lines.len().div_ceil(parts)).nth(part);
        for line in lines.unwrap_or_default() {
            line.0.iter().for_each(|word| word.store(0, Relaxed));
        }
    }

    /// Restarts the age of a table that has been cleared.
    pub fn reset_age(&mut self) {
        self.age = 0;
    }

    /// Marks what is stored from now on as newer than all that was.
    pub fn new_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    #[inline(always)]
    pub fn probe(&self, tt: Tt, key: u64) -> TtEntry {
        match tt.layout {
            TtLayout::Wide => wide::probe(&self.lines, key, tt.probes as usize),
            TtLayout::Dense => dense::probe(&self.lines, key),
        }
    }

    #[inline(always)]
    pub fn store(&self, tt: Tt, key: u64, entry: TtEntry) {
        match tt.layout {
            TtLayout::Wide => wide::store(&self.lines, key, tt.probes as usize, self.age, entry),
            TtLayout::Dense => dense::store(&self.lines, key, self.age, entry),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, tt: Tt, key: u64) {
        cpu::prefetch(self.lines.as_ptr().wrapping_add(match tt.layout {
            TtLayout::Wide => wide::first_line(&self.lines, key, tt.probes as usize),
            TtLayout::Dense => dense::first_line(&self.lines, key),
        }));
    }

    /// Thousandths of a sample of the table that the current search has written.
    pub fn hashfull(&self, tt: Tt) -> u32 {
        match tt.layout {
            TtLayout::Wide => self.count_fresh::<{ wide::AGES }, _>(wide::entries),
            TtLayout::Dense => self.count_fresh::<{ dense::AGES }, _>(dense::entries),
        }
    }

    fn count_fresh<const AGES: u8, const N: usize>(
        &self,
        entries: impl Fn(&CacheLine) -> [TtEntry; N],
    ) -> u32 {
        let is_fresh =
            |entry: TtEntry| entry.is_hit() & (entry.searches_ago::<AGES>(self.age) == 0);
        let in_line =
            |line| entries(line).map(|entry| u32::from(is_fresh(entry))).iter().sum::<u32>();
        self.lines.iter().take(SAMPLE / N).map(in_line).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Depth, Move, Ply, Score};

    fn entry(depth: i32) -> TtEntry {
        TtEntry::new(None, Score(7), Bound::Lower, Depth(depth), Ply::ROOT)
    }

    #[test]
    fn an_entry_keeps_its_fields_and_moves_mates_with_the_ply() {
        let mv = Move::from_bits(0x1234);
        let mate = TtEntry::new(mv, Score::mate_in(Ply(9)), Bound::Upper, Depth(-1), Ply(4));
        assert_eq!((mate.mv(), mate.depth(), mate.eval()), (mv, Depth(-1), None));
        assert_eq!((mate.is_lower_bound(), mate.is_upper_bound()), (false, true));
        assert_eq!(mate.score(Ply(6)), Score::mate_in(Ply(11)));
        assert_eq!(mate.with_eval(Some(Score(-35))).eval(), Some(Score(-35)));
    }

    #[test]
    fn a_full_bucket_gives_up_its_oldest_then_its_shallowest_entry() {
        for layout in [TtLayout::Wide, TtLayout::Dense] {
            let tt = Tt { probes: 3, layout, ..Tt::default() };
            let mut table = TranspositionTable::new(0).unwrap();
            table.store(tt, 1, entry(6));
            table.new_search();
            for (key, depth) in [(2, 3), (3, 1), (4, 2), (5, 2)] {
                table.store(tt, key, entry(depth));
            }
            let kept: Vec<u64> = (1..=5).filter(|&key| table.probe(tt, key).is_hit()).collect();
            assert_eq!((kept, table.hashfull(tt)), (vec![2, 4, 5], 3));
            (0..3).for_each(|part| table.clear_part(part, 3));
            assert_eq!((table.probe(tt, 2), table.hashfull(tt)), (TtEntry::NOTHING, 0));
        }
    }

    #[test]
    fn the_dense_layout_keeps_the_pv_flag_at_every_age() {
        let tt = Tt { layout: TtLayout::Dense, ..Tt::default() };
        let mut table = TranspositionTable::new(0).unwrap();
        for was_pv in [true, false, false].into_iter().cycle().take(300) {
            table.new_search();
            table.store(tt, 1, entry(2).with_pv(was_pv));
            assert_eq!((table.probe(tt, 1).was_pv(), table.hashfull(tt)), (was_pv, 1));
        }
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(TranspositionTable::new(usize::MAX).is_err());
    }
}
