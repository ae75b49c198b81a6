//! What the driver gives every command: guarded files, whole identities, longer runs and CSV.
#![cfg(unix)]

use std::process::Command;

use crate::support::{Desk, Ended, assert_holds, wait_until};

const GAME: &str = "[White \"a\"]\n[Black \"b\"]\n[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n";
const MATCH: &str = "match ./sound ./sound --nodes 60 --for 2:nodes=30 --max-moves 2";
const SURVEY: &str = "survey player.toml --changes off --nodes 50 --games 40 --ignore-speed";

/// Games in which `winner` beats `loser` from a new position each time, with the colours in turn.
fn rout(winner: &str, loser: &str, games: usize) -> String {
    let game = |number: usize| {
        let (white, black, result) =
            if number.is_multiple_of(2) { (winner, loser, "1-0") } else { (loser, winner, "0-1") };
        let file = char::from(b'a' + (number / 2 % 8) as u8);
        let reply = ["e5", "d5"][number % 2];
        let rank = 3 + number / 16;
        format!(
            "[Round \"{}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n\
             1. {file}{rank} {{book}} {reply} {{+0.10/1 0.1s}} {result}\n\n",
            number / 2 + 1
        )
    };
    (0..games).map(game).collect()
}

#[test]
fn no_output_replaces_a_users_file() {
    let desk = Desk::new();
    desk.succeeds(&format!("{MATCH} --games 2 --out run"));
    let files = ["games.pgn", "notes", "index.html", "plot.svg", "player.toml", "run/run.toml"];
    desk.write("games.pgn", GAME);
    desk.write("notes", "mine");
    desk.write("index.html", "<!doctype html>\n<p>mine");
    desk.write("plot.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"/>");
    let before = files.map(|file| desk.bytes(file));
    for file in files {
        for command in [
            "annotate games.pgn --html",
            "annotate games.pgn --out",
            "runs . --html",
            "report run --html",
            "report run --svg",
            "explain player.toml --html",
            "ablate player.toml --html",
            "ablate player.toml --svg",
            "survey player.toml --html",
            "survey player.toml --svg",
        ] {
            // With no compiler, only a refusal before the work can name the file.
            let ended = Ended::of(&mut desk.command_without_compiler(&format!("{command} {file}")));
            assert!(ended.code > Some(0) && ended.stdout.is_empty(), "{command} {file}");
            assert_holds(&ended.stderr, &[file]);
        }
    }
    assert_eq!(files.map(|file| desk.bytes(file)), before);
    assert!(!desk.exists("runs"));

    desk.fails("annotate games.pgn --out both --html ./both", 2, "two outputs");
    desk.fails("survey player.toml --out new --html new/pairs.txt", 2, "name the page");
    for _ in 0..2 {
        desk.succeeds("report run --html page.html");
        desk.succeeds("runs . --html runs.html");
    }
    desk.write(&format!("runs-reports/{}", desk.list("runs-reports")[0]), "mine");
    desk.fails("runs . --html runs.html", 1, ".html exists already");
    desk.write("engines/darkswitch-player", "mine");
    desk.fails("build player.toml --out engines", 1, "no engine that darkswitch wrote");
}

#[test]
fn no_run_begins_over_a_users_origin() {
    let desk = Desk::new();
    desk.write("mine/origin.toml", "town = 'Karlsruhe'\n");
    for command in
        [MATCH, SURVEY, "selfplay player.toml", "ablate player.toml", "tune weights player.toml"]
    {
        desk.fails(&format!("{command} --out mine"), 1, "it has origin.toml");
        assert_eq!(desk.list("mine"), ["origin.toml"]);
    }
    assert_eq!(desk.read("mine/origin.toml"), "town = 'Karlsruhe'\n");
}

#[test]
fn a_tuned_file_stands_on_its_own_and_an_edit_of_it_is_kept() {
    let desk = Desk::new();
    desk.succeeds("selfplay player.toml --nodes 50 --games 100 --out data");
    let tune = "tune wdl player.toml --data data --out wdl --json";
    desk.expect(tune, 0, &["\"wdl/tuned.toml\""]);
    let tuned = desk.read("wdl/tuned.toml");
    assert!(tuned.starts_with("# Made by: darkswitch tune wdl") && !tuned.contains("extends"));

    let edited = tuned.replace("margin = 200", "margin = 150");
    desk.write("wdl/tuned.toml", &edited);
    desk.expect(tune, 0, &["\"wdl/result-2/tuned.toml\"", "kept as it is"]);
    assert_eq!(
        [desk.read("wdl/tuned.toml"), desk.read("wdl/result-2/tuned.toml")],
        [edited, tuned]
    );
    desk.remove("player.toml");
    desk.expect("show wdl/result-2/tuned.toml", 0, &["margin = 200"]);
}

#[test]
fn other_tablebases_make_another_match() {
    let desk = Desk::new();
    desk.write("tables/KQvK.rtbw", [0; 80]);
    desk.succeeds(&format!("{MATCH} --games 2 --out plain"));
    let judged = format!("{MATCH} --games 4 --syzygy tables");
    desk.fails(&format!("{judged} --out plain"), 1, "referee.syzygy was not set");
    desk.succeeds(&format!("{judged} --out judged"));
    desk.fails(&format!("{MATCH} --games 6 --out judged"), 1, "is now not set");
    desk.write("tables/KRvK.rtbw", [0; 80]);
    desk.fails(&format!("{judged} --out judged"), 1, "referee.syzygy was");
    assert_eq!([desk.games("plain").len(), desk.games("judged").len()], [2, 4]);
}

#[test]
fn a_file_that_an_option_or_an_argument_names_is_part_of_the_player() {
    let desk = Desk::new();
    let options =
        ["EvalFile", "Debug Log File"].map(|name| format!("echo option name {name} type string"));
    desk.mock("mock", &format!("uci) {}; echo uciok;;", options.join("; ")));
    desk.write("one.epd", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm Nf3;\n");
    let play = "match ./mock ./mock --depth 1 --plies 0 --games 2";
    for (number, command) in [
        format!("{play} --option EvalFile=net"),
        format!("{play} --for 2:arg=--weights=net"),
        "suite ./mock one.epd --depth 1 --option EvalFile=net".to_owned(),
    ]
    .iter()
    .enumerate()
    {
        let command = format!("{command} --out {number}");
        desk.write("net", "first");
        desk.succeeds(&command);
        desk.succeeds(&command);
        desk.write("net", "other");
        desk.fails(&command, 1, ".files.");
    }
    for text in ["a line", "another line"] {
        desk.write("said", text);
        let mut logging = desk.command(&format!("{play} --out logged --option"));
        Ended::of(logging.arg("Debug Log File=said")).assert_success();
    }
}

#[test]
fn books_of_one_name_are_told_apart_whatever_the_seeds() {
    let desk = Desk::new();
    for (seed, file) in [(1, 'e'), (2, 'd'), (3, 'e')] {
        desk.write(&format!("{seed}/book.pgn"), format!("1. {file}4 {file}5 *\n"));
        desk.succeeds(&format!(
            "{MATCH} --games 2 --seed {seed} --book {seed}/book.pgn --out run{seed}"
        ));
    }
    desk.expect("report run1 run2", 0, &["2 sets of conditions", "the contents of the book"]);
    assert!(!desk.succeeds("report run1 run3").stdout.contains("sets of conditions"));
}

#[test]
fn a_run_that_was_made_longer_stays_longer_after_a_kill() {
    let desk = Desk::new();
    desk.script(
        "slow",
        "[ -e stall ] && [ -e started ] && sleep 30\n[ -e stall ] && : >started\nexec ./darkswitch",
    );
    desk.succeeds("match ./slow ./sound --nodes 40 --max-moves 1 --games 2 --out run");
    desk.write("stall", "");
    let mut longer = desk.start("resume run --games 10 --jobs 1");
    wait_until("the longer run is recorded", || desk.read("run/origin.toml").contains("\"10\""));
    longer.kill().unwrap();
    longer.wait().unwrap();
    desk.remove("stall");
    desk.expect("runs .", 0, &["stopped"]);
    desk.succeeds("resume run");
    assert_eq!(desk.games("run").len(), 10);
    let report = desk.expect("report run", 0, &["--max-moves 1 --games 10"]);
    assert!(!report.stdout.contains("--jobs"));
}

#[test]
fn every_kind_of_run_is_extended_in_its_own_unit() {
    let desk = Desk::new();
    desk.succeeds("selfplay player.toml --nodes 50 --positions 100 --out data");
    desk.expect("resume data --games 20", 0, &["holds 20 games"]);
    desk.succeeds("resume data --positions 12000");
    assert_holds(&desk.read("data/origin.toml"), &["\"--positions\", \"12000\"]"]);

    desk.succeeds("train player.toml data --hidden 16 --epochs 1 --out net");
    desk.expect("resume net --epochs 2 --json", 0, &["Epoch 2", "\"epochs\": 2"]);

    desk.succeeds("tune spsa player.toml --key delta_pruning.margin --nodes 30 --pairs 1 --games 4 --out spsa");
    let shorter = desk.read("spsa/journal.txt");
    let longer = desk.expect("resume spsa --games 8", 0, &["8 games"]).stdout;
    assert!(desk.read("spsa/journal.txt").starts_with(&shorter));
    assert_eq!(desk.succeeds("resume spsa").stdout, longer);

    desk.write(
        "two.epd",
        "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8;\n7k/8/6K1/8/8/8/8/1R6 w - - bm Rb8;\n",
    );
    desk.expect("suite ./sound two.epd --depth 2 --first 1 --out suite", 0, &["1/1"]);
    desk.expect("resume suite --first 2", 0, &["2/2"]);
    desk.fails("resume suite --games 2", 2, "`suite` has no flag `--games`");
}

#[test]
fn a_rout_is_a_verdict_and_has_no_elo() {
    let desk = Desk::new();
    desk.mock("resigns", "go*) exit;;");
    desk.succeeds("match ./sound ./resigns --nodes 30 --games 20 --out run");
    desk.expect("runs . --json", 0, &["\"verdict\": \"stronger\"", "\"elo\": null"]);
    desk.expect("report run", 0, &["Elo: n/a", "won every game"]);
    let nulls = ["elo", "elo_error", "elo_interval", "nelo", "los", "rating"]
        .map(|key| format!("\"{key}\": null"));
    desk.expect("report run --json", 0, &nulls.each_ref().map(String::as_str));

    desk.write("nearly.pgn", rout("a", "b", 20).replacen("1-0", "1/2-1/2", 2));
    desk.expect("report nearly.pgn", 0, &["a is stronger than b, by +19 =1 -0"]);
    desk.write("few.pgn", rout("a", "b", 4));
    desk.expect("report few.pgn", 0, &["too few games"]);
}

#[test]
fn every_table_is_csv_in_which_a_name_is_no_formula() {
    let desk = Desk::new();
    desk.write("one.epd", "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8; id \"=1+1\";\n");
    let named = format!("{MATCH} --games 2 --for 1:name==cmd --for 2:name=@b --out runs/-m");
    for (command, start) in [
        ("list", "Name,Description\nattacker,"),
        ("switches killers", "Key,Default,Values,Meaning\n"),
        ("diff darkthought darkthought+tt.probes=2", "key,darkthought,"),
        (&named, "Player,Opponent,Elo,Elo error,nElo,nElo error,Games,"),
        ("report runs/-m", "Player,Opponent,"),
        ("resume runs/-m", "Player,Opponent,"),
        ("runs", "Folder,Begun,"),
        ("suite ./sound one.epd --depth 2 --positions", "Position,Wanted,sound\n'=1+1,Ra8#,"),
        ("bench ./sound --depth 1 --rounds 1", "Player,Bench,Nodes/s\n"),
        ("queue ./sound ./sound --nodes 30 --games 2", "Folder,Begun,"),
        (SURVEY, "Change,Elo"),
        ("ablate player.toml --dry-run", "Variant\n"),
        ("selfplay player.toml --nodes 50 --games 2", "file,games,quiet_positions,repeats\n"),
    ] {
        let csv = desk.succeeds(&format!("{command} --csv")).stdout;
        assert!(csv.starts_with(start), "{command}\n{csv}");
        let unquoted_commas = |line: &str| {
            line.split('"').step_by(2).map(|part| part.matches(',').count()).sum::<usize>()
        };
        assert!(
            csv.lines()
                .map(unquoted_commas)
                .all(|commas| commas == unquoted_commas(csv.lines().next().unwrap())),
            "{csv}"
        );
    }
    let diff = "diff darkthought darkthought+tt.read_depth=-2 --csv";
    desk.expect(diff, 0, &["\ntt.read_depth,-1,-2\n"]);
    desk.expect("report runs/-m --csv", 0, &["\n'=cmd,'@b,", "warning: The sample has only"]);
}

#[test]
fn printed_commands_can_be_pasted() {
    let desk = Desk::new();
    let run = |line: &str, last: &str| Ended::of(desk.command(line).arg(last)).printed();
    run(&format!("{MATCH} --games 2 --out"), "my run");
    assert_holds(
        &run(&format!("{MATCH} --seed 2 --out"), "my run"),
        &["`darkswitch report 'my run'`"],
    );
    assert_holds(&run(&format!("{SURVEY} --prepare --out"), "my survey"), &["--from 'my survey'"]);
    desk.fails("match sound turochamp", 1, "An executable is named by its path: ./sound");
    desk.fails("match a b -concurrency 2", 2, "--jobs");
    desk.fails("-engine cmd=a", 2, "darkswitch match");
}

#[test]
fn the_flagship_plays_by_name_without_a_compiler() {
    let desk = Desk::new();
    for line in ["play flagship --level 1200 --side black", "play --level 1200 --side black"] {
        let ended = Ended::of(&mut desk.command_without_compiler(line)).assert_success();
        assert_holds(&ended.stdout, &["flagship at 1200"]);
    }
}

#[test]
fn describing_runs_nothing_of_a_checkout_and_bench_is_not_the_installed_engines() {
    let desk = Desk::new();
    let mut copy = Command::new("cp");
    copy.arg("-R").args(["Cargo.toml", "Cargo.lock", "build.rs", "src", "personalities"]);
    assert!(
        copy.arg(desk.path("")).current_dir(env!("CARGO_MANIFEST_DIR")).status().unwrap().success()
    );
    desk.write("src/personality/mod.rs", desk.read("src/personality/mod.rs") + "// Edited.\n");
    for tool in ["git", "cargo", "rustc"] {
        desk.script(tool, "echo $0 >>ran; exit 1");
    }
    let run = |line: &str| {
        let mut command = desk.command_without_compiler(line);
        Ended::of(command.env("PATH", desk.path("")).env_remove("CARGO").env_remove("RUSTC"))
    };
    for line in ["list", "show turochamp", "diff turochamp maniac", "switches killers"] {
        assert_holds(&run(line).assert_success().stderr, &["another switch table", "--source"]);
    }
    assert_eq!(run("show turochamp@HEAD").code, Some(1));
    assert!(!desk.exists("ran"));

    let bench = run("bench 1");
    assert!(bench.code == Some(1) && bench.stdout.is_empty(), "{}", bench.printed());
}
