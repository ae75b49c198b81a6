//! Suite results as tables and as JSON.

use darkswitch::chess::Move;
use darkswitch::chess::notation::san;

use super::differences::Difference;
use super::summary::Iteration;
use super::{Attempt, Entry, Problem, Summary};
use crate::lab::output::Json;
use crate::lab::output::Table;

/// The text report names this many positions of each kind; JSON has them all.
const MAX_LISTED: usize = 20;

/// Leading cells, then one for each player.
fn row(leading: &[&str], entries: &[Entry], cell: impl Fn(&Entry) -> String) -> Vec<String> {
    leading.iter().map(ToString::to_string).chain(entries.iter().map(cell)).collect()
}

fn decimal(value: Option<f64>, places: usize) -> String {
    value.map_or("-".to_string(), |value| format!("{value:.places$}"))
}

fn percent(rate: Option<f64>) -> String {
    rate.map_or("-".to_string(), |rate| format!("{:.1}%", 100.0 * rate))
}

/// The players side by side.
pub fn totals(entries: &[Entry]) -> Table {
    let first = &entries[0].summary;
    let (answered, graded, mates) =
        (first.answered > 0, first.most_points > 0, first.mates.known > 0);
    type Cell<'a> = &'a dyn Fn(&Summary) -> String;
    let more_nodes =
        |s: &Summary| format!("{:+.2}%", 100.0 * (s.nodes as f64 / first.nodes as f64 - 1.0));
    let measures: [(bool, &str, Cell); 12] = [
        (answered, "Solved", &|s| format!("{}/{}", s.solved, s.answered)),
        (graded, "Points", &|s| format!("{}/{}", s.points, s.most_points)),
        (mates, "Mates found", &|s| format!("{}/{}", s.mates.found, s.mates.known)),
        (mates, "Fastest mates found", &|s| format!("{}/{}", s.mates.fastest, s.mates.known)),
        (mates, "Doubtful mates", &|s| s.mates.doubtful.to_string()),
        (answered, "Mean ms to solution", &|s| {
            decimal(s.mean_seconds_to_solution().map(|seconds| 1000.0 * seconds), 1)
        }),
        (answered, "Mean nodes to solution", &|s| decimal(s.mean_nodes_to_solution(), 0)),
        (true, "Nodes", &|s| s.nodes.to_string()),
        (entries.len() > 1 && first.nodes > 0, "Nodes against the first", &more_nodes),
        (true, "Seconds", &|s| decimal(Some(s.time.as_secs_f64()), 2)),
        (true, "Nodes a second", &|s| decimal(s.nodes_per_second(), 0)),
        (true, "Branching factor", &|s| decimal(s.branching_factor(), 2)),
    ];
    let shown = measures.iter().filter(|(shown, ..)| *shown);
    Table::new(row(&[""], entries, |entry| entry.name.clone()))
        .with_rows(shown.map(|(_, name, cell)| row(&[name], entries, |entry| cell(&entry.summary))))
}

/// How one player's trees and best moves changed from depth to depth, if any went past the first.
pub fn by_depth(Entry { summary, .. }: &Entry) -> Option<Table> {
    // Solved endings run to the greatest depth in no time, and would fill the screen.
    let typical = summary.by_depth.iter().filter(|(_, at)| at.positions * 4 >= summary.positions);
    let mut rows = typical.peekable();
    rows.peek()?;
    let row = |(depth, at): (&u32, &Iteration)| {
        let counts = [depth.to_string(), at.positions.to_string(), at.growth.after.to_string()];
        let rates = [at.best_change_rate(), at.fresh_best_rate()].map(percent);
        counts.into_iter().chain([decimal(at.growth.factor(), 2)]).chain(rates)
    };
    let header = ["Depth", "Positions", "Nodes", "Growth", "Best change", "Fresh best"];
    Some(Table::new(header).text_columns([]).with_rows(rows.map(row)))
}

fn played(problem: &Problem, attempt: &Attempt) -> String {
    attempt.reply.best.map_or("-".to_string(), |mv| san(&problem.position, mv))
}

fn with_score(problem: &Problem, attempt: &Attempt) -> String {
    let score = attempt.reply.score.map(|score| format!(" ({score})"));
    played(problem, attempt) + &score.unwrap_or_default()
}

/// The move, and the depth at which a right one was found.
fn answer(problem: &Problem, attempt: &Attempt) -> String {
    match attempt.solution {
        Some(step) => format!("{} (depth {})", played(problem, attempt), step.depth),
        None if problem.has_answer() => format!("{} (no)", played(problem, attempt)),
        None => with_score(problem, attempt),
    }
}

