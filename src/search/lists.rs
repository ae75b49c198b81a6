//! The two ways to keep move lists during a search.

use crate::chess::{MAX_MOVES, MAX_PLY, Move};
use arrayvec::ArrayVec;

/// A move under a 16-bit priority, so that one integer comparison ranks two entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Ranked(i32);

impl Ranked {
    #[inline(always)]
    pub fn new(mv: Move, priority: i32) -> Self {
        debug_assert!(i16::try_from(priority).is_ok());
        Self(priority << 16 | i32::from(mv.bits()))
    }

    #[inline(always)]
    pub fn mv(self) -> Move {
        Move::from_bits(self.0 as u16).unwrap_or(Move::PLACEHOLDER)
    }

    /// Swaps the highest of `entries` to the front. Most nodes cut before a full sort would pay.
    #[inline(always)]
    pub fn select_best(entries: &mut [Self]) -> Option<Self> {
        let (best, place) = Self::find_best(entries)?;
        entries.swap(0, place);
        Some(best)
    }

    #[inline(always)]
    fn find_best(entries: &[Self]) -> Option<(Self, usize)> {
        #[cfg(target_feature = "avx512f")]
        if (5..=48).contains(&entries.len()) {
            // SAFETY: the whole program is compiled for AVX-512.
            return Some(unsafe { Self::find_best_avx512(entries) });
        }
        let mut best = (*entries.first()?, 0);
        for (index, &entry) in entries.iter().enumerate().skip(1) {
            best = std::hint::select_unpredictable(entry > best.0, (entry, index), best);
        }
        Some(best)
    }

    /// The best of up to 48 entries, with no loop, whose end the processor would often mispredict.
    #[cfg(all(target_arch = "x86_64", any(test, target_feature = "avx512f")))]
    #[target_feature(enable = "avx512f")]
    #[inline]
    fn find_best_avx512(entries: &[Self]) -> (Self, usize) {
        use std::arch::x86_64::*;
        let present = (1_u64 << entries.len()) - 1;
        let lowest = _mm512_set1_epi32(i32::MIN);
        let parts = [0, 16, 32].map(|first| {
            let start = entries.as_ptr().wrapping_add(first).cast();
            // SAFETY: a `Ranked` is an i32, and the mask leaves out every lane beyond `entries`.
            unsafe { _mm512_mask_loadu_epi32(lowest, (present >> first) as u16, start) }
        });
        let [low, middle, high] = parts;
        let best = _mm512_reduce_max_epi32(_mm512_max_epi32(_mm512_max_epi32(low, middle), high));
        let [low, middle, high] =
            parts.map(|part| u64::from(_mm512_cmpeq_epi32_mask(part, _mm512_set1_epi32(best))));
        (Self(best), (low | middle << 16 | high << 32).trailing_zeros() as usize)
    }
}

/// Lists are opened and closed in stack order, and only the newest one grows.
pub trait MoveLists: Default + Send + 'static {
    /// What a node holds in its own frame.
    type List;

    fn open(&self) -> Self::List;
    fn close(&mut self, list: &Self::List);
    fn push(&mut self, list: &mut Self::List, entry: Ranked);
    fn entries<'a>(&'a mut self, list: &'a mut Self::List) -> &'a mut [Ranked];
}

/// One list for the whole search; each node owns the stretch at its end.
#[derive(Default)]
pub struct GlobalLists {
    /// A ply can have two lists open: its own, and that of a singular test.
    all: ArrayVec<Ranked, { 2 * MAX_PLY * MAX_MOVES }>,
}

impl MoveLists for GlobalLists {
    /// Where the node's stretch begins.
    type List = usize;

    #[inline(always)]
    fn open(&self) -> usize {
        self.all.len()
    }

    #[inline(always)]
    fn close(&mut self, start: &usize) {
        self.all.truncate(*start);
    }

    #[inline(always)]
    fn push(&mut self, _: &mut usize, entry: Ranked) {
        self.all.push(entry);
    }

    #[inline(always)]
    fn entries<'a>(&'a mut self, start: &'a mut usize) -> &'a mut [Ranked] {
        &mut self.all[*start..]
    }
}

/// A full-sized list in each node's stack frame.
#[derive(Default)]
pub struct StackedLists;

impl MoveLists for StackedLists {
    type List = ArrayVec<Ranked, MAX_MOVES>;

    #[inline(always)]
    fn open(&self) -> Self::List {
        ArrayVec::new()
    }

    #[inline(always)]
    fn close(&mut self, _: &Self::List) {}

    #[inline(always)]
    fn push(&mut self, list: &mut Self::List, entry: Ranked) {
        list.push(entry);
    }

    #[inline(always)]
    fn entries<'a>(&'a mut self, list: &'a mut Self::List) -> &'a mut [Ranked] {
        list
    }
}

static_assertions::assert_eq_size!(StackedLists, ());

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_entry_is_found_at_any_place_of_a_list_of_any_length() {
        for (length, place) in (1..=64).flat_map(|n| (0..n).map(move |place| (n, place))) {
            let mut all: Vec<_> = (0..length).map(|index| Ranked(-2 - index as i32)).collect();
            all[place] = Ranked(-1);
            all.push(Ranked(i32::MAX));
            let entries = &all[..length];
            let expected = (Ranked(-1), place);
            assert_eq!(Ranked::find_best(entries), Some(expected));
            #[cfg(target_arch = "x86_64")]
            if length <= 48 && is_x86_feature_detected!("avx512f") {
                // SAFETY: the processor has AVX-512.
                assert_eq!(unsafe { Ranked::find_best_avx512(entries) }, expected);
            }
        }
    }
}
