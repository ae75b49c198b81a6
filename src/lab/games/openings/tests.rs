use super::*;
use darkswitch::chess::notation::{parse_move, polyglot};
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

const PGN: &str = "[Event \"a\"]\n\n1. e4 e5 2. Nf3 *\n\n[Event \"b\"]\n\n1. e4 c5 *\n\n1. d4 d5";
const ENDGAME: &str = "4k3/pp6/8/8/8/8/PP6/4K3 w - -";
const USUAL: Spec = Spec {
    book: None,
    variant: Variant::Chess,
    chess960: false,
    order: Order::Sequential,
    plies: None,
    seed: 1,
};

fn load(name: &str, bytes: impl AsRef<[u8]>, spec: Spec) -> Result<Openings, String> {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let (process, count) = (std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let path = std::env::temp_dir().join(format!("darkswitch-{process}-{count}-{name}"));
    std::fs::write(&path, bytes).unwrap();
    let openings = Openings::load(&Spec { book: Some(path.clone()), ..spec });
    std::fs::remove_file(path).unwrap();
    openings
}

fn lines(openings: &Openings) -> Vec<String> {
    let line = |game: Game| game.moves().iter().map(|mv| mv.uci(false).to_string()).collect();
    (0..openings.distinct()).map(|index| line(openings.get(index))).collect()
}

fn reached(openings: &Openings, count: u64) -> usize {
    (0..count).map(|index| openings.get(index).position().key()).collect::<HashSet<_>>().len()
}

fn polyglot_book(lines: &[(&str, u16)]) -> Vec<u8> {
    let entry = |&(line, weight): &(&str, u16)| {
        let mut game = Game::new(Position::start(Variant::Chess));
        line.split(' ').for_each(|text| game.push(parse_move(game.position(), text).unwrap()));
        let mv = game.pop().unwrap();
        let bits = (mv.from().index() << 6 | mv.to().index()) as u16;
        let key = polyglot::key(game.position()).to_be_bytes();
        [&key[..], &bits.to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
    };
    let mut entries: Vec<Vec<u8>> = lines.iter().map(entry).collect();
    entries.sort();
    entries.concat()
}

#[test]
fn pgn_lines_are_cut_and_merged_and_wrap_round() {
    let openings = load("book.txt", PGN, USUAL).unwrap();
    assert_eq!(lines(&openings), ["e2e4e7e5g1f3", "e2e4c7c5", "d2d4d7d5"]);
    assert_eq!(openings.get(4), openings.get(1));
    let cut = load("book.pgn", PGN, Spec { plies: Some(1), ..USUAL }).unwrap();
    assert_eq!(lines(&cut), ["e2e4", "d2d4"]);
}

#[test]
fn bare_lines_are_one_opening_each_whatever_the_file_is_called() {
    for name in ["b.txt", "b.pgn", "b.epd"] {
        for text in [
            "e2e4 e7e5 g1f3\ne2e4 c7c5\nd2d4 d7d5\n",
            "# three\r\ne4, e5, Nf3 ; open\r\n\r\ne4 c5 *\r\nd4 d5\0",
            "position startpos moves e2e4 e7e5 g1f3\nstartpos moves e2e4 c7c5\n1. d4\nd5",
        ] {
            let openings = load(name, text, USUAL).unwrap();
            assert_eq!(lines(&openings), ["e2e4e7e5g1f3", "e2e4c7c5", "d2d4d7d5"], "{text}");
        }
    }
    let after_fen = load("b.txt", format!("fen {ENDGAME} 0 1 moves a2a4 a7a5"), USUAL).unwrap();
    assert_eq!(lines(&after_fen), ["a2a4a7a5"]);
}

#[test]
fn a_finished_line_is_skipped_with_a_warning() {
    let stalemate = "7k/5Q2/6K1/8/8/8/8/8 b - -";
    for (text, skipped) in [
        ("1. e4 e5 *\n1. f3 e5 2. g4 Qh4# *".to_owned(), "line 2 (Black mates)"),
        (format!("{stalemate}\n{ENDGAME}"), "line 1 (Draw by stalemate)"),
    ] {
        let openings = load("book", text, USUAL).unwrap();
        assert_eq!(openings.distinct(), 1);
        assert!(openings.warning().unwrap().ends_with(skipped));
    }
    assert_eq!(load("book", PGN, USUAL).unwrap().warning(), None);
}

#[test]
#[cfg(unix)]
fn a_books_name_stays_text() {
    assert!(load("\u{1b}[2J\n.pgn", PGN, USUAL).unwrap().name().ends_with(r"\u001b[2J\u000a.pgn"));
}

#[test]
fn the_hash_follows_the_openings_and_not_the_layout() {
    let hash = |text: &str, spec| load("book.pgn", text, spec).unwrap().hash();
    let untidy = format!("\u{feff}{}", PGN.replace('\n', "\r\n").replace("e5", "e5 {x} (1... d5)"));
    assert_eq!(hash(PGN, USUAL), hash(&untidy, Spec { seed: 2, ..USUAL }));
    assert_ne!(hash(PGN, USUAL), hash(&PGN.replace("c5", "c6"), USUAL));
    let shuffled = (0..40).map(|seed| hash(PGN, Spec { order: Order::Random, seed, ..USUAL }));
    assert_eq!(shuffled.collect::<HashSet<_>>().len(), 6);
}

#[test]
fn a_book_can_ask_for_chess960() {
    let text = format!("# title\n{ENDGAME} 3 40\n");
    assert!(!load("book", &text, USUAL).unwrap().is_chess960());
    let openings = load("book", text + &Position::chess960(0).fen(), USUAL).unwrap();
    assert!(openings.is_chess960());
    assert_eq!(openings.get(0).start().fullmove_number(), 40);
}

#[test]
fn bad_books_are_refused_with_file_and_line() {
    let small = Variant::LosAlamos.start_fen();
    for (name, text, expected) in [
        ("b.epd", format!("{ENDGAME}\n\nnonsense\n"), "b.epd: line 3: "),
        ("b.epd", format!("{ENDGAME}\n{small}"), "b.epd: line 2: the opening is for a 6x6"),
        ("b.pgn", "\n1. f3 e5 2. g4 Qh4# 0-1".into(), "already over: line 2 (Black mates)"),
        ("b.pgn", PGN.replace("c5", "c4"), "b.pgn: line 7: "),
        ("b.pgn", format!("{PGN} {{cut"), "b.pgn: line 9: the file ends inside"),
        ("b.pgn", String::new(), "b.pgn: there are no openings"),
        (
            "b.pgn.zip",
            "PK\x03\x04\0\0".into(),
            "if it is compressed or an archive, unpack it first",
        ),
        ("b.bin", "\0\0\0".into(), "b.bin: not a Polyglot book"),
    ] {
        let error = load(name, text, USUAL).err().unwrap();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn polyglot_lines_come_by_weight_and_never_circle() {
    let circle = [("Nf3", 1), ("Nf3 Nf6", 1), ("Nf3 Nf6 Ng1", 1), ("Nf3 Nf6 Ng1 Ng8", 1)];
    let book = polyglot_book(&[&circle[..], &[("e4", 9), ("e4 e5", 1), ("e4 c5", 2)]].concat());
    let all = |spec| lines(&load("book.bin", &book, spec).unwrap());
    assert_eq!(all(USUAL), ["e2e4c7c5", "e2e4e7e5", "g1f3g8f6f3g1"]);
    let first = |seed| all(Spec { order: Order::Random, plies: Some(1), seed, ..USUAL }).remove(0);
    let kings_pawn = (0..200).filter(|&seed| first(seed) == "e2e4").count();
    assert!((165..195).contains(&kings_pawn), "{kings_pawn}");
}

#[test]
fn generated_openings_are_distinct_level_and_fixed_by_the_seed() {
    for spec in
        [USUAL, Spec { variant: Variant::LosAlamos, ..USUAL }, Spec { chess960: true, ..USUAL }]
    {
        let openings = Openings::load(&spec).unwrap();
        assert_eq!(reached(&openings, 100), 100);
        let game = Openings::load(&spec).unwrap().get(99);
        assert_eq!(game, openings.get(99));
        assert_eq!((game.moves().len(), game.start().variant()), (8, spec.variant));
        assert_eq!(game.position().material_balance(), 0);
        assert_eq!(game.start() != openings.get(0).start(), spec.chess960);
        assert_ne!(Openings::load(&Spec { seed: 2, ..spec }).unwrap().hash(), openings.hash());
    }
}

#[test]
fn short_openings_grow_rather_than_repeat() {
    assert_eq!(reached(&Openings::load(&Spec { plies: Some(1), ..USUAL }).unwrap(), 40), 40);
    let starts = |chess960| Openings::load(&Spec { plies: Some(0), chess960, ..USUAL }).unwrap();
    assert_eq!((starts(false).distinct(), reached(&starts(true), 2000)), (1, 960));
}

#[test]
fn a_hanging_piece_or_a_fork_is_not_level() {
    let is_level = |fen| balance::is_balanced(&Position::from_fen(fen).unwrap());
    assert!(is_level(ENDGAME));
    assert!(!is_level("4k3/8/8/3p4/4P3/8/8/4K3 w - -"));
    assert!(!is_level("r3k3/8/7n/1N6/8/8/8/6KR w - -"));
}

#[test]
#[ignore = "needs DARKSWITCH_DATA"]
fn the_public_books_load() {
    let folder = PathBuf::from(std::env::var_os("DARKSWITCH_DATA").unwrap()).join("books");
    for (name, count) in [
        ("8moves_v3-first15000.pgn", 15_000),
        ("UHO_4060_v4-first30000.epd", 30_000),
        ("book_small.bin", 2837),
        ("performance.bin", 804),
    ] {
        let openings = Openings::load(&Spec { book: Some(folder.join(name)), ..USUAL }).unwrap();
        assert_eq!(openings.distinct(), count, "{name}");
        assert_eq!(reached(&openings, openings.distinct()) as u64, openings.distinct());
    }
}
