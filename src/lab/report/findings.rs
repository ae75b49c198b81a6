//! What the figures mean, and why they might mislead, in sentences.

use super::Tally;
use super::repeats::Repeats;
use crate::lab::stats::{Estimate, MIN_OBSERVATIONS, Verdict, tidy};

/// Fewer repeats than this share leave the error bars as good as unchanged.
const HARMLESS_REPEATS: f64 = 0.01;

/// `1 game`, `2 games`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Tally {
    /// Whether the test ended undecided because the planned games were all played.
    pub(super) fn is_out_of_games(&self) -> bool {
        self.verdict().is_none() && self.setup.planned_games.is_some_and(|all| self.games() >= all)
    }

    /// The outcome of a match between two players.
    pub(super) fn conclusion(&self) -> Option<String> {
        let [first, second] = self.players() else { return None };
        let standing = self.standing(0, 1);
        let Estimate { low, high, .. } = standing.estimate();
        let range = format!("{:+.1} to {:+.1} Elo", tidy(low, 1), tidy(high, 1));
        Some(if self.identical() {
            format!("{first} and {second} play the same moves.")
        } else if let Some(trace) = self.trace() {
            let (sprt, unit) = (trace.sprt, trace.sprt.model.unit());
            let lead = |verdict, games, likely: f64, unlikely: f64| {
                format!(
                    "{first} {verdict} after {games} games: its lead over {second} is nearer to \
                     {likely} than to {unlikely} {unit}."
                )
            };
            match trace.decision {
                Some((Verdict::H1, (games, _))) => lead("passed", games, sprt.elo1, sprt.elo0),
                Some((Verdict::H0, (games, _))) => lead("failed", games, sprt.elo0, sprt.elo1),
                None if self.is_out_of_games() => "The test ran out of games undecided.".into(),
                None => "The test is not decided yet.".into(),
            }
        } else if standing.is_small() {
            "There are too few games to say who is stronger.".into()
        } else if low > 0.0 || high < 0.0 {
            let side = if low > 0.0 { "stronger" } else { "weaker" };
            format!("{first} is {side} than {second}: {range}, with 95% confidence.")
        } else {
            format!("No difference is shown between {first} and {second}: {range}.")
        })
    }

    /// Reasons to distrust the figures.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings: Vec<String> = self.mirrors().into_iter().collect();
        warnings.extend(self.small_sample());
        warnings.extend(self.unbounded_ratings());
        warnings.extend(self.repeats());
        warnings.extend(self.forfeits());
        warnings.extend(self.doubts.iter().cloned());
        warnings
    }

    /// What was left out of the figures, and how to read them.
    pub(super) fn notes(&self) -> Vec<String> {
        let left_out = |number: u64, why: &str| {
            (number > 0).then(|| format!("Left out: {} {why}.", count(number, "game")))
        };
        let unplayed = self.setup.planned_games.filter(|&all| all > self.games());
        let notes = [
            unplayed
                .filter(|_| self.trace().is_none())
                .map(|all| format!("The run is not complete: {} of {all} games.", self.games())),
            self.trace().filter(|trace| trace.stopped_the_games()).map(|_| {
                "An SPRT stops when luck favours its verdict, so its Elo is biased; measure the \
                 size of a change with a fixed number of games."
                    .into()
            }),
            if self.is_paired() {
                left_out(self.unpaired(), "from unfinished pairs")
            } else {
                Some("The games are not in pairs, so each counts as independent.".into())
            },
            left_out(self.unfinished, "without a result"),
            left_out(self.nameless, "without two different player names"),
        ];
        notes.into_iter().flatten().collect()
    }

    fn mirrors(&self) -> Option<String> {
        let (mirrored, pairs) = (self.mirrored, self.pair_count);
        if mirrored < 2 || 2 * mirrored <= pairs {
            return None;
        }
        Some(if self.same_trees == pairs {
            format!(
                "The players search identical trees: in all {pairs} pairs both games have the same \
                 moves and node counts. Whatever differs between them has no effect at this limit."
            )
        } else {
            format!(
                "In {mirrored} of {pairs} pairs both games have the same moves: what differs \
                 between the players seldom or never changes a move at this limit."
            )
        })
    }

    fn small_sample(&self) -> Option<String> {
        let totals = (0..self.players().len()).map(|player| (player, self.total(player)));
        let (player, least) = totals.min_by_key(|(_, total)| total.games.games())?;
        let (size, unit) = match self.is_paired() {
            true => (least.pairs.observations(), "pair"),
            false => (least.games.games(), "game"),
        };
        let who = if self.is_tournament() { &self.players()[player] } else { "The sample" };
        least.is_small().then(|| {
            format!(
                "{who} has only {}. Below {MIN_OBSERVATIONS}, error bars and LOS mean little.",
                count(size, unit)
            )
        })
    }

    /// A rating is bounded only if a chain of points scored leads from each player to each other.
    fn unbounded_ratings(&self) -> Option<String> {
        let scored = |a, b| self.standing(a, b).games.points() > 0.0;
        if self.standings().next().is_none() {
            None
        } else if !self.links_everyone(|a, b| scored(a, b) || scored(b, a)) {
            Some("No games connect all the players, so there are no ratings.".into())
        } else if !self.links_everyone(scored) || !self.links_everyone(|a, b| scored(b, a)) {
            let who = if self.is_tournament() { "Some players" } else { "One player" };
            Some(format!(
                "{who} scored nothing against the rest. The gap is too wide to measure: its Elo \
                 and error are arbitrary."
            ))
        } else {
            None
        }
    }

    fn links_everyone(&self, link: impl Fn(usize, usize) -> bool) -> bool {
        let (mut reached, mut others): (_, Vec<_>) = (vec![0], (1..self.players().len()).collect());
        while let Some(from) = reached.pop() {
            reached.extend(others.extract_if(.., |to| link(from, *to)));
        }
        others.is_empty()
    }

    fn repeats(&self) -> impl Iterator<Item = String> {
        let share = |repeats: &Repeats| {
            let about = if repeats.is_exact() { "" } else { "About " };
            (repeats.share() >= HARMLESS_REPEATS)
                .then(|| format!("{about}{:.0}% of the games", 100.0 * repeats.share()))
        };
        let copies = share(&self.lines).map(|share| {
            format!(
                "{share} repeat an earlier one move for move, so the error bars are too narrow. \
                 Use more openings, or other seeds for runs that are merged."
            )
        });
        let is_news = copies.is_none() || self.openings.share() > 2.0 * self.lines.share();
        let openings = share(&self.openings).filter(|_| is_news).map(|share| {
            format!(
                "{share} repeat an opening with the same players and colours, so the error bars \
                 may be too narrow. Use more openings."
            )
        });
        copies.into_iter().chain(openings)
    }

    fn forfeits(&self) -> impl Iterator<Item = String> {
        self.players().iter().zip(&self.profiles).filter_map(|(name, profile)| {
            let losses = profile.endings.iter().map(|(cause, results)| (cause, results.0[0]));
            let forfeits: Vec<_> = losses.filter(|&(why, n)| why.is_forfeit() && n > 0).collect();
            let total = forfeits.iter().map(|(_, number)| number).sum();
            let causes: Vec<_> =
                forfeits.iter().map(|(cause, n)| format!("{}: {n}", cause.name())).collect();
            (total > 0).then(|| {
                format!("{name} forfeited {} ({}).", count(total, "game"), causes.join(", "))
            })
        })
    }
}
