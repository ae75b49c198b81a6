//! Choosing among root moves that score alike: at random (Shannon), or by position play (Turing).

use crate::chess::{MAX_MOVES, Rng, Score};
use crate::search::node::Window;
use crate::search::root_moves::RootMove;
use crate::search::stats::{count, remark, visit};
use crate::search::worker::{Step, Worker};
use crate::search::{Bound, Config, pioneers};
use arrayvec::ArrayVec;
use std::ops::ControlFlow::Continue;

impl<P: Config> Worker<P> {
    #[inline(always)]
    pub fn varies_its_choice(&self) -> bool {
        self.p.random_choice().enabled || self.p.position_play().enabled
    }

    /// Goes through the moves in order of taste, and takes the first that scores close enough to
    /// the best, `moves[0]`. A shuffled order makes that a fair draw among all that do.
    pub fn vary_choice(&mut self, moves: &[RootMove], seed: u64) -> Step<RootMove> {
        self.unless_aborted(())?;
        let best = &moves[0];
        let random = self.p.random_choice();
        let margin = if random.enabled && !best.score.is_decisive() { random.margin } else { 0 };
        let floor = best.score - margin;
        let mut tastes: ArrayVec<(i32, u64, usize), MAX_MOVES> = ArrayVec::new();
        for (index, root_move) in moves.iter().enumerate() {
            let position = self.position();
            let mv = root_move.mv();
            let play = self
                .p
                .position_play()
                .enabled
                .then(|| pioneers::position_play::<P::Rules>(position, mv));
            let lot = random
                .enabled
                .then(|| Rng::stream(seed ^ position.key(), mv.bits().into()).next_u64());
            tastes.push((-play.unwrap_or(0), lot.unwrap_or(0), index));
        }
        tastes.sort_unstable();

        let node = self.root_node(Window { alpha: floor - 1, beta: Score::INFINITE });
        for &(_, _, index) in tastes.iter().take_while(|&&(_, _, index)| index != 0) {
            let mut candidate = moves[index].clone();
            if self.p.position_play().enabled {
                remark!(self, "position_play"; "{} has the better position play, {} tenths",
                    candidate.mv(), pioneers::position_play::<P::Rules>(self.position(), candidate.mv()));
            } else {
                remark!(self, "random_choice"; "the lot falls on {}", candidate.mv());
            }
            let score = visit!(
                self,
                node.window,
                node.depth,
                self.full_window_root_search(&node, &mut candidate)
            )?;
            if count!(self, "move choice", "another move was good enough to play", score >= floor;
                "{} scored {}, [at least {}, so it is played|below {}, so it is not played]",
                candidate.mv(), score, floor, floor)
            {
                self.describe(&mut candidate, score, Bound::Exact);
                return Continue(candidate);
            }
        }
        Continue(best.clone())
    }
}
