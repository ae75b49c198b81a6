//! A UCI engine in a child process. Every wait has a deadline and every output a size limit.

mod channel;
mod child;
pub mod interrupt;
mod options;
mod protocol;

pub use protocol::{Clock, Go, Info};

use child::Child;
use darkswitch::chess::{Game, Move, Score, Variant};
use options::Advertised;
use protocol::PositionCommand;
use std::fmt::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

/// How long an engine may take over `uci` or `isready`, unless the caller says otherwise.
pub const READY_TIMEOUT: Duration = Duration::from_secs(30);

/// Why an engine is of no further use. It reads as a predicate: "stockfish {error}".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EngineError {
    Start(String),
    /// With its exit status and last words.
    Died(String),
    Timeout {
        awaited: &'static str,
        after: Duration,
    },
    Flood(&'static str),
    IllegalMove(String),
    Option(String),
    /// The user asked this program to stop.
    Interrupted,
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

/// A running engine. Dropping it ends the process, and so does the death of this program.
pub struct Engine {
    child: Child,
    name: String,
    options: Advertised,
    ready_timeout: Duration,
    chess960: bool,
    position: PositionCommand,
    command: String,
}

impl Engine {
    /// Starts a program, shakes hands and sets options, each of which it must advertise.
    pub fn start(program: &Path, options: &[(String, String)]) -> Result<Self, EngineError> {
        Self::start_within(program, options, READY_TIMEOUT)
    }

    /// As `start`, with another limit on the wait for `uciok` and each `readyok`.
    pub fn start_within(
        program: &Path,
        options: &[(String, String)],
        ready_timeout: Duration,
    ) -> Result<Self, EngineError> {
        let mut child = Child::spawn(program)?;
        let (mut name, mut advertised) = (String::new(), Advertised::default());
        child.ask("uci\n", "uciok", ready_timeout, |word, rest| match word {
            "option" => advertised.add(rest),
            "id" => {
                if let ("name", text) = protocol::first_word(rest) {
                    name = text.to_owned();
                }
            }
            _ => {}
        })?;
        let mut engine = Self {
            child,
            name,
            options: advertised,
            ready_timeout,
            chess960: false,
            position: PositionCommand::default(),
            command: String::new(),
        };
        for (name, value) in options {
            engine.set_option(name, value)?;
        }
        engine.synchronize("isready\n")?;
        Ok(engine)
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
        if name.eq_ignore_ascii_case("UCI_Chess960") {
            self.chess960 = value.eq_ignore_ascii_case("true");
        }
        self.child.send(&command, self.ready_timeout)
    }

    /// Makes the engine forget the last game, and waits until it has.
    pub fn new_game(&mut self) -> Result<(), EngineError> {
        self.synchronize("ucinewgame\nisready\n")
    }

    fn synchronize(&mut self, commands: &str) -> Result<(), EngineError> {
        self.child.ask(commands, "readyok", self.ready_timeout, |_, _| {}).map(drop)
    }

    /// Searches the last position of a game, passing each `info` line to `on_info`. After an error
    /// the engine may still be searching: drop it and start another.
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
        let (mut reply, mut exact) = (Reply::default(), false);
        let started = Instant::now();
        let answer = self.child.ask(&self.command, "bestmove", timeout, |word, rest| {
            if word == "info" {
                let info = Info::parse(rest);
                reply.nodes = info.nodes.or(reply.nodes);
                if info.multi_pv == 1 && info.score.is_some() && (info.exact || !exact) {
                    (reply.score, reply.depth, exact) = (info.score, info.depth, info.exact);
                }
                on_info(&info);
            }
        })?;
        reply.elapsed = started.elapsed();
        let (text, _) = protocol::first_word(answer);
        reply.best = game.position().parse_uci(text);
        if reply.best.is_none() && game.position().has_legal_move() {
            return Err(EngineError::IllegalMove(text.chars().take(16).collect()));
        }
        Ok(reply)
    }
}
