//! A cache of the terms that depend on pawns and kings alone.

use super::pawns::PawnFacts;
use crate::chess::{Color, PieceKind, Position, cpu};

/// The table is small enough to stay in the processor's cache; one four times as large is not.
const INDEX_BITS: u32 = 11;
const ENTRIES: usize = 1 << INDEX_BITS;

/// The key is the whole placement, so a hit is never wrong and the cache never changes the tree.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct PawnEntry {
    key: [u64; 2],
    facts: PawnFacts,
}

static_assertions::const_assert_eq!(size_of::<PawnEntry>(), 32);

pub struct PawnHash(Box<[PawnEntry; ENTRIES]>);

/// One side's pawns, with its king's square in the first rank, where no pawn stands. The two kings
/// differ, so no position has the key of an empty entry.
#[inline(always)]
fn key(position: &Position, color: Color) -> u64 {
    position.pieces(color, PieceKind::Pawn).0 | position.king(color) as u64
}

#[inline(always)]
fn key_and_index(position: &Position) -> ([u64; 2], usize) {
    let key = [key(position, Color::White), key(position, Color::Black)];
    let mixed =
        key[0].wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ key[1].wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (key, (mixed >> (64 - INDEX_BITS)) as usize)
}

impl PawnHash {
    pub fn new() -> Self {
        let entries = vec![PawnEntry::default(); ENTRIES].into_boxed_slice();
        Self(entries.try_into().unwrap_or_else(|_| unreachable!("the lengths agree")))
    }

    pub fn clear(&mut self) {
        self.0.fill(PawnEntry::default());
    }

    #[inline(always)]
    pub fn prefetch(&self, position: &Position) {
        cpu::prefetch(&self.0[key_and_index(position).1]);
    }

    #[inline(always)]
    pub fn get_or(
        &mut self,
        position: &Position,
        compute: impl FnOnce() -> PawnFacts,
    ) -> PawnFacts {
        let (key, index) = key_and_index(position);
        let entry = &mut self.0[index];
        if (entry.key[0] ^ key[0]) | (entry.key[1] ^ key[1]) != 0 {
            *entry = PawnEntry { key, facts: compute() };
        }
        entry.facts
    }
}
