//! Principal variations.

use crate::chess::{MAX_PLY, Move, Ply};
use arrayvec::ArrayVec;

pub type Variation = ArrayVec<Move, MAX_PLY>;

/// The best line found so far from each ply of the current path.
pub struct PvTable([Variation; MAX_PLY + 1]);

impl PvTable {
    pub fn new() -> Self {
        Self([const { Variation::new_const() }; MAX_PLY + 1])
    }

    #[inline(always)]
    pub fn clear(&mut self, ply: Ply) {
        self.0[ply.index() % MAX_PLY].clear();
    }

    /// The line from `ply` becomes `mv`, then the line from the next ply.
    pub fn extend(&mut self, ply: Ply, mv: Move) {
        let (lines, deeper) = self.0.split_at_mut(ply.index() + 1);
        let line = &mut lines[ply.index()];
        line.clear();
        line.push(mv);
        line.extend(deeper[0].iter().copied());
    }

    pub fn restore(&mut self, ply: Ply, line: Variation) {
        self.0[ply.index()] = line;
    }

    pub fn from(&self, ply: Ply) -> &Variation {
        &self.0[ply.index()]
    }
}
