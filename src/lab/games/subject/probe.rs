//! What an executable's options really do. Nothing but its own word says that it heeds them, that
//! it survives their values, or that it forgets one game before the next.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

use darkswitch::chess::{Game, Variant};

use crate::lab::games::openings::Openings;
use crate::lab::games::pool::{Entrant, Options, Pool, Side, Worker};
use crate::lab::games::process::{Engine, EngineError, Go, Reply, interrupt};
use crate::lab::games::referee::{Conclusion, Limits, Referee};
use crate::lab::games::{speedtest, workers};
use crate::lab::output::Progress;

/// The base's games whose positions are searched again. Few are worth the time on a clock, where
/// an option that changes no search may act all the same.
const GAMES: u64 = 8;
const TIMED_GAMES: u64 = 2;
/// The base may fail on this many positions, which are then left out.
const MAX_FAULTS: usize = 8;
/// An option that acts at once is still given this many searches in which to fail.
const LEAST_SEARCHES: usize = 20;
/// This many are repeated in a used process, to see whether it has forgotten its work.
const REPEATED_SEARCHES: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// It changes the search, or the engine varies too much to tell.
    Acts,
    /// It changed none of this many searches.
    Idle(usize),
    /// With it the engine did this, twice.
    Fails(String),
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Acts => f.write_str("acts"),
            Self::Idle(searches) => write!(f, "changed none of {searches} searches"),
            Self::Fails(fault) => write!(f, "the engine {fault}"),
        }
    }
}

impl Finding {
    /// Reads what [`fmt::Display`] has written.
    pub fn parse(text: &str) -> Option<Self> {
        let searches =
            || text.strip_prefix("changed none of ")?.strip_suffix(" searches")?.parse().ok();
        let fails = text.strip_prefix("the engine ").map(|fault| Self::Fails(fault.into()));
        fails.or_else(|| searches().map(Self::Idle)).or((text == "acts").then_some(Self::Acts))
    }
}

pub struct Probe {
    /// One for each set of options.
    pub findings: Vec<Finding>,
    /// Whether two processes of the base search alike.
    pub repeats: bool,
    /// Whether a process searches otherwise after a game, or after an option is set and set back.
    pub keeps_state: bool,
}

/// The searches that each set of options is put through, and the base's answers.
struct Trial<'a> {
    base: &'a Entrant,
    go: Go,
    timeout: Duration,
    /// Each game, with the ply at which its searches begin.
    games: Vec<(Game, usize)>,
    expected: Vec<Answer>,
    /// Whether the base itself has failed, so that an option may have merely met the same fault.
    is_shaky: bool,
}

/// All of a search that should repeat: its reply without the time, and its last line.
type Answer = (Reply, String);

impl Probe {
    /// Tries each of `changes` on the bench positions, and on those of games that `base` plays under
    /// its limits. A search by time does not repeat, so its place is taken by the depth that it reaches.
    pub fn run(
        base: &Entrant,
        rules: Variant,
        openings: &Openings,
        changes: &[&Options],
        jobs: usize,
    ) -> Result<Self, String> {
        let mut progress = Progress::new("options", changes.len() as u64);
        let mut trial = Trial::new(base, rules, openings, jobs)?;
        trial.record()?;
        let (own, mut keeps_state) = trial.judge(&[], usize::MAX)?;
        let repeats = matches!(own, Finding::Idle(_));
        let most = if repeats { usize::MAX } else { LEAST_SEARCHES };
        let mut findings = Vec::new();
        let judge = |(): &mut (), index: u64| trial.judge(changes[index as usize], most);
        workers::in_order(
            &mut vec![(); jobs],
            0..changes.len() as u64,
            judge,
            |(finding, lingers)| {
                keeps_state |= lingers;
                findings.push(finding);
                progress.advance(1, "");
                Ok(())
            },
        )?;
        Ok(Self { findings, repeats, keeps_state: keeps_state && repeats })
    }
}

