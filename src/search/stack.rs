//! The search stack: what is remembered of each position on the current path.

use crate::chess::{Game, Move, Piece, Ply};
use crate::personality::{Input, Personality};
use std::ops::{Index, IndexMut};

/// One value for each ply. Indices wrap, so the game before the root lies at the far end, and no
/// access needs a bounds check.
pub struct PerPly<T>([T; 256]);

impl<T: Copy + Default> Default for PerPly<T> {
    fn default() -> Self {
        Self([T::default(); 256])
    }
}

impl<T: Copy + Default> PerPly<T> {
    pub fn clear(&mut self) {
        self.0.fill(T::default());
    }

    #[inline(always)]
    pub fn before(&self, ply: Ply, plies: u8) -> &T {
        &self.0[usize::from(ply.0.wrapping_sub(plies))]
    }
}

impl<T> Index<Ply> for PerPly<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, ply: Ply) -> &T {
        &self.0[ply.index()]
    }
}

impl<T> IndexMut<Ply> for PerPly<T> {
    #[inline(always)]
    fn index_mut(&mut self, ply: Ply) -> &mut T {
        &mut self.0[ply.index()]
    }
}

/// How a position was reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PrevMove {
    /// The position is the root, or lies before it.
    #[default]
    None,
    Null,
    Real(Piece, Move),
}

impl PrevMove {
    #[inline(always)]
    pub fn real(self) -> Option<(Piece, Move)> {
        if let Self::Real(piece, mv) = self { Some((piece, mv)) } else { None }
    }
}

#[derive(Clone, Copy, Default)]
pub struct StackFrame {
    pub key: u64,
    /// Whether the move that led here was extended.
    pub extended: bool,
    prev_move: PrevMove,
}

pub type Stack = PerPly<StackFrame>;

impl Stack {
    /// Loads the game's reversible positions, and returns how many lie before the root.
    pub fn begin(&mut self, game: &Game) -> i32 {
        self.clear();
        let reversible =
            usize::from(game.position().halfmove_clock()).min(game.moves().len()).min(100);
        for (back, position) in game.positions().iter().rev().take(reversible + 1).enumerate() {
            self.0[(256 - back) % 256].key = position.key();
        }
        reversible as i32
    }

    #[inline(always)]
    pub fn enter(&mut self, p: &impl Personality, ply: Ply, key: u64, prev_move: PrevMove) {
        let frame = &mut self[ply];
        frame.key = key;
        frame.extended = false;
        if p.uses(Input::PrevMove) {
            frame.prev_move = prev_move;
        }
    }

    /// The move played `plies` before the one to be chosen at `ply`: 1 is the opponent's last.
    #[inline(always)]
    pub fn prev_move(&self, p: &impl Personality, ply: Ply, plies: u8) -> PrevMove {
        assert_declared(p, Input::PrevMove);
        self.before(ply, plies - 1).prev_move
    }
}

/// An input that no row declares is not recorded, so reading it would silently give nothing.
#[inline(always)]
#[track_caller]
pub fn assert_declared(p: &impl Personality, input: Input) {
    debug_assert!(
        p.uses(input),
        "add `uses({input:?})` to this heuristic's row of the switch table"
    );
}
