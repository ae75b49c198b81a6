//! A match between each variant and its base.

use std::path::{Path, PathBuf};

use darkswitch::personality::{Modifier, Settings};

use super::variants::Variant;
use crate::lab::experiments::tournament::{MatchPlan, Run};
use crate::lab::games::player::{BasePlayer, Player};
use crate::lab::games::pool::Entrant;
use crate::lab::games::referee::{Limits, Referee};

/// What every match of an ablation has in common. With one seed, all play the same openings.
pub struct Terms {
    pub games: u64,
    pub limits: Limits,
    pub options: Vec<(String, String)>,
    pub book: Option<PathBuf>,
    pub seed: u64,
}

impl Terms {
    /// Why `variant` must play just as `base` does, going by the switch table. An equal tree on the
    /// workload proves nothing: the switch may wake in another position, or deeper.
    pub fn why_equal(&self, base: &Settings, variant: &Variant) -> Option<&'static str> {
        let only = |modifiers| variant.differs_only_in(base, modifiers);
        let has_clock = self.limits.tc.is_some();
        if only(&[]) {
            Some("it is the base")
        } else if !has_clock && only(&[Modifier::ClockOnly]) {
            Some("it needs a clock")
        } else if !self.limits.is_timed() && only(&[Modifier::SpeedOnly, Modifier::ClockOnly]) {
            Some("it only changes speed")
        } else {
            None
        }
    }

    /// The terms in words. Fails if the book or an option is wrong.
    pub fn describe(&self, base: &BasePlayer, binary: &Path) -> Result<String, String> {
        let run = self.prepare([(); 2].map(|()| (base.player(), binary)))?;
        Ok(format!("{} games each, {}", self.games, run.conditions()))
    }

    /// The match between two personalities, each with its binary.
    pub fn prepare(&self, sides: [(Player, &Path); 2]) -> Result<Run, String> {
        let entrant = |(player, binary): (Player, &Path)| {
            let mut entrant = Entrant::new(&player, binary.to_owned(), self.limits)?;
            entrant.options.clone_from(&self.options);
            Ok(entrant)
        };
        let entrants = sides.into_iter().map(entrant).collect::<Result<_, String>>()?;
        let mut plan = MatchPlan::new(entrants, self.games);
        (plan.seed, plan.book, plan.referee) =
            (self.seed, self.book.clone(), Referee::adjudicating());
        Run::prepare(plan)
    }
}
