//! What the figures mean, in sentences.

use super::Tally;
use super::fastchess::{bounds, terms};
use crate::lab::games::stats::{Estimate, NoElo, Sprt, Verdict};
use crate::lab::output::text::{count, tidy};

/// What the games show of the first player against the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
    Stronger,
    Weaker,
    NotShown,
    TooFewGames,
}

impl Lead {
    pub fn words(self) -> &'static str {
        ["stronger", "weaker", "no difference shown", "undecided"][self as usize]
    }
}

/// What a test is, and what it may cost.
pub fn forecast(sprt: &Sprt) -> String {
    let (on_a_bound, midway) = sprt.expected_games();
    let rounded = |games: u64| {
        let unit = 10u64.pow(games.max(10).ilog10() - 1);
        ((games + unit / 2) / unit * unit).max(2)
    };
    format!(
        "SPRT {} ({}): expect about {} games if the truth is on a bound, {} if it is midway, \
         fewer if it is far outside",
        bounds(sprt),
        terms(sprt),
        rounded(on_a_bound),
        rounded(midway)
    )
}

impl Tally {
    /// Whether the test ended undecided because there are no more games, or no new ones.
    pub(super) fn is_out_of_games(&self) -> bool {
        let played_all = self.setup.planned_games.is_some_and(|all| self.games() >= all);
        self.verdict().is_none() && (played_all || self.is_exhausted())
    }

    /// Goes by the 95% interval where there is a sound one, and else by the signs of the results.
    pub fn lead(&self) -> Lead {
        let standing = self.standing(0, 1);
        let ahead = match standing.elo() {
            Ok(Estimate { low, high, .. }) if !standing.is_small() => {
                (low > 0.0 || high < 0.0).then_some(low > 0.0)
            }
            _ => standing.rout(),
        };
        match ahead {
            Some(true) => Lead::Stronger,
            Some(false) => Lead::Weaker,
            None if standing.is_small() => Lead::TooFewGames,
            None => Lead::NotShown,
        }
    }

    /// The outcome of a match between two players.
    pub(super) fn conclusion(&self) -> Option<String> {
        let [first, second] = self.players() else { return None };
        let evidence = self.evidence();
        Some(if self.is_mirrored() {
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
        } else {
            let lead = self.lead();
            let is_shown = matches!(lead, Lead::Stronger | Lead::Weaker);
            let [losses, draws, wins] = self.standing(0, 1).games.0;
            let side = lead.words();
            match evidence.elo {
                _ if is_shown && draws + losses.min(wins) == 0 => {
                    let verb = if wins > 0 { "won" } else { "lost" };
                    format!("{first} {verb} every game against {second}. It is the {side}.")
                }
                Ok(Estimate { low, high, .. }) if !evidence.is_small => {
                    let range = format!("{:+.1} to {:+.1} Elo", tidy(low, 1), tidy(high, 1));
                    if is_shown {
                        format!("{first} is {side} than {second}: {range}, with 95% confidence.")
                    } else {
                        format!("No difference is shown between {first} and {second}: {range}.")
                    }
                }
                _ if is_shown => format!(
                    "{first} is {side} than {second}, by +{wins} ={draws} -{losses}. These games do not say by how much."
                ),
                Err(NoElo::AllAlike) => "The results are all alike, so they give no Elo.".into(),
                _ => "There are too few games to say who is stronger.".into(),
            }
        })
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
            (!self.is_paired()).then(|| {
                let which = if self.is_tournament() { "Some or all of the" } else { "The" };
                format!("{which} games are not in pairs, so each counts as independent.")
            }),
            left_out(self.unpaired(), "from unfinished pairs"),
            left_out(self.unfinished, "without a result"),
            left_out(self.nameless, "without two different player names"),
        ];
        notes.into_iter().flatten().chain(self.file_notes.iter().cloned()).collect()
    }
}
