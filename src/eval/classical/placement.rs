//! Material and piece squares, kept up to date from move to move.

use super::geometry::{from_edge, rank_for};
use super::packed_score::PackedScore;
use super::tally::{TermTally, WeightSource};
use crate::chess::{Color, Move, Piece, PieceKind, Position, Square, Variant};
use crate::eval::style::Percentages;
use crate::personality::Personality;
use crate::personality::weights::Term;

/// The worth to White of one piece on one square.
pub fn worth(
    p: &impl Personality,
    weights: &impl WeightSource,
    style: Percentages,
    variant: Variant,
    piece: Piece,
    square: Square,
) -> PackedScore {
    let us = piece.color();
    let kind = piece.kind();
    let mut material = TermTally::new(weights, us);
    let mut place = TermTally::new(weights, us);
    if kind != PieceKind::King {
        material.once(Term::Material, kind.index());
    }
    if p.eval().piece_squares {
        let rank = rank_for(variant, us, square);
        let (term, row) = match kind {
            // A promoting pawn passes through the last rank.
            PieceKind::Pawn => (Term::PawnSquares, rank.clamp(1, 6) - 1),
            PieceKind::Knight => (Term::KnightSquares, rank),
            PieceKind::Bishop => (Term::BishopSquares, rank),
            PieceKind::Rook => (Term::RookSquares, rank),
            PieceKind::Queen => (Term::QueenSquares, rank),
            PieceKind::King => (Term::KingSquares, rank),
        };
        place.once(term, 4 * row + from_edge(variant, square.file()));
    }
    (material.sum.percent(style.material) + place.sum.percent(style.placement)) * us.sign()
}

pub struct Placement {
    worth: [[PackedScore; 64]; Piece::COUNT],
    /// The sum after each move of the current line. A byte indexes it with no bounds check.
    sums: [PackedScore; 256],
    top: u8,
}

impl Placement {
    pub const EMPTY: Self = Self {
        worth: [[PackedScore::ZERO; 64]; Piece::COUNT],
        sums: [PackedScore::ZERO; 256],
        top: 0,
    };

    pub fn fill(&mut self, variant: Variant, worth: impl Fn(Piece, Square) -> PackedScore) {
        for (kind, color) in PieceKind::ALL.into_iter().flat_map(|k| Color::ALL.map(|c| (k, c))) {
            let piece = Piece::new(color, kind);
            for square in variant.board() {
                self.worth[piece.index()][square.index()] = worth(piece, square);
            }
        }
    }

    pub fn set_root(&mut self, root: &Position) {
        self.top = 0;
        self.sums[0] =
            root.placement().fold(PackedScore::ZERO, |sum, (piece, at)| sum + self.of(piece, at));
    }

    #[inline(always)]
    pub fn sum(&self) -> PackedScore {
        self.sums[usize::from(self.top)]
    }

    #[inline(always)]
    pub fn make(&mut self, before: &Position, mv: Move) {
        let piece = before.moved_piece(mv);
        let from = mv.from();
        let to = mv.to();
        let change = if mv.is_plain() {
            let victim =
                before.piece_on(to).map_or(PackedScore::ZERO, |victim| self.of(victim, to));
            self.of(piece, to) - victim
        } else {
            self.special_arrival(before, mv)
        };
        let sum = self.sum() + change - self.of(piece, from);
        self.top = self.top.wrapping_add(1);
        self.sums[usize::from(self.top)] = sum;
    }

    #[inline(always)]
    pub fn unmake(&mut self) {
        self.top = self.top.wrapping_sub(1);
    }

    /// All that castling, a promotion, en passant or a double step does but vacate its origin.
    #[inline(always)]
    fn special_arrival(&self, before: &Position, mv: Move) -> PackedScore {
        let ours = |kind| Piece::new(before.side_to_move(), kind);
        let taken = mv.victim_square();
        // In castling the "victim" is the rook, which lands again.
        let victim =
            before.piece_on(taken).map_or(PackedScore::ZERO, |victim| self.of(victim, taken));
        if mv.is_castle() {
            let (king, rook) = mv.castling_targets();
            self.of(ours(PieceKind::King), king) + self.of(ours(PieceKind::Rook), rook) - victim
        } else {
            self.of(ours(mv.promotion().unwrap_or(PieceKind::Pawn)), mv.to()) - victim
        }
    }

    #[inline(always)]
    fn of(&self, piece: Piece, square: Square) -> PackedScore {
        self.worth[piece.index()][square.index()]
    }
}
