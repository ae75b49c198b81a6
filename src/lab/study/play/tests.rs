use super::*;
use crate::lab::games::process::thought::{Thought, legal_line};
use darkswitch::chess::{Game, Score, Variant};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

const START: &str = Variant::Chess.start_fen();

/// Plays the moves that it is given, and then breaks down.
struct Scripted(std::str::SplitWhitespace<'static>);

impl Opponent for Scripted {
    fn name(&self) -> &str {
        "script"
    }

    fn think(&mut self, game: &Game) -> Result<Thought, String> {
        let best = parse_move(game.position(), self.0.next().ok_or("script broke down")?).unwrap();
        let (score, depth) = (Some(Score(-35)), Some(4));
        Ok(Thought { best, line: vec![best], score, depth, elapsed: Duration::ZERO })
    }

    fn advise(&mut self, game: &Game) -> Result<Thought, String> {
        self.think(game)
    }
}

struct Folder(PathBuf);

impl Folder {
    fn new(test: &str) -> Self {
        let path =
            std::env::temp_dir().join(format!("darkswitch-play-{test}-{}", std::process::id()));
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap_or_default()
    }

    fn session<W: Write>(
        &self,
        (fen, human): (&str, Color),
        replies: &'static str,
        output: W,
    ) -> Session<Scripted, W> {
        let record = HumanGame::new(Position::from_fen(fen).unwrap(), human, "turochamp", None);
        let file = GameFile::numbered(&self.0).unwrap();
        Session::new(record, Scripted(replies.split_whitespace()), file, Look::Plain, output)
    }

    /// What the person sees in a game that goes without error.
    fn play(&self, seat: (&str, Color), replies: &'static str, typed: &[u8]) -> String {
        let mut screen = Vec::new();
        self.session(seat, replies, &mut screen).run(typed).unwrap();
        String::from_utf8(screen).unwrap()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

const AS_WHITE: (&str, Color) = (START, Color::White);

/// The moves and result of a PGN, without comments.
fn movetext(pgn: &str) -> String {
    let (_, text) = pgn.split_once("\n\n").unwrap();
    let outside_comments = text.split(['{', '}']).step_by(2);
    let words =
        outside_comments.flat_map(str::split_whitespace).filter(|word| !word.ends_with('.'));
    words.collect::<Vec<_>>().join(" ")
}

fn assert_shows(screen: &str, parts: &[&str]) {
    let mut rest = screen;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in\n{screen}")).1;
    }
}

#[test]
fn a_whole_game_is_shown_and_saved() {
    let folder = Folder::new("whole");
    let screen =
        folder.play(AS_WHITE, "e5 Qh4", b"\xef\xbb\xbf f2-f3 \r\nthinking\n2. G4\ne4\n\nunread\n");
    assert_shows(
        &screen,
        &["You play 1.f3", "script plays 1...e5", "[p]", "White +0.35, depth 4: 2...Qh4#"],
    );
    assert!(!screen.contains("depth 4: 1...e5"));
    assert_shows(&screen, &["Checkmate: you lose.", "The game is over.", "game-1.pgn."]);
    assert!(!screen.contains("unread") && !screen.contains("play on"));
    assert_eq!(movetext(&folder.read("game-1.pgn")), "f3 e5 g4 Qh4# 0-1");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn wrong_input_is_explained_and_changes_nothing() {
    let folder = Folder::new("wrong");
    let typed = [b"e5\n\xff\x1b[2J\n", &[b'x'; 5000][..], b"\nundo\n"].concat();
    let screen = folder.play(AS_WHITE, "", &typed);
    assert_shows(&screen, &["`e5` is not legal", "a3 a4 b3", "Na3 Nc3 Nf3 Nh3", "is not a move"]);
    assert_shows(&screen, &["no move to take back", "nothing to save"]);
    assert_eq!((screen.matches("Legal moves").count(), screen.contains('\x1b')), (3, false));
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 0);
    let two_rooks = ("4k3/8/8/8/8/8/4K3/R6R w - - 0 1", Color::White);
    assert_shows(&folder.play(two_rooks, "", b"Rd1"), &["could be Rad1 or Rhd1"]);
}

#[test]
fn undo_goes_back_to_the_persons_last_decision() {
    let folder = Folder::new("undo");
    let typed = b"undo\ne5\nundo\nhint\nc5\nresign\nundo\nd6\nresign\n";
    let screen = folder.play((START, Color::Black), "e4 Nf3 e6 Nc3 g3", typed);
    assert_shows(&screen, &["h  g  f", "no move to take back", "Try e6", "You resign."]);
    assert_eq!(movetext(&folder.read("game-1.pgn")), "e4 c5 Nc3 d6 g3 1-0");

    let mate_in_one = ("7k/8/6K1/8/8/8/8/R7 w - - 0 9", Color::White);
    let screen = folder.play(mate_in_one, "Kg8", b"Ra8\nundo\nRa7\nquit\n");
    assert_shows(&screen, &["you win", "--from", "game-2.pgn"]);
    assert_shows(&folder.read("game-2.pgn"), &["[FEN \"7k/8/6K1", "Ra7", "*"]);
}

#[test]
fn a_failing_engine_or_a_closed_screen_loses_no_move() {
    let folder = Folder::new("failing");
    let played = folder.session(AS_WHITE, "e5", io::sink()).run(&b"e4\nKnight to f3\n"[..]);
    assert_eq!(played.unwrap_err(), "script broke down");
    assert_eq!(movetext(&folder.read("game-1.pgn")), "e4 e5 Nf3 *");

    let closed: &mut [u8] = &mut [];
    let endless = io::BufReader::new(io::repeat(b'\n'));
    folder.session((START, Color::Black), "d4", closed).run(endless).unwrap();
    assert_eq!(movetext(&folder.read("game-2.pgn")), "d4 *");
}

#[test]
fn a_game_that_cannot_be_saved_is_printed() {
    let folder = Folder::new("unsaved");
    let mut screen = Vec::new();
    let session = folder.session(AS_WHITE, "e5", &mut screen);
    fs::remove_dir(&folder.0).unwrap();
    assert!(session.run(&b"e4\n"[..]).unwrap_err().contains("printed above"));
    assert_shows(&String::from_utf8(screen).unwrap(), &["Cannot save", "[Event ", "e5"]);
}

#[test]
fn no_file_is_overwritten() {
    let folder = Folder::new("files");
    let [mut first, mut second] = [(); 2].map(|()| GameFile::numbered(&folder.0).unwrap());
    for (file, text) in [(&mut first, "one"), (&mut second, "two")] {
        file.save("draft").and_then(|()| file.save(text)).unwrap();
    }
    assert_eq!([folder.read("game-1.pgn"), folder.read("game-2.pgn")], ["one", "two"]);
    let refusal = |path: &Path| GameFile::at(path).err().unwrap();
    assert!(refusal(first.path()).contains("exists already"));
    assert!(refusal(&folder.0.join("absent/game.pgn")).contains("cannot create"));
}

#[test]
fn the_small_board_is_drawn_from_either_side() {
    let mut game = Game::new(Position::start(Variant::LosAlamos));
    game.push(game.position().parse_uci("d2d3").unwrap());
    let rows = [
        " 1  R  N  K  Q  N  R",
        " 2  P  P [.] P  P  P",
        " 3  .  . [P] .  .  .",
        " 4  .  .  .  .  .  .",
        " 5  p  p  p  p  p  p",
        " 6  r  n  k  q  n  r",
        "    f  e  d  c  b  a",
    ];
    assert_eq!(Look::Plain.board(&game, Color::Black), rows.join("\n"));
    let coloured = Look::ColouredFigures.board(&game, Color::White);
    assert_eq!((coloured.matches('♟').count(), coloured.matches("\x1b[0m").count()), (12, 36));
}

#[test]
fn colour_and_figures_are_used_only_where_they_work() {
    let look = |is_terminal, variables: &str| {
        Look::choose(is_terminal, |name| {
            let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
            pairs.find(|&(key, _)| key == name).map(|(_, value)| value.to_owned())
        })
    };
    assert_eq!(look(true, "TERM=xterm LANG=en_GB.UTF-8 NO_COLOR="), Look::ColouredFigures);
    assert_eq!(look(true, "TERM=xterm LANG=en_GB.utf8 LC_ALL=C"), Look::ColouredLetters);
    for (is_terminal, variables) in
        [(false, "TERM=xterm"), (true, "TERM=xterm NO_COLOR=1"), (true, "TERM=dumb"), (true, "")]
    {
        assert_eq!(look(is_terminal, variables), Look::Plain, "{variables}");
    }
}

#[test]
fn only_the_legal_start_of_a_reported_line_is_shown() {
    let game = Game::new(Position::start(Variant::Chess));
    let best = game.position().parse_uci("e2e4").unwrap();
    let shown = |pv| phrases::line(game.position(), &legal_line(&game, best, pv));
    assert_eq!(shown("e2e4 e7e5 g1f3 a1a8 b8c6"), "1.e4 e5 2.Nf3");
    assert_eq!(shown("d2d4 d7d5"), "1.e4");
}
