//! Receivers of generated moves. They get whole sets of targets, so counting needs no list.

use super::{Bitboard, Move, MoveKind, PieceKind, Square};

pub trait MoveSink {
    fn one(&mut self, mv: Move);

    /// Plain moves of one piece; those that land on `enemies` capture.
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard, enemies: Bitboard) {
        for to in targets {
            self.one(Move::new(from, to, MoveKind::plain(enemies.contains(to))));
        }
    }

    /// Pawn moves that all go `step` square numbers.
    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, step: i32, kind: MoveKind) {
        for to in targets {
            self.one(Move::new(to.offset(-step), to, kind));
        }
    }

    /// Promotions are rare, and would be twelve loops if inlined.
    #[cold]
    #[inline(never)]
    fn promotions(&mut self, targets: Bitboard, step: i32, kind: MoveKind, choices: &[PieceKind]) {
        for &choice in choices {
            self.pawns(targets, step, kind.promoting(choice));
        }
    }
}

impl<F: FnMut(Move)> MoveSink for F {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self(mv);
    }
}

pub(super) struct MoveCounter(pub i32);

impl MoveSink for MoveCounter {
    #[inline(always)]
    fn one(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard, _: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, _: i32, _: MoveKind) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, _: i32, _: MoveKind, choices: &[PieceKind]) {
        self.0 += targets.count() * choices.len() as i32;
    }
}
