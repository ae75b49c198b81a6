//! Reading a move as people type it: SAN, long algebraic or coordinates.

use std::fmt;

use super::san::{castling, san};
use super::text::excerpt;
use crate::chess::{Move, MoveList, PieceKind, Position, Square};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MoveError {
    Unreadable(String),
    Illegal(String),
    /// The text, and the names of the legal moves that fit it.
    Ambiguous(String, Vec<String>),
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable(text) => write!(f, "`{text}` is not a move"),
            Self::Illegal(text) => write!(f, "`{text}` is not legal in this position"),
            Self::Ambiguous(text, moves) => write!(f, "`{text}` could be {}", moves.join(" or ")),
        }
    }
}

impl std::error::Error for MoveError {}

/// Finds the one legal move that `text` describes. Capture, check and comment signs are ignored,
/// and so is case, except that `bc4` is a pawn's move if it can be and `Bc4` never is.
pub fn parse_move(position: &Position, text: &str) -> Result<Move, MoveError> {
    let patterns = Pattern::readings(&essentials(text));
    if patterns.is_empty() {
        return Err(MoveError::Unreadable(excerpt(text)));
    }
    let mut candidates = patterns.iter().map(|pattern| pattern.moves(position));
    match candidates.find(|moves| !moves.is_empty()).as_deref() {
        None => Err(MoveError::Illegal(excerpt(text))),
        Some(&[mv]) => Ok(mv),
        Some(moves) => Err(MoveError::Ambiguous(
            excerpt(text),
            moves.iter().map(|&mv| san(position, mv)).collect(),
        )),
    }
}

/// The letters and digits that identify the move.
fn essentials(text: &str) -> String {
    let essential = |c| match c {
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        '♙' | '♟' => Some('P'),
        '0' => Some('O'),
        _ if c.is_whitespace() || "xXх×:-‐‑–—−=/()+†‡#!?.,".contains(c) => None,
        _ => Some(c),
    };
    let text: String = text.chars().filter_map(essential).collect();
    text.strip_suffix("ep").map(str::to_string).unwrap_or(text)
}

enum Pattern {
    Castling(&'static str),
    Ordinary(Description),
}

/// What the text says about a move. `None` leaves that part open.
struct Description {
    kind: Option<PieceKind>,
    from_file: Option<u8>,
    from_rank: Option<u8>,
    to: Square,
    promotion: Option<PieceKind>,
}

impl Pattern {
    /// What the text can mean, the likeliest first.
    fn readings(text: &str) -> Vec<Pattern> {
        let lower = text.to_ascii_lowercase();
        match lower.as_str() {
            "oo" => return vec![Pattern::Castling("O-O")],
            "ooo" => return vec![Pattern::Castling("O-O-O")],
            _ => {}
        }
        let kind = text.chars().next().and_then(PieceKind::from_letter);
        let with_letter = kind.and_then(|kind| Description::read(Some(kind), &lower[1..]));
        let without = Description::read(None, &lower);
        let readings = match text.strip_prefix('B') {
            Some(rest) if rest.contains(char::is_lowercase) => [with_letter, None],
            // All in capitals, `BC3` is a bishop's move and `B2C3` is coordinates.
            Some(rest) if rest.starts_with(char::is_alphabetic) => [with_letter, without],
            _ => [without, with_letter],
        };
        readings.into_iter().flatten().map(Pattern::Ordinary).collect()
    }

    fn moves(&self, position: &Position) -> MoveList {
        let mut moves = position.legal_moves();
        moves.retain(|&mut mv| match self {
            Pattern::Castling(name) => mv.is_castle() && castling(mv) == *name,
            Pattern::Ordinary(description) => description.fits(position, mv),
        });
        moves
    }
}

impl Description {
    /// Reads `[file][rank]square[promotion]` in lower case.
    fn read(kind: Option<PieceKind>, text: &str) -> Option<Description> {
        let promotion = text.chars().last().and_then(PieceKind::from_letter);
        let text = &text[..text.len() - usize::from(promotion.is_some())];
        let (origin, target) = text.split_at_checked(text.len().checked_sub(2)?)?;
        let (from_file, from_rank) = match *origin.as_bytes() {
            [] => (None, None),
            [file @ b'a'..=b'h'] => (Some(file - b'a'), None),
            [rank @ b'1'..=b'8'] if kind.is_some() => (None, Some(rank - b'1')),
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => (Some(file - b'a'), Some(rank - b'1')),
            _ => return None,
        };
        let to = Square::parse(target)?;
        // Only full coordinates can leave out the letter of a piece that is not a pawn.
        let kind = kind.or(from_rank.is_none().then_some(PieceKind::Pawn));
        let from_file = from_file.or((kind == Some(PieceKind::Pawn)).then_some(to.file()));
        Some(Description { kind, from_file, from_rank, to, promotion })
    }

