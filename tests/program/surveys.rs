//! `darkswitch survey` and `selfplay`.
#![cfg(unix)]

use std::fs;

use crate::support::{Desk, Ended, assert_holds};

const SURVEY: &str = "survey player.toml --changes off --nodes 150 --ignore-speed";

#[test]
fn a_survey_finds_a_vital_switch_and_repeats_however_it_is_interrupted() {
    let desk = Desk::new();
    let whole = desk.succeeds(&format!("{SURVEY} --games 300 --jobs 2 --out whole --html a.html"));
    assert_holds(&whole.stderr, &["300 games to play, which will take about"]);
    assert_holds(&whole.stdout, &["with delta_pruning off", "placebo 3", "On average a player"]);
    let first_row = whole.stdout.lines().nth(3).unwrap();
    assert!(first_row.starts_with("quiescence off") && first_row.contains("* -"), "{first_row}");
    assert_holds(&desk.read("a.html"), &["<svg", "quiescence off"]);

    desk.succeeds(&format!("{SURVEY} --games 150 --jobs 1 --out parts"));
    desk.write("parts/pairs.txt", desk.read("parts/pairs.txt") + "150 0123");
    desk.remove("player.toml");
    let resumed = desk.succeeds("resume parts --games 300");
    assert_eq!(desk.read("parts/pairs.txt"), desk.read("whole/pairs.txt"));
    assert_eq!(resumed.stdout, whole.stdout);
    assert_eq!(desk.succeeds("report whole").stdout, whole.stdout);
}

#[test]
fn a_direct_match_confirms_a_row_and_is_kept_with_the_survey() {
    let desk = Desk::new();
    let line = format!("{SURVEY} --games 60 --confirm quiescence --direct-games 40 --out run");
    let played = desk.succeeds(&line);
    assert_holds(&played.stderr, &["Playing quiescence off against"]);
    assert_eq!(desk.succeeds("report run").stdout, played.stdout);
    let direct = fs::read_dir(desk.path("run/direct")).unwrap().next().unwrap().unwrap().path();
    let name = direct.file_name().unwrap().display();
    assert_holds(
        &desk.succeeds(&format!("report run/direct/{name}")).stdout,
        &["Games: 40, Wins: 0"],
    );
}

#[test]
fn the_narrow_twin_of_a_long_survey_plays_the_games_of_the_whole_one() {
    let desk = Desk::new();
    for (games, folder) in [(60, "whole"), (1_000_000, "narrow")] {
        desk.succeeds(&format!("{SURVEY} --games {games} --prepare --out {folder}"));
        desk.succeeds(&format!("{SURVEY} --games 60 --from {folder} --out by-{folder}"));
    }
    let twin = |folder| fs::read(desk.path(&format!("{folder}/twin"))).unwrap();
    assert!(twin("narrow") != twin("whole"));
    assert_eq!(desk.read("by-narrow/pairs.txt"), desk.read("by-whole/pairs.txt"));
}

#[test]
fn shards_need_no_compiler_and_merge() {
    let desk = Desk::new();
    desk.succeeds(&format!("{SURVEY} --prepare --out ready"));
    for shard in 1..=2 {
        let line = format!("{SURVEY} --games 60 --from ready --shard {shard}/2 --out s{shard}");
        Ended::of(&mut desk.command_without_compiler(&line)).assert_success();
    }
    assert_holds(&desk.succeeds("report s1").stdout, &["30 games", "Missing from the 2 shards: 2"]);
    let merged = desk.succeeds("report s1 s2 --json").stdout;
    assert_holds(&merged, &["\"games\": 60", "\"name\": \"mvv_lva off\"", "\"elo_error\": "]);
    assert!(!merged.contains("NaN") && !merged.contains("Missing"));
    assert_holds(&desk.succeeds("report s1 s1").stdout, &["30 of the 60 games repeat"]);
}

#[test]
fn parts_with_other_speeds_or_no_games_are_named() {
    let desk = Desk::with_fixture("runs/survey", "a");
    for file in ["survey.toml", "pairs.txt", "speeds.txt"] {
        desk.write(&format!("b/{file}"), desk.read(&format!("a/{file}")));
    }
    let doubts = || {
        let report = desk.succeeds("report a b").stdout;
        ["In b, the speeds differ", "In b, pairs.txt is missing"]
            .map(|doubt| report.contains(doubt))
    };
    assert_eq!(doubts(), [false, false]);
    desk.write("b/speeds.txt", desk.read("a/speeds.txt") + "0.5 0.01 quiescence off\n");
    assert_eq!(doubts(), [true, false]);
    desk.remove("b/pairs.txt");
    assert_eq!(doubts(), [false, true]);
}

