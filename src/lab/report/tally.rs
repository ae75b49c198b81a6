//! The running totals of a match or tournament. Their size does not grow with the games.

use std::collections::BTreeMap;

use super::pairing::Waiting;
use super::played::{Cause, Effort, Played};
use super::repeats::Repeats;
use super::standing::Standing;
use super::trace::Trace;
use crate::lab::pgn::{Outcome, Record};
use crate::lab::stats::{self, Pentanomial, Rating, Sprt, Trinomial, Verdict};

const MAX_PLAYERS: usize = 256;
/// How many of another runner's games may wait for a partner from their own round.
const MAX_WAITING: usize = 4096;
/// Fewer mirrored pairs than this may be chance, or forced lines.
const MIRRORS_FOR_IDENTITY: u64 = 10;

/// What is known before the first game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    /// Distinct names, the tested player first. Others are added as their games arrive.
    pub players: Vec<String>,
    /// Such as `8+0.08, 1t, 16MB, book.epd`.
    pub conditions: String,
    /// A test of the first player against the second.
    pub sprt: Option<Sprt>,
    pub planned_games: Option<u64>,
}

/// One player's totals, over all its finished games.
#[derive(Clone, Default)]
pub struct Profile {
    pub effort: Effort,
    /// Losses, draws and wins, by their cause.
    pub endings: BTreeMap<Cause, Trinomial>,
}

/// The games between two players, seen from the one with the lower index.
#[derive(Default)]
struct Duel {
    paired: Standing,
    all: Trinomial,
}

#[derive(Default)]
pub struct Tally {
    pub(super) setup: Setup,
    pub(super) profiles: Vec<Profile>,
    duels: BTreeMap<[usize; 2], Duel>,
    waiting: Waiting,
    /// The games are another runner's, and need not come in pairs.
    foreign: bool,
    games: u64,
    pub(super) pair_count: u64,
    /// Pairs that are one game played twice.
    pub(super) mirrored: u64,
    /// Mirrored pairs in which the node counts agree too.
    pub(super) same_trees: u64,
    pub(super) unfinished: u64,
    /// Games that do not name two different players.
    pub(super) nameless: u64,
    pub(super) openings: Repeats,
    pub(super) lines: Repeats,
    /// Warnings about the files that the games came from.
    pub(super) doubts: Vec<String>,
    pair_trace: Option<Trace>,
    game_trace: Option<Trace>,
}

impl Tally {
    pub fn new(setup: Setup) -> Self {
        let profiles = vec![Profile::default(); setup.players.len()];
        Self { profiles, pair_trace: setup.sprt.map(Trace::new), setup, ..Self::default() }
    }

    /// For games from any runner. Call [`Self::end_file`] after the last.
    pub fn foreign(setup: Setup) -> Self {
        Self { foreign: true, game_trace: setup.sprt.map(Trace::new), ..Self::new(setup) }
    }

    /// Counts a game, and tells whether it completed a pair.
    pub fn add(&mut self, record: &Record) -> Result<bool, String> {
        if record.outcome == Outcome::Unfinished {
            self.unfinished += 1;
            return Ok(false);
        }
        let name = |tag| record.tag(tag).map(str::trim).filter(|name| !matches!(*name, "" | "?"));
        let Some((white, black)) = name("White").zip(name("Black")).filter(|(a, b)| a != b) else {
            self.nameless += 1;
            return Ok(false);
        };
        let game = Played::read(record, [self.enrol(white)?, self.enrol(black)?]);
        self.count_game(&game);
        if self.foreign && self.waiting.count() >= MAX_WAITING {
            self.release(MAX_WAITING / 2);
        }
        Ok(self.waiting.offer(&game).map(|partner| self.count_pair([partner, game])).is_some())
    }

    /// No pair spans two files.
    pub fn end_file(&mut self) {
        if self.foreign {
            self.release(usize::MAX);
        }
        self.waiting = Waiting::default();
    }

    fn release(&mut self, count: usize) {
        self.waiting.release(count).into_iter().for_each(|pair| self.count_pair(pair));
    }

    fn enrol(&mut self, name: &str) -> Result<usize, String> {
        let players = &mut self.setup.players;
        if let Some(index) = players.iter().position(|known| known.trim() == name) {
            return Ok(index);
        }
        if players.len() >= MAX_PLAYERS {
            return Err(format!("a report takes at most {MAX_PLAYERS} players"));
        }
        players.push(name.to_string());
        self.profiles.push(Profile::default());
        Ok(players.len() - 1)
    }

