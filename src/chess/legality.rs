//! Questions about one move: is it legal, and which one does this text name.

use super::{
    AllMoves, Bitboard, LosAlamos, Move, MoveKind, PieceKind, Position, Rules, Square, Standard,
    Variant, attacks,
};

impl Position {
    /// Whether any 16 bits, say from a table or another position, are a legal move here.
    #[inline]
    pub fn is_legal<R: Rules>(&self, mv: Move) -> bool {
        let us = self.side;
        let from = mv.from();
        let to = mv.to();
        let occupied = self.occupied();
        let Some(piece) = self.piece_on(from).filter(|piece| piece.color() == us) else {
            return false;
        };
        if !mv.is_plain() && mv.kind() != MoveKind::DOUBLE_STEP {
            return self.is_generated::<R>(mv);
        }
        let landing = if mv.is_capture() { self.by_color(!us) } else { R::BOARD & !occupied };
        let reach = match piece.kind() {
            PieceKind::Pawn => self.pawn_reach::<R>(mv),
            _ if mv.is_plain() => attacks::of(piece, from, self.blockers(occupied)),
            _ => Bitboard::EMPTY,
        };
        if !(reach & landing).contains(to) {
            return false;
        }
        let king = self.king(us);
        if from == king {
            let attackers = self.attackers_to(to, occupied ^ from.bitboard());
            return (attackers & self.by_color(!us)).is_empty();
        }
        !self.checkers().several()
            && self.check_answers(king).contains(to)
            && (!self.pinned().contains(from) || attacks::line(king, from).contains(to))
    }

    /// Where a pawn could go by a capture, step or double step of the kind that `mv` claims to be.
    #[inline(always)]
    fn pawn_reach<R: Rules>(&self, mv: Move) -> Bitboard {
        let step = mv.from().bitboard().forward(self.side);
        let reach = match mv.kind() {
            MoveKind::CAPTURE => attacks::pawn(self.side, mv.from()),
            MoveKind::QUIET => step,
            _ if R::SPECIAL_MOVES && mv.from().relative_to(self.side).rank() == 1 => {
                (step & !self.occupied()).forward(self.side)
            }
            _ => Bitboard::EMPTY,
        };
        reach & !R::VARIANT.back_rank(!self.side)
    }

    /// The slow test of legality, for the rare kinds of move.
    fn is_generated<R: Rules>(&self, wanted: Move) -> bool {
        let mut found = false;
        self.generate::<R, AllMoves>(&mut |mv| found |= mv == wanted);
        found
    }

    /// Two pawns leave their squares at once, so pins cannot tell; look at the king afresh.
    #[inline]
    pub(super) fn en_passant_is_safe(&self, from: Square, target: Square) -> bool {
        let victim = target.forward(!self.side).bitboard();
        let occupied = self.occupied() ^ from.bitboard() ^ victim | target.bitboard();
        let attackers = self.attackers_to(self.king(self.side), occupied);
        (attackers & self.by_color(!self.side) & !victim).is_empty()
    }

    /// Given the right, a clear way from king to rook, and the squares that the opponent attacks.
    #[inline(always)]
    pub(super) fn castling_is_legal(&self, mv: Move, danger: Bitboard) -> bool {
        let king = mv.from();
        let rook = mv.to();
        let (king_to, rook_to) = mv.castling_targets();
        let king_path = attacks::between(king, king_to) | king.bitboard() | king_to.bitboard();
        let both_paths = king_path | rook_to.bitboard();
        let others = self.occupied() ^ king.bitboard() ^ rook.bitboard();
        // In Chess960 the rook may be all that shields the king.
        (both_paths & others | king_path & danger).is_empty() && !self.pinned().contains(rook)
    }

    /// Reads a legal move in coordinate notation; castling may be written in either style.
    pub fn parse_uci(&self, text: &str) -> Option<Move> {
        let from = Square::parse(text.get(..2)?)?;
        let to = Square::parse(text.get(2..4)?)?;
        let promotion = match text.as_bytes()[4..] {
            [] => None,
            [letter] => Some(PieceKind::from_letter(char::from(letter))?),
            _ => return None,
        };
        let plain = Move::new(from, to, MoveKind::plain(self.piece_on(to).is_some()));
        let plain_is_legal = match self.variant {
            Variant::Chess => self.is_legal::<Standard>(plain),
            Variant::LosAlamos => self.is_legal::<LosAlamos>(plain),
        };
        if plain_is_legal && promotion.is_none() {
            return Some(plain);
        }
        self.legal_moves().into_iter().find(|mv| {
            let two_steps =
                mv.is_castle() && from.distance(to) == 2 && mv.castling_targets().0 == to;
            mv.from() == from && mv.promotion() == promotion && (mv.to() == to || two_steps)
        })
    }
}
