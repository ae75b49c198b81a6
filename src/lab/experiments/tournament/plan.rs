//! What is to be played, and in which order.

use std::path::PathBuf;

use crate::lab::games::Shard;
use crate::lab::games::openings::Order;
use crate::lab::games::pool::Entrant;
use crate::lab::games::referee::Referee;
use crate::lab::games::stats::Sprt;

#[derive(Clone, Debug)]
pub struct MatchPlan {
    pub entrants: Vec<Entrant>,
    /// For each pairing, over all shards. Only an SPRT can do without.
    pub games: Option<u64>,
    pub sprt: Option<Sprt>,
    /// Whether the others meet only the first entrant.
    pub gauntlet: bool,
    pub shard: Option<Shard>,
    pub referee: Referee,
    pub book: Option<PathBuf>,
    pub order: Order,
    pub plies: Option<usize>,
    pub chess960: bool,
    pub seed: u64,
}

impl MatchPlan {
    /// A round robin from generated openings, with no adjudication.
    pub fn new(entrants: Vec<Entrant>, games: impl Into<Option<u64>>) -> Self {
        Self {
            entrants,
            games: games.into(),
            sprt: None,
            gauntlet: false,
            shard: None,
            referee: Referee::default(),
            book: None,
            order: Order::Random,
            plies: None,
            chess960: false,
            seed: 1,
        }
    }

    pub(super) fn schedule(&self) -> Schedule {
        let rounds = self.games.map(|games| games.div_ceil(2));
        Schedule::new(self.entrants.len(), self.gauntlet, rounds, self.shard)
    }
}

/// In each round every pairing plays one opening twice. Shards take rounds in turn, so that more
/// rounds never move a game, and any part of a run is balanced.
pub struct Schedule {
    pairings: Vec<[usize; 2]>,
    pub rounds: Option<u64>,
    shard: Shard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixture {
    /// The game's number in the whole run, from 1.
    pub number: u64,
    pub opening: u64,
    /// White and Black.
    pub players: [usize; 2],
}

impl Fixture {
    pub fn pair(&self) -> u64 {
        self.number.div_ceil(2)
    }
}

impl Schedule {
    fn new(players: usize, gauntlet: bool, rounds: Option<u64>, shard: Option<Shard>) -> Self {
        let firsts = 0..if gauntlet { 1 } else { players };
        let pairings = firsts.flat_map(|a| (a + 1..players).map(move |b| [a, b])).collect();
        Self { pairings, rounds, shard: shard.unwrap_or_default() }
    }

    fn games_per_round(&self) -> u64 {
        2 * self.pairings.len() as u64
    }

    pub fn games_in_all_shards(&self) -> Option<u64> {
        Some(self.rounds? * self.games_per_round())
    }

    pub fn games(&self) -> Option<u64> {
        Some(self.shard.share(self.rounds?) * self.games_per_round())
    }

    /// This shard's games are counted from 0.
    pub fn fixture(&self, game: u64) -> Fixture {
        let (turn, place) = (game / self.games_per_round(), game % self.games_per_round());
        let round = self.shard.task(turn);
        let mut players = self.pairings[place as usize / 2];
        players.rotate_left(place as usize % 2);
        Fixture { number: round * self.games_per_round() + place + 1, opening: round, players }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixtures(players: usize, gauntlet: bool, rounds: u64, shard: Option<Shard>) -> Vec<Fixture> {
        let schedule = Schedule::new(players, gauntlet, Some(rounds), shard);
        (0..schedule.games().unwrap()).map(|game| schedule.fixture(game)).collect()
    }

    #[test]
    fn each_pairing_plays_both_colours() {
        let players = |gauntlet| fixtures(3, gauntlet, 1, None).into_iter().map(|f| f.players);
        assert!(players(false).eq([[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]));
        assert!(players(true).eq([[0, 1], [1, 0], [0, 2], [2, 0]]));
    }

    #[test]
    fn shards_are_disjoint_and_make_up_the_whole() {
        for (players, rounds, count) in [(2, 10, 3), (4, 7, 6), (3, 2, 5)] {
            let part = |index| fixtures(players, false, rounds, Some(Shard { index, count }));
            let mut merged: Vec<Fixture> = (1..=count).flat_map(part).collect();
            merged.sort();
            assert_eq!(merged, fixtures(players, false, rounds, None));
        }
        for text in ["0/4", "5/4", "1", "1/0", "1/4/2"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
