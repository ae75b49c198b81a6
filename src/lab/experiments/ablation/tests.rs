use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use darkswitch::personality::{Fingerprint, Modifier, Settings, ShippedFiles, TABLE};

use super::Ablation;
use super::report::{AblationReport, Games, MatchResult, VariantResult};
use super::samples::{Sample, Samples, confirmed};
use super::workload::{Pass, Workload};
use crate::lab::experiments::report::{Evidence, Setup, Tally};
use crate::lab::games::player::BuildOptions;
use crate::lab::games::referee::Limits;
use crate::lab::games::speedtest::{Ratios, Timing};
use crate::lab::games::stats::Counts;
use crate::lab::games::subject::tests::personality;
use crate::lab::games::subject::{PlayerVariant, Steps};
use crate::lab::output::Form;
use crate::lab::store::{Folder, Kind};

fn darkthought() -> Settings {
    Settings::shipped("darkthought").unwrap()
}

fn variant(label: &str) -> PlayerVariant {
    let all = personality(darkthought()).knobs.each_change(Steps::Short);
    all.into_iter().find(|variant| variant.name == label).unwrap_or_else(|| panic!("no {label}"))
}

fn grid(axes: &[&str]) -> Result<Vec<PlayerVariant>, String> {
    let subject = personality(darkthought());
    subject.grid(&axes.iter().map(|text| subject.swept(text)).collect::<Result<Vec<_>, _>>()?)
}

/// At the base's speed of a million nodes a second.
fn sample(nodes: [u64; 4], capped: bool) -> Sample {
    let seconds = |nodes: [u64; 4]| nodes.map(|count| count as f64 / 1e6).to_vec();
    let signature = Fingerprint::EMPTY.with(format!("{nodes:?}"));
    let pass = Pass {
        timing: Timing { nodes: nodes.to_vec(), seconds: seconds(nodes) },
        signature,
        solved: 0,
        capped,
    };
    Sample { pass, base_seconds: seconds(BASE_NODES) }
}

const BASE_NODES: [u64; 4] = [1000, 2000, 3000, 4000];

fn report(base: Settings) -> AblationReport {
    let base_pass = sample(BASE_NODES, false).pass;
    let row = |(label, nodes, capped)| {
        VariantResult::new(
            variant(label),
            900,
            &vec![sample(nodes, capped); 2],
            &base_pass,
            Games::NotAsked,
        )
    };
    let rows = [
        ("tt.probes=3", BASE_NODES, false),
        ("killers off", [1500, 1500, 3500, 3800], false),
        ("null_move off", [3000, 6100, 9000, 11900], false),
        ("search.algorithm=minimax", [60_000, 0, 0, 0], true),
    ];
    let results = rows.map(row).into();
    let subject = personality(base);
    let plan = Ablation {
        workload: Workload::bench(&subject),
        subject,
        variants: Vec::new(),
        sweep: Vec::new(),
        depth: None,
        rounds: 1,
        cap: 6,
        matches: None,
        build: BuildOptions::default(),
        shard: None,
        others: Vec::new(),
    };
    AblationReport {
        plan,
        base_pass,
        base_bytes: 1000,
        conditions: None,
        results,
        failures: Vec::new(),
    }
}

fn folder(test: &str) -> PathBuf {
    std::env::temp_dir().join(format!("darkswitch-{}-{test}", std::process::id()))
}

#[test]
fn every_heuristic_that_can_act_is_turned_off_or_on() {
    for name in ShippedFiles::embedded().names() {
        let base = Settings::shipped(name).unwrap();
        let all = personality(base.clone()).knobs.each_change(Steps::Short);
        let switches = TABLE.iter().filter_map(|group| group.switch());
        for key in switches.filter(|key| !key.has(Modifier::NotAblated)) {
            let is_tried = all.iter().any(|variant| variant.overrides[0].0 == key.name);
            let lacks_file = key.name == "network.enabled"
                && base.with_overrides(&[(key.name, "true")]).is_err();
            assert_eq!(
                is_tried,
                base.why_idle(key).is_none() && !lacks_file,
                "{name}: {}",
                key.name
            );
        }
        assert!(
            all.iter().all(|variant| !base.diff(variant.player.settings().unwrap()).is_empty())
        );
    }
}

