//! Shards, warnings, resuming and Ctrl-C of `darkswitch ablate`.

use crate::support::{Desk, assert_holds};

const SWEEP: &str = "ablate player.toml --vary quiescence.enabled=true,false --depth 2 --nodes 200";

fn ablate(desk: &Desk, flags: &str) -> String {
    desk.succeeds(&format!("{SWEEP} {flags}")).stdout
}

#[test]
fn shards_are_disjoint_and_merge_without_measuring_again() {
    let desk = Desk::new();
    let rows = |table: &str| ["quiescence on", "quiescence off"].map(|row| table.contains(row));
    assert_eq!(rows(&ablate(&desk, "--games 2 --out a --shard 1/2")), [true, false]);
    assert_eq!(rows(&ablate(&desk, "--games 2 --out b --shard 2/2")), [false, true]);
    assert_eq!(rows(&ablate(&desk, "--games 2 --out c --shard 3/3")), [false, false]);
    assert_eq!(rows(&ablate(&desk, "--games 2 --out a b")), [true, true]);
    assert_eq!(desk.read("a/timings.txt").lines().count(), 1);
    let shards = ["a/shard-1of2", "a/shard-2of2"].map(|shard| desk.exists(shard));
    assert_eq!(shards, [true, false], "merging copies nothing");
}

#[test]
fn repeated_games_count_once_and_are_named_in_every_form() {
    let desk = Desk::new();
    let book = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\n\
                rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq -\n";
    desk.write("two.epd", book);
    let table = ablate(&desk, "--games 24 --book two.epd --html page.html");
    let row = table.lines().find(|line| line.starts_with("quiescence off")).unwrap();
    assert!(row.contains("too few games") && row.contains("repeated games"), "{table}");
    let json = ablate(&desk, "--games 24 --book two.epd --json");
    assert!(json.contains("\"played\": 24") && json.contains("\"elo\": null"), "{json}");
    for form in [table, json, desk.read("page.html")] {
        assert!(form.contains("20 of the 24 games repeat earlier ones"), "{form}");
    }
}

#[test]
fn resume_extends_an_ablation_and_a_shard_of_one() {
    let desk = Desk::new();
    desk.write("suite.epd", "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n".repeat(3));
    for (flags, folder) in [("--out whole", "whole"), ("--out part --shard 2/2", "part/shard-2of2")]
    {
        ablate(&desk, &format!("--games 2 --suite suite.epd --first 2 {flags}"));
        let resume = |flags: &str| desk.succeeds(&format!("resume {folder} {flags}")).stdout;
        assert_holds(&resume("--games 4 --json"), &["\"played\": 4", "\"positions\": 2"]);
        let timings = || desk.read(&format!("{folder}/timings.txt")).lines().count();
        let before = timings();
        assert_holds(&resume("--rounds 3"), &["timed 3 times", "4 games each"]);
        assert!(timings() > before);
        assert_holds(&resume("--first 3"), &["3 positions", "timed 3 times", "4 games each"]);
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_timing_or_match_is_no_result() {
    use crate::support::{Ended, wait_until};
    let desk = Desk::new();
    let interrupt = |line: &str, has_begun: &dyn Fn() -> bool| {
        let child = desk.start(&format!("{line} --out run --svg plot.svg"));
        wait_until("the work has begun", has_begun);
        let kill = format!("kill -s INT {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let ended = Ended::wait_for(child);
        assert_holds(&ended.stderr, &["interrupted"]);
        assert!(ended.code == Some(1) && ended.stdout.is_empty() && !desk.exists("plot.svg"));
    };
    ablate(&desk, "--games 2 --out compiled");
    // Neither command could end in a test's time, unless it obeys the signal at once.
    interrupt(&SWEEP.replace("2 --nodes 200", "40"), &|| desk.exists("run/timings.txt"));
    assert_eq!(desk.read("run/timings.txt").lines().count(), 1);
    let has_games = |name: &String| !desk.games(&format!("run/{name}")).is_empty();
    interrupt(&format!("{SWEEP} --games 1000000"), &|| desk.list("run").iter().any(has_games));
}
