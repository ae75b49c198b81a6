//! The accumulators of the current line. A move only leaves a note, since many positions are never
//! evaluated; an evaluation works the notes off.

use super::View;
use super::vectors::update;
use super::weights::InputWeights;
use crate::chess::{Color, MAX_PLY, Move, Piece, PieceKind, Position, cpu};
use crate::personality::network::FEATURES;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Views<const HIDDEN: usize>([[i16; HIDDEN]; 2]);

/// The move that led to a position.
#[derive(Clone, Copy)]
struct Note {
    mv: Move,
    moved: Piece,
    /// In castling, the rook.
    victim: Option<Piece>,
    /// Whether White's accumulator, and Black's, has taken it in.
    is_applied: [bool; 2],
}

pub struct Accumulators<const HIDDEN: usize, const MIRRORED: bool> {
    views: Box<[Views<HIDDEN>; MAX_PLY]>,
    notes: [Note; MAX_PLY],
    top: usize,
}

impl<const HIDDEN: usize, const MIRRORED: bool> Accumulators<HIDDEN, MIRRORED> {
    pub fn new() -> Self {
        let views = vec![Views([[0; HIDDEN]; 2]); MAX_PLY].try_into();
        let (mv, moved) = (Move::PLACEHOLDER, Piece::WhitePawn);
        let notes = [Note { mv, moved, victim: None, is_applied: [true; 2] }; MAX_PLY];
        Self { views: views.ok().expect("one for each ply"), notes, top: 0 }
    }

    pub fn set_root(&mut self, weights: &InputWeights<HIDDEN>, root: &Position) {
        self.top = 0;
        Color::ALL.into_iter().for_each(|color| self.refresh(weights, root, color));
    }

    #[inline(always)]
    pub fn make(&mut self, before: &Position, mv: Move) {
        let (moved, victim) = (before.moved_piece(mv), before.piece_on(mv.victim_square()));
        self.top += 1;
        self.notes[self.top % MAX_PLY] = Note { mv, moved, victim, is_applied: [false; 2] };
    }

    #[inline(always)]
    pub fn unmake(&mut self) {
        self.top -= 1;
    }

    #[inline(always)]
    pub fn current(&self) -> &[[i16; HIDDEN]; 2] {
        debug_assert_eq!(self.notes[self.top].is_applied, [true; 2]);
        &self.views[self.top % MAX_PLY].0
    }

    #[inline(always)]
    pub fn catch_up(&mut self, weights: &InputWeights<HIDDEN>, position: &Position) {
        self.catch_up_for(Color::White, weights, position);
        self.catch_up_for(Color::Black, weights, position);
    }

    /// Goes back to the last good accumulator, and then forward.
    #[inline(always)]
    fn catch_up_for(&mut self, color: Color, weights: &InputWeights<HIDDEN>, position: &Position) {
        let (top, mut good) = (self.top % MAX_PLY, self.top % MAX_PLY);
        while good > 0 && !self.notes[good].is_applied[color.index()] {
            if MIRRORED && self.notes[good].mirrors(color) {
                return self.refresh(weights, position, color);
            }
            good -= 1;
        }
        let view = View::new(color, position.king(color), MIRRORED);
        for ply in good..top {
            let (earlier, later) = self.views.split_at_mut(ply + 1);
            let (parent, child) = (&earlier[ply].0[color.index()], &mut later[0].0[color.index()]);
            self.notes[ply + 1].apply(weights, view, parent, child);
            self.notes[ply + 1].is_applied[color.index()] = true;
        }
    }

    #[inline(never)]
    fn refresh(&mut self, weights: &InputWeights<HIDDEN>, position: &Position, color: Color) {
        cpu::tuned(
            #[inline(always)]
            move || {
                let (view, mut sum) =
                    (View::new(color, position.king(color), MIRRORED), weights[FEATURES]);
                for (piece, square) in position.placement() {
                    let row = &weights[view.feature(piece, square)];
                    sum.iter_mut()
                        .zip(row)
                        .for_each(|(sum, weight)| *sum = sum.wrapping_add(*weight));
                }
                self.views[self.top].0[color.index()] = sum;
                self.notes[self.top].is_applied[color.index()] = true;
            },
        )
    }
}

impl Note {
    /// Whether this side's king crossed the middle of the board, which changes all its features.
    #[inline(always)]
    fn mirrors(self, color: Color) -> bool {
        self.moved == Piece::new(color, PieceKind::King) && {
            let to = if self.mv.is_castle() { self.mv.castling_targets().0 } else { self.mv.to() };
            (self.mv.from().file() < 4) != (to.file() < 4)
        }
    }

    #[inline(always)]
    fn apply<const HIDDEN: usize>(
        self,
        weights: &InputWeights<HIDDEN>,
        view: View,
        parent: &[i16; HIDDEN],
        child: &mut [i16; HIDDEN],
    ) {
        let Self { mv, moved, victim, .. } = self;
        let row = |piece, square| &weights[view.feature(piece, square)];
        let landed = mv.promotion().map_or(moved, |kind| Piece::new(moved.color(), kind));
        let (left, arrived) = (row(moved, mv.from()), row(landed, mv.to()));
        match victim {
            None => update(child, parent, [arrived], [left]),
            Some(rook) if mv.is_castle() => {
                let (king_to, rook_to) = mv.castling_targets();
                let arrived = [row(moved, king_to), row(rook, rook_to)];
                update(child, parent, arrived, [left, row(rook, mv.to())]);
            }
            Some(victim) => {
                update(child, parent, [arrived], [left, row(victim, mv.victim_square())]);
            }
        }
    }
}
