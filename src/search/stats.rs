//! How often each heuristic is tried and succeeds. Without the `stats` feature there are no counters.

use crate::personality::TABLE;
use std::collections::BTreeMap;
use std::fmt;

/// Counts one try of a heuristic, and passes `$succeeded` through. `$name` begins with the name of
/// its table, and `$success` says what counts as a success.
macro_rules! count {
    ($worker:expr, $name:literal, $success:literal, $succeeded:expr $(,)?) => {{
        let succeeded: bool = $succeeded;
        #[cfg(feature = "stats")]
        {
            use $crate::search::stats::Event;
            static EVENT: Event = Event { name: $name, success: $success };
            $worker.stats.add(&EVENT, succeeded);
        }
        succeeded
    }};
}

pub(super) use count;

pub struct Event {
    pub name: &'static str,
    pub success: &'static str,
}

/// Several times the number of places that count.
const SLOTS: usize = if cfg!(feature = "stats") { 512 } else { 0 };

/// Tries and successes, filed by the address of their event.
#[derive(Clone)]
pub struct Stats([Option<(&'static Event, [u64; 2])>; SLOTS]);

#[cfg(not(feature = "stats"))]
static_assertions::assert_eq_size!(Stats, ());

impl Default for Stats {
    fn default() -> Self {
        Self([None; SLOTS])
    }
}

#[cfg(feature = "stats")]
impl Stats {
    pub(super) fn add(&mut self, event: &'static Event, succeeded: bool) {
        let mut slot = std::ptr::from_ref(event).addr() / size_of::<Event>() % SLOTS;
        while self.0[slot].is_some_and(|(other, _)| !std::ptr::eq(other, event)) {
            slot = (slot + 1) % SLOTS;
        }
        let (_, [tries, successes]) = self.0[slot].get_or_insert((event, [0; 2]));
        *tries += 1;
        *successes += u64::from(succeeded);
    }
}

/// One line for each event, in the order of the switch table.
impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = BTreeMap::<_, [u64; 2]>::new();
        for &(Event { name, success }, [tries, successes]) in self.0.iter().flatten() {
            let table = name.split([' ', '.']).next();
            let place = TABLE.iter().position(|group| Some(group.name) == table);
            let sums = rows.entry((place, name, success)).or_default();
            *sums = [sums[0] + tries, sums[1] + successes];
        }
        write!(f, "{:<24}{:>12}{:>12}{:>8}  success", "heuristic", "tried", "succeeded", "rate")?;
        for ((_, name, success), [tries, successes]) in rows {
            let rate = 100.0 * successes as f64 / tries as f64;
            write!(f, "\n{name:<24}{tries:>12}{successes:>12}{rate:>7.1}%  {success}")?;
        }
        Ok(())
    }
}
