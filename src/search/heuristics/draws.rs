//! Draws by rule, and what a draw is worth.

use crate::chess::Score;
use crate::search::Config;
use crate::search::worker::{Step, Worker};
use std::ops::ControlFlow::{Break, Continue};

impl<P: Config> Worker<P> {
    /// With contempt, the side that moves at the root takes a draw for a small loss.
    #[inline(always)]
    pub fn draw_score(&self) -> Score {
        let contempt = self.p.contempt();
        let sign = if self.ply.0.is_multiple_of(2) { -1 } else { 1 };
        if contempt.enabled { Score(sign * contempt.score) } else { Score::DRAW }
    }

    #[inline(always)]
    pub fn end_by_draw_rules(&self) -> Step {
        let position = self.position();
        if position.halfmove_clock() >= 100 {
            // A mate on the hundredth half-move still wins.
            return Break(if self.count_moves() == 0 {
                self.no_move_score()
            } else {
                self.draw_score()
            });
        }
        if position.has_insufficient_material()
            || (position.halfmove_clock() >= 4 && self.is_repetition())
        {
            return Break(self.draw_score());
        }
        Continue(())
    }

    /// A position that came up after the root can be forced again, so once is enough. One from the
    /// game itself must have come up twice.
    #[inline(always)]
    fn is_repetition(&self) -> bool {
        let now = self.frame();
        let (mut plies, mut seen) = (4, false);
        while plies <= self.reversible_plies() {
            if self.stack.before(self.ply, plies).key == now.key {
                if seen || plies < self.ply.0 {
                    return true;
                }
                seen = true;
            }
            plies += 2;
        }
        false
    }
}
