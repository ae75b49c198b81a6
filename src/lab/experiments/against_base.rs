//! A match of a compiled variant against its base, as ablations and surveys play them.

use std::path::{Path, PathBuf};

use darkswitch::personality::Settings;

use super::report::Tally;
use super::tournament::{Event, MatchPlan, Run};
use crate::lab::games::player::{BasePlayer, Player};
use crate::lab::games::pool::{Entrant, Options};
use crate::lab::games::referee::{Limits, Referee};
use crate::lab::games::stats::Sprt;
use crate::lab::output::Progress;

/// About the length of an adjudicated game.
pub const PLIES_PER_GAME: f64 = 125.0;

/// What such matches have in common. With one seed, all play the same openings.
#[derive(Clone, Default)]
pub struct AgainstBase {
    pub games: u64,
    pub sprt: Option<Sprt>,
    pub limits: Limits,
    pub options: Options,
    pub book: Option<PathBuf>,
    pub seed: u64,
}

impl AgainstBase {
    /// The match of `variant`, whose binary comes first, and whose nodes are charged for a speed with
    /// this logarithm. Fails if the book or an option is wrong.
    pub fn prepare(
        &self,
        base: &BasePlayer,
        variant: &Settings,
        [own_binary, base_binary]: [&Path; 2],
        log_speed: f64,
    ) -> Result<Run, String> {
        let entrant = |player: Player, binary: &Path, limits| {
            let entrant = Entrant::new(&player, binary.to_owned(), limits);
            entrant.map(|entrant| entrant.with_options(&self.options))
        };
        let entrants = vec![
            entrant(base.variant(variant.clone()), own_binary, charged(self.limits, log_speed))?,
            entrant(base.player(), base_binary, self.limits)?,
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
