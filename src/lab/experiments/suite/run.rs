//! Every player's search of every position, kept in a run folder if one is given.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::slice;
use std::time::{Duration, Instant};

use darkswitch::chess::Game;
use darkswitch::personality::Fingerprint;

use super::transcript::{self, Transcript};
use super::{Attempt, Problem, Summary};
use crate::lab::games::pool::{Entrant, Pool, Worker};
use crate::lab::games::process::{CHESS960, EngineError, Go, chess960_option, interrupt};
use crate::lab::output::Progress;
use crate::lab::store::{ENGINE_SOURCE, Folder, Identity, Kind, Line, Record};

/// Each line holds the numbers of a player and a position, from 1, and then a transcript.
const SEARCHES_FILE: &str = "searches.txt";
/// An engine that fails this often in a row is not worth starting again.
const MAX_FAILURES_IN_A_ROW: usize = 3;

pub struct SuitePlan {
    pub entrants: Vec<Entrant>,
    /// The whole suite.
    pub problems: Vec<Problem>,
    /// Only this many positions are searched. A later run in the same folder may take more.
    pub first: usize,
    pub go: Go,
    /// How long a search may last beyond its `movetime`, if any.
    pub timeout: Duration,
}

/// One player's results.
pub struct Entry {
    pub name: String,
    pub attempts: Vec<Attempt>,
    pub summary: Summary,
}

impl SuitePlan {
    /// Fails now, before any time is spent, if an engine cannot take its options or the positions.
    pub fn checked(mut self) -> Result<Self, String> {
        let problems = &self.problems[..self.problems.len().min(self.first)];
        self.entrants.iter_mut().try_for_each(|entrant| prepare(entrant, problems))?;
        Ok(self)
    }

    /// The problems that are searched.
    pub fn taken(&self) -> &[Problem] {
        &self.problems[..self.problems.len().min(self.first)]
    }

    /// `depth 8 nodes 1000`.
    pub fn limits(&self) -> String {
        self.go.to_string().replacen("go ", "", 1)
    }

    /// The answers are no part of it, since stored searches are judged afresh.
    pub fn identity(&self) -> Result<Identity, String> {
        // A search that times out is not stored.
        let Self { entrants, problems, go: _, first: _, timeout: _ } = self;
        let fens = problems.iter().map(|problem| problem.position.fen());
        let player = |Entrant { name, hash, source, options, files, .. }: &Entrant| {
            let record = Record::default()
                .text("name", name)
                .text("hash", hash)
                .text_if(ENGINE_SOURCE, *source);
            record.map("players.options", options.iter().cloned()).map("players.files", files)
        };
        let record = Record::default()
            .text("limits", self.limits())
            .text("positions", fens.fold(Fingerprint::EMPTY, Fingerprint::with))
            .tables("players", entrants.iter().map(player));
        Identity::new(Kind::SUITE, record)
    }

    /// Judges a stored search, and returns it with the indices of its player and position.
    fn restore(&self, line: &str) -> Option<((usize, usize), Attempt)> {
        let (player, rest) = line.split_once(' ')?;
        let (position, searched) = rest.split_once(' ')?;
        let [player, position] =
            [player, position].map(|number| number.parse::<usize>().ok()?.checked_sub(1));
        Some((
            (player?, position?),
            transcript::judge(self.problems.get(position?)?, &self.go, searched)?,
        ))
    }

