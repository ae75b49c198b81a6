//! The thread that owns the engine and does its work in the order given.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use super::backend::Backend;
use crate::search::{STACK_BYTES, Signals};

type EngineJob = Box<dyn FnOnce(&mut dyn Backend) + Send>;

/// How a long job ends, which decides what other commands do to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TaskKind {
    /// A search with a limit.
    Limited,
    /// A search that goes on until `stop`.
    Endless,
    /// `bench`, `perft` or `genfens`: only `stop` cuts it short, and `isready` and `quit` wait for it.
    Batch,
}

/// The two threads' shared view of a long job.
#[derive(Clone)]
pub struct Task {
    pub signals: Signals,
    kind: TaskKind,
    finished: Arc<AtomicBool>,
}

impl Task {
    pub fn new(kind: TaskKind, pondering: bool) -> Task {
        Task { signals: Signals::new(pondering), kind, finished: Arc::default() }
    }

    pub fn batch() -> Task {
        Task::new(TaskKind::Batch, false)
    }

    /// Called before the job's last line is sent, so that the reply to it finds the engine idle.
    pub fn finish(&self) {
        self.finished.store(true, Ordering::Release);
    }

    pub fn is_search(&self) -> bool {
        self.kind != TaskKind::Batch
    }

    pub fn is_endless(&self) -> bool {
        self.kind == TaskKind::Endless || self.signals.is_pondering()
    }

    fn is_active(&self) -> bool {
        !self.finished.load(Ordering::Acquire) && !self.signals.is_stopped()
    }
}

pub struct EngineThread {
    jobs: Sender<EngineJob>,
    thread: JoinHandle<()>,
    tasks: Vec<Task>,
}

impl EngineThread {
    pub fn start(
        build: Box<dyn FnOnce() -> Box<dyn Backend> + Send>,
    ) -> Result<EngineThread, String> {
        let (jobs, queue) = mpsc::channel::<EngineJob>();
        let work = move || {
            let mut engine = build();
            queue.into_iter().for_each(|job| job(engine.as_mut()));
        };
        let thread =
            thread::Builder::new().name("search".to_string()).stack_size(STACK_BYTES).spawn(work);
        let thread = thread.map_err(|error| format!("cannot start the search thread: {error}"))?;
        Ok(EngineThread { jobs, thread, tasks: Vec::new() })
    }

    pub fn queue(&self, job: impl FnOnce(&mut dyn Backend) + Send + 'static) {
        self.jobs.send(Box::new(job)).expect("the search thread outlives its queue");
    }

    /// Queues a job that can be stopped.
    pub fn queue_task(
        &mut self,
        task: Task,
        job: impl FnOnce(&mut dyn Backend, &Task) + Send + 'static,
    ) {
        self.tasks.retain(Task::is_active);
        self.tasks.push(task.clone());
        self.queue(move |engine| {
            job(engine, &task);
            task.finish();
        });
    }

    pub fn is_searching(&self) -> bool {
        self.tasks.iter().any(|task| task.is_search() && task.is_active())
    }

    pub fn stop(&self, chosen: fn(&Task) -> bool) {
        self.signal(chosen, Signals::stop);
    }

    pub fn ponder_hit(&self) {
        self.signal(Task::is_search, Signals::ponder_hit);
    }

    fn signal(&self, chosen: fn(&Task) -> bool, signal: fn(&Signals)) {
        for task in self.tasks.iter().filter(|task| task.is_active() && chosen(task)) {
            signal(&task.signals);
            // A finished search may be holding its move back.
            self.thread.thread().unpark();
        }
    }

    /// Returns once every job queued so far is done.
    pub fn wait(&self) {
        let (done, all_done) = mpsc::channel();
        self.queue(move |_| done.send(()).unwrap_or_default());
        all_done.recv().expect("the search thread outlives its queue");
    }
}
