//! The survey that chooses a step. Live twins play it, and they are shared by all steps of a road.

use std::path::{Path, PathBuf};

use darkswitch::personality::Settings;
use darkswitch::uci::twin_options;

use super::candidates::Candidate;
use crate::lab::experiments::survey::{
    Care, Engines, Goal, Limit, Race, RowRole, Speeds, Standing, Survey, SurveyPlan, SurveyReport,
    rows,
};
use crate::lab::games::openings::Openings;
use crate::lab::games::player::{BasePlayer, Player};
use crate::lab::games::pool::Options;
use crate::lab::games::subject::{PlayerVariant, Reach, Subject};
use crate::lab::store::Folder;

pub struct StepSurvey {
    survey: Survey,
    /// The base's structure, and then each other one that a candidate has.
    twins: Vec<Settings>,
    twin_of_row: Vec<usize>,
    base: BasePlayer,
}

/// What a step's survey has in common with an ordinary one.
pub struct Terms {
    pub limit: Limit,
    pub charges_speed: bool,
    pub book: Option<PathBuf>,
    pub seed: u64,
    pub most_games: u64,
}

impl StepSurvey {
    pub fn new(
        base: &BasePlayer,
        candidates: &[Candidate],
        race: Race,
        Terms { limit, charges_speed, book, seed, most_games }: Terms,
    ) -> Result<Self, String> {
        let mut twins = vec![base.settings.structure()];
        let mut twin_of_row = Vec::new();
        let mut variants = Vec::new();
        for Candidate { name, settings, .. } in candidates {
            let twin = settings.structure();
            let known = twins.iter().position(|known| known.hash() == twin.hash());
            twin_of_row.push(known.unwrap_or(twins.len()));
            twins.extend(known.is_none().then_some(twin));
            // Every candidate is played, even one that changes only speed or structure.
            variants.push(PlayerVariant {
                options: Some(options(&base.settings, settings)),
                reach: Reach::Search,
                is_powerless: false,
                ..base.group_of(name, settings)
            });
        }
        let subject = Subject::from(base.clone());
        let (mut rows, mut variants) = rows::build(&subject, variants, limit, charges_speed)?;
        rows.retain(|row| row.role == RowRole::Played);
        variants.truncate(rows.len());
        for (index, row) in rows.iter_mut().enumerate().filter(|(row, _)| twin_of_row[*row] > 0) {
            let others = (0..).zip(&twin_of_row).filter(|&(_, &twin)| twin > 0);
            row.conflicts.extend(others.map(|(other, _)| other).filter(|&it| it != index as u16));
        }
        let openings = Openings::load(&subject.openings(book, seed))?;
        let plan = SurveyPlan {
            player: subject.name().to_owned(),
            hash: subject.hash().to_string(),
            source: Some(base.source().to_string()),
            engine_name: None,
            launch: Vec::new(),
            left_out: Vec::new(),
            limits: vec![limit],
            seed,
            book: openings.name().to_owned(),
            book_hash: openings.hash(),
            charges_speed,
            shard: None,
            rows,
            interactions: Vec::new(),
        };
        let goal = Goal { games: Some(most_games), error: None };
        let race = Some(race);
        let survey = Survey { subject, plan, variants, openings, goal, keeps_games: false, race };
        Ok(Self { survey, twins, twin_of_row, base: base.clone() })
    }

    /// The players whose live twins [`Self::play`] needs.
    pub fn twins(&self) -> Vec<Player> {
        self.twins.iter().map(|settings| self.base.variant(settings.clone())).collect()
    }

    /// Plays what the folder at `path` lacks. Returns how the race stands, and its games.
    pub fn play(
        &self,
        path: &Path,
        twins: &[PathBuf],
        jobs: usize,
    ) -> Result<(Standing, u64), String> {
        let Survey { plan, variants, race, goal, .. } = &self.survey;
        let race = race.as_ref().expect("a step's survey is a race");
        let folder = Folder::open(path, &plan.identity()?)?;
        let as_base = options(&Settings::default(), &self.base.settings);
        let entrant =
            |twin: &PathBuf| Ok(self.survey.entrant(twin, plan.limits[0])?.with_options(&as_base));
        let entrants: Vec<_> = twins.iter().map(entrant).collect::<Result<_, String>>()?;
        if plan.charges_speed {
            // Compiling every candidate would take far longer than its games.
            let timed = variants.iter().flatten().zip(&self.twin_of_row).map(|(variant, &twin)| {
                let options = variant.options.as_deref().unwrap_or_default();
                (variant.name.clone(), entrants[twin].clone().with_options(options))
            });
            // Few races go on past their share.
            let most_games = goal.games.unwrap_or_default().max(1);
            let share = (2.0 * race.enough_pairs as f64 / most_games as f64).min(1.0);
            let (nodes, care) = (share * self.survey.nodes_expected(), Care::ToChoose { jobs });
            let faults = Speeds::measure(&folder, &entrants[0], timed.collect(), nodes, care)?;
            if let Some((name, fault)) = faults.first() {
                return Err(format!("with {name}, the engine {fault}"));
            }
        }
        let engines = Engines { entrants, of_row: self.twin_of_row.clone() };
        self.survey.play_on(&folder, &engines, jobs)?;
        let report = SurveyReport::read(path)?;
        Ok((race.standing(&report.main().fit, report.games / 2), report.games))
    }
}

fn options(before: &Settings, after: &Settings) -> Options {
    twin_options(before, after).map(|(name, value)| (name.to_owned(), value)).collect()
}
