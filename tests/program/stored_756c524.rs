//! A folder of every kind that release 756c524 wrote must open, and resume to the same end.
//! tests/fixtures/756c524/README.md says how they were made.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use darkswitch::personality::toml::{self, Value};

use crate::support::{Desk, Ended, assert_holds};

const SOURCE: &str = "23920d95acf392b4";

const ABLATION: &str = "runs/ablate-player";
const DATA: &str = "runs/data";
const IMPROVE: &str = "runs/improve";
const MATCH_SHARD: &str = "runs/small-vs-small_2-c46f2769-2of2";
const MATCH_WITH_BOOK: &str = "runs/personalities";
const MATCH_WITH_TABLES: &str = "runs/small-vs-resigns-4e126991";
const QUEUE: &str = "runs/queue-small-b21f3b4d";
const SPSA: &str = "runs/tune-spsa-5d2a97d53ad7c621-1";
const SUITE: &str = "runs/suite";
const SURVEY_SHARDS: [&str; 2] = ["runs/survey-player-f897a686", "runs/survey-player-4f48d8f9"];
const TRAINING: &str = "runs/train";
const TRAINING_STOPPED: &str = "runs/train-stopped";
const WDL: &str = "runs/tune-wdl-5d2a97d53ad7c621-1";
const WEIGHTS: &str = "runs/tune-weights-5d2a97d53ad7c621-1";

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

/// The release's folders as it left them, but for the engines.
fn stored_desk() -> Desk {
    let desk = Desk::with_fixture("756c524", ".");
    let directory = desk.path(".").canonicalize().unwrap();
    for file in files_below(&desk.path("runs")) {
        if file.extension().is_some_and(|extension| extension == "toml") {
            let text = fs::read_to_string(&file).unwrap();
            fs::write(&file, text.replace("\"/desk", &format!("\"{}", directory.display())))
                .unwrap();
        }
        if file.ends_with("origin.toml") {
            let kept = file.with_file_name("kept");
            fs::create_dir_all(&kept).unwrap();
            let archive = kept.join(format!("source-{SOURCE}.bin"));
            fs::hard_link(desk.path("source.bin"), archive).unwrap();
        }
    }
    for name in ["small", "resigns"] {
        let script = desk.read(name);
        desk.remove(name);
        desk.script(name, script.strip_prefix("#!/bin/sh\n").unwrap().trim_end());
    }
    desk
}

/// Today's build of `player.toml` stands in for the release's, since both search the same tree.
fn stored_desk_with_engines() -> Desk {
    let desk = stored_desk();
    let engine = desk.succeeds("build player.toml").stdout;
    symlink(engine.trim_end(), desk.path("engine")).unwrap();
    for (run, player) in [(MATCH_WITH_BOOK, 1), (MATCH_WITH_BOOK, 2), (SUITE, 1)] {
        let kept = desk.path(&format!("{run}/kept/player-{player}/engine"));
        fs::hard_link(engine.trim_end(), &kept).unwrap();
    }
    desk
}

/// The command that began a run.
fn command_of(desk: &Desk, run: &str) -> String {
    let origin = desk.read(&format!("{run}/origin.toml"));
    let words = origin.lines().find_map(|line| line.strip_prefix("command = ")).unwrap();
    words.trim_matches(['[', ']', '"']).replace("\", \"", " ")
}

fn mark_stopped(desk: &Desk, run: &str) {
    let origin = format!("{run}/origin.toml");
    desk.write(&origin, desk.read(&origin).replace("finished = true", "finished = false"));
}

/// Leaves a run as a kill does, after `percent` of `log`. Returns the whole log.
fn stop(desk: &Desk, run: &str, log: &str, percent: usize) -> Vec<u8> {
    let log = format!("{run}/{log}");
    let whole = desk.bytes(&log);
    desk.write(&log, &whole[..whole.len() * percent / 100]);
    mark_stopped(desk, run);
    whole
}

