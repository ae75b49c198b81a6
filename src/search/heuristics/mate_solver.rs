//! Proving short mates at the root, with every move tried. Pruning hides those that begin with a
//! sacrifice or a waiting move for a dozen iterations, and a proof takes a few hundred nodes.

use crate::chess::{Move, Ply, Score};
use crate::search::root_moves::RootMove;
use crate::search::stats::count;
use crate::search::worker::{Step, Worker};
use crate::search::{Bound, Config, SearchLimits};
use std::ops::ControlFlow::Continue;

/// How far `go mate` raises `mate_solver.moves`. One move more would take minutes.
const LONGEST_ON_REQUEST: u32 = 4;

impl<P: Config> Worker<P> {
    /// Looks for a mate exactly as deep as the iteration, so the first one found is the quickest.
    pub fn solve_mate(
        &mut self,
        moves: &[RootMove],
        limits: &SearchLimits,
    ) -> Step<Option<RootMove>> {
        let solver = self.p.mate_solver();
        let longest = solver.moves.max(limits.mate.unwrap_or(0).min(LONGEST_ON_REQUEST) as i32);
        let plies = self.iteration.0;
        if !solver.enabled || limits.multi_pv > 1 || plies % 2 == 0 || plies > 2 * longest {
            return Continue(None);
        }
        let mut solution = None;
        for root_move in moves {
            if self.mates_within(root_move.mv(), plies)? {
                let mut solved = root_move.clone();
                self.describe(&mut solved, Score::mate_in(Ply(plies as u8)), Bound::Exact);
                solution = Some(solved);
                break;
            }
        }
        count!(self, "mate_solver", "a mate was proven", solution.is_some();
            "trying every move shows [a|no] mate in {}; its nodes are counted but not shown",
            (plies + 1) / 2);
        Continue(solution)
    }

    /// `plies` counts `mv` itself.
    fn mates_within(&mut self, mv: Move, plies: i32) -> Step<bool> {
        if plies == 1 && !self.position().gives_check(mv) {
            return Continue(false);
        }
        self.with_move(mv, |worker| worker.has_no_defence(plies - 1))?
    }

    /// Leaves the longest defence as the variation.
    fn has_no_defence(&mut self, plies: i32) -> Step<bool> {
        self.unless_aborted(())?;
        self.pv.clear(self.ply);
        if self.count_moves() == 0 {
            return Continue(self.position().in_check());
        }
        if plies == 0 || self.end_by_draw_rules().is_break() {
            return Continue(false);
        }
        let mut longest = 0;
        for reply in self.position().legal_moves() {
            match self.with_move(reply, |worker| worker.quickest_mate(plies - 1))?? {
                None => return Continue(false),
                Some(length) if length > longest => {
                    longest = length;
                    self.pv.extend(self.ply, reply);
                }
                Some(_) => {}
            }
        }
        Continue(true)
    }

    /// The quickest mate's length in plies, if that is at most `plies`.
    fn quickest_mate(&mut self, plies: i32) -> Step<Option<i32>> {
        self.unless_aborted(())?;
        if self.end_by_draw_rules().is_break() {
            return Continue(None);
        }
        let moves = self.position().legal_moves();
        for length in (1..=plies).step_by(2) {
            for &mv in &moves {
                if self.mates_within(mv, length)? {
                    self.pv.extend(self.ply, mv);
                    return Continue(Some(length));
                }
            }
        }
        Continue(None)
    }
}
