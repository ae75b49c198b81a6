//! The order of captures and promotions.

use super::history_tables::{Histories, QuietHistory};
use crate::chess::{Move, PieceKind, Position};
use crate::personality::Personality;
use crate::search::Config;
use crate::search::stats::Event;
use crate::search::worker::Worker;

/// Priority per centipawn won. A full capture history is worth about 250 centipawns.
const GAIN_WEIGHT: i32 = 8;
const HISTORY_DIVISOR: i32 = 8;
const UNDERPROMOTION: i32 = -16_000;

impl<H: QuietHistory> Histories<H> {
    #[inline(always)]
    pub fn noisy_priority(&self, p: &impl Personality, position: &Position, mv: Move) -> i32 {
        if mv.promotion().is_some_and(|kind| kind != PieceKind::Queen) {
            return UNDERPROMOTION;
        }
        let attacker = position.moved_piece(mv).kind() as i32;
        let mvv_lva =
            if p.mvv_lva().enabled { GAIN_WEIGHT * position.gain(mv) - attacker } else { 0 };
        mvv_lva + self.of_capture(p, position, mv) / HISTORY_DIVISOR
    }
}

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn is_losing_capture(&mut self, mv: Move) -> bool {
        let see = self.p.see_ordering();
        see.enabled && {
            let loses = !self.position().see_at_least(mv, -see.margin);
            self.stats.count(Event::SeeOrdering, loses)
        }
    }
}
