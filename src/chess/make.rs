//! Making moves and taking them back.

use super::position::PositionState;
use super::{
    Bitboard, Color, Move, MoveKind, Piece, PieceKind, Position, Square, Variant, attacks, zobrist,
};
use PieceKind::{King, Knight, Pawn, Rook};

/// What `unmake` needs besides the move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Undo {
    state: PositionState,
    moved: Option<Piece>,
    /// What stood on the target square.
    captured: Option<Piece>,
}

impl Position {
    /// The position after a legal move.
    #[inline]
    #[must_use]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = *self;
        next.make(mv);
        next
    }

    /// The position after a null move. Out of check it is legal; in check it serves only to count
    /// the waiting side's moves.
    #[inline]
    #[must_use]
    pub fn passed(&self) -> Self {
        let mut next = *self;
        next.make_null();
        next
    }

    /// Plays a legal move.
    #[inline(always)]
    pub fn make(&mut self, mv: Move) -> Undo {
        let from = mv.from();
        let to = mv.to();
        let moved = self.moved_piece(mv);
        let undo = Undo { state: self.state, moved: Some(moved), captured: self.piece_on(to) };
        self.hand_over();
        if mv.is_castle() {
            self.castle(mv, moved.color());
        } else {
            if let Some(victim) = undo.captured {
                self.capture(victim, to);
            }
            self.slide(moved, from, to);
            self.state.key ^= zobrist::piece(moved, from) ^ zobrist::piece(moved, to);
            self.state.halfmove_clock *= u16::from(moved.kind() != Pawn);
            if !mv.is_plain() {
                self.finish_pawn_move(mv, moved);
            }
        }
        let touched = if moved.kind() == King {
            Variant::Chess.back_rank(moved.color())
        } else {
            from.bitboard()
        };
        self.lose_castling(touched | to.bitboard());
        self.find_checks_and_pins();
        undo
    }

    #[inline(always)]
    fn finish_pawn_move(&mut self, mv: Move, pawn: Piece) {
        if mv.kind() == MoveKind::DOUBLE_STEP {
            self.allow_en_passant(mv.from().forward(pawn.color()));
        } else if let Some(kind) = mv.promotion() {
            self.promote(pawn, Piece::new(pawn.color(), kind), mv.to());
        } else {
            self.capture(Piece::new(self.side, Pawn), mv.victim_square());
        }
    }

    /// Takes back the move that `make` answered with `undo`.
    #[inline(always)]
    pub fn unmake(&mut self, mv: Move, undo: &Undo) {
        let from = mv.from();
        let to = mv.to();
        let moved = undo.moved.unwrap_or(Piece::WhitePawn);
        self.unmake_null(undo);
        if mv.is_castle() {
            let (king_to, rook_to) = mv.castling_targets();
            return self.move_king_and_rook(moved.color(), (king_to, from), (rook_to, to));
        }
        if let Some(kind) = mv.promotion() {
            self.lift(Piece::new(moved.color(), kind), to);
            self.place(moved, to);
        } else if mv.is_en_passant() {
            self.place(Piece::new(!moved.color(), Pawn), mv.victim_square());
        }
        self.slide(moved, to, from);
        if let Some(victim) = undo.captured {
            self.place(victim, to);
        }
    }

    /// Plays a null move.
    #[inline(always)]
    pub fn make_null(&mut self) -> Undo {
        let undo = Undo { state: self.state, moved: None, captured: None };
        self.hand_over();
        self.find_checks_and_pins();
        undo
    }

    #[inline(always)]
    pub fn unmake_null(&mut self, undo: &Undo) {
        self.side = !self.side;
        self.state = undo.state;
    }

    /// The key after a move, unless that move changes a right or promotes. Good for prefetching.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let piece = self.moved_piece(mv);
        let victim = self.piece_on(mv.to()).map_or(0, |victim| zobrist::piece(victim, mv.to()));
        self.key()
            ^ zobrist::BLACK_TO_MOVE
            ^ zobrist::piece(piece, mv.from())
            ^ zobrist::piece(piece, mv.to())
            ^ victim
    }

    /// What every move does: the turn passes, the counters run, en passant lapses.
    #[inline(always)]
    fn hand_over(&mut self) {
        self.side = !self.side;
        self.state.key ^= zobrist::BLACK_TO_MOVE;
        self.state.game_ply = self.state.game_ply.wrapping_add(1);
        self.state.halfmove_clock = self.state.halfmove_clock.wrapping_add(1);
        if let Some(target) = self.state.en_passant.take() {
            self.state.key ^= zobrist::right(target);
        }
        self.state.pseudo_en_passant = None;
    }

    #[inline(always)]
    fn capture(&mut self, victim: Piece, square: Square) {
        self.lift(victim, square);
        self.state.key ^= zobrist::piece(victim, square);
        self.state.balance -= worth(victim);
        self.state.halfmove_clock = 0;
    }

    #[inline]
    fn promote(&mut self, pawn: Piece, promoted: Piece, square: Square) {
        self.capture(pawn, square);
        self.add(promoted, square);
    }

    #[inline]
    fn castle(&mut self, mv: Move, us: Color) {
        let (king_to, rook_to) = mv.castling_targets();
        self.move_king_and_rook(us, (mv.from(), king_to), (mv.to(), rook_to));
        let king = Piece::new(us, King);
        let rook = Piece::new(us, Rook);
        self.state.key ^= zobrist::piece(king, mv.from()) ^ zobrist::piece(king, king_to);
        self.state.key ^= zobrist::piece(rook, mv.to()) ^ zobrist::piece(rook, rook_to);
    }

    /// King and rook leave before either lands: in Chess960 each may take the other's square.
    #[inline]
    fn move_king_and_rook(&mut self, us: Color, king: (Square, Square), rook: (Square, Square)) {
        self.lift(Piece::new(us, King), king.0);
        self.lift(Piece::new(us, Rook), rook.0);
        self.place(Piece::new(us, King), king.1);
        self.place(Piece::new(us, Rook), rook.1);
    }

    #[inline(always)]
    fn lose_castling(&mut self, squares: Bitboard) {
        for rook in self.state.castling & squares {
            self.state.castling ^= rook.bitboard();
            self.state.key ^= zobrist::right(rook);
        }
    }

    /// Records that the opponent's pawn has just stepped over `target`.
    #[inline(always)]
    pub(super) fn allow_en_passant(&mut self, target: Square) {
        for from in attacks::pawn(!self.side, target) & self.pieces(self.side, Pawn) {
            self.state.pseudo_en_passant = Some(target);
            if self.en_passant_is_safe(from, target) {
                self.state.en_passant = Some(target);
                self.state.key ^= zobrist::right(target);
                return;
            }
        }
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let us = self.side;
        let king = self.king(self.side);
        let occupied = self.occupied();
        let enemies = self.by_color(!us);
        let leapers = attacks::knight(king) & self.by_kind(Knight)
            | attacks::pawn(us, king) & self.by_kind(Pawn);
        let in_line = attacks::bishop_rays(king) & self.diagonal_sliders()
            | attacks::rook_rays(king) & self.straight_sliders();
        let mut checkers = leapers & enemies;
        let mut pinned = Bitboard::EMPTY;
        for slider in in_line & enemies {
            let blockers = attacks::between(king, slider) & occupied;
            checkers |= if blockers.is_empty() { slider.bitboard() } else { Bitboard::EMPTY };
            pinned |= if blockers.several() { Bitboard::EMPTY } else { blockers };
        }
        self.state.checkers = checkers;
        self.state.pinned = pinned & !enemies;
    }

    /// Puts a new piece on an empty square.
    #[inline(always)]
    pub(super) fn add(&mut self, piece: Piece, square: Square) {
        self.place(piece, square);
        self.state.key ^= zobrist::piece(piece, square);
        self.state.balance = self.state.balance.wrapping_add(worth(piece));
    }

    #[inline(always)]
    fn slide(&mut self, piece: Piece, from: Square, to: Square) {
        self.toggle(piece, from.bitboard() ^ to.bitboard());
        self.set(from, None);
        self.set(to, Some(piece));
    }

    #[inline(always)]
    fn place(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square.bitboard());
        self.set(square, Some(piece));
    }

    #[inline(always)]
    fn lift(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square.bitboard());
        self.set(square, None);
    }

    /// The square must change from empty to full, or back.
    #[inline(always)]
    fn set(&mut self, square: Square, piece: Option<Piece>) {
        self.mailbox[square.index()] = piece;
        #[cfg(feature = "rotated-sliders")]
        self.rotated.toggle(square);
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, squares: Bitboard) {
        self.kinds[piece.kind().index()] ^= squares;
        self.colors[piece.color().index()] ^= squares;
    }
}

/// A piece's share of the material balance.
#[inline(always)]
fn worth(piece: Piece) -> i16 {
    (piece.kind().value() * piece.color().sign()) as i16
}
