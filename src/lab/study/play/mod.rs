//! A game between a person at a terminal and an engine.

mod board;
mod file;
mod game;
mod input;
mod opponent;
#[cfg(test)]
mod tests;
mod wording;

pub use board::Look;
pub use file::GameFile;
pub use game::HumanGame;
pub use opponent::{Adviser, LOS_ALAMOS_ADVISER, Opponent, UciOpponent};

use crate::lab::output::text::shell_word;
use crate::lab::study::phrases;
use darkswitch::chess::notation::{MoveError, parse_move, san};
use darkswitch::chess::{Color, Position};
use input::Entry;
use std::fmt::Display;
use std::io::{BufRead, Write};

pub struct Session<O, W> {
    record: HumanGame,
    opponent: O,
    file: GameFile,
    /// Whether the file lacks something that has happened.
    unsaved: bool,
    look: Look,
    /// Whether the opponent's score and line are shown, which would give its plans away.
    pub shows_thinking: bool,
    /// The side at the bottom of the board.
    viewer: Color,
    output: W,
    /// Once nobody can see the game, it is left.
    output_closed: bool,
}

impl<O: Opponent, W: Write> Session<O, W> {
    pub fn new(record: HumanGame, opponent: O, file: GameFile, look: Look, output: W) -> Self {
        let viewer = record.human;
        Self {
            record,
            opponent,
            file,
            unsaved: false,
            look,
            shows_thinking: false,
            viewer,
            output,
            output_closed: false,
        }
    }

    /// Plays until the person leaves. The game is kept even if the engine fails.
    pub fn run(mut self, mut input: impl BufRead) -> Result<(), String> {
        let (side, name) = (self.record.human.name(), self.opponent.name());
        self.say(format!("You have {side} against {name}. Type a move, or help."));
        self.say(format!("Every move is saved in {}.", self.file.path().display()));
        let played = self.play(&mut input);
        played.and(self.leave())
    }

    fn play(&mut self, input: &mut impl BufRead) -> Result<(), String> {
        self.pass_turn()?;
        while !self.output_closed {
            self.prompt();
            let Some(entry) = Entry::read(input) else {
                self.say("");
                break;
            };
            let over = self.record.verdict().is_some();
            match entry {
                Entry::Quit => break,
                Entry::Nothing if over => break,
                Entry::Nothing => {}
                Entry::Help => self.say(input::HELP),
                Entry::Undo => self.undo(),
                Entry::Board => self.show_board(),
                Entry::Flip => {
                    self.viewer = !self.viewer;
                    self.show_board();
                }
                Entry::Thinking => {
                    self.shows_thinking ^= true;
                    let state = if self.shows_thinking { "shown" } else { "hidden" };
                    self.say(format!("From now on the opponent's score and line are {state}."));
                }
                Entry::Fen => self.say(self.position().fen()),
                Entry::Pgn => self.say(self.record.pgn().trim_end()),
                _ if over => self.say("The game is over."),
                Entry::Moves => self.say(wording::legal_moves(self.position())),
                Entry::Hint => self.hint(),
                Entry::Resign => {
                    self.record.resign();
                    self.save();
                    self.announce();
                }
                Entry::Move(text) => self.try_move(&text)?,
            }
        }
        Ok(())
    }

    fn try_move(&mut self, text: &str) -> Result<(), String> {
        match parse_move(self.position(), text) {
            Ok(mv) => {
                self.say(format!("You play {}", phrases::line(self.position(), &[mv])));
                self.record.push(mv, None);
                self.save();
                self.pass_turn()?;
            }
            Err(error @ MoveError::Ambiguous(..)) => self.say(format!("{error}.")),
            Err(error) => {
                let check = if self.position().in_check() { " You are in check." } else { "" };
                self.say(format!("{error}.{check} (Type help for the commands.)"));
                self.say(wording::legal_moves(self.position()));
            }
        }
        Ok(())
    }

    /// Lets the engine move if it is its turn, and shows the person what it has to answer.
    fn pass_turn(&mut self) -> Result<(), String> {
        let before = *self.position();
        if self.record.verdict().is_none() && before.side_to_move() != self.record.human {
            let name = self.opponent.name().to_owned();
            self.write(format!("{name} plays "));
            let thought = self.opponent.think(self.record.game()).inspect_err(|_| self.say(""))?;
            self.record.push(thought.best, Some(&thought));
            self.save();
            self.say(phrases::line(&before, &[thought.best]));
            if self.shows_thinking {
                self.say(wording::analysis(&before, &thought));
            }
        }
        self.show_board();
        self.announce();
        Ok(())
    }

    fn hint(&mut self) {
        match self.opponent.advise(self.record.game()) {
            Ok(thought) => {
                self.say(format!("Try {}", san(self.position(), thought.best)));
                self.say(wording::analysis(self.position(), &thought));
            }
            Err(error) => self.say(format!("There is no hint: {error}")),
        }
    }

    fn undo(&mut self) {
        if self.record.undo() {
            self.save();
            self.show_board();
        } else {
            self.say("You have no move to take back.");
        }
    }

    fn show_board(&mut self) {
        self.say(format!("\n{}\n", self.look.board(self.record.game(), self.viewer)));
    }

    fn announce(&mut self) {
        match self.record.verdict() {
            Some(verdict) => self.say(wording::verdict(verdict, self.record.human)),
            None if self.position().in_check() => self.say("Check."),
            None => {}
        }
    }

    fn prompt(&mut self) {
        self.write(match self.record.verdict() {
            Some(_) => "Press Enter to leave, or type undo: ".to_owned(),
            None => format!("Your move, {} ", phrases::move_number(self.position())),
        });
    }

    /// A failure does not stop the game: the next move tries again.
    fn save(&mut self) {
        let saved = self.file.save(&self.record.pgn());
        if let (Err(error), false) = (&saved, self.unsaved) {
            self.say(format!("(Cannot save the game: {error})"));
        }
        self.unsaved = saved.is_err();
    }

    fn leave(&mut self) -> Result<(), String> {
        if self.unsaved {
            self.save();
        }
        let path = self.file.path().display().to_string();
        if self.unsaved {
            self.say(self.record.pgn());
            return Err(format!("cannot save {path}; the game is printed above"));
        }
        if !self.file.is_created() {
            self.say("No move was played, so there is nothing to save.");
            return Ok(());
        }
        self.say(format!("The game is in {path}."));
        if self.record.verdict().is_none() {
            self.say(format!("To play on, add: --from {}", shell_word(self.file.path())));
        }
        Ok(())
    }

    fn position(&self) -> &Position {
        self.record.game().position()
    }

    fn say(&mut self, text: impl Display) {
        self.write(format_args!("{text}\n"));
    }

    fn write(&mut self, text: impl Display) {
        let written = write!(self.output, "{text}").and_then(|()| self.output.flush());
        self.output_closed |= written.is_err();
    }
}
