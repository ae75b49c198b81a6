//! Shards and warnings of `darkswitch ablate`.

use crate::support::Desk;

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
