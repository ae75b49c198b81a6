//! Late move reductions (LMR): a move that the ordering puts late gets a shallower first look.

use crate::chess::{Depth, MAX_MOVES, Move, Ply, Position, Score};
use crate::personality::Personality;
use crate::search::Config;
use crate::search::move_loop::MoveDepth;
use crate::search::node::{Node, Window};
use crate::search::stack::PerPly;
use crate::search::state::State;
use crate::search::stats::count;
use crate::search::worker::Worker;

const LN_UNIT: i32 = 256;

/// Natural logarithms in 256ths, summed from ln(n + 1) - ln(n) = 2 artanh(1 / (2n + 1)). Constant
/// evaluation has no `ln`, and this way every CPU gets the same table.
static LN: [i16; MAX_MOVES] = {
    let mut table = [0; MAX_MOVES];
    let mut n = 1;
    let mut ln = 0.0;
    while n + 1 < MAX_MOVES {
        let x = 1.0 / (2 * n + 1) as f64;
        ln += 2.0 * x * (1.0 + x * x * (1.0 / 3.0 + x * x * (1.0 / 5.0 + x * x / 7.0)));
        n += 1;
        table[n] = (ln * LN_UNIT as f64 + 0.5) as i16;
    }
    table
};

#[inline(always)]
fn ln(n: i32) -> u32 {
    LN[n as usize % MAX_MOVES] as u32
}

#[derive(Default)]
pub struct Reductions {
    /// The plies by which the move into each ply is reduced, until its node has taken note.
    pending: PerPly<u8>,
    /// The cutoffs at each ply since the node two plies above began its moves.
    cutoffs: PerPly<u8>,
}

impl State for Reductions {
    fn new(_: &impl Personality) -> Self {
        Self::default()
    }

    fn clear(&mut self, _: &impl Personality, _: &Position) {
        self.cutoffs.clear();
    }
}

impl<P: Config> Worker<P> {
    /// The reduction of the node's current move in hundredths of a ply, before any adjustment.
    #[inline(always)]
    pub fn base_reduction_percent(&self, node: &Node) -> i32 {
        let lmr = self.p.late_move_reductions();
        let product = ln(node.depth.0) * ln(node.move_count) * lmr.scale_percent as u32;
        if lmr.enabled {
            lmr.base_percent + (product / (LN_UNIT * LN_UNIT) as u32) as i32
        } else {
            0
        }
    }

    /// History is looked up before the move is made.
    #[inline(always)]
    pub fn history_for_reductions(&self, node: &Node, mv: Move) -> i32 {
        if self.p.lmr_adjustments().enabled && self.reduces_at(node) {
            self.history_of(mv)
        } else {
            0
        }
    }

    /// The plies by which `mv`, which is on the board, is reduced. At least one ply is left.
    #[inline(always)]
    pub fn reduction(&mut self, node: &Node, mv: Move, history: i32) -> i32 {
        if !self.reduces_at(node) {
            return 0;
        }
        let mut percent = self.base_reduction_percent(node);
        if mv.is_noisy() {
            percent =
                (percent as u32 * self.p.late_move_reductions().noisy_percent as u32 / 100) as i32;
        }
        percent +=
            self.p.improving().reduction_percent * i32::from(self.improving(node) == Some(false));
        let adjust = self.p.lmr_adjustments();
        if adjust.enabled {
            let unadjusted = percent;
            percent += adjust.cut_node_percent * i32::from(node.cut_node);
            percent += adjust.tt_capture_percent
                * i32::from(!mv.is_noisy() && node.tt_move.is_some_and(Move::is_noisy));
            percent -= adjust.pv_percent * i32::from(node.is_pv);
            percent -= adjust.check_percent * i32::from(self.position().in_check());
            percent -= 100 * history / adjust.history_divisor;
            count!(self, "lmr_adjustments", "the reduction changed by a ply or more",
                percent / 100 != unadjusted / 100;
                "[the kind of node and a history of {} change the reduction of {move} from {} to {}|]",
                history, unadjusted / 100, percent / 100);
        }
        percent += self.eval_reduction_percent(node, mv);
        let former_pv = self.p.former_pv();
        if former_pv.enabled {
            percent -= former_pv.reduction_percent * i32::from(node.tt_pv());
            count!(self, "former_pv", "the move was reduced less", node.tt_pv();
                "[the position has been on the PV, so {move} is reduced less|]");
        }
        let counted = self.p.cutoff_count();
        if counted.enabled {
            let cutoffs = i32::from(self.state.reductions.cutoffs[self.ply]);
            percent += counted.reduction_percent * i32::from(cutoffs >= counted.cutoffs);
            count!(self, "cutoff_count", "the move was reduced more", cutoffs >= counted.cutoffs;
                "[{} moves before it were refuted at this ply, so {move} is reduced more|]", cutoffs);
        }
        (percent / 100).min(node.depth.0 - 2).max(0)
    }

