//! A UCI engine in a child process. Every wait has a deadline and every output a size limit.

mod channel;
mod child;
pub mod interrupt;
mod options;
mod protocol;
mod reports;
pub mod scheduling;
pub mod thought;
mod uci_log;

pub use options::{Advertised, OptionKind, UciOption};
pub use protocol::{Clock, Go, Info};
pub use uci_log::UciLog;

use child::Child;
use darkswitch::chess::{Game, Move, Position, Score, Variant};
use protocol::{PositionCommand, is_complaint, quotable};
use reports::Reports;
use std::fmt::{self, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

pub const CHESS960: &str = "UCI_Chess960";
/// How long an engine may take over `uci` or `isready`, unless the caller says otherwise.
pub const READY_TIMEOUT: Duration = Duration::from_secs(30);
/// How long an engine that is still searching may take to obey `stop`.
const STOP_TIMEOUT: Duration = Duration::from_millis(500);
/// An engine that passes this many times its node limit, and the margin, will never stop.
const RUNAWAY_FACTOR: u64 = 10;
const RUNAWAY_MARGIN: u64 = 1_000_000;
/// A book or a tablebase may claim any depth, but does so at once.
const RUNAWAY_DEPTH_TIME: Duration = Duration::from_secs(3);
const MAX_REMARKS: usize = 8;

/// Why an engine is of no further use. It reads as a predicate: "stockfish {error}".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EngineError {
    Start(String),
    /// The process ended, with this exit status and standard error.
    Died(String),
    Timeout {
        awaited: &'static str,
        after: Duration,
    },
    Flood(&'static str),
    IllegalMove(String),
    Option(String),
    /// The engine searched far past its limit, by this evidence.
    IgnoresLimit(String),
    /// The user asked this program to stop.
    Interrupted,
}

impl EngineError {
    /// Whether the run is at an end, since another process would do the same in every game.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Start(_) | Self::Option(_) | Self::IgnoresLimit(_) | Self::Interrupted)
    }
}

impl fmt::Display for EngineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start(cause) => write!(f, "could not be started: {cause}"),
            Self::Died(how) => write!(f, "stopped running ({how})"),
            Self::Timeout { awaited, after } => {
                write!(f, "sent no {awaited} within {:.1} s", after.as_secs_f64())
            }
            Self::Flood(what) => write!(f, "flooded its output with {what}"),
            Self::IllegalMove(text) => write!(f, "played the illegal move {text:?}"),
            Self::Option(complaint) => f.write_str(complaint),
            Self::IgnoresLimit(evidence) => {
                write!(f, "ignores the limit: {evidence}. Give it a limit of another kind")
            }
            Self::Interrupted => f.write_str("was interrupted"),
        }
    }
}

impl std::error::Error for EngineError {}

/// The answer to one `go`, with the last figures that the engine gave for its first line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reply {
    /// A legal move; `None` only where there is none.
    pub best: Option<Move>,
    /// The last exact score, or failing that the last bound.
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Wall time from `go` to `bestmove`.
    pub elapsed: Duration,
}

/// What an engine has said outside the protocol, and nobody has taken yet.
#[derive(Default)]
struct Remarks(Vec<String>);

impl Remarks {
    /// Keeps a line if it is free text, and `is_wanted`.
    fn hear(&mut self, word: &str, rest: &str, is_wanted: impl Fn(&str) -> bool) {
        let text = match (word, protocol::first_word(rest)) {
            ("info", ("string", text)) => quotable(text),
            ("" | "info" | "id" | "option", _) => return,
            _ => quotable(&format!("{word} {rest}")),
        };
        if self.0.len() < MAX_REMARKS && is_wanted(&text) && !self.0.contains(&text) {
            self.0.push(text);
        }
    }
}

/// A running engine. Dropping it ends the process, and so does the death of this program.
pub struct Engine {
    child: Child,
    name: String,
    options: Advertised,
    ready_timeout: Duration,
    chess960: bool,
    position: PositionCommand,
    command: String,
    remarks: Remarks,
}