    fn fits(&self, position: &Position, mv: Move) -> bool {
        let arrives = if mv.is_castle() {
            self.from_rank.is_some()
                && position.parse_uci(&format!("{}{}", mv.from(), self.to)) == Some(mv)
        } else {
            mv.to() == self.to
        };
        arrives
            && self.kind.is_none_or(|kind| kind == position.moved_piece(mv).kind())
            && self.from_file.is_none_or(|file| file == mv.from().file())
            && self.from_rank.is_none_or(|rank| rank == mv.from().rank())
            && self.promotion.is_none_or(|kind| Some(kind) == mv.promotion())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Rng;
    use crate::chess::tests::{position, random_positions};

    const MIXED: &str = "r3k3/1P6/8/3pP3/8/2n5/1P1B4/RN2K2R w KQq d6";

    fn read(fen: &str, text: &str) -> String {
        parse_move(&position(fen), text)
            .map_or_else(|error| error.to_string(), |mv| mv.uci(true).to_string())
    }

    #[test]
    fn every_written_form_reads_back() {
        for position in random_positions(11, 6) {
            for mv in position.legal_moves() {
                for text in
                    [san(&position, mv), mv.uci(false).to_string(), mv.uci(true).to_string()]
                {
                    assert_eq!(parse_move(&position, &text), Ok(mv), "{position:?} {text}");
                }
            }
        }
    }

    #[test]
    fn loose_spellings_are_understood() {
        for (texts, mv) in [
            (&["0-0", "o-o", "OO", "O–O+", "e1g1", "Ke1-g1", "e1h1"][..], "e1h1"),
            (&["bxc3", "bc3", "b2xc3", "Pb2c3", "B2C3"], "b2c3"),
            (&["Bxc3", "Bc3!?", "Bd2:c3", "♗xc3", "BXC3"], "d2c3"),
            (&["bf4", " B f4 "], "d2f4"),
            (&["na3", "N1a3", "Nb1-a3#"], "b1a3"),
            (&["exd6 e.p.", "ed6", "exd6ep"], "e5d6"),
            (&["b8=B", "b8b", "b8(B)", "b7b8B"], "b7b8b"),
        ] {
            for text in texts {
                assert_eq!(read(MIXED, text), mv, "{text}");
            }
        }
        assert_eq!(read("6k1/8/8/8/8/8/8/5K1R w H -", "Kg1"), "f1g1");
        assert_eq!(read("6k1/8/8/8/8/8/8/5K1R w H -", "O-O"), "f1h1");
    }

    #[test]
    fn errors_say_what_is_wrong() {
        assert_eq!(read(MIXED, "hello"), "`hello` is not a move");
        assert_eq!(read(MIXED, "Bxa8=Q"), "`Bxa8=Q` is not legal in this position");
        assert_eq!(read(MIXED, "c3"), "`c3` is not legal in this position");
        assert_eq!(read(MIXED, "O-O-O"), "`O-O-O` is not legal in this position");
        assert!(read(MIXED, "b8").starts_with("`b8` could be b8="));
    }

    #[test]
    fn random_text_gives_a_legal_move_or_an_error() {
        let (mut rng, position) = (Rng::new(5), position(MIXED));
        let alphabet: Vec<char> = "abcdh12348BNKqO0x=é♘ ".chars().collect();
        let mut text = || (0..rng.below(6)).filter_map(|_| rng.pick(&alphabet)).collect::<String>();
        let moves: Vec<Move> =
            (0..20_000).filter_map(|_| parse_move(&position, &text()).ok()).collect();
        assert!(moves.len() > 20 && moves.iter().all(|mv| position.legal_moves().contains(mv)));
    }
}
