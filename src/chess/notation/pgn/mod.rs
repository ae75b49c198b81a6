//! Portable Game Notation: a streaming reader for files as people have them.

mod lexer;
mod reader;
mod source;
#[cfg(test)]
mod tests;
mod word;

pub use reader::{Reader, Torn};
pub use word::braced;
pub(super) use word::{is_ornament, without_number};

use crate::chess::notation::text::excerpt;
use crate::chess::notation::{epd, parse_move};
use crate::chess::{Color, Ending, Game, Position, Variant};
use std::fmt;
use std::sync::Arc;

/// Values of the `Variant` tag, in lower case and without punctuation.
const CHESS: [&str; 5] = ["", "chess", "standard", "normal", "fromposition"];
const CHESS960: [&str; 6] = ["chess960", "960", "fischerandom", "fischerrandom", "frc", "wildfr"];
const LOS_ALAMOS: &str = "losalamos";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    Win(Color),
    Draw,
    #[default]
    Unfinished,
}

impl Outcome {
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().replace(['–', '—', '−', '‑', ':'], "-").as_str() {
            "1-0" => Some(Self::Win(Color::White)),
            "0-1" => Some(Self::Win(Color::Black)),
            "1/2-1/2" | "½-½" | "0.5-0.5" | "1/2" => Some(Self::Draw),
            "*" => Some(Self::Unfinished),
            _ => None,
        }
    }
}

impl From<Ending> for Outcome {
    fn from(ending: Ending) -> Self {
        if let Ending::Checkmate { winner } = ending { Self::Win(winner) } else { Self::Draw }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Win(Color::White) => "1-0",
            Self::Win(Color::Black) => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unfinished => "*",
        })
    }
}

/// A move of the main line, as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub text: String,
    /// Every comment after the move, joined by blanks.
    pub comment: String,
    pub line: usize,
}

/// A stretch of the file, in whatever encoding the file has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub role: Role,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Blank,
    Tag,
    /// In braces, or after a semicolon.
    Comment,
    /// A line that begins with `%` or `#`.
    Escape,
    /// A move number of the main line.
    Number,
    /// A move of the main line, with any number and signs that are joined to it.
    Move,
    /// A glyph of the main line, such as `$14` or `!?`.
    Glyph,
    Open,
    Close,
    /// Any word of a variation.
    Variation,
    Result,
    /// Loose words, such as a heading or `TN`.
    Remark,
}

/// One game. Its moves are not checked against the rules until [`PgnGame::game`] is asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PgnGame {
    /// Where the game begins, counted from 1.
    pub line: usize,
    pub tags: Vec<(String, String)>,
    /// The comments before the first move.
    pub comment: String,
    pub moves: Vec<Token>,
    /// What the `Result` tag says, unless it is missing or undecided.
    pub outcome: Outcome,
    /// The line and the result that end the moves, if the `Result` tag says otherwise.
    pub conflict: Option<(usize, Outcome)>,
    /// Every byte since the game before, if the reader is [`Reader::verbatim`].
    pub spans: Vec<Span>,
    file: Arc<str>,
    fen_line: usize,
}

impl PgnGame {
    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    pub fn is_chess960(&self) -> bool {
        CHESS960.contains(&self.variant_name().as_str())
    }

    pub fn start(&self) -> Result<Position, String> {
        let variant = self.variant()?;
        match self.tag("FEN").map(str::trim).filter(|fen| !fen.is_empty()) {
            None => Ok(Position::start(variant)),
            Some(fen) => epd::EpdRecord::parse(self.fen_line, fen)
                .map(|record| record.position)
                .map_err(|error| format!("{}: {error}", self.file)),
        }
    }

    pub fn game(&self) -> Result<Game, String> {
        let mut game = Game::new(self.start()?);
        for token in &self.moves {
            let position = game.position();
            let mv = parse_move(position, &token.text).map_err(|error| {
                let (side, number) = (position.side_to_move().name(), position.fullmove_number());
                self.error(token.line, format_args!("{side}'s move {number}: {error}"))
            })?;
            game.push(mv);
        }
        Ok(game)
    }

    /// One spelling for each set of rules that the `Variant` tag can name.
    pub fn rules(&self) -> String {
        match self.variant_name() {
            name if CHESS.contains(&name.as_str()) => "chess".into(),
            name if CHESS960.contains(&name.as_str()) => "Chess960".into(),
            name => name,
        }
    }

    fn variant(&self) -> Result<Variant, String> {
        match self.variant_name().as_str() {
            LOS_ALAMOS => Ok(Variant::LosAlamos),
            name if CHESS.contains(&name) || CHESS960.contains(&name) => Ok(Variant::Chess),
            _ => {
                let name = excerpt(self.tag("Variant").unwrap_or_default());
                Err(self.error(self.line, format_args!("the variant `{name}` is not supported")))
            }
        }
    }

    fn variant_name(&self) -> String {
        let name = self.tag("Variant").unwrap_or_default();
        name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase()
    }

    fn error(&self, line: usize, message: impl fmt::Display) -> String {
        format!("{}: line {line}: {message}", self.file)
    }

    fn has_begun(&self) -> bool {
        self.line > 0
    }
}