/// The option that an engine needs for a game from `start`, if it needs one.
pub fn chess960_option(start: &Position) -> Option<(String, String)> {
    start.needs_chess960().then(|| (CHESS960.to_owned(), true.to_string()))
}

impl Engine {
    /// Starts a program, shakes hands and sets options, each of which it must advertise.
    pub fn start(program: &Path, options: &[(String, String)]) -> Result<Self, EngineError> {
        Self::launch(Command::new(program), options, READY_TIMEOUT, None)
    }

    /// Prepares searches of `positions` that are measured, so no book may answer in their place.
    pub fn prepare_to_measure(&mut self, positions: &[Position]) -> Result<(), EngineError> {
        if self.option("OwnBook").is_some() {
            self.set_option("OwnBook", "false")?;
        }
        if positions.iter().any(Position::needs_chess960) {
            self.set_option(CHESS960, "true")?;
        }
        Ok(())
    }

    /// As `start`, for any command and with another limit on the wait for `uciok` and `readyok`.
    pub fn launch(
        command: Command,
        options: &[(String, String)],
        ready_timeout: Duration,
        log: Option<UciLog>,
    ) -> Result<Self, EngineError> {
        let mut child = Child::spawn(command, log)?;
        let mut name = String::new();
        let mut advertised = Advertised::default();
        let mut remarks = Remarks::default();
        child.ask("uci\n", "uciok", ready_timeout, |word, rest| {
            match (word, protocol::first_word(rest)) {
                ("option", _) => advertised.add(rest),
                ("id", ("name", text)) => name = quotable(text),
                _ => remarks.hear(word, rest, is_complaint),
            }
            Ok(())
        })?;
        let mut engine = Self {
            child,
            name,
            options: advertised,
            ready_timeout,
            chess960: false,
            position: PositionCommand::default(),
            command: String::new(),
            remarks,
        };
        engine.configure(options)?;
        Ok(engine)
    }

    /// Sets options and waits for their effect. An error in answer is a refusal, and whatever
    /// else the engine answers is kept as a remark.
    pub fn configure(&mut self, options: &[(String, String)]) -> Result<(), EngineError> {
        if options.is_empty() {
            return self.synchronize("isready\n");
        }
        options.iter().try_for_each(|(name, value)| self.set_option(name, value))?;
        let mut answer = Remarks::default();
        let asked = self.child.ask("isready\n", "readyok", self.ready_timeout, |word, rest| {
            answer.hear(word, rest, |_| true);
            Ok(())
        });
        let is_error = |text: &&String| text.to_ascii_lowercase().starts_with("error");
        if let Some(error) = answer.0.iter().find(is_error) {
            return Err(EngineError::Option(format!("refused its options: {error}")));
        }
        self.remarks.0.append(&mut answer.0);
        asked.map(drop)
    }

    /// Its answers to options and its complaints, on either stream, since the last call.
    pub fn take_remarks(&mut self) -> Vec<String> {
        self.remarks.0.drain(..).chain(self.child.complaints.try_iter()).collect()
    }