/// Every position, with each player's answer.
pub fn positions(problems: &[Problem], entries: &[Entry]) -> Table {
    let line = |(index, problem): (usize, &Problem)| {
        row(&[&problem.id, &wanted(problem)], entries, |it| answer(problem, &it.attempts[index]))
    };
    Table::new(row(&["Position", "Wanted"], entries, |entry| entry.name.clone()))
        .text_columns(0..2 + entries.len())
        .with_rows(problems.iter().enumerate().map(line))
}

pub fn differences(differences: &[Difference], entries: &[Entry]) -> Table {
    let line = |Difference { problem, attempts, .. }: &Difference| {
        [problem.id.clone()].into_iter().chain(attempts.map(|it| with_score(problem, it)))
    };
    Table::new(row(&["Position"], entries, |entry| entry.name.clone()))
        .text_columns(0..3)
        .with_rows(differences.iter().map(line))
}

fn wanted(problem: &Problem) -> String {
    let best = problem.best.iter().map(|&mv| san(&problem.position, mv));
    let avoid = problem.avoid.iter().map(|&mv| format!("not {}", san(&problem.position, mv)));
    best.chain(avoid)
        .chain(problem.mate.map(|moves| format!("mate {moves}")))
        .collect::<Vec<_>>()
        .join(", ")
}

/// A sentence for one player's unsolved positions, and one for each doubtful mate and failure.
pub fn remarks(problems: &[Problem], entry: &Entry) -> Vec<String> {
    let (mut unsolved, mut doubts, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    let name = &entry.name;
    for (problem @ Problem { id, .. }, attempt) in problems.iter().zip(&entry.attempts) {
        unsolved.extend((problem.has_answer() && !attempt.is_solved()).then(|| id.clone()));
        doubts.extend(attempt.doubts.iter().map(|doubt| format!("On {id}, {name} {doubt}.")));
        failures
            .extend(attempt.failure.iter().map(|failure| format!("On {id}, {name} {failure}.")));
    }
    let [unsolved, doubts, failures] = [unsolved, doubts, failures].map(|mut items| {
        let more = items.drain(items.len().min(MAX_LISTED)..).count();
        items.extend((more > 0).then(|| format!("and {more} more")));
        items
    });
    let unsolved =
        (!unsolved.is_empty()).then(|| format!("{name} did not solve {}.", unsolved.join(", ")));
    unsolved.into_iter().chain(doubts).chain(failures).collect()
}

/// Adds a player's results to the object that identifies it.
pub fn json(player: Json, problems: &[Problem], entry: &Entry) -> Json {
    let summary = &entry.summary;
    let mates = Json::object()
        .with("known", summary.mates.known)
        .with("found", summary.mates.found)
        .with("fastest", summary.mates.fastest)
        .with("doubtful", summary.mates.doubtful);
    player
        .with("solved", summary.solved)
        .with("failures", summary.failures)
        .with("points", summary.points)
        .with("max_points", summary.most_points)
        .with("mates", mates)
        .with("nodes", summary.nodes)
        .with("seconds", summary.time.as_secs_f64())
        .with("mean_nodes_to_solution", summary.mean_nodes_to_solution())
        .with("mean_seconds_to_solution", summary.mean_seconds_to_solution())
        .with("branching_factor", summary.branching_factor())
        .with("by_depth", Json::array(summary.by_depth.iter().map(iteration_json)))
        .with("results", Json::array(problems.iter().zip(&entry.attempts).map(attempt_json)))
}

fn iteration_json((&depth, at): (&u32, &Iteration)) -> Json {
    Json::object()
        .with("depth", depth)
        .with("positions", at.positions)
        .with("nodes", at.growth.after)
        .with("growth", at.growth.factor())
        .with("best_changes", at.best_changes)
        .with("fresh_bests", at.fresh_bests)
}

fn attempt_json((problem, attempt): (&Problem, &Attempt)) -> Json {
    let reply = &attempt.reply;
    let name = |mv: Move| san(&problem.position, mv);
    let solution = attempt.solution.map(|step| {
        Json::object()
            .with("depth", step.depth)
            .with("nodes", step.nodes)
            .with("seconds", step.time.as_secs_f64())
    });
    Json::object()
        .with("id", &problem.id)
        .with("solved", problem.has_answer().then(|| attempt.is_solved()))
        .with("move", reply.best.map(name))
        .with("cp", reply.score.filter(|score| !score.is_mate()).map(|score| score.0))
        .with("mate", reply.score.and_then(|score| score.mate_moves()))
        .with("points", reply.best.map_or(0, |mv| problem.points_for(mv)))
        .with("depth", reply.depth)
        .with("nodes", reply.nodes)
        .with("seconds", reply.elapsed.as_secs_f64())
        .with("solution", solution)
        .with("doubts", Json::array(attempt.doubts.iter().map(|doubt| doubt.name())))
        .with("failure", attempt.failure.as_ref())
}
