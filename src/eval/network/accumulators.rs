//! The accumulators of the current line. Updates are lazy, since many positions are never
//! evaluated; an evaluation applies the moves that are pending.

use super::View;
use super::refresh_cache::RefreshCache;
use super::vectors::update;
use super::weights::InputWeights;
use crate::chess::{Color, MAX_PLY, Move, Piece, Position, cpu};
use crate::personality::KingBuckets;

/// The frame of sums that have not been computed yet.
const UNKNOWN: u8 = u8::MAX;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Accumulator<const HIDDEN: usize>([[i16; HIDDEN]; 2]);

impl<const HIDDEN: usize> Accumulator<HIDDEN> {
    /// Each piece that is added or removed has a row for each of the `views`.
    #[inline(always)]
    fn follow<const SIDES: usize, const ADDED: usize, const REMOVED: usize>(
        &mut self,
        parent: &Self,
        views: [View; SIDES],
        added: [[&[i16; HIDDEN]; SIDES]; ADDED],
        removed: [[&[i16; HIDDEN]; SIDES]; REMOVED],
    ) {
        for index in 0..SIDES {
            let side = views[index].color().index();
            let added = added.map(|rows| rows[index]);
            update(&mut self.0[side], &parent.0[side], added, removed.map(|rows| rows[index]));
        }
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
    /// The frame in which each side's sums were computed. Without king buckets both sides go
    /// together, and the first stands for both.
    frames: [u8; 2],
}

pub struct Accumulators<const HIDDEN: usize, const MIRRORED: bool, const KING_BUCKETS: usize> {
    sums: Box<[Accumulator<HIDDEN>; MAX_PLY]>,
    pending: [PendingMove; MAX_PLY],
    top: usize,
    king_buckets: KingBuckets,
    cache: RefreshCache<HIDDEN>,
}

impl<const HIDDEN: usize, const MIRRORED: bool, const KING_BUCKETS: usize>
    Accumulators<HIDDEN, MIRRORED, KING_BUCKETS>
{
    pub fn new(weights: &InputWeights<HIDDEN, KING_BUCKETS>, king_buckets: KingBuckets) -> Self {
        let sums = vec![Accumulator([[0; HIDDEN]; 2]); MAX_PLY].try_into();
        let mv = Move::PLACEHOLDER;
        let moved = Piece::WhitePawn;
        Self {
            sums: sums.ok().expect("one for each ply"),
            pending: [PendingMove { mv, moved, victim: None, frames: [UNKNOWN; 2] }; MAX_PLY],
            top: 0,
            king_buckets,
            cache: RefreshCache::new(weights),
        }
    }

    pub fn set_root(&mut self, weights: &InputWeights<HIDDEN, KING_BUCKETS>, root: &Position) {
        self.top = 0;
        if KING_BUCKETS == 1 {
            return self.refresh(weights, root);
        }
        for color in Color::ALL {
            self.refresh_side(weights, root, self.bucketed_view(root, color));
        }
    }

    #[inline(always)]
    pub fn make(&mut self, before: &Position, mv: Move) {
        let moved = before.moved_piece(mv);
        let victim = before.piece_on(mv.victim_square());
        self.top += 1;
        self.pending[self.top % MAX_PLY] = PendingMove { mv, moved, victim, frames: [UNKNOWN; 2] };
    }

    #[inline(always)]
    pub fn unmake(&mut self) {
        self.top -= 1;
    }

    #[inline(always)]
    pub fn current(&self) -> &[[i16; HIDDEN]; 2] {
        debug_assert_ne!(self.pending[self.top].frames[0], UNKNOWN);
        &self.sums[self.top % MAX_PLY].0
    }

    /// Goes back to the last known sums, and then forward. Without king buckets refreshes are rare,
    /// and both sides go together, so that the processor has to guess each branch only once.
    #[inline(always)]
    pub fn catch_up(&mut self, weights: &InputWeights<HIDDEN, KING_BUCKETS>, position: &Position) {
        if KING_BUCKETS == 1 {
            let known = self.last_known(0);
            let views = Self::views(position);
            let frame = Self::joint_frame(views);
            // A king has crossed the middle of the board, which changes all its side's features.
            if self.pending[known].frames[0] != frame {
                return self.refresh(weights, position);
            }
            return self.replay(weights, views, known, 0);
        }
        for color in Color::ALL {
            let side = color.index();
            let known = self.last_known(side);
            let view = self.bucketed_view(position, color);
            if self.pending[known].frames[side] == view.frame() {
                self.replay(weights, [view], known, side);
            } else {
                self.refresh_side(weights, position, view);
            }
        }
    }

    #[inline(always)]
    fn last_known(&self, side: usize) -> usize {
        let mut known = self.top % MAX_PLY;
        while known > 0 && self.pending[known].frames[side] == UNKNOWN {
            known -= 1;
        }
        known
    }

    /// Applies the moves since the ply `known`, whose sums are in the frame of the `views`.
    #[inline(always)]
    fn replay<const SIDES: usize>(
        &mut self,
        weights: &InputWeights<HIDDEN, KING_BUCKETS>,
        views: [View; SIDES],
        known: usize,
        side: usize,
    ) {
        let frame = self.pending[known].frames[side];
        for ply in known..self.top % MAX_PLY {
            let (earlier, later) = self.sums.split_at_mut(ply + 1);
            self.pending[ply + 1].apply(weights, views, &earlier[ply], &mut later[0]);
            self.pending[ply + 1].frames[side] = frame;
        }
    }

    #[inline(never)]
    fn refresh(&mut self, weights: &InputWeights<HIDDEN, KING_BUCKETS>, position: &Position) {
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
                self.pending[self.top].frames[0] = Self::joint_frame(views);
            },
        )
    }

    #[inline(never)]
    fn refresh_side(
        &mut self,
        weights: &InputWeights<HIDDEN, KING_BUCKETS>,
        position: &Position,
        view: View,
    ) {
        cpu::tuned(
            #[inline(always)]
            move || {
                let side = view.color().index();
                self.sums[self.top].0[side] = *self.cache.sums(weights, position, view);
                self.pending[self.top].frames[side] = view.frame();
            },
        )
    }

    #[inline(always)]
    fn views(position: &Position) -> [View; 2] {
        Color::ALL.map(|color| View::new(color, position.king(color), MIRRORED))
    }

    #[inline(always)]
    fn joint_frame([white, black]: [View; 2]) -> u8 {
        white.frame() + 2 * black.frame()
    }

    #[inline(always)]
    fn bucketed_view(&self, position: &Position, color: Color) -> View {
        View::bucketed(color, position.king(color), MIRRORED, &self.king_buckets)
    }
}

impl PendingMove {
    #[inline(always)]
    fn apply<const HIDDEN: usize, const KING_BUCKETS: usize, const SIDES: usize>(
        &self,
        weights: &InputWeights<HIDDEN, KING_BUCKETS>,
        views: [View; SIDES],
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
            None => child.follow(parent, views, [arrived], [left]),
            Some(rook) if mv.is_castle() => {
                let (king_to, rook_to) = mv.castling_targets();
                let arrived = [rows(moved, king_to), rows(rook, rook_to)];
                child.follow(parent, views, arrived, [left, rows(rook, mv.to())]);
            }
            Some(victim) => {
                child.follow(parent, views, [arrived], [left, rows(victim, mv.victim_square())]);
            }
        }
    }
}
