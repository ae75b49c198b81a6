//! The speed of engines, from searches that take turns.

mod cpu_clock;
mod ratio;

pub use ratio::{Ratio, Ratios, Timing};

use std::time::{Duration, Instant};

use darkswitch::chess::{Game, Position, Variant};
use darkswitch::uci::bench_positions;

use super::pool::Entrant;
use super::process::{CHESS960, Engine, EngineError, Go, Reply, interrupt};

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
    /// Whether the test goes on without an engine that fails, unless that is the first.
    is_forgiving: bool,
    has_threads: bool,
    chunks_done: usize,
}

pub struct TimedEngine {
    pub entrant: Entrant,
    /// Why a forgiving test has given it up.
    pub fault: Option<String>,
    pub timing: Timing,
    /// Each search so far, with the index of its position. Its time is left out, so that equal
    /// trees give equal replies.
    pub replies: Vec<(usize, Reply)>,
}

/// The bench positions of `game` that an engine can search.
pub fn positions(game: Variant, plays_chess960: bool) -> Vec<Position> {
    let mut all = bench_positions(game);
    all.retain(|position| plays_chess960 || !position.needs_chess960());
    all
}

impl Speedtest {
    /// A test on the bench positions of the engines' game, with no limit yet. Each is started once,
    /// so that a refusal comes before any search.
    pub fn new(entrants: impl IntoIterator<Item = Entrant>) -> Result<Self, String> {
        Self::start(entrants.into_iter().collect(), false)
    }

    /// As [`Self::new`], but an engine that fails is only given up, unless it is the first.
    pub fn forgiving(entrants: impl IntoIterator<Item = Entrant>) -> Result<Self, String> {
        Self::start(entrants.into_iter().collect(), true)
    }

    fn start(entrants: Vec<Entrant>, is_forgiving: bool) -> Result<Self, String> {
        let mut engines: Vec<TimedEngine> = Vec::new();
        let mut game = None;
        let mut has_threads = false;
        let mut has_cpu_clock = true;
        let mut plays_chess960 = true;
        for entrant in entrants {
            let started = entrant.start(None);
            engines.push(TimedEngine {
                entrant,
                fault: None,
                timing: Timing::default(),
                replies: Vec::new(),
            });
            let engine = match started {
                // Its first search will meet the same fault, and note it.
                Err(_) if is_forgiving && engines.len() > 1 => continue,
                started => started?,
            };
            has_threads |= engine.option("Threads").is_some_and(|count| count != "1");
            plays_chess960 &= engine.option(CHESS960).is_some();
            has_cpu_clock &= cpu_clock::used_by(engine.pid()).is_some();
            let game = *game.get_or_insert(engine.variant());
            if engine.variant() != game {
                let [first, name] = [0, engines.len() - 1].map(|at| &engines[at].entrant.name);
                return Err(format!("{first} plays {}, but {name} does not", game.name()));
            }
        }
        Ok(Self {
            engines,
            positions: game.map(|game| positions(game, plays_chess960)).unwrap_or_default(),
            go: Go::default(),
            cap: None,
            timeout: Duration::from_secs(600),
            // What several threads gain shows only on the wall clock.
            by_cpu_time: has_cpu_clock && !has_threads,
            is_forgiving,
            has_threads,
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
            if self.is_capped(index) || self.engines[index].fault.is_some() {
                continue;
            }
            match self.search(index) {
                Err(fault) if self.is_forgiving && index > 0 && !interrupt::requested() => {
                    self.engines[index].fault = Some(fault);
                }
                searched => searched?,
            }
        }
        self.chunks_done += 1;
        Ok(())
    }

    fn search(&mut self, index: usize) -> Result<(), String> {
        let mut engine = self.engines[index].entrant.start(None)?;
        let searched = self.search_chunk(index, &mut engine);
        let TimedEngine { entrant, timing, .. } = &self.engines[index];
        searched.map_err(|error| entrant.blame(&error))?;
        if self.chunks_done + 1 == self.chunks() && timing.total_nodes() == 0 {
            return Err(format!("{} reports no node counts", entrant.name));
        }
        Ok(())
    }

    fn search_chunk(&mut self, index: usize, engine: &mut Engine) -> Result<(), EngineError> {
        let chunk = self.chunks_done % self.chunks();
        engine.prepare_to_measure(&self.positions)?;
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