#[test]
fn choices_and_steps_come_from_the_table() {
    let all = personality(darkthought()).knobs.each_change(Steps::Short);
    let values = |name: &str| {
        let of_key = all.iter().filter(|variant| variant.overrides[0].0 == name);
        of_key.map(|variant| variant.overrides[0].1.as_str()).collect::<Vec<_>>()
    };
    assert_eq!(values("tt.probes"), ["3", "5"]);
    assert_eq!(values("tt.read_depth"), ["-2", "0"]);
    assert_eq!(values("tt.write_depth"), ["-2", "0"]);
    assert_eq!(values("history.variant"), ["from-to", "piece-from-to"]);
    assert_eq!(values("check_extension.min_pieces"), ["2"], "a step down leaves the range");
    assert!(values("razoring.margin").is_empty(), "razoring is off");
    assert_eq!(variant("null_move off").dependents, ["deep_search"]);
}

#[test]
fn a_grid_shares_the_engines_that_are_equal() {
    let points = grid(&["null_move.enabled=true,false", " null_move.reduction = 2, 3"]).unwrap();
    let names: Vec<_> = points.iter().map(|variant| variant.player.name()).collect();
    assert_eq!(points[1].name, "null_move on, null_move.reduction=3");
    assert_eq!((names[0], names[2]), ("darkthought", names[3]));
    assert_ne!(names[1], names[2]);
}

#[test]
fn a_senseless_sweep_is_refused() {
    let many =
        |key| format!("{key}={}", (0..40).map(|n| n.to_string()).collect::<Vec<_>>().join(","));
    for (axes, expected) in [
        (vec!["tt.probes"], "KEY=A,B,C"),
        (vec!["tt.probs=1,2"], "probes"),
        (vec!["tt.probes=1,99"], "16"),
        (vec!["tt.probes=1,1"], "given twice"),
        (vec!["tt.probes=1,2", "tt.probes=3"], "varied twice"),
        (vec!["search.hybrid_depth=1,2"], "no effect"),
        (vec!["search.rules=chess,los-alamos"], "different games"),
        (vec![&many("futility.margin"), &many("deep_search.margin")], "more than 1000 points"),
    ] {
        let error = grid(&axes).unwrap_err();
        assert!(error.contains(expected), "{axes:?}: {error}");
    }
}

#[test]
fn the_table_is_sorted_and_marks_noise_caps_and_idle_switches() {
    let table = report(darkthought()).document().render(Form::Text);
    let rows: Vec<_> = table.lines().skip(4).take(4).collect();
    let has = |row: usize, words: &[&str]| words.iter().all(|word| rows[row].contains(word));
    assert!(has(0, &["minimax", "over 6x", "capped"]), "{table}");
    assert!(has(1, &["null_move off", " +200% +/- ", "-0.1 kB", "off deep_search"]), "{table}");
    assert!(has(2, &["killers off", "~+3.0% (-25 to +41)"]), "{table}");
    assert!(has(3, &["tt.probes=3", "same", "changes nothing here"]), "{table}");
}

#[test]
fn a_timing_is_significant_only_if_it_repeats() {
    let base = sample(BASE_NODES, false);
    let slowed = |factors: [f64; 4]| {
        let mut slow = base.clone();
        slow.pass.timing.seconds.iter_mut().zip(factors).for_each(|(time, factor)| *time *= factor);
        slow
    };
    let slow = slowed([1.13, 1.12, 1.14, 1.13]);
    let usual = slowed([1.01, 0.99, 1.01, 0.99]);
    let is_noise = |samples: &[Sample]| {
        let Ratios { time, speed, .. } = confirmed(samples, &base.pass);
        [time, speed].map(|ratio| ratio.is_noise() && ratio.to_string().starts_with('~'))
    };
    assert_eq!(is_noise(std::slice::from_ref(&slow)), [true; 2]);
    assert_eq!(is_noise(&[slow.clone(), usual]), [true; 2]);
    let once = confirmed(std::slice::from_ref(&slow), &base.pass);
    assert_eq!(once.speed.to_string(), "~-11.6% (-22 to +0)");
    assert_eq!(is_noise(&[slow.clone(), slow]), [false; 2]);
}

