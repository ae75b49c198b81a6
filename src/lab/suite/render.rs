//! Suite results as text and as JSON.

use darkswitch::chess::Move;
use darkswitch::chess::notation::san;

use super::summary::Iteration;
use super::{Attempt, Problem, Summary};
use crate::lab::json::Json;

/// The text report names this many positions of each kind; JSON has them all.
const MAX_LISTED: usize = 20;

/// One player's results.
pub struct Entry {
    pub name: String,
    pub attempts: Vec<Attempt>,
    pub summary: Summary,
}

/// Lines up cells: the first `left` columns to the left, the others to the right.
pub fn table(rows: &[Vec<String>], left: usize) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let pad = |(column, cell): (usize, &String)| {
        let gap = " ".repeat(widths[column] - cell.chars().count());
        if column < left { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
    };
    let line = |row: &Vec<String>| {
        row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end().to_string()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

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
pub fn totals(entries: &[Entry]) -> String {
    let (graded, mates) = (entries[0].summary.most_points > 0, entries[0].summary.mates.known > 0);
    type Cell = fn(&Summary) -> String;
    let measures: [(bool, &str, Cell); 11] = [
        (true, "Solved", |s| format!("{}/{}", s.solved, s.positions)),
        (graded, "Points", |s| format!("{}/{}", s.points, s.most_points)),
        (mates, "Mates found", |s| format!("{}/{}", s.mates.found, s.mates.known)),
        (mates, "Fastest mates found", |s| format!("{}/{}", s.mates.fastest, s.mates.known)),
        (mates, "Doubtful mates", |s| s.mates.doubtful.to_string()),
        (true, "Mean ms to solution", |s| {
            decimal(s.mean_seconds_to_solution().map(|seconds| 1000.0 * seconds), 1)
        }),
        (true, "Mean nodes to solution", |s| decimal(s.mean_nodes_to_solution(), 0)),
        (true, "Nodes", |s| s.nodes.to_string()),
        (true, "Seconds", |s| decimal(Some(s.time.as_secs_f64()), 2)),
        (true, "Nodes a second", |s| decimal(s.nodes_per_second(), 0)),
        (true, "Branching factor", |s| decimal(s.branching_factor(), 2)),
    ];
    let mut rows = vec![row(&[""], entries, |entry| entry.name.clone())];
    let shown = measures.iter().filter(|(shown, ..)| *shown);
    rows.extend(shown.map(|(_, name, cell)| row(&[name], entries, |entry| cell(&entry.summary))));
    table(&rows, 1)
}

/// How one player's trees and best moves changed from depth to depth, if any went past the first.
pub fn by_depth(entry: &Entry) -> Option<String> {
    let mut rows = vec![
        ["Depth", "Positions", "Nodes", "Growth", "Best change", "Fresh best"]
            .map(String::from)
            .to_vec(),
    ];
    // Solved endings run to the greatest depth in no time, and would fill the screen.
    let typical =
        entry.summary.by_depth.iter().filter(|(_, at)| at.positions * 4 >= entry.summary.positions);
    rows.extend(typical.map(|(depth, at)| {
        let counts = [depth.to_string(), at.positions.to_string(), at.growth.after.to_string()];
        [
            counts,
            [
                decimal(at.growth.factor(), 2),
                percent(at.best_change_rate()),
                percent(at.fresh_best_rate()),
            ],
        ]
        .concat()
    }));
    (rows.len() > 1).then(|| format!("{} by depth\n{}", entry.name, table(&rows, 0)))
}

/// Every position, with each player's move and the depth at which it found a right one.
pub fn positions(problems: &[Problem], entries: &[Entry]) -> String {
    let mut rows = vec![row(&["Position", "Wanted"], entries, |entry| entry.name.clone())];
    for (index, problem) in problems.iter().enumerate() {
        rows.push(row(&[&problem.id, &wanted(problem)], entries, |entry| {
            let attempt = &entry.attempts[index];
            let played =
                attempt.reply.best.map_or("-".to_string(), |mv| san(&problem.position, mv));
            attempt
                .solution
                .map_or(format!("{played} (no)"), |step| format!("{played} (depth {})", step.depth))
        }));
    }
    table(&rows, usize::MAX)
}

fn wanted(problem: &Problem) -> String {
    let best = problem.best.iter().map(|&mv| san(&problem.position, mv));
    let avoid = problem.avoid.iter().map(|&mv| format!("not {}", san(&problem.position, mv)));
    best.chain(avoid)
        .chain(problem.mate.map(|moves| format!("mate {moves}")))
        .collect::<Vec<_>>()
        .join(", ")
}

/// One player's unsolved positions, doubtful mates and failures, if it has any.
pub fn remarks(problems: &[Problem], entry: &Entry) -> Option<String> {
    let (mut unsolved, mut doubts, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (Problem { id, .. }, attempt) in problems.iter().zip(&entry.attempts) {
        unsolved.extend((!attempt.is_solved()).then(|| id.clone()));
        doubts.extend(attempt.doubts.iter().map(|doubt| format!("{id}: {doubt}")));
        failures.extend(attempt.failure.iter().map(|failure| format!("{id}: {failure}")));
    }
    let lists = [
        ("did not solve", unsolved, ", "),
        ("has doubtful mates", doubts, "\n  "),
        ("failed on", failures, "\n  "),
    ];
    let sections = lists.into_iter().filter(|(_, items, _)| !items.is_empty()).map(
        |(what, mut items, separator)| {
            if items.len() > MAX_LISTED {
                let more = items.split_off(MAX_LISTED).len();
                items.push(format!("and {more} more"));
            }
            format!("{} {what}:\n  {}", entry.name, items.join(separator))
        },
    );
    sections.reduce(|above, below| format!("{above}\n{below}"))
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
        .with("solved", attempt.is_solved())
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
