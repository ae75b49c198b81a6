//! Static exchange evaluation: what a move wins once both sides have captured on its target square
//! for as long as it pays, cheapest piece first. Pins are ignored.

use super::{Bitboard, Color, Move, PieceKind, Position, Square};

/// An exchange in progress on one square.
struct Exchange<'a> {
    position: &'a Position,
    square: Square,
    occupied: Bitboard,
    attackers: Bitboard,
    side: Color,
}

impl<'a> Exchange<'a> {
    #[inline(always)]
    fn after(position: &'a Position, mv: Move) -> Self {
        let occupied =
            position.occupied() & !(mv.from().bitboard() | mv.victim_square().bitboard());
        let attackers = position.attackers_to(mv.to(), occupied) & occupied;
        Self { position, square: mv.to(), occupied, attackers, side: !position.side_to_move() }
    }

    /// Makes the next capture, and returns the value of the piece that then stands on the square.
    #[inline(always)]
    fn capture(&mut self) -> Option<i32> {
        let ours = self.attackers & self.position.by_color(self.side);
        if ours.is_empty() {
            return None;
        }
        let kind = PieceKind::ALL.into_iter().find(|&k| (ours & self.position.by_kind(k)).any())?;
        if kind == PieceKind::King && ours != self.attackers {
            return None;
        }
        self.occupied ^= (ours & self.position.by_kind(kind)).lowest().bitboard();
        self.attackers |= self.position.sliders_to(self.square, self.occupied);
        self.attackers &= self.occupied;
        self.side = !self.side;
        Some(kind.value())
    }

    /// What the side to capture gains from a piece worth `prize`; it may decline.
    fn resolve(&mut self, prize: i32) -> i32 {
        self.capture().map_or(0, |next_prize| (prize - self.resolve(next_prize)).max(0))
    }
}

impl Position {
    /// The material that a legal move wins, or loses, by static exchange.
    pub fn see(&self, mv: Move) -> i32 {
        if mv.is_castle() {
            return 0;
        }
        self.gain(mv) - Exchange::after(self, mv).resolve(self.stake(mv))
    }

    /// Whether `see(mv) >= threshold`. It stops as soon as that is settled.
    #[inline]
    pub fn see_at_least(&self, mv: Move, threshold: i32) -> bool {
        let surplus = self.gain(mv) - threshold;
        if surplus < 0 || mv.is_castle() {
            return surplus >= 0;
        }
        // What the side that just captured would lack if it lost its piece for nothing.
        let mut shortfall = self.stake(mv) - surplus;
        if shortfall <= 0 {
            return true;
        }
        let mut exchange = Exchange::after(self, mv);
        let mut mover_wins = true;
        while shortfall > 0 {
            let Some(stake) = exchange.capture() else { break };
            mover_wins = !mover_wins;
            shortfall = stake + 1 - shortfall;
        }
        mover_wins
    }

    /// The value of the piece that a move leaves on its target square.
    #[inline(always)]
    fn stake(&self, mv: Move) -> i32 {
        mv.promotion().unwrap_or(self.moved_piece(mv).kind()).value()
    }
}
