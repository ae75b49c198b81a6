//! A conversation with a GUI: what each command does.

use std::io::BufRead;
use std::sync::mpsc::{self, Sender};

use super::backend::{Backend, Blueprint};
use super::engine_thread::{EngineThread, Task, TaskKind};
use super::go::{GoCommand, NO_MOVE, SearchJob, wait_to_move};
use super::input::{self, UciCommand, number, split_word};
use super::options::{EngineChange, UciOptions};
use super::output::Output;
use super::{bench, genfens, perft, position, selfplay};
use crate::chess::notation::text::excerpt;
use crate::chess::{Depth, Game, Position, Variant};
use crate::personality::one_line;

/// Why commands given as arguments were not all run.
#[derive(Debug, PartialEq, Eq)]
pub enum ScriptError {
    Usage(String),
    Failure(String),
}

pub struct UciSession {
    name: String,
    variant: Variant,
    has_default_depth: bool,
    options: UciOptions,
    spsa: Vec<String>,
    /// `None` from a refused `position` until one is accepted.
    game: Option<Game>,
    engine_thread: EngineThread,
    output: Output,
    /// Set while running arguments: errors then end the run, and nobody can send `stop`.
    script_errors: Option<Sender<String>>,
    has_quit: bool,
}

impl UciSession {
    pub fn start(blueprint: Blueprint, output: Output) -> Result<UciSession, String> {
        let Blueprint { name, variant, has_default_depth, options, spsa, build } = blueprint;
        Ok(UciSession {
            name,
            variant,
            has_default_depth,
            options,
            spsa,
            game: Some(Game::new(Position::start(variant))),
            engine_thread: EngineThread::start(build)?,
            output,
            script_errors: None,
            has_quit: false,
        })
    }

    /// Answers commands until `quit` or the end of input. At the latter, searches that have a limit
    /// run to it, so that a piped script gets its answer.
    pub fn converse(mut self, mut input: impl BufRead) {
        while !self.has_quit && !self.output.is_closed() {
            let Some(line) = input::read_line(&mut input) else { break };
            let result =
                if line.is_cut { self.refuse_cut(&line.text) } else { self.execute(&line.text) };
            if let Err(error) = result {
                self.output.complain(&error);
            }
        }
        self.engine_thread.stop(if self.output.is_closed() { |_| true } else { Task::is_endless });
        self.engine_thread.wait();
    }

    /// Runs each command to its end, and stops at the first error.
    pub fn run_script(mut self, commands: &[String]) -> Result<(), ScriptError> {
        let (sender, errors) = mpsc::channel();
        self.script_errors = Some(sender);
        for command in commands {
            if !input::is_command(command) {
                return Err(ScriptError::Usage(format!(
                    "unknown command `{}`; see --help",
                    excerpt(command)
                )));
            }
            self.execute(command).map_err(ScriptError::Usage)?;
            self.engine_thread.wait();
            if let Ok(error) = errors.try_recv() {
                return Err(ScriptError::Failure(error));
            }
            if self.has_quit {
                break;
            }
        }
        Ok(())
    }

    fn refuse_cut(&mut self, start: &str) -> Result<(), String> {
        if let Some((UciCommand::Position, _)) = UciCommand::find(start) {
            self.game = None;
        }
        Err(format!("a line is longer than the limit of {} bytes", input::MAX_LINE_BYTES))
    }

    fn game(&self) -> Result<&Game, String> {
        let refused = || "there is no position, since the last `position` was refused".to_owned();
        self.game.as_ref().ok_or_else(refused)
    }

