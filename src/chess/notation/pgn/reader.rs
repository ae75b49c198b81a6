//! Reads one game after another, in constant memory.

use super::lexer::{self, Lexeme};
use super::source::Source;
use super::word::{Word, braced, is_first_number, is_glyph};
use super::{Outcome, PgnGame, Token};
use crate::chess::notation::text::excerpt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub const MAX_TAGS: usize = 1000;
pub const MAX_PLIES: usize = 20_000;
pub const MAX_NESTING: usize = 1000;

/// A last game that stops before its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Torn {
    pub line: usize,
    /// The length of the file without it.
    pub whole_bytes: u64,
}

/// Yields every whole game, and nothing more after an error.
pub struct Reader {
    source: Source,
    file: Arc<str>,
    draft: Draft,
    whole_bytes: u64,
    done: bool,
}

/// The game being read.
#[derive(Default)]
struct Draft {
    record: PgnGame,
    last_tag_line: usize,
    last_word_line: usize,
    has_move_numbers: bool,
    /// The line of each variation that is open.
    variations: Vec<usize>,
    /// A complaint about text before the game, which tags that follow it excuse as a heading.
    stray: Option<Fault>,
    /// Why the game cannot even serve as an opening, if the file ends here.
    cut: Option<Fault>,
}

/// A line and a message.
type Fault = (usize, String);

impl Reader {
    pub fn open(path: &Path) -> Result<Self, String> {
        let unreadable = |error| format!("cannot read {}: {error}", path.display());
        Self::new(&path.display().to_string(), File::open(path).map_err(unreadable)?)
    }

    /// `name` stands for the input in errors.
    pub fn new(name: &str, input: impl Read + 'static) -> Result<Self, String> {
        let source = Source::new(input).map_err(|error| format!("{name}: {error}"))?;
        Ok(Self { source, file: name.into(), draft: Draft::default(), whole_bytes: 0, done: false })
    }

    /// The offset just past the last game yielded and the blanks after it.
    pub fn whole_bytes(&self) -> u64 {
        self.whole_bytes
    }

    /// Known once every game has been read.
    pub fn torn(&self) -> Option<Torn> {
        let record = &self.draft.record;
        record.has_begun().then_some(Torn { line: record.line, whole_bytes: self.whole_bytes })
    }

    /// The games of a file that a person may have written, whose last needs no result.
    pub fn with_unterminated(mut self) -> impl Iterator<Item = Result<PgnGame, String>> {
        std::iter::from_fn(move || self.next().or_else(|| self.unterminated()))
    }

    fn unterminated(&mut self) -> Option<Result<PgnGame, String>> {
        self.torn()?;
        let fault = self.draft.cut.take();
        let record = fault.map_or_else(|| self.finish(None), Err);
        Some(record.map_err(|fault| self.describe(fault)))
    }

    fn describe(&self, (line, message): Fault) -> String {
        format!("{}: line {line}: {message}", self.file)
    }

    fn read_game(&mut self) -> Result<Option<PgnGame>, Fault> {
        self.source.begin_game();
        loop {
            lexer::skip_blanks(&mut self.source);
            let (line, offset) = (self.source.line(), self.source.offset());
            let lexeme = lexer::next(&mut self.source).map_err(|message| (line, message))?;
            if let Some(failure) = self.source.failure() {
                return Err((line, failure.to_string()));
            }
            let previous = self.draft.ends_before(&lexeme, line).then(|| {
                self.whole_bytes = offset;
                self.finish(None)
            });
            let previous = previous.transpose()?;
            match lexeme {
                Lexeme::Tag(name, value) => self.draft.add_tag(name, value, line)?,
                Lexeme::Comment(text) => self.draft.add_comment(text),
                Lexeme::Open => self.draft.open_variation(line)?,
                Lexeme::Close => self.draft.close_variation(line)?,
                Lexeme::Word(text) => {
                    let is_last = matches!(self.source.peek(), None | Some(0));
                    if let Some(outcome) = self.add_words(&text, line, is_last)? {
                        lexer::skip_blanks(&mut self.source);
                        self.whole_bytes = self.source.offset();
                        return self.finish(Some((line, outcome))).map(Some);
                    }
                }
                Lexeme::Cut => self.draft.cut_at(line, "the file ends inside a tag or comment"),
                Lexeme::End => return self.end_of_file(),
            }
            if previous.is_some() {
                return Ok(previous);
            }
        }
    }

    /// One lexeme holds several words where no-break spaces or byte-order marks part them.
    fn add_words(
        &mut self,
        text: &str,
        line: usize,
        is_last: bool,
    ) -> Result<Option<Outcome>, Fault> {
        if !self.draft.variations.is_empty() {
            self.draft.add_aside(text.to_owned());
            return Ok(None);
        }
        for word in text.split(|c: char| c.is_whitespace() || c == '\u{feff}') {
            match Word::classify(word) {
                // The last word may be half of `1/2-1/2`.
                Word::Result(_) if is_last && word == "1/2" => {}
                Word::Result(outcome) if self.draft.record.has_begun() => return Ok(Some(outcome)),
                Word::Move(text) => self.draft.add_move(text, line)?,
                Word::Ornament if is_glyph(word) => self.draft.add_aside(word.to_owned()),
                Word::Result(_) | Word::Ornament => {}
                Word::Unknown => {
                    self.add_unknown(word, line, is_last)?;
                    break;
                }
            }
        }
        self.draft.has_move_numbers |= text.starts_with(|c| matches!(c, '1'..='9'));
        self.draft.last_word_line = line;
        Ok(None)
    }

