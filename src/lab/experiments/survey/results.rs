//! `pairs.txt`: one line for each pair of games.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use darkswitch::personality::Fingerprint;

use super::model::{Pairs, Players, RowIndex};
use super::plan::{RowRole, SurveyPlan};
use crate::lab::store::read_lines;

pub const PAIRS_FILE: &str = "pairs.txt";

pub struct PairResult {
    pub nodes: u64,
    /// The key of the opening's last position.
    pub opening: u64,
    /// The first player's half points.
    pub half_points: u8,
    pub forfeits: u8,
    /// The median depth of the searches.
    pub depth: f64,
    pub players: Players,
}

impl fmt::Display for PairResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { nodes, opening, half_points, forfeits, depth, players } = self;
        let [first, second] = players
            .each_ref()
            .map(|rows| rows.iter().map(RowIndex::to_string).collect::<Vec<_>>().join(","));
        writeln!(
            f,
            "{nodes} {opening:016x} {half_points} {forfeits} {depth:.1} [{first}] [{second}]"
        )
    }
}

impl PairResult {
    fn parse(line: &str, rows: usize) -> Option<Self> {
        let player = |word: &str| {
            let list = word.strip_prefix('[')?.strip_suffix(']')?.split_terminator(',');
            let row = |text: &str| text.parse().ok().filter(|&row| usize::from(row) < rows);
            list.map(row)
                .collect::<Option<Vec<RowIndex>>>()
                .filter(|rows| rows.is_sorted_by(|a, b| a < b))
        };
        let [nodes, opening, half_points, forfeits, depth, first, second] =
            line.split_whitespace().collect::<Vec<_>>().try_into().ok()?;
        Some(Self {
            nodes: nodes.parse().ok()?,
            opening: u64::from_str_radix(opening, 16).ok()?,
            half_points: half_points.parse().ok().filter(|&half_points| half_points <= 4)?,
            forfeits: forfeits.parse().ok()?,
            depth: depth.parse().ok().filter(|depth: &f64| depth.is_finite())?,
            players: [player(first)?, player(second)?],
        })
    }

    /// A hash that is equal for two pairs that must consist of the same games.
    fn fingerprint(&self, plan: &SurveyPlan) -> Fingerprint {
        let mut engines = self.players.each_ref().map(|rows| {
            let real =
                rows.iter().filter(|&&row| plan.rows[usize::from(row)].role != RowRole::Placebo);
            real.flat_map(|row| row.to_le_bytes()).collect::<Vec<u8>>()
        });
        engines.sort();
        let setting = Fingerprint(self.opening).with(self.nodes.to_le_bytes());
        engines.iter().fold(setting, |hash, engine| hash.with(engine))
    }
}

/// The pairs at one limit.
#[derive(Clone, Default)]
pub struct LimitPairs {
    /// The pairs that are no repeats.
    pub pairs: Pairs,
    pub depth_sum: f64,
}

pub struct Results {
    /// The pairs at each of the plan's limits.
    pub by_limit: Vec<LimitPairs>,
    /// The number of pairs, repeats included.
    pub played: u64,
    pub repeats: u64,
    pub forfeits: u64,
    seen: HashSet<Fingerprint>,
}

impl Results {
    pub fn new(plan: &SurveyPlan) -> Self {
        let by_limit = vec![LimitPairs::default(); plan.nodes.len()];
        Self { by_limit, played: 0, repeats: 0, forfeits: 0, seen: HashSet::new() }
    }

    /// Adds a folder's pairs until there are `most`, and returns the length of its whole lines.
    pub fn add(&mut self, plan: &SurveyPlan, folder: &Path, most: u64) -> Result<u64, String> {
        let rows = plan.played().len();
        read_lines(&folder.join(PAIRS_FILE), |line| {
            if self.played == most {
                return Ok(());
            }
            let pair = PairResult::parse(line.text, rows).ok_or("it is not a pair's result")?;
            let limit = plan.nodes.iter().position(|&nodes| nodes == pair.nodes);
            let limit = &mut self.by_limit[limit.ok_or("the survey has no such limit")?];
            self.played += 1;
            if self.seen.insert(pair.fingerprint(plan)) {
                limit.pairs.push(&pair.players, pair.half_points);
                limit.depth_sum += pair.depth;
                self.forfeits += u64::from(pair.forfeits);
            } else {
                self.repeats += 1;
            }
            Ok(())
        })
    }
}
