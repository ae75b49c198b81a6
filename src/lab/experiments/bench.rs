//! The speed of engines on the bench positions, from searches that take turns.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use darkswitch::chess::{Game, Position};
use darkswitch::personality::Fingerprint;
use darkswitch::uci::bench_positions;

use crate::lab::experiments::ablation::cpu_clock;
use crate::lab::experiments::ablation::ratio::{Ratio, Totals};
use crate::lab::games::process::{Engine, EngineError, Go};

/// The positions are dealt into this many legs. Each has a process of its own, so that luck in
/// where its memory lies shows as scatter between legs, and not as a difference in speed.
const LEGS: usize = 17;
/// How long a search may overrun its time, or take without one.
const TIMEOUT: Duration = Duration::from_secs(600);

pub struct Contender {
    pub name: String,
    pub binary: PathBuf,
}

pub struct Race {
    pub positions: Vec<Position>,
    pub go: Go,
    pub rounds: usize,
    pub options: Vec<(String, String)>,
    /// Whether time is the processor's, which other work on the machine does not add to.
    pub by_cpu_time: bool,
    has_threads: bool,
}

/// One engine's searches in all rounds.
#[derive(Clone)]
pub struct Timing {
    /// Of each leg, as are `seconds`.
    nodes: Vec<f64>,
    seconds: Vec<f64>,
    /// Covers the nodes, depth, move and score of every search.
    pub signature: Fingerprint,
}

impl Timing {
    pub fn nodes(&self) -> u64 {
        self.nodes.iter().sum::<f64>() as u64
    }

    pub fn seconds(&self) -> f64 {
        self.seconds.iter().sum()
    }

    pub fn nodes_per_second(&self) -> f64 {
        self.nodes() as f64 / self.seconds()
    }

    /// Adds the times of further rounds.
    pub fn add(&mut self, more: &Self) {
        for (sums, more) in [(&mut self.nodes, &more.nodes), (&mut self.seconds, &more.seconds)] {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        }
    }

    pub fn speed_over(&self, base: &Self) -> Ratio {
        let time = Totals::new(&self.seconds, &base.seconds);
        Totals::new(&self.nodes, &base.nodes).over(&time).ratio()
    }
}

impl Race {
    /// A race of one round on the positions of the contenders' game, with no limit yet. Each is
    /// started once, so that a refusal comes before any search.
    pub fn new(contenders: &[Contender], options: Vec<(String, String)>) -> Result<Self, String> {
        let (mut variants, mut has_threads, mut has_cpu_clock) = (Vec::new(), false, true);
        for Contender { name, binary } in contenders {
            let engine = Engine::start(binary, &options).map_err(|it| format!("{name} {it}"))?;
            has_threads |= engine.option("Threads").is_some_and(|count| count != "1");
            has_cpu_clock &= cpu_clock::used_by(engine.pid()).is_some();
            variants.push(engine.variant());
            if engine.variant() != variants[0] {
                let (first, game) = (&contenders[0].name, variants[0].name());
                return Err(format!("{first} plays {game}, but {name} does not"));
            }
        }
        let positions = bench_positions(variants[0]);
        // What several threads gain shows only on the wall clock.
        let by_cpu_time = has_cpu_clock && !has_threads;
        Ok(Self { positions, go: Go::default(), rounds: 1, options, by_cpu_time, has_threads })
    }

    /// Whether an engine would search the same nodes if it ran again.
    pub fn repeats(&self) -> bool {
        self.go.movetime.is_none() && !self.has_threads
    }

    fn legs(&self) -> usize {
        self.positions.len().min(LEGS)
    }

    /// How often [`Self::run`] calls `progress`.
    pub fn steps(&self) -> usize {
        self.rounds * self.legs()
    }

    /// The contenders take turns leg by leg, so that whatever slows the machine for a moment slows
    /// them all alike.
    pub fn run(
        &self,
        contenders: &[Contender],
        mut progress: impl FnMut(usize),
    ) -> Result<Vec<Timing>, String> {
        let zeros = vec![0.0; self.legs()];
        let empty = Timing { nodes: zeros.clone(), seconds: zeros, signature: Fingerprint::EMPTY };
        let mut timings = vec![empty; contenders.len()];
        for step in 0..self.steps() {
            for at in (0..contenders.len()).map(|turn| (turn + step) % contenders.len()) {
                let (contender, timing) = (&contenders[at], &mut timings[at]);
                self.run_leg(contender, step % self.legs(), timing)
                    .map_err(|error| format!("{} {error}", contender.name))?;
                if timing.nodes() == 0 {
                    return Err(format!("{} reports no node counts", contender.name));
                }
            }
            progress(step + 1);
        }
        Ok(timings)
    }

    fn run_leg(&self, who: &Contender, leg: usize, timing: &mut Timing) -> Result<(), EngineError> {
        let mut engine = Engine::start_to_measure(&who.binary, &self.options, &self.positions)?;
        let (pid, start) = (engine.pid(), Instant::now());
        let clock = || {
            let used = if self.by_cpu_time { cpu_clock::used_by(pid) } else { None };
            used.unwrap_or_else(|| start.elapsed())
        };
        for position in self.positions.iter().skip(leg).step_by(self.legs()) {
            engine.new_game()?;
            let before = clock();
            // An engine may search on after its last count, and that time has no nodes to show.
            let (mut count, mut counted) = (None, before);
            let timeout = TIMEOUT + self.go.movetime.unwrap_or_default();
            let reply = engine.search(&Game::new(*position), &self.go, timeout, |info| {
                if info.nodes > count {
                    (count, counted) = (info.nodes, clock());
                }
            })?;
            timing.nodes[leg] += reply.nodes.unwrap_or(0) as f64;
            timing.seconds[leg] += counted.saturating_sub(before).as_secs_f64();
            let outcome = (reply.nodes, reply.depth, reply.best, reply.score);
            timing.signature = timing.signature.with(format!("{outcome:?}"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speed_is_nodes_over_time_whatever_the_tree() {
        let timing = |nodes: [f64; 3], seconds: [f64; 3]| Timing {
            nodes: nodes.into(),
            seconds: seconds.into(),
            signature: Fingerprint::EMPTY,
        };
        let base = timing([100.0, 200.0, 300.0], [1.0, 2.0, 3.0]);
        let twice = timing([800.0, 200.0, 400.0], [4.0, 1.0, 2.0]).speed_over(&base);
        assert!(twice.values().iter().all(|ratio| (ratio - 2.0).abs() < 1e-9), "{twice:?}");
        assert!(timing([100.0, 200.0, 300.0], [1.2, 1.7, 3.2]).speed_over(&base).is_noise());
    }
}
