//! The opening book: standard lines that are built in, or a Polyglot file.

mod lines;

use crate::chess::notation::{parse_move, polyglot};
use crate::chess::{Game, Move, Position, Rng, Variant};
use std::path::Path;

pub struct OpeningBook(BookSource);

enum BookSource {
    /// Every move of every line, with the key of the position that it is played in.
    Lines(Vec<(u64, Move)>),
    Polyglot(polyglot::Book),
}

impl OpeningBook {
    pub fn built_in() -> Self {
        let mut entries = Vec::new();
        for (name, moves) in lines::LINES {
            let mut position = Position::start(Variant::Chess);
            for text in moves.split(' ') {
                let mv = parse_move(&position, text).expect(name);
                entries.push((position.key(), mv));
                position = position.after(mv);
            }
        }
        Self(BookSource::Lines(entries))
    }

    /// Reads a Polyglot file. The error names it.
    pub fn open(path: &Path) -> Result<Self, String> {
        polyglot::Book::read(path).map(|book| Self(BookSource::Polyglot(book)))
    }

    /// A book move, drawn by weight. The same position and seed always give the same one.
    pub fn choose(&self, game: &Game, seed: u64) -> Option<Move> {
        let moves = self.moves(game.position());
        let total = moves.iter().map(|&(_, weight)| usize::from(weight)).sum();
        let lot = Rng::stream(seed, game.position().key()).below(total);
        let mut passed = 0;
        moves.into_iter().find_map(|(mv, weight)| {
            passed += usize::from(weight);
            (lot < passed).then_some(mv)
        })
    }

    /// A built-in move weighs one for each line that it continues.
    fn moves(&self, position: &Position) -> Vec<(Move, u16)> {
        match &self.0 {
            BookSource::Polyglot(book) => book.moves(position),
            BookSource::Lines(entries) => {
                let here = entries.iter().filter(|&&(key, _)| key == position.key());
                here.map(|&(_, mv)| (mv, 1)).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::tests::{KIWIPETE, game};
    use std::collections::HashSet;

    const START: &str = Variant::Chess.start_fen();

    #[test]
    fn seeds_lead_through_many_whole_lines() {
        let book = OpeningBook::built_in();
        let follow = |seed| {
            let mut game = game(START, "");
            while let Some(mv) = book.choose(&game, seed) {
                assert!(game.position().legal_moves().contains(&mv) && game.moves().len() < 40);
                game.push(mv);
            }
            assert!(game.moves().len() >= 10, "{:?}", game.moves());
            game.position().key()
        };
        assert_eq!(follow(7), follow(7));
        assert!((0..500).map(follow).collect::<HashSet<_>>().len() >= lines::LINES.len() - 2);
    }

    #[test]
    fn the_book_knows_transpositions_and_nothing_else() {
        let choose = |fen, moves| OpeningBook::built_in().choose(&game(fen, moves), 0);
        assert!(choose(START, "g1f3 b8c6 e2e4 e7e5").is_some());
        assert_eq!(choose(START, "h2h4"), None);
        assert_eq!(choose(KIWIPETE, ""), None);
    }

    #[test]
    fn polyglot_moves_are_drawn_by_weight() {
        let start = game(START, "");
        let entry = |mv: u16, weight: u16| {
            let key = polyglot::key(start.position()).to_be_bytes();
            [&key[..], &mv.to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
        };
        let e4 = 12 << 6 | 28;
        let d4 = 11 << 6 | 27;
        let bytes = [entry(e4, 60_000), entry(d4, 20_000)].concat();
        let book = OpeningBook(BookSource::Polyglot(polyglot::Book::from_bytes(bytes).unwrap()));
        let kings_pawn = start.position().parse_uci("e2e4");
        let count = (0..2000).filter(|&seed| book.choose(&start, seed) == kings_pawn).count();
        assert!((1420..1580).contains(&count), "{count}");
    }
}
