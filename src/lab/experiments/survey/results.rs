//! `pairs.txt`: one line for each pair of games.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use darkswitch::personality::Fingerprint;

use super::limit::Limit;
use super::model::{Culprit, Forfeit, Layout, Pairs, Players, RowIndex, culprits};
use super::plan::{RowRole, SurveyPlan};
use super::probes::Probes;
use crate::lab::games::subject::Finding;
use crate::lab::store::read_lines;

pub const PAIRS_FILE: &str = "pairs.txt";

pub struct PairResult {
    pub limit: Limit,
    /// The key of the opening's last position.
    pub opening: u64,
    /// The first player's half points.
    pub half_points: u8,
    pub forfeits: u8,
    /// The median depth of the searches.
    pub depth: f64,
    pub players: Players,
    /// The median nodes of the searches, where the limit does not say them.
    pub nodes: Option<u64>,
    /// Whether each player has forfeited, if that is known.
    pub has_forfeited: [bool; 2],
}

/// How a line says that the first or the second player has forfeited.
const FORFEIT_WORDS: [&str; 2] = ["first-forfeited", "second-forfeited"];

impl fmt::Display for PairResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { limit, opening, half_points, forfeits, depth, players, nodes, has_forfeited } =
            self;
        let [first, second] = players
            .each_ref()
            .map(|rows| rows.iter().map(RowIndex::to_string).collect::<Vec<_>>().join(","));
        write!(
            f,
            "{} {opening:016x} {half_points} {forfeits} {depth:.1} [{first}] [{second}]",
            limit.word()
        )?;
        nodes.iter().try_for_each(|nodes| write!(f, " nodes={nodes}"))?;
        let mut losers = FORFEIT_WORDS.iter().zip(has_forfeited).filter(|(_, has)| **has);
        losers.try_for_each(|(word, _)| write!(f, " {word}"))?;
        writeln!(f)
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
        let words = Vec::from_iter(line.split_whitespace());
        let (&[limit, opening, half_points, forfeits, depth, first, second], more) =
            words.split_first_chunk()?;
        let nodes = more.first().and_then(|word| word.strip_prefix("nodes=")?.parse().ok());
        let has_forfeited = FORFEIT_WORDS.map(|word| more.contains(&word));
        let known = has_forfeited.iter().chain(&[nodes.is_some()]).filter(|&&is| is).count();
        (known == more.len()).then_some(Self {
            limit: Limit::from_word(limit)?,
            nodes,
            has_forfeited,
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
        let setting = Fingerprint(self.opening).with(self.limit.word());
        engines.iter().fold(setting, |hash, engine| hash.with(engine))
    }
}

/// Why a row gets no more games at a limit, and no figure.
#[derive(Clone, Debug, PartialEq)]
pub enum Withdrawal {
    /// It changed none of this many searches.
    Idle(usize),
    Fails(String),
    Forfeits(Culprit),
}

impl Withdrawal {
    /// For a cell of the table.
    pub fn words(&self) -> &'static str {
        match self {
            Self::Idle(_) => "changes no search",
            Self::Fails(_) => "fails",
            Self::Forfeits(_) => "forfeits",
        }
    }

    /// What was seen, as a sentence that ends in no stop.
    pub fn evidence(&self, row: &str) -> String {
        match self {
            Self::Idle(searches) => format!("{row} {}", Finding::Idle(*searches)),
            Self::Fails(fault) => format!("With {row}, the engine {fault}"),
            Self::Forfeits(Culprit { forfeits, pairs, .. }) => {
                format!("Players with {row} forfeited in {forfeits} of their {pairs} pairs")
            }
        }
    }
}

/// The pairs at one limit.
#[derive(Clone, Default)]
pub struct LimitPairs {
    /// The number of pairs, repeats and forfeits included.
    pub played: u64,
    /// The pairs that count.
    pub pairs: Pairs,
    forfeited: Vec<Forfeit>,
    depth_sum: f64,
    /// The binary logarithms of the pairs' nodes, summed, and how many there are.
    log_nodes: (f64, u64),
}

