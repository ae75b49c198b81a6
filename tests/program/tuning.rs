//! `darkswitch tune` as a user runs it.

use darkswitch::personality::weights::{self, Weights};
use darkswitch::personality::{EvalKind, Settings, Value};

use crate::support::{Desk, PLAYER};

/// Everything that `tune` prints when it succeeds.
#[track_caller]
fn tune(desk: &Desk, line: &str) -> String {
    desk.succeeds(&format!("tune {line}")).printed()
}

#[track_caller]
fn assert_refuses(desk: &Desk, line: &str, code: i32, cause: &str) {
    desk.fails(&format!("tune {line}"), code, cause);
}

/// Cuts the journal in mid-line, as a crash would, and checks that `line` ends as it did before.
fn assert_resumes(desk: &Desk, line: &str, results: &[&str]) {
    let read_all = || results.iter().map(|file| desk.read(file)).collect::<Vec<_>>();
    let journal = desk.read("run/journal.txt");
    let before = read_all();
    desk.write("run/journal.txt", journal[..journal.len() / 2].trim_end());
    results.iter().for_each(|file| desk.remove(file));
    tune(desk, line);
    assert_eq!((desk.read("run/journal.txt"), read_all()), (journal, before));
}

#[test]
fn weights_are_fitted_named_by_a_personality_and_resumed() {
    let desk = Desk::new();
    let line = "weights player.toml --games 40 --nodes 300 --out run";
    assert!(tune(&desk, &format!("{line} --jobs 2")).contains("from 40 games"));
    let fitted = weights::parse(&desk.read("run/weights.txt")).unwrap();
    assert_ne!(fitted, Weights::built_in());
    let tuned = Settings::load(desk.path("run/tuned.toml")).unwrap();
    assert_eq!(Weights::from_checked(tuned.weights()), fitted);
    assert!(
        desk.read("run/weights.txt").starts_with(&format!("# Made by: darkswitch tune {line}\n"))
    );

    assert_resumes(&desk, &format!("{line} --jobs 1"), &["run/weights.txt", "run/tuned.toml"]);
    assert_refuses(&desk, &format!("{line} --seed 2"), 1, "seed was 1, and is now 2");
    let more = tune(&desk, "weights player.toml --games 16 --nodes 300 --seed 2 --data run --json");
    assert!(more.contains("\"games\": 56"));
    let same = "weights player.toml --games 16 --nodes 300 --data run --data ./run --out again";
    let same = tune(&desk, same);
    assert!(
        same.contains("from 40 games") && same.contains("16 games of run are repeats"),
        "{same}"
    );

    desk.write("run/journal.txt", "1 e2e5\n");
    assert_refuses(
        &desk,
        "weights player.toml --data run --out late",
        1,
        "line 1: the line is damaged",
    );
    assert!(!desk.exists("late"));
}

#[test]
fn spsa_moves_a_bad_value_the_right_way_and_resumes() {
    let desk = Desk::new();
    // Of two sides that nearly ignore material, the one that minds it more wins.
    desk.write("player.toml", format!("{PLAYER}[style]\nmaterial_percent = 10\n"));
    desk.write("keys.txt", "\u{feff}style.material_percent, int, 10, 0, 100, 10, 0.2\r\n");
    let line = "spsa player.toml --keys keys.txt --games 48 --pairs 4 --nodes 300 --out run";
    assert!(tune(&desk, &format!("{line} --jobs 2")).contains("48 games"));
    let tuned = Settings::load(desk.path("run/tuned.toml")).unwrap();
    assert!(
        matches!(tuned.get("style.material_percent"), Some(Value::Int(15..))),
        "{}",
        desk.read("run/journal.txt")
    );
    assert_eq!(tuned.get("delta_pruning.enabled"), Some(Value::Bool(true)));

    assert_resumes(&desk, &format!("{line} --jobs 1"), &["run/tuned.toml"]);
    assert_refuses(&desk, &line.replace("48", "96"), 1, "games was 48, and is now 96");
    desk.write("run/journal.txt", "1 10\n99 10\n");
    assert_refuses(&desk, line, 1, "line 2: the line is damaged");
}

