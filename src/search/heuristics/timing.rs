//! What the root's progress says about how long to think.

use crate::chess::{Move, Position, Score};
use crate::personality::Personality;
use crate::search::Config;
use crate::search::root_moves::RootMove;
use crate::search::state::State;
use crate::search::worker::Worker;

/// The best move of the first iterations changes too freely to steer the clock.
const FIRST_TELLING_ITERATION: i32 = 5;

#[derive(Default)]
pub struct RootProgress {
    best: Option<Move>,
    /// Iterations since the best move last changed.
    held: i32,
    /// The score of the last search in this game.
    previous_score: Option<Score>,
}

impl State for RootProgress {
    fn new(_: &impl Personality) -> Self {
        Self::default()
    }

    fn clear(&mut self, _: &impl Personality, _: &Position) {
        self.best = None;
    }
}

impl<P: Config> Worker<P> {
    #[inline]
    pub fn extend_time_if(&mut self, unsettled: bool) {
        self.timer.unsettled |= unsettled && self.iteration >= FIRST_TELLING_ITERATION;
    }

    pub fn remember_score(&mut self, score: Score) {
        self.state.timing.previous_score = Some(score);
    }

    /// Scales the soft limit by a finished iteration, and says whether another may start.
    pub fn has_time_to_deepen(&mut self, best: &RootMove) -> bool {
        let progress = &mut self.state.timing;
        let changed = progress.best.replace(best.mv()) != Some(best.mv());
        progress.held = if changed { 0 } else { progress.held + 1 };
        let drop = self.p.time_extension().score_drop;
        let dropped = progress.previous_score.is_some_and(|previous| best.score + drop <= previous);
        let held = progress.held;
        self.timer.unsettled = false;
        self.extend_time_if(changed || dropped);
        let scale = self.node_share_percent(best) * self.stability_percent(held) / 100;
        let scale = scale * self.falling_score_percent(best.score) / 100;
        self.timer.soft_percent =
            if self.iteration >= FIRST_TELLING_ITERATION { scale } else { 100 };
        self.timer.may_deepen()
    }

    fn node_share_percent(&self, best: &RootMove) -> i32 {
        let node_share = self.p.node_share();
        let share = (100 * best.nodes / self.nodes().max(1)) as i32;
        if node_share.enabled {
            (node_share.base_percent - share) * node_share.scale_percent / 100
        } else {
            100
        }
    }

    fn falling_score_percent(&self, score: Score) -> i32 {
        let falling = self.p.falling_score();
        let previous = self.state.timing.previous_score.filter(|_| falling.enabled);
        let percent = |previous: Score| 100 + (previous.0 - score.0) * falling.percent_per_ten / 10;
        previous
            .map_or(100, |score| percent(score).clamp(falling.least_percent, falling.most_percent))
    }

    /// Each iteration that the move holds halves the distance to the settled scale.
    fn stability_percent(&self, held: i32) -> i32 {
        let stability = self.p.move_stability();
        let excess = (stability.changed_percent - stability.settled_percent) >> held.min(16);
        if stability.enabled { stability.settled_percent + excess } else { 100 }
    }
}
