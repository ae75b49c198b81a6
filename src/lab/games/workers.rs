//! Numbered tasks on several threads, with results that do not depend on how many.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;

/// Runs each task on one of `workers`, and gives the results to `accept` in the order of the tasks.
/// The first error ends the run.
pub fn in_order<W: Send, T: Send>(
    workers: &mut [W],
    tasks: Range<u64>,
    work: impl Fn(&mut W, u64) -> Result<T, String> + Sync,
    mut accept: impl FnMut(T) -> Result<(), String>,
) -> Result<(), String> {
    let next = AtomicU64::new(tasks.start);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|task| tasks.contains(task));
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for worker in workers {
            let (sender, work) = (sender.clone(), &work);
            // A worker stops when the tasks run out, or when nobody listens any more.
            scope.spawn(move || {
                std::iter::from_fn(take)
                    .try_for_each(|task| sender.send((task, work(worker, task))).ok())
            });
        }
        drop(sender);
        let (mut early, mut due) = (BTreeMap::new(), tasks.start);
        for (task, result) in receiver {
            early.insert(task, result?);
            while let Some(result) = early.remove(&due) {
                accept(result)?;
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