/// With these pairs in the rows' order, and a warning about the last match.
fn with_games(results: [[u64; 5]; 4]) -> AblationReport {
    let mut report = report(darkthought());
    report.conditions = Some("200 games each".into());
    for (index, (row, pairs)) in report.results.iter_mut().zip(results.map(Counts)).enumerate() {
        let setup = Setup { players: vec!["a".into(), "b".into()], ..Setup::default() };
        let mut warnings = Tally::new(setup).evidence().warnings;
        warnings.retain(|_| index == 3);
        let evidence = Evidence { elo: pairs.elo(), is_small: pairs.is_small(), warnings };
        row.games = Games::Played(MatchResult { games: 200, pairs, evidence });
    }
    report
}

fn elo_column(report: &AblationReport) -> Vec<String> {
    let elo = |row: &str| row.split(" | ").nth(1).map(|cell| cell.replace('\u{a0}', " "));
    report.document().render(Form::Markdown).lines().filter_map(elo).skip(3).collect()
}

#[test]
fn elo_leads_once_games_are_played() {
    let report = with_games([
        [0, 10, 40, 40, 10],
        [10, 40, 40, 10, 0],
        [5, 20, 50, 20, 5],
        [100, 0, 0, 0, 0],
    ]);
    assert_eq!(elo_column(&report), ["lost all", "-89 ± 29", "+0 ± 31 n.s.", "+89 ± 29"]);
    assert!(report.json().to_string().replace(' ', "").contains("[0,10,40,40,10]"));
    let plot = report.plot();
    let blue: Vec<_> =
        plot.split("<g class=\"better\"><title>").skip(1).map(|rest| &rest[..8]).collect();
    assert_eq!(blue, ["tt.probe"], "only a gain in games is blue");
}

#[test]
fn no_form_gives_an_elo_without_its_doubts() {
    let report =
        with_games([[0, 0, 50, 0, 0], [0, 2, 2, 0, 0], [0, 10, 10, 0, 0], [5, 20, 50, 20, 5]]);
    let column = elo_column(&report);
    assert_eq!(column[..3], ["-89 ± 41 n.s.", "results all alike", "too few games"]);
    let json = format!("{:#}", report.json());
    assert_eq!(json.matches("\"elo\": null").count(), 2);
    let [page, plot] = [report.document().render(Form::Html), report.plot()];
    let (_, after_style_sheet) = page.split_once("</style>").unwrap();
    assert!(plot.contains(">few games") && !plot.contains('~') && !after_style_sheet.contains('~'));
    for form in [report.document().render(Form::Text), json, page] {
        assert!(form.contains("few games") && form.contains("The sample has only 0"), "{form}");
    }
}

#[test]
fn a_rout_has_no_elo_in_json_and_csv_has_plain_numbers() {
    let report =
        with_games([[0, 10, 40, 40, 10], [0, 2, 2, 0, 0], [5, 20, 50, 20, 5], [100, 0, 0, 0, 0]]);
    let json = report.json().to_string();
    assert!(json.contains(
        r#""elo": null, "error": null, "low": null, "high": null, "no_elo": "lost all""#
    ));
    let csv = report.document().render(Form::Csv);
    let field = |variant: &str, title: &str| {
        let column = csv.lines().next().unwrap().split(',').position(|name| name == title).unwrap();
        csv.lines().find(|line| line.starts_with(variant)).unwrap().split(',').nth(column).unwrap()
    };
    let fields = |variant| {
        ["Elo", "Elo error", "Elo significant", "Elo missing"].map(|title| field(variant, title))
    };
    assert_eq!(fields("tt.probes=3"), ["88.73", "29.36", "true", ""]);
    assert_eq!(fields("search.algorithm"), ["", "", "", "lost all"]);
    assert_eq!(field("null_move off", "Nodes to depth"), "3.0000");
    assert_eq!(field("base", "Nodes to depth of the base"), "10000");
}

