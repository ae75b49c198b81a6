//! One engine's search of one problem, and the judging of it.

use std::fmt;
use std::time::Duration;

use darkswitch::chess::{Ending, Game, Move, Score};

use super::Problem;
use crate::lab::games::process::{Go, Info, Reply};

/// Where the search stood at one of its reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub depth: u32,
    pub mv: Move,
    /// Since the search began, as is `time`.
    pub nodes: u64,
    pub time: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct Attempt {
    pub reply: Reply,
    /// The report from which the engine kept to a right answer; `None` if it ended on a wrong one.
    pub solution: Option<Step>,
    /// The last report of each finished iteration.
    pub iterations: Vec<Step>,
    pub doubts: Vec<Doubt>,
    /// Why there is no reply.
    pub failure: Option<String>,
}

impl Attempt {
    pub fn is_solved(&self) -> bool {
        self.solution.is_some()
    }
}

/// Something wrong or surprising about the mate that an engine claims at the end of its search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Either a record or a bug; the line alone cannot tell, as the defence may be wrong.
    Shorter {
        claimed: i32,
        known: i32,
    },
    WrongSide {
        claimed: i32,
        known: i32,
    },
    BadLine {
        claimed: i32,
    },
}

impl Doubt {
    pub fn name(self) -> &'static str {
        match self {
            Doubt::Shorter { .. } => "shorter-mate",
            Doubt::WrongSide { .. } => "wrong-side-mate",
            Doubt::BadLine { .. } => "bad-mate-pv",
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Doubt::Shorter { claimed, known } => {
                write!(f, "claims mate {claimed}, shorter than the known mate {known}")
            }
            Doubt::WrongSide { claimed, known } => {
                write!(f, "claims mate {claimed}, but mate {known} is known")
            }
            Doubt::BadLine { claimed } => {
                write!(f, "claims mate {claimed}, but its PV is not that mate")
            }
        }
    }
}

/// Follows the reports on the best line of a search.
pub struct Observer<'a> {
    problem: &'a Problem,
    attempt: Attempt,
    /// The last exact score, and its line.
    claim: Option<(Score, String)>,
}

impl Observer<'_> {
    pub fn new(problem: &Problem) -> Observer<'_> {
        Observer { problem, attempt: Attempt::default(), claim: None }
    }

    pub fn note(&mut self, time: Duration, info: &Info) {
        let first_move = info
            .pv
            .split_whitespace()
            .next()
            .and_then(|text| self.problem.position.parse_uci(text));
        let (Some(depth), Some(mv)) = (info.depth, first_move) else { return };
        let iterations = &mut self.attempt.iterations;
        let nodes = info.nodes.or(iterations.last().map(|step| step.nodes)).unwrap_or(0);
        let step = Step { depth, mv, nodes, time };
        iterations.retain(|earlier| earlier.depth < depth);
        iterations.push(step);
        if let Some(score) = info.score.filter(|_| info.exact) {
            self.claim = Some((score, info.pv.to_string()));
        }
        self.judge(step, self.claim.as_ref().map(|&(score, _)| score));
    }

    fn judge(&mut self, step: Step, score: Option<Score>) {
        let solution = self.attempt.solution.or(Some(step));
        self.attempt.solution = solution.filter(|_| self.problem.is_solved_by(step.mv, score));
    }

    pub fn conclude(mut self, reply: &Reply, go: &Go) -> Attempt {
        if let Some(mv) = reply.best {
            let (depth, nodes) = (reply.depth.unwrap_or(0), reply.nodes.unwrap_or(0));
            self.judge(Step { depth, mv, nodes, time: reply.elapsed }, reply.score);
        }
        // The last report of a search cut short mixes two iterations.
        let out_of_nodes = go.nodes.is_some() && reply.nodes >= go.nodes;
        self.attempt.iterations.pop_if(|last| out_of_nodes || Some(last.depth) != go.depth);
        Attempt { reply: *reply, doubts: self.doubts(), ..self.attempt }
    }

    fn doubts(&self) -> Vec<Doubt> {
        let Some((score, line)) = &self.claim else { return Vec::new() };
        let Some(claimed) = score.mate_moves() else { return Vec::new() };
        let against_known = self.problem.mate.and_then(|known| {
            if claimed.signum() != known.signum() {
                return Some(Doubt::WrongSide { claimed, known });
            }
            (claimed.abs() < known.abs()).then_some(Doubt::Shorter { claimed, known })
        });
        let bad_line =
            (self.plies_to_mate(line) != score.mate_plies()).then_some(Doubt::BadLine { claimed });
        against_known.into_iter().chain(bad_line).collect()
    }

    /// The length of a line, if it is legal and ends in checkmate.
    fn plies_to_mate(&self, line: &str) -> Option<i32> {
        let mut game = Game::new(self.problem.position);
        for text in line.split_whitespace() {
            game.push(game.position().parse_uci(text)?);
        }
        matches!(game.ending()?, Ending::Checkmate { .. }).then_some(game.moves().len() as i32)
    }
}