/// The JSON of `resume`, which must finish the run.
#[track_caller]
fn resume(desk: &Desk, run: &str) -> String {
    let mut command = desk.command(&format!("resume {run} --json"));
    // The release's source has a cache of its own, or it and today's would compile in turns.
    command.env("DARKSWITCH_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache-756c524"));
    let json = Ended::of(command.env("RUSTFLAGS", "-Copt-level=0")).assert_success().stdout;
    assert_holds(&desk.read(&format!("{run}/origin.toml")), &["finished = true"]);
    json
}

/// The first value of `key` in a JSON document.
#[track_caller]
fn value<'a>(json: &'a str, key: &str) -> &'a str {
    let (_, rest) = json.split_once(&format!("\"{key}\": ")).expect(key);
    rest.split([',', '\n']).next().unwrap().trim_matches('"')
}

#[track_caller]
fn assert_figures(json: &str, figures: &[(&str, f64)]) {
    for &(key, expected) in figures {
        let found: f64 = value(json, key).parse().unwrap();
        assert!(
            (found - expected).abs() <= 1e-4 * expected.abs(),
            "{key} is not {expected}: {json}"
        );
    }
}

#[test]
fn every_folder_is_listed() {
    let desk = stored_desk();
    let json = desk.succeeds("runs --json").stdout;
    for (run, kind, state, games) in [
        (ABLATION, "ablate", "finished", Some("2")),
        (DATA, "selfplay", "finished", None),
        (IMPROVE, "survey", "finished", Some("120")),
        (MATCH_SHARD, "match", "finished", Some("4")),
        (MATCH_WITH_BOOK, "match", "finished", Some("4")),
        (MATCH_WITH_TABLES, "match", "finished", Some("4")),
        (QUEUE, "queue", "finished", Some("4")),
        (&format!("{QUEUE}/1-resigns"), "match", "finished", Some("2")),
        (SPSA, "tune", "finished", None),
        (SUITE, "suite", "finished", None),
        (SURVEY_SHARDS[0], "survey", "finished", Some("30")),
        (SURVEY_SHARDS[1], "survey", "finished", Some("30")),
        (TRAINING, "train", "finished", None),
        (TRAINING_STOPPED, "train", "stopped", None),
        (WEIGHTS, "tune", "finished", None),
    ] {
        let (_, row) = json.split_once(&format!("\"folder\": \"{run}\"")).expect(run);
        assert_eq!([value(row, "kind"), value(row, "state")], [kind, state], "{run}");
        assert!(value(row, "date").starts_with("2027-01-04T20:5"), "{run}");
        assert!(games.is_none_or(|games| value(row, "games") == games), "{run}: {row}");
    }
    assert!(!json.contains("damaged"), "{json}");
}

#[test]
fn every_folder_with_games_is_reported() {
    let desk = stored_desk();
    let report = |runs: &str| desk.succeeds(&format!("report {runs} --json")).stdout;
    for (run, games, wins) in [
        (MATCH_SHARD, 4.0, 4.0),
        (MATCH_WITH_BOOK, 4.0, 4.0),
        (MATCH_WITH_TABLES, 4.0, 4.0),
        (ABLATION, 2.0, 1.0),
        (&format!("{QUEUE}/1-resigns"), 2.0, 0.0),
        (&format!("{IMPROVE}/direct/improved-780f7a38cc7faaf0"), 14.0, 14.0),
    ] {
        assert_figures(&report(run), &[("games", games), ("wins", wins)]);
    }
    let merged = report(&SURVEY_SHARDS.join(" "));
    assert_figures(&merged, &[("games", 60.0), ("mean_changes", 0.53333)]);
    assert_holds(&desk.succeeds(&format!("report {IMPROVE}")).stdout, &["+803 +/- 200"]);
    for (run, missing) in SURVEY_SHARDS.into_iter().zip(["2 shards: 2", "2 shards: 1"]) {
        desk.expect(&format!("report {run}"), 0, &["30 games", missing]);
    }
}

