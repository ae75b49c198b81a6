//! Generating moves in two steps: first the sets of targets, and then all their moves in one loop.
//!
//! A loop for each piece ends at a moment that the processor cannot guess, and each wrong guess costs
//! as much as listing several moves. One loop for all the pieces ends only once.

use super::{Bitboard, Move, MoveClass, MoveKind, MoveSink, PieceKind, Position, Rules, Square};
use std::hint::select_unpredictable;

/// Above the sets of any position: two for a queen, twelve for promotions, and one for all else.
const MAX_SETS: usize = 64;

/// The bits of each of its moves are `base + stride * target`.
#[derive(Clone, Copy, Default)]
struct MoveSet {
    targets: Bitboard,
    base: u16,
    stride: u16,
}

/// Room for the sets of targets, which a search keeps so that no node has to clear it.
pub struct MoveSets([MoveSet; MAX_SETS]);

impl Default for MoveSets {
    fn default() -> Self {
        Self([MoveSet::default(); MAX_SETS])
    }
}

/// Collects the moves of one class, so that a piece's targets all capture or none does.
struct Collector<'a> {
    sets: &'a mut [MoveSet; MAX_SETS],
    count: usize,
    kind: MoveKind,
}

impl<'a> Collector<'a> {
    #[inline(always)]
    fn new(room: &'a mut MoveSets, captures: bool) -> Self {
        Self { sets: &mut room.0, count: 0, kind: MoveKind::plain(captures) }
    }

    #[inline(always)]
    fn moves(self) -> Moves<'a> {
        debug_assert!(self.count < MAX_SETS);
        Moves { sets: self.sets, count: self.count, index: 0, targets: self.sets[0].targets }
    }

    /// An empty set is written too, but not counted, which takes no branch.
    #[inline(always)]
    fn add(&mut self, targets: Bitboard, base: u16, stride: u16) {
        self.sets[self.count % MAX_SETS] = MoveSet { targets, base, stride };
        self.count += usize::from(targets.any());
    }
}

const A1: Square = Square::from_index(0);

impl MoveSink for Collector<'_> {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.add(A1.bitboard(), mv.bits(), 0);
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard, _: Bitboard) {
        self.add(targets, Move::new(from, A1, self.kind).bits(), 1);
    }

    /// The origin moves along with the target, six bits higher.
    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, step: i32, kind: MoveKind) {
        self.add(targets, Move::new(A1, A1, kind).bits().wrapping_sub((64 * step) as u16), 65);
    }

    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, step: i32, kind: MoveKind, choices: &[PieceKind]) {
        for &choice in choices {
            self.pawns(targets, step, kind.promoting(choice));
        }
    }
}

impl MoveSets {
    /// The legal moves, either the noisy or the quiet ones, in the generator's order.
    #[inline(always)]
    pub fn generate<R: Rules, C: MoveClass>(&mut self, position: &Position) -> Moves<'_> {
        const { assert!(C::NOISY != C::QUIET) };
        let mut collector = Collector::new(self, C::NOISY);
        position.generate::<R, C>(&mut collector);
        collector.moves()
    }

    #[inline(always)]
    pub fn generate_quiet_checks<R: Rules>(&mut self, position: &Position) -> Moves<'_> {
        let mut collector = Collector::new(self, false);
        position.generate_quiet_checks::<R>(&mut collector);
        collector.moves()
    }
}

pub struct Moves<'a> {
    sets: &'a [MoveSet; MAX_SETS],
    count: usize,
    index: usize,
    /// What is left of the set at `index`.
    targets: Bitboard,
}

impl Iterator for Moves<'_> {
    type Item = Move;

    #[inline(always)]
    fn next(&mut self) -> Option<Move> {
        if self.index >= self.count {
            return None;
        }
        let [set, next] = [self.index, self.index + 1].map(|index| self.sets[index % MAX_SETS]);
        let bits = set.base.wrapping_add(set.stride * self.targets.0.trailing_zeros() as u16);
        let rest = Bitboard(self.targets.0 & self.targets.0.wrapping_sub(1));
        self.targets = select_unpredictable(rest.is_empty(), next.targets, rest);
        self.index += usize::from(rest.is_empty());
        Some(Move::from_bits(bits).unwrap_or(Move::PLACEHOLDER))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::tests::{position, random_positions};
    use crate::chess::{NoisyMoves, QuietMoves, Standard};

    #[test]
    fn the_sets_give_the_generators_moves() {
        let mut positions = random_positions(7, 12);
        positions.push(position("2Q3bk/5Qpp/1Q6/4Q1Q1/4Q3/Q6R/3QQ3/2R3K1 w - - 0 1"));
        let mut sets = MoveSets::default();
        for position in &positions {
            let mut expected = Vec::new();
            position.generate::<Standard, NoisyMoves>(&mut |mv| expected.push(mv));
            position.generate::<Standard, QuietMoves>(&mut |mv| expected.push(mv));
            position.generate_quiet_checks::<Standard>(&mut |mv| expected.push(mv));
            let mut listed = Vec::from_iter(sets.generate::<Standard, NoisyMoves>(position));
            listed.extend(sets.generate::<Standard, QuietMoves>(position));
            listed.extend(sets.generate_quiet_checks::<Standard>(position));
            assert_eq!(listed, expected, "{position:?}");
        }
    }
}
