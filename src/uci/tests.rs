//! The protocol's edge cases, played against a session in this process.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::session::{ScriptError, UciSession};
use super::{Blueprint, Output, input};
use crate::chess::syzygy::tests::constant_table;
use crate::chess::tests::{game, position};
use crate::chess::{Ending, LosAlamos, Position, Rng, Rules, Standard};
use crate::eval::Material;
use crate::forge::Scratch;
use crate::personality::{Live, Settings};
use crate::search::{GlobalBoard, GlobalLists, StructureOf};

const SWITCHES: &str = "[tt]\n[quiescence]\n[mvv_lva]\n[null_move]\n[check_extension]\n";
const MATE_IN_TWO: &str = "k7/8/2K5/8/8/8/8/7R w - - 0 1";
const NO_POSITION: &str =
    "info string error: there is no position, since the last `position` was refused";
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A GUI's end of the two pipes.
struct Gui {
    input: Option<io::PipeWriter>,
    lines: Receiver<String>,
}

fn session<R: Rules>(toml: &str) -> (UciSession, Receiver<String>) {
    let personality = Live::<StructureOf<R, GlobalBoard, GlobalLists, Material>>::new(
        Settings::from_text(toml).unwrap(),
    );
    let (reader, writer) = io::pipe().unwrap();
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    (UciSession::start(Blueprint::live(personality), Output::new(writer)).unwrap(), lines)
}

impl Gui {
    fn new() -> Gui {
        Gui::of::<Standard>(SWITCHES)
    }

    fn of<R: Rules>(toml: &str) -> Gui {
        let (session, lines) = session::<R>(toml);
        let (reader, input) = io::pipe().unwrap();
        thread::spawn(move || session.converse(BufReader::new(reader)));
        Gui { input: Some(input), lines }
    }

    /// ` / ` separates lines.
    fn send(&mut self, commands: &str) -> &mut Gui {
        writeln!(self.input.as_ref().unwrap(), "{}", commands.replace(" / ", "\n")).unwrap();
        self
    }

    fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(prefix)) {
            lines.push(
                self.lines
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("no {prefix} in {lines:?}")),
            );
        }
        lines
    }

    fn best(&mut self, commands: &str) -> String {
        word_after("bestmove", &self.send(commands).until("bestmove"))
    }

    /// Everything up to the engine's exit.
    fn rest(&mut self) -> Vec<String> {
        let next = || match self.lines.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => panic!("the engine did not exit"),
            line => line.ok(),
        };
        std::iter::from_fn(next).collect()
    }

    fn hang_up(&mut self) -> Vec<String> {
        self.input = None;
        self.rest()
    }
}

fn piped(commands: &str) -> Vec<String> {
    Gui::new().send(commands).hang_up()
}

/// The word after the last occurrence of `name`.
fn word_after(name: &str, lines: &[String]) -> String {
    let words: Vec<&str> = lines.iter().flat_map(|line| line.split(' ')).collect();
    words
        .windows(2)
        .rfind(|pair| pair[0] == name)
        .unwrap_or_else(|| panic!("no {name} in {lines:?}"))[1]
        .to_string()
}

fn count(prefix: &str, lines: &[String]) -> usize {
    lines.iter().filter(|line| line.starts_with(prefix)).count()
}

#[test]
fn the_handshake_survives_noise_and_odd_spacing() {
    let lines = piped("\u{feff}uci\r / \r / joho \t isready\r / debug on / stop / ponderhit");
    assert!(lines[0].starts_with("id name darkswitch ") && lines[1].starts_with("id author "));
    assert!(lines.contains(&"option name Hash type spin default 16 min 1 max 1048576".to_string()));
    assert_eq!(lines[lines.len() - 2..], ["uciok", "readyok"]);
}

#[test]
fn a_fen_needs_no_counters_and_impossible_rights_are_dropped() {
    let mut gui = Gui::new();
    assert!(
        gui.best("position fen 4k3/8/8/8/8/8/4P3/4K3 w - - moves e2e4 / go depth 2")
            .starts_with("e8")
    );
    assert!(
        gui.best("position fen 4k3/8/8/8/8/8/4P3/4K3 w - - moves / go depth 2").starts_with('e')
    );
    for (fen, moves) in [
        ("4k3/8/8/8/8/8/8/R3K3 w KQkq - 0 1", "16"),
        ("2Q3bk/5Qpp/1Q6/4Q1Q1/4Q3/Q6R/3QQ3/2R3K1 w - -", "194"),
    ] {
        let lines =
            gui.send(&format!("position fen {fen} / go perft 1 / go depth 4")).until("bestmove");
        assert_eq!(word_after("searched:", &lines), moves);
    }
}

