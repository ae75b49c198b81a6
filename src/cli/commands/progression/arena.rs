//! A progression's real games, each survey and match in a folder of its own.

use darkswitch::chess::Rng;
use darkswitch::personality::Fingerprint;

use super::Progression;
use crate::cli::driver::{Failure, Session};
use crate::cli::improvement::DirectMatch;
use crate::lab::experiments::against_base::{AgainstBase, charged};
use crate::lab::experiments::progression::step_survey::{StepSurvey, Terms};
use crate::lab::experiments::progression::{Arena, Candidate, Encounter, ROAD_FILE, Road, Taken};
use crate::lab::experiments::survey::{Care, Limit, Race, Speeds, Standing};
use crate::lab::games::player::{BasePlayer, BuildOptions};
use crate::lab::games::pool::Entrant;
use crate::lab::games::process::interrupt;
use crate::lab::games::referee::{Limits, PLIES_PER_GAME};
use crate::lab::games::speedtest::Ratio;
use crate::lab::games::subject::Subject;
use crate::lab::output::note;
use crate::lab::store::Folder;

/// The least limit that a survey takes.
const LEAST_NODES: u64 = 10;

type Result<T> = std::result::Result<T, String>;

pub struct RunArena<'a> {
    plan: &'a Progression,
    session: &'a Session,
    /// Each personality so far, with the logarithm of its speed over the first's.
    players: Vec<(BasePlayer, f64)>,
    /// The surveys so far of the next step.
    surveys: usize,
    /// The games of the road that the folder holds. A resumed run goes over those again.
    stored_games: u64,
}

impl<'a> RunArena<'a> {
    pub fn new(plan: &'a Progression, session: &'a Session, road: &Road) -> Result<Self> {
        let stored = Road::read(session.folder.path()).ok();
        let stored_games = stored.as_ref().map_or(0, |road| road.games);
        let arena = Self {
            plan,
            session,
            players: vec![(plan.from.clone(), 0.0)],
            surveys: 0,
            stored_games,
        };
        stored.map_or_else(|| arena.save(road), |_| Ok(()))?;
        Ok(arena)
    }

    pub fn save(&self, road: &Road) -> Result<()> {
        self.session.folder.save(ROAD_FILE, road.to_toml().as_bytes()).map(drop)
    }

    /// Each folder's games have openings of their own.
    fn seed_for(&self, folder: &str) -> u64 {
        Rng::stream(self.plan.seed, Fingerprint::EMPTY.with(folder).0).next_u64()
    }

    fn player(&self, number: usize, step: &Candidate) -> BasePlayer {
        let from = self.plan.from.settings.name();
        let description = format!("Step {number} from {from}, which adds {}", step.name);
        let settings = step.settings.clone().named(format!("step-{number}")).described(description);
        BasePlayer { settings, ..self.plan.from.clone() }
    }

    /// One batch keeps every processor busy.
    fn compile(&self, steps: impl IntoIterator<Item = BasePlayer>) -> Result<()> {
        let all = [self.plan.from.clone()].into_iter().chain(steps);
        let players = Vec::from_iter(all.map(|base| base.player()));
        self.session.context.build(&players, &BuildOptions::default()).map(drop).map_err(message)
    }

    fn compiled(&self, player: &BasePlayer) -> Result<Entrant> {
        let player = player.player();
        let binary = self.session.context.build_one(&player, &BuildOptions::default());
        Entrant::new(&player, binary.map_err(message)?, Limits::default())
    }

    /// A step is timed against the one before: unlike engines differ too much from one position to
    /// the next for a small gain to show.
    fn time(&self, player: &BasePlayer, games: u64) -> Result<Option<Ratio>> {
        let Some(nodes) = self.plan.limit.nodes().filter(|_| self.plan.charges_speed) else {
            return Ok(None);
        };
        let name = player.settings.name();
        let timed = vec![(name.to_owned(), self.compiled(player)?)];
        let before = self.compiled(&self.players[self.players.len() - 1].0)?;
        let nodes = (games * nodes) as f64 * PLIES_PER_GAME;
        let faults = Speeds::measure(&self.session.folder, &before, timed, nodes, Care::ToPublish)?;
        match faults.first() {
            Some((_, fault)) => Err(format!("{name} {fault}")),
            None => Ok(Speeds::read(self.session.folder.path())?.get(name)),
        }
    }
}

