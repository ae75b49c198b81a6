use super::reader::{MAX_NESTING, MAX_PLIES, MAX_TAGS};
use super::*;
use crate::chess::Rng;
use std::io::{self, Cursor};

const CLEAN: &str = "[Event \"Réti\"]\n[Result \"1-0\"]\n\n1. d4 {a b} d5 2. c4 e6 1-0\n\n\
                     [Event \"two\"]\n\n1. e4 c5 *\n";

fn reader(bytes: impl AsRef<[u8]>) -> Reader {
    Reader::new("f.pgn", Cursor::new(bytes.as_ref().to_vec())).unwrap()
}

fn records(bytes: impl AsRef<[u8]>) -> Vec<PgnGame> {
    reader(bytes).collect::<Result<_, _>>().unwrap()
}

fn lines(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let line = |record: &PgnGame| {
        let game = record.game().unwrap();
        let moves = game.moves().iter().map(|mv| format!("{} ", mv.uci(false)));
        moves.chain([record.outcome.to_string()]).collect()
    };
    records(bytes).iter().map(line).collect()
}

fn error(bytes: impl AsRef<[u8]>) -> String {
    reader(bytes).find_map(|record| record.and_then(|record| record.game()).err()).unwrap()
}

#[test]
fn comments_variations_and_glyphs_leave_the_main_line() {
    let text = "\u{feff}[Event \"vs 1...e5 (main)\"]\r\n[Result \"*\"]\r\n\r\n{intro} 1. d4 {a} \
                {b (c} d5 $1 (1... Nf6 {no} 2. c4 (2. Bg5)) 2. c4!? ; note\r\ne6 *\r\n\r\n\
                [Event \"two\"]\r\n\r\n1.e4 c5 *\r\n";
    assert_eq!(lines(text), ["d2d4 d7d5 c2c4 e7e6 *", "e2e4 c7c5 *"]);
    let first = &records(text)[0];
    let comments: Vec<&str> = first.moves.iter().map(|token| token.comment.as_str()).collect();
    assert_eq!((first.comment.as_str(), comments), ("intro", vec!["a b (c", "", "note", ""]));
    assert_eq!(first.tag("EVENT"), Some("vs 1...e5 (main)"));
}

