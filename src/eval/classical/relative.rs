//! Each piece by where it stands from each king.

use super::tally::{TermTally, WeightSource};
use crate::chess::{Color, Square};
use crate::personality::weights::Term;

/// The table entry of every square, as seen from the two kings.
#[derive(Clone, Copy)]
pub struct Bearings {
    own: &'static [u8; 64],
    enemy: &'static [u8; 64],
}

impl Bearings {
    /// The bearings for the pieces of a side whose pawns move like those of `us`.
    #[inline(always)]
    pub fn new(us: Color, own_king: Square, enemy_king: Square) -> Self {
        Self {
            own: &ENTRIES[us.index()][own_king.index()],
            enemy: &ENTRIES[(!us).index()][enemy_king.index()],
        }
    }

    #[inline(always)]
    pub fn count(
        self,
        [own, enemy]: [Term; 2],
        piece: Square,
        tally: &mut TermTally<impl WeightSource>,
    ) {
        tally.once(own, self.own[piece.index()].into());
        tally.once(enemy, self.enemy[piece.index()].into());
    }
}

/// The entries, by the king's colour, its square and the piece's square.
static ENTRIES: [[[u8; 64]; 64]; 2] = {
    const fn entry(ranks_ahead: i32, files_away: u8) -> u8 {
        let row = if ranks_ahead < -4 { 0 } else { (ranks_ahead + 4) as u8 };
        6 * if row > 10 { 10 } else { row } + if files_away > 5 { 5 } else { files_away }
    }
    let mut table = [[[0; 64]; 64]; 2];
    let mut packed_score = 0;
    while packed_score < 64 * 64 {
        let king = Square::from_index(packed_score / 64);
        let piece = Square::from_index(packed_score % 64);
        let ranks = piece.rank() as i32 - king.rank() as i32;
        let files = piece.file().abs_diff(king.file());
        table[Color::White.index()][king.index()][piece.index()] = entry(ranks, files);
        table[Color::Black.index()][king.index()][piece.index()] = entry(-ranks, files);
        packed_score += 1;
    }
    table
};
