//! Shannon's type B strategy (1950): the function g says whether a position is stable enough to be
//! evaluated, and the function h whether a move is worth a search.
//!
//! He names the kinds of move and says that the h required rises with the ply. The tests for each
//! kind and the thresholds are our reading.

use super::{
    Selection, develops_minor_piece, files_from_centre, generate, mate_is_threatened, mvv_lva,
    ranked,
};
use crate::chess::{
    AllMoves, Bitboard, Color, Depth, Move, MoveList, NoisyMoves, PieceKind, Ply, Position, Rules,
    attacks,
};
use crate::personality::ShannonSelection;
use PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};

/// Past the horizon each side may give one more quiet check, and then only capture. Checks all the
/// way to ply 20 would multiply the tree by thousands.
const CHECKING_PLIES: i32 = 2;

/// The values of h. Captures and promotions rank above all of these, by what they win.
const LOW: i32 = 0;
const MEDIUM: i32 = 1;
const CHECK: i32 = 2;

/// The moves whose h is high enough for this ply, highest first.
pub fn select<R: Rules>(settings: ShannonSelection, position: &Position, ply: Ply) -> Selection {
    let legal = generate::<R, AllMoves>(position);
    let moves = if ply.get() < settings.all_plies || position.in_check() {
        ranked(&legal, |mv| forcing(position, mv).or(Some(LOW)))
    } else if ply.get() < settings.all_plies + settings.medium_plies {
        let in_danger = endangered(position, position.side_to_move());
        let medium = |mv| is_purposeful::<R>(position, mv, in_danger).then_some(MEDIUM);
        ranked(&legal, |mv| forcing(position, mv).or_else(|| medium(mv)))
    } else {
        ranked(&legal, |mv| forcing(position, mv))
    };
    Selection { may_stand_pat: moves.len() < legal.len(), moves }
}

/// Past the least depth, a line goes on only while g is 1.
pub fn until_stable<R: Rules>(position: &Position, depth: Depth) -> Selection {
    if position.in_check() {
        let replies = generate::<R, AllMoves>(position);
        let moves = ranked(&replies, |mv| Some(mvv_lva(position, mv)));
        return Selection { moves, may_stand_pat: false };
    }
    let candidates = if is_stable(position) {
        MoveList::new()
    } else if depth > -CHECKING_PLIES {
        generate::<R, AllMoves>(position)
    } else {
        generate::<R, NoisyMoves>(position)
    };
    Selection { moves: ranked(&candidates, |mv| forcing(position, mv)), may_stand_pat: true }
}

/// Whether g is 0, given that there is no check.
fn is_stable(position: &Position) -> bool {
    Color::ALL.into_iter().all(|color| endangered(position, color).is_empty())
}

/// The pieces that are attacked by one of lower value, or by more pieces than defend them.
fn endangered(position: &Position, color: Color) -> Bitboard {
    let occupied = position.occupied();
    let pieces = position.by_color(color) & !position.by_kind(King);
    let mut found = Bitboard::EMPTY;
    for square in pieces & position.attacked_by(!color, occupied) {
        let around = position.attackers_to(square, occupied);
        let attackers = around & position.by_color(!color);
        let kind = position.piece_on(square).map_or(Pawn, |piece| piece.kind());
        let outnumbered = 2 * attackers.count() > around.count();
        if outnumbered || (attackers & cheaper_than(position, kind)).any() {
            found |= square.bitboard();
        }
    }
    found
}

/// The pieces of both colours that are worth less than one of this kind.
fn cheaper_than(position: &Position, kind: PieceKind) -> Bitboard {
    let cheaper = [Pawn, Knight, Bishop, Rook].into_iter().filter(|k| k.value() < kind.value());
    cheaper.fold(Bitboard::EMPTY, |pieces, k| pieces | position.by_kind(k))
}

/// The h of a capture, promotion or check.
fn forcing(position: &Position, mv: Move) -> Option<i32> {
    if mv.is_noisy() {
        Some(CHECK + mvv_lva(position, mv))
    } else {
        position.gives_check(mv).then_some(CHECK)
    }
}

/// Whether a quiet move develops, attacks or defends.
fn is_purposeful<R: Rules>(position: &Position, mv: Move, in_danger: Bitboard) -> bool {
    if develops::<R>(position, mv) || in_danger.contains(mv.from()) || attacks_piece(position, mv) {
        return true;
    }
    let after = position.after(mv);
    let defends = || (in_danger & !endangered(&after, position.side_to_move())).any();
    in_danger.any() && defends() || mate_is_threatened::<R>(&after)
}

/// Castling, or the first move of a minor piece or a centre pawn.
fn develops<R: Rules>(position: &Position, mv: Move) -> bool {
    let centre_pawn = position.moved_piece(mv).kind() == Pawn
        && files_from_centre::<R>(mv.from()) == 0
        && R::VARIANT.relative_rank(position.side_to_move(), mv.from().rank()) == 1;
    centre_pawn || mv.is_castle() || develops_minor_piece::<R>(position, mv)
}

/// Whether the piece that moves then attacks a rook or queen, or is a pawn that attacks any piece.
fn attacks_piece(position: &Position, mv: Move) -> bool {
    let piece = position.moved_piece(mv);
    let them = !position.side_to_move();
    let targets = match piece.kind() {
        Pawn => position.non_pawn_pieces(them),
        _ => position.pieces(them, Rook) | position.pieces(them, Queen),
    };
    let blockers = position.blockers(position.occupied() ^ mv.from().bitboard());
    (attacks::of(piece, mv.to(), blockers) & targets).any()
}