#[test]
fn every_encoding_and_line_end_reads_alike() {
    let wide = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = CLEAN.chars().map(|c| c as u8).collect();
    let ends = ["\r\n", "\r", "\r\r\n"].map(|end| CLEAN.replace('\n', end).into_bytes());
    let joined = CLEAN.replace("[Event", "\u{feff}[Event") + "\x1a";
    for bytes in [wide, latin1, joined.into_bytes()].into_iter().chain(ends) {
        assert_eq!(records(&bytes), records(CLEAN), "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn loose_files_give_the_same_games() {
    for text in [
        "*****\nTitle, e4 games\n% escape\n# note\n[ Event  \"a\" ][Result \"1-0\"]\n1.d4 1...d5 2 c4 2… e6\n\
         [Event “b”]\n1.e4$14 +- c5 N*\nEnd of file\n",
        "1.\u{a0}d4\u{a0}d5 2. c2-c4 e6 1–0 {over}\n1. e2e4 c7c5 * ; done",
    ] {
        assert_eq!(lines(text), lines(CLEAN), "{text}");
    }
    assert_eq!(lines("1. d4 d5\n1. e4\n1... c5 ½-½"), ["d2d4 d7d5 *", "e2e4 c7c5 1/2-1/2"]);
    let tags = &records("[A \"say \"hi\" now\"]\n[B \"C:\\dir\\\"]\n[C \"\"]\n*")[0].tags;
    assert_eq!(
        tags.iter().map(|tag| &tag.1).collect::<Vec<_>>(),
        ["say \"hi\" now", "C:\\dir\\", ""]
    );
}

#[test]
fn a_verbatim_reader_accounts_for_every_byte() {
    let file = b"\xef\xbb\xbfA \xe0\xa0 title\r\n% escape\r\n[White \"\xc8\\\"\"]\n\n{a} 1.\xa0e4\xa0e5 $1 TN \
                 (1... c5 {b}) 1-0 {over}\n; too\n\n{next}\n1. d4\n\n[Event \"c\"]\n*\n\nThe end\n";
    let mut reader = reader(file).verbatim();
    let games: Vec<_> = reader.by_ref().map(|game| game.unwrap().spans).collect();
    let bytes = |spans: &[Span]| Vec::from_iter(spans.iter().flat_map(|span| span.bytes.clone()));
    assert_eq!([bytes(&games.concat()), bytes(reader.footer())].concat(), file);
    assert!(bytes(&games[0]).ends_with(b"1-0 {over}\n; too\n\n"));
    let moves = games[0].iter().filter(|span| span.role == Role::Move);
    assert_eq!(Vec::from_iter(moves.map(|span| &span.bytes[..])), [b"e4", b"e5"]);
}

#[test]
fn errors_name_the_file_and_line() {
    for (text, expected) in [
        ("\n1. e4 e5\n2. Ke3 *", "line 3: white's move 2: `Ke3` is not legal"),
        ("1. e4 hello e5 *", "line 1: `hello` is not a move"),
        ("[A \"b\"]\n[FEN \"8/8 w - -\"]\n*", "line 2: the board has 2 ranks"),
        ("[Variant \"Atomic\"]\n*", "line 1: the variant `Atomic`"),
        ("[Event \"a\n*", "line 1: `[Event \"a` is not a tag"),
        ("1. e4\n{open\n\n[Event \"b\"]\n1. d4 {x} *", "line 2: the comment that opens"),
        ("1. e4\n(1. d4 *\n[Event \"b\"]\n*", "line 2: the variation that opens"),
        ("1. e4 ) *", "line 1: `)` closes no"),
        ("1. e4 -- *", "`--` is not a move"),
        ("1. e4 \0 e5 *", "binary"),
        ("just words\n", "line 1: `just` is not"),
    ] {
        let error = error(text).to_lowercase();
        assert!(
            error.starts_with("f.pgn: ") && error.contains(&expected.to_lowercase()),
            "{error}"
        );
    }
    assert!(Reader::new("f", &b"\x1f\x8b\x08"[..]).err().unwrap().contains("unpack it first"));
}

#[test]
fn limits_are_stated() {
    assert!(error("(".repeat(MAX_NESTING + 1)).contains("1000 nested"));
    assert!(error("e4 ".repeat(MAX_PLIES + 1)).contains("20000 plies"));
    assert!(error("[A \"b\"]".repeat(MAX_TAGS + 1)).contains("1000 tags"));
    let endless = Reader::new("f", io::repeat(b' ')).unwrap().next().unwrap();
    assert!(endless.unwrap_err().contains("16 MiB"));
}

#[test]
fn the_result_tag_outranks_the_movetext() {
    let (white, draw) = (Outcome::Win(Color::White), Outcome::Draw);
    for (tag, ending, outcome, conflict) in [
        ("1/2-1/2", "1-0", draw, Some((3, white))),
        ("1-0", "*", white, Some((3, Outcome::Unfinished))),
        ("*", "1-0", white, Some((3, white))),
        ("?", "1-0", white, None),
        ("½-½", "1/2-1/2", draw, None),
    ] {
        let game = &records(format!("[Result \"{tag}\"]\n\n1. e4 {ending}\n"))[0];
        assert_eq!((game.outcome, game.conflict), (outcome, conflict), "{tag} {ending}");
    }
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = Rng::new(8);
    let mut games = 0;
    for _ in 0..5000 {
        let mut bytes = CLEAN.as_bytes().to_vec();
        for _ in 0..=rng.below(4) {
            let noise = [rng.next_u64() as u8, rng.pick(b"[]{}();\"\\\n\r\0.1*").unwrap()];
            bytes[rng.below(CLEAN.len())] = rng.pick(&noise).unwrap();
        }
        let Ok(reader) = Reader::new("f", Cursor::new(bytes)) else { continue };
        for record in reader.with_unterminated() {
            games += usize::from(record.and_then(|record| record.game()).is_ok());
        }
    }
    assert!(games > 1000, "{games}");
}
