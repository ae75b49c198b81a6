//! Six entries to a cache line. A bucket is one word with 21 bits of three keys, and three entries.
//!
//! One probe in 700,000 finds another position's entry, and threads can mix up a bucket. The search
//! bears that: a stored move is always checked, and one wrong score seldom reaches the root.

use super::{CacheLine, TtEntry};
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub const AGES: u8 = 32;
const TAG_BITS: usize = 21;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;

#[inline(always)]
fn bucket_index(lines: &[CacheLine], key: u64) -> usize {
    ((u128::from(key) * (2 * lines.len()) as u128) >> 64) as usize
}

#[inline(always)]
pub fn first_line(lines: &[CacheLine], key: u64) -> usize {
    bucket_index(lines, key) / 2
}

/// The tags and the entries. The high bits of the key choose the bucket, and the low bits are the
/// tag, which is never that of an empty slot.
#[inline(always)]
fn bucket(lines: &[CacheLine], key: u64) -> (u64, &AtomicU64, &[AtomicU64; 3]) {
    let index = bucket_index(lines, key);
    let [tags, entries @ ..] = &lines[index / 2].0.as_chunks::<4>().0[index % 2];
    ((key & TAG_MASK).max(1), tags, entries)
}

#[inline(always)]
fn tag_of(tags: u64, slot: usize) -> u64 {
    tags >> (TAG_BITS * slot) & TAG_MASK
}

#[inline(always)]
pub fn probe(lines: &[CacheLine], key: u64) -> TtEntry {
    let (tag, tags, entries) = bucket(lines, key);
    let tags = tags.load(Relaxed);
    let mut found = TtEntry::NOTHING;
    for (slot, entry) in entries.iter().enumerate() {
        found =
            select_unpredictable(tag_of(tags, slot) == tag, TtEntry(entry.load(Relaxed)), found);
    }
    found
}

/// Takes the key's own slot, or else the one that is worth least.
#[inline(always)]
pub fn store(lines: &[CacheLine], key: u64, age: u8, mut new: TtEntry) {
    let (tag, tags, entries) = bucket(lines, key);
    let old_tags = tags.load(Relaxed);
    let mut target = 0;
    let mut least = i32::MAX;
    for (slot, entry) in entries.iter().enumerate() {
        let old = TtEntry(entry.load(Relaxed));
        if tag_of(old_tags, slot) == tag {
            let Some(merged) = new.replacing::<AGES>(old, age) else { return };
            target = slot;
            new = merged;
            break;
        }
        let candidate = (slot, old.worth::<AGES>(age));
        (target, least) = select_unpredictable(candidate.1 < least, candidate, (target, least));
    }
    let shift = TAG_BITS * target;
    tags.store(old_tags & !(TAG_MASK << shift) | tag << shift, Relaxed);
    entries[target].store(new.stamped::<AGES>(age), Relaxed);
}

pub fn entries(line: &CacheLine) -> [TtEntry; 6] {
    [1, 2, 3, 5, 6, 7].map(|word| TtEntry(line.0[word].load(Relaxed)))
}
