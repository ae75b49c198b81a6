//! What the figures mean, in sentences.

use super::Tally;
use crate::lab::games::stats::{Estimate, NoElo, Verdict, tidy};

/// `1 game`, `2 games`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Tally {
    /// Whether the test ended undecided because there are no more games, or no new ones.
    pub(super) fn is_out_of_games(&self) -> bool {
        let played_all = self.setup.planned_games.is_some_and(|all| self.games() >= all);
        self.verdict().is_none() && (played_all || self.is_exhausted())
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
            match evidence.elo {
                Err(NoElo::WonAll) => format!("{first} won every game against {second}."),
                Err(NoElo::LostAll) => format!("{first} lost every game against {second}."),
                Err(NoElo::AllAlike) => "The results are all alike, so they give no Elo.".into(),
                Ok(Estimate { low, high, .. }) if !evidence.is_small => {
                    let range = format!("{:+.1} to {:+.1} Elo", tidy(low, 1), tidy(high, 1));
                    let side = if low > 0.0 { "stronger" } else { "weaker" };
                    if evidence.is_significant() {
                        format!("{first} is {side} than {second}: {range}, with 95% confidence.")
                    } else {
                        format!("No difference is shown between {first} and {second}: {range}.")
                    }
                }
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