    #[inline(always)]
    fn eval_reduction_percent(&mut self, node: &Node, mv: Move) -> i32 {
        let settings = self.p.eval_reduction();
        if !settings.enabled || mv.is_noisy() {
            return 0;
        }
        let Some(eval) = self.static_eval(node) else { return 0 };
        let deficit =
            (node.window.alpha.0 - eval.0).clamp(-settings.max_lead, settings.max_deficit);
        count!(self, "eval_reduction", "the move was reduced more", deficit > 0;
            "[the static score {} is below alpha {}, so {move} is reduced more|]",
            eval, node.window.alpha);
        deficit * settings.percent / 100
    }

    #[inline(always)]
    pub fn count_cutoff(&mut self) {
        if self.p.cutoff_count().enabled {
            let cutoffs = &mut self.state.reductions.cutoffs[self.ply];
            *cutoffs = cutoffs.saturating_add(1);
        }
    }

    #[inline(always)]
    pub fn forget_cutoffs_below(&mut self) {
        if self.p.cutoff_count().enabled {
            self.state.reductions.cutoffs[Ply(self.ply.0 + 2)] = 0;
        }
    }

    /// The reduced search of the move on the board, scored for the opponent.
    #[inline(always)]
    pub fn search_reduced(&mut self, window: Window, move_depth: MoveDepth) -> Score {
        self.note_reduction(move_depth.reduction);
        let score = self.search(window, move_depth.depth - move_depth.reduction, true);
        self.note_reduction(0);
        score
    }

    #[inline(always)]
    pub fn note_reduction(&mut self, plies: i32) {
        if self.p.hindsight().enabled {
            self.state.reductions.pending[self.ply] = plies as u8;
        }
    }

    /// A move is reduced before it is evaluated; the static scores on either side of it say more.
    #[inline(always)]
    pub fn hindsight(&mut self, node: &mut Node) {
        let hindsight = self.p.hindsight();
        let reduction = i32::from(self.state.reductions.pending[self.ply]);
        if !hindsight.enabled || reduction == 0 {
            return;
        }
        self.note_reduction(0);
        let Some((before, after)) = self.eval_before(1).zip(self.eval_before(0)) else {
            return;
        };
        let loss = before.0 + after.0;
        let change = i32::from(reduction >= hindsight.min_reduction && loss < 0)
            - i32::from(loss > hindsight.margin);
        count!(self, "hindsight", "the depth was changed", change != 0;
            "[the reduced move changed the static score by {}, so depth {} becomes {}|]",
            -loss, node.depth, (node.depth + change).max(Depth(1)));
        node.depth = (node.depth + change).clamp(Depth(1), Depth::MAX);
    }

    /// The plies to add to the second search of a move that scored `score` when reduced.
    #[inline(always)]
    pub fn research_adjustment(&mut self, node: &Node, score: Score) -> i32 {
        let research = self.p.adaptive_research();
        if !research.enabled {
            return 0;
        }
        let lead = score.0 - node.best_score.0;
        let change = i32::from(lead > research.deeper_margin && self.is_early_in_path())
            - i32::from(lead < research.shallower_margin);
        count!(self, "adaptive_research", "the depth was changed", change != 0;
            "[{move} leads the best score by {}, so its depth changes by {}|]", lead, change);
        change
    }

    #[inline(always)]
    fn reduces_at(&self, node: &Node) -> bool {
        let lmr = self.p.late_move_reductions();
        lmr.enabled
            && node.depth.within(lmr.min_depth, lmr.max_depth)
            && node.move_count > lmr.full_moves + i32::from(node.is_pv)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_holds_logarithms() {
        for n in 1..256 {
            assert!((f64::from(super::ln(n)) - 256.0 * f64::from(n).ln()).abs() < 0.51, "{n}");
        }
    }
}
