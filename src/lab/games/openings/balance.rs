//! Whether an opening is level. No engine is asked, so that a seed's openings favour no
//! personality and stay the same when the evaluation changes.

use darkswitch::chess::{Color, PieceKind, Position, Score, Square};
use std::cmp::Reverse;

/// Enough to see a fork.
const PLIES: u32 = 3;
/// The most by which the sides' development may differ.
const MAX_LEAD: i32 = 3;

pub fn is_balanced(position: &Position) -> bool {
    let lead = development(position, Color::White) - development(position, Color::Black);
    position.material_balance() == 0
        && !position.in_check()
        && lead.abs() <= MAX_LEAD
        && material_after_tactics(position, PLIES, -1, 1) == 0
}

/// Steps from the nearest corner towards the centre.
pub fn centrality(position: &Position, square: Square) -> i32 {
    let from_edge = |line: u8| i32::from(line.min(position.variant().size() - 1 - line));
    from_edge(square.file()) + from_edge(square.rank())
}

/// How central the minor pieces and middle pawns stand.
fn development(position: &Position, color: Color) -> i32 {
    let middle = position.variant().size() / 2;
    let pawns = position.pieces(color, PieceKind::Pawn).into_iter();
    let middle_pawns = pawns.filter(|pawn| (middle - 1..=middle).contains(&pawn.file()));
    let minors = [PieceKind::Knight, PieceKind::Bishop].map(|kind| position.pieces(color, kind));
    let pieces = minors.into_iter().flatten().chain(middle_pawns);
    pieces.map(|square| centrality(position, square)).sum()
}

/// Alpha-beta on material: all moves for `plies`, then sound captures.
fn material_after_tactics(position: &Position, plies: u32, mut alpha: i32, beta: i32) -> i32 {
    if plies == 0 && !position.in_check() {
        alpha = alpha.max(position.material_balance());
        if alpha >= beta {
            return beta;
        }
    }
    let mut moves = position.legal_moves();
    if moves.is_empty() {
        return if position.in_check() { -Score::MATE.0 } else { 0 }.clamp(alpha, beta);
    }
    if plies == 0 && !position.in_check() {
        moves.retain(|&mut mv| mv.is_noisy() && position.see_at_least(mv, 0));
    }
    moves.sort_unstable_by_key(|&mv| Reverse(position.gain(mv)));
    for mv in moves {
        let reply =
            material_after_tactics(&position.after(mv), plies.saturating_sub(1), -beta, -alpha);
        alpha = alpha.max(-reply);
        if alpha >= beta {
            return beta;
        }
    }
    alpha
}
