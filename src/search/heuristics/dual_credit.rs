//! Deep Blue's dual credit with delayed extensions (Campbell, Hoane and Hsu, 2002).

use super::history_tables::zeroed;
use crate::chess::{Depth, Move, PieceKind, Ply, Position, Rules, Score};
use crate::personality::Personality;
use crate::search::Config;
use crate::search::node::{Node, Window};
use crate::search::stack::PerPly;
use crate::search::state::State;
use crate::search::stats::{count, remark};
use crate::search::worker::{Step, Worker};
use std::ops::ControlFlow::Continue;

const ONE_PLY: i32 = 100;
/// The plies from the root over which the extra credit fades.
const NEAR_ROOT: i32 = 4;
const THREAT_MARGINS: i32 = 3;
const SLOTS: usize = 1 << 16;

pub struct Credits {
    /// The credit of the side to move, and the opponent's.
    held: PerPly<[i32; 2]>,
    /// What a move earned on an earlier visit, after 16 more bits of its key. Deep Blue kept this in
    /// its transposition table, but our entries have no room.
    earned: Option<Box<[[[i16; 2]; SLOTS]; 1]>>,
}

impl State for Credits {
    fn new(p: &impl Personality) -> Self {
        Self { held: PerPly::default(), earned: p.dual_credit().enabled.then(zeroed) }
    }
}

fn slot_and_tag(position: &Position, mv: Move) -> (usize, i16) {
    let key = position.key() ^ position.likely_key_after(mv).rotate_left(32);
    (key as usize % SLOTS, (key >> 48) as i16)
}

impl<P: Config> Worker<P> {
    /// The credits change places at every ply.
    #[inline(always)]
    pub fn hand_over_credits(&mut self) {
        if self.p.dual_credit().enabled {
            let held = &mut self.state.dual_credit.held;
            let [mover, waiting] = *held.before(self.ply, 1);
            held[self.ply] = [waiting, mover];
        }
    }

    /// A move starts with what it has earned before, which spares most second searches.
    #[inline(always)]
    pub fn remembered_credit(&self, mv: Move) -> i32 {
        match &self.state.dual_credit.earned {
            Some(earned) if self.p.dual_credit().enabled && self.is_early_in_path() => {
                let (slot, tag) = slot_and_tag(self.position(), mv);
                if earned[0][slot][0] == tag { earned[0][slot][1].into() } else { 0 }
            }
            _ => 0,
        }
    }

    /// Gives `credit` to the side that has just moved, and returns the plies that this buys. Both
    /// sides pay for them.
    #[inline(always)]
    pub fn cash_credit(&mut self, credit: i32) -> i32 {
        let dual = self.p.dual_credit();
        if !dual.enabled || credit == 0 {
            return 0;
        }
        let [mover, earner] = self.state.dual_credit.held[self.ply];
        let plies = ((earner + credit - dual.limit).max(0) + ONE_PLY - 1) / ONE_PLY;
        self.state.dual_credit.held[self.ply] =
            [mover, earner + credit].map(|held| (held - plies * ONE_PLY).max(0));
        count!(self, "dual_credit", "credit was turned into depth", plies > 0;
            "{move} brings its side's credit to {}[, so the line is extended by {}|]",
            earner + credit, plies);
        plies
    }

    /// If `mv` is the best so far and earns more than it `had`, the credit to search it again with.
    #[inline(always)]
    pub fn new_credit(
        &mut self,
        node: &Node,
        mv: Move,
        score: Score,
        had: i32,
    ) -> Step<Option<i32>> {
        let may_earn = self.p.dual_credit().enabled
            && had == 0
            && score > node.window.alpha
            && !score.is_decisive()
            && node.excluded.is_none()
            && self.is_early_in_path();
        if !may_earn {
            return Continue(None);
        }
        let extra = self.p.dual_credit().near_root_percent - 100;
        let nearness = (NEAR_ROOT + 1 - self.ply.get()).max(0);
        // The tests search at this ply, and overwrite the lines of the node and of the move.
        let lines = [self.ply, self.ply.next()].map(|ply| (ply, self.pv.from(ply).clone()));
        let credit = self.credit_for(node, mv, score)? * (100 + extra * nearness / NEAR_ROOT) / 100;
        lines.into_iter().for_each(|(ply, line)| self.pv.restore(ply, line));
        if credit == 0 {
            return Continue(None);
        }
        let (slot, tag) = slot_and_tag(self.position(), mv);
        if let Some(earned) = &mut self.state.dual_credit.earned {
            earned[0][slot] = [tag, credit as i16];
        }
        remark!(self, "dual_credit"; "{} is forced, so it is searched again with a credit of {}",
            mv, credit);
        Continue(Some(credit))
    }

    /// The first reason that holds decides.
    #[inline(never)]
    fn credit_for(&mut self, node: &Node, mv: Move, score: Score) -> Step<i32> {
        debug_assert!(self.ply > Ply::ROOT);
        let dual = self.p.dual_credit();
        let position = self.position();
        let steps_left = P::Rules::VARIANT.relative_rank(!position.side_to_move(), mv.to().rank());
        let is_pawn_push =
            position.moved_piece(mv).kind() == PieceKind::Pawn && matches!(steps_left, 1 | 2);
        if node.in_check && self.count_moves() <= 3 {
            return Continue(dual.only_move / self.count_moves());
        }
        // Taking what the opponent has thrown away is always singular, and says nothing of the line.
        let is_tested = node.depth >= dual.min_depth
            && score <= node.window.beta + THREAT_MARGINS * dual.margin;
        let half = Depth((node.depth.0 / 2).max(1));
        let bound =
            |margins: i32| (score.min(node.window.beta) - margins * dual.margin).clamp_to_eval();
        Continue(if is_tested && self.others_fall_below(mv, bound(1), half)? {
            dual.singular
        } else if node.in_check {
            dual.evasion
        } else if is_tested
            && !mv.is_noisy()
            && self.null_move_falls_below(bound(THREAT_MARGINS), half)?
        {
            dual.threat
        } else if is_pawn_push {
            dual.pawn_push
        } else {
            0
        })
    }

    fn others_fall_below(&mut self, mv: Move, bound: Score, depth: Depth) -> Step<bool> {
        let score = self.search_without(Some(mv), Window::at_least(bound), depth, false);
        self.unless_aborted(score < bound)
    }

    fn null_move_falls_below(&mut self, bound: Score, depth: Depth) -> Step<bool> {
        let window = Window::at_least(bound).flipped();
        self.with_null_move(|worker| -worker.search(window, depth - 1, true) < bound)
    }
}
