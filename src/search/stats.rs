//! The calls by which heuristics report their decisions, and the counters that they feed.
//!
//! The `stats` feature counts the decisions, and the `trace` feature also records their sentences.
//! Without either, the calls leave nothing behind.

use super::sentence::DecisionPoint;
use crate::personality::TABLE;
use std::collections::BTreeMap;
use std::fmt;

/// Whether a condition that only a counter needs is worth working out.
pub const IS_COUNTING: bool = cfg!(any(feature = "stats", feature = "trace"));

/// Reports one try of a heuristic, and passes `$succeeded` through. `$name` begins with the name of
/// its table, `$success` says what counts as a success, and `sentence.rs` describes the rest.
macro_rules! count {
    ($worker:expr, $name:literal, $success:literal, $succeeded:expr;
        $sentence:literal $(, $figure:expr)*) => {{
        let succeeded: bool = $succeeded;
        $crate::search::stats::report!($worker, $name, $success, succeeded, $sentence $(, $figure)*);
        succeeded
    }};
}

/// Reports a fact that is neither a success nor a failure.
macro_rules! remark {
    ($worker:expr, $name:literal; $sentence:literal $(, $figure:expr)*) => {{
        $crate::search::stats::report!($worker, $name, "", true, $sentence $(, $figure)*);
    }};
}

macro_rules! report {
    ($worker:expr, $name:literal, $success:literal, $succeeded:expr,
        $sentence:literal $(, $figure:expr)*) => {
        const _: () = assert!(
            $crate::search::sentence::occurrences($sentence, "{}")
                == <[&str]>::len(&[$(stringify!($figure)),*]),
            "the sentence needs one figure for each pair of braces"
        );
        #[cfg(any(feature = "stats", feature = "trace"))]
        {
            use $crate::search::sentence::DecisionPoint;
            static EVENT: DecisionPoint = DecisionPoint::new($name, $success, $sentence);
            #[cfg(feature = "stats")]
            $worker.stats.add(&EVENT, $succeeded);
            // A traced engine counts only while it records, since the page also plays with one.
            #[cfg(not(feature = "stats"))]
            if $worker.recorder.is_some() {
                $worker.stats.add(&EVENT, $succeeded);
            }
            #[cfg(feature = "trace")]
            if $worker.recorder.is_some() && EVENT.speaks($succeeded) {
                let figures = [$($crate::search::sentence::SentenceValue::from($figure)),*];
                $crate::search::stats::trace!($worker, decide(&EVENT, $succeeded, &figures));
            }
        }
    };
}

/// Makes `$search`, which gives a `Step<Score>`, one visit of the trace.
macro_rules! visit {
    ($worker:expr, $window:expr, $depth:expr, $search:expr) => {{
        $crate::search::stats::trace!($worker, enter($worker.iteration, $window, $depth));
        let result = $search;
        #[cfg(feature = "trace")]
        let score = match result {
            _ if $worker.is_aborted() => None,
            std::ops::ControlFlow::Break(score) | std::ops::ControlFlow::Continue(score) => {
                Some(score)
            }
        };
        $crate::search::stats::trace!($worker, leave(score));
        result
    }};
}

/// Calls a method of the worker's recorder, if it has one.
macro_rules! trace {
    ($worker:expr, $method:ident($($argument:expr),*)) => {
        #[cfg(feature = "trace")]
        if let Some(recorder) = &mut $worker.recorder {
            recorder.$method($($argument),*);
        }
    };
}

pub(super) use {count, remark, report, trace, visit};

/// The counters' slots: several times the number of decision points.
const SLOTS: usize = if IS_COUNTING { 512 } else { 0 };

/// Tries and successes, filed by the address of their decision point.
#[derive(Clone)]
pub struct Stats([Option<(&'static DecisionPoint, [u64; 2])>; SLOTS]);

#[cfg(not(any(feature = "stats", feature = "trace")))]
static_assertions::assert_eq_size!(Stats, ());

impl Default for Stats {
    fn default() -> Self {
        Self([None; SLOTS])
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counter {
    pub name: String,
    pub success: String,
    pub tries: u64,
    pub successes: u64,
}

impl Counter {
    /// Sorts counters into the order of the switch table.
    pub fn place(&self) -> (Option<usize>, String, String) {
        let table = self.name.split([' ', '.']).next();
        let place = TABLE.iter().position(|group| Some(group.name) == table);
        (place, self.name.clone(), self.success.clone())
    }
}

impl Stats {
    #[cfg(any(feature = "stats", feature = "trace"))]
    #[inline]
    pub(super) fn add(&mut self, event: &'static DecisionPoint, succeeded: bool) {
        let mut slot = std::ptr::from_ref(event).addr() / size_of::<DecisionPoint>() % SLOTS;
        while self.0[slot].is_some_and(|(other, _)| !std::ptr::eq(other, event)) {
            slot = (slot + 1) % SLOTS;
        }
        let (_, [tries, successes]) = self.0[slot].get_or_insert((event, [0; 2]));
        *tries += 1;
        *successes += u64::from(succeeded);
    }

    /// A counter for each kind of decision that came up, in the order of the switch table.
    pub fn counters(&self) -> Vec<Counter> {
        let mut counters = BTreeMap::new();
        let counted = self.0.iter().flatten().filter(|(event, _)| !event.success.is_empty());
        for &(event, [tries, successes]) in counted {
            let name = event.name.to_owned();
            let success = event.success.to_owned();
            let empty = Counter { name, success, tries: 0, successes: 0 };
            let counter = counters.entry(empty.place()).or_insert(empty);
            counter.tries += tries;
            counter.successes += successes;
        }
        counters.into_values().collect()
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<24}{:>12}{:>12}{:>8}  success", "heuristic", "tried", "succeeded", "rate")?;
        for Counter { name, success, tries, successes } in self.counters() {
            let rate = 100.0 * successes as f64 / tries as f64;
            write!(f, "\n{name:<24}{tries:>12}{successes:>12}{rate:>7.1}%  {success}")?;
        }
        Ok(())
    }
}
