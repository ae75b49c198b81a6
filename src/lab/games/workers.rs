//! Numbered tasks on several threads, with results that do not depend on how many.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};

/// Does the task with this number, on a thread of its own.
type Job<'a> = Box<dyn FnMut(u64) + Send + 'a>;

/// Runs each task on one of `workers`, and gives the results to `accept` in the order of the tasks.
/// The first error in that order ends the run.
pub fn in_order<W: Send, T: Send>(
    workers: &mut [W],
    tasks: Range<u64>,
    work: impl Fn(&mut W, u64) -> Result<T, String> + Sync,
    mut accept: impl FnMut(T) -> Result<(), String>,
) -> Result<(), String> {
    let results = Mutex::new(HashMap::new());
    let results = || results.lock().unwrap_or_else(PoisonError::into_inner);
    let work = &work;
    let jobs = workers.iter_mut().map(|worker| -> Job {
        Box::new(move |task| {
            let result = work(worker, task);
            results().insert(task, result);
        })
    });
    schedule(jobs.collect(), tasks, &mut |task| {
        let result = results().remove(&task).expect("the task is done");
        accept(result?)
    })
}

/// The threads and their channel, apart from the types so that they are compiled only once.
fn schedule(
    jobs: Vec<Job>,
    tasks: Range<u64>,
    on_done: &mut dyn FnMut(u64) -> Result<(), String>,
) -> Result<(), String> {
    let next = AtomicU64::new(tasks.start);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|task| tasks.contains(task));
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for mut job in jobs {
            let sender = sender.clone();
            // A job stops when the tasks run out, or when nobody listens any more.
            scope.spawn(move || {
                std::iter::from_fn(take).try_for_each(|task| {
                    job(task);
                    sender.send(task).ok()
                })
            });
        }
        drop(sender);
        let mut early = BTreeSet::new();
        let mut due = tasks.start;
        for task in receiver {
            early.insert(task);
            while early.remove(&due) {
                on_done(due)?;
                due += 1;
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_an_error_ends_the_run() {
        let mut seen = Vec::new();
        let note = |task| {
            seen.push(task);
            Ok(())
        };
        in_order(&mut [(); 3], 5..500, |(), task| Ok(task), note).unwrap();
        assert!(seen.into_iter().eq(5..500));

        let work = |(): &mut (), task| if task == 9 { Err("broken".to_owned()) } else { Ok(()) };
        assert_eq!(in_order(&mut [(); 2], 0..u64::MAX / 2, work, Ok), Err("broken".to_owned()));
    }
}
