//! True results from the tables.
//!
//! Where a capture is as good as any other move, a table stores whatever compresses best. So a probe
//! always tries the captures first, in the smaller tables.

use super::Tablebases;
use super::table::TableKind;
use crate::chess::{Move, PieceKind, Position};
use std::ops::Neg;

/// The result for the side to move, if the fifty-move count has just begun.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wdl {
    Loss = -2,
    /// A loss but for the fifty-move rule.
    BlessedLoss,
    Draw,
    /// A win but for the fifty-move rule.
    CursedWin,
    Win,
}

impl Wdl {
    pub(super) const ALL: [Self; 5] =
        [Self::Loss, Self::BlessedLoss, Self::Draw, Self::CursedWin, Self::Win];

    pub fn sign(self) -> i32 {
        (self as i32).signum()
    }

    /// The DTZ of a position whose best move is a capture or a pawn move.
    pub(super) fn dtz_of_zeroing(self) -> i32 {
        self.sign() * if matches!(self, Self::Win | Self::Loss) { 1 } else { 101 }
    }
}

impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ALL[(2 - self as i32) as usize]
    }
}

fn is_zeroing(position: &Position, mv: Move) -> bool {
    mv.is_capture() || position.moved_piece(mv).kind() == PieceKind::Pawn
}

/// Each answer is `None` if the position is not covered, or a table that it needs is of no use.
impl Tablebases {
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        if !self.covers(position) {
            return None;
        } else if position.occupied().count() == 2 {
            return Some(Wdl::Draw);
        }
        let moves = position.legal_moves();
        let mut best = Wdl::Loss;
        for &capture in moves.iter().filter(|mv| mv.is_capture()) {
            best = best.max(-self.wdl(&position.after(capture))?);
            if best == Wdl::Win {
                return Some(best);
            }
        }
        // A table knows nothing of en passant, and may take a position that has only that for stalemate.
        if !moves.is_empty() && moves.iter().all(|mv| mv.is_capture()) {
            return Some(best);
        }
        Some(best.max(self.ask(position, TableKind::Wdl, |table, file| table.wdl(file, position))?))
    }

    /// The plies to the next capture, pawn move or mate, with the sign of the result, and 100 more
    /// if that is cursed or blessed. It may be one too small, though never where that matters.
    pub fn dtz(&self, position: &Position) -> Option<i32> {
        let wdl = self.wdl(position)?;
        if let Some(dtz) = self.dtz_at_once(position, wdl)? {
            return Some(dtz);
        }
        // The table holds the other side to move, so it answers one ply on.
        let mut best = None;
        for mv in position.legal_moves() {
            let dtz = self.dtz_of_move(position, mv, |child| {
                self.dtz_at_once(child, self.wdl(child)?).flatten()
            })?;
            if dtz.signum() == wdl.sign() && best.is_none_or(|best| dtz < best) {
                best = Some(dtz);
            }
        }
        best
    }

    /// The DTZ that the position has if `mv` is played, given a way to find its child's.
    pub(super) fn dtz_of_move(
        &self,
        position: &Position,
        mv: Move,
        dtz: impl FnOnce(&Position) -> Option<i32>,
    ) -> Option<i32> {
        let child = position.after(mv);
        if child.is_checkmate() {
            Some(1)
        } else if is_zeroing(position, mv) {
            Some((-self.wdl(&child)?).dtz_of_zeroing())
        } else {
            dtz(&child).map(|dtz| -dtz - dtz.signum())
        }
    }

    /// The inner `None` means that only a search of the moves can tell.
    fn dtz_at_once(&self, position: &Position, wdl: Wdl) -> Option<Option<i32>> {
        let moves = position.legal_moves();
        let zeroing = Some(Some(wdl.dtz_of_zeroing()));
        if wdl == Wdl::Draw || moves.iter().all(|&mv| is_zeroing(position, mv)) {
            return zeroing;
        }
        if wdl > Wdl::Draw {
            for &mv in moves.iter().filter(|&&mv| is_zeroing(position, mv)) {
                if -self.wdl(&position.after(mv))? == wdl {
                    return zeroing;
                }
            }
        } else if wdl == Wdl::BlessedLoss
            && position.en_passant().is_some()
            // Two passes take away the right to en passant, which may be all that saves the game.
            && self.wdl(&position.passed().passed())? == Wdl::Loss
        {
            return zeroing;
        }
        self.ask(position, TableKind::Dtz, |table, file| table.dtz(file, position, wdl))
    }
}