    fn add_unknown(&mut self, word: &str, line: usize, is_last: bool) -> Result<(), Fault> {
        let message = format!("`{}` is not a move, a tag or a comment", excerpt(word));
        if !self.draft.record.has_begun() {
            lexer::rest_of_line(&mut self.source);
            self.draft.stray.get_or_insert((line, message));
        } else if is_last {
            self.draft.cut_at(line, &message);
        } else {
            return Err((line, message));
        }
        Ok(())
    }

    fn end_of_file(&mut self) -> Result<Option<PgnGame>, Fault> {
        let is_footer = self.whole_bytes > 0 && !self.draft.record.has_begun();
        self.draft.stray.take().filter(|_| !is_footer).map_or(Ok(None), Err)
    }

    /// `ending` is the result after the moves, with its line.
    fn finish(&mut self, ending: Option<(usize, Outcome)>) -> Result<PgnGame, Fault> {
        let Draft { record, variations, stray, .. } = std::mem::take(&mut self.draft);
        if let Some(&line) = variations.first() {
            return Err((line, "the variation that opens here is never closed".to_string()));
        }
        let tagged = record.tag("Result").and_then(Outcome::parse);
        let decided = tagged.filter(|&outcome| outcome != Outcome::Unfinished);
        let outcome = decided.or(ending.map(|(_, outcome)| outcome)).unwrap_or_default();
        let conflict = ending.filter(|&(_, ended)| tagged.is_some_and(|tagged| tagged != ended));
        let file = Arc::clone(&self.file);
        stray.map_or(Ok(PgnGame { outcome, conflict, file, ..record }), Err)
    }
}

impl Iterator for Reader {
    type Item = Result<PgnGame, String>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.done {
            return None;
        }
        let item = self.read_game().map_err(|fault| self.describe(fault)).transpose();
        self.done = !matches!(item, Some(Ok(_)));
        item
    }
}

impl Draft {
    /// Whether `lexeme` belongs to the next game, though this one has had no result.
    fn ends_before(&self, lexeme: &Lexeme, line: usize) -> bool {
        let has_moves = !self.record.moves.is_empty();
        match lexeme {
            Lexeme::Tag(name, _) => {
                let is_apart = line > self.last_tag_line + 1 || name == "Event";
                has_moves || is_apart && self.record.tag(name).is_some()
            }
            Lexeme::Word(text) => {
                let starts_line = line > self.last_word_line && self.variations.is_empty();
                let is_bare = self.record.tags.is_empty();
                // Without tags or move numbers, only the line's end can part two openings.
                let is_next = is_first_number(text) || !self.has_move_numbers;
                has_moves && is_bare && starts_line && is_next
            }
            _ => false,
        }
    }

    fn begin(&mut self, line: usize) {
        if !self.record.has_begun() {
            self.record.line = line;
        }
    }

    fn cut_at(&mut self, line: usize, message: &str) {
        self.begin(line);
        self.cut = Some((line, message.to_string()));
    }

    fn add_tag(&mut self, name: String, value: String, line: usize) -> Result<(), Fault> {
        if !self.record.has_begun() {
            *self = Self::default();
            self.begin(line);
        }
        if name.eq_ignore_ascii_case("FEN") {
            self.record.fen_line = line;
        }
        self.last_tag_line = line;
        self.record.tags.push((name, value));
        within(self.record.tags.len(), MAX_TAGS, "tags", line)
    }

    fn add_comment(&mut self, text: String) {
        if text.is_empty() {
            return;
        } else if !self.variations.is_empty() {
            return self.add_aside(braced(&text));
        }
        let PgnGame { moves, comment, .. } = &mut self.record;
        let comment = moves.last_mut().map_or(comment, |token| &mut token.comment);
        if comment.is_empty() {
            *comment = text;
        } else {
            comment.extend([" ", &text]);
        }
    }

    fn add_aside(&mut self, piece: String) {
        let PgnGame { moves, asides, .. } = &mut self.record;
        moves.last_mut().map_or(asides, |token| &mut token.asides).push(piece);
    }

    fn add_move(&mut self, text: &str, line: usize) -> Result<(), Fault> {
        self.begin(line);
        self.record.moves.push(Token {
            text: text.to_string(),
            comment: String::new(),
            asides: Vec::new(),
            line,
        });
        within(self.record.moves.len(), MAX_PLIES, "plies", line)
    }

    fn open_variation(&mut self, line: usize) -> Result<(), Fault> {
        self.variations.push(line);
        self.add_aside("(".to_owned());
        within(self.variations.len(), MAX_NESTING, "nested variations", line)
    }

    fn close_variation(&mut self, line: usize) -> Result<(), Fault> {
        self.add_aside(")".to_owned());
        self.variations.pop().map(drop).ok_or_else(|| (line, "`)` closes no variation".to_string()))
    }
}

fn within(count: usize, limit: usize, what: &str, line: usize) -> Result<(), Fault> {
    let fault = || (line, format!("the game has more than the limit of {limit} {what}"));
    if count > limit { Err(fault()) } else { Ok(()) }
}
