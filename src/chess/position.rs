//! A legal position, and the questions that can be asked of it.

use super::attacks::{Approaches, Blockers};
use super::{Bitboard, Color, Move, Piece, PieceKind, Square, Variant, attacks};
use PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use std::fmt;

/// What taking a move back cannot recompute cheaply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct PositionState {
    pub key: u64,
    pub checkers: Bitboard,
    pub pinned: Bitboard,
    /// The rooks that may still castle.
    pub castling: Bitboard,
    /// White's material less Black's.
    pub balance: i16,
    pub halfmove_clock: u16,
    /// Plies since the start of the game; odd when Black is to move.
    pub game_ply: u16,
    /// The en passant square, set only when a capture there is legal, as the repetition rule needs.
    pub en_passant: Option<Square>,
    /// The en passant square, set whenever a pawn stands beside one that made a double step.
    pub pseudo_en_passant: Option<Square>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Position {
    pub(super) kinds: [Bitboard; 6],
    pub(super) colors: [Bitboard; 2],
    pub(super) mailbox: [Option<Piece>; 64],
    pub(super) state: PositionState,
    pub(super) side: Color,
    pub(super) variant: Variant,
    #[cfg(feature = "rotated-sliders")]
    pub(super) rotated: Blockers,
}

#[cfg(not(feature = "rotated-sliders"))]
static_assertions::const_assert_eq!(size_of::<Position>(), 176);

impl Position {
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side
    }

    #[inline(always)]
    pub fn variant(&self) -> Variant {
        self.variant
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.state.key
    }

    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.mailbox[square.index()]
    }

    /// Every piece on the board, with its square, from a1 to h8.
    #[inline(always)]
    pub fn placement(&self) -> impl Iterator<Item = (Piece, Square)> {
        self.occupied().into_iter().filter_map(|square| Some((self.piece_on(square)?, square)))
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    /// `occupied` in the form that sliding attacks are looked up by. With rotated bitboards that
    /// takes a step for each square in which it differs from the board, and otherwise nothing.
    #[inline(always)]
    pub fn blockers(&self, occupied: Bitboard) -> Blockers {
        #[cfg(feature = "rotated-sliders")]
        return self.rotated.toggled(occupied ^ self.occupied());
        #[cfg(not(feature = "rotated-sliders"))]
        occupied
    }

    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.colors[color.index()]
    }

    #[inline(always)]
    pub fn by_kind(&self, kind: PieceKind) -> Bitboard {
        self.kinds[kind.index()]
    }

    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.by_color(color) & self.by_kind(kind)
    }

    /// Bishops and queens of both colours.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_kind(Bishop) | self.by_kind(Queen)
    }

    /// Rooks and queens of both colours.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.by_kind(Rook) | self.by_kind(Queen)
    }

    /// A side's pieces other than its pawns and king.
    #[inline(always)]
    pub fn non_pawn_pieces(&self, color: Color) -> Bitboard {
        self.by_color(color) & !(self.by_kind(Pawn) | self.by_kind(King))
    }

    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.pieces(color, King).lowest()
    }

    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.state.checkers
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.state.checkers.any()
    }

    /// The pieces of the side to move that are pinned to their king.
    #[inline(always)]
    pub fn pinned(&self) -> Bitboard {
        self.state.pinned
    }

    /// The rooks of both colours that may still castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.state.castling
    }

    /// The target of a legal en passant capture.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.state.en_passant
    }

    /// The target of an en passant capture, legal or not, as Polyglot keys count it.
    pub fn pseudo_en_passant(&self) -> Option<Square> {
        self.state.pseudo_en_passant
    }

    #[inline(always)]
    pub fn halfmove_clock(&self) -> u16 {
        self.state.halfmove_clock
    }

    #[inline]
    pub fn fullmove_number(&self) -> u16 {
        self.state.game_ply / 2 + 1
    }

    /// Plies since the start of the game, going by the move number.
    #[inline]
    pub fn game_ply(&self) -> u16 {
        self.state.game_ply
    }

    /// The nominal material of the side to move, less the opponent's.
    #[inline(always)]
    pub fn material_balance(&self) -> i32 {
        i32::from(self.state.balance) * self.side.sign()
    }

    /// The piece that a legal move moves.
    #[inline(always)]
    pub fn moved_piece(&self, mv: Move) -> Piece {
        self.piece_on(mv.from()).unwrap_or(Piece::WhitePawn)
    }

    /// The kind of piece that a legal move takes.
    #[inline(always)]
    pub fn captured_kind(&self, mv: Move) -> Option<PieceKind> {
        mv.is_capture().then(|| self.piece_on(mv.to()).map_or(Pawn, Piece::kind))
    }

    /// The material that a legal move wins at once, by capture and promotion.
    #[inline(always)]
    pub fn gain(&self, mv: Move) -> i32 {
        self.captured_kind(mv).map_or(0, PieceKind::value)
            + mv.promotion().map_or(0, |kind| kind.value() - Pawn.value())
    }

    /// The pieces of both colours that attack a square when `occupied` blocks the sliders.
    #[inline(always)]
    pub fn attackers_to(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::White, square) & self.pieces(Color::Black, Pawn)
            | attacks::pawn(Color::Black, square) & self.pieces(Color::White, Pawn)
            | attacks::knight(square) & self.by_kind(Knight)
            | attacks::king(square) & self.by_kind(King)
            | self.sliders_to(square, occupied)
    }

    #[inline(always)]
    pub(super) fn sliders_to(&self, square: Square, occupied: Bitboard) -> Bitboard {
        let blockers = self.blockers(occupied);
        attacks::bishop(square, blockers) & self.diagonal_sliders()
            | attacks::rook(square, blockers) & self.straight_sliders()
    }

    /// Every square that `color` attacks when `occupied` blocks the sliders.
    #[inline(always)]
    pub fn attacked_by(&self, color: Color, occupied: Bitboard) -> Bitboard {
        self.attacked_from(color, occupied, Approaches::EVERYWHERE)
    }

    /// As `attacked_by`, leaving out the sliders that stand elsewhere.
    #[inline(always)]
    pub(super) fn attacked_from(
        &self,
        color: Color,
        occupied: Bitboard,
        near: Approaches,
    ) -> Bitboard {
        let blockers = self.blockers(occupied);
        let mut attacked = self.pieces(color, Pawn).pawn_attacks(color)
            | self.pieces(color, Knight).knight_attacks()
            | attacks::king(self.king(color));
        for from in self.diagonal_sliders() & self.by_color(color) & near.diagonal {
            attacked |= attacks::bishop(from, blockers);
        }
        for from in self.straight_sliders() & self.by_color(color) & near.straight {
            attacked |= attacks::rook(from, blockers);
        }
        attacked
    }

    /// Bare kings, one minor piece, or bishops that are all on one colour.
    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        if (self.by_kind(Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let knights = self.by_kind(Knight);
        let bishops = self.by_kind(Bishop);
        let light = bishops & Bitboard::LIGHT_SQUARES;
        !(knights | bishops).several()
            || knights.is_empty() && (light.is_empty() || light == bishops)
    }

    /// Whether a castling right exists that classical chess does not have.
    pub fn needs_chess960(&self) -> bool {
        self.castling_rooks().into_iter().any(|rook| {
            let king = self.king(Color::from_white(rook.rank() == 0));
            king.file() != 4 || !matches!(rook.file(), 0 | 7)
        })
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fen())
    }
}
