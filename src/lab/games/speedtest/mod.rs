//! The speed of engines, from searches that take turns.

mod cpu_clock;
mod ratio;

pub use ratio::{Ratio, Ratios, Timing};

use std::path::PathBuf;
use std::time::{Duration, Instant};

use darkswitch::chess::{Game, Position};
use darkswitch::uci::bench_positions;

use super::pool::Options;
use super::process::{Engine, EngineError, Go, Reply};

/// The variants that share one run of their base. More would follow the machine's load less closely.
pub const BATCH: usize = 6;
/// The positions are dealt into at most this many chunks. Each has a process of its own, so that
/// luck in where its memory lies shows as scatter between chunks, and not as a difference in speed.
pub const MAX_CHUNKS: usize = 17;

pub struct Speedtest {
    pub engines: Vec<TimedEngine>,
    pub positions: Vec<Position>,
    pub go: Go,
    /// The nodes after which an engine is given up, for searches that have no other limit on nodes.
    pub cap: Option<u64>,
    /// How long a search may overrun its time, or take without one.
    pub timeout: Duration,
    /// Whether time is the processor's, which other work on the machine does not add to.
    pub by_cpu_time: bool,
    has_threads: bool,
    options: Options,
    chunks_done: usize,
}

#[derive(Default)]
pub struct TimedEngine {
    pub name: String,
    binary: PathBuf,
    pub timing: Timing,
    /// Each search so far, with the index of its position. Its time is left out, so that equal
    /// trees give equal replies.
    pub replies: Vec<(usize, Reply)>,
}

impl Speedtest {
    /// A test of binaries, each with its name, on the bench positions of their game, with no limit
    /// yet. Each is started once, so that a refusal comes before any search.
    pub fn new(
        binaries: impl IntoIterator<Item = (String, PathBuf)>,
        options: Options,
    ) -> Result<Self, String> {
        let mut engines: Vec<TimedEngine> = Vec::new();
        let mut game = None;
        let mut has_threads = false;
        let mut has_cpu_clock = true;
        for (name, binary) in binaries {
            let engine = Engine::start(&binary, &options).map_err(|why| format!("{name} {why}"))?;
            has_threads |= engine.option("Threads").is_some_and(|count| count != "1");
            has_cpu_clock &= cpu_clock::used_by(engine.pid()).is_some();
            let game = *game.get_or_insert(engine.variant());
            if engine.variant() != game {
                let first = &engines[0].name;
                return Err(format!("{first} plays {}, but {name} does not", game.name()));
            }
            engines.push(TimedEngine { name, binary, ..TimedEngine::default() });
        }
        Ok(Self {
            engines,
            positions: game.map(bench_positions).unwrap_or_default(),
            go: Go::default(),
            cap: None,
            timeout: Duration::from_secs(600),
            // What several threads gain shows only on the wall clock.
            by_cpu_time: has_cpu_clock && !has_threads,
            has_threads,
            options,
            chunks_done: 0,
        })
    }

    /// Whether an engine would search the same nodes if it ran again.
    pub fn repeats(&self) -> bool {
        self.go.movetime.is_none() && !self.has_threads
    }

    /// The chunks of one round.
    pub fn chunks(&self) -> usize {
        self.positions.len().min(MAX_CHUNKS)
    }

    /// The nodes a second of an engine, over those of the first.
    pub fn speed(&self, engine: usize) -> Ratio {
        self.engines[engine].timing.over(&self.engines[0].timing).speed
    }

    pub fn is_capped(&self, engine: usize) -> bool {
        self.cap.is_some_and(|cap| self.engines[engine].timing.total_nodes() >= cap)
    }

    pub fn run_round(&mut self) -> Result<(), String> {
        (0..self.chunks()).try_for_each(|_| self.run_chunk())
    }

    /// Lets each engine search the next chunk. They take turns, so that whatever slows the machine
    /// for a moment slows them all alike.
    pub fn run_chunk(&mut self) -> Result<(), String> {
        for turn in 0..self.engines.len() {
            let index = (turn + self.chunks_done) % self.engines.len();
            let searched = if self.is_capped(index) { Ok(()) } else { self.search(index) };
            let TimedEngine { name, timing, .. } = &self.engines[index];
            searched.map_err(|error| format!("{name} {error}"))?;
            if self.chunks_done + 1 == self.chunks() && timing.total_nodes() == 0 {
                return Err(format!("{name} reports no node counts"));
            }
        }
        self.chunks_done += 1;
        Ok(())
    }

    fn search(&mut self, index: usize) -> Result<(), EngineError> {
        let chunk = self.chunks_done % self.chunks();
        let binary = &self.engines[index].binary;
        let mut engine = Engine::start_to_measure(binary, &self.options, &self.positions)?;
        let pid = Some(engine.pid()).filter(|_| self.by_cpu_time);
        let start = Instant::now();
        let clock = || pid.and_then(cpu_clock::used_by).unwrap_or_else(|| start.elapsed());
        let timeout = self.timeout + self.go.movetime.unwrap_or_default();
        for position in (chunk..self.positions.len()).step_by(self.chunks()) {
            let TimedEngine { timing, replies, .. } = &mut self.engines[index];
            let nodes = self.cap.map(|cap| cap - timing.total_nodes()).or(self.go.nodes);
            let game = Game::new(self.positions[position]);
            engine.new_game()?;
            let before = clock();
            // The clock stops at the last count of nodes, since any later time has no nodes to show.
            let mut count = None;
            let mut counted = before;
            let reply = engine.search(&game, &Go { nodes, ..self.go }, timeout, |info| {
                if info.nodes > count {
                    count = info.nodes;
                    counted = clock();
                }
            })?;
            let seconds = counted.saturating_sub(before).as_secs_f64();
            timing.add(chunk, reply.nodes.unwrap_or(0), seconds);
            replies.push((position, Reply { elapsed: Duration::ZERO, ..reply }));
            if self.is_capped(index) {
                break;
            }
        }
        Ok(())
    }
}
