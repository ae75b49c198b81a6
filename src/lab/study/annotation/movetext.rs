//! A game's movetext, taken apart and put together again without being decoded.
//!
//! PGN does not say what its code page is. So each `char` of these strings stands for one byte of the
//! file, and only ASCII has any meaning in them.

use crate::lab::games::pgn::{Role, Span};

const LINE_WIDTH: usize = 79;

/// What can follow a move.
pub enum Note {
    Glyph(String),
    /// Without its braces.
    Comment(String),
    /// Its words and comments, from `(` to `)`.
    Variation(Vec<String>),
    /// An escape, or a `;` comment that braces cannot hold. It has a line of its own.
    Line(String),
}

/// A move of the main line, and all that follows it.
#[derive(Default)]
pub struct NotedMove {
    /// Such as `!?`.
    pub mark: String,
    pub notes: Vec<Note>,
}

pub fn undecoded(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// The reverse of [`undecoded`].
pub fn to_bytes(text: &str) -> Vec<u8> {
    text.chars().map(|byte| byte as u8).collect()
}

/// The spans as they stand, but with `\n` for each line end.
pub fn text_of(spans: &[Span]) -> String {
    let text = String::from_iter(spans.iter().map(|span| undecoded(&span.bytes)));
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// The notes before the first move, and the moves.
pub fn parse(spans: &[Span]) -> (Vec<Note>, Vec<NotedMove>) {
    let mut moves = vec![NotedMove::default()];
    let mut depth = 0;
    for span in spans {
        let text = text_of(std::slice::from_ref(span));
        let note = match span.role {
            Role::Blank | Role::Number | Role::Tag | Role::Result => continue,
            Role::Move => {
                moves.push(NotedMove::written_as(&text));
                continue;
            }
            Role::Open if depth == 0 => Note::Variation(vec![text]),
            Role::Glyph | Role::Open | Role::Close | Role::Variation => Note::Glyph(text),
            Role::Escape => Note::Line(text),
            // Other programs stumble over loose words.
            Role::Remark => Note::Comment(text),
            Role::Comment => match (text.strip_prefix(';'), text.strip_suffix('}')) {
                (Some(rest), _) if !rest.contains('}') => Note::Comment(rest.trim_ascii().into()),
                (None, Some(opened)) => Note::Comment(opened[1..].to_owned()),
                _ => Note::Line(text),
            },
        };
        let notes = &mut moves.last_mut().expect("there is a first").notes;
        match notes.last_mut() {
            Some(Note::Variation(pieces)) if depth > 0 => pieces.extend(note.into_pieces()),
            _ => notes.push(note),
        }
        depth += i32::from(span.role == Role::Open) - i32::from(span.role == Role::Close);
    }
    (moves.remove(0).notes, moves)
}

impl NotedMove {
    /// Takes the signs at the end of a move, but for those that its notation gives.
    pub fn written_as(text: &str) -> Self {
        let signs = &text[text.trim_end_matches(|c: char| !c.is_ascii_alphanumeric()).len()..];
        let (mark, others): (String, String) = signs.chars().partition(|c| matches!(c, '!' | '?'));
        let is_notation = others.chars().all(|c| matches!(c, '+' | '#'));
        Self { mark, notes: Vec::from_iter((!is_notation).then_some(Note::Glyph(others))) }
    }

    /// The signs and glyphs that call the move good or bad.
    pub fn marks(&self) -> impl Iterator<Item = &str> {
        let glyphs = self.notes.iter().filter_map(|note| match note {
            Note::Glyph(glyph) => Some(glyph.as_str()),
            _ => None,
        });
        let judges = |glyph: &&str| {
            glyph.ends_with(['!', '?']) || matches!(glyph.as_bytes(), [b'$', b'1'..=b'6'])
        };
        glyphs.chain([self.mark.as_str()]).filter(judges)
    }
}

impl Note {
    /// The pieces between which a line may break.
    pub fn into_pieces(self) -> Vec<String> {
        match self {
            Self::Glyph(text) => vec![text],
            Self::Comment(text) => vec![format!("{{{text}}}")],
            Self::Variation(pieces) => pieces,
            Self::Line(text) => vec![text + "\n"],
        }
    }
}

/// Fills lines with the pieces. One that ends in a line end also begins its line.
pub fn wrap(pieces: &[String]) -> String {
    let mut text = String::new();
    for piece in pieces {
        let used = text.chars().rev().take_while(|&byte| byte != '\n').count();
        if used > 0 {
            let fits = used + 1 + piece.chars().count() <= LINE_WIDTH && !piece.ends_with('\n');
            text.push(if fits { ' ' } else { '\n' });
        }
        text += piece;
    }
    text
}