#[test]
fn after_a_refused_position_there_is_none_until_the_next() {
    let mut gui = Gui::new();
    for (command, reason) in [
        ("position fen 4k3/8/8/8/8/8/8/K3R3 w - - 0 1", "is in check"),
        ("position fen 4k3/8/8/8/8/8/8/R7 w - - 0 1", "exactly one king"),
        ("position fen 1QQQ1Qbk/Q4Qpp/Q5QQ/Q3Q3/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1", "more pieces"),
        ("position fen rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - -", "plays chess"),
        ("position startpos moves e2e4 e2e4", "move 2, `e2e4`, is not legal"),
        ("position startpos e2e4", "`moves` is missing"),
        (
            &format!("position startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(5001)),
            "limit of 20000 plies",
        ),
        (&format!("position startpos{}", " ".repeat(input::MAX_LINE_BYTES)), "than the limit"),
    ] {
        assert_eq!(gui.best("position fen 7k/8/8/8/8/8/6q1/7K w - - 0 1 / go depth 4"), "h1g2");
        let lines = gui.send(command).send("go depth 4").until("bestmove");
        assert!(
            lines[0].starts_with("info string error") && lines[0].contains(reason),
            "{lines:?}"
        );
        assert_eq!(lines[1..], [NO_POSITION, "bestmove (none)"]);
    }
    for command in ["d", "eval", "go perft 1", "playgame 1 1 1"] {
        assert_eq!(gui.send(command).send("isready").until("readyok"), [NO_POSITION, "readyok"]);
    }
    for (go, release) in [("go infinite", "stop"), ("go ponder wtime 900", "ponderhit")] {
        assert_eq!(gui.send(go).until("info"), [NO_POSITION]);
        assert_eq!(gui.send("isready").until("readyok"), ["readyok"]);
        assert_eq!(gui.best(release), "(none)");
    }
}

#[test]
fn a_refused_command_says_why_and_changes_nothing() {
    let mut gui = Gui::new();
    gui.send("position fen 7k/8/8/8/8/8/6q1/7K w - - 0 1");
    for (command, reason) in [
        (&*"x".repeat(input::MAX_LINE_BYTES + 9), "longer than the limit"),
        ("setoption name hash value 0", "Hash must be a whole number from 1 to"),
        ("setoption name Ponder value maybe", "must be false or true"),
        ("setoption name Hush value 1", "no option `Hush`"),
        ("setoption name BookFile value /no such/book.bin", "/no such/book.bin"),
        ("go perft -1", "from 0 to"),
        ("xyzzy", "unknown command"),
    ] {
        let lines = gui.send(command).send("isready").until("readyok");
        assert!(
            lines.len() == 2 && lines[0].starts_with("info string") && lines[0].contains(reason),
            "{lines:?}"
        );
        assert_eq!(gui.best("go depth 4"), "h1g2");
    }
}

#[test]
fn mate_outranks_the_fifty_move_rule_and_a_drawn_game_still_gets_a_move() {
    let lines = piped("position fen 7k/8/6K1/8/8/8/8/R7 w - - 99 120 / go depth 3");
    assert_eq!([word_after("mate", &lines), word_after("bestmove", &lines)], ["1", "a1a8"]);
    assert!(
        Gui::new()
            .best("position fen 7k/8/8/8/8/8/8/K7 w - - 100 120 / go depth 3")
            .starts_with("a1")
    );
}

#[test]
fn no_legal_move_is_answered_as_stockfish_does() {
    for (fen, score) in
        [("R6k/8/6K1/8/8/8/8/8 b - - 0 1", "mate 0"), ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "cp 0")]
    {
        let lines = piped(&format!("position fen {fen} / go depth 5 / isready"));
        assert_eq!(lines, [&format!("info depth 0 score {score}"), "bestmove (none)", "readyok"]);
    }
}

