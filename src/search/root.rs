//! Iterative deepening: what one thread does from `go` to its best move.

use super::node::Window;
use super::root_moves::{RootMove, RootMoves};
use super::stats::{count, remark, visit};
use super::worker::{Step, Worker};
use super::{Bound, Config, InfoLine, SearchLimits};
use crate::chess::{Depth, Score};
use std::ops::ControlFlow::Continue;
use std::sync::atomic::Ordering::Relaxed;

/// Plies that a search for a mate in N goes on beyond the 2N - 1 that it needs without pruning.
const MATE_SEARCH_SLACK: i32 = 9;

impl<P: Config> Worker<P> {
    /// Searches until a limit is met, and returns the move to play if there is one. After each
    /// finished iteration, `report` gets the worker and the move to show first.
    pub fn iterative_deepening(
        &mut self,
        limits: &SearchLimits,
        mut report: impl FnMut(&mut Self, &RootMove),
    ) -> Option<RootMove> {
        let mut moves = RootMoves::new();
        self.list_root_moves(&limits.root_moves, &mut moves);
        let mut choice = self.best_ranked(&mut moves).first()?.clone();
        let lines = limits.multi_pv.clamp(1, moves.len());
        let last_depth = self.last_depth(limits);
        self.keep_lines(&moves[..lines]);

        for depth in (1..=last_depth.0).map(Depth) {
            self.iteration = depth;
            self.seldepth = self.ply;
            let Continue(mate) = self.solve_mate(&moves, limits) else { break };
            if let Some(mate) = mate {
                choice = mate;
                // A proof holds at every depth, and a client may be waiting to hear of a certain one.
                let goes_by_depth = limits.depth.is_some() || limits.is_unlimited();
                for depth in depth.0..=if goes_by_depth { last_depth.0 } else { depth.0 } {
                    choice.depth = Depth(depth);
                    report(self, &choice);
                }
                break;
            }
            // Bounds will do only while a later iteration can make them exact.
            let lazy = self.p.lazy_alpha().enabled && lines == 1 && !self.varies_its_choice();
            let lazy = lazy && depth > 1 && depth < last_depth;
            self.reorder_root_moves(&mut moves[lines..]);
            let finished = self.search_lines(&mut moves, lines, lazy).is_continue();
            if self.varies_its_choice() {
                let best = self.best_ranked(&mut moves);
                let Continue(varied) = self.vary_choice(best, limits.seed) else { break };
                choice = varied;
            } else if finished || lines == 1 {
                choice = moves[0].clone();
            }
            if !finished {
                if choice.depth == depth && choice.score.is_loss() {
                    // A move that is still to be searched may hold out for longer.
                    choice.bound = Bound::Lower;
                }
                break;
            }
            self.keep_lines(&moves[..lines]);
            report(self, if lines == 1 { &choice } else { &moves[0] });
            self.update_root_history(moves[0].mv());
            self.follow_trend(moves[0].score);
            if self.has_done_enough(limits, &moves) || !self.has_time_to_deepen(&moves[0]) {
                break;
            }
        }
        self.remember_score(choice.score);
        Some(choice)
    }

    pub fn keep_lines(&mut self, lines: &[RootMove]) {
        self.lines.clear();
        self.lines.extend(lines.iter().cloned());
    }

    fn last_depth(&self, limits: &SearchLimits) -> Depth {
        let for_mate =
            limits.mate.map(|moves| Depth(2 * moves.min(64) as i32 - 1 + MATE_SEARCH_SLACK));
        let historical = Some(Depth(self.p.search().default_depth)).filter(|&depth| depth > 0);
        limits.depth.or(for_mate).or(historical).unwrap_or(Depth::MAX).clamp(Depth(1), Depth::MAX)
    }

