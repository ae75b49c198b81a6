//! A conversation with a GUI: what each command does.

use std::io::BufRead;
use std::sync::mpsc::{self, Sender};

use super::backend::{Backend, Blueprint};
use super::go::{Go, NO_MOVE, Search, wait_to_move};
use super::input::{self, Verb, number, split_word};
use super::options::{Change, Options};
use super::output::Output;
use super::worker::{Task, TaskKind, Worker};
use super::{bench, genfens, perft, position, selfplay};
use crate::chess::notation::text::excerpt;
use crate::chess::{Depth, Game, Position, Variant};
use crate::personality::one_line;

/// Why commands given as arguments were not all run.
#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    Usage(String),
    Failure(String),
}

pub struct Session {
    name: String,
    variant: Variant,
    has_default_depth: bool,
    options: Options,
    spsa: Vec<String>,
    /// `None` from a refused `position` until one is accepted.
    game: Option<Game>,
    worker: Worker,
    output: Output,
    /// Set while running arguments: errors then end the run, and nobody can send `stop`.
    script_errors: Option<Sender<String>>,
    has_quit: bool,
}

impl Session {
    pub fn start(blueprint: Blueprint, output: Output) -> Result<Session, String> {
        let Blueprint { name, variant, has_default_depth, options, spsa, build } = blueprint;
        Ok(Session {
            name,
            variant,
            has_default_depth,
            options,
            spsa,
            game: Some(Game::new(Position::start(variant))),
            worker: Worker::start(build)?,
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
        self.worker.stop(if self.output.is_closed() { |_| true } else { Task::is_endless });
        self.worker.wait();
    }

    /// Runs each command to its end, and stops at the first error.
    pub fn run_script(mut self, commands: &[String]) -> Result<(), Fault> {
        let (sender, errors) = mpsc::channel();
        self.script_errors = Some(sender);
        for command in commands {
            if !input::is_command(command) {
                return Err(Fault::Usage(format!(
                    "unknown command `{}`; see --help",
                    excerpt(command)
                )));
            }
            self.execute(command).map_err(Fault::Usage)?;
            self.worker.wait();
            if let Ok(error) = errors.try_recv() {
                return Err(Fault::Failure(error));
            }
            if self.has_quit {
                break;
            }
        }
        Ok(())
    }

    fn refuse_cut(&mut self, start: &str) -> Result<(), String> {
        if let Some((Verb::Position, _)) = Verb::find(start) {
            self.game = None;
        }
        Err(format!("a line is longer than the limit of {} bytes", input::MAX_LINE_BYTES))
    }

    fn game(&self) -> Result<&Game, String> {
        let refused = || "there is no position, since the last `position` was refused".to_owned();
        self.game.as_ref().ok_or_else(refused)
    }

    fn execute(&mut self, line: &str) -> Result<(), String> {
        let Some((verb, arguments)) = Verb::find(line) else {
            return split_word(line)
                .map_or(Ok(()), |_| Err(format!("unknown command `{}`", excerpt(line))));
        };
        match verb {
            Verb::Uci => self.introduce(),
            Verb::IsReady => self.say("readyok".to_string()),
            Verb::SetOption => self.set_option(arguments)?,
            Verb::NewGame => {
                self.options.new_game();
                self.worker.queue(|engine| engine.new_game());
            }
            Verb::Position => {
                self.game = None;
                self.game = Some(position::parse(arguments, self.variant)?);
            }
            Verb::Go => match split_word(arguments) {
                Some(("perft", depth)) => self.perft(depth)?,
                _ => self.go(arguments)?,
            },
            Verb::Stop => self.worker.stop(|_| true),
            Verb::PonderHit => self.worker.ponder_hit(),
            Verb::Quit => {
                self.worker.stop(Task::is_search);
                self.has_quit = true;
            }
            Verb::Ignored => {}
            Verb::Display => self.say(position::describe(self.game()?.position())),
            Verb::Eval => self.evaluate()?,
            Verb::Bench => self.bench(arguments)?,
            Verb::GenFens => self.genfens(arguments)?,
            Verb::SelfPlay => self.selfplay(arguments)?,
            Verb::Spsa if self.spsa.is_empty() => {
                return Err("there is nothing to tune; `spsa` needs an engine from `darkswitch build --live`".into());
            }
            Verb::Spsa => self.say(self.spsa.join("\n")),
            #[cfg(feature = "trace")]
            Verb::Trace => self.trace(arguments)?,
        }
        Ok(())
    }

    /// Replies once earlier commands are done, or at once during a search.
    fn say(&self, text: String) {
        let output = self.output.clone();
        if self.worker.is_searching() {
            output.send(text)
        } else {
            self.worker.queue(move |_| output.send(text))
        }
    }

    /// Where the engine's thread reports an error.
    fn reporter(&self) -> impl FnOnce(Result<(), String>) + Send + use<> {
        let (output, script_errors) = (self.output.clone(), self.script_errors.clone());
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
            let (report, output) = (self.reporter(), self.output.clone());
            self.worker.queue(move |engine| report(apply(change, engine, &output)));
        }
        Ok(())
    }

    fn go(&mut self, arguments: &str) -> Result<(), String> {
        let game = match self.game() {
            Ok(game) => game.clone(),
            Err(error) => return self.go_without_position(arguments, error),
        };
        let mut go = Go::parse(arguments, game.position());
        if let Some(complaint) = go.complaints.first() {
            if self.script_errors.is_some() {
                return Err(complaint.clone());
            }
            self.output.complain(complaint);
        }
        if self.script_errors.is_some() {
            (go.infinite, go.ponder) = (false, false);
        }
        self.options.complete(&mut go.limits, go.infinite);
        self.follow_book(&game, &mut go);
        let kind = self.kind_of(&game, &go);
        let search = Search {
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
        let Go { infinite, ponder, .. } = Go::parse(arguments, &Position::start(self.variant));
        let kind = if infinite || ponder { TaskKind::Endless } else { TaskKind::Batch };
        self.start_task(Task::new(kind, ponder), move |_, task, output| {
            output.complain(&error);
            wait_to_move(infinite, &task.signals);
            task.finish();
            output.send(format_args!("bestmove {NO_MOVE}"));
        });
        Ok(())
    }

    fn kind_of(&self, game: &Game, go: &Go) -> TaskKind {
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
    fn follow_book(&mut self, game: &Game, go: &mut Go) {
        let book = self.options.book_at(game.position().game_ply()).filter(|_| !go.is_analysis());
        if let Some(mv) = book.and_then(|book| book.choose(game, go.limits.seed)) {
            (go.limits.root_moves, go.limits.depth) = (vec![mv], Some(Depth(1)));
        }
    }

    fn evaluate(&self) -> Result<(), String> {
        let position = *self.game()?.position();
        let output = self.output.clone();
        self.worker.queue(move |engine| {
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
        let (request, variant, report) =
            (genfens::Request::parse(arguments)?, self.variant, self.reporter());
        self.start_task(Task::batch(), move |engine, task, output| {
            report(request.run(engine, variant, &task.signals, output));
        });
        Ok(())
    }

    fn selfplay(&mut self, arguments: &str) -> Result<(), String> {
        let request = selfplay::Request::parse(arguments, self.variant)?;
        let start = *self.game()?.position();
        let report = self.reporter();
        self.start_task(Task::batch(), move |engine, task, output| {
            report(request.run(engine, &start, &task.signals).map(|game| output.send(game)));
        });
        Ok(())
    }

    #[cfg(feature = "trace")]
    fn trace(&mut self, arguments: &str) -> Result<(), String> {
        let request = super::trace::Request::parse(arguments, self.game()?, self.options.seed)?;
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
        self.worker.stop(Task::is_endless);
        self.worker.queue_task(task, move |engine, task| job(engine, task, &output));
    }
}

fn apply(change: Change, engine: &mut dyn Backend, output: &Output) -> Result<(), String> {
    match change {
        Change::Hash(megabytes) => engine.set_hash(megabytes)?,
        Change::Threads(count) => engine.set_threads(count),
        Change::Clear => engine.new_game(),
        Change::Key(name, value) => engine.set_key(name, &value)?,
        Change::Notices(texts) => texts
            .iter()
            .for_each(|text| output.send(format_args!("info string {}", one_line(text)))),
    }
    Ok(())
}
