//! `darkswitch tune` as a user runs it.

mod support;

use darkswitch::personality::weights::{self, Weights};
use darkswitch::personality::{EvalKind, Settings, Value};
use std::fs;
use std::path::{Path, PathBuf};

/// A small personality, which compiles quickly.
const PLAYER: &str = "[mvv_lva]\n[quiescence]\n[delta_pruning]\nmargin = 200\n";

/// A folder to work in, which holds `player.toml`.
struct Desk(PathBuf);

impl Desk {
    fn new(name: &str) -> Self {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tuning").join(name);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        fs::write(path.join("player.toml"), PLAYER).unwrap();
        Self(path)
    }

    /// Copies a folder that an earlier release wrote to `run`.
    fn with_stored(name: &str) -> Self {
        // Tests run side by side, each in a thread of its own name, and several may copy one folder.
        let test = std::thread::current();
        let desk = Self::new(&format!("stored-{name}-{}", test.name().unwrap()));
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/runs").join(name);
        fs::create_dir(desk.0.join("run")).unwrap();
        for file in fs::read_dir(stored).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), desk.0.join("run").join(file.file_name())).unwrap();
        }
        desk
    }

    fn tune(&self, line: &str) -> Result<String, (i32, String)> {
        self.run(&format!("tune {line}"))
    }

    /// Both outputs, or the exit code and the standard error.
    fn run(&self, line: &str) -> Result<String, (i32, String)> {
        let ended = support::program().args(line.split(' ')).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        match ended.status.code().unwrap() {
            0 => Ok(text(ended.stdout) + &text(ended.stderr)),
            code => Err((code, text(ended.stderr))),
        }
    }

    fn assert_refuses(&self, line: &str, code: i32, cause: &str) {
        let refusal = self.tune(line).unwrap_err();
        assert!(refusal.0 == code && refusal.1.contains(cause), "{line}: {refusal:?}");
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.join(file)).unwrap()
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.0.join(file), text).unwrap();
    }

    /// Cuts the journal in mid-line, as a crash would, and checks that `line` ends as it did before.
    fn assert_resumes(&self, line: &str, results: &[&str]) {
        let read_all = || results.iter().map(|file| self.read(file)).collect::<Vec<_>>();
        let (journal, before) = (self.read("run/journal.txt"), read_all());
        self.write("run/journal.txt", journal[..journal.len() / 2].trim_end());
        results.iter().for_each(|file| fs::remove_file(self.0.join(file)).unwrap());
        self.tune(line).unwrap();
        assert_eq!((self.read("run/journal.txt"), read_all()), (journal, before));
    }
}

#[test]
fn weights_are_fitted_named_by_a_personality_and_resumed() {
    let desk = Desk::new("weights");
    let line = "weights player.toml --games 40 --nodes 300 --out run";
    assert!(desk.tune(&format!("{line} --jobs 2")).unwrap().contains("from 40 games"));
    let fitted = weights::parse(&desk.read("run/weights.txt")).unwrap();
    assert_ne!(fitted, Weights::built_in());
    let tuned = Settings::load(desk.0.join("run/tuned.toml")).unwrap();
    assert_eq!(Weights::from_checked(tuned.weights()), fitted);
    assert!(
        desk.read("run/weights.txt").starts_with(&format!("# Made by: darkswitch tune {line}\n"))
    );

    desk.assert_resumes(&format!("{line} --jobs 1"), &["run/weights.txt", "run/tuned.toml"]);
    desk.assert_refuses(&format!("{line} --seed 2"), 1, "seed was 1, and is now 2");
    let more = desk.tune("weights player.toml --games 16 --nodes 300 --seed 2 --data run --json");
    assert!(more.unwrap().contains("\"games\": 56"));
    let same = "weights player.toml --games 16 --nodes 300 --data run --data ./run --out again";
    let same = desk.tune(same).unwrap();
    assert!(
        same.contains("from 40 games") && same.contains("16 games of run are repeats"),
        "{same}"
    );

    desk.write("run/journal.txt", "1 e2e5\n");
    desk.assert_refuses(
        "weights player.toml --data run --out late",
        1,
        "line 1: the line is damaged",
    );
    assert!(!desk.0.join("late").exists());
}

