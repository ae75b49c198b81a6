//! Numbered tasks, shared among workers that each keep their own engine processes.

mod entrant;
mod worker;

pub use entrant::{Entrant, Launch, Options, tidy_names};
pub use worker::{Side, Worker};

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::lab::games::process::interrupt;
use crate::lab::games::workers;

/// An engine may have something new to say in every game.
const MAX_WARNINGS: usize = 50;

/// Engines start when a task first needs them, and keep running from one [`Pool::run`] to the next.
pub struct Pool<'a> {
    workers: Vec<Worker<'a>>,
    called_off: Arc<AtomicBool>,
    /// The subjects of the warnings so far.
    warned: HashSet<String>,
}

impl<'a> Pool<'a> {
    /// `timeout` replaces the usual wait for `uciok` and `readyok`.
    pub fn new(entrants: &'a [Entrant], jobs: usize, timeout: Option<Duration>) -> Self {
        let called_off = Arc::new(AtomicBool::new(false));
        let workers = (0..jobs).map(|_| Worker::new(entrants, timeout, called_off.clone()));
        Self { workers: workers.collect(), called_off, warned: HashSet::new() }
    }

    /// Leaves out warnings that the user has seen already.
    pub fn has_warned(&mut self, warnings: &[String]) {
        self.warned.extend(warnings.iter().cloned());
    }

    /// Does the tasks, and gives each result to `accept` in the order of the tasks, with any new
    /// warnings about the engines. So the outcome does not depend on the number of jobs.
    ///
    /// A break, or an interruption that the command catches, calls off the games in progress and
    /// is no error. A task's error waits its turn, so that the results before it are accepted.
    pub fn run<T: Send>(
        &mut self,
        tasks: Range<u64>,
        work: impl Fn(&mut Worker<'a>, u64) -> Result<T, String> + Sync,
        mut accept: impl FnMut(T, Vec<String>) -> Result<ControlFlow<()>, String>,
    ) -> Result<(), String> {
        let Self { workers, called_off, warned } = self;
        called_off.store(false, Ordering::Relaxed);
        let jobs = tasks.clone().take(workers.len()).count();
        let work = |worker: &mut Worker<'a>, task| Ok((work(worker, task), worker.take_warnings()));
        let mut outcome = Ok(());
        let _ = workers::in_order(&mut workers[..jobs], tasks, work, |(result, warnings)| {
            let new = warnings
                .into_iter()
                .filter(|it| warned.len() < MAX_WARNINGS && warned.insert(it.subject.clone()));
            let warnings: Vec<_> = new.map(|warning| warning.text).collect();
            match result {
                Ok(result) => match accept(result, warnings) {
                    Ok(ControlFlow::Continue(())) => return Ok(()),
                    stop => outcome = stop.map(drop),
                },
                Err(_) if interrupt::requested() => {}
                Err(error) => outcome = Err([vec![error], warnings].concat().join("\n")),
            }
            called_off.store(true, Ordering::Relaxed);
            Err(String::new())
        });
        outcome
    }
}
