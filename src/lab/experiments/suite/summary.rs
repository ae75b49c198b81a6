//! The totals of one engine over a suite.

use std::collections::BTreeMap;
use std::time::Duration;

use super::attempt::Step;
use super::{Attempt, Problem};

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub positions: usize,
    /// The positions that have an answer.
    pub answered: usize,
    pub solved: usize,
    pub failures: usize,
    pub nodes: u64,
    pub time: Duration,
    /// Summed over the solved positions.
    nodes_to_solution: u64,
    time_to_solution: Duration,
    pub points: u64,
    pub most_points: u64,
    pub mates: Mates,
    /// The growth of the trees over their last two finished iterations.
    last_two_plies: Growth,
    pub by_depth: BTreeMap<u32, Iteration>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mates {
    /// Problems with a known mate.
    pub known: usize,
    /// Those where the engine claims a mate for the right side, of any length.
    pub found: usize,
    pub fastest: usize,
    /// Attempts with any doubt about a claimed mate.
    pub doubtful: usize,
}

/// One depth, over the positions that finished it and the depth before.
#[derive(Clone, Copy, Debug, Default)]
pub struct Iteration {
    pub positions: usize,
    /// Positions whose best move differs from that of the iteration before.
    pub best_changes: usize,
    /// Those changes whose move was best in no earlier iteration.
    pub fresh_bests: usize,
    pub growth: Growth,
}

/// Node totals at two depths.
#[derive(Clone, Copy, Debug, Default)]
pub struct Growth {
    before: u64,
    pub after: u64,
}

impl Growth {
    fn add(&mut self, before: &Step, after: &Step) {
        self.before = self.before.saturating_add(before.nodes);
        self.after = self.after.saturating_add(after.nodes);
    }

    pub fn factor(self) -> Option<f64> {
        ratio(self.after as f64, self.before as f64)
    }
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

impl Iteration {
    pub fn best_change_rate(&self) -> Option<f64> {
        ratio(self.best_changes as f64, self.positions as f64)
    }

    pub fn fresh_best_rate(&self) -> Option<f64> {
        ratio(self.fresh_bests as f64, self.best_changes as f64)
    }
}

impl Summary {
    pub fn new(problems: &[Problem], attempts: &[Attempt]) -> Summary {
        let mut summary = Summary::default();
        for (problem, attempt) in problems.iter().zip(attempts) {
            summary.add_result(problem, attempt);
            summary.add_iterations(&attempt.iterations);
        }
        summary
    }

    fn add_result(&mut self, problem: &Problem, attempt: &Attempt) {
        let reply = &attempt.reply;
        self.positions += 1;
        self.answered += usize::from(problem.has_answer());
        self.failures += usize::from(attempt.failure.is_some());
        self.nodes = self.nodes.saturating_add(reply.nodes.unwrap_or(0));
        self.time += reply.elapsed;
        if let Some(solution) = attempt.solution {
            self.solved += 1;
            self.nodes_to_solution = self.nodes_to_solution.saturating_add(solution.nodes);
            self.time_to_solution += solution.time;
        }
        self.points += u64::from(reply.best.map_or(0, |mv| problem.points_for(mv)));
        self.most_points += u64::from(problem.most_points());
        self.mates.known += usize::from(problem.mate.is_some());
        self.mates.found += usize::from(problem.claimed_mate(reply.score).is_some());
        self.mates.fastest += usize::from(problem.is_fastest_mate(reply.score));
        self.mates.doubtful += usize::from(!attempt.doubts.is_empty());
    }

    fn add_iterations(&mut self, steps: &[Step]) {
        for (index, [before, step]) in steps.array_windows().enumerate() {
            if step.depth - before.depth == 1 {
                let iteration = self.by_depth.entry(step.depth).or_default();
                iteration.positions += 1;
                iteration.best_changes += usize::from(step.mv != before.mv);
                iteration.fresh_bests +=
                    usize::from(steps[..=index].iter().all(|earlier| earlier.mv != step.mv));
                iteration.growth.add(before, step);
            }
        }
        if let [.., before, _, last] = steps
            && last.depth - before.depth == 2
        {
            self.last_two_plies.add(before, last);
        }
    }

    /// Taken over two plies, because odd and even iterations grow differently.
    pub fn branching_factor(&self) -> Option<f64> {
        self.last_two_plies.factor().map(f64::sqrt)
    }

    pub fn nodes_per_second(&self) -> Option<f64> {
        ratio(self.nodes as f64, self.time.as_secs_f64())
    }

    pub fn mean_nodes_to_solution(&self) -> Option<f64> {
        ratio(self.nodes_to_solution as f64, self.solved as f64)
    }

    pub fn mean_seconds_to_solution(&self) -> Option<f64> {
        ratio(self.time_to_solution.as_secs_f64(), self.solved as f64)
    }
}
