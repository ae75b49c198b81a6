//! A match of a variant against its base, as ablations, surveys and SPSA play them.

use std::path::{Path, PathBuf};

use super::report::Tally;
use super::tournament::{Event, MatchPlan, Run};
use crate::lab::games::referee::{Limits, Referee};
use crate::lab::games::stats::Sprt;
use crate::lab::games::subject::{PlayerVariant, Subject};
use crate::lab::output::Progress;

/// What such matches have in common. With one seed, all play the same openings.
#[derive(Clone, Default)]
pub struct AgainstBase {
    pub games: u64,
    pub sprt: Option<Sprt>,
    pub limits: Limits,
    pub book: Option<PathBuf>,
    pub seed: u64,
}

impl AgainstBase {
    /// The match of `variant`, whose binary comes first, and whose nodes are charged for a speed with
    /// this logarithm. Fails if the book or an option is wrong.
    pub fn prepare(
        &self,
        subject: &Subject,
        variant: &PlayerVariant,
        [own_binary, base_binary]: [&Path; 2],
        log_speed: f64,
    ) -> Result<Run, String> {
        let entrants = vec![
            subject.entrant(variant, own_binary, charged(self.limits, log_speed))?,
            subject.entrant(&subject.base, base_binary, self.limits)?,
        ];
        Run::prepare(MatchPlan {
            sprt: self.sprt,
            book: self.book.clone(),
            seed: self.seed,
            referee: Referee::adjudicating(),
            ..MatchPlan::new(entrants, self.games)
        })
    }

    /// Plays the games that `folder` lacks, and counts all of them on `progress`.
    pub fn play(
        &self,
        mut run: Run,
        name: &str,
        folder: &Path,
        jobs: usize,
        progress: &mut Progress,
    ) -> Result<Tally, String> {
        run.play(folder, jobs, &mut |tally, event| match event {
            Event::Opened => progress.skip(tally.games().min(self.games)),
            Event::Game(_) => progress.advance(1, &format!("{name}: {}", tally.status())),
            Event::Warning(warning) => progress.warn([format!("{name}: {warning}")]),
        })
    }
}

/// The limits of a player whose speed has this logarithm: a slower one gets fewer nodes.
pub fn charged(limits: Limits, log_speed: f64) -> Limits {
    let charge = |nodes: u64| ((nodes as f64 * log_speed.exp()).round() as u64).max(1);
    Limits { nodes: limits.nodes.map(charge), ..limits }
}
