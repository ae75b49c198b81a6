//! The legal move generator, specialised at compile time for rules, side and class of move.

use super::sink::MoveCounter;
use super::{
    Bitboard, Color, LosAlamos, Move, MoveKind, MoveList, MoveSink, PieceKind, Position, Rules,
    Square, Standard, Variant, attacks,
};
use PieceKind::{Knight, Pawn};

pub trait MoveClass {
    const NOISY: bool;
    const QUIET: bool;
}

pub struct AllMoves;
/// Captures and promotions.
pub struct NoisyMoves;
pub struct QuietMoves;

impl MoveClass for AllMoves {
    const NOISY: bool = true;
    const QUIET: bool = true;
}

impl MoveClass for NoisyMoves {
    const NOISY: bool = true;
    const QUIET: bool = false;
}

impl MoveClass for QuietMoves {
    const NOISY: bool = false;
    const QUIET: bool = true;
}

impl Position {
    /// Hands every legal move of a class to `sink`, which may be a closure over `Move`.
    #[inline(always)]
    pub fn generate<R: Rules, C: MoveClass>(&self, sink: &mut impl MoveSink) {
        match self.side {
            Color::White => self.generate_for::<R, C, true>(sink),
            Color::Black => self.generate_for::<R, C, false>(sink),
        }
    }

    #[inline]
    pub fn count_moves<R: Rules>(&self) -> i32 {
        let mut counter = MoveCounter(0);
        self.generate::<R, AllMoves>(&mut counter);
        counter.0
    }

