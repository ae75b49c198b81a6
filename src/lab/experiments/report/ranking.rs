//! The order of a tournament's players, and their ratings.

use super::Tally;
use crate::lab::games::stats::{self, NoElo, Rating};
use crate::lab::output::text::tidy;

/// Players from best to worst.
pub type Ranking = [(usize, Option<Rating>)];

impl Tally {
    /// `[a][b]` tells whether a chain of points scored leads from player `a` to player `b`.
    fn chains(&self) -> Vec<Vec<bool>> {
        let count = self.players().len();
        let mut scored_against = vec![Vec::new(); count];
        for ([a, b], standing) in self.standings() {
            scored_against[a].extend((standing.games.points() > 0.0).then_some(b));
            scored_against[b].extend((standing.reversed().games.points() > 0.0).then_some(a));
        }
        let reach = |start: usize| {
            let (mut reached, mut open) = (vec![false; count], vec![start]);
            while let Some(player) = open.pop() {
                if !std::mem::replace(&mut reached[player], true) {
                    open.extend(&scored_against[player]);
                }
            }
            reached
        };
        (0..count).map(reach).collect()
    }

    /// The gap between two players is finite only if chains lead both ways. The largest group in
    /// which they do is rated. Whoever scored against it without reply comes before it, and
    /// everyone else after it.
    pub(super) fn ranking(&self) -> Vec<(usize, Option<Rating>)> {
        let (chains, players) = (self.chains(), 0..self.players().len());
        let group_of = |a: usize| -> Vec<usize> {
            players.clone().filter(|&b| chains[a][b] && chains[b][a]).collect()
        };
        let largest = players.clone().rev().map(group_of).max_by_key(Vec::len);
        let group = largest.filter(|group| group.len() > 1).unwrap_or_default();
        let place = |player: usize| group.binary_search(&player).ok();
        let encounters: Vec<_> = (self.standings())
            .filter_map(|([a, b], standing)| Some(standing.encounter([place(a)?, place(b)?])))
            .collect();
        let ratings = stats::ratings(group.len(), &encounters, None);
        let merit = |player: usize| {
            let rating = place(player).and_then(|place| Some(ratings.as_ref()?[place]));
            let is_above = group.first().is_some_and(|&member| chains[player][member]);
            let score = self.total(player).percent().unwrap_or(-1.0);
            let unrated = (if is_above { 1 } else { -1 }, score);
            (rating.map_or(unrated, |it| (0, tidy(it.elo, 3))), (player, rating))
        };
        let mut ranked: Vec<_> = players.map(merit).collect();
        ranked.sort_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        ranked.into_iter().map(|(_, entry)| entry).collect()
    }

    /// Whether the player's games are enough to give its rating an error bar.
    pub(super) fn has_rating_error(&self, player: usize) -> bool {
        !matches!(self.total(player).elo(), Err(NoElo::TooFew | NoElo::AllAlike))
    }
}
