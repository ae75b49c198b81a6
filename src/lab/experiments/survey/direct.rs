//! Ordinary matches of compiled binaries against the base, as a check on the survey or for what it
//! cannot vary. Each has a run folder of its own below the survey's.

use std::path::{Path, PathBuf};

use crate::lab::experiments::report::{self, Choices, Evidence};
use crate::lab::experiments::tournament::{MatchPlan, Run};
use crate::lab::games::player::Player;
use crate::lab::games::pool::Entrant;
use crate::lab::games::referee::{Limits, Referee};
use crate::lab::games::stats::Sprt;
use crate::lab::store::{Kind, file_name};

/// One side of a direct match.
pub struct Contestant<'a> {
    pub player: &'a Player,
    pub binary: &'a Path,
    pub limits: Limits,
}

pub struct Terms {
    pub games: u64,
    pub sprt: Option<Sprt>,
    pub book: Option<PathBuf>,
    /// The survey's own.
    pub seed: u64,
}

/// The match, from other openings than the survey's.
pub fn prepare(sides: [Contestant; 2], terms: &Terms) -> Result<Run, String> {
    let entrant = |Contestant { player, binary, limits }: Contestant| {
        Entrant::new(player, binary.to_owned(), limits)
    };
    let entrants = sides.into_iter().map(entrant).collect::<Result<_, _>>()?;
    Run::prepare(MatchPlan {
        sprt: terms.sprt,
        book: terms.book.clone(),
        seed: !terms.seed,
        referee: Referee::adjudicating(),
        ..MatchPlan::new(entrants, terms.games)
    })
}

/// Where a survey keeps the match of the row with this name.
pub fn folder(survey: &Path, row: &str) -> PathBuf {
    survey.join("direct").join(file_name(row))
}

/// What the row's match shows, with its number of games, if it has been played.
pub fn read(survey: &Path, row: &str) -> Result<Option<(Evidence, u64)>, String> {
    let folder = folder(survey, row);
    if Kind::of(&folder) != Some(Kind::MATCH) {
        return Ok(None);
    }
    let results = report::read(&[&folder], &Choices::default())?.results;
    Ok(results
        .first()
        .filter(|tally| tally.games() > 0)
        .map(|tally| (tally.evidence(), tally.games())))
}