impl<'a> Trial<'a> {
    fn new(
        base: &'a Entrant,
        rules: Variant,
        openings: &Openings,
        jobs: usize,
    ) -> Result<Self, String> {
        let mut limits = base.limits;
        let bench = speedtest::positions(rules, false).into_iter();
        let mut games = Vec::from_iter(bench.map(|position| (Game::new(position), 0)));
        let mut depths = Vec::new();
        let mut forfeits = Vec::new();
        // New processes make the games the same, whichever job plays them.
        let entrants = [(); 2].map(|()| base.clone().restarting(true));
        let play = |worker: &mut Worker, number| {
            let side = |entrant| Side { entrant, limits, options: &[] };
            let opening = openings.get(number);
            let first = opening.moves().len();
            Ok((worker.play(&Referee::adjudicating(), [0, 1].map(side), opening, number)?, first))
        };
        let count = if limits.is_timed() { TIMED_GAMES } else { GAMES };
        Pool::new(&entrants, jobs, None).run(0..count, play, |((mut record, end), first), _| {
            forfeits.extend(matches!(end, Conclusion::Forfeit(..)).then(|| end.reason()));
            depths.append(&mut record.depths);
            // The last position may have no move, or be the one that the engine failed on.
            if record.game.moves().len() > first {
                record.game.pop();
                games.push((record.game, first));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        interrupt::check()?;
        if let [reason, _, ..] = &forfeits[..] {
            return Err(format!(
                "at {limits}, {} forfeits {} of {count} games even as it is: {reason}. Give it a \
                 greater limit, or one of another kind",
                base.name,
                forfeits.len()
            ));
        } else if limits.is_timed() {
            depths.sort_unstable();
            // The lower quartile is about the middlegame's, whose searches cost most.
            let depth = depths.get(depths.len() / 4).map_or(1, |&depth| depth.max(1));
            limits = Limits { depth: Some(depth), ..Limits::default() };
        }
        Ok(Self {
            base,
            go: limits.go(),
            timeout: limits.hang_timeout(),
            games,
            expected: Vec::new(),
            is_shaky: !forfeits.is_empty(),
        })
    }

    fn start(&self) -> Result<Engine, String> {
        let mut engine = self.base.start(None)?;
        engine.prepare_to_measure(&[]).map_err(|error| self.base.blame(&error))?;
        Ok(engine)
    }

    /// Searches each position in turn, for as long as `goes_on` says so.
    fn search(
        &self,
        engine: &mut Engine,
        mut goes_on: impl FnMut(Answer) -> bool,
    ) -> Result<(), EngineError> {
        for (whole, first) in &self.games {
            engine.new_game()?;
            let mut game = Game::new(*whole.start());
            for ply in 0..=whole.moves().len() {
                if ply >= *first {
                    let mut line = String::new();
                    let reply = engine.search(&game, &self.go, self.timeout, |info| {
                        if !info.pv.is_empty() {
                            info.pv.clone_into(&mut line);
                        }
                    })?;
                    if !goes_on((Reply { elapsed: Duration::ZERO, ..reply }, line)) {
                        return Ok(());
                    }
                }
                whole.moves().get(ply).into_iter().for_each(|&mv| game.push(mv));
            }
        }
        Ok(())
    }

    /// Notes the base's answers. A game in which it fails would show no option's fault, and is dropped.
    fn record(&mut self) -> Result<(), String> {
        let mut faults = 0;
        loop {
            let mut expected = Vec::new();
            let searched = self.search(&mut self.start()?, |answer| {
                expected.push(answer);
                true
            });
            match searched {
                Ok(()) => {
                    self.expected = expected;
                    return Ok(());
                }
                Err(error) if error.is_fatal() || faults == MAX_FAULTS => {
                    return Err(format!("after `{}`, {}", self.go, self.base.blame(&error)));
                }
                Err(_) => faults += 1,
            }
            let mut searches = 0;
            let failed = self.games.iter().position(|(game, first)| {
                searches += game.moves().len() + 1 - first;
                searches > expected.len()
            });
            self.games.remove(failed.expect("a search was due"));
            self.is_shaky = true;
        }
    }

    /// What `options` do in at most `most` searches, and whether the engine then keeps any state.
    fn judge(&self, options: &[(String, String)], most: usize) -> Result<(Finding, bool), String> {
        let mut fault = String::new();
        // A fault that does not repeat may be the base's own.
        for _ in 0..2 {
            match self.compare(&mut self.start()?, options, most) {
                Ok(verdict) => return Ok(verdict),
                Err(EngineError::IllegalMove(_)) if self.is_shaky => {
                    return Ok((Finding::Acts, false));
                }
                Err(error) => fault = error.to_string(),
            }
            interrupt::check()?;
        }
        Ok((Finding::Fails(fault), false))
    }

    fn compare(
        &self,
        engine: &mut Engine,
        options: &[(String, String)],
        most: usize,
    ) -> Result<(Finding, bool), EngineError> {
        let present =
            |(name, _): &(String, String)| Some((name.clone(), engine.option(name)?.to_owned()));
        let before = Vec::from_iter(options.iter().filter_map(present));
        engine.configure(options)?;
        let differs = self.differs(engine, most)?;
        engine.configure(&before)?;
        let lingers = self.differs(engine, REPEATED_SEARCHES)?;
        let is_idle = !differs && most >= self.expected.len();
        Ok((if is_idle { Finding::Idle(self.expected.len()) } else { Finding::Acts }, lingers))
    }

    /// Whether any of the first `most` searches differs from the base's.
    fn differs(&self, engine: &mut Engine, most: usize) -> Result<bool, EngineError> {
        let mut differs = false;
        let mut done = 0;
        self.search(engine, |answer| {
            differs |= answer != self.expected[done];
            done += 1;
            done < most.min(self.expected.len()) && !(differs && done >= LEAST_SEARCHES)
        })?;
        Ok(differs)
    }
}
