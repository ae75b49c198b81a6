use super::*;
use darkswitch::chess::notation::pgn::Torn;
use darkswitch::chess::{Color, Game, Ply, Position, Rng, Score, Variant};
use std::io::{Cursor, Write};
use std::time::{Duration, UNIX_EPOCH};

fn reader(bytes: impl AsRef<[u8]>) -> Reader {
    Reader::new("f.pgn", Cursor::new(bytes.as_ref().to_vec())).unwrap()
}

fn records(bytes: impl AsRef<[u8]>) -> Vec<PgnGame> {
    reader(bytes).collect::<Result<_, _>>().unwrap()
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
