//! Ranking the moves of a game's last position, so that a win is never let go.

use super::{Tablebases, Wdl};
use crate::chess::{Game, MAX_MOVES, Move, Position};
use arrayvec::ArrayVec;
use std::cmp::Ordering;

/// The plies of the fifty-move rule.
const RULE_PLIES: i32 = 100;

/// A higher rank is better. Moves that are equally safe share one, so that a search can choose the
/// most natural of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// The move's result, with the fifty-move count as it stands.
    pub wdl: Wdl,
    progress: i32,
}

#[derive(Clone, Debug, Default)]
pub struct RankedMoves {
    pub moves: ArrayVec<(Move, Rank), MAX_MOVES>,
    /// False if a DTZ table was lacking, when the ranks keep a win but do not lead on to mate.
    pub by_dtz: bool,
}

impl Tablebases {
    /// The result with the fifty-move count as it stands. `None` if the tables cannot tell.
    pub fn result(&self, position: &Position) -> Option<Wdl> {
        let wdl = self.wdl(position)?;
        let clock = i32::from(position.halfmove_clock());
        if clock == 0 || !matches!(wdl, Wdl::Win | Wdl::Loss) {
            return Some(wdl);
        }
        match (self.dtz(position)?.abs() + clock).cmp(&RULE_PLIES) {
            Ordering::Less => Some(wdl),
            // A DTZ may be one too small.
            Ordering::Equal => None,
            Ordering::Greater if wdl == Wdl::Win => Some(Wdl::CursedWin),
            Ordering::Greater => Some(Wdl::BlessedLoss),
        }
    }

    /// Without the `fifty_move_rule`, a cursed win is a win.
    pub fn rank_moves(&self, game: &Game, fifty_move_rule: bool) -> Option<RankedMoves> {
        let position = Some(game.position()).filter(|position| self.covers(position))?;
        let is_drawn = |child: &Position| {
            let out_of_moves = fifty_move_rule && i32::from(child.halfmove_clock()) >= RULE_PLIES;
            let earlier = reversible(game).filter(|earlier| earlier.key() == child.key());
            out_of_moves && !child.is_checkmate() || earlier.count() >= 2
        };
        let has_repeated = reversible(game).enumerate().any(|(back, later)| {
            reversible(game).skip(back + 1).any(|earlier| earlier.key() == later.key())
        });
        let rank_all = |by_dtz: bool| {
            let rank = |mv: Move| {
                let child = position.after(mv);
                let rank = if is_drawn(&child) {
                    Rank { wdl: Wdl::Draw, progress: 0 }
                } else if by_dtz {
                    let dtz = self.dtz_of_move(position, mv, |child| self.dtz(child))?;
                    // A capture or a pawn move starts the count again.
                    let clock = child.halfmove_clock().saturating_sub(1).into();
                    Rank::by_dtz(dtz, clock, has_repeated)
                } else {
                    Rank { wdl: -self.wdl(&child)?, progress: 0 }
                };
                Some((mv, if fifty_move_rule { rank } else { rank.without_rule() }))
            };
            let moves = position.legal_moves().into_iter().map(rank).collect::<Option<_>>()?;
            Some(RankedMoves { moves, by_dtz })
        };
        rank_all(true).or_else(|| rank_all(false))
    }
}

/// The positions since the last capture or pawn move, the newest first.
fn reversible(game: &Game) -> impl Iterator<Item = &Position> {
    game.positions().iter().rev().take(usize::from(game.position().halfmove_clock()) + 1)
}

impl Rank {
    fn by_dtz(dtz: i32, clock: i32, has_repeated: bool) -> Self {
        let is_in_time = dtz.abs() + clock <= RULE_PLIES;
        let (wdl, is_safe) = match dtz {
            0 => (Wdl::Draw, true),
            // One ply is kept in hand, since a DTZ may be one too small.
            1.. if is_in_time => (Wdl::Win, dtz + clock < RULE_PLIES && !has_repeated),
            1.. => (Wdl::CursedWin, false),
            // The longest defence matters once the opponent could run short of moves.
            _ if is_in_time => (Wdl::Loss, 2 * -dtz + clock < RULE_PLIES),
            _ => (Wdl::BlessedLoss, false),
        };
        Self { wdl, progress: if is_safe { 0 } else { -dtz } }
    }

    fn without_rule(self) -> Self {
        let wdl = match self.wdl {
            Wdl::CursedWin => Wdl::Win,
            Wdl::BlessedLoss => Wdl::Loss,
            wdl => wdl,
        };
        Self { wdl, ..self }
    }
}
