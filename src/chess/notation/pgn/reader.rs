//! Reads one game after another, in constant memory.

use super::lexer::{self, Lexeme};
use super::source::Source;
use super::word::{Word, is_first_number, is_glyph, is_number};
use super::{Outcome, PgnGame, Role, Span, Token};
use crate::chess::notation::text::excerpt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub const MAX_TAGS: usize = 1000;
pub const MAX_PLIES: usize = 20_000;
pub const MAX_NESTING: usize = 1000;
/// As a count of bytes, all that there are.
const ALL: usize = usize::MAX;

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
    /// The spans that no game has claimed yet.
    spans: Vec<Span>,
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
        Ok(Self {
            source,
            file: name.into(),
            draft: Draft::default(),
            spans: Vec::new(),
            whole_bytes: 0,
            done: false,
        })
    }

    /// Makes each game keep its [`PgnGame::spans`], so that it can be written again with no loss.
    pub fn verbatim(mut self) -> Self {
        self.source.copy = Some(Vec::new());
        self
    }

    /// What follows the last game, once a verbatim reader has read them all.
    pub fn footer(&self) -> &[Span] {
        &self.spans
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
        std::iter::from_fn(move || self.next_or_unterminated())
    }

    /// The next of the games that [`Self::with_unterminated`] yields.
    pub fn next_or_unterminated(&mut self) -> Option<Result<PgnGame, String>> {
        self.next().or_else(|| self.unterminated())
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

    /// Makes a span of up to `count` of the bytes that have been read since the last span.
    fn keep(&mut self, role: Role, count: usize) {
        if let Some(copy) = self.source.copy.as_mut().filter(|copy| count.min(copy.len()) > 0) {
            self.spans.push(Span { role, bytes: copy.drain(..count.min(copy.len())).collect() });
        }
    }

    fn skip_blanks(&mut self) {
        lexer::skip_blanks(&mut self.source);
        self.keep(Role::Blank, ALL);
    }

    fn read_game(&mut self) -> Result<Option<PgnGame>, Fault> {
        self.source.begin_game();
        loop {
            self.skip_blanks();
            let line = self.source.line();
            let offset = self.source.offset();
            let lexeme = lexer::next(&mut self.source).map_err(|message| (line, message))?;
            if let Some(failure) = self.source.failure() {
                return Err((line, failure.to_string()));
            }
            let previous = self.draft.ends_before(&lexeme, line).then(|| {
                self.whole_bytes = offset;
                self.finish(None)
            });
            let previous = previous.transpose()?;
            self.keep_unless_word(&lexeme);
            match lexeme {
                Lexeme::Tag(name, value) => self.draft.add_tag(name, value, line)?,
                Lexeme::Comment(text) => self.draft.add_comment(text),
                Lexeme::Escape => {}
                Lexeme::Open => self.draft.open_variation(line)?,
                Lexeme::Close => self.draft.close_variation(line)?,
                Lexeme::Word(text) => {
                    let is_last = matches!(self.source.peek(), None | Some(0));
                    if let Some(outcome) = self.add_words(&text, line, is_last)? {
                        self.read_past_result()?;
                        return self.finish(Some((line, outcome))).map(Some);
                    }
                    self.source.spare = text.into_bytes();
                }
                Lexeme::Cut => self.draft.cut_at(line, "the file ends inside a tag or comment"),
                Lexeme::End => return self.end_of_file(),
            }
            if previous.is_some() {
                return Ok(previous);
            }
        }
    }

    fn keep_unless_word(&mut self, lexeme: &Lexeme) {
        let role = match lexeme {
            Lexeme::Tag(..) => Role::Tag,
            Lexeme::Comment(_) => Role::Comment,
            Lexeme::Escape => Role::Escape,
            Lexeme::Open => Role::Open,
            Lexeme::Close => Role::Close,
            Lexeme::Word(_) | Lexeme::Cut | Lexeme::End => return,
        };
        self.keep(role, ALL);
    }

    /// Comments that follow the result with no empty line between are the spans of its game.
    fn read_past_result(&mut self) -> Result<(), Fault> {
        loop {
            let end_line = self.source.line();
            self.skip_blanks();
            self.whole_bytes = self.source.offset();
            let line = self.source.line();
            let is_comment = matches!(self.source.peek(), Some(b'{' | b';'));
            if self.source.copy.is_none() || !is_comment || line > end_line + 1 {
                return Ok(());
            }
            lexer::next(&mut self.source).map_err(|message| (line, message))?;
            self.keep(Role::Comment, ALL);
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
            self.keep(Role::Variation, ALL);
            return Ok(None);
        }
        let is_utf8 = self.source.copy.as_ref().is_none_or(|copy| copy == text.as_bytes());
        let bytes_of = |part: &str| if is_utf8 { part.len() } else { part.chars().count() };
        let is_gap = |c: char| c.is_whitespace() || c == '\u{feff}';
        let mut outcome = None;
        for part in text.split_inclusive(is_gap) {
            let word = part.trim_end_matches(is_gap);
            let role = match Word::classify(word) {
                _ if outcome.is_some() => Role::Remark,
                // The last word may be half of `1/2-1/2`.
                Word::Result(_) if is_last && word == "1/2" => Role::Remark,
                Word::Result(ending) if self.draft.record.has_begun() => {
                    outcome = Some(ending);
                    Role::Result
                }
                Word::Move(text) => self.draft.add_move(text, line).map(|()| Role::Move)?,
                Word::Ornament if is_number(word) => Role::Number,
                Word::Ornament if is_glyph(word) => Role::Glyph,
                Word::Result(_) | Word::Ornament => Role::Remark,
                Word::Unknown => {
                    self.add_unknown(word, line, is_last)?;
                    break;
                }
            };
            self.keep(role, bytes_of(word));
            self.keep(Role::Blank, bytes_of(&part[word.len()..]));
        }
        self.keep(Role::Remark, ALL);
        self.draft.has_move_numbers |= text.starts_with(|c| matches!(c, '1'..='9'));
        self.draft.last_word_line = line;
        Ok(outcome)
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
        let spans = std::mem::take(&mut self.spans);
        stray.map_or(Ok(PgnGame { outcome, conflict, spans, file, ..record }), Err)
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
        if text.is_empty() || !self.variations.is_empty() {
            return;
        }
        let PgnGame { moves, comment, .. } = &mut self.record;
        let comment = moves.last_mut().map_or(comment, |token| &mut token.comment);
        if comment.is_empty() {
            *comment = text;
        } else {
            comment.extend([" ", &text]);
        }
    }

    fn add_move(&mut self, text: &str, line: usize) -> Result<(), Fault> {
        self.begin(line);
        self.record.moves.push(Token { text: text.to_string(), comment: String::new(), line });
        within(self.record.moves.len(), MAX_PLIES, "plies", line)
    }

    fn open_variation(&mut self, line: usize) -> Result<(), Fault> {
        self.variations.push(line);
        within(self.variations.len(), MAX_NESTING, "nested variations", line)
    }

    fn close_variation(&mut self, line: usize) -> Result<(), Fault> {
        self.variations.pop().map(drop).ok_or_else(|| (line, "`)` closes no variation".to_string()))
    }
}

fn within(count: usize, limit: usize, what: &str, line: usize) -> Result<(), Fault> {
    let fault = || (line, format!("the game has more than the limit of {limit} {what}"));
    if count > limit { Err(fault()) } else { Ok(()) }
}