#[test]
fn a_match_resumes_to_the_same_games() {
    let desk = stored_desk_with_engines();
    desk.remove("book.txt");
    desk.remove("player.toml");
    for run in [MATCH_SHARD, MATCH_WITH_BOOK, MATCH_WITH_TABLES] {
        let whole = desk.games(run);
        assert_figures(&resume(&desk, run), &[("games", 4.0), ("wins", 4.0)]);
        stop(&desk, run, "games.pgn", 60);
        assert_figures(&resume(&desk, run), &[("games", 4.0), ("wins", 4.0)]);
        assert_same_games(&desk.games(run), &whole);
    }
    desk.succeeds(&format!("resume {MATCH_WITH_BOOK} --games 6"));
    assert_eq!(desk.games(MATCH_WITH_BOOK).len(), 6);
}

/// Compares the moves, scores and results, and the tags that place a game in its run.
#[track_caller]
fn assert_same_games(games: &[String], expected: &[String]) {
    let essence = |game: &String| {
        let (tags, moves) = game.rsplit_once("\"] ").unwrap();
        let is_kept = |tag: &&str| {
            ["Round ", "White ", "Black ", "RunId "].iter().any(|name| tag.starts_with(name))
        };
        tags.split('[').filter(is_kept).chain([moves]).collect::<String>()
    };
    assert_eq!(
        Vec::from_iter(games.iter().map(essence)),
        Vec::from_iter(expected.iter().map(essence))
    );
}

/// The names of these folders do not depend on the engine's source, as the players are executables.
#[test]
fn the_same_command_finds_the_folder_of_a_match_or_a_queue() {
    let desk = stored_desk_with_engines();
    let folders = desk.list("runs");
    let second_test = format!("{QUEUE}/2-small");
    for (run, with_games) in [(MATCH_SHARD, MATCH_SHARD), (QUEUE, &second_test)] {
        let whole = desk.games(with_games);
        stop(&desk, with_games, "games.pgn", 60);
        desk.succeeds(&command_of(&desk, run));
        assert_same_games(&desk.games(with_games), &whole);
    }
    assert_eq!(desk.list("runs"), folders);
}

#[test]
fn a_queue_resumes_with_a_test_half_played_and_one_not_begun() {
    let desk = stored_desk_with_engines();
    let tests = ["1-resigns", "2-small"].map(|test| format!("{QUEUE}/{test}"));
    let whole = tests.each_ref().map(|test| desk.games(test));
    mark_stopped(&desk, QUEUE);
    stop(&desk, &tests[0], "games.pgn", 60);
    stop(&desk, &tests[1], "games.pgn", 0);
    assert_figures(&resume(&desk, QUEUE), &[("games", 2.0), ("llr", -0.020_568_5)]);
    for (test, whole) in tests.iter().zip(whole) {
        assert_same_games(&desk.games(test), &whole);
    }
}

#[test]
fn a_suite_resumes() {
    let desk = stored_desk_with_engines();
    desk.remove("suite.epd");
    let figures = [("positions", 3.0), ("solved", 2.0), ("mean_nodes_to_solution", 25.5)];
    let finished = resume(&desk, SUITE);
    assert_figures(&finished, &figures);
    assert_figures(&finished, &[("seconds", 0.012_319_555)]);
    stop(&desk, SUITE, "searches.txt", 25);
    let resumed = resume(&desk, SUITE);
    assert_figures(&resumed, &figures);
    assert_eq!(resumed.matches("\"solved\": 2").count(), 2, "{resumed}");
    assert_eq!(desk.read(&format!("{SUITE}/searches.txt")).lines().count(), 6);
}

/// An ablation files its work under a hash of the binaries' bytes, so another compiler or forge
/// measures again, beside what is stored.
#[test]
fn an_ablation_resumes() {
    let desk = stored_desk();
    let variant = format!("{ABLATION}/player+delta_pruning.margin=50-1c36922e996b8c1d");
    let whole = desk.games(&variant);
    mark_stopped(&desk, ABLATION);
    let timings = desk.read(&format!("{ABLATION}/timings.txt"));
    let json = resume(&desk, ABLATION);
    assert_figures(&json, &[("nodes", 15065.0), ("value", 0.889_213), ("played", 2.0)]);
    assert!(desk.read(&format!("{ABLATION}/timings.txt")).starts_with(&timings));
    assert_eq!(desk.games(&variant), whole);
    for name in desk.list(ABLATION).iter().filter(|name| name.starts_with("player+")) {
        assert_same_games(&desk.games(&format!("{ABLATION}/{name}")), &whole);
    }
}

