//! Draws by rule, and what a draw is worth.

use crate::chess::Score;
use crate::search::Config;
use crate::search::stats::remark;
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

    /// The score of a position with no legal move.
    #[inline(always)]
    pub fn end_of_game(&mut self) -> Score {
        if self.position().in_check() {
            remark!(self, "rules"; "checkmate");
            Score::mated_in(self.ply)
        } else {
            remark!(self, "rules"; "stalemate");
            self.draw()
        }
    }

    #[inline(always)]
    pub fn end_by_draw_rules(&mut self) -> Step {
        let position = self.position();
        if position.halfmove_clock() >= 100 {
            // A mate on the hundredth half-move still wins.
            if self.count_moves() == 0 {
                return Break(self.end_of_game());
            }
            remark!(self, "rules"; "a draw by the fifty-move rule");
        } else if position.has_insufficient_material() {
            remark!(self, "rules"; "a draw, as neither side can mate");
        } else if position.halfmove_clock() >= 4 && self.is_repetition() {
            remark!(self, "rules"; "a draw by repetition");
        } else {
            return Continue(());
        }
        Break(self.draw())
    }

    #[inline(always)]
    fn draw(&mut self) -> Score {
        if self.p.contempt().enabled {
            remark!(self, "contempt"; "the draw is worth {}", self.draw_score());
        }
        self.draw_score()
    }

    /// A position that came up after the root can be forced again, so once is enough. One from the
    /// game itself must have come up twice.
    #[inline(always)]
    fn is_repetition(&self) -> bool {
        let now = self.frame();
        let mut plies = 4;
        let mut seen = false;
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
