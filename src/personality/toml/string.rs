//! The four kinds of string.

use super::Error;
use super::scanner::{Scanner, is_forbidden};

impl Scanner<'_> {
    /// Reads a string of any kind, if one comes next.
    pub fn string(&mut self) -> Option<Result<String, Error>> {
        if self.eat("\"\"\"") {
            Some(self.multiline('"'))
        } else if self.eat("'''") {
            Some(self.multiline('\''))
        } else {
            self.one_line_string()
        }
    }

    pub fn one_line_string(&mut self) -> Option<Result<String, Error>> {
        let quote = self.peek().filter(|quote| matches!(quote, '"' | '\''))?;
        self.rest = &self.rest[1..];
        Some(self.one_line(quote))
    }

    fn one_line(&mut self, quote: char) -> Result<String, Error> {
        let mut text = String::from(self.plain_text(quote));
        while self.eat("\\") {
            text.push(self.escape()?);
            text.push_str(self.plain_text(quote));
        }
        self.rest =
            self.rest.strip_prefix(quote).ok_or_else(|| self.expected("a closing quote"))?;
        Ok(text)
    }

    fn multiline(&mut self, quote: char) -> Result<String, Error> {
        let unclosed = self.error("this string is never closed");
        let mut text = String::new();
        self.eat_newline();
        loop {
            text.push_str(self.plain_text(quote));
            let quotes = self.take_while(|character| character == quote);
            match quotes.len() {
                0 if self.eat_newline() => text.push('\n'),
                0 if self.eat("\\") => text.extend(self.multiline_escape()?),
                0 if self.rest.is_empty() => return Err(unclosed),
                0 => return Err(self.expected("text")),
                1..=2 => text.push_str(quotes),
                // Up to two quotes may stand just inside the closing three.
                3..=5 => return Ok(text + &quotes[3..]),
                _ => return Err(self.error("too many quotes at the end of this string")),
            }
        }
    }

    /// The text up to the next character that needs attention.
    fn plain_text(&mut self, quote: char) -> &str {
        let escapes = quote == '"';
        self.take_while(|next| next != quote && !is_forbidden(next) && !(escapes && next == '\\'))
    }

    /// A backslash at the end of a line swallows all the white space after it.
    fn multiline_escape(&mut self) -> Result<Option<char>, Error> {
        if !self.rest.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']) {
            return self.escape().map(Some);
        }
        self.skip_blanks();
        while self.eat_newline() {
            self.skip_blanks();
        }
        Ok(None)
    }

    fn escape(&mut self) -> Result<char, Error> {
        const SIMPLE: [(&str, char); 7] = [
            ("b", '\u{8}'),
            ("t", '\t'),
            ("n", '\n'),
            ("f", '\u{c}'),
            ("r", '\r'),
            ("\"", '"'),
            ("\\", '\\'),
        ];
        if let Some((_, character)) = SIMPLE.iter().find(|(code, _)| self.eat(code)) {
            return Ok(*character);
        }
        let digits = [("u", 4), ("U", 8)].into_iter().find(|(code, _)| self.eat(code));
        digits.and_then(|(_, count)| self.code_point(count)).ok_or_else(|| {
            self.error(
                "invalid escape; write a backslash as \\\\, or put the text in 'single quotes'",
            )
        })
    }

    fn code_point(&mut self, count: usize) -> Option<char> {
        let (digits, rest) = self.rest.split_at_checked(count)?;
        self.rest = rest;
        let code = digits.chars().try_fold(0, |code, digit| Some(code << 4 | digit.to_digit(16)?));
        char::from_u32(code?)
    }
}
