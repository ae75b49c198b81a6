//! The searches that every variant is put through.

use std::path::Path;
use std::time::Duration;

use darkswitch::chess::{Game, Position, Variant};
use darkswitch::personality::{Fingerprint, RulesKind, Settings};
use darkswitch::uci::bench_positions;

use super::cpu_clock;
use crate::lab::experiments::suite::Problem;
use crate::lab::games::process::{Engine, EngineError, Go};

/// The positions are dealt into at most this many legs. Each leg has a process of its own, so that
/// luck in where its memory lies shows as scatter between legs, and not as a difference in speed.
const MAX_LEGS: usize = 17;
/// Every search is limited by depth or nodes, so only an engine that hangs meets this.
const TIMEOUT: Duration = Duration::from_secs(24 * 3600);

pub struct Workload {
    /// `bench`, or the suite's file.
    pub name: String,
    pub positions: Vec<Position>,
    /// One for each position, or none.
    pub problems: Vec<Problem>,
    pub depth: u32,
}

/// One engine's search of the positions, as far as its nodes lasted.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// Of each leg, as are `seconds`.
    pub nodes: Vec<u64>,
    pub seconds: Vec<f64>,
    /// Covers the nodes, move and score of each position.
    pub signature: Fingerprint,
    pub solved: usize,
    pub capped: bool,
}

impl Pass {
    pub const EMPTY: Self = Self {
        nodes: Vec::new(),
        seconds: Vec::new(),
        signature: Fingerprint::EMPTY,
        solved: 0,
        capped: false,
    };

    pub fn total_nodes(&self) -> u64 {
        self.nodes.iter().sum()
    }

    pub fn total_seconds(&self) -> f64 {
        self.seconds.iter().sum()
    }

    pub fn speed(&self) -> f64 {
        self.total_nodes() as f64 / self.total_seconds()
    }
}

fn game_of(settings: &Settings) -> Variant {
    match settings.values().search.rules {
        RulesKind::Chess => Variant::Chess,
        RulesKind::LosAlamos => Variant::LosAlamos,
    }
}

impl Workload {
    pub fn bench(base: &Settings) -> Self {
        let positions = bench_positions(game_of(base));
        Self { name: "bench".into(), positions, problems: Vec::new(), depth: 1 }
    }

    pub fn suite(base: &Settings, path: &Path, problems: Vec<Problem>) -> Result<Self, String> {
        let (name, game) = (path.display(), game_of(base));
        if let Some(Problem { id, .. }) = problems.iter().find(|it| it.position.variant() != game) {
            return Err(format!("{name}: {id} is no position of {}", game.name()));
        } else if problems.len() < 2 {
            return Err(format!("{name}: an interval needs at least two positions"));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let positions = problems.iter().map(|problem| problem.position).collect();
        Ok(Self { name: name.replace(char::is_control, " "), positions, problems, depth: 1 })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let positions = self.positions.iter().map(Position::fen);
        let answer = |it: &Problem| format!("{:?}", (&it.best, &it.avoid, it.mate));
        let start = Fingerprint::EMPTY.with(self.depth.to_le_bytes()).with([self.legs() as u8]);
        positions.chain(self.problems.iter().map(answer)).fold(start, Fingerprint::with)
    }

    fn legs(&self) -> usize {
        self.positions.len().min(MAX_LEGS)
    }

    /// A pass for each binary. They take turns leg by leg, so that whatever slows the machine for
    /// a moment slows them all alike. Each stops once it has searched `cap` nodes.
    pub fn search(&self, binaries: &[&Path], cap: Option<u64>) -> Result<Vec<Pass>, String> {
        let mut passes = vec![Pass::EMPTY; binaries.len()];
        for leg in 0..self.legs() {
            for at in (0..binaries.len()).map(|turn| (turn + leg) % binaries.len()) {
                if !passes[at].capped {
                    self.run_leg(binaries[at], &mut passes[at], cap)
                        .map_err(|error| format!("{} {error}", binaries[at].display()))?;
                }
            }
        }
        Ok(passes)
    }

    /// Adds the next leg to `pass`.
    fn run_leg(&self, binary: &Path, pass: &mut Pass, cap: Option<u64>) -> Result<(), EngineError> {
        let mut engine = Engine::start_to_measure(binary, &[], &self.positions)?;
        let (leg, mut nodes, mut seconds) = (pass.nodes.len(), 0, 0.0);
        for index in (leg..self.positions.len()).step_by(self.legs()) {
            let nodes_left = cap.map(|cap| cap - pass.total_nodes() - nodes);
            let go = Go { depth: Some(self.depth), nodes: nodes_left, ..Go::default() };
            engine.new_game()?;
            let before = cpu_clock::used_by(engine.pid());
            let reply = engine.search(&Game::new(self.positions[index]), &go, TIMEOUT, |_| {})?;
            let used = cpu_clock::used_by(engine.pid()).zip(before).map(|(now, then)| now - then);
            let searched = reply.nodes.unwrap_or(0);
            nodes += searched;
            seconds += used.unwrap_or(reply.elapsed).as_secs_f64();

            let outcome = (searched, reply.best.map(|mv| mv.bits()), reply.score.map(|it| it.0));
            pass.signature = pass.signature.with(format!("{outcome:?}"));
            let answer = self.problems.get(index).zip(reply.best);
            pass.solved +=
                usize::from(answer.is_some_and(|(it, mv)| it.is_solved_by(mv, reply.score)));
            pass.capped = nodes_left.is_some_and(|left| searched >= left);
            if pass.capped {
                break;
            }
        }
        pass.nodes.push(nodes);
        pass.seconds.push(seconds);
        Ok(())
    }
}