    /// What it gave as `id name`.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn pid(&self) -> u32 {
        self.child.pid()
    }

    /// An option's value: as last set, or else its default.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.value(name)
    }

    pub fn advertised(&self) -> &Advertised {
        &self.options
    }

    /// The game that it plays, going by `UCI_Variant`.
    pub fn variant(&self) -> Variant {
        match self.option("UCI_Variant") {
            Some(name) if name.eq_ignore_ascii_case("losalamos") => Variant::LosAlamos,
            _ => Variant::Chess,
        }
    }

    /// Sets an option, after checking its name and value against what the engine advertised.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        let command = self.options.set(name, value).map_err(EngineError::Option)?;
        if name.eq_ignore_ascii_case(CHESS960) {
            self.chess960 = value.eq_ignore_ascii_case("true");
        }
        self.child.send(&command, self.ready_timeout)
    }

    /// Makes the engine forget the last game, and waits until it has.
    pub fn new_game(&mut self) -> Result<(), EngineError> {
        self.synchronize("ucinewgame\nisready\n")
    }

    /// Sends commands that end by themselves, and joins what follows `word` in each line of their answer.
    pub fn run(
        &mut self,
        commands: &str,
        word: &str,
        timeout: Duration,
    ) -> Result<String, EngineError> {
        let mut answer = String::new();
        let hear = |first: &str, rest: &str| {
            if first == word {
                answer += rest.trim();
            }
            self.remarks.hear(first, rest, is_complaint);
            Ok(())
        };
        self.child.ask(&format!("{commands}isready\n"), "readyok", timeout, hear)?;
        Ok(answer)
    }

    fn synchronize(&mut self, commands: &str) -> Result<(), EngineError> {
        let hear = |word: &str, rest: &str| {
            self.remarks.hear(word, rest, is_complaint);
            Ok(())
        };
        self.child.ask(commands, "readyok", self.ready_timeout, hear).map(drop)
    }

    /// Searches the last position of a game, passing each report to `on_info`, whole even if it
    /// came on several lines. After an error the engine may still be searching: drop it and start
    /// another.
    pub fn search(
        &mut self,
        game: &Game,
        go: &Go,
        timeout: Duration,
        mut on_info: impl FnMut(&Info),
    ) -> Result<Reply, EngineError> {
        self.command.clear();
        writeln!(self.command, "{}\n{go}", self.position.update(game, self.chess960))
            .expect("a string takes any text");
        let mut reports = Reports::default();
        let started = Instant::now();
        let answer = self.child.ask(&self.command, "bestmove", timeout, |word, rest| {
            if word != "info" || rest.starts_with("string") {
                self.remarks.hear(word, rest, is_complaint);
                return Ok(());
            }
            reports.add(&Info::parse(rest), &mut on_info);
            runaway(go, &reports.reply, started).map(EngineError::IgnoresLimit).map_or(Ok(()), Err)
        });
        let elapsed = started.elapsed();
        reports.finish(&mut on_info);
        let mut reply = Reply { elapsed, ..reports.reply };
        let answer = match answer {
            Err(error @ EngineError::Timeout { .. }) => {
                return Err(self.explain_timeout(go, reports, timeout).unwrap_or(error));
            }
            answer => answer?,
        };
        let (text, _) = protocol::first_word(answer);
        reply.best = game.position().parse_uci(text);
        if reply.best.is_none() && game.position().has_legal_move() {
            return Err(EngineError::IllegalMove(text.chars().take(16).collect()));
        }
        Ok(reply)
    }

    /// An engine that obeys `stop` had not hung. Unless its figures show that it was merely slow,
    /// it does not know the limit.
    fn explain_timeout(
        &mut self,
        go: &Go,
        mut reports: Reports,
        waited: Duration,
    ) -> Option<EngineError> {
        if go.movetime.is_some() || go.clocks != [None; 2] {
            return None;
        }
        let hear = |word: &str, rest: &str| {
            if word == "info" {
                reports.add(&Info::parse(rest), &mut |_| ());
            }
            Ok(())
        };
        self.child.ask("stop\n", "bestmove", STOP_TIMEOUT, hear).ok()?;
        reports.finish(&mut |_| ());
        let Reply { nodes, depth, .. } = reports.reply;
        let within_nodes = go.nodes.is_none() || nodes.is_some() && nodes <= go.nodes;
        let within_depth = go.depth.is_none() || depth.is_some() && depth <= go.depth;
        let evidence = format!("it was still searching {:.1} s after `{go}`", waited.as_secs_f64());
        (!within_nodes || !within_depth).then_some(EngineError::IgnoresLimit(evidence))
    }
}

/// The evidence that a search in progress has left its limit far behind.
fn runaway(go: &Go, so_far: &Reply, started: Instant) -> Option<String> {
    let too_deep = go.depth.zip(so_far.depth).filter(|&(limit, depth)| depth > limit + 1);
    let too_deep = too_deep.filter(|_| started.elapsed() > RUNAWAY_DEPTH_TIME);
    go.overshot(so_far, RUNAWAY_FACTOR, RUNAWAY_MARGIN).or_else(|| {
        too_deep.map(|(limit, depth)| format!("it reached depth {depth} after `go depth {limit}`"))
    })
}
