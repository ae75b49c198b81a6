//! What the root's progress says about how long to think.

use crate::chess::Move;
use crate::search::Config;
use crate::search::root_moves::RootMove;
use crate::search::worker::Worker;

/// The first iterations change their mind too freely to mean anything.
const FIRST_TELLING_ITERATION: i32 = 5;

#[derive(Default)]
pub struct Progress {
    best: Option<Move>,
    /// Iterations since the best move last changed.
    held: i32,
}

impl<P: Config> Worker<P> {
    #[inline]
    pub fn extend_time_if(&mut self, unsettled: bool) {
        self.timer.unsettled |= unsettled && self.iteration >= FIRST_TELLING_ITERATION;
    }

    /// Takes in a finished iteration.
    pub fn has_time_to_deepen(&mut self, best: &RootMove, progress: &mut Progress) -> bool {
        let changed = progress.best.replace(best.mv()) != Some(best.mv());
        progress.held = if changed { 0 } else { progress.held + 1 };
        let drop = self.p.time_extension().score_drop;
        let dropped = self.previous_score.is_some_and(|previous| best.score + drop <= previous);
        self.timer.unsettled = false;
        self.extend_time_if(changed || dropped);
        let scale = self.node_share_percent(best) * self.stability_percent(progress.held) / 100;
        self.timer.may_deepen(if self.iteration >= FIRST_TELLING_ITERATION { scale } else { 100 })
    }

    pub fn node_share_percent(&self, best: &RootMove) -> i32 {
        let node_share = self.p.node_share();
        let share = (100 * best.nodes / self.nodes.max(1)) as i32;
        if node_share.enabled {
            (node_share.base_percent - share) * node_share.scale_percent / 100
        } else {
            100
        }
    }

    /// Each iteration that the move holds halves the distance to the settled scale.
    pub fn stability_percent(&self, held: i32) -> i32 {
        let stability = self.p.move_stability();
        let excess = (stability.changed_percent - stability.settled_percent) >> held.min(16);
        if stability.enabled { stability.settled_percent + excess } else { 100 }
    }
}
