//! The positions on which two players disagree most.

use darkswitch::chess::Score;

use super::{Attempt, Entry, Problem};
use crate::lab::games::process::Go;
use crate::lab::output::text::shell_line;

/// What another move adds to the gap between two expected scores.
const OTHER_MOVE: f64 = 0.05;

pub struct Difference<'a> {
    pub problem: &'a Problem,
    pub attempts: [&'a Attempt; 2],
    /// From 0 to a little over 1.
    pub gap: f64,
}

/// From 0 to 1, so that a pawn matters more in a level position than in a won one.
fn expected(score: Score) -> f64 {
    1.0 / (1.0 + 10f64.powf(-f64::from(score.0.clamp(-2000, 2000)) / 400.0))
}

/// Up to `count` of them, the greatest first.
pub fn greatest<'a>(
    problems: &'a [Problem],
    entries: &'a [Entry; 2],
    count: usize,
) -> Vec<Difference<'a>> {
    let compare = |(index, problem)| {
        let attempts: [&Attempt; 2] = entries.each_ref().map(|entry| &entry.attempts[index]);
        let [one, other] = attempts.map(|attempt| attempt.reply);
        let by_move = if one.best? == other.best? { 0.0 } else { OTHER_MOVE };
        let by_score = one.score.zip(other.score).map(|(a, b)| (expected(a) - expected(b)).abs());
        let gap = by_move + by_score.unwrap_or(0.0);
        (gap > 0.0).then_some(Difference { problem, attempts, gap })
    };
    let mut differences: Vec<_> = problems.iter().enumerate().filter_map(compare).collect();
    differences.sort_by(|left, right| right.gap.total_cmp(&left.gap));
    differences.truncate(count);
    differences
}

impl Difference<'_> {
    /// The command that explains both searches, for `players` as the user wrote them. A search by
    /// time does not repeat, so it gives way to the depth that both players reached.
    pub fn command(&self, players: &[String], go: &Go) -> String {
        let reached = self.attempts.iter().filter_map(|attempt| attempt.reply.depth).min();
        let depth =
            if go.movetime.is_some() { Some(reached.unwrap_or(1).max(1)) } else { go.depth };
        let place = ["--fen".to_owned(), self.problem.position.fen().to_string()];
        let mut command = shell_line(&[&["explain".to_owned()], players, &place].concat());
        command.extend(depth.map(|depth| format!(" --depth {depth}")));
        command.extend(go.nodes.map(|nodes| format!(" --nodes {nodes}")));
        command
    }
}
