//! The squares that the opponent attacks, by which quiet moves are ordered and their history is filed.

use crate::chess::Ply;
use crate::chess::{Bitboard, Move, PieceKind, Position, attacks};
use crate::personality::AttackOrdering;
use crate::personality::{Input, Personality};
use crate::search::Config;
use crate::search::stack::{PerPly, assert_declared};
use crate::search::state::State;
use crate::search::stats::count;
use crate::search::worker::Worker;

#[derive(Clone, Copy, Default)]
pub struct AttackedSquares {
    /// For each kind of piece, the squares that a cheaper enemy attacks.
    by_cheaper: [Bitboard; 6],
    by_any: Bitboard,
}

impl AttackedSquares {
    /// A move's class tells whether its origin is attacked, and whether its target is.
    pub const CLASSES: usize = 4;

    #[inline(always)]
    fn of(position: &Position) -> Self {
        let them = !position.side_to_move();
        let blockers = position.blockers(position.occupied());
        let pieces = |kind| position.pieces(them, kind);
        let pawns = pieces(PieceKind::Pawn).pawn_attacks(them);
        let mut minors = pawns | pieces(PieceKind::Knight).knight_attacks();
        for from in pieces(PieceKind::Bishop) {
            minors |= attacks::bishop(from, blockers);
        }
        let mut rooks = minors;
        for from in pieces(PieceKind::Rook) {
            rooks |= attacks::rook(from, blockers);
        }
        let mut by_any = rooks | attacks::king(position.king(them));
        for from in pieces(PieceKind::Queen) {
            by_any |= attacks::queen(from, blockers);
        }
        Self { by_cheaper: [Bitboard::EMPTY, pawns, pawns, minors, rooks, Bitboard::EMPTY], by_any }
    }

    #[inline(always)]
    pub fn class(&self, mv: Move) -> usize {
        2 * usize::from(self.by_any.contains(mv.from()))
            + usize::from(self.by_any.contains(mv.to()))
    }

    /// A bonus for escaping a cheaper attacker, and as large a penalty for walking into one.
    #[inline(always)]
    pub fn bonus(&self, ordering: AttackOrdering, kind: PieceKind, mv: Move) -> i32 {
        let danger = self.by_cheaper[kind.index()];
        let escapes = i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()));
        ordering.bonus * escapes
    }
}

#[derive(Default)]
pub struct AttackedAtPly(PerPly<AttackedSquares>);

impl State for AttackedAtPly {
    fn new(_: &impl Personality) -> Self {
        Self::default()
    }
}

impl AttackedAtPly {
    #[inline(always)]
    pub fn at(&self, p: &impl Personality, ply: Ply) -> &AttackedSquares {
        assert_declared(p, Input::AttackedSquares);
        &self.0[ply]
    }
}

impl<P: Config> Worker<P> {
    /// The attack map must be made before a node's quiet moves are ordered or judged.
    #[inline(always)]
    pub fn find_attacked_squares(&mut self) {
        if self.p.uses(Input::AttackedSquares) {
            self.state.attacked_squares.0[self.ply] = AttackedSquares::of(self.position());
        }
    }

    /// `see_at_least` for a node that has found the attacked squares. If the opponent attacks
    /// neither of a plain move's squares, nothing can take back, even through the one that it leaves.
    #[inline(always)]
    pub fn see_by_attack_map(&self, mv: Move, threshold: i32) -> bool {
        let position = self.position();
        if self.p.uses(Input::AttackedSquares)
            && (self.state.attacked_squares.0[self.ply].class(mv) == 0) & !mv.is_en_passant()
        {
            debug_assert!(mv.is_castle() || position.see(mv) == position.gain(mv));
            return position.gain(mv) >= threshold;
        }
        position.see_at_least(mv, threshold)
    }

    /// Takes note of a quiet move that caused a cutoff.
    pub fn count_attack_ordering(&mut self, mv: Move) {
        let attacked = self.state.attacked_squares.0[self.ply];
        let piece = self.position().moved_piece(mv);
        let bonus = attacked.bonus(self.p.attack_ordering(), piece.kind(), mv);
        count!(self, "attack_ordering", "a quiet cutoff had been moved up", bonus > 0;
            "[{} escapes a cheaper attacker, which moved it up the order by {}|]", mv, bonus);
    }
}
