//! The tables that the text and the page share. The first row of each is its header.

use std::cmp::Reverse;

use super::Tally;
use super::played::Ratio;
use super::standing::Standing;
use crate::lab::stats::{Rating, tidy};

pub type Rows = Vec<Vec<String>>;
pub type Ranking = [(usize, Option<Rating>)];

const ABSENT: &str = "-";

fn with_header(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Rows {
    [header.iter().map(ToString::to_string).collect()].into_iter().chain(rows).collect()
}

fn results(standing: &Standing) -> [String; 5] {
    let [losses, draws, wins] = standing.games.0.map(|count| count.to_string());
    [standing.games.games().to_string(), wins, draws, losses, format!("{:.1}%", standing.percent())]
}

pub fn ratings(tally: &Tally, ranking: &Ranking) -> Rows {
    let rows = ranking.iter().zip(1..).map(|(&(player, rating), rank): (_, u32)| {
        let [elo, error] = rating.map_or([ABSENT; 2].map(String::from), |Rating { elo, error }| {
            [format!("{:+.1}", tidy(elo, 1)), format!("{error:.1}")]
        });
        let lead = [rank.to_string(), tally.players()[player].clone(), elo, error];
        lead.into_iter().chain(results(&tally.total(player))).collect()
    });
    with_header(&["#", "Player", "Elo", "+/-", "Games", "Won", "Drawn", "Lost", "Score"], rows)
}

/// Each row's points against each column, out of the games played.
pub fn cross(tally: &Tally, ranking: &Ranking) -> Rows {
    let ranks: Vec<String> = (1..=ranking.len()).map(|rank| rank.to_string()).collect();
    let rows = ranking.iter().zip(&ranks).map(|(&(player, _), rank)| {
        let cells = ranking.iter().map(|&(opponent, _)| {
            let games = tally.standing(player, opponent).games;
            match games.games() {
                0 => ABSENT.to_string(),
                played => format!("{}/{played}", games.points()),
            }
        });
        [rank.clone(), tally.players()[player].clone()].into_iter().chain(cells).collect()
    });
    let header: Vec<_> = ["#", "Player"].into_iter().chain(ranks.iter().map(|it| &**it)).collect();
    with_header(&header, rows)
}

/// `None` if no comment says anything of the searches.
pub fn efforts(tally: &Tally) -> Option<Rows> {
    let figure = |ratio: Ratio, scale: f64, decimals: usize| {
        ratio.value().map_or(ABSENT.into(), |value| format!("{:.decimals$}", value * scale))
    };
    let rows = tally.players().iter().zip(&tally.profiles).map(|(name, profile)| {
        let effort = profile.effort;
        vec![
            name.clone(),
            figure(effort.depth, 1.0, 2),
            figure(effort.nodes, 1.0, 0),
            figure(effort.seconds, 1e3, 1),
            figure(effort.speed, 1e-3, 0),
        ]
    });
    let rows = with_header(&["Player", "Depth", "Nodes/move", "ms/move", "knps"], rows);
    rows[1..].iter().flat_map(|row| &row[1..]).any(|cell| cell != ABSENT).then_some(rows)
}

pub fn endings(tally: &Tally) -> Rows {
    let mut rows = Vec::new();
    for (name, profile) in tally.players().iter().zip(&tally.profiles) {
        let mut name = name.clone();
        for (index, result) in [(2, "won"), (1, "drew"), (0, "lost")] {
            let counts = profile.endings.iter().map(|(cause, it)| (it.0[index], cause.name()));
            let mut counts: Vec<_> = counts.filter(|&(count, _)| count > 0).collect();
            counts.sort_by_key(|&(count, _)| Reverse(count));
            let total: u64 = counts.iter().map(|(count, _)| count).sum();
            let causes: Vec<_> = counts.iter().map(|(n, cause)| format!("{cause} {n}")).collect();
            if total > 0 {
                let name = std::mem::take(&mut name);
                rows.push(vec![name, format!("{result} {total}"), causes.join(", ")]);
            }
        }
    }
    with_header(&["Player", "Games", "By"], rows.into_iter())
}
