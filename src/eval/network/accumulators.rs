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

impl<const HIDDEN: usize> Views<HIDDEN> {
    /// Each piece that is added or removed has a row for White and one for Black.
    #[inline(always)]
    fn follow<const ADDED: usize, const REMOVED: usize>(
        &mut self,
        parent: &Self,
        added: [[&[i16; HIDDEN]; 2]; ADDED],
        removed: [[&[i16; HIDDEN]; 2]; REMOVED],
    ) {
        let [white, black] = &mut self.0;
        update(white, &parent.0[0], added.map(|rows| rows[0]), removed.map(|rows| rows[0]));
        update(black, &parent.0[1], added.map(|rows| rows[1]), removed.map(|rows| rows[1]));
    }
}

/// The move that led to a position.
#[derive(Clone, Copy)]
struct Note {
    mv: Move,
    moved: Piece,
    /// In castling, the rook.
    victim: Option<Piece>,
    /// Whether the accumulators have taken it in.
    is_applied: bool,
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
        let notes = [Note { mv, moved, victim: None, is_applied: true }; MAX_PLY];
        Self { views: views.ok().expect("one for each ply"), notes, top: 0 }
    }

    pub fn set_root(&mut self, weights: &InputWeights<HIDDEN>, root: &Position) {
        self.top = 0;
        self.refresh(weights, root);
    }

    #[inline(always)]
    pub fn make(&mut self, before: &Position, mv: Move) {
        let (moved, victim) = (before.moved_piece(mv), before.piece_on(mv.victim_square()));
        self.top += 1;
        self.notes[self.top % MAX_PLY] = Note { mv, moved, victim, is_applied: false };
    }

    #[inline(always)]
    pub fn unmake(&mut self) {
        self.top -= 1;
    }

    #[inline(always)]
    pub fn current(&self) -> &[[i16; HIDDEN]; 2] {
        debug_assert!(self.notes[self.top].is_applied);
        &self.views[self.top % MAX_PLY].0
    }

    /// Goes back to the last good accumulators, and then forward. Both sides go together, so that
    /// the processor has to guess each branch only once.
    #[inline(always)]
    pub fn catch_up(&mut self, weights: &InputWeights<HIDDEN>, position: &Position) {
        let (top, mut good) = (self.top % MAX_PLY, self.top % MAX_PLY);
        while good > 0 && !self.notes[good].is_applied {
            if MIRRORED && self.notes[good].mirrors() {
                return self.refresh(weights, position);
            }
            good -= 1;
        }
        let views = Color::ALL.map(|color| View::new(color, position.king(color), MIRRORED));
        for ply in good..top {
            let (earlier, later) = self.views.split_at_mut(ply + 1);
            self.notes[ply + 1].apply(weights, views, &earlier[ply], &mut later[0]);
            self.notes[ply + 1].is_applied = true;
        }
    }

    #[inline(never)]
    fn refresh(&mut self, weights: &InputWeights<HIDDEN>, position: &Position) {
        cpu::tuned(
            #[inline(always)]
            move || {
                for color in Color::ALL {
                    let (view, mut sum) =
                        (View::new(color, position.king(color), MIRRORED), weights[FEATURES]);
                    for (piece, square) in position.placement() {
                        let row = &weights[view.feature(piece, square)];
                        sum.iter_mut()
                            .zip(row)
                            .for_each(|(sum, weight)| *sum = sum.wrapping_add(*weight));
                    }
                    self.views[self.top].0[color.index()] = sum;
                }
                self.notes[self.top].is_applied = true;
            },
        )
    }
}

impl Note {
    /// Whether a king crossed the middle of the board, which changes all its side's features.
    #[inline(always)]
    fn mirrors(self) -> bool {
        self.moved.kind() == PieceKind::King && {
            let to = if self.mv.is_castle() { self.mv.castling_targets().0 } else { self.mv.to() };
            (self.mv.from().file() < 4) != (to.file() < 4)
        }
    }

    #[inline(always)]
    fn apply<const HIDDEN: usize>(
        self,
        weights: &InputWeights<HIDDEN>,
        views: [View; 2],
        parent: &Views<HIDDEN>,
        child: &mut Views<HIDDEN>,
    ) {
        let Self { mv, moved, victim, .. } = self;
        let rows = |piece, square| views.map(|view| &weights[view.feature(piece, square)]);
        let landed = mv.promotion().map_or(moved, |kind| Piece::new(moved.color(), kind));
        let (left, arrived) = (rows(moved, mv.from()), rows(landed, mv.to()));
        match victim {
            None => child.follow(parent, [arrived], [left]),
            Some(rook) if mv.is_castle() => {
                let (king_to, rook_to) = mv.castling_targets();
                let arrived = [rows(moved, king_to), rows(rook, rook_to)];
                child.follow(parent, arrived, [left, rows(rook, mv.to())]);
            }
            Some(victim) => {
                child.follow(parent, [arrived], [left, rows(victim, mv.victim_square())]);
            }
        }
    }
}