    fn execute(&mut self, line: &str) -> Result<(), String> {
        let Some((verb, arguments)) = UciCommand::find(line) else {
            return split_word(line)
                .map_or(Ok(()), |_| Err(format!("unknown command `{}`", excerpt(line))));
        };
        match verb {
            UciCommand::Uci => self.introduce(),
            UciCommand::IsReady => self.say("readyok".to_string()),
            UciCommand::SetOption => self.set_option(arguments)?,
            UciCommand::NewGame => {
                self.options.new_game();
                self.engine_thread.queue(|engine| engine.new_game());
            }
            UciCommand::Position => {
                self.game = None;
                self.game = Some(position::parse(arguments, self.variant)?);
            }
            UciCommand::GoCommand => match split_word(arguments) {
                Some(("perft", depth)) => self.perft(depth)?,
                _ => self.go(arguments)?,
            },
            UciCommand::Stop => self.engine_thread.stop(|_| true),
            UciCommand::PonderHit => self.engine_thread.ponder_hit(),
            UciCommand::Quit => {
                self.engine_thread.stop(Task::is_search);
                self.has_quit = true;
            }
            UciCommand::Ignored => {}
            UciCommand::Display => self.say(position::describe(self.game()?.position())),
            UciCommand::Eval => self.evaluate()?,
            UciCommand::Bench => self.bench(arguments)?,
            UciCommand::GenFens => self.genfens(arguments)?,
            UciCommand::SelfPlay => self.selfplay(arguments)?,
            UciCommand::Spsa if self.spsa.is_empty() => {
                return Err("there is nothing to tune; `spsa` needs an engine from `darkswitch build --live`".into());
            }
            UciCommand::Spsa => self.say(self.spsa.join("\n")),
            #[cfg(feature = "trace")]
            UciCommand::Trace => self.trace(arguments)?,
        }
        Ok(())
    }

    /// Replies once earlier commands are done, or at once during a search.
    fn say(&self, text: String) {
        let output = self.output.clone();
        if self.engine_thread.is_searching() {
            output.send(text)
        } else {
            self.engine_thread.queue(move |_| output.send(text))
        }
    }

    /// Where the engine's thread reports an error.
    fn reporter(&self) -> impl FnOnce(Result<(), String>) + Send + use<> {
        let output = self.output.clone();
        let script_errors = self.script_errors.clone();
        move |result| match (result, script_errors) {
            (Ok(()), _) => {}
            (Err(error), Some(errors)) => errors.send(error).unwrap_or_default(),
            (Err(error), None) => output.complain(&error),
        }
    }

    fn introduce(&self) {
        let options: String =
            self.options.declarations.iter().map(|option| format!("{option}\n")).collect();
        self.output.send(format_args!(
            "id name {}\nid author the darkswitch authors\n{options}uciok",
            self.name
        ));
    }

    fn set_option(&mut self, arguments: &str) -> Result<(), String> {
        if let Some(change) = self.options.set(arguments)? {
            let report = self.reporter();
            let output = self.output.clone();
            self.engine_thread.queue(move |engine| report(apply(change, engine, &output)));
        }
        Ok(())
    }

    fn go(&mut self, arguments: &str) -> Result<(), String> {
        let game = match self.game() {
            Ok(game) => game.clone(),
            Err(error) => return self.go_without_position(arguments, error),
        };
        let mut go = GoCommand::parse(arguments, game.position());
        if let Some(complaint) = go.complaints.first() {
            if self.script_errors.is_some() {
                return Err(complaint.clone());
            }
            self.output.complain(complaint);
        }
        if self.script_errors.is_some() {
            go.infinite = false;
            go.ponder = false;
        }
        self.options.complete(&mut go.limits, go.infinite);
        self.follow_book(&game, &mut go);
        let kind = self.kind_of(&game, &go);
        let search = SearchJob {
            game,
            limits: go.limits,
            infinite: go.infinite,
            chess960: self.options.chess960,
            win_rate: self.options.win_rate(),
        };
        self.start_task(Task::new(kind, go.ponder), move |engine, task, output| {
            let answer = search.run(engine, &task.signals, output);
            task.finish();
            output.send(answer);
        });
        Ok(())
    }

    /// A move for the previous position would be taken for a move in the refused one.
    fn go_without_position(&mut self, arguments: &str, error: String) -> Result<(), String> {
        let GoCommand { infinite, ponder, .. } =
            GoCommand::parse(arguments, &Position::start(self.variant));
        let kind = if infinite || ponder { TaskKind::Endless } else { TaskKind::Batch };
        self.start_task(Task::new(kind, ponder), move |_, task, output| {
            output.complain(&error);
            wait_to_move(infinite, &task.signals);
            task.finish();
            output.send(format_args!("bestmove {NO_MOVE}"));
        });
        Ok(())
    }

