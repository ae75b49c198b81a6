//! DarkThought's layout: each key has a bucket of `probes` adjacent slots of 16 bytes.

use super::{CacheLine, TtEntry};
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The key XOR the entry, then the entry: a slot that two threads tore matches no key.
type Slot = [AtomicU64; 2];

pub const AGES: u8 = 64;
const SLOTS_PER_LINE: usize = 4;

#[inline(always)]
fn first_slot(lines: &[CacheLine], key: u64, probes: usize) -> usize {
    let buckets = lines.len() * SLOTS_PER_LINE / probes;
    ((u128::from(key) * buckets as u128) >> 64) as usize * probes
}

#[inline(always)]
pub fn first_line(lines: &[CacheLine], key: u64, probes: usize) -> usize {
    first_slot(lines, key, probes) / SLOTS_PER_LINE
}

#[inline(always)]
fn bucket(lines: &[CacheLine], key: u64, probes: usize) -> impl Iterator<Item = &Slot> {
    let first = first_slot(lines, key, probes);
    let slot =
        |index: usize| &lines[index / SLOTS_PER_LINE].0.as_chunks().0[index % SLOTS_PER_LINE];
    (0..probes).map(move |probe| slot(first + probe))
}

#[inline(always)]
pub fn probe(lines: &[CacheLine], key: u64, probes: usize) -> TtEntry {
    let mut found = TtEntry::NOTHING;
    for [check, entry] in bucket(lines, key, probes) {
        let entry = entry.load(Relaxed);
        found = select_unpredictable(check.load(Relaxed) ^ entry == key, TtEntry(entry), found);
    }
    found
}

/// Takes the key's own slot, or else the one that is worth least.
#[inline(always)]
pub fn store(lines: &[CacheLine], key: u64, probes: usize, age: u8, mut new: TtEntry) {
    let mut target = None;
    let mut least = i32::MAX;
    for slot in bucket(lines, key, probes) {
        let old = TtEntry(slot[1].load(Relaxed));
        if slot[0].load(Relaxed) ^ old.0 == key {
            let Some(merged) = new.replacing::<AGES>(old, age) else { return };
            target = Some(slot);
            new = merged;
            break;
        }
        let candidate = (Some(slot), old.worth::<AGES>(age));
        (target, least) = select_unpredictable(candidate.1 < least, candidate, (target, least));
    }
    if let Some([check, entry]) = target {
        let stamped = new.stamped::<AGES>(age);
        check.store(key ^ stamped, Relaxed);
        entry.store(stamped, Relaxed);
    }
}

pub fn entries(line: &CacheLine) -> [TtEntry; 4] {
    [1, 3, 5, 7].map(|word| TtEntry(line.0[word].load(Relaxed)))
}