impl Arena for RunArena<'_> {
    fn race(
        &mut self,
        candidates: &[Candidate],
        race: Race,
        most_games: u64,
    ) -> Result<(Standing, u64)> {
        let Progression { limit, charges_speed, book, .. } = self.plan;
        let step = self.players.len();
        let (base, log_speed) = &self.players[step - 1];
        self.surveys += 1;
        let folder = format!("step-{step}/survey-{}", self.surveys);
        let nodes = charged(limit.limits(), *log_speed).nodes;
        let terms = Terms {
            limit: nodes.map_or(*limit, |nodes| Limit::Nodes(nodes.max(LEAST_NODES))),
            charges_speed: *charges_speed,
            book: book.clone(),
            seed: self.seed_for(&folder),
            most_games,
        };
        let survey = StepSurvey::new(base, candidates, race, terms)?;
        let live = BuildOptions { live: true, ..BuildOptions::default() };
        let twins = self.session.context.build(&survey.twins(), &live).map_err(message)?;
        note!("Choosing step {step} among {} candidates", candidates.len());
        let path = self.session.folder.path().join(folder);
        let outcome = survey.play(&path, &twins, self.session.jobs.count())?;
        interrupt::check()?;
        Ok(outcome)
    }

    fn expect(&mut self, steps: &[Candidate]) -> Result<()> {
        self.compile((1..).zip(steps).map(|(number, step)| self.player(number, step)))
    }

    fn take(&mut self, step: &Candidate, games: u64) -> Result<Taken> {
        let Session { folder, command, .. } = self.session;
        let number = self.players.len();
        let player = self.player(number, step);
        let name = player.settings.name().to_owned();
        let own = Folder::lock_for(&folder.path().join(&name), super::COMMAND.name)?;
        let path = player.publish(&own, &name, &player.settings, command)?;
        self.compile([player.clone()])?;
        let speed = self.time(&player, games)?;
        let log_speed = self.players[number - 1].1 + speed.map_or(0.0, |speed| speed.log);
        self.players.push((player, log_speed));
        self.surveys = 0;
        let file = path.strip_prefix(folder.path()).unwrap_or(&path).display().to_string();
        Ok(Taken { file, speed })
    }

    fn play(&mut self, span: [usize; 2], games: u64) -> Result<Encounter> {
        let [(earlier, its_speed), (later, own_speed)] = span.map(|number| &self.players[number]);
        let folder = format!("step-{}/against-{}", span[1], span[0]);
        let name = later.settings.name();
        let terms = AgainstBase {
            games,
            sprt: None,
            limits: charged(self.plan.limit.limits(), *its_speed),
            book: self.plan.book.clone(),
            seed: self.seed_for(&folder),
        };
        let direct = DirectMatch {
            subject: &Subject::from(earlier.clone()),
            variant: &earlier.group_of(name, &later.settings),
            terms: &terms,
            build: &BuildOptions::default(),
        };
        let path = self.session.folder.path().join(folder);
        let tally =
            direct.play(name, &path, own_speed - its_speed, self.session).map_err(message)?;
        interrupt::check()?;
        Ok(Encounter {
            span,
            pairs: tally.pairs(0, 1),
            depths: tally.mean_depth(1).zip(tally.mean_depth(0)).map(Into::into),
            warnings: tally.evidence().warnings.into_iter().map(|it| it.sentence).collect(),
        })
    }

    fn record(&mut self, road: &Road) -> Result<()> {
        road.news().filter(|_| road.spans.is_empty()).inspect(|news| note!("{news}"));
        if road.games > self.stored_games { self.save(road) } else { Ok(()) }
    }
}

fn message(failure: Failure) -> String {
    failure.message().to_owned()
}
