//! Splits PGN into tags, comments, brackets and words.

use super::source::{Source, is_line_end};
use crate::chess::notation::text::{excerpt, utf8_or_latin1};

const USUAL_TAG_BYTES: usize = 64;

pub enum Lexeme {
    Tag(String, String),
    Comment(String),
    Open,
    Close,
    Word(String),
    /// A line that begins with `%` or `#`, and is for some other program.
    Escape,
    /// The input ends inside a tag or a comment.
    Cut,
    End,
}

pub fn skip_blanks(source: &mut Source) {
    source.skip_while(is_blank);
}

pub fn rest_of_line(source: &mut Source) -> String {
    utf8_or_latin1(&source.take_while(Vec::new(), |byte| !is_line_end(byte)))
}

/// Whether the input has ended. A machine that loses power can leave zeros for the last bytes.
fn at_end(source: &mut Source) -> Result<bool, String> {
    if source.peek().is_some_and(|byte| byte != 0) {
        return Ok(false);
    }
    source.skip_while(|byte| byte == 0);
    source.peek().map_or(Ok(true), |_| Err("the file is binary, not text".to_string()))
}

/// Blanks must have been skipped.
pub fn next(source: &mut Source) -> Result<Lexeme, String> {
    let at_line_start = source.at_line_start();
    if at_end(source)? {
        return Ok(Lexeme::End);
    }
    Ok(match source.next_if(|_| true).unwrap_or_default() {
        b'[' => tag(source)?,
        b'{' => comment(source)?,
        b';' => Lexeme::Comment(rest_of_line(source).trim().to_string()),
        b'%' | b'#' if at_line_start => {
            rest_of_line(source);
            Lexeme::Escape
        }
        b'(' => Lexeme::Open,
        b')' => Lexeme::Close,
        b'*' => Lexeme::Word("*".to_string()),
        first => {
            let mut bytes = std::mem::take(&mut source.spare);
            bytes.clear();
            bytes.push(first);
            Lexeme::Word(decode(source.take_while(bytes, |byte| !ends_word(byte))))
        }
    })
}

/// A stray control code counts as one, as it does in `text::decode`.
fn is_blank(byte: u8) -> bool {
    matches!(byte, 1..=b' ')
}

fn ends_word(byte: u8) -> bool {
    is_blank(byte) || matches!(byte, b'[' | b'{' | b'}' | b'(' | b')' | b';' | b'*' | b'$' | 0)
}

fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| utf8_or_latin1(error.as_bytes()))
}

fn comment(source: &mut Source) -> Result<Lexeme, String> {
    let first_line = source.line();
    let text = decode(source.take_while(Vec::new(), |byte| byte != b'}'));
    let has_lines = source.line() > first_line;
    // Without this, a missing brace would silently swallow the games that follow.
    if has_lines && text.split(['\n', '\r']).skip(1).any(is_tag_line) {
        return Err("the comment that opens here is not closed before the next game".to_string());
    }
    if source.next_if(|_| true).is_none() {
        return Ok(Lexeme::Cut);
    }
    let is_tidy = !has_lines && text.trim().len() == text.len();
    let tidied = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(Lexeme::Comment(if is_tidy { text } else { tidied(&text) }))
}

fn is_tag_line(line: &str) -> bool {
    ["[Event \"", "[White \"", "[FEN \""].iter().any(|tag| line.trim_start().starts_with(tag))
}

/// The value ends at a quote that is followed by the bracket, so quotes inside need no escape.
fn tag(source: &mut Source) -> Result<Lexeme, String> {
    let mut bytes = Vec::with_capacity(USUAL_TAG_BYTES);
    let (mut escaped, mut quotes, mut after_quote) = (false, 0, false);
    while let Some(byte) = source.next_if(|byte| !is_line_end(byte) && byte != 0) {
        bytes.push(byte);
        if byte == b']' && after_quote && quotes > 1 {
            break;
        }
        let is_quote = byte == b'"' && !escaped;
        quotes += usize::from(is_quote);
        after_quote = is_quote || after_quote && is_blank(byte);
        escaped = byte == b'\\' && !escaped;
    }
    let is_closed = after_quote && quotes > 1 && bytes.ends_with(b"]");
    if !is_closed && at_end(source)? {
        return Ok(Lexeme::Cut);
    }
    let text = decode(bytes);
    split_tag(&text)
        .ok_or_else(|| format!("`[{}` is not a tag like [Name \"value\"]", excerpt(&text)))
}

fn split_tag(text: &str) -> Option<Lexeme> {
    let text = text.trim().strip_suffix(']')?;
    let is_name = |c: char| c.is_alphanumeric() || "_-+#=:".contains(c);
    let (name, value) = text.split_at(text.find(|c| !is_name(c)).unwrap_or(text.len()));
    let value = value.trim();
    let unquoted =
        value.strip_prefix(['"', '“', '„']).map(|rest| rest.strip_suffix(['"', '”', '“']));
    let value = unquoted.unwrap_or(Some(value))?;
    (!name.is_empty()).then(|| Lexeme::Tag(name.to_string(), unescape(value)))
}

fn unescape(text: &str) -> String {
    if !text.contains(['\\']) {
        return text.to_owned();
    }
    let mut chars = text.chars().peekable();
    let unescaped = || match chars.next()? {
        '\\' => chars.next_if(|next| matches!(next, '"' | '\\')).or(Some('\\')),
        other => Some(other),
    };
    std::iter::from_fn(unescaped).collect()
}
