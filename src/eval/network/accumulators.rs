//! The accumulators of the current line. Updates are lazy, since many positions are never
//! evaluated; an evaluation applies the moves that are pending.

use super::View;
use super::vectors::update;
use super::weights::InputWeights;
use crate::chess::{Color, MAX_PLY, Move, Piece, Position, cpu};

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Accumulator<const HIDDEN: usize>([[i16; HIDDEN]; 2]);

impl<const HIDDEN: usize> Accumulator<HIDDEN> {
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

/// Which sides see the board mirrored, as one bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Mirrors(u8);

impl Mirrors {
    /// Stands for sums that have not been computed yet.
    const UNKNOWN: Self = Self(u8::MAX);

    #[inline(always)]
    fn of([white, black]: [View; 2]) -> Self {
        Self(u8::from(white.is_mirrored()) + 2 * u8::from(black.is_mirrored()))
    }
}

/// The move that led to a position. Eight bytes make its address a single shift.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct PendingMove {
    mv: Move,
    moved: Piece,
    /// In castling, the rook.
    victim: Option<Piece>,
    /// How the board was mirrored when the position's sums were computed.
    mirrors: Mirrors,
}

pub struct Accumulators<const HIDDEN: usize, const MIRRORED: bool> {
    sums: Box<[Accumulator<HIDDEN>; MAX_PLY]>,
    pending: [PendingMove; MAX_PLY],
    top: usize,
}

impl<const HIDDEN: usize, const MIRRORED: bool> Accumulators<HIDDEN, MIRRORED> {
    pub fn new() -> Self {
        let sums = vec![Accumulator([[0; HIDDEN]; 2]); MAX_PLY].try_into();
        let mv = Move::PLACEHOLDER;
        let moved = Piece::WhitePawn;
        let pending = [PendingMove { mv, moved, victim: None, mirrors: Mirrors::UNKNOWN }; MAX_PLY];
        Self { sums: sums.ok().expect("one for each ply"), pending, top: 0 }
    }

    pub fn set_root(&mut self, weights: &InputWeights<HIDDEN>, root: &Position) {
        self.top = 0;
        self.refresh(weights, root);
    }

    #[inline(always)]
    pub fn make(&mut self, before: &Position, mv: Move) {
        let moved = before.moved_piece(mv);
        let victim = before.piece_on(mv.victim_square());
        self.top += 1;
        self.pending[self.top % MAX_PLY] =
            PendingMove { mv, moved, victim, mirrors: Mirrors::UNKNOWN };
    }

    #[inline(always)]
    pub fn unmake(&mut self) {
        self.top -= 1;
    }

    #[inline(always)]
    pub fn current(&self) -> &[[i16; HIDDEN]; 2] {
        debug_assert_ne!(self.pending[self.top].mirrors, Mirrors::UNKNOWN);
        &self.sums[self.top % MAX_PLY].0
    }

    /// Goes back to the last known sums, and then forward. Both sides go together, so that the
    /// processor has to guess each branch only once.
    #[inline(always)]
    pub fn catch_up(&mut self, weights: &InputWeights<HIDDEN>, position: &Position) {
        let top = self.top % MAX_PLY;
        let mut known = self.top % MAX_PLY;
        while known > 0 && self.pending[known].mirrors == Mirrors::UNKNOWN {
            known -= 1;
        }
        let views = Self::views(position);
        let mirrors = Mirrors::of(views);
        // A king has crossed the middle of the board, which changes all its side's features.
        if self.pending[known].mirrors != mirrors {
            return self.refresh(weights, position);
        }
        for ply in known..top {
            let (earlier, later) = self.sums.split_at_mut(ply + 1);
            self.pending[ply + 1].apply(weights, views, &earlier[ply], &mut later[0]);
            self.pending[ply + 1].mirrors = mirrors;
        }
    }

    #[inline(never)]
    fn refresh(&mut self, weights: &InputWeights<HIDDEN>, position: &Position) {
        cpu::tuned(
            #[inline(always)]
            move || {
                let views = Self::views(position);
                for (view, stored) in views.into_iter().zip(&mut self.sums[self.top].0) {
                    let mut sum = *weights.biases;
                    for (piece, square) in position.placement() {
                        sum.iter_mut()
                            .zip(weights.row(view, piece, square))
                            .for_each(|(sum, weight)| *sum = sum.wrapping_add(*weight));
                    }
                    *stored = sum;
                }
                self.pending[self.top].mirrors = Mirrors::of(views);
            },
        )
    }

    #[inline(always)]
    fn views(position: &Position) -> [View; 2] {
        Color::ALL.map(|color| View::new(color, position.king(color), MIRRORED))
    }
}

impl PendingMove {
    #[inline(always)]
    fn apply<const HIDDEN: usize>(
        &self,
        weights: &InputWeights<HIDDEN>,
        views: [View; 2],
        parent: &Accumulator<HIDDEN>,
        child: &mut Accumulator<HIDDEN>,
    ) {
        let mv = self.mv;
        let moved = self.moved;
        let rows = |piece, square| views.map(|view| weights.row(view, piece, square));
        let landed = mv.promotion().map_or(moved, |kind| Piece::new(moved.color(), kind));
        let left = rows(moved, mv.from());
        let arrived = rows(landed, mv.to());
        match self.victim {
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
