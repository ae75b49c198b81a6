//! How long a move may take.

use super::instant::Instant;
use super::{PlayerClock, SearchLimits, Signals};
use crate::personality::{SoftTime, TimeExtension};
use std::time::Duration;

/// The moves that a clock is assumed to have to last, without `soft_time`.
const CLASSIC_MOVES: u32 = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Budget {
    /// The soft limit, before the course of the search scales it.
    soft: Duration,
    /// The search is cut off here.
    hard: Duration,
    /// Takes the place of `hard` while the root is unsettled.
    extended: Duration,
}

impl Budget {
    fn of(
        clock: PlayerClock,
        overhead: Duration,
        soft_time: SoftTime,
        extension: TimeExtension,
    ) -> Self {
        let left = clock.remaining.saturating_sub(overhead);
        let share = |moves: u32, increment_percent| {
            let moves = clock.moves_to_go.map_or(moves, |to_go| to_go.clamp(1, moves));
            (left / moves).saturating_add(percent(clock.increment, increment_percent))
        };
        let (soft, hard) = if soft_time.enabled {
            let soft = share(soft_time.moves as u32, soft_time.increment_percent);
            (soft, percent(soft, soft_time.hard_percent))
        } else {
            // An iteration that starts late in the normal time seldom gets past its first move.
            let normal = share(CLASSIC_MOVES, 100);
            (percent(normal, 70), normal)
        };
        let extended =
            if extension.enabled { percent(hard, extension.limit_percent) } else { hard };
        // Living on the increment, the clock settles at several increments, which is the margin
        // against a stalled process. Only a time control that is about to be renewed may be drained.
        let (to_start, to_abort) = if clock.moves_to_go.is_some() { (70, 70) } else { (12, 33) };
        let to_start = percent(left, to_start);
        let to_abort = percent(left, to_abort);
        Self {
            soft: soft.min(to_start),
            hard: hard.min(to_abort),
            extended: extended.min(to_abort),
        }
    }
}

fn percent(time: Duration, percent: i32) -> Duration {
    (time / 100).saturating_mul(percent as u32)
}

pub struct TimeManager {
    start: Instant,
    signals: Signals,
    budget: Option<Budget>,
    movetime: Option<Duration>,
    /// Whether the root has earned the time extension.
    pub unsettled: bool,
    /// What the course of the search has made of the soft limit.
    pub soft_percent: i32,
}

impl TimeManager {
    pub fn untimed(signals: &Signals) -> Self {
        let start = Instant::now();
        let signals = signals.clone();
        Self { start, signals, budget: None, movetime: None, unsettled: false, soft_percent: 100 }
    }

    pub fn new(
        limits: &SearchLimits,
        signals: &Signals,
        soft: SoftTime,
        extension: TimeExtension,
    ) -> Self {
        Self {
            budget: limits.clock.map(|clock| Budget::of(clock, limits.overhead, soft, extension)),
            movetime: limits.movetime.map(|time| time - limits.overhead.min(time / 2)),
            ..Self::untimed(signals)
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// Whether time not spent now is saved for later moves.
    pub fn is_on_the_clock(&self) -> bool {
        self.budget.is_some() && !self.signals.is_pondering()
    }

    /// Lets a search that has a budget of nodes run on to the hard limit.
    pub fn spend_freely(&mut self) {
        self.budget = self.budget.map(|budget| Budget { soft: Duration::MAX, ..budget });
    }

    pub fn must_abort(&self) -> bool {
        let hard = self.budget.map(|b| if self.unsettled { b.extended } else { b.hard });
        self.signals.is_stopped() || self.has_used(hard) || self.has_used(self.movetime)
    }

    /// No iteration starts after this.
    pub fn soft_limit(&self) -> Option<Duration> {
        let Budget { soft, hard, extended } = self.budget?;
        let extension = (extended - hard) / 2 * self.unsettled.into();
        Some(percent(soft, self.soft_percent).saturating_add(extension))
    }

    pub fn may_deepen(&self) -> bool {
        !self.has_used(self.soft_limit()) && !self.must_abort()
    }

    fn has_used(&self, limit: Option<Duration>) -> bool {
        let clock_start = self.signals.clock_start(self.start);
        limit.zip(clock_start).is_some_and(|(limit, start)| start.elapsed() >= limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::personality::Values;

    fn budget_ms(values: Values, remaining: u64, moves_to_go: Option<u32>) -> [u128; 3] {
        let remaining = Duration::from_millis(remaining);
        let clock = PlayerClock { remaining, increment: Duration::from_millis(100), moves_to_go };
        let overhead = Duration::from_millis(10);
        let budget = Budget::of(clock, overhead, values.soft_time, values.time_extension);
        [budget.soft, budget.hard, budget.extended].map(|time| time.as_millis())
    }

    #[test]
    fn the_time_extension_triples_the_normal_time() {
        let mut values = Values::default();
        assert_eq!(budget_ms(values, 10_010, None), [350, 500, 500]);
        values.time_extension.enabled = true;
        assert_eq!(budget_ms(values, 10_010, None), [350, 500, 1500]);
    }

    #[test]
    fn soft_time_aborts_long_after_it_stops_deepening() {
        let mut values = Values::default();
        values.soft_time.enabled = true;
        assert_eq!(budget_ms(values, 22_010, None), [1075, 4300, 4300]);
    }

    #[test]
    fn no_budget_spends_the_whole_clock() {
        let mut values = Values::default();
        values.time_extension.enabled = true;
        assert_eq!(budget_ms(values, 1010, Some(1)), [700; 3]);
        assert_eq!(budget_ms(values, 110, None), [12, 33, 33]);
        assert_eq!(budget_ms(values, 0, None), [0; 3]);
    }

    #[test]
    fn the_clock_stands_still_until_a_ponder_hit() {
        let values = Values::default();
        let signals = Signals::new(true);
        let limits =
            SearchLimits { clock: Some(PlayerClock::default()), ..SearchLimits::default() };
        let timer = TimeManager::new(&limits, &signals, values.soft_time, values.time_extension);
        assert!(timer.may_deepen());
        signals.ponder_hit();
        assert!(timer.must_abort());
    }
}
