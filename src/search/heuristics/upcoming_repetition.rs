//! Seeing a repetition one ply early, by Marcel van Kervinck's cuckoo table of reversible moves.

use crate::chess::{Color, Move, MoveKind, Piece, PieceKind, Square, attacks, zobrist};
use crate::search::Config;
use crate::search::node::Node;
use crate::search::stats::{count, remark};
use crate::search::worker::{Step, Worker};
use std::ops::ControlFlow::{Break, Continue};

const SLOTS: usize = 8192;

/// What each move of a piece on an empty board does to the key, in one of that key's two slots.
struct ReversibleMoves {
    keys: [u64; SLOTS],
    moves: [Move; SLOTS],
}

const fn slots(key: u64) -> [usize; 2] {
    [key as usize % SLOTS, (key >> 32) as usize % SLOTS]
}

impl ReversibleMoves {
    const fn insert(&mut self, mut key: u64, mut mv: Move) {
        let mut slot = slots(key)[0];
        while key != 0 {
            std::mem::swap(&mut self.keys[slot], &mut key);
            std::mem::swap(&mut self.moves[slot], &mut mv);
            slot ^= slots(key)[0] ^ slots(key)[1];
        }
    }

    const fn insert_moves_from(&mut self, piece: Piece, from: Square) {
        let mut targets = match piece.kind() {
            PieceKind::Pawn => 0,
            PieceKind::Knight => attacks::knight(from).0,
            PieceKind::Bishop => attacks::bishop_rays(from).0,
            PieceKind::Rook => attacks::rook_rays(from).0,
            PieceKind::Queen => attacks::bishop_rays(from).0 | attacks::rook_rays(from).0,
            PieceKind::King => attacks::king(from).0,
        };
        // A move and its reverse change the key alike.
        targets &= from.bitboard().0 - 1;
        while targets != 0 {
            let to = Square::from_index(targets.trailing_zeros() as usize);
            let key =
                zobrist::piece(piece, from) ^ zobrist::piece(piece, to) ^ zobrist::BLACK_TO_MOVE;
            self.insert(key, Move::new(from, to, MoveKind::QUIET));
            targets &= targets - 1;
        }
    }

    #[inline(always)]
    fn find(&self, key: u64) -> Option<Move> {
        slots(key).into_iter().find(|&slot| self.keys[slot] == key).map(|slot| self.moves[slot])
    }
}

static REVERSIBLE: ReversibleMoves = {
    let mut table = ReversibleMoves { keys: [0; SLOTS], moves: [Move::PLACEHOLDER; SLOTS] };
    let mut index = 0;
    while index < Piece::COUNT * 64 {
        let piece = Piece::new(Color::ALL[index / 64 % 2], PieceKind::ALL[index / 128]);
        table.insert_moves_from(piece, Square::from_index(index));
        index += 1;
    }
    table
};

impl<P: Config> Worker<P> {
    /// The side to move cannot score below a draw if one move repeats a position of this search.
    #[inline(always)]
    pub fn claim_upcoming_repetition(&mut self, node: &mut Node) -> Step {
        let draw = self.draw_score();
        if !self.p.upcoming_repetition().enabled
            || node.window.alpha >= draw
            || node.excluded.is_some()
        {
            return Continue(());
        }
        let at_hand = self.can_repeat();
        if count!(self, "upcoming_repetition", "a repetition was at hand", at_hand;
            "[one move repeats a position, so the score is at least {}|]", draw)
        {
            node.stand_pat(draw);
            if self.p.upcoming_repetition().as_bound {
                node.original_alpha = draw;
            }
        }
        if node.failed_high() {
            remark!(self, "upcoming_repetition"; "a draw reaches beta {}: cut", node.window.beta);
            return Break(draw);
        }
        Continue(())
    }

    #[inline(always)]
    fn can_repeat(&self) -> bool {
        let position = self.position();
        let ours = position.by_color(position.side_to_move());
        let is_playable = |mv: Move| {
            (attacks::between(mv.from(), mv.to()) & position.occupied()).is_empty()
                && (ours.contains(mv.from()) || ours.contains(mv.to()))
        };
        let reach = self.reversible_plies().min(self.ply.0 - 1);
        let key = |plies| self.stack.before(self.ply, plies).key;
        let change = |plies| key(plies - 1) ^ key(plies) ^ zobrist::BLACK_TO_MOVE;
        // Unless the opponent's moves cancel out, none of ours can repeat, and the table is not read.
        let mut theirs = change(1);
        (3..reach + 1).step_by(2).any(|plies| {
            theirs ^= change(plies);
            theirs == 0 && REVERSIBLE.find(key(0) ^ key(plies)).is_some_and(is_playable)
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_holds_every_reversible_move() {
        assert_eq!(super::REVERSIBLE.keys.iter().filter(|&&key| key != 0).count(), 3668);
    }
}
