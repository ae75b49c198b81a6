//! Finding the moves that give check, without making them.

use super::{
    Bitboard, Move, MoveKind, MoveSink, PieceKind, Position, QuietMoves, Rules, Square, attacks,
};

/// Passes on the quiet moves that check, sieving whole sets of targets where it can.
struct CheckSieve<'a, S> {
    position: &'a Position,
    checking_squares: [Bitboard; 6],
    /// The pieces that might uncover a check; their moves are tested one by one.
    screens: Bitboard,
    sink: &'a mut S,
}

impl<S: MoveSink> MoveSink for CheckSieve<'_, S> {
    #[inline]
    fn one(&mut self, mv: Move) {
        if self.position.gives_check(mv) {
            self.sink.one(mv);
        }
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard, enemies: Bitboard) {
        if self.screens.contains(from) {
            targets.into_iter().for_each(|to| self.one(Move::new(from, to, MoveKind::QUIET)));
        } else if let Some(piece) = self.position.piece_on(from) {
            self.sink.piece(from, targets & self.checking_squares[piece.kind().index()], enemies);
        }
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, step: i32, kind: MoveKind) {
        let by_screens = Bitboard(self.screens.0.rotate_left(step as u32));
        for to in targets & (by_screens | self.checking_squares[PieceKind::Pawn.index()]) {
            self.one(Move::new(to.offset(-step), to, kind));
        }
    }
}

impl Position {
    /// Whether a legal move gives check, without making it.
    #[inline]
    pub fn gives_check(&self, mv: Move) -> bool {
        if !mv.is_plain() && mv.kind() != MoveKind::DOUBLE_STEP {
            return self.after(mv).in_check();
        }
        let from = mv.from();
        let to = mv.to();
        let king = self.king(!self.side);
        let rays = attacks::bishop_rays(king) | attacks::rook_rays(king);
        if !(rays | attacks::knight(king)).contains(to) && !rays.contains(from) {
            return false;
        }
        let occupied = self.occupied() ^ from.bitboard() | to.bitboard();
        let uncovered = self.sliders_to(king, occupied) & self.by_color(self.side) & occupied;
        uncovered.any()
            || attacks::of(self.moved_piece(mv), to, self.blockers(occupied)).contains(king)
    }

    /// For each kind of piece, the squares from which it attacks the enemy king.
    #[inline(always)]
    pub fn checking_squares(&self) -> [Bitboard; 6] {
        let king = self.king(!self.side);
        let blockers = self.blockers(self.occupied());
        let bishop = attacks::bishop(king, blockers);
        let rook = attacks::rook(king, blockers);
        let pawn = attacks::pawn(!self.side, king);
        let knight = attacks::knight(king);
        [pawn, knight, bishop, rook, bishop | rook, Bitboard::EMPTY]
    }

    #[inline(always)]
    pub fn generate_quiet_checks<R: Rules>(&self, sink: &mut impl MoveSink) {
        let us = self.side;
        let king = self.king(!self.side);
        let occupied = self.occupied();
        let checking_squares = self.checking_squares();
        let nearest = checking_squares[PieceKind::Queen.index()] & self.by_color(us);
        let mut screens = Bitboard::EMPTY;
        for slider in self.sliders_to(king, occupied ^ nearest) & self.by_color(us) {
            screens |= attacks::between(king, slider) & nearest;
        }
        self.generate::<R, QuietMoves>(&mut CheckSieve {
            position: self,
            checking_squares,
            screens,
            sink,
        });
    }
}