#[test]
fn castling_is_written_as_the_option_says() {
    let mut gui = Gui::new();
    let castle = "position fen 4k3/8/8/8/8/8/8/4K2R w K - / go depth 2 searchmoves e1h1";
    assert_eq!(word_after("pv", &gui.send(castle).until("bestmove")), "e1g1");
    assert_eq!(gui.send("setoption name UCI_Chess960 value true").best(castle), "e1h1");
    for (mv, rank) in [("f1h1", "5RK1"), ("f1g1", "6KR")] {
        let lines = gui
            .send(&format!("position fen 6k1/8/8/8/8/8/8/5K1R w H - 0 1 moves {mv} / d"))
            .until("Checkers");
        assert!(word_after("Fen:", &lines).ends_with(rank));
    }
}

#[test]
fn every_small_negative_or_broken_limit_gets_a_scored_legal_move() {
    let mut gui = Gui::new();
    let limits = "wtime 300 btime -40 winc 50 binc 50,wtime -40 btime 3000,wtime 0 btime 0,movetime 0,nodes 1,nodes 0,\
                  depth 0,depth,depth x,btime 50,wtime 50 movestogo 0,softnodes 1,depth 1 wtime 99999999999999999999999,\
                  depth 1 searchmoves e2e5";
    for limit in limits.split(',') {
        let lines = gui.send(&format!("go {limit}")).until("bestmove");
        let best = word_after("bestmove", &lines);
        assert!(
            Position::chess960(518).parse_uci(&best).is_some() && word_after("pv", &lines) == best,
            "{limit}: {lines:?}"
        );
    }
}

#[test]
fn the_move_is_held_back_until_ponderhit_or_stop() {
    for (go, release) in [
        ("ponder wtime 900 btime 900", "ponderhit"),
        ("ponder wtime 900", "stop"),
        ("infinite", "stop"),
    ] {
        let mut gui = Gui::new();
        gui.send(&format!("position fen {MATE_IN_TWO} / go {go} depth 4")).until("info depth 4");
        thread::sleep(Duration::from_millis(50));
        assert_eq!(count("bestmove", &gui.send("isready").until("readyok")), 0);
        assert!(["c6b6", "c6c7"].contains(&gui.best(release).as_str()));
        assert_eq!(count("bestmove", &gui.send("stop").hang_up()), 0);
    }
}

#[test]
fn a_finished_ponder_search_repeats_its_line_with_the_move() {
    let mut gui = Gui::new();
    gui.send("position startpos / go ponder wtime 900 btime 900 depth 3").until("info depth 3");
    assert_eq!(count("info depth 3", &gui.send("ponderhit").until("bestmove")), 1);
}

#[test]
fn each_go_gets_one_move_however_the_commands_overlap() {
    let lines = piped(
        "go infinite / ucinewgame / setoption name Hash value 1 / go ponder / go depth 3 / go depth 4 / go",
    );
    assert_eq!(count("bestmove", &lines), 5);
    assert_eq!(word_after("depth", &piped("position startpos / go depth 5")), "5");
    assert_eq!(count("bestmove", &Gui::new().send("go depth 100 / quit").rest()), 1);
    assert_eq!(piped("go perft 5 / quit").last().unwrap(), "Nodes searched: 4865609");
    assert_eq!(piped("go perft 20 / stop"), ["info string perft stopped"]);
}

#[test]
fn a_mating_line_is_whole_even_from_a_warm_table() {
    let mut gui = Gui::new();
    gui.send(&format!("position fen {MATE_IN_TWO}"));
    for go in ["go depth 8", "go depth 8", "go mate 2"] {
        let lines = gui.send(go).until("bestmove");
        for line in lines.iter().filter(|line| line.contains("mate 2 nodes")) {
            let played = game(MATE_IN_TWO, line.split_once(" pv ").unwrap().1);
            assert!(
                played.moves().len() == 3
                    && matches!(played.ending(), Some(Ending::Checkmate { .. })),
                "{line}"
            );
        }
        assert_eq!(
            [word_after("mate", &lines), word_after("pv", &lines)],
            ["2".to_string(), word_after("bestmove", &lines)]
        );
    }
}

