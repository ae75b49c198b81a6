//! About how long an ablation will take.

use darkswitch::personality::Settings;

use super::timing::{HEAT, NODE_BUDGET};
use super::workload::{Pass, Workload};
use crate::lab::games::referee::{Limits, Timer};

// Seconds of one processor, as on an AMD EPYC.
const LIBRARY_SECONDS: f64 = 18.0;
const ENGINE_SECONDS: f64 = 5.5;
/// To start the engines of a pass, and clear them between positions.
const SETUP_SECONDS: f64 = 0.3;
const NODES_A_SECOND: f64 = 4e6;

/// The mean variant's nodes over the base's: most changes do harm.
const GROWTH: f64 = 1.4;
const MOVES_A_GAME: f64 = 60.0;

/// How much the base searches in a pass, and how fast.
#[derive(Clone, Copy)]
pub struct Pace {
    nodes: f64,
    speed: f64,
}

impl Pace {
    pub fn of(pass: &Pass) -> Self {
        Self { nodes: pass.total_nodes() as f64, speed: pass.speed() }
    }

    /// For a base that has not been run.
    pub fn guess(base: &Settings, workload: &Workload, depth: Option<u32>) -> Self {
        let values = base.values();
        let (first_ply, branching) =
            match (values.late_move_reductions.enabled, values.null_move.enabled) {
                (true, _) => (200.0, 1.75f64),
                (false, true) => (250.0, 3.2),
                (false, false) => (200.0, 4.5),
            };
        let to_depth = |depth: u32| first_ply * branching.powi(depth as i32 - 1);
        let nodes = depth.map(|depth| to_depth(depth) * workload.positions.len() as f64);
        Self { nodes: nodes.unwrap_or(0.75 * NODE_BUDGET as f64), speed: NODES_A_SECOND }
    }
}

pub struct Forecast {
    /// What is done, and its seconds.
    pub stages: Vec<(String, f64)>,
    pace: Pace,
    jobs: f64,
}

impl Forecast {
    pub fn new(
        engines: usize,
        needs_library: bool,
        pace: Pace,
        passes: usize,
        jobs: usize,
    ) -> Self {
        let processors = std::thread::available_parallelism().map_or(1, usize::from);
        let library = if needs_library { LIBRARY_SECONDS } else { 0.0 };
        let compiling = library + engines.div_ceil(processors) as f64 * ENGINE_SECONDS;
        let pass = |growth: f64| SETUP_SECONDS + growth * pace.nodes / pace.speed;
        let at_once = jobs.min(processors);
        let turns = passes.div_ceil(at_once);
        let searching = turns as f64 * pass(GROWTH) + turns.div_ceil(HEAT) as f64 * pass(1.0);
        let stages = vec![("compiling".into(), compiling), ("searches".into(), searching)];
        Self { stages, pace, jobs: at_once as f64 }
    }

    pub fn add_games(&mut self, games: u64, limits: &Limits) {
        let first_move = Timer::new(*limits).go(&[*limits; 2].map(Timer::new));
        let moves = first_move.moves_to_go.map_or(MOVES_A_GAME, f64::from).min(MOVES_A_GAME);
        let on_clock = first_move.clocks[0]
            .map(|clock| clock.remaining.as_secs_f64() / moves + clock.increment.as_secs_f64());
        let by_nodes = limits.nodes.map(|nodes| nodes as f64 / self.pace.speed);
        let limits = [on_clock, limits.movetime.map(|time| time.as_secs_f64()), by_nodes];
        let per_move = limits.into_iter().flatten().fold(f64::MAX, f64::min);
        let seconds = games as f64 * 2.0 * MOVES_A_GAME * per_move / self.jobs;
        self.stages.push((format!("{games} games, if none is played yet,"), seconds));
    }

    pub fn seconds(&self) -> f64 {
        self.stages.iter().map(|(_, seconds)| seconds).sum()
    }
}