#[test]
fn spsa_moves_a_bad_value_the_right_way_and_resumes() {
    let desk = Desk::new("spsa");
    // Of two sides that nearly ignore material, the one that minds it more wins.
    desk.write("player.toml", &format!("{PLAYER}[style]\nmaterial_percent = 10\n"));
    desk.write("keys.txt", "\u{feff}style.material_percent, int, 10, 0, 100, 10, 0.2\r\n");
    let line = "spsa player.toml --keys keys.txt --games 48 --pairs 4 --nodes 300 --out run";
    assert!(desk.tune(&format!("{line} --jobs 2")).unwrap().contains("48 games"));
    let tuned = Settings::load(desk.0.join("run/tuned.toml")).unwrap();
    assert!(
        matches!(tuned.get("style.material_percent"), Some(Value::Int(15..))),
        "{}",
        desk.read("run/journal.txt")
    );
    assert_eq!(tuned.get("delta_pruning.enabled"), Some(Value::Bool(true)));

    desk.assert_resumes(&format!("{line} --jobs 1"), &["run/tuned.toml"]);
    desk.assert_refuses(&line.replace("48", "96"), 1, "games was 48, and is now 96");
    desk.write("run/journal.txt", "1 10\n99 10\n");
    desk.assert_refuses(line, 1, "line 2: the line is damaged");
}

#[test]
fn a_stored_spsa_run_opens_resumes_and_is_then_tied_to_the_source() {
    let desk = Desk::with_stored("spsa");
    let line =
        "spsa player.toml --key delta_pruning.margin --games 16 --pairs 2 --nodes 100 --out run";
    let table = desk.tune(&format!("{line} --markdown")).unwrap();
    assert!(table.contains("| delta_pruning.margin | 200 | 200 | 199.60 |"), "{table}");
    assert!(!desk.read("run/tune.toml").contains("engine_source"));

    let first: String = desk.read("run/journal.txt").split_inclusive('\n').take(2).collect();
    desk.write("run/journal.txt", &first);
    assert!(desk.tune(line).unwrap().contains("does not say which engine source"));
    let journal = desk.read("run/journal.txt");
    assert!(journal.starts_with(&first) && journal.lines().count() == 4);

    desk.write("run/tune.toml", &desk.read("run/tune.toml").replace("source = \"", "source = \"0"));
    desk.assert_refuses(line, 1, "engine_source was");
}

#[test]
fn a_stored_weights_run_gives_its_weights_again_and_takes_more_games() {
    let desk = Desk::with_stored("weights");
    let [weights, journal] = ["run/weights.txt", "run/journal.txt"].map(|file| desk.read(file));
    let line = "weights player.toml --games 16 --nodes 100 --epochs 2 --out run";
    assert!(desk.tune(line).unwrap().contains("578 from 16 games"));
    assert_eq!(weights::parse(&desk.read("run/weights.txt")), weights::parse(&weights));
    assert!(desk.tune(&line.replace("16", "18")).unwrap().contains("from 18 games"));
    assert!(desk.read("run/journal.txt").starts_with(&journal));
}

#[test]
fn stored_self_play_keeps_every_score_and_result_and_is_learnt_from() {
    use darkswitch::chess::{Color, viriformat};
    let desk = Desk::with_stored("selfplay");
    let [games, samples] =
        ["run/games.vf", "run/static.marlin"].map(|file| fs::read(desk.0.join(file)).unwrap());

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

    let tuned = desk.tune("weights player.toml --data run --games 0 --epochs 1 --out weights");
    assert!(tuned.unwrap().contains("978 from 16 games"));
}

