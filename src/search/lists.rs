//! The two ways to keep move lists during a search.

use crate::chess::{MAX_MOVES, MAX_PLY, Move};
use arrayvec::ArrayVec;

/// A move under a 16-bit priority, so that one integer comparison ranks two entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
        let (mut best, mut place) = (*entries.first()?, 0);
        for (index, &entry) in entries.iter().enumerate().skip(1) {
            (best, place) =
                std::hint::select_unpredictable(entry > best, (entry, index), (best, place));
        }
        entries.swap(0, place);
        Some(best)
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
