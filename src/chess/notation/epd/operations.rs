//! The operations of an EPD line, with the slips of published suites put right.

use std::iter::Peekable;

use crate::chess::Position;
use crate::chess::notation::parse_move;
use crate::chess::notation::pgn::{is_ornament, without_number};

const QUOTES: [char; 3] = ['"', '“', '”'];
/// Opcodes whose operands are moves or numbers, so that the next opcode ends them even if its
/// semicolon is missing.
const STRICT: [&str; 12] =
    ["bm", "am", "dm", "pm", "sm", "pv", "ce", "acd", "acn", "acs", "hmvc", "fmvn"];
/// Words that stand among the moves of `bm` and `am`, and say nothing.
const FILLERS: [&str; 5] = ["or", "and", "mate", "check", "ch"];
/// A move may be broken into this many words, as in `e8 = Q`.
const MAX_FRAGMENTS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    /// In lower case. Free text passes for an operation that nobody asks for.
    pub opcode: String,
    pub operands: Vec<String>,
}

enum Lexeme {
    Word(String),
    Quoted(String),
    Semicolon,
}

pub fn is_opcode(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    STRICT.contains(&word.as_str()) || matches!(word.as_str(), "id" | "c0" | "c9")
}

pub fn split(text: &str) -> Vec<Operation> {
    let mut operations: Vec<Operation> = Vec::new();
    // Whether the last operation is still open, and whether its last operand was quoted.
    let (mut is_open, mut after_quote) = (false, false);
    let mut lexemes = lex(text).into_iter().peekable();
    while let Some(lexeme) = lexemes.next() {
        let (word, is_quoted) = match lexeme {
            Lexeme::Word(word) => (word, false),
            Lexeme::Quoted(word) => (word, true),
            Lexeme::Semicolon => {
                is_open = false;
                continue;
            }
        };
        // `bm:Nf5` and `bm=Nf5` have their first operand attached.
        let split = word.split_once([':', '=']).filter(|(opcode, _)| is_opcode(opcode));
        let (opcode, attached) = split.unwrap_or((&word, ""));
        // `c1` to `c8` are pawn moves too, unless a string follows.
        let names_string = matches!(opcode.as_bytes(), [b'c', b'1'..=b'8'])
            && matches!(lexemes.peek(), Some(Lexeme::Quoted(_)));
        let ends = |open: &Operation| {
            (after_quote || STRICT.contains(&open.opcode.as_str()))
                && !is_quoted
                && (is_opcode(opcode) || names_string)
        };
        match operations.last_mut().filter(|open| is_open && !ends(open)) {
            Some(open) => open.operands.push(word),
            None => {
                let operands = Vec::from_iter((!attached.is_empty()).then(|| attached.to_owned()));
                operations.push(Operation { opcode: opcode.to_ascii_lowercase(), operands });
            }
        }
        (is_open, after_quote) = (true, is_quoted);
    }
    operations
}

fn lex(text: &str) -> Vec<Lexeme> {
    let (mut lexemes, mut chars) = (Vec::new(), text.chars().peekable());
    let is_in_word = |c: &char| *c != ';' && !c.is_whitespace() && !QUOTES.contains(c);
    while let Some(c) = chars.next() {
        if c == ';' {
            lexemes.push(Lexeme::Semicolon);
        } else if QUOTES.contains(&c) {
            lexemes.push(Lexeme::Quoted(quoted(&mut chars, c)));
        } else if is_in_word(&c) {
            let rest = std::iter::from_fn(|| chars.next_if(is_in_word));
            lexemes.push(Lexeme::Word([c].into_iter().chain(rest).collect()));
        }
    }
    lexemes
}

/// The text up to the quote that closes `opening`, or to the end of the line.
fn quoted(chars: &mut Peekable<impl Iterator<Item = char>>, opening: char) -> String {
    let mut text = String::new();
    while let Some(c) = chars.next() {
        match c {
            '"' => return text,
            '”' if opening != '"' => return text,
            '\\' => text.push(chars.next_if(|next| matches!(next, '"' | '\\')).unwrap_or(c)),
            _ => text.push(c),
        }
    }
    text.trim_end_matches(';').to_string()
}

/// The operands of `bm` or `am` as one word for each move or mate (`#3`). A word that cannot be
/// read is kept, for the error to name.
pub fn moves(position: &Position, operands: &[String]) -> Vec<String> {
    let text = operands.join(" ");
    let text = text.split(['{', '[']).next().unwrap_or_default();
    let words: Vec<&str> = text.split([' ', ',', '/', '|']).filter(|it| !it.is_empty()).collect();
    let (mut moves, mut rest) = (Vec::new(), &words[..]);
    while let Some(&first) = rest.first() {
        let word = without_number(first);
        let is_filler = is_ornament(word) || FILLERS.contains(&word.to_ascii_lowercase().as_str());
        let joined = |count: usize| [word, &rest[1..count].concat()].concat();
        let is_whole = |text: &str| {
            let is_mate = text.strip_prefix('#').is_some_and(|moves| moves.parse::<i32>().is_ok());
            is_mate || parse_move(position, text).is_ok()
        };
        let count = (1..=MAX_FRAGMENTS.min(rest.len())).find(|&count| is_whole(&joined(count)));
        // A lone `N` or `#` may begin a move or a mate; other signs belong to the move before.
        let count = count.filter(|_| !is_filler || word == "N" || word == "#" && moves.is_empty());
        moves.extend(count.map(joined).or_else(|| (!is_filler).then(|| word.to_owned())));
        rest = &rest[count.unwrap_or(1)..];
    }
    moves
}