#[test]
fn few_games_at_each_limit_show_nothing_and_each_limit_has_its_interaction() {
    let desk = Desk::new();
    let line = "survey player.toml --changes off --nodes 100,200 --ignore-speed --games 160 \
                --pair mvv_lva,quiescence --out run";
    let text = desk.succeeds(line).stdout;
    assert_holds(&text, &["only 40 pairs at 100 nodes and 40 pairs at 200 nodes"]);
    assert_holds(&text, &["None is shown to weaken player.", "of 20 Elo would take about"]);
    assert!(!text.contains("* -") && !text.contains("* +"), "{text}");
    let json = desk.succeeds("report run --json").stdout;
    assert!(!json.contains("\"significant\": true"), "{json}");
    let (_, interactions) = json.split_once("\"interactions\"").unwrap();
    assert_holds(interactions, &["\"nodes\": 100", "\"nodes\": 200"]);
    assert_eq!(interactions.matches("\"elo_error\"").count(), 3, "{interactions}");
    let csv = desk.succeeds("report run --csv").stdout;
    assert!(csv.starts_with("Change,Elo at 100 nodes,Elo at 100 nodes error,"), "{csv}");
    assert!(!csv.contains("+/-"), "{csv}");

    for (old, new, complaint) in [
        ("mvv_lva,quiescence", "mvv_lva,delta_pruning", "--pair was `"),
        ("--pair mvv_lva,quiescence", "--seed 2", "`, and is now not given"),
        ("100,200", "100", "the limit was --nodes 100,200, and is now --nodes 100"),
        (
            "--changes off",
            "--changes off --only mvv_lva,quiescence",
            "left out now: delta_pruning off",
        ),
        (" --ignore-speed", "", "--ignore-speed was given, and is now not given\nNothing"),
    ] {
        desk.fails(&line.replace(old, new), 1, complaint);
    }
}

#[test]
fn an_elo_that_the_text_withholds_is_null() {
    let desk = Desk::with_fixture("runs/survey", "run");
    let pairs = desk.read("run/pairs.txt");
    desk.write("run/pairs.txt", String::from_iter(pairs.split_inclusive('\n').take(4)));
    assert_holds(&desk.succeeds("report run").stdout, &["No row has a figure"]);
    let json = desk.succeeds("report run --json").stdout;
    let elos =
        Vec::from_iter(json.lines().filter(|line| line.contains("\"elo") || line.contains("_elo")));
    let is_withheld = |line: &&str| line.contains("null");
    assert!(elos.len() > 10 && elos.iter().all(is_withheld), "{json}");
}

#[test]
fn a_deeper_limit_joins_a_finished_survey_and_gives_each_row_a_slope() {
    let desk = Desk::new();
    let line = "survey player.toml --only mvv_lva --group tactics=quiescence,delta_pruning --games 200 --out run";
    let first = desk.succeeds(&format!("{line} --depth 1 --pgn")).stdout;
    assert_holds(
        &first,
        &["200 games at depth 1 (", "quiescence.enabled=false, delta_pruning.enabled=false"],
    );
    assert!(!first.contains("Per doubling"), "{first}");
    let shallow = desk.read("run/pairs.txt");

    let both = desk.succeeds("resume run --depth 2").stdout;
    assert_holds(&both, &["300 games at depth 1", "Elo at depth 2", "Per doubling"]);
    let added = desk.read("run/pairs.txt").strip_prefix(&shallow).unwrap().to_owned();
    assert!(added.lines().count() == 50 && added.lines().all(|pair| pair.starts_with("depth=2 ")));
    assert_eq!(desk.games("run").len(), 300);
    assert_holds(
        &desk.read("run/games.pgn"),
        &["[WhiteChanges \"tactics", "[BlackLimits \"depth 2\"]"],
    );

    let again = format!("{line} --depth 2,1");
    let json = desk.succeeds(&format!("{again} --json --svg a.svg --html a.html")).stdout;
    assert_holds(
        &json,
        &[
            "\"scaling\": {\n        \"elo\": ",
            "\"games\": 300",
            "\"seeds\": [1]",
            "\"source\": \"",
        ],
    );
    let csv = desk.succeeds(&format!("{again} --csv")).stdout;
    assert_holds(&csv, &["Per doubling error,Per doubling significant", ",Command,Seed,Source\n"]);
    for output in [json, csv, desk.read("a.svg"), desk.read("a.html")] {
        assert_holds(&output, &["darkswitch survey player.toml --only mvv_lva"]);
    }
    desk.fails("resume run --nodes 100", 2, "cannot go by both --depth and --nodes");
    desk.fails(&format!("{line} --depth 2"), 1, "the limit was --depth 1,2, and is now --depth 2");
}

#[test]
fn a_survey_plays_on_a_clock_and_a_dry_run_plays_nothing() {
    let desk = Desk::new();
    let listed = desk
        .succeeds("survey darkthought --only time_extension,history --tc 1+0.01 --dry-run --jobs 1")
        .stdout;
    let rows = Vec::from_iter(
        listed.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")),
    );
    for row in ["time_extension off off", "history off off", "history.variant=from-to choice"] {
        assert!(rows.iter().any(|line| line == row), "{listed}");
    }
    assert_holds(&listed, &["2000 games, which take roughly 1h48m with 1 job."]);
    assert!(!desk.exists("runs"));
    let line = "survey player.toml --only mvv_lva --movetime 1 --games 16 --out run --log uci.log";
    assert_holds(&desk.succeeds(line).stdout, &["16 games at 1 ms/move (depth "]);
    assert_holds(&desk.read("uci.log"), &["] <- go movetime 1\n", "] -> bestmove "]);
}