    /// The legal moves under the position's own rules.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        let mut push = |mv| moves.push(mv);
        match self.variant {
            Variant::Chess => self.generate::<Standard, AllMoves>(&mut push),
            Variant::LosAlamos => self.generate::<LosAlamos, AllMoves>(&mut push),
        }
        moves
    }

    pub fn has_legal_move(&self) -> bool {
        match self.variant {
            Variant::Chess => self.count_moves::<Standard>() > 0,
            Variant::LosAlamos => self.count_moves::<LosAlamos>() > 0,
        }
    }

    pub fn is_checkmate(&self) -> bool {
        self.in_check() && !self.has_legal_move()
    }

    #[inline(always)]
    fn generate_for<R: Rules, C: MoveClass, const WHITE: bool>(&self, sink: &mut impl MoveSink) {
        let us = Color::from_white(WHITE);
        let king = self.king(us);
        let captures = if C::NOISY { self.by_color(!us) } else { Bitboard::EMPTY };
        let steps = if C::QUIET { R::BOARD & !self.occupied() } else { Bitboard::EMPTY };
        if !self.checkers().several() {
            let answers = self.check_answers(king);
            self.pawn_moves::<R, C>(us, king, answers, sink);
            self.officer_moves(us, king, (captures | steps) & answers, sink);
        }
        self.king_moves::<R, C>(us, king, captures | steps, sink);
    }

    /// Where a piece other than the king must land: anywhere, unless there is a single check.
    #[inline(always)]
    pub(super) fn check_answers(&self, king: Square) -> Bitboard {
        match self.checkers().first() {
            Some(checker) => attacks::between(king, checker) | self.checkers(),
            None => Bitboard::ALL,
        }
    }

    #[inline(always)]
    fn pawn_moves<R: Rules, C: MoveClass>(
        &self,
        us: Color,
        king: Square,
        answers: Bitboard,
        sink: &mut impl MoveSink,
    ) {
        // A pinned pawn may still move along the line that it shares with its king.
        let movers = |line: Bitboard| self.pieces(us, Pawn) & (!self.pinned() | line);
        let (diagonal, anti_diagonal) = attacks::diagonals(king);
        let (east_line, west_line) = match us {
            Color::White => (diagonal, anti_diagonal),
            Color::Black => (anti_diagonal, diagonal),
        };
        let up = 8 * us.sign();
        let last_rank = R::VARIANT.back_rank(!us);
        let empty = !self.occupied();
        let victims = self.by_color(!us) & answers;
        let stepped = movers(Bitboard::file(king.file())).forward(us) & empty;
        let pushes = stepped & answers;

        if C::NOISY {
            let east = movers(east_line).east().forward(us) & victims;
            let west = movers(west_line).west().forward(us) & victims;
            sink.pawns(east & !last_rank, up + 1, MoveKind::CAPTURE);
            sink.pawns(west & !last_rank, up - 1, MoveKind::CAPTURE);
            if ((east | west | pushes) & last_rank).any() {
                let choices = R::VARIANT.promotions();
                sink.promotions(east & last_rank, up + 1, MoveKind::CAPTURE, choices);
                sink.promotions(west & last_rank, up - 1, MoveKind::CAPTURE, choices);
                sink.promotions(pushes & last_rank, up, MoveKind::QUIET, choices);
            }
            if let Some(target) = self.en_passant().filter(|_| R::SPECIAL_MOVES) {
                for from in attacks::pawn(!us, target) & self.pieces(us, Pawn) {
                    if self.en_passant_is_safe(from, target) {
                        sink.one(Move::new(from, target, MoveKind::EN_PASSANT));
                    }
                }
            }
        }
        if C::QUIET {
            sink.pawns(pushes & !last_rank, up, MoveKind::QUIET);
            if R::SPECIAL_MOVES {
                let third_rank = Bitboard::rank(R::VARIANT.relative_rank(us, 2));
                let doubles = (stepped & third_rank).forward(us) & empty & answers;
                sink.pawns(doubles, 2 * up, MoveKind::DOUBLE_STEP);
            }
        }
    }

    #[inline(always)]
    fn officer_moves(&self, us: Color, king: Square, targets: Bitboard, sink: &mut impl MoveSink) {
        let blockers = self.blockers(self.occupied());
        let enemies = self.by_color(!us);
        let free = self.by_color(us) & !self.pinned();
        for from in self.by_kind(Knight) & free {
            sink.piece(from, attacks::knight(from) & targets, enemies);
        }
        for from in self.diagonal_sliders() & free {
            sink.piece(from, attacks::bishop(from, blockers) & targets, enemies);
        }
        for from in self.straight_sliders() & free {
            sink.piece(from, attacks::rook(from, blockers) & targets, enemies);
        }
        // A pinned slider can move only if it slides the way that it is pinned.
        let along_pin = self.diagonal_sliders() & attacks::bishop_rays(king)
            | self.straight_sliders() & attacks::rook_rays(king);
        for from in along_pin & self.pinned() {
            let reach = attacks::queen(from, blockers) & attacks::line(king, from);
            sink.piece(from, reach & targets, enemies);
        }
    }

    #[inline(always)]
    fn king_moves<R: Rules, C: MoveClass>(
        &self,
        us: Color,
        king: Square,
        targets: Bitboard,
        sink: &mut impl MoveSink,
    ) {
        let steps = attacks::king(king) & targets;
        let may_castle = R::SPECIAL_MOVES && C::QUIET;
        let rooks =
            if may_castle { self.castling_rooks() & self.by_color(us) } else { Bitboard::EMPTY };
        // With no step open, castling needs a rook beside the king, which only Chess960 has.
        if (steps | rooks & attacks::king(king)).is_empty() {
            return;
        }
        let near = attacks::king_approaches(king, rooks.any());
        let danger = self.attacked_from(!us, self.occupied() ^ king.bitboard(), near);
        sink.piece(king, steps & !danger, self.by_color(!us));
        for rook in rooks {
            let mv = Move::new(king, rook, MoveKind::CASTLE);
            let is_clear = (attacks::between(king, rook) & self.occupied()).is_empty();
            if is_clear && self.castling_is_legal(mv, danger) {
                sink.one(mv);
            }
        }
    }
}
