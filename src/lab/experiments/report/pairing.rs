//! Finds the two games of each pair, in whatever order they arrive.

use std::collections::BTreeMap;

use super::played::Played;

/// Players, opening, round, and the order of arrival.
type Key = ([usize; 2], Option<u64>, Option<u64>, u64);

/// The games whose partner, with the same opening and the colours exchanged, has not come yet.
#[derive(Default)]
pub struct Waiting {
    games: BTreeMap<Key, Played>,
    arrivals: u64,
}

impl Waiting {
    pub fn count(&self) -> usize {
        self.games.len()
    }

    /// The game's partner from the same round. If there is none, the game waits for it.
    pub fn offer(&mut self, game: &Played) -> Option<Played> {
        game.opening.or(game.round)?;
        let partner = self.take_partner(game, [game.round; 2]);
        if partner.is_none() {
            self.arrivals += 1;
            self.games.insert((game.players, game.opening, game.round, self.arrivals), *game);
        }
        partner
    }

    /// Ends the wait of the `count` oldest games. Some runners give every game a round of its own,
    /// so these take a partner from any round; those that find none are dropped.
    pub fn release(&mut self, count: usize) -> Vec<[Played; 2]> {
        let mut keys: Vec<Key> = self.games.keys().copied().collect();
        keys.sort_unstable_by_key(|&(.., arrival)| arrival);
        let pair = |key: &Key| {
            let game = self.games.remove(key).filter(|game| game.opening.is_some())?;
            Some([game, self.take_partner(&game, [None, Some(u64::MAX)])?])
        };
        keys.iter().take(count).filter_map(pair).collect()
    }

    fn take_partner(&mut self, game: &Played, [from, to]: [Option<u64>; 2]) -> Option<Played> {
        let [white, black] = game.players;
        let key = |round, arrival| ([black, white], game.opening, round, arrival);
        let (&found, _) = self.games.range(key(from, 0)..=key(to, u64::MAX)).next()?;
        self.games.remove(&found)
    }
}