    fn has_done_enough(&mut self, limits: &SearchLimits, moves: &[RootMove]) -> bool {
        let best = &moves[0];
        let mate_moves = best.score.mate_moves().and_then(|moves| u32::try_from(moves).ok());
        let found_mate = mate_moves.zip(limits.mate).is_some_and(|(found, wanted)| found <= wanted);
        let mate_is_settled =
            best.score.mate_plies().is_some_and(|plies| self.iteration > 2 * plies);
        let move_is_forced = moves.len() == 1 && self.iteration >= 4;
        found_mate
            || limits.soft_nodes.is_some_and(|nodes| self.total_nodes() >= nodes)
            || self.timer.is_on_the_clock() && (mate_is_settled || move_is_forced)
    }

    /// One iteration: finds the best `lines` moves, and leaves them first and in order.
    fn search_lines(&mut self, moves: &mut [RootMove], lines: usize, lazy: bool) -> Step {
        for line in 0..lines {
            let candidates = self.best_ranked(&mut moves[line..]);
            self.aspiration_search(candidates, lazy)?;
            let worth = |root_move: &RootMove| (self.root_rank(root_move), root_move.score);
            let place =
                moves[..line].partition_point(|better| worth(better) >= worth(&moves[line]));
            moves[place..=line].rotate_right(1);
        }
        Continue(())
    }

    /// Searches in a window round the last score, and widens the side that fails.
    fn aspiration_search(&mut self, moves: &mut [RootMove], lazy: bool) -> Step {
        let aspiration = self.p.aspiration();
        let guess = self.aspiration_centre(&moves[0]);
        let mut delta = aspiration.window;
        let narrow = aspiration.enabled
            && self.iteration.within(aspiration.min_depth, aspiration.max_depth)
            && !guess.is_decisive();
        let mut window = if narrow {
            Window { alpha: guess - delta, beta: guess + delta }
        } else {
            Window::FULL
        };
        let mut fail_highs = 0;
        loop {
            let depth =
                (self.iteration - fail_highs.min(aspiration.fail_high_reduction)).max(Depth(1));
            remark!(self, "search"; "iteration {} searches the root to depth {}",
                self.iteration, depth);
            let score = visit!(self, window, depth, self.search_root(moves, window, depth, lazy))?;
            let bound = Bound::of(score, window.alpha, window.beta);
            if narrow {
                count!(self, "aspiration", "the score fell inside the window",
                    bound == Bound::Exact;
                    "the score is {}, [inside|outside] the window from {} to {}",
                    (score, bound), window.alpha, window.beta);
            }
            fail_highs =
                if bound == Bound::Lower && !score.is_decisive() { fail_highs + 1 } else { 0 };
            delta = (delta * aspiration.growth_percent / 100 + 1).min(Score::INFINITE.0);
            let open = |edge: Score| if edge.is_decisive() { Score::INFINITE } else { edge };
            match bound {
                Bound::Exact => return Continue(()),
                Bound::Lower if lazy && !score.is_decisive() => return Continue(()),
                Bound::Lower => window.beta = open(score + delta),
                Bound::Upper => {
                    window.alpha = -open(-score + delta);
                    self.extend_time_if(true);
                }
            }
        }
    }

    /// Reports `first`, and then the best of the other lines, up to `limits.multi_pv` in all.
    pub fn report_lines(
        &mut self,
        first: &RootMove,
        limits: &SearchLimits,
        report: &mut impl FnMut(&InfoLine),
    ) {
        if limits.silent {
            return;
        }
        let nodes = self.total_nodes();
        let time = self.timer.elapsed();
        let hashfull = self.tt.hashfull(self.p.tt());
        let tablebase_hits =
            self.probing.has_tables().then(|| self.shared.tablebase_hits.load(Relaxed));
        let others = self.lines.iter().filter(|other| other.mv() != first.mv());
        let lines = std::iter::once(first).chain(others);
        for (multi_pv, root_move) in (1..=limits.multi_pv.max(1)).zip(lines) {
            let (score, bound) = self.shown_score(root_move);
            report(&InfoLine {
                depth: root_move.depth,
                seldepth: self.seldepth,
                multi_pv,
                score,
                bound,
                is_tablebase_draw: self.is_tablebase_draw(root_move),
                nodes,
                time,
                hashfull,
                tablebase_hits,
                pv: &root_move.pv,
            });
        }
    }
}
