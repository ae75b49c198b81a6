//! Compiled variants: what is in their binaries, what they search, and `ablate` as a user runs it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::support::{Desk, Ended, program};

/// The tests share these few engines, as each takes seconds to compile.
const PLAIN: &str = "darkthought+null_move.enabled=false";
const LOADED: &str = "darkthought+singular_extension.min_depth=3+probcut.min_depth=3\
                      +mate_threat.detection=static";

/// The standard output and error of a command in the checkout.
fn succeed(arguments: &[&str]) -> [String; 2] {
    let ended = Ended::of(program().args(arguments)).assert_success();
    [ended.stdout, ended.stderr]
}

fn build(arguments: &[&str]) -> PathBuf {
    succeed(&[&["build"], arguments].concat())[0].trim_end().into()
}

#[test]
#[cfg(unix)] // Elsewhere the symbols lie in a file of their own.
fn a_disabled_heuristic_is_absent_from_the_binary() {
    let text = |player| String::from_utf8_lossy(&fs::read(build(&[player])).unwrap()).into_owned();
    let (on, off) = (text(LOADED), text(PLAIN));
    for symbol in
        ["null_search", "singular_search", "find_probcut_capture", "opponent_could_mate_in_one"]
    {
        assert!(on.contains(symbol), "{symbol} is missing where it is on");
        assert!(!off.contains(symbol), "{symbol} is there where it is off");
    }
}

#[test]
fn the_live_twin_searches_the_nodes_of_the_fixed_build() {
    let searches = |engine: PathBuf| {
        let output = Command::new(engine).args(["bench", "5"]).output().unwrap().stdout;
        let lines = String::from_utf8(output).unwrap();
        // The last line holds the speed.
        lines.trim_end().rsplit_once('\n').unwrap().0.to_owned()
    };
    let fixed = searches(build(&[LOADED]));
    assert_eq!(fixed, searches(build(&[LOADED, "--live"])));
    assert_ne!(fixed, searches(build(&[PLAIN])));
}

#[test]
fn a_bench_tells_equal_trees_from_different_ones() {
    let bench = |arguments: &[&str]| succeed(&[&["bench", "--rounds=1"], arguments].concat());
    let executable = build(&[PLAIN]).display().to_string();
    let [json, log] = bench(&[PLAIN, LOADED, &executable, "--depth=4", "--json"]);
    assert!(log.contains("Using the working tree"), "{log}");
    let values = |key: &str| {
        let lines =
            json.lines().filter_map(|line| line.trim().strip_prefix(&format!("\"{key}\": ")));
        lines.map(|value| value.trim_end_matches(',')).collect::<Vec<_>>()
    };
    assert_eq!(values("same_tree"), ["null", "false", "true"]);
    let own_bench = Command::new(&executable).arg("bench").output().unwrap().stdout;
    let count = format!("\n{} nodes ", values("bench")[0]);
    assert!(String::from_utf8(own_bench).unwrap().contains(&count) && values("bench")[2] == "null");

    let [table, _] = bench(&[LOADED, "--live", "--depth=3", "--markdown"]);
    let twin = table.lines().find(|line| line.contains("live")).unwrap();
    assert!(twin.starts_with('|') && twin.contains('%') && twin.contains("same"), "{table}");
}

#[test]
fn an_ablation_measures_plays_and_resumes() {
    let desk = Desk::new();
    let ablate = |flags: &str| {
        let sweep = "--vary quiescence.enabled=true,false --out run";
        let ended = desk.succeeds(&format!("ablate player.toml {sweep} {flags}"));
        [ended.stdout, ended.stderr]
    };
    let [table, log] = ablate("--depth 3 --games 4 --nodes 2000 --html page.html");
    assert!(log.contains("2 variants") && log.contains("about"), "{log}");
    assert!(
        table.contains("the base itself; no games") && table.contains("quiescence off"),
        "{table}"
    );
    assert!(desk.read("page.html").contains("Elo by quiescence.enabled"));
    assert_eq!(
        ablate("--depth 3 --games 4 --nodes 2000")[0],
        table,
        "a rerun measures nothing anew"
    );

    let [json, _] = ablate("--depth 3 --games 6 --nodes 2000 --json");
    assert!(json.contains("\"played\": 6") && json.contains("\"same_tree\": false"), "{json}");

    // A mate in one, and a defended pawn that only a search without quiescence takes.
    let problems =
        "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n4k3/8/2p5/3p4/8/8/8/3QK3 w - - am Qxd5;";
    desk.write("suite.epd", problems);
    let [json, _] = ablate("--depth 1 --suite suite.epd --json");
    let solved: Vec<_> = json.split("\"solved\": ").skip(1).map(|rest| &rest[..1]).collect();
    assert_eq!(solved, ["2", "2", "1"], "{json}");
}

#[test]
fn a_mistake_is_named_before_anything_is_compiled() {
    for (flags, expected) in [
        ("--only nul_move", "did you mean `null_move`?"),
        ("--only multi_cut", "singular_extension"),
        ("--only null_move.max_depth", "--vary"),
        ("--changes of", "did you mean `off`?"),
        ("--only killers --changes on", "no variant"),
        ("--tc 1+0.1", "needs --games"),
        ("--games 2 --book absent.pgn", "absent.pgn"),
        ("--vary tt.probes=0,1", "16"),
        ("--html no/such/folder.html", "cannot write"),
        ("--suite absent.epd", "absent.epd"),
    ] {
        let line = format!("ablate darkthought {flags}");
        let stderr = Ended::of(program().args(line.split(' '))).into_result().unwrap_err();
        assert!(stderr.contains(expected), "{flags}: {stderr}");
    }
}
