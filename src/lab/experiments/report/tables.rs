//! The tables that the text, the Markdown and the page share.

use std::cmp::Reverse;

use super::Tally;
use super::played::Ratio;
use super::ranking::Ranking;
use super::standing::Standing;
use crate::lab::games::stats::Rating;
use crate::lab::output::text::tidy;
use crate::lab::output::{Cell, Table};

const ABSENT: &str = "-";
const RESULT_TITLES: [&str; 5] = ["Games", "Won", "Drawn", "Lost", "Score"];
/// A gauntlet of more players than this has no cross table, which would be wide and nearly empty.
const MAX_CROSSED_IN_GAUNTLET: usize = 12;

fn results(standing: &Standing) -> [String; 5] {
    let [losses, draws, wins] = standing.games.0.map(|count| count.to_string());
    [standing.games.games().to_string(), wins, draws, losses, standing.score()]
}

/// The figures of a match between two players, in one row.
pub fn summary(tally: &Tally) -> Table {
    let standing = tally.standing(0, 1);
    let elo = standing.elo();
    let nelo = elo.ok().and_then(|it| it.nelo);
    let figures = [
        elo.map_or_else(|reason| reason.to_string(), |it| it.to_string()),
        nelo.map_or(ABSENT.into(), |(it, error)| format!("{:+.1} +/- {error:.1}", tidy(it, 1))),
        elo.map_or(ABSENT.into(), |it| format!("{:.1}%", 100.0 * it.los)),
    ];
    let titles = ["Elo", "nElo", "LOS"].into_iter().chain(RESULT_TITLES);
    let pairs = standing.is_paired().then(|| format!("{:?}", standing.pairs.0));
    Table::new(titles.chain(pairs.as_ref().and(Some("Ptnml(0-2)"))))
        .text_columns([])
        .with_rows([figures.into_iter().chain(results(&standing)).chain(pairs)])
}

/// A row for each two players who met, for CSV.
pub fn pairings(tally: &Tally) -> Table {
    let row = |(players, standing): ([usize; 2], Standing)| {
        let elo = standing.elo().ok();
        let estimate = |figure: Option<(f64, f64)>| {
            let (value, error) = figure
                .map(|(value, error)| (format!("{value:.2}"), format!("{error:.2}")))
                .unwrap_or_default();
            [value, error]
        };
        let names = players.map(|player| tally.players()[player].clone());
        let figures =
            [estimate(elo.map(|elo| (elo.elo, elo.error))), estimate(elo.and_then(|elo| elo.nelo))];
        let llr = tally.llr().map(|llr| format!("{llr:.2}")).unwrap_or_default();
        [&names[..], &figures.concat(), &results(&standing), &[llr, tally.setup.conditions.clone()]]
            .concat()
    };
    let titles = ["Player", "Opponent", "Elo", "Elo error", "nElo", "nElo error"];
    Table::new([&titles[..], &RESULT_TITLES, &["LLR", "Conditions"]].concat())
        .text_columns([0, 1, 12])
        .with_rows(tally.standings().map(row))
}

pub fn ratings(tally: &Tally, ranking: &Ranking) -> Table {
    let rows = ranking.iter().zip(1..).map(|(&(player, rating), rank): (_, u32)| {
        let total = tally.total(player);
        let elo = rating.map(|Rating { elo, .. }| format!("{:+.1}", tidy(elo, 1)));
        let has_error = tally.has_rating_error(player);
        let error = rating.filter(|_| has_error).map(|Rating { error, .. }| format!("{error:.1}"));
        let figures = [elo, error].map(|figure| figure.unwrap_or(ABSENT.into()));
        let name = [rank.to_string(), tally.players()[player].clone()];
        name.into_iter().chain(figures).chain(results(&total))
    });
    let titles = ["#", "Player", "Elo", "+/-"].into_iter().chain(RESULT_TITLES);
    Table::new(titles).text_columns(0..2).with_rows(rows)
}

/// Each row's points against each column, out of the games played.
pub fn cross(tally: &Tally, ranking: &Ranking) -> Option<Table> {
    if ranking.len() > MAX_CROSSED_IN_GAUNTLET && tally.standings().count() < ranking.len() {
        return None;
    }
    let ranks = || (1..=ranking.len()).map(|rank| rank.to_string());
    let rows = ranking.iter().zip(ranks()).map(|(&(player, _), rank)| {
        let cells = ranking.iter().map(move |&(opponent, _)| {
            let standing = tally.standing(player, opponent);
            standing.percent().map_or(ABSENT.into(), |percent| {
                let score = format!("{}/{}", standing.games.points(), standing.games.games());
                Cell::from(score).shaded(percent / 50.0 - 1.0)
            })
        });
        [rank.into(), Cell::from(&tally.players()[player])].into_iter().chain(cells)
    });
    let titles = ["#", "Player"].map(String::from).into_iter().chain(ranks());
    Some(Table::new(titles).text_columns(0..2).with_rows(rows))
}

/// `None` if no comment says anything of the searches.
pub fn efforts(tally: &Tally) -> Option<Table> {
    let figure = |ratio: Ratio, scale: f64, decimals: usize| {
        ratio.value().map_or(ABSENT.into(), |value| format!("{:.decimals$}", value * scale))
    };
    let rows = tally.players().iter().zip(&tally.profiles).map(|(name, profile)| {
        let effort = profile.effort;
        [
            name.clone(),
            figure(effort.depth, 1.0, 2),
            figure(effort.nodes, 1.0, 0),
            figure(effort.seconds, 1e3, 1),
            figure(effort.speed, 1e-3, 0),
        ]
    });
    let is_known = rows.clone().any(|row| row[1..] != [ABSENT; 4]);
    let table = Table::new(["Player", "Depth", "Nodes/move", "ms/move", "knps"]);
    is_known.then(|| table.with_rows(rows))
}

/// `None` while there are no games.
pub fn endings(tally: &Tally) -> Option<Table> {
    let mut table = Table::new(["Player", "Games", "By"]).text_columns(0..3);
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
                table.push([name, format!("{result} {total}"), causes.join(", ")]);
            }
        }
    }
    (tally.games() > 0).then_some(table)
}
