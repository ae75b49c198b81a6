//! The board as text, in colour where the terminal allows.

use darkswitch::chess::{Bitboard, Color, Game, Piece, Square};
use std::env;
use std::io;

/// Colours of the 256-colour palette, for dark and light squares. Both armies stand out on each.
const SQUARE: [u8; 2] = [94, 137];
const LAST_MOVE: [u8; 2] = [64, 100];
const CHECK: u8 = 160;
/// For White and Black.
const MEN: [u8; 2] = [231, 16];
/// Solid figures for both sides: hollow ones would take the colour of their square.
/// The selector after the pawn keeps terminals from drawing it as an emoji.
const FIGURES: [&str; 6] = ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// ASCII only. It is also the choice for Unicode without colour, where a dark background makes
    /// the white figures look black.
    Plain,
    ColouredLetters,
    ColouredFigures,
}

impl Look {
    /// The best that standard output can show.
    pub fn detect() -> Self {
        Self::choose(crate::lab::output::terminal::obeys_escapes(&io::stdout()), |name| {
            env::var_os(name).map(|value| value.to_string_lossy().into_owned())
        })
    }

    pub(super) fn choose(is_terminal: bool, variable: impl Fn(&str) -> Option<String>) -> Self {
        let set = |name| variable(name).filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set).unwrap_or_default();
        // Windows sets neither `TERM` nor a locale. Its newer terminal has the figures.
        let is_dumb = set("TERM").map_or(!cfg!(windows), |name| name == "dumb");
        if !is_terminal || set("NO_COLOR").is_some() || is_dumb {
            Self::Plain
        } else if locale.to_ascii_lowercase().replace('-', "").contains("utf8")
            || set("WT_SESSION").is_some()
        {
            Self::ColouredFigures
        } else {
            Self::ColouredLetters
        }
    }

    /// The position as seen from one side, with the last move marked.
    pub fn board(self, game: &Game, viewer: Color) -> String {
        let size = game.position().variant().size();
        let from_left =
            || (0..size).map(move |i| if viewer == Color::White { i } else { size - 1 - i });
        let mut text = String::new();
        for rank in from_left().rev() {
            let row: String = from_left().map(|f| self.cell(game, Square::new(f, rank))).collect();
            text += &format!(" {} {}\n", rank + 1, row.trim_end());
        }
        let files = from_left().map(|file| format!("  {}", Square::new(file, 0).file_letter()));
        text + "  " + &files.collect::<String>()
    }

    fn cell(self, game: &Game, square: Square) -> String {
        let position = game.position();
        let piece = position.piece_on(square);
        let moved = last_move_squares(game).contains(square);
        if self == Self::Plain {
            let letter = piece.map_or('.', Piece::letter);
            return if moved { format!("[{letter}]") } else { format!(" {letter} ") };
        }
        let shade = usize::from(Bitboard::LIGHT_SQUARES.contains(square));
        let checked = position.in_check() && square == position.king(position.side_to_move());
        let paper = if checked { CHECK } else { (if moved { LAST_MOVE } else { SQUARE })[shade] };
        let ink = MEN[piece.map_or(0, |piece| piece.color().index())];
        let symbol = piece.map_or(" ".to_owned(), |piece| match self {
            Self::ColouredFigures => FIGURES[piece.kind().index()].to_owned(),
            _ => piece.letter().to_string(),
        });
        format!("\x1b[48;5;{paper};38;5;{ink}m {symbol} \x1b[0m")
    }
}

fn last_move_squares(game: &Game) -> Bitboard {
    game.moves().last().map_or(Bitboard::EMPTY, |mv| {
        let to = if mv.is_castle() { mv.castling_targets().0 } else { mv.to() };
        mv.from().bitboard() | to.bitboard()
    })
}
