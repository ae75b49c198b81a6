//! Each flag reaches the engines, the referee or the record.
#![cfg(unix)]

use crate::support::{Desk, assert_holds};

fn two_mocks() -> Desk {
    let desk = Desk::new();
    desk.mock("a", "");
    desk.mock("b", "");
    desk
}

#[test]
fn limits_and_options_go_to_all_or_to_one() {
    let desk = two_mocks();
    desk.succeeds(
        "match ./a ./b --plies 0 --games 2 --out run --tc 40/1:00+1 --depth 7 --option Hash=8 \
         --for b:movetime=9000 --for 2:depth=inf --for 2:option.hash=2 --for 1:name=x\"y:z",
    );
    let first_go = "go wtime 61000 winc 1000 movestogo 40 depth 7\n";
    assert_holds(&desk.read("a.log"), &["Hash value 8\n", first_go, "movestogo 39"]);
    assert_holds(&desk.read("b.log"), &["Hash value 2\n", "go movetime 9000\n"]);
    assert!(!desk.read("b.log").contains("value 8"));
    assert_holds(
        &desk.games("run")[0],
        &[r#"[White "x\"y_z"]"#, r#"[WhiteTimeControl "40/60+1"] [BlackTimeControl "9/move"]"#],
    );
}

#[test]
fn mistakes_are_refused_before_any_game() {
    let desk = two_mocks();
    let variant = "option name UCI_Variant type combo default losalamos var losalamos";
    desk.mock("small", &format!("uci) echo '{variant}'; echo uciok;;"));
    desk.write("bad.epd", "4k3/8/8/8/8/8/4P3/4K3 w - -\nnonsense\n");
    for (flags, code, complaint) in [
        ("--option Threads=2", 1, "a has no option \"Threads\""),
        ("--for 2:option.Hash=65", 1, "b takes an integer from 1 to 64"),
        ("--chess960", 1, "UCI_Chess960"),
        ("./small", 1, "small by the los-alamos rules"),
        ("--book bad.epd", 1, "bad.epd: line 2"),
        ("--for 3:nodes=1", 2, "from 1 to 2"),
        ("--for 1:nodes=1", 2, "b has no limit"),
        ("--for 1:speed=1", 2, "the key is"),
        ("--tc 1 --movetime 5", 2, "cannot be used together"),
        ("--tc fast", 2, "such as 10+0.1"),
        ("--sprt 5,0", 2, "first bound below"),
        ("--sprt 0,5 ./a", 2, "exactly two"),
        ("--sprt 0,5 --shard 1/2", 2, "cannot be used together"),
        ("--alpha 0.1", 2, "needs --sprt"),
    ] {
        desk.fails(&format!("match ./a ./b {flags}"), code, complaint);
    }
    assert!(!desk.exists("runs"));
}

#[test]
fn the_rules_come_before_adjudication() {
    let desk = Desk::new();
    desk.write("late.epd", "7k/8/6K1/8/8/8/8/R7 w - - 99 120\n");
    desk.mock("mates", "go*) echo info depth 1 score cp 0; echo bestmove a1a8;;");
    desk.mock("dawdles", "go*) echo info depth 1 score cp -900; echo bestmove a1a2;;");
    let ended = desk.succeeds(
        "match ./mates ./dawdles --book late.epd --depth 1 --games 2 --verbose \
         --resign movecount=1,twosided=false",
    );
    let first = "Finished game 1 (mates vs dawdles): 1-0 {White mates}\n";
    let second = "Finished game 2 (dawdles vs mates): 1/2-1/2 {Draw by fifty moves rule}\n";
    assert_holds(&ended.stdout, &[first, second]);
}

#[test]
fn scores_and_length_end_games_only_when_asked() {
    let desk = Desk::new();
    for (name, score) in [("up", "cp 500"), ("down", "mate -9"), ("level", "cp 0")] {
        desk.mock(name, &format!("go*) echo info depth 3 score {score}; play;;"));
    }
    for (index, (flags, plies, reason)) in [
        ("./up ./down", 8, "-M18/3 Draw by 3-fold repetition"),
        ("./up ./down --adjudicate", 6, "White wins by adjudication"),
        ("./level ./level --draw movenumber=0,movecount=2", 4, "Draw by adjudication"),
        ("./up ./up --max-moves 1", 2, "Draw by adjudication"),
    ]
    .into_iter()
    .enumerate()
    {
        desk.succeeds(&format!("match {flags} --plies 0 --depth 1 --games 2 --out {index}"));
        let game = &desk.games(&index.to_string())[0];
        assert_holds(game, &[&format!("[PlyCount \"{plies}\"]"), reason]);
    }
}

#[test]
fn a_field_plays_a_round_robin_or_a_gauntlet() {
    let desk = two_mocks();
    let line = "match ./a ./b ./a --plies 0 --depth 1 --games 4";
    let ended = desk.succeeds(&format!("{line} --out all"));
    assert_holds(&ended.stderr, &["a and a#2 are the same player", "some repeat"]);
    desk.succeeds(&format!("{line} --gauntlet --out one"));
    assert_eq!((desk.games("all").len(), desk.games("one").len()), (12, 8));
    assert!(desk.games("one").iter().all(|game| game.contains(" \"a\"]")));
}

#[test]
fn an_open_ended_test_gives_up_on_twins() {
    let line = "match ./sound ./sound --depth 1 --max-moves 2 --option Hash=1 --sprt 0,5";
    let ended = Desk::new().succeeds(&format!("{line} --interim 150"));
    assert_holds(&ended.stdout, &["Games: 150,", "Games: 200,"]);
}

#[test]
fn an_open_ended_test_gives_up_when_its_games_only_repeat() {
    let desk = two_mocks();
    let line = "match ./a ./b --plies 0 --depth 1 --sprt 0,5 --out run";
    for _ in 0..2 {
        assert_holds(&desk.succeeds(line).stderr, &["the test stops undecided"]);
        assert_eq!(desk.games("run").len(), 202);
    }
}

#[test]
fn results_come_as_markdown_and_every_elo_has_its_warnings() {
    let desk = two_mocks();
    let line = "match ./a ./b --plies 0 --depth 1 --games 4";
    let markdown = desk.succeeds(&format!("{line} --markdown")).stdout;
    assert!(markdown.starts_with("### Results of a vs b") && markdown.contains("| --- |"));
    let interim = desk.succeeds(&format!("{line} --interim 4 --out interim")).stdout;
    assert_eq!(interim.matches("games repeat earlier ones").count(), 2, "{interim}");
}

#[test]
fn the_limit_on_players_is_named() {
    two_mocks().fails(&format!("match{}", " ./a".repeat(65)), 2, "at most 64");
}

#[test]
fn json_is_all_that_is_printed_and_the_default_folder_is_found_again() {
    let desk = Desk::new();
    let line = "match ./sound ./sound --chess960 --nodes 100 --max-moves 5 --games 2 --json";
    let first = desk.succeeds(line).stdout;
    assert!(first.starts_with('{') && first.ends_with("}\n"), "{first}");
    assert_holds(&first, &["\"format\"", "runs/sound-vs-sound_2-"]);
    let again = desk.succeeds(line);
    assert_holds(&again.stderr, &["Resuming after 2 games"]);
    assert_eq!(again.stdout, first);
}

#[test]
fn each_pair_has_its_own_seed_unless_one_is_given() {
    let desk = Desk::new();
    let seed = "option name Seed type spin default 0 min 0 max 2147483647";
    for (name, id) in [("free", "darkswitch 1"), ("fixed", "darkswitch 1"), ("outsider", "other")] {
        desk.mock(name, &format!("uci) echo id name {id}; echo {seed}; echo uciok;;"));
    }
    desk.succeeds(
        "match ./free ./fixed ./outsider --gauntlet --plies 0 --depth 1 --games 2 --jobs 1 \
         --for fixed:option.Seed=7",
    );
    let seeds = |name: &str| -> Vec<String> {
        let log = desk.read(&format!("{name}.log"));
        log.lines().filter_map(|line| Some(line.split_once("Seed value ")?.1.into())).collect()
    };
    let free = seeds("free");
    assert!(free[0] == free[1] && free[1] != free[2] && free[2] == free[3], "{free:?}");
    assert!(seeds("fixed").iter().all(|seed| seed == "7") && seeds("outsider").is_empty());
}

#[test]
fn los_alamos_games_are_refereed_on_the_small_board() {
    let desk = Desk::new();
    let variant = "option name UCI_Variant type combo default losalamos var losalamos";
    desk.write("small.epd", "5k/P5/5K/6/6/6 w - -\n");
    for (name, promotion) in [("rook", "a5a6r"), ("bishop", "a5a6b")] {
        let cases = format!("uci) echo {variant}; echo uciok;;\ngo*) echo bestmove {promotion};;");
        desk.mock(name, &cases);
    }
    desk.succeeds("match ./rook ./bishop --book small.epd --depth 1 --games 2 --out run");
    let games = desk.games("run");
    assert_holds(&games[0], &["a6=R#", "White mates} 1-0"]);
    assert_holds(&games[1], &["White makes an illegal move"]);
}