    fn count_game(&mut self, game: &Played) {
        self.games += 1;
        for side in 0..2 {
            let profile = &mut self.profiles[game.players[side]];
            profile.effort += game.efforts[side];
            profile.endings.entry(game.cause).or_default().add(game.half_points[side]);
        }
        self.lines.add(game.line, game.players);
        if let Some(opening) = game.opening {
            self.openings.add(opening, game.players);
        }
        let duel = self.duels.entry(game.duel()).or_default();
        duel.all.add(game.half_points[game.first_side()]);
        if let ([0, 1], Some(trace)) = (game.duel(), &mut self.game_trace) {
            trace.advance(&duel.all);
        }
    }

    fn count_pair(&mut self, [one, other]: [Played; 2]) {
        self.pair_count += 1;
        if one.line == other.line && !one.cause.is_forfeit() && one.cause == other.cause {
            let nodes = |game: Played| game.efforts.map(|effort| effort.nodes.value());
            self.mirrored += 1;
            self.same_trees += u64::from(nodes(one) == nodes(other) && nodes(one) != [None; 2]);
        }
        let standing = &mut self.duels.entry(one.duel()).or_default().paired;
        let half_points = [one, other].map(|game| game.half_points[game.first_side()]);
        half_points.iter().for_each(|&result| standing.games.add(result));
        standing.pairs.add(half_points.iter().sum());
        if let ([0, 1], Some(trace)) = (one.duel(), &mut self.pair_trace) {
            trace.advance(&standing.pairs);
        }
    }

    pub fn players(&self) -> &[String] {
        &self.setup.players
    }

    /// Finished games, with or without their partner.
    pub fn games(&self) -> u64 {
        self.games
    }

    pub(super) fn unpaired(&self) -> u64 {
        self.games - 2 * self.pair_count
    }

    /// Whether the unit is the pair. It is the game if over a quarter of foreign games are single.
    pub(super) fn is_paired(&self) -> bool {
        !self.foreign || 4 * self.unpaired() <= self.games
    }

    pub(super) fn trace(&self) -> Option<&Trace> {
        if self.is_paired() { self.pair_trace.as_ref() } else { self.game_trace.as_ref() }
    }

    pub fn llr(&self) -> Option<f64> {
        self.trace().map(|trace| trace.latest.1)
    }

    /// The hypothesis whose bound the LLR reached first.
    pub fn verdict(&self) -> Option<Verdict> {
        self.trace()?.decision.map(|(verdict, _)| verdict)
    }

    /// Whether every pair, of enough to tell, is one game played twice.
    pub fn identical(&self) -> bool {
        self.mirrored == self.pair_count && self.mirrored >= MIRRORS_FOR_IDENTITY
    }

    /// The pairs between two players, seen from `player`.
    pub fn pairs(&self, player: usize, opponent: usize) -> Pentanomial {
        self.standing(player, opponent).pairs
    }

    pub(super) fn standing(&self, player: usize, opponent: usize) -> Standing {
        if player > opponent {
            return self.standing(opponent, player).reversed();
        }
        match self.duels.get(&[player, opponent]) {
            Some(duel) if self.is_paired() => duel.paired,
            Some(duel) => Standing { games: duel.all, ..Standing::default() },
            None => Standing::default(),
        }
    }

    /// A player's results against everyone.
    pub(super) fn total(&self, player: usize) -> Standing {
        let mut total = Standing::default();
        (0..self.players().len()).for_each(|opponent| total += self.standing(player, opponent));
        total
    }

    /// Every two players with games that count, seen from the first.
    pub(super) fn standings(&self) -> impl Iterator<Item = ([usize; 2], Standing)> {
        let standings = self.duels.keys().map(|&[a, b]| ([a, b], self.standing(a, b)));
        standings.filter(|(_, standing)| standing.games.games() > 0)
    }

    /// The players from best to worst: by rating or, if no games connect them all, by score.
    pub(super) fn ranking(&self) -> Vec<(usize, Option<Rating>)> {
        let encounters: Vec<_> = self.standings().map(|(two, it)| it.encounter(two)).collect();
        let ratings = stats::ratings(self.players().len(), &encounters);
        let mut ranking: Vec<_> = (0..self.players().len())
            .map(|player| (player, ratings.as_ref().map(|all| all[player])))
            .collect();
        let merit = |&(player, rating): &(usize, Option<Rating>)| {
            rating.map_or_else(|| self.total(player).percent(), |it| stats::tidy(it.elo, 3))
        };
        ranking.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        ranking
    }

    pub(super) fn is_tournament(&self) -> bool {
        self.players().len() != 2
    }

    /// The first player's lead in a few words, for a progress line.
    pub fn status(&self) -> String {
        if self.is_tournament() || self.pair_count == 0 {
            return String::new();
        }
        let llr = self.llr().map(|llr| format!(", LLR {:.2}", stats::tidy(llr, 2)));
        format!("{} Elo{}", self.standing(0, 1).estimate(), llr.unwrap_or_default())
    }
}
