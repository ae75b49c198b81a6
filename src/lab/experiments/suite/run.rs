//! Every player's search of every position, kept in a run folder if one is given.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::slice;
use std::time::{Duration, Instant};

use darkswitch::chess::Game;
use darkswitch::personality::Fingerprint;
use darkswitch::personality::toml::quote;

use super::transcript::{self, Transcript};
use super::{Attempt, Problem, Summary};
use crate::lab::games::pool::{Entrant, Pool, Worker};
use crate::lab::games::process::{CHESS960, EngineError, Go, chess960_option};
use crate::lab::store::{ENGINE_SOURCE, Folder, Identity, Kind, Log};

/// Each line holds the numbers of a player and a position, from 1, and then a transcript.
const SEARCHES_FILE: &str = "searches.txt";
/// An engine that fails this often in a row is not worth starting again.
const MAX_FAILURES_IN_A_ROW: usize = 3;

/// How each position is searched.
pub struct Conditions {
    pub go: Go,
    /// How long a search may last beyond its `movetime`, if any.
    pub timeout: Duration,
    pub jobs: usize,
    /// Only this many positions are searched. A later run in the same folder may take more.
    pub first: usize,
}

/// One player's results.
pub struct Entry {
    pub name: String,
    pub attempts: Vec<Attempt>,
    pub summary: Summary,
}

pub struct SuiteRun<'a> {
    entrants: Vec<Entrant>,
    pub problems: &'a [Problem],
    conditions: &'a Conditions,
    /// By player and position.
    attempts: HashMap<(usize, usize), Attempt>,
    store: Option<(Log, Folder)>,
}

impl<'a> SuiteRun<'a> {
    /// Fails now, before any time is spent, if an engine cannot take its options or the positions.
    pub fn open(
        mut entrants: Vec<Entrant>,
        all: &'a [Problem],
        conditions: &'a Conditions,
        folder: Option<&Path>,
    ) -> Result<Self, String> {
        let (problems, mut attempts) = (&all[..all.len().min(conditions.first)], HashMap::new());
        entrants.iter_mut().try_for_each(|entrant| prepare(entrant, problems))?;
        let mut restore = |line: &str| {
            let (player, rest) = line.split_once(' ')?;
            let (position, searched) = rest.split_once(' ')?;
            let index = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
            let (player, position) = (index(player)?, index(position)?);
            let attempt = transcript::judge(all.get(position)?, &conditions.go, searched)?;
            attempts.extend((position < problems.len()).then_some(((player, position), attempt)));
            Some(())
        };
        let open = |path| -> Result<_, String> {
            let identity = identity(&entrants, all, &conditions.go)?;
            let folder = Folder::open(path, &identity, &[SEARCHES_FILE])?;
            let log = folder.line_log(SEARCHES_FILE, |line| {
                restore(line.text).ok_or("the line is damaged".into())
            })?;
            Ok((log, folder))
        };
        let store = folder.map(open).transpose()?;
        Ok(Self { entrants, problems, conditions, attempts, store })
    }

    pub fn searches_done(&self) -> u64 {
        self.attempts.len() as u64
    }

    /// Makes the searches that are missing. Each starts from a cleared engine, so with a depth or
    /// node limit the results depend on neither order nor jobs. `progress` is told after each how
    /// its player stands, and any warnings. A failed search is not stored, so it is tried again.
    pub fn solve(
        mut self,
        mut progress: impl FnMut(&str, Vec<String>),
    ) -> Result<Vec<Entry>, String> {
        let (problems, conditions, mut entries) = (self.problems, self.conditions, Vec::new());
        for (player, entrant) in self.entrants.iter().enumerate() {
            let stored = |position| self.attempts.remove(&(player, position));
            let mut attempts: Vec<_> = (0..problems.len()).map(stored).collect();
            let open: Vec<_> = (0..problems.len()).filter(|&at| attempts[at].is_none()).collect();
            let mut solved = attempts.iter().flatten().filter(|it| it.is_solved()).count();
            let (name, mut failures) = (&entrant.name, 0);
            let work = |worker: &mut Worker, task: u64| {
                let position = open[task as usize];
                Ok((position, search(worker, &problems[position], conditions)?))
            };
            let mut pool = Pool::new(slice::from_ref(entrant), conditions.jobs, None);
            pool.run(0..open.len() as u64, work, |(position, outcome), warnings| {
                let problem = &problems[position];
                failures = if outcome.is_ok() { 0 } else { failures + 1 };
                let attempt = match outcome {
                    Ok(line) => {
                        if let Some((log, _)) = &mut self.store {
                            log.append(format!("{} {} {line}\n", player + 1, position + 1))?;
                        }
                        transcript::judge(problem, &conditions.go, &line).expect("it is fresh")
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
                progress(&format!("{name}: {solved} solved"), warnings);
                Ok(ControlFlow::Continue(()))
            })?;
            let attempts: Vec<_> = attempts.into_iter().collect::<Option<_>>().ok_or("stopped")?;
            let summary = Summary::new(problems, &attempts);
            entries.push(Entry { name: name.clone(), attempts, summary });
        }
        self.store.map_or(Ok(()), |(mut log, _folder)| log.sync())?;
        Ok(entries)
    }
}

/// Turns the engine's own book off, and checks that it plays the game of every position.
fn prepare(entrant: &mut Entrant, problems: &[Problem]) -> Result<(), String> {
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

/// The answers are no part of it, since stored searches are judged afresh.
fn identity(entrants: &[Entrant], problems: &[Problem], go: &Go) -> Result<Identity, String> {
    let fens = problems.iter().map(|problem| problem.position.fen());
    let positions = fens.fold(Fingerprint::EMPTY, Fingerprint::with);
    let limits = go.to_string().replacen("go ", "", 1);
    let mut keys = format!("limits = \"{limits}\"\npositions = \"{positions}\"\n");
    for Entrant { name, hash, source, options, .. } in entrants {
        keys += &format!("\n[[players]]\nname = {}\nhash = \"{hash}\"\n", quote(name));
        keys.extend(source.map(|source| format!("{ENGINE_SOURCE} = \"{source}\"\n")));
        for (name, value) in options {
            keys += &format!("options.{} = {}\n", quote(name), quote(value));
        }
    }
    Identity::new(Kind::Suite, &keys)
}

/// The transcript, or the engine's failure. The outer error ends the run.
fn search(
    worker: &mut Worker,
    problem: &Problem,
    Conditions { go, timeout, .. }: &Conditions,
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