#[test]
fn a_shard_of_a_survey_resumes() {
    let desk = stored_desk();
    let run = SURVEY_SHARDS[1];
    let whole = stop(&desk, run, "pairs.txt", 70);
    assert_figures(&resume(&desk, run), &[("games", 30.0)]);
    assert_eq!(desk.read(&format!("{run}/pairs.txt")).as_bytes(), whole);
}

#[test]
fn a_survey_resumes_the_test_of_its_improvement() {
    let desk = stored_desk();
    let test = format!("{IMPROVE}/direct/improved-780f7a38cc7faaf0");
    let whole = desk.games(&test);
    mark_stopped(&desk, IMPROVE);
    let pgn = format!("{test}/games.pgn");
    desk.write(&pgn, &desk.bytes(&pgn)[..19_000]);
    assert_holds(&resume(&desk, IMPROVE), &["\"name\": \"quiescence on\"", "\"wins\": 14"]);
    assert_same_games(&desk.games(&test), &whole);
}

#[test]
fn spsa_resumes() {
    let desk = stored_desk();
    let whole = stop(&desk, SPSA, "journal.txt", 60);
    desk.remove(&format!("{SPSA}/tuned.toml"));
    assert_figures(&resume(&desk, SPSA), &[("games", 16.0), ("exact", 199.92)]);
    assert_eq!(desk.read(&format!("{SPSA}/journal.txt")).as_bytes(), whole);
}

#[test]
fn a_tuning_of_weights_resumes() {
    let desk = stored_desk();
    let figures = [
        ("games", 16.0),
        ("positions", 644.0),
        ("loss_before", 0.106_734),
        ("loss_after", 0.104_415),
    ];
    assert_figures(&resume(&desk, WEIGHTS), &figures);
    stop(&desk, WEIGHTS, "journal.txt", 80);
    for result in ["fit.checkpoint", "weights.txt", "tuned.toml"] {
        desk.remove(&format!("{WEIGHTS}/{result}"));
    }
    assert_figures(&resume(&desk, WEIGHTS), &figures);
}

#[test]
fn self_play_resumes() {
    let desk = stored_desk();
    let samples = stop(&desk, DATA, "static.marlin", 90);
    let games = stop(&desk, DATA, "games.vf", 80);
    assert_figures(&resume(&desk, DATA), &[("games", 100.0), ("quiet_positions", 5477.0)]);
    assert!(desk.bytes(&format!("{DATA}/games.vf")) == games);
    assert!(desk.bytes(&format!("{DATA}/static.marlin")) == samples);
}

#[test]
fn a_finished_training_keeps_its_network() {
    let desk = stored_desk();
    let network = || desk.bytes(&format!("{TRAINING}/network.bin"));
    let stored = network();
    let figures =
        [("positions", 5301.0), ("loss_without", 0.006_525_8), ("loss_after", 0.006_503_1)];
    assert_figures(&resume(&desk, TRAINING), &figures);
    let again = format!("{} --out {TRAINING} --json", command_of(&desk, TRAINING));
    assert_figures(&desk.succeeds(&again).stdout, &figures);
    assert!(network() == stored);
}

#[test]
fn a_stopped_training_goes_on_from_its_checkpoint() {
    let desk = stored_desk();
    let ended = desk.succeeds(&format!("resume {TRAINING_STOPPED} --json"));
    assert_holds(&ended.stderr, &["Epoch 23:", "Epoch 60:"]);
    assert!(!ended.stderr.contains("Epoch 22:"), "{}", ended.stderr);
    assert_figures(&ended.stdout, &[("positions", 5301.0), ("held_out", 176.0)]);
    desk.succeeds(&format!("show {TRAINING_STOPPED}/trained.toml"));
    assert!(!desk.path(TRAINING_STOPPED).join("samples").exists());
}

