//! About how long an ablation will take.

use std::time::Duration;

use super::Ablation;
use super::sampler::NODE_BUDGET;
use crate::lab::games::referee::PLIES_PER_GAME;
use crate::lab::games::speedtest::{BATCH, Timing};
use crate::lab::games::subject::{NODES_A_SECOND, PlayerVariant};
use crate::lab::output::note;
use crate::lab::output::text::{count, duration};

// Seconds of one processor, as on an AMD EPYC.
const LIBRARY_SECONDS: f64 = 18.0;
const ENGINE_SECONDS: f64 = 5.5;
/// The time to start the engines of a pass, and to clear them between positions.
const SETUP_SECONDS: f64 = 0.3;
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
        if let Some(matches) = &self.matches {
            let plays =
                |variant: &&PlayerVariant| variant.reach.why_equal(&matches.limits).is_none();
            let games = self.variants.iter().filter(plays).count() as u64 * matches.games;
            let by_nodes = matches.limits.nodes.map(|nodes| nodes as f64 / speed);
            let each_move =
                by_nodes.into_iter().chain(matches.limits.seconds_per_move()).reduce(f64::min);
            let seconds = games as f64 * PLIES_PER_GAME * each_move.unwrap_or(0.0);
            stages.push((format!("{games} games, if none is played yet,"), seconds / jobs as f64));
        }
        stages.retain(|&(_, seconds)| seconds > 0.0);

        let total = stages.iter().fold(0.0, |total, (_, seconds)| total + seconds);
        let words = |seconds: f64| duration(Duration::from_secs(seconds.ceil() as u64));
        let parts = stages.iter().map(|(name, seconds)| format!("{name} {}", words(*seconds)));
        let time = match Vec::from_iter(parts).join(", ").as_str() {
            "" => "all is measured already".to_owned(),
            parts => format!("about {} ({parts})", words(total)),
        };
        let variants = count(self.variants.len() as u64, "variant");
        note!("{variants} of {}: {time}", self.subject.name());
        total
    }

    /// The nodes of a pass of a base that has not run.
    fn guess_nodes(&self) -> f64 {
        let Some(depth) = self.depth else { return 0.75 * NODE_BUDGET as f64 };
        self.subject.guess_nodes(depth) * self.workload.positions.len() as f64
    }
}