#[test]
fn multipv_lists_distinct_moves_until_they_run_out() {
    let lines =
        piped("setoption name multipv value 5 / go depth 2 searchmoves a2a3 e2e4 a2a3 g1f3");
    let mut moves: Vec<String> =
        lines[lines.len() - 4..].chunks(1).take(3).map(|line| word_after("pv", line)).collect();
    assert_eq!(
        (word_after("multipv", &lines).as_str(), &moves[0]),
        ("3", &word_after("bestmove", &lines))
    );
    moves.sort();
    assert_eq!(moves, ["a2a3", "e2e4", "g1f3"]);
}

#[test]
fn the_last_report_has_every_line_however_the_search_ends() {
    let level = "setoption name UCI_LimitStrength value true / setoption name UCI_Elo value";
    for (tables, commands) in [
        ("", "go nodes 700"),
        ("", "go nodes 3"),
        ("", "go movetime 5"),
        ("", "go infinite / stop"),
        ("", "go ponder wtime 900 depth 2 / ponderhit"),
        ("", "setoption name Threads value 2 / go nodes 5000"),
        ("[random_choice]\nmargin = 50", "go depth 2"),
        ("[levels]", &format!("{level} 900 / go")),
        ("[levels]", &format!("{level} 2400 / go")),
        ("[levels]", &format!("{level} 2400 / go nodes 3")),
    ] {
        let mut gui = Gui::of::<Standard>(&format!("{SWITCHES}{tables}"));
        for wanted in [2, 6] {
            let commands = format!("setoption name MultiPV value {wanted} / {commands}");
            let lines = gui.send(&commands).until("bestmove");
            let report = &lines[lines.len() - 1 - wanted..lines.len() - 1];
            let column = |name| Vec::from_iter(report.chunks(1).map(|line| word_after(name, line)));
            assert!(column("multipv").into_iter().eq((1..=wanted).map(|line| line.to_string())));
            assert_eq!(BTreeSet::from_iter(column("pv")).len(), wanted, "{lines:?}");
            assert_eq!(column("pv")[0], word_after("bestmove", &lines), "{lines:?}");
        }
    }
}

#[test]
fn a_tablebase_draw_is_certain_and_an_absent_folder_is_only_a_warning() {
    let scratch = Scratch::new("uci-syzygy");
    scratch.write("KQvK.rtbw", constant_table());
    let folders = std::env::join_paths([&scratch.0.join("absent"), &scratch.0]).unwrap();
    let mut gui = Gui::of::<Standard>(&format!("{SWITCHES}[syzygy]\n[win_rate]"));
    gui.send("setoption name UCI_ShowWDL value true / setoption name MultiPV value 2");
    let set_path = format!("setoption name SyzygyPath value {}", folders.display());
    let lines = gui.send(&set_path).until("info string found 1 WDL");
    assert!(lines[0].starts_with("info string warning: cannot read the folder"), "{lines:?}");
    // Black draws by taking the queen, and loses otherwise.
    let lines = gui.send("position fen 8/8/8/4k3/4Q3/8/8/K7 b - - / go depth 1").until("bestmove");
    let [.., takes, flees, _] = &lines[..] else { panic!("{lines:?}") };
    assert!(takes.contains(" wdl 0 1000 0 ") && flees.contains(" wdl 0 0 1000 "), "{lines:?}");
}

#[test]
fn bytes_that_are_not_utf8_spoil_only_their_own_word() {
    let mut gui = Gui::new();
    gui.input.as_ref().unwrap().write_all(b"\xff\xfe \x1f\x8b\0 isready\n").unwrap();
    assert_eq!(gui.hang_up(), ["readyok"]);
}

#[test]
fn a_search_repeats_exactly_after_ucinewgame_and_keys_change_it() {
    let mut gui = Gui::new();
    let mut nodes =
        |before: &str| word_after("nodes", &gui.send(before).send("go depth 6").until("bestmove"));
    let first = nodes("");
    assert_eq!(nodes("ucinewgame"), first);
    assert_eq!(nodes("setoption name Clear  Hash"), first);
    assert_ne!(nodes("setoption name null_move.reduction value 3 / ucinewgame"), first);
    assert!(
        piped("spsa").iter().any(|line| line.starts_with("null_move.reduction, int, 2, ")
            && line.ends_with("0.5, 0.002"))
    );
}

