//! The threads beside the main one. Each owns a worker, and sleeps between jobs.

use super::worker::Worker;
use super::{Config, STACK_BYTES};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

type HelperJob<P> = Box<dyn FnOnce(&mut Worker<P>) + Send>;

pub struct Helpers<P: Config>(Vec<(Sender<HelperJob<P>>, JoinHandle<()>)>);

/// The results of a job that the helpers have begun.
#[must_use]
pub struct Pending<T>(Vec<Receiver<T>>);

impl<P: Config> Helpers<P> {
    pub fn none() -> Self {
        Self(Vec::new())
    }

    /// Each thread makes its own worker, so that no two share memory. A thread that the system
    /// refuses only means less help.
    pub fn start(count: usize, make: impl Fn() -> Box<Worker<P>> + Clone + Send + 'static) -> Self {
        let start = |_| {
            let make = make.clone();
            let (jobs, queue) = mpsc::channel::<HelperJob<P>>();
            let serve = move || {
                let mut worker = make();
                drop(make);
                queue.into_iter().for_each(|job| job(&mut worker));
            };
            Some((jobs, thread::Builder::new().stack_size(STACK_BYTES).spawn(serve).ok()?))
        };
        Self((0..count).map_while(start).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Has each helper run `job`, which is also given its number, counted from 1.
    pub fn begin<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Worker<P>, usize) -> T + Clone + Send + 'static,
    ) -> Pending<T> {
        let begin = |((jobs, _), number): (&(Sender<HelperJob<P>>, _), usize)| {
            let job = job.clone();
            let (done, result) = mpsc::channel();
            let job = move |worker: &mut _| done.send(job(worker, number)).unwrap_or_default();
            jobs.send(Box::new(job)).expect("a helper outlives its queue");
            result
        };
        Pending(self.0.iter().zip(1..).map(begin).collect())
    }
}

impl<T> Pending<T> {
    pub fn wait(self) -> Vec<T> {
        self.0.iter().map(|result| result.recv().expect("a search never panics")).collect()
    }
}

impl<P: Config> Drop for Helpers<P> {
    fn drop(&mut self) {
        for (jobs, thread) in self.0.drain(..) {
            drop(jobs);
            // A helper's panic has been reported already.
            let _ = thread.join();
        }
    }
}