    fn kind_of(&self, game: &Game, go: &GoCommand) -> TaskKind {
        if go.infinite {
            TaskKind::Endless
        } else if !go.ponder && !game.position().has_legal_move() {
            // There is nothing to search, so the answer comes before that to any later command.
            TaskKind::Batch
        } else if !go.limits.is_unlimited() || self.has_default_depth || go.limits.elo.is_some() {
            TaskKind::Limited
        } else {
            TaskKind::Endless
        }
    }

    /// A book move is searched for one ply, since runners want a score with every move.
    fn follow_book(&mut self, game: &Game, go: &mut GoCommand) {
        let book = self.options.book_at(game.position().game_ply()).filter(|_| !go.is_analysis());
        if let Some(mv) = book.and_then(|book| book.choose(game, go.limits.seed)) {
            go.limits.root_moves = vec![mv];
            go.limits.depth = Some(Depth(1));
        }
    }

    fn evaluate(&self) -> Result<(), String> {
        let position = *self.game()?.position();
        let output = self.output.clone();
        self.engine_thread.queue(move |engine| {
            let terms = engine.breakdown(&position);
            let for_white = terms.total();
            let score = for_white * position.side_to_move().sign();
            output.send(format_args!(
                "{terms}\nEvaluation: {score} cp for the side to move, {for_white} cp for White"
            ));
        });
        Ok(())
    }

    fn perft(&mut self, depth: &str) -> Result<(), String> {
        let depth = number("the depth of `go perft`", depth.trim(), 0..=perft::MAX_DEPTH)?;
        let position = *self.game()?.position();
        let chess960 = self.options.chess960;
        self.start_task(Task::batch(), move |engine, task, output| {
            perft::run(engine, &position, depth, chess960, &task.signals, output);
        });
        Ok(())
    }

    fn bench(&mut self, arguments: &str) -> Result<(), String> {
        let depth = Some(arguments.trim()).filter(|text| !text.is_empty());
        let depth =
            depth.map(|text| number("the depth of `bench`", text, 1..=Depth::MAX.0)).transpose()?;
        let variant = self.variant;
        self.start_task(Task::batch(), move |engine, task, output| {
            bench::run(engine, variant, depth, &task.signals, output);
        });
        Ok(())
    }

    fn genfens(&mut self, arguments: &str) -> Result<(), String> {
        let request = genfens::GenFensCommand::parse(arguments)?;
        let variant = self.variant;
        let report = self.reporter();
        self.start_task(Task::batch(), move |engine, task, output| {
            report(request.run(engine, variant, &task.signals, output));
        });
        Ok(())
    }

    fn selfplay(&mut self, arguments: &str) -> Result<(), String> {
        let request = selfplay::PlayGameCommand::parse(arguments, self.variant)?;
        let start = *self.game()?.position();
        let report = self.reporter();
        self.start_task(Task::batch(), move |engine, task, output| {
            report(request.run(engine, &start, &task.signals).map(|game| output.send(game)));
        });
        Ok(())
    }

    #[cfg(feature = "trace")]
    fn trace(&mut self, arguments: &str) -> Result<(), String> {
        let request =
            super::trace::TraceCommand::parse(arguments, self.game()?, self.options.seed)?;
        self.start_task(Task::batch(), move |engine, task, output| {
            output.send(request.run(engine, &task.signals));
        });
        Ok(())
    }

    /// New work waits for a search with a limit, and ends one that has none.
    fn start_task(
        &mut self,
        task: Task,
        job: impl FnOnce(&mut dyn Backend, &Task, &Output) + Send + 'static,
    ) {
        let output = self.output.clone();
        self.engine_thread.stop(Task::is_endless);
        self.engine_thread.queue_task(task, move |engine, task| job(engine, task, &output));
    }
}

fn apply(change: EngineChange, engine: &mut dyn Backend, output: &Output) -> Result<(), String> {
    match change {
        EngineChange::Hash(megabytes) => engine.set_hash(megabytes)?,
        EngineChange::Threads(count) => engine.set_threads(count),
        EngineChange::Clear => engine.new_game(),
        EngineChange::Key(name, value) => engine.set_key(name, &value)?,
        EngineChange::Notices(texts) => texts
            .iter()
            .for_each(|text| output.send(format_args!("info string {}", one_line(text)))),
    }
    Ok(())
}
