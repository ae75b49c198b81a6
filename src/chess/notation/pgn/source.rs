//! The bytes of a PGN file, with their offset and line.

use crate::chess::notation::text;
use std::io::{Cursor, ErrorKind, Read};

const BUFFER_BYTES: usize = 64 << 10;
/// It counts from the end of the game before, so that endless input of any kind is refused.
pub const MAX_GAME_BYTES: u64 = 16 << 20;
/// UTF-16 is converted in one piece, not streamed.
const MAX_UTF16_BYTES: u64 = 256 << 20;

pub struct Source {
    input: Box<dyn Read>,
    buffer: Vec<u8>,
    next: usize,
    filled: usize,
    /// The offset of the buffer in the file.
    base: u64,
    game_start: u64,
    line: usize,
    previous: u8,
    /// Why the input ended early, if it did.
    failure: Option<String>,
    /// The bytes that have been read and not yet claimed, for a reader that keeps them.
    pub copy: Option<Vec<u8>>,
    /// The memory of the last word, for the next.
    pub spare: Vec<u8>,
}

impl Source {
    pub fn new(mut input: impl Read + 'static) -> Result<Self, String> {
        let mut head = Vec::new();
        let mut read_more = |head: &mut Vec<u8>, bytes| {
            input.by_ref().take(bytes).read_to_end(head).map_err(|error| error.to_string())
        };
        read_more(&mut head, text::HEAD_BYTES as u64)?;
        if text::is_utf16(&head) {
            if read_more(&mut head, MAX_UTF16_BYTES)? as u64 == MAX_UTF16_BYTES {
                let limit = MAX_UTF16_BYTES >> 20;
                return Err(format!("the limit for UTF-16 is {limit} MiB; save it as UTF-8"));
            }
            head = text::decode(&head)?.into_bytes();
        }
        text::check_is_text(&head)?;
        Ok(Self {
            input: Box::new(Cursor::new(head).chain(input)),
            buffer: vec![0; BUFFER_BYTES],
            next: 0,
            filled: 0,
            base: 0,
            game_start: 0,
            line: 1,
            previous: b'\n',
            failure: None,
            copy: None,
            spare: Vec::new(),
        })
    }

    pub fn offset(&self) -> u64 {
        self.base + self.next as u64
    }

    pub fn line(&self) -> usize {
        self.line
    }

    pub fn at_line_start(&self) -> bool {
        is_line_end(self.previous)
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    pub fn begin_game(&mut self) {
        self.game_start = self.offset();
    }

    /// `None` at the end of the input, and after a failure.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        if self.next == self.filled {
            self.refill();
        }
        self.buffer[..self.filled].get(self.next).copied()
    }

    #[inline]
    pub fn next_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let byte = self.peek().filter(|&byte| wanted(byte))?;
        // CR, LF, CRLF and the CRCRLF of a file converted twice each end one line.
        if is_line_end(byte) && self.previous != b'\r' {
            self.line += 1;
        }
        self.next += 1;
        if byte == b'\r' && self.previous == b'\r' && self.peek() != Some(b'\n') {
            self.line += 1;
        }
        self.previous = byte;
        if let Some(copy) = &mut self.copy {
            copy.push(byte);
        }
        Some(byte)
    }

    pub fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        while self.next_if(&wanted).is_some() {}
    }

    /// Adds to `bytes`. Only line ends and the buffer's end need care, so all between goes at once.
    pub fn take_while(&mut self, mut bytes: Vec<u8>, wanted: impl Fn(u8) -> bool) -> Vec<u8> {
        loop {
            let rest = &self.buffer[self.next..self.filled];
            let end = rest.iter().position(|&byte| !wanted(byte) || is_line_end(byte));
            let run = &rest[..end.unwrap_or(rest.len())];
            bytes.extend_from_slice(run);
            self.copy.iter_mut().for_each(|copy| copy.extend_from_slice(run));
            self.previous = run.last().copied().unwrap_or(self.previous);
            self.next += run.len();
            match self.next_if(&wanted) {
                Some(byte) => bytes.push(byte),
                None => return bytes,
            }
        }
    }

    #[cold]
    fn refill(&mut self) {
        self.base = self.offset();
        self.next = 0;
        self.filled = 0;
        if self.base - self.game_start > MAX_GAME_BYTES {
            let limit = MAX_GAME_BYTES >> 20;
            self.failure = Some(format!("a game is longer than the limit of {limit} MiB"));
        }
        while self.failure.is_none() {
            match self.input.read(&mut self.buffer) {
                Ok(count) => return self.filled = count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.failure = Some(error.to_string()),
            }
        }
    }
}

pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
