//! The searches that every variant is put through.

use std::path::Path;
use std::time::Duration;

use darkswitch::chess::{Position, Variant};
use darkswitch::personality::Fingerprint;

use crate::lab::experiments::suite::Problem;
use crate::lab::games::pool::Entrant;
use crate::lab::games::process::Reply;
use crate::lab::games::referee::Limits;
use crate::lab::games::speedtest::{self, MAX_CHUNKS, Speedtest, TimedEngine, Timing};
use crate::lab::games::subject::Subject;

/// The wait for a search that has no cap. Its depth limits it, so only an engine that hangs meets this.
const TIMEOUT: Duration = Duration::from_secs(24 * 3600);

pub struct Workload {
    /// `bench`, or the suite's file.
    pub name: String,
    pub positions: Vec<Position>,
    /// One problem for each position, or none.
    pub problems: Vec<Problem>,
    pub depth: u32,
}

/// One engine's search of the positions, as far as its nodes lasted.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    pub timing: Timing,
    /// The hash of the nodes, move and score of each position.
    pub signature: Fingerprint,
    pub solved: usize,
    pub capped: bool,
}

impl Workload {
    pub fn bench(subject: &Subject) -> Self {
        let positions = speedtest::positions(subject.rules, subject.plays_chess960);
        Self { name: "bench".into(), positions, problems: Vec::new(), depth: 1 }
    }

    pub fn suite(game: Variant, path: &Path, problems: Vec<Problem>) -> Result<Self, String> {
        let foreign = problems.iter().find(|problem| problem.position.variant() != game);
        if let Some(Problem { id, .. }) = foreign {
            return Err(format!("{}: {id} is no position of {}", path.display(), game.name()));
        } else if problems.len() < 2 {
            return Err(format!("{}: an interval needs at least two positions", path.display()));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let positions = problems.iter().map(|problem| problem.position).collect();
        Ok(Self { name: name.replace(char::is_control, " "), positions, problems, depth: 1 })
    }

    /// Stored timings are filed under this hash, so it must stay.
    pub fn fingerprint(&self) -> Fingerprint {
        let positions = self.positions.iter().map(Position::fen);
        let answer = |Problem { best, avoid, mate, .. }: &_| format!("{:?}", (best, avoid, mate));
        let chunks = self.positions.len().min(MAX_CHUNKS) as u8;
        let start = Fingerprint::EMPTY.with(self.depth.to_le_bytes()).with([chunks]);
        positions.chain(self.problems.iter().map(answer)).fold(start, Fingerprint::with)
    }

    /// A pass for each engine, which stops once it has searched `cap` nodes. An inner error is the
    /// fault of that engine alone.
    pub fn search(
        &self,
        engines: &[&Entrant],
        cap: Option<u64>,
    ) -> Result<Vec<Result<Pass, String>>, String> {
        let mut test = Speedtest::forgiving(engines.iter().copied().cloned())?;
        test.positions.clone_from(&self.positions);
        test.go.depth = Some(self.depth);
        test.cap = cap;
        test.timeout =
            cap.map_or(TIMEOUT, |_| Limits { nodes: cap, ..Limits::default() }.hang_timeout());
        test.run_round()?;
        let pass = |(index, TimedEngine { timing, replies, fault, .. }): (usize, &_)| {
            fault.clone().map_or(Ok(()), Err)?;
            Ok(Pass {
                timing: timing.clone(),
                signature: replies.iter().map(outcome).fold(Fingerprint::EMPTY, Fingerprint::with),
                solved: replies.iter().filter(|reply| self.is_solved(reply)).count(),
                capped: test.is_capped(index),
            })
        };
        Ok(test.engines.iter().enumerate().map(pass).collect())
    }

    fn is_solved(&self, (position, reply): &(usize, Reply)) -> bool {
        let answer = self.problems.get(*position).zip(reply.best);
        answer.is_some_and(|(problem, mv)| problem.is_solved_by(mv, reply.score))
    }
}

/// Stored signatures are hashes of this text, so it must stay.
fn outcome((_, Reply { nodes, best, score, .. }): &(usize, Reply)) -> String {
    format!("{:?}", (nodes.unwrap_or(0), best.map(|mv| mv.bits()), score.map(|score| score.0)))
}