#[test]
fn the_book_follows_the_seed_and_leaves_analysis_alone() {
    let mut gui = Gui::of::<Standard>(&format!("{SWITCHES}[book]"));
    let moves: Vec<String> = (0..12)
        .map(|seed| gui.best(&format!("setoption name Seed value {seed} / go depth 3")))
        .collect();
    assert!(moves.iter().any(|mv| *mv != moves[0]));
    assert_eq!(word_after("depth", &gui.send("go depth 3").until("bestmove")), "1");
    assert_eq!(gui.best("go depth 3 searchmoves a2a3"), "a2a3");
    assert_eq!(
        word_after(
            "depth",
            &gui.send("setoption name OwnBook value false / go depth 3").until("bestmove")
        ),
        "3"
    );
}

#[test]
fn other_rules_are_announced_and_benched() {
    let lines = Gui::of::<LosAlamos>("[search]\nrules = 'los-alamos'\ndefault_depth = 2")
        .send("uci / bench")
        .hang_up();
    assert_eq!(
        count("option name UCI_Variant type combo default losalamos var losalamos", &lines),
        1
    );
    assert!(count("option name OwnBook", &lines) == 0 && lines.last().unwrap().ends_with(" nps"));
}

fn with_arguments(arguments: &[&str]) -> Result<Vec<String>, ScriptError> {
    let (session, lines) = session::<Standard>(SWITCHES);
    session.run_script(&input::commands(
        &arguments.iter().map(ToString::to_string).collect::<Vec<_>>(),
    ))?;
    Ok(lines.iter().collect())
}

#[test]
fn arguments_run_as_commands_and_wait_for_their_search() {
    let lines =
        with_arguments(&["position", "startpos", "moves", "e2e4", "go depth 5", "quit"]).unwrap();
    assert_eq!(word_after("depth", &lines), "5");
    assert!(matches!(with_arguments(&["bnech"]), Err(ScriptError::Usage(_))));
    assert!(matches!(with_arguments(&["bench", "x"]), Err(ScriptError::Usage(_))));
    assert!(matches!(
        with_arguments(&["genfens 1 seed 1 book missing.epd"]),
        Err(ScriptError::Failure(_))
    ));
}

#[test]
fn bench_repeats_and_ends_as_openbench_expects() {
    let lines = with_arguments(&["bench", "2", "bench", "2"]).unwrap();
    let totals: Vec<Vec<&str>> = lines
        .iter()
        .filter(|line| line.ends_with("nps"))
        .map(|line| line.split(' ').collect())
        .collect();
    assert!(
        matches!(totals[1][..], [nodes, "nodes", _, "nps"] if nodes == totals[0][0]),
        "{totals:?}"
    );
    assert!(lines.last().unwrap().ends_with("nps"));
}

#[test]
fn genfens_is_fixed_by_its_seed() {
    let fens = |seed: u64| {
        with_arguments(&[&format!("genfens 5 seed {seed} book None extra"), "quit"]).unwrap()
    };
    assert!(fens(u64::MAX) == fens(u64::MAX) && fens(1) != fens(2) && fens(1).len() == 5);
    for line in fens(1) {
        let fen = line.strip_prefix("info string genfens ").unwrap();
        assert_eq!(position(fen).fen(), fen);
    }
}

#[test]
fn random_commands_never_panic_or_hang() {
    let mut rng = Rng::new(9);
    let starts = [
        "go",
        "position",
        "position fen",
        "position startpos moves",
        "setoption name",
        "stop",
        "d",
        "eval",
        "",
    ];
    let words: Vec<&str> = "depth,nodes,mate,movetime,wtime,binc,movestogo,searchmoves,ponder,ponderhit,infinite,moves,name,\
        value,MultiPV value,Seed value,null_move.reduction value,OwnBook value true,0,3,-1,1e99,nan,e2e4,e7e5,0000,é,\
        k7/8/2K5/8/8/8/8/7R w - -"
        .split(',')
        .collect();
    let mut gui = Gui::new();
    for _ in 0..3000 {
        let mut line = rng.pick(&starts).unwrap().as_bytes().to_vec();
        for _ in 0..rng.below(5) {
            line.push(b' ');
            let noise = rng.next_u64().to_le_bytes();
            line.extend(if rng.below(10) == 0 {
                &noise
            } else {
                rng.pick(&words).unwrap().as_bytes()
            });
        }
        gui.input.as_ref().unwrap().write_all(&[&line[..], b"\n"].concat()).unwrap();
    }
    assert!(count("bestmove", &gui.send("stop / isready").until("readyok")) > 100);
}
