//! The running totals of a match or tournament. A game that repeats another counts once.

use std::collections::{BTreeMap, HashSet};

use super::about::About;
use super::cause::Cause;
use super::pairing::Waiting;
use super::played::{Effort, Played};
use super::standing::Standing;
use super::sweeps::Sweeps;
use super::trace::Trace;
use crate::lab::games::pgn::{Outcome, PgnGame};
use crate::lab::games::stats::{Pentanomial, Sprt, Trinomial, Verdict};

pub(super) const MAX_PLAYERS: usize = 256;
/// How many of another runner's games may wait for a partner from their own round.
const MAX_WAITING: usize = 4096;
/// Fewer mirrored pairs than this may be chance, or forced lines.
const MIRRORS_FOR_IDENTITY: u64 = 10;
/// After so many repeated pairs in a row, the players have no new games left in them.
const REPEATS_FOR_FUTILITY: u64 = 100;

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
    /// Every finished game, and how many of them found a partner.
    games: u64,
    partnered: u64,
    /// The same games without their repeats: as pairs, and one by one.
    paired: Sample,
    single: Sample,
}

#[derive(Default)]
struct Sample {
    standing: Standing,
    /// Games that were left out, as they repeat others move for move.
    repeats: u64,
    /// Games that count, though an earlier one had their opening.
    reused_openings: u64,
    seen: HashSet<u64>,
    /// Hashes of an opening with the first player's colour.
    openings: HashSet<u64>,
}

impl Sample {
    /// Counts a game or a pair, unless it has been seen before. Tells whether it was new.
    fn add(&mut self, games: &[Played]) -> bool {
        let identity = games.iter().try_fold(0, |all, game| Some(all ^ game.identity()?));
        if identity.is_some_and(|identity| !self.seen.insert(identity)) {
            self.repeats += games.len() as u64;
            return false;
        }
        for game in games {
            self.standing.games.add(game.first_half_points());
            let opening = game.opening.map(|opening| opening ^ game.first_side() as u64);
            self.reused_openings += u64::from(opening.is_some_and(|it| !self.openings.insert(it)));
        }
        if let [one, other] = games {
            self.standing.pairs.add(one.first_half_points() + other.first_half_points());
        }
        true
    }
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
    /// Pairs, without their repeats.
    pub(super) pair_count: u64,
    /// Pairs that are one game played twice.
    pub(super) mirrored: u64,
    /// Mirrored pairs in which the node counts agree too.
    pub(super) same_trees: u64,
    repeats_in_a_row: u64,
    pub(super) unfinished: u64,
    /// Games that do not name two different players.
    pub(super) nameless: u64,
    /// Warnings and notes about the files that the games came from.
    pub(super) file_warnings: Vec<String>,
    pub(super) file_notes: Vec<String>,
    /// Of the first run that the games came from.
    pub(super) about: Option<About>,
    pub(super) sweeps: Sweeps,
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
    pub fn add(&mut self, record: &PgnGame) -> Result<bool, String> {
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
        self.sweeps.remember(&game, record);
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
        let duel = self.duels.entry(game.duel()).or_default();
        duel.games += 1;
        if self.foreign
            && duel.single.add(&[*game])
            && let ([0, 1], Some(trace)) = (game.duel(), &mut self.game_trace)
        {
            trace.advance(&duel.single.standing.games);
        }
    }

    fn count_pair(&mut self, [one, other]: [Played; 2]) {
        let duel = self.duels.entry(one.duel()).or_default();
        duel.partnered += 2;
        let is_new = duel.paired.add(&[one, other]);
        self.sweeps.add_pair([one, other], is_new);
        if !is_new {
            self.repeats_in_a_row += 1;
            return;
        }
        self.repeats_in_a_row = 0;
        self.pair_count += 1;
        let same_moves = one.line.is_some() && one.line == other.line;
        if same_moves && !one.cause.is_forfeit() && one.cause == other.cause {
            let nodes = |game: Played| game.efforts.map(|effort| effort.nodes.value());
            self.mirrored += 1;
            self.same_trees += u64::from(nodes(one) == nodes(other) && nodes(one) != [None; 2]);
        }
        if let ([0, 1], Some(trace)) = (one.duel(), &mut self.pair_trace) {
            trace.advance(&duel.paired.standing.pairs);
        }
    }

    pub fn players(&self) -> &[String] {
        &self.setup.players
    }

    /// Finished games, with or without their partner, and repeats included.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Whether the unit is the pair. It is the game if over a quarter of foreign games are single.
    fn counts_pairs(&self, duel: &Duel) -> bool {
        !self.foreign || 4 * (duel.games - duel.partnered) <= duel.games
    }

    fn sample<'a>(&self, duel: &'a Duel) -> &'a Sample {
        if self.counts_pairs(duel) { &duel.paired } else { &duel.single }
    }

    /// Whether the unit is the pair in every pairing.
    pub(super) fn is_paired(&self) -> bool {
        self.duels.values().all(|duel| self.counts_pairs(duel))
    }

    /// Games that are left out for want of a partner.
    pub(super) fn unpaired(&self) -> u64 {
        let paired = self.duels.values().filter(|duel| self.counts_pairs(duel));
        paired.map(|duel| duel.games - duel.partnered).sum()
    }

    /// Games that are left out as repeats.
    pub(super) fn repeats(&self) -> u64 {
        self.duels.values().map(|duel| self.sample(duel).repeats).sum()
    }

    /// Games that count, though an earlier one had the same opening, players and colours.
    pub(super) fn reused_openings(&self) -> u64 {
        self.duels.values().map(|duel| self.sample(duel).reused_openings).sum()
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
    pub(super) fn is_mirrored(&self) -> bool {
        self.mirrored == self.pair_count && self.mirrored >= MIRRORS_FOR_IDENTITY
    }

    /// Whether the games have long been nothing but repeats.
    pub(super) fn is_exhausted(&self) -> bool {
        self.repeats_in_a_row >= REPEATS_FOR_FUTILITY
    }

    /// Whether the games are identical, within each pair or to earlier ones, so that more of them
    /// would never decide a test.
    pub fn only_repeats(&self) -> bool {
        self.is_mirrored() || self.is_exhausted()
    }

    pub fn mean_depth(&self, player: usize) -> Option<f64> {
        self.profiles[player].effort.depth.value()
    }

    /// The pairs between two players, seen from `player`.
    pub fn pairs(&self, player: usize, opponent: usize) -> Pentanomial {
        self.standing(player, opponent).pairs
    }

    pub(super) fn standing(&self, player: usize, opponent: usize) -> Standing {
        if player > opponent {
            return self.standing(opponent, player).reversed();
        }
        let duel = self.duels.get(&[player, opponent]);
        duel.map(|duel| self.sample(duel).standing).unwrap_or_default()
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

    pub(super) fn is_tournament(&self) -> bool {
        self.players().len() != 2
    }
}
