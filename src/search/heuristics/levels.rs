//! Playing at a chosen rating, with the errors that people make.
//!
//! A weaker player looks less far ahead, misjudges which of a few plausible moves is best, and now
//! and then moves at a glance. All of it is counted in nodes, so no machine or clock changes it.

use crate::chess::{Depth, Move, Rng, Score};
use crate::search::root_moves::{RootMove, RootMoves};
use crate::search::stats::remark;
use crate::search::worker::Worker;
use crate::search::{Config, SearchLimits};
use std::ops::RangeInclusive;

/// The moves that are weighed against each other.
const CANDIDATES: usize = 4;
/// In the first plies of a game there is at least this much doubt, so that openings vary.
const OPENING_PLIES: u16 = 8;
const OPENING_DOUBT: f64 = 40.0;

#[derive(Clone, Copy)]
struct Skill {
    /// No iteration starts after this many nodes.
    nodes: f64,
    /// Each move's score is misjudged by up to this many centipawns.
    doubt: f64,
    /// The share of moves that are played at a glance.
    haste: f64,
}

/// docs/results.md says how these ratings were measured.
const LADDER: [(i32, Skill); 9] = [
    (900, Skill { nodes: 10.0, doubt: 650.0, haste: 1.0 }),
    (1200, Skill { nodes: 20.0, doubt: 215.0, haste: 0.66 }),
    (1500, Skill { nodes: 200.0, doubt: 115.0, haste: 0.23 }),
    (1800, Skill { nodes: 580.0, doubt: 84.0, haste: 0.1 }),
    (2100, Skill { nodes: 1080.0, doubt: 64.0, haste: 0.043 }),
    (2400, Skill { nodes: 1880.0, doubt: 55.0, haste: 0.0 }),
    (2700, Skill { nodes: 3700.0, doubt: 38.0, haste: 0.0 }),
    (3000, Skill { nodes: 8500.0, doubt: 25.0, haste: 0.0 }),
    (3300, Skill { nodes: 20_000.0, doubt: 17.0, haste: 0.0 }),
];

pub const ELO_RANGE: RangeInclusive<i32> = LADDER[0].0..=LADDER[LADDER.len() - 1].0;

impl Skill {
    /// The skill between two rungs of the ladder, by arithmetic that all machines round alike.
    fn at(elo: i32) -> Self {
        let above = LADDER.partition_point(|rung| rung.0 < elo).clamp(1, LADDER.len() - 1);
        let (from, low) = LADDER[above - 1];
        let (to, high) = LADDER[above];
        let share = (f64::from(elo - from) / f64::from(to - from)).clamp(0.0, 1.0);
        let between = |low: f64, high: f64| low + (high - low) * share;
        // Strength follows the logarithm of the nodes, and a fourth root is close to that.
        let root = between(low.nodes.sqrt().sqrt(), high.nodes.sqrt().sqrt());
        Self {
            nodes: root * root * root * root,
            doubt: between(low.doubt, high.doubt),
            haste: between(low.haste, high.haste),
        }
    }
}

impl<P: Config> Worker<P> {
    pub fn play_at_level(&mut self, elo: i32, limits: &SearchLimits) -> Option<RootMove> {
        let skill = Skill::at(elo);
        let mut rng = Rng::stream(limits.seed, self.position().key());
        let is_opening = self.position().game_ply() < OPENING_PLIES;
        let doubt = if is_opening { skill.doubt.max(OPENING_DOUBT) } else { skill.doubt };
        if rng.unit() < skill.haste {
            remark!(self, "levels"; "this move is played at a glance");
            self.glance_at_moves(&limits.root_moves);
        } else {
            self.think(skill.nodes as u64, limits);
        }
        // Before the first iteration is finished, only the move order tells the moves apart.
        let candidates = if self.lines.first()?.depth == 0 { 1 } else { CANDIDATES };
        let judged = self.lines.iter().take(candidates).map(|candidate| {
            let error = if candidate.score.is_decisive() { 0.0 } else { rng.unit() - rng.unit() };
            (candidate.score + (doubt * error) as i32, candidate)
        });
        judged.max_by_key(|(score, _)| *score).map(|(_, choice)| choice.clone())
    }

    /// Lines beyond the candidates are only shown, so they get nodes of their own.
    fn think(&mut self, nodes: u64, limits: &SearchLimits) {
        let multi_pv = limits.multi_pv.min(self.count_moves() as usize).max(CANDIDATES);
        let nodes = nodes * multi_pv as u64 / CANDIDATES as u64;
        let soft_nodes = Some(nodes.min(limits.soft_nodes.unwrap_or(nodes)));
        self.timer.spend_freely();
        self.iterative_deepening(
            &SearchLimits { soft_nodes, multi_pv, ..limits.clone() },
            |_, _| (),
        );
    }

    /// Ranks the moves as one does who does not ask what the opponent threatens.
    fn glance_at_moves(&mut self, only: &[Move]) {
        let mut moves = RootMoves::new();
        self.list_root_moves(only, &mut moves);
        for root_move in &mut moves {
            root_move.score = self.glance(root_move.mv());
            root_move.depth = Depth(1);
        }
        moves.sort_unstable_by_key(|root_move| (-root_move.score, root_move.mv().bits()));
        self.keep_lines(&moves);
    }

    /// Sees the position after the move, and what can be taken on its square, but nothing else.
    fn glance(&mut self, mv: Move) -> Score {
        let taken_back = self.position().gain(mv) - self.position().see(mv);
        let score = self.with_move(mv, Self::evaluate).continue_value();
        (-score.unwrap_or_default() - taken_back).clamp_to_eval()
    }
}