/// Here because it needs the engine that this file forges.
#[test]
fn a_stored_match_of_another_engine_source_is_kept_and_its_refusal_explained() {
    let desk = Desk::with_stored("personalities");
    let files = || ["run/run.toml", "run/games.pgn"].map(|file| desk.read(file));
    let line =
        "match player.toml player.toml --nodes 200 --for 2:nodes=100 --max-moves 4 --out run";
    let (before, (_, refusal)) = (files(), desk.run(line).unwrap_err());
    let differences = [".engine_source was", ", and is now"].map(|it| refusal.matches(it).count());
    assert_eq!(differences, [2, 2], "{refusal}");
    assert!(refusal.contains("source has changed") && refusal.contains("darkswitch report run"));
    assert_eq!(files(), before);
}

#[test]
fn mistakes_are_refused_before_any_folder_is_made() {
    let desk = Desk::new("mistakes");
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
        desk.assert_refuses(line, code, cause);
    }
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 1);
}

#[test]
fn self_play_trains_a_network_and_fits_the_other_models() {
    let desk = Desk::new("network");
    desk.run("selfplay player.toml --positions 25000 --nodes 30 --out data").unwrap();
    let train = "train player.toml data --hidden 16 --epochs 2 --out net";
    let network = |printed: String| {
        assert!(printed.contains("with no network"), "{printed}");
        Settings::load(desk.0.join("net/trained.toml")).unwrap().network_file().unwrap()
    };
    let first = network(desk.run(train).unwrap());
    // A finished run is read back from its checkpoint.
    assert_eq!(network(desk.run(train).unwrap()), first);
    for (player, flags, out) in [("net", "--output-buckets 4", "split"), ("split", "", "finer")] {
        let line = format!("train {player}/trained.toml data --fine-tune --epochs 1 --out {out}");
        let printed = desk.run(format!("{line} {flags}").trim_end()).unwrap();
        assert!(printed.contains(&format!("{out}/network.bin")), "{printed}");
        let tuned = Settings::load(desk.0.join(out).join("trained.toml")).unwrap();
        assert_eq!(tuned.values().network.output_buckets, 4);
    }

    desk.tune("weights net/trained.toml --data data --games 0 --epochs 1 --out sum").unwrap();
    let refitted = Settings::load(desk.0.join("sum/tuned.toml")).unwrap();
    assert_eq!(refitted.network_file(), Some(first));
    assert!((150..250).contains(&refitted.values().network.scale));

    desk.write("net/network.bin", "short");
    let refusal = desk.run("show net/trained.toml").unwrap_err().1;
    assert!(refusal.contains(&first.len().to_string()), "{refusal}");

    assert!(desk.tune("wdl player.toml --data data --out wdl").unwrap().contains("Observed"));
    assert!(Settings::load(desk.0.join("wdl/tuned.toml")).unwrap().values().win_rate.enabled);
    desk.assert_refuses("wdl player.toml --data data --out net", 1, "holds a run of `train`");
    desk.tune("weights player.toml --data data --games 0 --epochs 1 --out weights").unwrap();
    assert!(desk.read("weights/tuned.toml").contains("weights"));
    let weights = |run: &str| desk.read(run).split_once('\n').unwrap().1.to_owned();
    assert_ne!(weights("weights/weights.txt"), weights("sum/weights.txt"));
}

#[test]
fn a_game_can_keep_the_most_static_scores() {
    let desk = Desk::new("most-static");
    desk.run("selfplay player.toml --games 2 --nodes 100 --static 10000 --out data").unwrap();
    assert_eq!(fs::read(desk.0.join("data/static.marlin")).unwrap().len(), 2 * 10_000 * 32);
}

#[test]
fn static_scores_teach_a_network_alone_without_any_games() {
    let desk = Desk::with_stored("selfplay");
    let samples = fs::read(desk.0.join("run/static.marlin")).unwrap();
    fs::write(desk.0.join("many.marlin"), samples.repeat(100)).unwrap();
    let printed = desk.run("train player.toml many.marlin --alone --hidden 16 --out net").unwrap();
    assert!(printed.contains("more held out"), "{printed}");
    let trained = Settings::load(desk.0.join("net/trained.toml")).unwrap();
    assert_eq!(trained.values().eval.kind, EvalKind::Network);
}