#[test]
fn resume_goes_on_to_an_error() {
    let desk = Desk::new();
    desk.succeeds(&format!("{SURVEY} --games 40 --out run"));
    let resumed = desk.succeeds("resume run --error 70");
    assert_holds(&resumed.stderr, &["Resuming after 40 games", "games to play, which will take"]);
    let pairs = desk.read("run/pairs.txt");
    assert!(pairs.lines().count() > 64, "{}", resumed.stdout);
    assert_eq!(desk.succeeds("resume run").stdout, resumed.stdout);
    assert_eq!(desk.read("run/pairs.txt"), pairs);
}

#[test]
fn an_improvement_keeps_an_edited_file_and_resumes_from_the_kept_base() {
    let desk = Desk::new();
    desk.write("bad.toml", "[mvv_lva]\n");
    let line = "survey bad.toml --vary quiescence.enabled=true --nodes 100 --ignore-speed \
                --games 120 --improve --sprt 0,200 --out run";
    let first = desk.succeeds(line).stdout;
    assert_holds(&first, &["Wrote run/improved.toml"]);
    let tests = desk.list("run/direct");
    let written = desk.read("run/improved.toml");
    let edited = format!("{written}\n[killers]\n");
    desk.write("run/improved.toml", &edited);
    desk.expect(line, 0, &["result-2/improved.toml"]);
    desk.write("bad.toml", "[mvv_lva]\n[history]\n");
    desk.succeeds("resume run");
    desk.remove("bad.toml");
    desk.succeeds("resume run");
    assert_eq!(desk.read("run/improved.toml"), edited);
    let (_made_by, settings) = written.split_once('\n').unwrap();
    assert!(desk.read("run/result-2/improved.toml").ends_with(settings));
    assert_eq!(desk.list("run/direct"), tests);
}

#[test]
fn a_survey_that_could_show_nothing_is_refused_before_any_game() {
    let desk = Desk::new();
    for (flags, complaint) in [
        ("--games 10", "too few for"),
        ("--vary delta_pruning.margin=200", "would never vary"),
        ("--only storage --ignore-speed", "no row would ever vary"),
        ("--changes off --pair quiescence,delta_pruning", "cannot be told"),
        ("--changes off --pair mvv_lva,killers", "`killers` is not among the rows"),
        ("--nodes 20,000", "commas separate limits"),
        ("--nodes 100 --depth 2", "cannot go by both"),
        ("--tc 1+0.01 --ignore-speed", "speed charges itself"),
        ("--group mvv_lva=quiescence --group mvv_lva=mvv_lva", "two rows would be called"),
        ("--for 1:nodes=100", "without --for"),
        ("--shard 1/2 --improve", "cannot be used together"),
    ] {
        desk.fails(&format!("survey player.toml {flags}"), 2, complaint);
    }
    assert!(!desk.exists("runs"));
}

#[test]
fn self_play_resumes_past_a_torn_game_and_shards_share_none() {
    use darkswitch::chess::viriformat::ScoredGame;
    let desk = Desk::new();
    let play = |flags: &str, folder: &str| {
        desk.succeeds(&format!("selfplay player.toml --nodes 100 {flags} --out {folder}"));
        fs::read(desk.path(folder).join("games.vf")).unwrap()
    };
    let games = |mut bytes: &[u8]| {
        let mut games = Vec::new();
        while let Some(length) = ScoredGame::length(bytes) {
            games.push(ScoredGame::from_bytes(bytes).unwrap());
            bytes = &bytes[length..];
        }
        games
    };
    let whole = play("--games 6", "whole");
    for tail in [&whole[..50], &[0; 100]] {
        let torn = [&play("--games 3 --jobs 1", &tail.len().to_string()), tail].concat();
        fs::write(desk.path(&tail.len().to_string()).join("games.vf"), torn).unwrap();
        assert_eq!(play("--games 6", &tail.len().to_string()), whole);
    }
    let second_of_two: Vec<_> = games(&whole).into_iter().skip(1).step_by(2).collect();
    assert_eq!(
        (games(&play("--games 6 --shard 2/2", "shard")), 6),
        (second_of_two, games(&whole).len())
    );
    let line = "selfplay player.toml --nodes 1 --random-plies 0 --games 30 --out same";
    desk.fails(line, 1, "every new game repeats");
    let kept = games(&desk.bytes("same/games.vf")).len();
    assert!((2..=21).contains(&kept), "at most one random ply, which has 20 choices: {kept}");
}
