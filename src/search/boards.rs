//! The two ways to keep the board during a search.

use crate::chess::{Move, Position, Undo};

pub trait Board: Send + 'static {
    /// What the caller keeps while the move is on the board.
    type Undo;

    fn new(root: &Position) -> Self;
    fn reset(&mut self, root: &Position);
    fn position(&self) -> &Position;
    fn make(&mut self, mv: Move) -> Self::Undo;
    fn unmake(&mut self, mv: Move, undo: &Self::Undo);
    fn make_null(&mut self) -> Self::Undo;
    fn unmake_null(&mut self, undo: &Self::Undo);
}

/// One board, on which moves are made and taken back.
#[repr(align(64))]
pub struct GlobalBoard(Position);

impl Board for GlobalBoard {
    type Undo = Undo;

    fn new(root: &Position) -> Self {
        Self(*root)
    }

    fn reset(&mut self, root: &Position) {
        self.0 = *root;
    }

    #[inline(always)]
    fn position(&self) -> &Position {
        &self.0
    }

    #[inline(always)]
    fn make(&mut self, mv: Move) -> Undo {
        self.0.make(mv)
    }

    #[inline(always)]
    fn unmake(&mut self, mv: Move, undo: &Undo) {
        self.0.unmake(mv, undo);
    }

    #[inline(always)]
    fn make_null(&mut self) -> Undo {
        self.0.make_null()
    }

    #[inline(always)]
    fn unmake_null(&mut self, undo: &Undo) {
        self.0.unmake_null(undo);
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct AlignedPosition(Position);

/// A board per ply: copy, then make. Taking back only steps down the stack.
pub struct StackedBoard {
    /// The stack has a board for every `u8`, so that indexing needs no check.
    stack: [AlignedPosition; 256],
    top: u8,
}

impl StackedBoard {
    #[inline(always)]
    fn push_copy(&mut self) -> &mut Position {
        let below = usize::from(self.top);
        self.top = self.top.wrapping_add(1);
        self.stack[usize::from(self.top)] = self.stack[below];
        &mut self.stack[usize::from(self.top)].0
    }
}

impl Board for StackedBoard {
    type Undo = ();

    fn new(root: &Position) -> Self {
        Self { stack: [AlignedPosition(*root); 256], top: 0 }
    }

    fn reset(&mut self, root: &Position) {
        self.stack[0].0 = *root;
        self.top = 0;
    }

    #[inline(always)]
    fn position(&self) -> &Position {
        &self.stack[usize::from(self.top)].0
    }

    #[inline(always)]
    fn make(&mut self, mv: Move) {
        self.push_copy().make(mv);
    }

    #[inline(always)]
    fn unmake(&mut self, _: Move, (): &()) {
        self.top -= 1;
    }

    #[inline(always)]
    fn make_null(&mut self) {
        self.push_copy().make_null();
    }

    #[inline(always)]
    fn unmake_null(&mut self, (): &()) {
        self.top -= 1;
    }
}
