//! Bernstein's plausible-move table (IBM 704, 1957). Eight decision routines are asked in order,
//! and each enters its moves until the table is full.
//!
//! The routines and their order are documented. What counts as safe, developed or open, and the
//! order within a routine, are our reading.

use super::{develops_minor_piece, files_from_centre, generate, mvv_lva, ranked};
use crate::chess::{Bitboard, Move, MoveList, NoisyMoves, PieceKind, Position, Rules};
use PieceKind::{King, Pawn, Queen, Rook};

/// At most `width` of the candidates, and at least one if there is any.
pub fn plausible_moves<R: Rules>(
    position: &Position,
    mut candidates: MoveList,
    width: usize,
) -> MoveList {
    candidates.retain(|mv| mv.promotion().is_none_or(|kind| kind == Queen));
    let mut table = PlausibleMoveTable { position, candidates, entered: MoveList::new(), width };
    table.fill::<R>();
    table.entered
}

struct PlausibleMoveTable<'a> {
    position: &'a Position,
    /// The moves that no routine has entered yet.
    candidates: MoveList,
    entered: MoveList,
    width: usize,
}

impl PlausibleMoveTable<'_> {
    /// Asks the routines; `None` says that one of them has closed the table.
    fn fill<R: Rules>(&mut self) -> Option<()> {
        let position = self.position;
        // 1. Am I in check?
        if position.in_check() {
            return self.enter(|mv| Some(evasion_rank(position, mv)));
        }
        // 2. Can material be won, lost or exchanged?
        self.enter(|mv| mv.is_noisy().then(|| position.see(mv)).filter(|&gain| gain > 0))?;
        let losses = possible_losses::<R>(position);
        self.enter_safe(|mv| Some(losses[mv.from().index()]).filter(|&loss| loss > 0))?;
        self.enter_safe(|mv| mv.is_capture().then(|| mvv_lva(position, mv)))?;
        // 3. Can I castle? Then nothing further is asked.
        if self.candidates.iter().any(|mv| mv.is_castle()) {
            return self.enter(|mv| mv.is_castle().then_some(i32::from(mv.to().file())));
        }
        let centrality = |mv: Move| -files_from_centre::<R>(mv.to());
        let kind = |mv| position.moved_piece(mv).kind();
        // 4. Can a minor piece be developed?
        self.enter_safe(|mv| develops_minor_piece::<R>(position, mv).then(|| centrality(mv)))?;
        // 5. Can a piece occupy a key square?
        let keys = key_squares(position);
        let takes_key = |mv: Move| keys.contains(mv.to()) && !matches!(kind(mv), Pawn | King);
        self.enter_safe(|mv| takes_key(mv).then(|| centrality(mv)))?;
        // 6. Can a rook or queen occupy an open file?
        let open = open_files(position);
        let takes_file = |mv: Move| {
            open.contains(mv.to()) && !open.contains(mv.from()) && matches!(kind(mv), Rook | Queen)
        };
        self.enter_safe(|mv| takes_file(mv).then(|| centrality(mv)))?;
        // 7. Can a pawn move?
        self.enter_safe(|mv| (kind(mv) == Pawn).then(|| pawn_rank::<R>(mv)))?;
        // 8. Can any piece move?
        self.enter(|mv| Some(position.see(mv) + centrality(mv)))
    }

    /// Enters the candidates that `rank` accepts, best first; `None` once the table is full.
    fn enter(&mut self, rank: impl FnMut(Move) -> Option<i32>) -> Option<()> {
        let room = self.width - self.entered.len();
        let accepted = ranked(&self.candidates, rank);
        self.entered.extend(accepted.iter().copied().take(room));
        (accepted.len() < room).then(|| self.candidates.retain(|mv| !accepted.contains(mv)))
    }

    /// As `enter`, for moves that lose nothing by static exchange.
    fn enter_safe(&mut self, rank: impl Fn(Move) -> Option<i32>) -> Option<()> {
        let position = self.position;
        self.enter(|mv| rank(mv).filter(|_| position.see_at_least(mv, 0)))
    }
}

/// Captures of the checker, then interpositions, then king moves.
fn evasion_rank(position: &Position, mv: Move) -> i32 {
    const CLASS: i32 = 10_000;
    let takes_checker = mv.is_capture() && position.checkers().contains(mv.victim_square());
    let class = if takes_checker { 2 } else { i32::from(position.moved_piece(mv).kind() != King) };
    class * CLASS + position.see(mv)
}

/// For each square, what the opponent would win there by static exchange if it were to move.
fn possible_losses<R: Rules>(position: &Position) -> [i32; 64] {
    let passed = position.passed();
    let mut losses = [0; 64];
    for mv in generate::<R, NoisyMoves>(&passed).into_iter().filter(|mv| mv.is_capture()) {
        let loss = &mut losses[mv.to().index()];
        *loss = passed.see(mv).max(*loss);
    }
    losses
}

/// The squares that the mover's diagonally connected pawns control.
fn key_squares(position: &Position) -> Bitboard {
    let us = position.side_to_move();
    let pawns = position.pieces(us, Pawn);
    (pawns & (pawns.pawn_attacks(us) | pawns.pawn_attacks(!us))).pawn_attacks(us)
}

/// The files with no pawn of either colour.
fn open_files(position: &Position) -> Bitboard {
    let pawns = position.by_kind(Pawn).into_iter();
    pawns.fold(Bitboard::ALL, |open, pawn| open & !Bitboard::file(pawn.file()))
}

/// From the centre outwards, king's side first, the longer step first: e4, e3, d4, d3 and so on.
fn pawn_rank<R: Rules>(mv: Move) -> i32 {
    let kings_side = mv.from().file() >= R::VARIANT.size() / 2;
    let double_step = mv.from().distance(mv.to()) == 2;
    -4 * files_from_centre::<R>(mv.from()) + 2 * i32::from(kings_side) + i32::from(double_step)
}
