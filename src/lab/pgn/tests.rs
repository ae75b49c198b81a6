use super::reader::{MAX_NESTING, MAX_PLIES, MAX_TAGS, Torn};
use super::*;
use darkswitch::chess::{Ply, Rng, Score};
use std::io::{self, Cursor, Write};
use std::time::{Duration, UNIX_EPOCH};

const CLEAN: &str = "[Event \"Réti\"]\n[Result \"1-0\"]\n\n1. d4 {a b} d5 2. c4 e6 1-0\n\n\
                     [Event \"two\"]\n\n1. e4 c5 *\n";

fn reader(bytes: impl AsRef<[u8]>) -> Reader {
    Reader::new("f.pgn", Cursor::new(bytes.as_ref().to_vec())).unwrap()
}

fn records(bytes: impl AsRef<[u8]>) -> Vec<Record> {
    reader(bytes).collect::<Result<_, _>>().unwrap()
}

fn lines(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let line = |record: &Record| {
        let game = record.game().unwrap();
        let moves = game.moves().iter().map(|mv| format!("{} ", mv.uci(false)));
        moves.chain([record.outcome.to_string()]).collect()
    };
    records(bytes).iter().map(line).collect()
}

fn error(bytes: impl AsRef<[u8]>) -> String {
    reader(bytes).find_map(|record| record.and_then(|record| record.game()).err()).unwrap()
}

fn random_game(start: Position, rng: &mut Rng) -> Game {
    let mut game = Game::new(start);
    for _ in 0..rng.below(80) {
        if let Some(mv) = rng.pick(&game.position().legal_moves()) {
            game.push(mv);
        }
    }
    game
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
    assert!(Reader::new("f", &b"\x1f\x8b\x08"[..]).err().unwrap().contains("gzip"));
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
fn a_file_cut_anywhere_keeps_its_whole_games() {
    let game = records("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O *")[0].game().unwrap();
    let tags = [("White", "é \"x\"]".to_string())];
    let one = write(&tags, &game, &["+0.31/4 1-0".to_string()], Outcome::Draw);
    let (two, whole) = (one.repeat(2), one.len());
    let path = std::env::temp_dir().join(format!("darkswitch-torn-{}.pgn", std::process::id()));
    for (cut, zeros) in (whole - 2..two.len() - 2).flat_map(|cut| [(cut, 0), (cut, 9)]) {
        let bytes = [&two.as_bytes()[..cut], &vec![0; zeros]].concat();
        let mut reader = reader(&bytes);
        assert_eq!(reader.by_ref().map(Result::unwrap).count(), 1, "{cut}");
        let torn = (cut > whole).then_some(Torn { line: 11, whole_bytes: whole as u64 });
        assert_eq!(reader.torn(), torn, "{cut}");
        std::fs::write(&path, bytes).unwrap();
        reopen(&path, reader.whole_bytes()).unwrap().write_all(one.as_bytes()).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), two);
    }
    std::fs::remove_file(path).unwrap();
}

#[test]
fn written_games_read_back() {
    let mut rng = Rng::new(3);
    let black_first = Position::from_fen("4k3/pp6/8/8/8/8/PP6/4K3 b - - 3 40").unwrap();
    let starts = [Variant::Chess, Variant::LosAlamos].map(Position::start);
    for start in [starts[0], starts[1], Position::chess960(7), black_first].repeat(10) {
        let game = random_game(start, &mut rng);
        let text = write(&[], &game, &[], Outcome::Win(Color::Black));
        let record = &records(&text)[0];
        assert_eq!((record.game().unwrap(), record.outcome), (game, Outcome::Win(Color::Black)));
        assert_eq!(record.is_chess960(), start.needs_chess960());
        assert!(text.lines().all(|line| line.len() < 80));
    }
}

#[test]
fn names_and_comments_stay_text() {
    let game = records("1. e4 e5 *")[0].game().unwrap();
    let hostile = "a\\\"]\n\n[Result \"0-1\"] } 0-1 {\\".to_string();
    let tags = [("Termination", "normal".to_string()), ("White", hostile.clone())];
    let read = records(write(&tags, &game, std::slice::from_ref(&hostile), Outcome::Draw));
    assert_eq!((read.len(), read[0].outcome, read[0].game()), (1, Outcome::Draw, Ok(game)));
    assert_eq!(read[0].tags[4], ("White".to_string(), hostile.replace('\n', " ")));
    assert_eq!(read[0].tags[7].0, "Termination");
    assert!(read[0].moves[0].comment.ends_with(") 0-1 (\\"));
}

#[test]
fn scores_and_dates_have_the_usual_form() {
    let scores =
        [Score(31), Score(0), Score(-705), Score::mate_in(Ply(5)), Score::mated_in(Ply(4))];
    assert_eq!(scores.map(score), ["+0.31", "0.00", "-7.05", "+M5", "-M4"]);
    let at = |seconds| UNIX_EPOCH + Duration::from_secs(seconds);
    assert_eq!(timestamp(at(951_868_799)), "2000-02-29T23:59:59 +0000");
    assert_eq!(date(at(4_107_542_400)), "2100.03.01");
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
        let Ok(mut reader) = Reader::new("f", Cursor::new(bytes)) else { continue };
        while let Some(record) = reader.next().or_else(|| reader.unterminated()) {
            games += usize::from(record.and_then(|record| record.game()).is_ok());
        }
    }
    assert!(games > 1000, "{games}");
}
