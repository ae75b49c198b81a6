//! Killer moves: the quiet moves that last caused a cutoff at a ply, newest first.

use crate::chess::Move;
use crate::chess::Position;
use crate::personality::{self, Personality};
use crate::search::Config;
use crate::search::stack::PerPly;
use crate::search::state::State;
use crate::search::worker::Worker;

const MAX_SLOTS: usize = 4;

#[derive(Clone, Copy)]
pub struct Killers([Move; MAX_SLOTS]);

impl Default for Killers {
    #[inline(always)]
    fn default() -> Self {
        Self([Move::PLACEHOLDER; MAX_SLOTS])
    }
}

impl Killers {
    /// The killers are distinct moves or placeholders, and none is known to be legal.
    #[inline(always)]
    pub fn moves(&self, settings: personality::Killers) -> &[Move] {
        &self.0[..if settings.enabled { settings.slots as usize } else { 0 }]
    }

    #[inline(always)]
    fn add(&mut self, settings: personality::Killers, mv: Move) {
        let slots = self.moves(settings).len();
        let mut displaced = mv;
        for slot in &mut self.0[..slots] {
            displaced = std::mem::replace(slot, displaced);
            if displaced == mv {
                break;
            }
        }
    }
}

#[derive(Default)]
pub struct KillersAtPly(PerPly<Killers>);

impl State for KillersAtPly {
    fn new(_: &impl Personality) -> Self {
        Self::default()
    }

    fn clear(&mut self, _: &impl Personality, _: &Position) {
        self.0.clear();
    }
}

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn killers(&self) -> &Killers {
        &self.state.killers.0[self.ply]
    }

    #[inline(always)]
    pub fn forget_killers_below(&mut self) {
        if self.p.killers().clear_children {
            self.state.killers.0[self.ply.next()] = Killers::default();
        }
    }

    #[inline(always)]
    pub fn add_killer(&mut self, mv: Move) {
        debug_assert!(!mv.is_noisy());
        self.state.killers.0[self.ply].add(self.p.killers(), mv);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_killer_comes_first_and_only_once() {
        let settings = personality::Killers { enabled: true, slots: 3, clear_children: false };
        let mv = |bits| Move::from_bits(bits).unwrap();
        let mut killers = Killers::default();
        for bits in [1, 2, 3, 2, 2, 4] {
            killers.add(settings, mv(bits));
        }
        assert_eq!(killers.moves(settings), [4, 2, 3].map(mv));
    }
}
