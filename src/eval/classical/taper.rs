//! From a middlegame and endgame pair to one score.

use super::packed_score::PackedScore;
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position};
use crate::personality::Personality;

const OPENING_PHASE: i32 = 24;
const FULL_SCALE: i32 = 128;

/// The share of each half of a packed score in the score, out of `Taper::WHOLE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Taper {
    pub middlegame: i32,
    pub endgame: i32,
}

impl Taper {
    pub const WHOLE: i32 = OPENING_PHASE * FULL_SCALE;

    /// `sum` is from White's side, and says who is trying to win.
    #[inline(always)]
    pub(super) fn of(p: &impl Personality, position: &Position, sum: PackedScore) -> Self {
        let phase = phase(position);
        let (middlegame, endgame) = if p.endgame_scaling().enabled {
            let lead = if sum.endgame() == 0 { sum.middlegame() } else { sum.endgame() };
            winnability(position, Color::from_white(lead > 0))
        } else {
            (FULL_SCALE, FULL_SCALE)
        };
        Self { middlegame: phase * middlegame, endgame: (OPENING_PHASE - phase) * endgame }
    }

    /// The shares before any scaling.
    pub(super) fn by_phase(position: &Position) -> Self {
        let middlegame = phase(position) * FULL_SCALE;
        Self { middlegame, endgame: Self::WHOLE - middlegame }
    }

    #[inline(always)]
    pub(super) fn blend(self, sum: PackedScore) -> i32 {
        let middlegame = i64::from(sum.middlegame()) * i64::from(self.middlegame);
        let endgame = i64::from(sum.endgame()) * i64::from(self.endgame);
        ((middlegame + endgame) / i64::from(Self::WHOLE)) as i32
    }
}

#[inline(always)]
fn phase(position: &Position) -> i32 {
    let minors = position.by_kind(Knight) | position.by_kind(Bishop);
    let majors = position.by_kind(Rook).count() + 2 * position.by_kind(Queen).count();
    (minors.count() + 2 * majors).min(OPENING_PHASE)
}

/// How much of its middlegame and endgame advantage `strong` can hope to convert.
#[inline(always)]
fn winnability(position: &Position, strong: Color) -> (i32, i32) {
    let pawns = position.pieces(strong, Pawn).count();
    if pawns == 0 {
        let scale = without_pawns(position, strong);
        return (scale, scale);
    }
    let scale = if has_opposite_bishops(position) {
        let bishops_only = position.non_pawn_pieces(strong) | position.non_pawn_pieces(!strong)
            == position.by_kind(Bishop);
        if bishops_only { 28 + 10 * pawns } else { 68 + 8 * pawns }
    } else {
        const QUEEN_SIDE: Bitboard = Bitboard(0x0f0f_0f0f_0f0f_0f0f);
        let all = position.by_kind(Pawn);
        let both_wings = (all & QUEEN_SIDE).any() & (all & !QUEEN_SIDE).any();
        76 + 9 * pawns + 16 * i32::from(both_wings)
    };
    (FULL_SCALE, scale.min(FULL_SCALE))
}

/// With no pawn to promote, it takes more than an extra minor piece to win.
#[inline]
fn without_pawns(position: &Position, strong: Color) -> i32 {
    let force = |color| -> i32 {
        let worth = |kind| position.pieces(color, kind).count() * kind.value();
        [Knight, Bishop, Rook, Queen].into_iter().map(worth).sum()
    };
    let ours = force(strong);
    let theirs = force(!strong);
    let knights_only = position.non_pawn_pieces(strong) == position.pieces(strong, Knight);
    if ours < Rook.value() || knights_only && ours == 2 * Knight.value() {
        FULL_SCALE / 32
    } else if ours - theirs <= Bishop.value() {
        FULL_SCALE / 6
    } else {
        FULL_SCALE
    }
}

#[inline(always)]
pub(super) fn has_opposite_bishops(position: &Position) -> bool {
    let bishops = position.by_kind(Bishop);
    (bishops.count() == 2)
        & ((bishops & position.by_color(Color::White)).count() == 1)
        & ((bishops & Bitboard::LIGHT_SQUARES).count() == 1)
}