#[test]
fn a_stored_spsa_run_opens_resumes_and_is_then_tied_to_the_source() {
    let desk = Desk::with_fixture("runs/spsa", "run");
    let line =
        "spsa player.toml --key delta_pruning.margin --games 16 --pairs 2 --nodes 100 --out run";
    let table = tune(&desk, &format!("{line} --markdown"));
    assert!(table.contains("| delta_pruning.margin | 200 | 200 | 199.60 |"), "{table}");
    assert!(!desk.read("run/tune.toml").contains("engine_source"));

    let first: String = desk.read("run/journal.txt").split_inclusive('\n').take(2).collect();
    desk.write("run/journal.txt", &first);
    assert!(tune(&desk, line).contains("does not say which engine source"));
    let journal = desk.read("run/journal.txt");
    assert!(journal.starts_with(&first) && journal.lines().count() == 4);

    desk.write("run/tune.toml", desk.read("run/tune.toml").replace("source = \"", "source = \"0"));
    assert_refuses(&desk, line, 1, "engine_source was");
}

#[test]
fn a_stored_weights_run_gives_its_weights_again_and_takes_more_games() {
    let desk = Desk::with_fixture("runs/weights", "run");
    let [weights, journal] = ["run/weights.txt", "run/journal.txt"].map(|file| desk.read(file));
    let line = "weights player.toml --games 16 --nodes 100 --epochs 2 --out run";
    assert!(tune(&desk, line).contains("578 from 16 games"));
    assert_eq!(weights::parse(&desk.read("run/weights.txt")), weights::parse(&weights));
    assert!(tune(&desk, &line.replace("16", "18")).contains("from 18 games"));
    assert!(desk.read("run/journal.txt").starts_with(&journal));
}

#[test]
fn stored_self_play_keeps_every_score_and_result_and_is_learnt_from() {
    use darkswitch::chess::{Color, viriformat};
    let desk = Desk::with_fixture("runs/selfplay", "run");
    let [games, samples] = ["run/games.vf", "run/static.marlin"].map(|file| desk.bytes(file));

    let (mut rest, mut scores, mut half_points) = (&games[..], Vec::new(), 0);
    while let Some(length) = viriformat::ScoredGame::length(rest) {
        let game = viriformat::ScoredGame::from_bytes(rest).unwrap();
        scores.extend(game.plies.iter().map(|(_, score)| score.0));
        half_points += game.winner.map_or(1, |winner| 2 * i32::from(winner == Color::White));
        rest = &rest[length..];
    }
    assert_eq!((scores.len(), scores.iter().sum(), half_points), (1605, -218_157, 12));
    let score = |sample| viriformat::unpack(sample).unwrap().1.0;
    assert_eq!(samples.as_chunks().0.iter().map(score).sum::<i32>(), 3819);

    let tuned = tune(&desk, "weights player.toml --data run --games 0 --epochs 1 --out weights");
    assert!(tuned.contains("978 from 16 games"));
}

#[test]
fn a_stored_match_of_another_engine_source_is_kept_and_its_refusal_explained() {
    let desk = Desk::with_fixture("runs/personalities", "run");
    let files = || ["run/run.toml", "run/games.pgn"].map(|file| desk.read(file));
    let line =
        "match player.toml player.toml --nodes 200 --for 2:nodes=100 --max-moves 4 --out run";
    let before = files();
    let refusal = desk.run(line).into_result().unwrap_err();
    let differences = [".engine_source was", ", and is now"].map(|it| refusal.matches(it).count());
    assert_eq!(differences, [2, 2], "{refusal}");
    assert!(refusal.contains("source has changed") && refusal.contains("darkswitch report run"));
    assert_eq!(files(), before);
}

