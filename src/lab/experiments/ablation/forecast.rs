//! About how long an ablation will take.

use std::time::Duration;

use super::Ablation;
use super::sampler::NODE_BUDGET;
use crate::lab::experiments::against_base::PLIES_PER_GAME;
use crate::lab::games::referee::{Limits, Timer};
use crate::lab::games::speedtest::{BATCH, Timing};
use crate::lab::output::note;
use crate::lab::output::text::{count, duration};

// Seconds of one processor, as on an AMD EPYC.
const LIBRARY_SECONDS: f64 = 18.0;
const ENGINE_SECONDS: f64 = 5.5;
/// The time to start the engines of a pass, and to clear them between positions.
const SETUP_SECONDS: f64 = 0.3;
const NODES_A_SECOND: f64 = 4e6;
/// The mean variant's nodes over the base's: most changes do harm.
const GROWTH: f64 = 1.4;

impl Ablation {
    /// Says how long the run will take if it must compile so many `engines`, and returns that in
    /// seconds. Once the base has run, `measured` holds its timing and the passes that are owed.
    pub fn forecast(&self, engines: usize, measured: Option<(&Timing, usize)>, jobs: usize) -> f64 {
        let (nodes, speed, passes) = match measured {
            Some((base, owed)) => (base.total_nodes() as f64, base.nodes_per_second(), owed),
            None => (self.guess_nodes(), NODES_A_SECOND, self.variants.len() * self.rounds),
        };
        let processors = std::thread::available_parallelism().map_or(1, usize::from);
        let library = if engines > self.variants.len() { LIBRARY_SECONDS } else { 0.0 };
        let compiling = library + engines.div_ceil(processors) as f64 * ENGINE_SECONDS;
        let pass = |growth: f64| SETUP_SECONDS + growth * nodes / speed;
        let jobs = jobs.min(processors);
        let turns = passes.div_ceil(jobs);
        let searching = turns as f64 * pass(GROWTH) + turns.div_ceil(BATCH) as f64 * pass(1.0);
        let mut stages = vec![("compiling".into(), compiling), ("searches".into(), searching)];
        stages.extend(self.matches.as_ref().map(|matches| {
            let games = self.total_games();
            let seconds = games as f64 * PLIES_PER_GAME * move_seconds(matches.limits, speed);
            (format!("{games} games, if none is played yet,"), seconds / jobs as f64)
        }));
        stages.retain(|&(_, seconds)| seconds > 0.0);

        let total = stages.iter().fold(0.0, |total, (_, seconds)| total + seconds);
        let words = |seconds: f64| duration(Duration::from_secs(seconds.ceil() as u64));
        let parts = stages.iter().map(|(name, seconds)| format!("{name} {}", words(*seconds)));
        let time = match Vec::from_iter(parts).join(", ").as_str() {
            "" => "all is measured already".to_owned(),
            parts => format!("about {} ({parts})", words(total)),
        };
        let variants = count(self.variants.len() as u64, "variant");
        note!("{variants} of {}: {time}", self.base.settings.name());
        total
    }

    /// The nodes of a pass of a base that has not run.
    fn guess_nodes(&self) -> f64 {
        let Some(depth) = self.depth else { return 0.75 * NODE_BUDGET as f64 };
        let values = self.base.settings.values();
        let (first_ply, branching) =
            match (values.late_move_reductions.enabled, values.null_move.enabled) {
                (true, _) => (200.0, 1.75f64),
                (false, true) => (250.0, 3.2),
                (false, false) => (200.0, 4.5),
            };
        first_ply * branching.powi(depth as i32 - 1) * self.workload.positions.len() as f64
    }
}

fn move_seconds(limits: Limits, speed: f64) -> f64 {
    let first_move = Timer::new(limits).go(&[limits; 2].map(Timer::new));
    let moves = first_move.moves_to_go.map_or(f64::MAX, f64::from).min(PLIES_PER_GAME / 2.0);
    let on_clock = first_move.clocks[0]
        .map(|clock| clock.remaining.as_secs_f64() / moves + clock.increment.as_secs_f64());
    let by_nodes = limits.nodes.map(|nodes| nodes as f64 / speed);
    let limits = [on_clock, limits.movetime.map(|time| time.as_secs_f64()), by_nodes];
    limits.into_iter().flatten().reduce(f64::min).unwrap_or(0.0)
}
