//! A cursor over the text that counts lines and skips blanks and comments.

use super::Error;

pub(super) struct Scanner<'a> {
    pub rest: &'a str,
    pub line: usize,
}

/// TOML allows no control character but the tab, in strings and comments alike.
pub(super) fn is_forbidden(character: char) -> bool {
    character.is_ascii_control() && character != '\t'
}

impl<'a> Scanner<'a> {
    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    /// Consumes `prefix`, which holds no newline, if it comes next.
    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, prefix: &str) -> Result<(), Error> {
        if self.eat(prefix) { Ok(()) } else { Err(self.expected(&format!("`{prefix}`"))) }
    }

    /// Consumes the characters that `wanted` accepts; it must not accept a newline.
    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|character| !wanted(character)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    pub fn eat_newline(&mut self) -> bool {
        let found = self.eat("\n") || self.eat("\r\n");
        self.line += usize::from(found);
        found
    }

    pub fn skip_blanks(&mut self) {
        self.take_while(|character| matches!(character, ' ' | '\t'));
    }

    fn skip_comment(&mut self) {
        self.skip_blanks();
        if self.eat("#") {
            self.take_while(|character| !is_forbidden(character));
        }
    }

    /// Skips blanks, comments and newlines.
    pub fn skip_gap(&mut self) {
        self.skip_comment();
        while self.eat_newline() {
            self.skip_comment();
        }
    }

    pub fn end_line(&mut self) -> Result<(), Error> {
        self.skip_comment();
        if self.rest.is_empty() || self.eat_newline() {
            Ok(())
        } else {
            Err(self.expected("the end of the line"))
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error { line: self.line, message: message.into() }
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let found = match self.peek() {
            None => "the end of the file".to_owned(),
            _ if self.rest.starts_with('\n') || self.rest.starts_with("\r\n") => {
                "the end of the line".to_owned()
            }
            Some('\r') => "a bare carriage return; lines must end in LF or CRLF".to_owned(),
            Some('\u{a0}') => "a no-break space".to_owned(),
            Some(quote @ ('“' | '”' | '‘' | '’')) => {
                format!("the typographic quote {quote}")
            }
            Some(character) if character.is_ascii_graphic() => format!("`{character}`"),
            Some(character) => format!("the character U+{:04X}", u32::from(character)),
        };
        self.error(format!("expected {wanted}, found {found}"))
    }
}
