//! The work of a cycle. Each step of a round is a run in a folder of its own, which resumes by
//! itself. The steps take turns on all the processors, so that nothing disturbs a timed test.

use std::path::PathBuf;

use darkswitch::chess::Rng;
use darkswitch::personality::Settings;
use darkswitch::personality::network::Shape;

use super::Cycle;
use super::journal::{self, JOURNAL_FILE, Round};
use crate::cli::commands::selfplay::{self, PLIES_FROM_START};
use crate::cli::driver::{Output, Result, Session};
use crate::lab::experiments::report::Tally;
use crate::lab::experiments::tournament::{Event, MatchPlan, Run};
use crate::lab::games::Shard;
use crate::lab::games::player::{BasePlayer, BuildOptions};
use crate::lab::games::pool::Entrant;
use crate::lab::games::process::interrupt;
use crate::lab::games::stats::{Counts, Verdict};
use crate::lab::learning::selfplay::{DataFile, Goal, SelfPlayPlan};
use crate::lab::learning::training::{Method, StoredRun, Trained, Training, TrainingPlan};
use crate::lab::output::{Progress, note};
use crate::lab::store::{Folder, Identity, Kind};

/// The rate at which a network that the cycle began goes on. That of fine-tuning would be too low,
/// since each round adds much to what the network has seen.
const LATER_RATE: f32 = 0.001;

/// The folders within a round's.
const GAMES: &str = "games";
const TRAINING: &str = "training";
const TEST: &str = "test";

/// `settings`, evaluating with the network of `donor` as that does.
pub fn with_network_of(settings: &Settings, donor: &Settings) -> Result<Settings> {
    let values = donor.values();
    let file = donor.network_file().ok_or(format!("{} has no network", donor.name()))?;
    let mut changed = settings.with_network(file, Shape::of(donor), values.network.scale)?;
    changed.set("eval.kind", values.eval.kind.name())?;
    Ok(changed)
}

fn step_folder(session: &Session, round: u64, step: &str) -> PathBuf {
    session.folder.path().join(format!("round-{round}")).join(step)
}

impl Cycle {
    pub(super) fn run(&self, session: &Session) -> Result<Output> {
        let mut rounds: Vec<Round> = Vec::new();
        let mut log = session.folder.line_log(JOURNAL_FILE, |line| {
            let due = rounds.len() as u64 + 1;
            let round = Round::parse(line.text).filter(|round| round.number == due);
            rounds.push(round.ok_or(format!("it is not the record of round {due}"))?);
            Ok(())
        })?;
        loop {
            let load =
                |round: &Round| self.candidate(session, round.number, &round.file, &round.hash);
            let winner = rounds.iter().rfind(|round| round.has_won).map(load).transpose()?;
            let publish =
                |best| self.player.publish(&session.folder, "best", best, &session.command);
            let best_file = winner.as_ref().map(publish).transpose()?;
            let number = rounds.len() as u64 + 1;
            if number <= self.rounds {
                let last = rounds.last().map(load).transpose()?;
                match self.round(session, number, last, winner) {
                    Ok(round) => {
                        log.append(format!("{round}\n"))?;
                        log.sync()?;
                        note!("Round {number}: {}", round.verdict());
                        rounds.push(round);
                        continue;
                    }
                    Err(failure) if !interrupt::requested() => return Err(failure),
                    Err(_) => {}
                }
            }
            return Ok(journal::output(&rounds, session.folder.path(), best_file.as_deref()));
        }
    }

    /// The personality that a round has trained, from its `file` within the cycle's folder.
    fn candidate(&self, session: &Session, round: u64, file: &str, hash: &str) -> Result<Settings> {
        let path = session.folder.path().join(file);
        let settings = self.player.snapshot.personalities().load_path(&path)?;
        if settings.hash().to_string() != hash {
            let name = path.display();
            return Err(format!(
                "{name} has been changed, and the cycle needs it as round {round} left it"
            )
            .into());
        }
        Ok(settings.named(format!("round-{round}")))
    }

