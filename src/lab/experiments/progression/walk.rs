//! Choosing each step by a survey, and measuring it by other games.

use darkswitch::personality::Settings;

use super::budget::{Budget, Share};
use super::candidates::{Candidate, Destination};
use super::road::{Encounter, Road, RunnerUp, Step};
use crate::lab::experiments::survey::{Race, Standing};
use crate::lab::games::speedtest::Ratio;

const RUNNERS_UP: usize = 5;
/// A span reaches back about this many Elo. Across more, the games would tell little.
const SPAN_ELO: f64 = 300.0;

/// Where the games of a road are played. The first personality has the number 0, and each step's the next.
pub trait Arena {
    /// Runs a survey of `candidates` from the last personality, and returns its games too.
    fn race(
        &mut self,
        candidates: &[Candidate],
        race: Race,
        most_games: u64,
    ) -> Result<(Standing, u64), String>;

    /// Hears of all the steps at once, where they are known beforehand.
    fn expect(&mut self, _steps: &[Candidate]) -> Result<(), String> {
        Ok(())
    }

    /// Makes `step` the last personality. It will play about so many games.
    fn take(&mut self, step: &Candidate, games: u64) -> Result<Taken, String>;

    /// Plays the later of two personalities against the earlier, on openings that no other games have.
    fn play(&mut self, span: [usize; 2], games: u64) -> Result<Encounter, String>;

    /// Hears of the road whenever it has grown.
    fn record(&mut self, road: &Road) -> Result<(), String>;
}

#[derive(Default)]
pub struct Taken {
    /// The step's file, within the run's folder.
    pub file: String,
    /// Its nodes a second over those of the step before, where those are charged.
    pub speed: Option<Ratio>,
}

/// How the steps are found.
pub enum Route {
    Surveyed { most_steps: usize },
    Given(Vec<Candidate>),
}

impl Route {
    /// About how many steps there will be, and among how many candidates the first is chosen.
    pub fn outlook(&self, from: &Settings, destination: &Destination) -> (usize, usize) {
        match self {
            Self::Given(steps) => (steps.len(), 1),
            Self::Surveyed { most_steps } => {
                let singles = destination.singles(from);
                let families = destination.families(from, &singles);
                (steps_ahead(&singles, &families).min(*most_steps), singles.len())
            }
        }
    }
}

/// About half of the changes turn out too small to be told apart, and go with their families.
fn steps_ahead(singles: &[Candidate], families: &[Candidate]) -> usize {
    (singles.len() + families.len()).div_ceil(2)
}

struct Walk<'a, A> {
    arena: &'a mut A,
    road: &'a mut Road,
    destination: &'a Destination,
    budget: Budget,
    here: Settings,
}

/// Adds the steps from `from` to `road`, and then the longer spans.
pub fn walk(
    arena: &mut impl Arena,
    road: &mut Road,
    (from, destination): (&Settings, &Destination),
    route: &Route,
    budget: Budget,
) -> Result<(), String> {
    let mut walk = Walk { arena, road, destination, budget, here: from.clone() };
    match route {
        Route::Surveyed { most_steps } => walk.find_steps(*most_steps)?,
        Route::Given(steps) => walk.follow(steps)?,
    }
    walk.play_spans()
}

