//! Sliding attacks, one table per square and line.
//!
//! Only the six inner squares of a line can block it, so each table has 64 entries and all of them
//! take 128 KB, against 840 KB for whole-piece tables. The blockers become an index by PEXT where
//! the target has BMI2, and by a magic multiplication elsewhere.

#![cfg_attr(feature = "rotated-sliders", allow(dead_code))]

use super::{Bitboard, Square};

/// The occupied squares, in the form that `along` reads.
pub type Blockers = Bitboard;

#[derive(Clone, Copy)]
pub enum Axis {
    Rank,
    File,
    /// Parallel to a1-h8.
    Diagonal,
    /// Parallel to a8-h1.
    AntiDiagonal,
}

impl Axis {
    pub const ALL: [Self; 4] = [Self::Rank, Self::File, Self::Diagonal, Self::AntiDiagonal];

    /// The attacks along this line, found step by step.
    pub const fn walk(self, from: usize, occupied: u64) -> u64 {
        let (files, ranks) = [(1, 0), (0, 1), (1, 1), (1, -1)][self as usize];
        ray(from, files, ranks, occupied) | ray(from, -files, -ranks, occupied)
    }

    /// The squares whose occupancy matters: the last one in each direction hides nothing.
    const fn blockers(self, from: usize) -> u64 {
        let edge_files = Bitboard::file(0).0 | Bitboard::file(7).0;
        let edge_ranks = Bitboard::rank(0).0 | Bitboard::rank(7).0;
        let ends = [edge_files, edge_ranks, edge_files | edge_ranks, edge_files | edge_ranks];
        self.walk(from, 0) & !ends[self as usize]
    }

    /// Gathers the line's blockers in the top six bits. Multiplying by the b-file stacks the ranks,
    /// which serves every line with one square per file; the c2-h7 diagonal does so for a file.
    #[inline(always)]
    const fn magic(self, from: usize) -> u64 {
        match self {
            Self::File => 0x0080_4020_1008_0400 >> (from & 7),
            _ => Bitboard::file(1).0,
        }
    }
}

const fn ray(from: usize, files: i32, ranks: i32, occupied: u64) -> u64 {
    let mut file = from as i32 % 8 + files;
    let mut rank = from as i32 / 8 + ranks;
    let mut seen = 0;
    while (file | rank) & !7 == 0 && seen & occupied == 0 {
        seen |= 1 << (rank * 8 + file);
        file += files;
        rank += ranks;
    }
    seen
}

const USE_PEXT: bool =
    cfg!(all(target_feature = "bmi2", target_arch = "x86_64", not(feature = "magic-sliders")));

#[inline(always)]
const fn magic_index(line: Axis, from: usize, blockers: u64) -> usize {
    (blockers.wrapping_mul(line.magic(from)) >> 58) as usize
}

#[cfg(all(target_feature = "bmi2", target_arch = "x86_64", not(feature = "magic-sliders")))]
#[inline(always)]
fn index(line: Axis, from: usize, occupied: u64) -> usize {
    // One instruction in place of an AND, a multiplication and a shift.
    // SAFETY: this function is compiled only for targets that have BMI2. No mask has more than six
    // bits, or filling the table would have failed to compile.
    unsafe {
        let slot = std::arch::x86_64::_pext_u64(occupied, TABLES[from].masks[line as usize]);
        std::hint::assert_unchecked(slot < 64);
        slot as usize
    }
}

#[cfg(not(all(target_feature = "bmi2", target_arch = "x86_64", not(feature = "magic-sliders"))))]
#[inline(always)]
fn index(line: Axis, from: usize, occupied: u64) -> usize {
    magic_index(line, from, occupied & TABLES[from].masks[line as usize])
}

/// The four lines through one square. With the masks inside, one address serves for both loads.
#[derive(Clone, Copy)]
struct Lines {
    masks: [u64; 4],
    attacks: [[u64; 64]; 4],
}

#[allow(long_running_const_eval)]
static TABLES: [Lines; 64] = {
    let mut tables = [Lines { masks: [0; 4], attacks: [[0; 64]; 4] }; 64];
    let mut pair = 0;
    while pair < 64 * 4 {
        let from = pair / 4;
        let line = Axis::ALL[pair % 4];
        let mask = line.blockers(from);
        tables[from].masks[line as usize] = mask;
        // Subsets come in rising order, so a subset's number is what PEXT makes of it.
        let mut subset = 0u64;
        let mut number = 0;
        while number < 1 << mask.count_ones() {
            let slot = if USE_PEXT { number } else { magic_index(line, from, subset) };
            tables[from].attacks[line as usize][slot] = line.walk(from, subset);
            subset = subset.wrapping_sub(mask) & mask;
            number += 1;
        }
        pair += 1;
    }
    tables
};

#[inline(always)]
pub fn along(line: Axis, from: Square, occupied: Bitboard) -> Bitboard {
    let slot = index(line, from.index(), occupied.0);
    Bitboard(TABLES[from.index()].attacks[line as usize][slot])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Rng, rotated};

    #[test]
    fn look_ups_agree_with_walking() {
        let mut rng = Rng::new(1);
        for _ in 0..400 {
            let occupied = rng.next_u64() & rng.next_u64();
            let turned = rotated::Blockers::default().toggled(Bitboard(occupied));
            for (from, line) in Square::all().flat_map(|from| Axis::ALL.map(|line| (from, line))) {
                let walked = line.walk(from.index(), occupied);
                assert_eq!(along(line, from, Bitboard(occupied)).0, walked);
                assert_eq!(rotated::along(line, from, turned).0, walked);
            }
        }
    }
}