    /// `last` is the last round's candidate. Even one that lost is trained further, so that what it
    /// has learnt is kept.
    fn round(
        &self,
        session: &Session,
        number: u64,
        last: Option<Settings>,
        winner: Option<Settings>,
    ) -> Result<Round> {
        let seed = Rng::stream(self.training.method.seed, number).next_u64();
        self.play(session, number, seed, winner.as_ref())?;
        interrupt::check()?;
        let (trained, path) = self.train(session, number, seed, last.clone())?;
        let file = path.strip_prefix(session.folder.path())?.display().to_string();
        let hash = trained.settings.hash();
        let best = winner.unwrap_or_else(|| self.player.settings.clone());
        let mut round = Round {
            number,
            positions: trained.positions,
            held_out_loss: trained.losses.expect("the run has its data's hashes").kept,
            pairs: Counts([0; 5]),
            has_won: false,
            hash: hash.to_string(),
            file,
        };
        if last.iter().chain([&best]).all(|tested| tested.hash() != hash) {
            let candidate = self.candidate(session, number, &round.file, &round.hash)?;
            let tally = self.test(session, number, seed, [candidate, best])?;
            interrupt::check()?;
            round.pairs = tally.pairs(0, 1);
            let leads = round.pairs.points() > round.pairs.reversed().points();
            round.has_won = tally.verdict().map_or(leads, |verdict| verdict == Verdict::H1);
        }
        Ok(round)
    }

    fn base(&self, settings: Settings) -> BasePlayer {
        BasePlayer { settings, ..self.player }
    }

    fn play(&self, session: &Session, round: u64, seed: u64, winner: Option<&Settings>) -> Result {
        let mut generator = self.generator.clone();
        if let Some(winner) = winner {
            generator = with_network_of(&generator, winner)?.named(winner.name());
        }
        note!("Round {round}: self-play by {}", generator.name());
        let plan = SelfPlayPlan {
            base: self.base(generator),
            nodes: self.nodes,
            random_plies: PLIES_FROM_START,
            static_samples: 0,
            book: None,
            seed,
            shard: Shard::default(),
        };
        let folder = Folder::open(&step_folder(session, round, GAMES), &plan.identity()?)?;
        let goal = Goal::Positions(self.positions);
        selfplay::generate(&plan, goal, &BuildOptions::default(), &folder, session).map(drop)
    }

    /// Also returns the file of the trained personality.
    fn train(
        &self,
        session: &Session,
        round: u64,
        seed: u64,
        last: Option<Settings>,
    ) -> Result<(Trained, PathBuf)> {
        note!("Round {round}: training");
        // The first games are held out, and with the newest first none of them has ever been learnt.
        let recent = (1..=round).rev().take(self.history as usize);
        let mut paths = Vec::from_iter(recent.map(|round| step_folder(session, round, GAMES)));
        let given = self.training.data.iter().filter(|_| round < self.history);
        paths.extend(given.map(|file| file.path.clone()));
        let first = &self.training;
        let later_rate = (last.is_some() && !first.fine_tunes).then_some(LATER_RATE);
        let mut plan = TrainingPlan {
            fine_tunes: first.fine_tunes || last.is_some(),
            base: last.map_or_else(|| first.base.clone(), |last| self.base(last)),
            data: DataFile::find(&paths)?,
            method: Method { rate: first.method.rate.or(later_rate), seed, ..first.method },
            stored: StoredRun::default(),
            ..*first
        };
        let path = step_folder(session, round, TRAINING);
        if let Some(stored) = Identity::stored(&path, Kind::TRAINING)? {
            plan.adopt(&stored, &path);
        }
        let folder = Folder::open(&path, &plan.identity()?)?;
        let trained = Training::open(&plan, &folder, session.jobs.count())?.train()?;
        let file = plan.base.publish(&folder, "trained", &trained.settings, &session.command)?;
        Ok((trained, file))
    }

    /// Plays the candidate against the best.
    fn test(
        &self,
        session: &Session,
        round: u64,
        seed: u64,
        rivals: [Settings; 2],
    ) -> Result<Tally> {
        note!("Round {round}: testing against {}", rivals[1].name());
        let players = rivals.map(|settings| self.player.variant(settings));
        let binaries = session.context.build(&players, &BuildOptions::default())?;
        let entrant = |(player, binary)| Entrant::new(player, binary, self.test_limits);
        let entrants =
            players.iter().zip(binaries).map(entrant).collect::<std::result::Result<_, _>>()?;
        let mut run = Run::prepare(MatchPlan { entrants, seed, ..self.test.clone() })?;
        let (jobs, mut progress) = (session.jobs.of(run.threads()), Progress::new("games", None));
        Ok(run.play(&step_folder(session, round, TEST), jobs, &mut |tally, event| {
            if let Event::Warning(warning) = event {
                progress.warn([warning]);
            }
            progress.update(tally.games(), &tally.status());
        })?)
    }
}