impl<A: Arena> Walk<'_, A> {
    fn follow(&mut self, steps: &[Candidate]) -> Result<(), String> {
        self.arena.expect(steps)?;
        for (done, step) in steps.iter().enumerate() {
            let Some(share) = self.budget.share(steps.len() - done, 1, 0) else {
                self.run_out();
                break;
            };
            self.take(step, Vec::new(), share)?;
        }
        Ok(())
    }

    fn find_steps(&mut self, most_steps: usize) -> Result<(), String> {
        let mut takes_singles = true;
        for steps_left in (1..=most_steps).rev() {
            let singles = self.destination.singles(&self.here);
            let families = self.destination.families(&self.here, &singles);
            if singles.is_empty() {
                break;
            }
            // Single steps must leave enough for the families, if the road is ever to end.
            let reserve = families.len().min(steps_left - 1) as u64 * Budget::least(families.len());
            let steps = steps_ahead(&singles, &families).min(steps_left);
            let share = self.budget.share(steps, singles.len(), reserve).filter(|_| takes_singles);
            if let Some(share) = share {
                // The survey of a family of one would only be this one over again.
                let must_choose = singles.len() == families.len();
                let sizes = singles.iter().map(|single| single.changes.len()).collect();
                if self.choose(&singles, sizes, share, must_choose)? {
                    continue;
                }
            }
            if std::mem::take(&mut takes_singles) && families.len() < singles.len() {
                let why = if share.is_some() { "could be told from zero" } else { "had its games" };
                let step = self.road.steps.len() + 1;
                let note = format!(
                    "From step {step} on, no single change {why}, so the rest go by families."
                );
                self.road.notes.push(note);
            }
            let steps = families.len().min(steps_left);
            let Some(share) = self.budget.share(steps, families.len(), 0) else {
                self.run_out();
                break;
            };
            self.choose(&families, vec![1; families.len()], share, true)?;
        }
        Ok(())
    }

    /// Takes the best of `candidates` if it is shown to gain, or if it `must`. Says whether it did.
    fn choose(
        &mut self,
        candidates: &[Candidate],
        sizes: Vec<usize>,
        share: Share,
        must: bool,
    ) -> Result<bool, String> {
        if let [only] = candidates {
            return self.take(only, Vec::new(), share).map(|()| true);
        }
        let race = Race { sizes, enough_pairs: share.survey / 2 };
        let most_games = if must { share.survey } else { share.long_survey };
        let (standing, games) = self.arena.race(candidates, race, most_games)?;
        self.budget.spend(games);
        self.road.games += games;
        let leader = standing.order[0];
        let runner_up = |&row: &usize| {
            let (Candidate { name, changes, .. }, gain) =
                (&candidates[row], standing.effects[row].ok()?);
            // Bundles get few games, and most would be listed for their luck alone.
            (must || changes.len() == 1 || gain.elo > gain.error)
                .then(|| RunnerUp { name: name.clone(), gain })
        };
        let runners_up = standing.order[1..].iter().filter_map(runner_up).take(RUNNERS_UP);
        if standing.is_clear || must {
            let share = standing.effects[leader].map_or(share, |gain| share.for_gain(gain.elo));
            self.take(&candidates[leader], runners_up.collect(), share)?;
        }
        Ok(standing.is_clear || must)
    }

    fn take(
        &mut self,
        step: &Candidate,
        runners_up: Vec<RunnerUp>,
        share: Share,
    ) -> Result<(), String> {
        let step = &self.with_the_unseen(step);
        let number = self.road.steps.len() + 1;
        let Taken { file, speed } = self.arena.take(step, share.measure)?;
        let encounter = self.arena.play([number - 1, number], share.measure)?;
        self.budget.spend(share.measure);
        self.road.games += share.measure;
        self.road.steps.push(Step {
            name: step.name.clone(),
            changes: step.changes.iter().map(|change| change.name.clone()).collect(),
            file,
            speed,
            runners_up,
            encounter,
        });
        self.here = step.settings.clone();
        self.arena.record(self.road)
    }

    /// The last step also takes what no game can show, so that the road ends at its destination.
    fn with_the_unseen(&mut self, step: &Candidate) -> Candidate {
        let (seen, unseen) = self.destination.changes(&step.settings);
        let is_last = seen.is_empty() && !unseen.is_empty();
        let Some(settings) = self.destination.apply(&step.settings, &unseen).filter(|_| is_last)
        else {
            return step.clone();
        };
        let names = Vec::from_iter(unseen.iter().map(|change| &change.name[..])).join(", ");
        self.road
            .notes
            .push(format!("The last step also has what these games cannot show: {names}."));
        Candidate { settings, ..step.clone() }
    }

    fn run_out(&mut self) {
        let steps = self.road.steps.len();
        self.road
            .notes
            .push(format!("The games ran out after step {steps}; more --games go further."));
    }

    /// Spans end at evenly spaced steps, of which the last is one.
    fn play_spans(&mut self) -> Result<(), String> {
        let steps = self.road.steps.len();
        let (spans, games) = self.budget.spans(steps.saturating_sub(1));
        let gains =
            Vec::from_iter(self.road.steps.iter().map(|it| it.encounter.pairs.estimate().elo));
        for end in (1..=spans).map(|span| 1 + (span * (steps - 1)).div_ceil(spans)) {
            let is_near = |&start: &usize| gains[start..end].iter().sum::<f64>().abs() <= SPAN_ELO;
            let start = (0..end - 2).rev().take_while(is_near).last().unwrap_or(end - 2);
            self.road.spans.push(self.arena.play([start, end], games)?);
            self.road.games += games;
            self.arena.record(self.road)?;
        }
        Ok(())
    }
}
