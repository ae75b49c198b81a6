//! Rotated bitboards, by which DarkThought found sliding attacks (Heinz, 1997).
//!
//! The occupancy is kept four times, each in an order that puts the squares of one kind of line side
//! by side. A shift and a mask then give a line's blockers, but every move must update all four.

use super::sliders::Axis;
use super::{Bitboard, Square};

/// The occupancy by ranks, by files and by both kinds of diagonal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Blockers([u64; 4]);

struct Lines {
    /// The square's own bit on each board.
    bits: [u64; 4],
    /// The shift to the second square of each line through it, since the first hides nothing.
    shifts: [u32; 4],
    attacks: [[u64; 64]; 4],
}

/// The lines of one kind are numbered, and laid end to end.
const fn line_number(line: Axis, square: usize) -> usize {
    let file = square % 8;
    let rank = square / 8;
    [rank, file, 7 + file - rank, file + rank][line as usize]
}

/// The squares in the order of their bits.
const fn layout(line: Axis) -> [usize; 64] {
    let mut squares = [0; 64];
    let mut placed = 0;
    let mut step = 0;
    while placed < 64 {
        if line_number(line, step % 64) == step / 64 {
            squares[placed] = step % 64;
            placed += 1;
        }
        step += 1;
    }
    squares
}

#[allow(long_running_const_eval)]
static TABLES: [Lines; 64] = {
    let mut tables = [const { Lines { bits: [0; 4], shifts: [0; 4], attacks: [[0; 64]; 4] } }; 64];
    let mut kind = 0;
    while kind < 4 {
        let line = Axis::ALL[kind];
        let mut first = 0;
        let mut bit = 0;
        let squares = layout(line);
        while bit < 64 {
            let from = squares[bit];
            if line_number(line, from) != line_number(line, squares[first]) {
                first = bit;
            }
            let shift = (first + 1) % 64;
            (tables[from].bits[kind], tables[from].shifts[kind]) = (1 << bit, shift as u32);
            // The six bits of a short diagonal run on into the next, where they block nothing.
            let mut occupancies = [0; 64];
            let mut slot = 0_usize;
            while slot < 64 {
                if slot > 0 {
                    let lowest = squares[(shift + slot.trailing_zeros() as usize) % 64];
                    occupancies[slot] = occupancies[slot & (slot - 1)] | 1 << lowest;
                }
                tables[from].attacks[kind][slot] = line.walk(from, occupancies[slot]);
                slot += 1;
            }
            bit += 1;
        }
        kind += 1;
    }
    tables
};

impl Blockers {
    /// The occupancy with each of `squares` filled if it was empty, and emptied if it was full.
    #[inline(always)]
    #[must_use]
    pub fn toggled(mut self, squares: Bitboard) -> Self {
        for square in squares {
            self.toggle(square);
        }
        self
    }

    #[inline(always)]
    pub fn toggle(&mut self, square: Square) {
        for (board, bit) in self.0.iter_mut().zip(TABLES[square.index()].bits) {
            *board ^= bit;
        }
    }
}

#[inline(always)]
pub fn along(line: Axis, from: Square, blockers: Blockers) -> Bitboard {
    let lines = &TABLES[from.index()];
    let kind = line as usize;
    Bitboard(lines.attacks[kind][(blockers.0[kind] >> lines.shifts[kind]) as usize % 64])
}