#[test]
fn the_win_rate_is_fitted_again_in_its_folder() {
    let desk = stored_desk();
    let json = desk.succeeds(&format!("tune wdl player.toml --data {DATA} --json")).stdout;
    assert_figures(&json, &[("games", 100.0), ("loss_before", 2.444_29), ("loss_after", 1.166_36)]);
    assert_holds(&json, &[WDL]);
}

#[test]
fn every_personality_that_a_run_wrote_keeps_its_hash() {
    let desk = stored_desk();
    for (run, file, hash) in [
        (IMPROVE, "improved.toml", "780f7a38cc7faaf0"),
        (SPSA, "tuned.toml", "5d2a97d53ad7c621"),
        (TRAINING, "trained.toml", "ecf90a86c78bb3bb"),
        (WDL, "tuned.toml", "c4645ee50d674b05"),
        (WEIGHTS, "tuned.toml", "7c0d82ba23c27f0f"),
        (DATA, "kept/player-1/personality.toml", "5d2a97d53ad7c621"),
    ] {
        desk.expect(&format!("show {run}/{file}"), 0, &[hash]);
    }
}

/// A new run may record more than the release did, but nothing under another key or in other words.
#[test]
fn a_new_run_has_the_folder_name_and_the_identity_of_a_stored_one() {
    let stored = stored_desk();
    // A name that ends in a hash of the engine's source, or of a path, is pinned up to that hash.
    for (run, identity, name) in [
        (MATCH_SHARD, "run.toml", MATCH_SHARD),
        (MATCH_WITH_BOOK, "run.toml", "runs/player-vs-player_2-"),
        (QUEUE, "queue.toml", QUEUE),
        (SPSA, "tune.toml", SPSA),
        (WEIGHTS, "tune.toml", WEIGHTS),
        (SURVEY_SHARDS[0], "survey.toml", "runs/survey-player-"),
        (DATA, "selfplay.toml", "runs/selfplay-player-"),
        (TRAINING, "train.toml", "runs/train-player-"),
        (ABLATION, "origin.toml", ABLATION),
        (SUITE, "suite.toml", SUITE),
    ] {
        let desk = stored_desk_with_engines();
        fs::rename(desk.path("runs"), desk.path("old")).unwrap();
        let line = command_of(&stored, run).replace(DATA, "old/data");
        desk.succeeds(&if run == SUITE { format!("{line} --out {SUITE}") } else { line });
        let folder = format!("runs/{}", desk.list("runs")[0]);
        let hash_digits = if name.ends_with('-') { 8 } else { 0 };
        assert_eq!(&folder[..folder.len() - hash_digits], name);

        for file in [identity, "origin.toml"] {
            let new = flattened(&desk.read(&format!("{folder}/{file}")));
            for (path, old) in flattened(&stored.read(&format!("{run}/{file}"))) {
                let has_key = |keys: &[&str]| path.split('.').any(|key| keys.contains(&key));
                // A source outside git has no commit.
                if has_key(&["commit", "dirty"]) {
                    continue;
                }
                let may_differ = old.contains(SOURCE)
                    || has_key(&["command", "data", "date", "directory", "machine"])
                    || run == MATCH_WITH_BOOK && has_key(&["id", "settings"]);
                let found = new.get(&path);
                let is_kept = found.is_some_and(|found| may_differ || *found == old);
                assert!(is_kept, "{run}/{file}: {path} was {old}, and is {found:?}");
            }
        }
    }
}

/// Each value of a TOML document by its dotted path, whatever the layout.
fn flattened(text: &str) -> BTreeMap<String, String> {
    fn add(path: &str, value: &Value, values: &mut BTreeMap<String, String>) {
        match value {
            Value::Table(table) => {
                for (key, entry) in table.entries() {
                    add(&format!("{path}.{key}"), &entry.value, values);
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    add(&format!("{path}.{index}"), item, values);
                }
            }
            scalar => drop(values.insert(path.to_owned(), format!("{scalar:?}"))),
        }
    }
    let mut values = BTreeMap::new();
    add("", &Value::Table(toml::parse(text).unwrap()), &mut values);
    values
}