impl LimitPairs {
    pub fn mean_depth(&self) -> f64 {
        self.depth_sum / self.pairs.len().max(1) as f64
    }

    /// The nodes of a typical move, if the engine counts them.
    pub fn mean_nodes(&self) -> Option<f64> {
        let (sum, count) = self.log_nodes;
        (count > 0).then(|| (sum / count as f64).exp2())
    }

    /// For each row in the games, why it is withdrawn. On a clock a row that changes no search may
    /// still change the use of time, or the speed.
    pub fn withdrawals(
        &self,
        plan: &SurveyPlan,
        limit: Limit,
        probes: &Probes,
    ) -> Vec<Option<Withdrawal>> {
        let mut all =
            Vec::from_iter(plan.played().iter().map(
                |row| match probes.finding(limit, &row.name) {
                    Finding::Idle(searches) if !limit.is_timed() => {
                        Some(Withdrawal::Idle(*searches))
                    }
                    Finding::Fails(fault) => Some(Withdrawal::Fails(fault.clone())),
                    _ => None,
                },
            ));
        for culprit in culprits(&plan.layout(|_| false), &self.pairs, &self.forfeited) {
            all[culprit.row].get_or_insert(Withdrawal::Forfeits(culprit));
        }
        all
    }

    pub fn layout(&self, plan: &SurveyPlan, limit: Limit, probes: &Probes) -> Layout {
        let withdrawals = self.withdrawals(plan, limit, probes);
        plan.layout(|row| withdrawals[row].is_some())
    }
}

pub struct Results {
    /// The pairs at each of the plan's limits.
    pub by_limit: Vec<LimitPairs>,
    pub repeats: u64,
    /// The number of games that were forfeited.
    pub forfeits: u64,
    seen: HashSet<Fingerprint>,
}

impl Results {
    pub fn new(plan: &SurveyPlan) -> Self {
        let by_limit = vec![LimitPairs::default(); plan.limits.len()];
        Self { by_limit, repeats: 0, forfeits: 0, seen: HashSet::new() }
    }

    /// The number of pairs, repeats and forfeits included.
    pub fn played(&self) -> u64 {
        self.by_limit.iter().map(|limit| limit.played).sum()
    }

    /// Adds all of a folder's pairs, and returns the length of its whole lines.
    pub fn add(&mut self, plan: &SurveyPlan, folder: &Path) -> Result<u64, String> {
        self.add_up_to(plan, folder, &vec![u64::MAX; plan.limits.len()])
    }

    /// As [`Self::add`], but only until each limit has its `most`.
    pub fn add_up_to(
        &mut self,
        plan: &SurveyPlan,
        folder: &Path,
        most: &[u64],
    ) -> Result<u64, String> {
        let rows = plan.played().len();
        read_lines(&folder.join(PAIRS_FILE), |line| {
            let pair = PairResult::parse(line.text, rows).ok_or("it is not a pair's result")?;
            let index = plan.limits.iter().position(|&limit| limit == pair.limit);
            let index = index.ok_or("the survey has no such limit")?;
            if self.by_limit[index].played < most[index] {
                self.count(plan, index, pair);
            }
            Ok(())
        })
    }

    fn count(&mut self, plan: &SurveyPlan, index: usize, pair: PairResult) {
        let limit = &mut self.by_limit[index];
        limit.played += 1;
        // Games on a clock never repeat.
        if !pair.limit.is_timed() && !self.seen.insert(pair.fingerprint(plan)) {
            self.repeats += 1;
        } else if pair.forfeits > 0 {
            self.forfeits += u64::from(pair.forfeits);
            limit.forfeited.push(Forfeit { players: pair.players, by: pair.has_forfeited });
        } else {
            limit.pairs.push(&pair.players, pair.half_points);
            limit.depth_sum += pair.depth;
            if let Some(nodes) = pair.nodes.or(pair.limit.nodes()).filter(|&nodes| nodes > 0) {
                limit.log_nodes.0 += (nodes as f64).log2();
                limit.log_nodes.1 += 1;
            }
        }
    }
}
