//! Test suites: positions with known answers, put to a UCI engine one at a time.

mod attempt;
mod problem;
pub mod render;
mod summary;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use darkswitch::chess::Game;

use super::process::{Engine, EngineError, Go};
pub use attempt::Attempt;
use attempt::Observer;
pub use problem::{Problem, read};
pub use summary::Summary;

/// An engine that fails this often in a row is not worth starting again.
const MAX_FAILURES_IN_A_ROW: usize = 3;

/// How each position is searched.
#[derive(Clone, Debug)]
pub struct Conditions {
    pub go: Go,
    pub options: Vec<(String, String)>,
    /// How long a search may last beyond its `movetime`, if any.
    pub timeout: Duration,
    pub jobs: usize,
}

/// Fails now, before any time is spent, if the engine cannot take these options and positions.
pub fn check(program: &Path, problems: &[Problem], conditions: &Conditions) -> Result<(), String> {
    let mut engine = start(program, conditions)?;
    problems.iter().try_for_each(|problem| prepare(&mut engine, problem))
}

/// One attempt for each problem, in their order. Each starts from a cleared engine, so with a
/// depth or node limit the results depend on neither order nor jobs. `progress` sees them as they
/// come. An error reads as a predicate: "stockfish {error}".
pub fn solve(
    program: &Path,
    problems: &[Problem],
    conditions: &Conditions,
    mut progress: impl FnMut(&Attempt),
) -> Result<Vec<Attempt>, String> {
    let next = AtomicUsize::new(0);
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        for sender in vec![sender; conditions.jobs.clamp(1, problems.len().max(1))] {
            let next = &next;
            let work = move || {
                let mut solver = Solver { program, conditions, engine: None, failures_in_a_row: 0 };
                let take =
                    || Some(next.fetch_add(1, Relaxed)).filter(|&index| index < problems.len());
                for index in std::iter::from_fn(take) {
                    let result = solver
                        .attempt(&problems[index])
                        .inspect_err(|_| next.store(problems.len(), Relaxed));
                    // The receiver has gone only if another job's error has ended the run.
                    let _ = sender.send(result.map(|attempt| (index, attempt)));
                }
            };
            thread::Builder::new()
                .spawn_scoped(scope, work)
                .map_err(|error| format!("got no thread: {error}"))?;
        }
        let attempts =
            results.into_iter().map(|result| result.inspect(|(_, attempt)| progress(attempt)));
        let mut attempts = attempts.collect::<Result<Vec<_>, String>>()?;
        attempts.sort_by_key(|&(index, _)| index);
        Ok(attempts.into_iter().map(|(_, attempt)| attempt).collect())
    })
}

/// One job's engine, started again after a failure.
struct Solver<'a> {
    program: &'a Path,
    conditions: &'a Conditions,
    engine: Option<Engine>,
    failures_in_a_row: usize,
}

impl Solver<'_> {
    fn attempt(&mut self, problem: &Problem) -> Result<Attempt, String> {
        let mut engine =
            self.engine.take().map_or_else(|| start(self.program, self.conditions), Ok)?;
        prepare(&mut engine, problem)?;
        match self.search(&mut engine, problem) {
            Ok(attempt) => {
                (self.engine, self.failures_in_a_row) = (Some(engine), 0);
                Ok(attempt)
            }
            Err(error) if self.failures_in_a_row + 1 == MAX_FAILURES_IN_A_ROW => Err(format!(
                "failed on {MAX_FAILURES_IN_A_ROW} positions in a row; on {} it {error}",
                problem.id
            )),
            Err(error) => {
                self.failures_in_a_row += 1;
                Ok(Attempt { failure: Some(error.to_string()), ..Attempt::default() })
            }
        }
    }

    fn search(&self, engine: &mut Engine, problem: &Problem) -> Result<Attempt, EngineError> {
        let Conditions { go, timeout, .. } = self.conditions;
        let mut observer = Observer::new(problem);
        engine.new_game()?;
        let deadline = *timeout + go.movetime.unwrap_or_default();
        let reply = engine
            .search(&Game::new(problem.position), go, deadline, |info| observer.note(info))?;
        Ok(observer.conclude(&reply, go))
    }
}

fn start(program: &Path, conditions: &Conditions) -> Result<Engine, String> {
    let mut engine = Engine::start(program, &[]).map_err(|error| error.to_string())?;
    let no_book = engine.option("OwnBook").map(|_| ("OwnBook".to_string(), "false".to_string()));
    for (name, value) in no_book.iter().chain(&conditions.options) {
        engine.set_option(name, value).map_err(|error| error.to_string())?;
    }
    Ok(engine)
}

/// Makes sure that the engine plays the game that the position belongs to.
fn prepare(engine: &mut Engine, problem: &Problem) -> Result<(), String> {
    let (own, needed) = (engine.variant(), problem.position.variant());
    if own != needed {
        return Err(format!(
            "plays {}, but {} is a position of {}",
            own.name(),
            problem.id,
            needed.name()
        ));
    }
    if problem.position.needs_chess960() && engine.option("UCI_Chess960") != Some("true") {
        engine.set_option("UCI_Chess960", "true").map_err(|error| error.to_string())?;
    }
    Ok(())
}