#[test]
fn mistakes_are_refused_before_any_folder_is_made() {
    let desk = Desk::new();
    let before = desk.list(".");
    for (line, code, cause) in [
        ("texel player.toml", 2, "expected `weights`, `spsa` or `wdl`"),
        ("weights player.toml --pairs 2", 2, "--pairs does not apply to `tune weights`"),
        ("spsa player.toml --epochs 2", 2, "--epochs does not apply to `tune spsa`"),
        ("weights turochamp", 1, "no weights to tune"),
        ("weights player.toml --data absent", 1, "holds no run of `tune weights`"),
        ("weights player.toml --out .", 1, "not empty"),
        ("spsa player.toml --key razoring.margin", 2, "razoring is off"),
        ("spsa player.toml --key tt --keys keys.txt", 2, "cannot be used together"),
        ("spsa player.toml --keys absent.txt", 1, "absent.txt"),
        ("spsa player.toml --book absent.epd", 1, "absent.epd"),
    ] {
        assert_refuses(&desk, line, code, cause);
    }
    assert_eq!(desk.list("."), before);
}

#[test]
fn self_play_trains_a_network_and_fits_the_other_models() {
    let desk = Desk::new();
    desk.succeeds("selfplay player.toml --positions 25000 --nodes 30 --out data");
    let train = "train player.toml data --hidden 16 --epochs 2 --out net";
    let network = |printed: String| {
        assert!(printed.contains("with no network"), "{printed}");
        Settings::load(desk.path("net/trained.toml")).unwrap().network_file().unwrap()
    };
    let first = network(desk.succeeds(train).printed());
    // A finished run is read back from its checkpoint.
    assert_eq!(network(desk.succeeds(train).printed()), first);
    for (player, flags, out) in [("net", "--output-buckets 4", "split"), ("split", "", "finer")] {
        let line = format!("train {player}/trained.toml data --fine-tune --epochs 1 --out {out}");
        let printed = desk.succeeds(format!("{line} {flags}").trim_end()).printed();
        assert!(printed.contains(&format!("{out}/network.bin")), "{printed}");
        let tuned = Settings::load(desk.path(out).join("trained.toml")).unwrap();
        assert_eq!(tuned.values().network.output_buckets, 4);
    }

    tune(&desk, "weights net/trained.toml --data data --games 0 --epochs 1 --out sum");
    let refitted = Settings::load(desk.path("sum/tuned.toml")).unwrap();
    assert_eq!(refitted.network_file(), Some(first));
    assert!((150..250).contains(&refitted.values().network.scale));

    desk.write("net/network.bin", "short");
    let refusal = desk.run("show net/trained.toml").into_result().unwrap_err();
    assert!(refusal.contains(&first.len().to_string()), "{refusal}");

    assert!(tune(&desk, "wdl player.toml --data data --out wdl").contains("Observed"));
    assert!(Settings::load(desk.path("wdl/tuned.toml")).unwrap().values().win_rate.enabled);
    assert_refuses(&desk, "wdl player.toml --data data --out net", 1, "holds a run of `train`");
    tune(&desk, "weights player.toml --data data --games 0 --epochs 1 --out weights");
    assert!(desk.read("weights/tuned.toml").contains("weights"));
    let weights = |run: &str| desk.read(run).split_once('\n').unwrap().1.to_owned();
    assert_ne!(weights("weights/weights.txt"), weights("sum/weights.txt"));
}

#[test]
fn a_game_can_keep_the_most_static_scores() {
    let desk = Desk::new();
    desk.succeeds("selfplay player.toml --games 2 --nodes 100 --static 10000 --out data");
    assert_eq!(desk.bytes("data/static.marlin").len(), 2 * 10_000 * 32);
}

#[test]
fn static_scores_teach_a_network_alone_without_any_games() {
    let desk = Desk::with_fixture("runs/selfplay", "run");
    let samples = desk.bytes("run/static.marlin");
    desk.write("many.marlin", samples.repeat(100));
    let printed =
        desk.succeeds("train player.toml many.marlin --alone --hidden 16 --out net").printed();
    assert!(printed.contains("more held out"), "{printed}");
    let trained = Settings::load(desk.path("net/trained.toml")).unwrap();
    assert_eq!(trained.values().eval.kind, EvalKind::Network);
}