    /// Makes the searches that `folder` lacks. Each starts from a cleared engine, so with a depth or
    /// node limit the results depend on neither order nor jobs. A failed search is not stored, so it
    /// is tried again.
    pub fn solve(&self, folder: Option<&Folder>, jobs: usize) -> Result<Vec<Entry>, String> {
        let problems = self.taken();
        let mut stored = HashMap::new();
        let on_line = |line: Line| {
            stored.extend([self.restore(line.text).ok_or("the line is damaged")?]);
            Ok(())
        };
        let mut log = folder.map(|folder| folder.line_log(SEARCHES_FILE, on_line)).transpose()?;
        let mut done =
            stored.keys().filter(|(_, position)| *position < problems.len()).count() as u64;
        let mut progress = Progress::new("searches", (self.entrants.len() * problems.len()) as u64)
            .resumed_at(done);
        let mut entries = Vec::new();
        for (player, entrant) in self.entrants.iter().enumerate() {
            let mut attempts: Vec<_> =
                (0..problems.len()).map(|position| stored.remove(&(player, position))).collect();
            let open: Vec<_> = (0..problems.len()).filter(|&at| attempts[at].is_none()).collect();
            let mut solved = attempts.iter().flatten().filter(|it| it.is_solved()).count();
            let name = &entrant.name;
            let mut failures = 0;
            let work = |worker: &mut Worker, task: u64| {
                let position = open[task as usize];
                Ok((position, search(worker, &problems[position], self)?))
            };
            let mut pool = Pool::new(slice::from_ref(entrant), jobs, None);
            pool.run(0..open.len() as u64, work, |(position, outcome), warnings| {
                let problem = &problems[position];
                failures = if outcome.is_ok() { 0 } else { failures + 1 };
                let attempt = match outcome {
                    Ok(line) => {
                        if let Some(log) = &mut log {
                            log.append(format!("{} {} {line}\n", player + 1, position + 1))?;
                        }
                        transcript::judge(problem, &self.go, &line).expect("it is fresh")
                    }
                    Err(error) if error.is_fatal() => return Err(entrant.blame(&error)),
                    Err(error) if failures == MAX_FAILURES_IN_A_ROW => {
                        let id = &problem.id;
                        return Err(format!(
                            "{name} failed on {failures} positions in a row; on {id} it {error}"
                        ));
                    }
                    Err(error) => {
                        Attempt { failure: Some(error.to_string()), ..Attempt::default() }
                    }
                };
                solved += usize::from(attempt.is_solved());
                attempts[position] = Some(attempt);
                done += 1;
                progress.warn(warnings);
                progress.update(done, &format!("{name}: {solved} solved"));
                Ok(ControlFlow::Continue(()))
            })?;
            interrupt::check()?;
            let attempts: Vec<_> = attempts.into_iter().flatten().collect();
            let summary = Summary::new(problems, &attempts);
            entries.push(Entry { name: name.clone(), attempts, summary });
        }
        log.map_or(Ok(()), |mut log| log.sync())?;
        Ok(entries)
    }
}

/// Turns the engine's own book off, and checks that it plays the game of every position.
fn prepare(entrant: &mut Entrant, problems: &[Problem]) -> Result<(), String> {
    entrant.hash_files()?;
    let mut engine = entrant.start(None)?;
    let is_set = entrant.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("OwnBook"));
    if engine.option("OwnBook").is_some() && !is_set {
        entrant.set_option("OwnBook", "false");
    }
    if problems.iter().any(|problem| problem.position.needs_chess960()) {
        engine.set_option(CHESS960, "true").map_err(|error| entrant.blame(&error))?;
    }
    let own = engine.variant();
    match problems.iter().find(|problem| problem.position.variant() != own) {
        Some(Problem { id, position, .. }) => {
            let (name, own, needed) = (&entrant.name, own.name(), position.variant().name());
            Err(format!("{name} plays {own}, but {id} is a position of {needed}"))
        }
        None => Ok(()),
    }
}

/// The transcript, or the engine's failure. The outer error ends the run.
fn search(
    worker: &mut Worker,
    problem: &Problem,
    SuitePlan { go, timeout, .. }: &SuitePlan,
) -> Result<Result<String, EngineError>, String> {
    let chess960 = chess960_option(&problem.position);
    let outcome = worker.ready(0, chess960.as_slice(), 0)?.and_then(|engine| {
        let (game, deadline) =
            (Game::new(problem.position), *timeout + go.movetime.unwrap_or_default());
        let (mut transcript, started) = (Transcript::default(), Instant::now());
        let reply =
            engine.search(&game, go, deadline, |it| transcript.add(started.elapsed(), it))?;
        Ok(transcript.finish(&reply))
    });
    Ok(outcome.inspect_err(|_| worker.discard(0)))
}
