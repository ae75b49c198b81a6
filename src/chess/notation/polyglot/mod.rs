//! Polyglot opening books.

mod numbers;

use std::path::Path;

use super::text;
use crate::chess::{Color, Move, Position, Square, Variant};
use numbers::NUMBERS;

const MAX_FILE_BYTES: u64 = 1 << 30;
const ENTRY_BYTES: usize = 16;
const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

/// The key under which a book files the position.
pub fn key(position: &Position) -> u64 {
    let men = position.occupied().into_iter().filter_map(|square| {
        let piece = position.piece_on(square)?;
        Some(64 * (2 * piece.kind().index() + (!piece.color()).index()) + square.index())
    });
    let rights = position.castling_rooks().into_iter().map(|rook| {
        let color = Color::from_white(rook.rank() == 0);
        CASTLING + 2 * color.index() + usize::from(rook < position.king(color))
    });
    let en_passant =
        position.pseudo_en_passant().map(|square| EN_PASSANT + usize::from(square.file()));
    let turn = (position.side_to_move() == Color::White).then_some(WHITE_TO_MOVE);
    men.chain(rights).chain(en_passant).chain(turn).fold(0, |key, index| key ^ NUMBERS[index])
}

/// Entries of key, move, weight and learning data, big-endian and sorted by key.
#[derive(Clone, Debug)]
pub struct Book(Vec<u8>);

impl Book {
    /// The error names the file.
    pub fn read(path: &Path) -> Result<Book, String> {
        Book::from_bytes(text::read_bytes(path, MAX_FILE_BYTES)?)
            .map_err(|error| format!("{}: {error}", path.display()))
    }

    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Book, String> {
        let book = Book(bytes.into());
        let size = book.0.len();
        let fault = if size == 0 || !size.is_multiple_of(ENTRY_BYTES) {
            format!("its {size} bytes do not make entries of {ENTRY_BYTES}")
        } else if !book.entries().is_sorted_by_key(entry_key) {
            "its entries are not in order".to_string()
        } else {
            return Ok(book);
        };
        Err(format!("not a Polyglot book: {fault}; {}", text::UNPACK))
    }

    /// The legal book moves and their weights, none of which is zero.
    pub fn moves(&self, position: &Position) -> Vec<(Move, u16)> {
        let key = key(position);
        let first = self.entries().partition_point(|entry| entry_key(entry) < key);
        let entries = self.entries()[first..].iter().take_while(|entry| entry_key(entry) == key);
        let weighted = entries.filter_map(|entry| {
            let field = |offset: usize| u16::from_be_bytes([entry[offset], entry[offset + 1]]);
            Some((decode(position, field(8))?, field(10)))
        });
        weighted.filter(|&(_, weight)| weight > 0 && position.variant() == Variant::Chess).collect()
    }

    fn entries(&self) -> &[[u8; ENTRY_BYTES]] {
        self.0.as_chunks().0
    }
}

fn entry_key(entry: &[u8; ENTRY_BYTES]) -> u64 {
    (u128::from_be_bytes(*entry) >> 64) as u64
}

/// The format writes castling as king onto rook and some books as the king's two steps; both are read.
fn decode(position: &Position, bits: u16) -> Option<Move> {
    let bits = usize::from(bits);
    let promotion = ["", "n", "b", "r", "q"].get(bits >> 12)?;
    position.parse_uci(&format!(
        "{}{}{promotion}",
        Square::from_index(bits >> 6),
        Square::from_index(bits)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::tests::{game, position};

    #[test]
    fn keys_match_those_of_the_format_description() {
        for (moves, expected) in [
            ("", 0x463b96181691fc9c),
            ("e2e4", 0x823c9b50fd114196),
            ("e2e4 d7d5 e4e5 f7f5", 0x22a48b5a8e47ff78),
            ("e2e4 d7d5 e4e5 f7f5 e1e2", 0x652a607ca3f242c1),
            ("e2e4 d7d5 e4e5 f7f5 e1e2 e8f7", 0x00fdd303c946bdd9),
            ("a2a4 b7b5 h2h4 b5b4 c2c4", 0x3c8123ea7b067637),
            ("a2a4 b7b5 h2h4 b5b4 c2c4 b4c3 a1a3", 0x5c3f9b829b279560),
        ] {
            assert_eq!(
                key(game(Variant::Chess.start_fen(), moves).position()),
                expected,
                "{moves}"
            );
        }
        assert_eq!(key(&position("8/8/8/K2pP2r/8/8/8/7k w - d6")), 0xe51af365da0415d8);
    }

    fn book_moves(fen: &str, entry: u128) -> Vec<String> {
        let moves = Book::from_bytes(entry.to_be_bytes()).unwrap().moves(&position(fen));
        moves.iter().map(|(mv, _)| mv.uci(false).to_string()).collect()
    }

    #[test]
    fn only_a_king_castles_and_only_legal_weighted_moves_count() {
        let castles = "6k1/8/8/8/8/8/8/R3K3 w Q -";
        assert_eq!(
            book_moves("6k1/8/8/8/8/8/6K1/4R3 w - -", 0x96cb_87ba_14f1_a8d1_0100_0001_0000_0000),
            ["e1a1"]
        );
        assert_eq!(book_moves(castles, 0x529b_93a7_e6a7_6d7b_0100_0001_0000_0000), ["e1c1"]);
        assert_eq!(book_moves(castles, 0x529b_93a7_e6a7_6d7b_0102_0001_0000_0000), ["e1c1"]);
        assert!(book_moves(castles, 0x529b_93a7_e6a7_6d7b_0100_0000_0000_0000).is_empty());
        assert!(book_moves(castles, 0x529b_93a7_e6a7_6d7b_031c_0001_0000_0000).is_empty());
    }

    #[test]
    fn other_files_are_refused() {
        assert!(Book::from_bytes(*b"1. e4").unwrap_err().contains("5 bytes"));
        assert!(
            Book::from_bytes([[9; 16], [1; 16]].concat()).unwrap_err().contains("not in order")
        );
    }
}
