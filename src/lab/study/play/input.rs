//! What the person types.

use std::io::{BufRead, Read};

/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 200;
const WORDS: [(&str, &str); 8] = [
    ("pawn", "P"),
    ("knight", "N"),
    ("bishop", "B"),
    ("rook", "R"),
    ("queen", "Q"),
    ("king", "K"),
    ("takes", "x"),
    ("to", "-"),
];

pub const HELP: &str = "\
Type a move as Nf3, nf3, g1f3 or Ng1-f3; castle with O-O; promote with e8=Q. Or:
  hint     ask a strong engine           moves    list the legal moves
  undo     take back your last move      board    show the board again
  resign   give up                       flip     turn the board round
  quit     leave the game unfinished     fen      print the position
  help     show this                     pgn      print the game
  thinking show or hide the opponent's score and line";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Nothing,
    Help,
    Hint,
    Thinking,
    Undo,
    Resign,
    Quit,
    Moves,
    Board,
    Flip,
    Fen,
    Pgn,
    /// Anything else, which should be a move.
    Move(String),
}

impl Entry {
    /// The next line; `None` at the end of the input.
    pub fn read(input: &mut impl BufRead) -> Option<Self> {
        let mut bytes = Vec::new();
        input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|&read| read > 0)?;
        if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n').ok()?;
        }
        let text = String::from_utf8_lossy(&bytes);
        Some(Self::parse(text.replace(|c: char| c.is_control() || c == '\u{feff}', " ").trim()))
    }

    fn parse(text: &str) -> Self {
        match text.to_lowercase().as_str() {
            "" => Self::Nothing,
            "help" | "h" | "?" => Self::Help,
            "hint" => Self::Hint,
            "thinking" => Self::Thinking,
            "undo" | "u" | "back" | "takeback" => Self::Undo,
            "resign" => Self::Resign,
            "quit" | "q" | "exit" => Self::Quit,
            "moves" => Self::Moves,
            "board" => Self::Board,
            "flip" => Self::Flip,
            "fen" => Self::Fen,
            "pgn" => Self::Pgn,
            _ => Self::Move(abbreviated(without_move_number(text))),
        }
    }
}

/// Turns a move in words, such as `knight takes e5`, into notation.
fn abbreviated(text: &str) -> String {
    let symbol = |word| WORDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    let words = text.split_whitespace().map(|word| symbol(word).map_or(word, |entry| entry.1));
    words.collect::<Vec<_>>().join(" ")
}

fn without_move_number(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix('.').map_or(text, |rest| rest.trim_start_matches(['.', ' ']))
}