#[test]
fn a_heuristic_that_cannot_act_says_why() {
    let mut report = report(darkthought());
    report.results[0].variant = variant("history_pruning on");
    let notes = report.notes(&report.results[0]);
    assert!(
        notes[0].starts_with("history_pruning cannot act: it needs history.penalty"),
        "{notes:?}"
    );
}

#[test]
fn a_name_stays_text() {
    let report = report(darkthought().named("<script>|&\""));
    for markup in [
        report.document().render(Form::Html),
        report.plot(),
        report.document().render(Form::Markdown),
    ] {
        assert!(!markup.contains("<script>") && markup.contains("script"));
        assert!(!markup.contains("NaN"));
    }
}

#[test]
fn games_are_spared_only_where_the_limits_hide_the_change() {
    let spared = |limits| {
        let labels = ["killers off", "pawn_hash off", "time_extension off"];
        labels.map(|label| variant(label).reach.why_equal(&limits).is_some())
    };
    let none = Limits::default();
    assert_eq!(spared(Limits { nodes: Some(1), ..none }), [false, true, true]);
    assert_eq!(
        spared(Limits { movetime: Some(Duration::from_secs(1)), ..none }),
        [false, false, true]
    );
    assert_eq!(spared(Limits { tc: "1+0.1".parse().ok(), ..none }), [false; 3]);
}

#[test]
fn timings_are_locked_survive_a_torn_line_and_refuse_damage() {
    let folder = folder("timings");
    let id = Fingerprint(7);
    let [first, second] = [1, 2].map(|nodes| sample([nodes; 4], false));
    let file = folder.join("timings.txt");
    let locked = Folder::lock(&folder, Kind::ABLATION).unwrap();
    let open = || Samples::open(&locked, &[]);
    let mut samples = open().unwrap();
    samples.add(id, first.clone()).unwrap();
    assert!(Folder::lock(&folder, Kind::ABLATION).err().unwrap().contains("in use"));
    drop(samples);

    let whole = fs::read_to_string(&file).unwrap();
    fs::write(&file, format!("\u{feff}{}0007 12", whole.replace('\n', "\r\n"))).unwrap();
    open().unwrap().add(id, second.clone()).unwrap();
    assert_eq!(open().unwrap().of(id), [first, second]);

    for (text, expected) in [
        (format!("{whole}7 7 0 false 1:NaN:1\n"), "line 3: the line is damaged"),
        (whole.replace("format 1", "format 2"), "newer"),
        ("my notes".to_owned(), "not a record"),
    ] {
        fs::write(&file, &text).unwrap();
        assert!(open().err().unwrap().contains(expected), "{expected}");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
    fs::remove_dir_all(folder).unwrap();
}

#[test]
fn the_timings_of_the_first_release_open_whole() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/runs/ablation");
    let folder = folder("stored");
    let text = fs::read(stored.join("timings.txt")).unwrap();
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("timings.txt"), &text).unwrap();
    let samples =
        Samples::open(&Folder::lock(&folder, Kind::ABLATION).unwrap(), &[stored]).unwrap();
    for (id, nodes) in [(0xb7b4_f733_fc75_84f8, [595, 674]), (0xecbb_e206_dfbd_40dc, [486, 651])] {
        let [Sample { pass, .. }] = samples.of(Fingerprint(id)) else {
            panic!("a copy counts once")
        };
        assert!(pass.timing.nodes.starts_with(&nodes) && pass.timing.nodes.len() == 17, "{pass:?}");
    }
    assert_eq!(fs::read(folder.join("timings.txt")).unwrap(), text);
    drop(samples);
    fs::remove_dir_all(folder).unwrap();
}
