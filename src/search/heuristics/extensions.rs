//! Extensions that a move earns by what it does. They do not add up: a move gains one ply at most,
//! or more if it is singular by far.

use crate::chess::Position;
use crate::chess::{Move, PieceKind, Rules};
use crate::personality::Personality;
use crate::search::Config;
use crate::search::node::Node;
use crate::search::state::State;
use crate::search::stats::count;
use crate::search::worker::Worker;

/// The material lead of the side to move at the root, which a recapture restores.
pub struct RootBalance(i32);

impl State for RootBalance {
    fn new(_: &impl Personality) -> Self {
        Self(0)
    }

    fn clear(&mut self, _: &impl Personality, root: &Position) {
        self.0 = root.material_balance();
    }
}

impl<P: Config> Worker<P> {
    /// The plies added to `mv`, which is on the board. `singular` is the singular test's verdict.
    #[inline(always)]
    pub fn extension(&mut self, node: &Node, mv: Move, singular: i32) -> i32 {
        let earned = node.threatened
            || node.has_single_reply
            || self.extends_check(node)
            || self.extends_recapture(node, mv)
            || self.extends_pawn_move(node, mv);
        let plies = if earned { singular.max(1) } else { singular };
        if plies > 0 {
            self.stack[self.ply].extended = true;
        }
        plies
    }

    /// Checks and single replies could extend each other for ever, hence the limit on plies.
    #[inline(always)]
    pub fn look_for_single_reply(&mut self, node: &mut Node) {
        let single = self.p.single_reply_extension();
        if single.enabled && node.in_check && node.depth.within(single.min_depth, single.max_depth)
        {
            let is_single = self.is_early_in_path() && self.count_moves() == 1;
            node.has_single_reply = count!(self, "single_reply_extension", "the move was extended", is_single;
                    "[there is only one way out of check, so it is extended|]");
        }
    }

    #[inline(always)]
    fn extends_check(&mut self, node: &Node) -> bool {
        let check = self.p.check_extension();
        check.enabled && node.depth.within(check.min_depth, check.max_depth) && {
            let position = self.position();
            let pieces = position.non_pawn_pieces(!position.side_to_move()).count();
            let extends = position.in_check() && pieces >= check.min_pieces;
            count!(self, "check_extension", "the move was extended", extends;
                "[{move} gives check, so it is extended by a ply|]")
        }
    }

    #[inline(always)]
    fn extends_recapture(&mut self, node: &Node, mv: Move) -> bool {
        let recapture = self.p.recapture_extension();
        recapture.enabled
            && mv.is_noisy()
            && node.depth.within(recapture.min_depth, recapture.max_depth)
            && {
                let RootBalance(lead) = self.state.extensions;
                let at_root = if self.ply.0.is_multiple_of(2) { lead } else { -lead };
                let drift = self.position().material_balance() - at_root;
                count!(self, "recapture_extension", "the move was extended",
                    drift.abs() < recapture.margin;
                    "[{move} restores the material balance of the root, so it is extended by a ply|]")
            }
    }

    #[inline(always)]
    fn extends_pawn_move(&mut self, node: &Node, mv: Move) -> bool {
        let pawn = self.p.pawn_extension();
        pawn.enabled
            && node.depth.within(pawn.min_depth, pawn.max_depth)
            && self.position().by_kind(PieceKind::Pawn).contains(mv.to())
            && {
                let defender = self.position().side_to_move();
                let steps_left = P::Rules::VARIANT.relative_rank(defender, mv.to().rank());
                count!(self, "pawn_extension", "the move was extended",
                    steps_left == 1 || steps_left == 2 && !mv.is_capture();
                    "[{move} brings a pawn near promotion, so it is extended by a ply|]")
            }
    }
}
