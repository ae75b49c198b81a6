//! A plan, checked and then played. Games are saved in the order of the schedule, so the file and
//! the point at which a test stops do not depend on the number of jobs.

use std::io::Cursor;
use std::ops::ControlFlow;
use std::path::Path;

use super::engine_check::EngineCheck;
use super::game::Finished;
use super::manifest::Particulars;
use super::plan::{Fixture, Schedule};
use super::{GAMES_FILE, Manifest, MatchPlan, games_file};
use crate::lab::experiments::report::Tally;
use crate::lab::games::openings::{Openings, Spec};
use crate::lab::games::pgn::{self, PgnGame};
use crate::lab::games::pool::{self, Entrant, Pool, Worker};
use crate::lab::games::process::CHESS960;
use crate::lab::store::{Folder, Identity, Kind, Log, hash_file};

/// A test with no limit on games gives up after this many that tell it nothing.
const FRUITLESS_GAMES: u64 = 200;

/// The games so far.
struct Standing {
    tally: Tally,
    /// How many there were when the last pair came that was no repeat.
    last_news: u64,
}

pub enum Event<'a> {
    /// The folder is open, and the tally holds the games that were in it.
    Opened,
    /// A game is saved: `3 (dev vs base): 1-0 {White mates}`.
    Game(&'a str),
    Warning(&'a str),
}

pub struct Run {
    pub(super) plan: MatchPlan,
    pub(super) openings: Openings,
    schedule: Schedule,
    threads: usize,
    remarks: Vec<String>,
    particulars: Particulars,
    manifest: Manifest,
}

impl Run {
    pub const ALL_GAMES: u64 = u64::MAX / 2;

    /// Finds whatever is wrong with the engines, their options or the book.
    pub fn prepare(mut plan: MatchPlan) -> Result<Self, String> {
        pool::tidy_names(&mut plan.entrants);
        plan.entrants.iter_mut().try_for_each(Entrant::hash_files)?;
        let EngineCheck { variant, threads, terms, remarks } = EngineCheck::run(&plan)?;
        let MatchPlan { chess960, order, plies, seed, .. } = plan;
        let book = plan.book.clone();
        let openings = Openings::load(&Spec { book, variant, chess960, order, plies, seed })?;
        if openings.is_chess960() {
            for entrant in &mut plan.entrants {
                entrant.set_option(CHESS960, "true");
                entrant.start(plan.referee.timeout).map_err(|e| format!("for Chess960, {e}"))?;
            }
        }
        let book = plan.book.as_ref().map_or("generated openings", |_| openings.name());
        let particulars = Particulars {
            conditions: format!("{terms}, {book}"),
            book_hash: plan
                .book
                .as_deref()
                .filter(|book| book.is_file())
                .map(hash_file)
                .transpose()?,
            records_tablebases: true,
        };
        let manifest = Manifest::new(&plan, &openings, &particulars)?;
        Ok(Self {
            schedule: plan.schedule(),
            plan,
            openings,
            threads,
            remarks,
            particulars,
            manifest,
        })
    }

    /// Leaves out of the manifest what the run in `folder` did not record. Tablebases that it did
    /// not record are named by its games, and must be the same.
    pub fn adopt(&mut self, stored: &Identity, folder: &Path) -> Result<(), String> {
        for (number, entrant) in (1..).zip(&mut self.plan.entrants) {
            entrant.forget_files_unknown_to(stored, number);
        }
        let first_game = pgn::Reader::open(&folder.join(GAMES_FILE))
            .ok()
            .and_then(|mut games| games.next()?.ok());
        let then = first_game.as_ref().and_then(|game| game.tag("Referee")).unwrap_or_default();
        if then.contains("syzygy") && !stored.decisive().contains_key("referee.syzygy") {
            let now = self.plan.referee.rules();
            if then != now {
                let now = if now.is_empty() { "not set" } else { &now };
                return Err(
                    stored.refusal(folder, [format!("referee was {then}, and is now {now}")])
                );
            }
            self.particulars.records_tablebases = false;
        }
        self.manifest = Manifest::new(&self.plan, &self.openings, &self.particulars)?;
        Ok(())
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Covers the players and the conditions, but neither the number of games nor the shard.
    pub fn id(&self) -> &str {
        &self.manifest.id
    }

    /// `8+0.08, 1t, 16MB, book.epd`.
    pub fn conditions(&self) -> String {
        self.manifest.setup.conditions.clone()
    }

    /// The most processors that one game keeps busy.
    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn is_timed(&self) -> bool {
        self.plan.entrants.iter().any(|entrant| entrant.limits.is_timed())
    }

    /// The games of this shard, unless only a test limits them.
    pub fn games(&self) -> Option<u64> {
        self.schedule.games()
    }

    /// What can be seen to be amiss before any game.
    pub fn warnings(&self) -> Vec<String> {
        let distinct = self.openings.distinct();
        let repeats = self.schedule.rounds.filter(|&rounds| rounds > distinct).map(|rounds| {
            format!("{rounds} pairs need more openings than the {distinct} there are: some repeat")
        });
        let entrants = &self.plan.entrants;
        let twins = entrants.iter().enumerate().filter_map(|(index, later)| {
            let earlier = entrants[..index].iter().find(|earlier| earlier.plays_as(later))?;
            Some(format!("{} and {} are the same player", earlier.name, later.name))
        });
        let skipped = self.openings.warning().map(str::to_owned);
        self.remarks.iter().cloned().chain(skipped).chain(repeats).chain(twins).collect()
    }

    /// Plays the games that the folder lacks, until they are done, the test is decided, or the user
    /// interrupts.
    pub fn play(
        &mut self,
        path: &Path,
        jobs: usize,
        observe: &mut dyn FnMut(&Tally, Event),
    ) -> Result<Tally, String> {
        if let Some(stored) = Identity::stored(path, Kind::MATCH)? {
            self.adopt(&stored, path)?;
        }
        let folder = Folder::open(path, &self.manifest.identity)?;
        Ok(self.play_until(&folder, jobs, Self::ALL_GAMES, observe)?.0)
    }

    /// As [`Self::play`] in a folder that is open, but pauses once there are `most` games. Also says
    /// whether the run is over.
    pub fn play_until(
        &self,
        folder: &Folder,
        jobs: usize,
        most: u64,
        observe: &mut dyn FnMut(&Tally, Event),
    ) -> Result<(Tally, bool), String> {
        let mut setup = self.manifest.setup.clone();
        setup.planned_games = self.games();
        let mut standing = Standing { tally: Tally::new(setup), last_news: 0 };
        let mut log = games_file::open(folder, |game| self.count(game, &mut standing))?;
        if self.games().is_none_or(|games| games >= standing.tally.games()) {
            folder.describe(&self.manifest.identity)?;
        }
        observe(&standing.tally, Event::Opened);
        if !self.is_settled(&standing) {
            self.play_rest(&mut log, jobs, most, &mut standing, observe).map_err(|error| {
                format!("{error}\nFinished games are kept, and the same command resumes.")
            })?;
        }
        if self.is_fruitless(&standing) {
            let warning = "the games only repeat each other, so the test stops undecided";
            observe(&standing.tally, Event::Warning(warning));
        }
        let is_over = self.is_settled(&standing)
            || self.games().is_some_and(|games| standing.tally.games() >= games);
        Ok((standing.tally, is_over))
    }

    fn play_rest(
        &self,
        log: &mut Log,
        jobs: usize,
        most: u64,
        standing: &mut Standing,
        observe: &mut dyn FnMut(&Tally, Event),
    ) -> Result<(), String> {
        let games = standing.tally.games()..self.games().unwrap_or(most).min(most);
        let mut pool = Pool::new(&self.plan.entrants, jobs, self.plan.referee.timeout);
        pool.has_warned(&self.remarks);
        let play = |worker: &mut Worker, game| self.play_game(worker, self.schedule.fixture(game));
        pool.run(games, play, |game: Finished, warnings| {
            log.append(&game.pgn)?;
            let mut reader = pgn::Reader::new(GAMES_FILE, Cursor::new(game.pgn))?;
            reader.try_for_each(|record| self.count(&record?, standing))?;
            observe(&standing.tally, Event::Game(&game.summary));
            for warning in warnings.iter().chain(&game.forfeit) {
                observe(&standing.tally, Event::Warning(warning));
            }
            Ok(if self.is_settled(standing) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        log.sync()
    }

    fn is_settled(&self, standing: &Standing) -> bool {
        standing.tally.verdict().is_some() || self.is_fruitless(standing)
    }

    /// Whether an open-ended test would go on for ever: the players are twins, or the openings
    /// have run out and repeated games do not count.
    fn is_fruitless(&self, Standing { tally, last_news }: &Standing) -> bool {
        let since = if tally.only_repeats() { 0 } else { *last_news };
        self.games().is_none() && tally.games() >= since + FRUITLESS_GAMES
    }

    pub(super) fn names(&self, fixture: Fixture) -> [&str; 2] {
        fixture.players.map(|index| self.plan.entrants[index].name.as_str())
    }

    /// Adds a game, which has to be the next of the schedule.
    fn count(&self, record: &PgnGame, standing: &mut Standing) -> Result<(), String> {
        let Standing { tally, last_news } = standing;
        let fixture = self.schedule.fixture(tally.games());
        let ([white, black], round) = (self.names(fixture), fixture.pair().to_string());
        let due = [("Round", &*round), ("White", white), ("Black", black), ("RunId", self.id())];
        if let Some((tag, value)) = due.iter().find(|(tag, value)| record.tag(tag) != Some(value)) {
            return Err(format!("this is not the run's next game, whose {tag} is {value}"));
        }
        let before = tally.pairs(0, 1);
        tally.add(record)?;
        if tally.pairs(0, 1) != before {
            *last_news = tally.games();
        }
        Ok(())
    }
}
