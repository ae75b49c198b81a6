//! `train` and `selfplay` as their data is remade, grows or is damaged.

use crate::support::{Desk, assert_holds};

const SELFPLAY: &str = "selfplay player.toml --nodes 30";
const TRAIN: &str = "train player.toml games.vf --hidden 16 --epochs 2 --out net";

/// The games of two seeds.
fn two_sets(desk: &Desk) -> [Vec<u8>; 2] {
    [1, 2].map(|seed| {
        desk.succeeds(&format!("{SELFPLAY} --games 150 --seed {seed} --out {seed}"));
        desk.bytes(&format!("{seed}/games.vf"))
    })
}

fn losses(desk: &Desk) -> String {
    let printed = desk.succeeds(TRAIN).stdout;
    printed.lines().find(|line| line.starts_with("Held-out loss")).unwrap().to_owned()
}

#[test]
fn data_may_grow_but_remade_data_is_refused() {
    let desk = Desk::new();
    let [first, second] = two_sets(&desk);
    // The last game is still being written.
    desk.write("games.vf", &first[..first.len() - 9]);
    let figures = losses(&desk);
    let network = desk.bytes("net/network.bin");
    let identity = desk.read("net/train.toml");
    assert_holds(&identity, &["engine_source = "]);
    let without_hashes = &identity[..identity.find("data_bytes").unwrap()];

    for (identity, refusal) in
        [(&*identity, "data_hash.1 was"), (without_hashes, "the data has changed")]
    {
        desk.write("net/train.toml", identity);
        for remade in [[&second[..], &first].concat(), first[..first.len() / 2].to_vec()] {
            desk.write("games.vf", remade);
            desk.fails(TRAIN, 1, refusal);
        }
        desk.write("games.vf", [&first[..], &second].concat());
        assert_eq!(losses(&desk), figures);
        assert!(desk.bytes("net/network.bin") == network);
        assert_eq!(desk.read("net/train.toml"), identity);
    }
}

#[test]
fn fine_tuning_that_does_harm_says_so_and_keeps_the_starting_network() {
    let desk = Desk::new();
    desk.write("games.vf", two_sets(&desk).concat());
    desk.succeeds(&TRAIN.replace("--epochs 2", "--epochs 20 --rate 0.01"));
    let line = "train net/trained.toml games.vf --fine-tune --rate 0.1 --decay 10 --out worse";
    let said = ["with the starting network", "ended worse than the starting network"];
    desk.expect(line, 0, &said);
    desk.expect(&format!("{line} --json"), 0, &["\"improved\": false", "\"kept_epoch\": 0"]);
    assert!(desk.bytes("worse/network.bin") == desk.bytes("net/network.bin"));
}

#[test]
fn king_buckets_are_trained_split_and_checked() {
    let desk = Desk::new();
    desk.write("games.vf", two_sets(&desk).concat());
    let layout = |first_rank: &str| format!("{first_rank}{}", ",0".repeat(28));
    let [two, three] = ["1,1,1,1", "1,1,1,2"].map(layout);
    desk.expect(&format!("{TRAIN} --king-buckets {two} --json"), 0, &["\"improved\": true"]);
    desk.fails(&format!("{TRAIN} --king-buckets {three}"), 1, "king_buckets was");
    for (flags, layout, out) in [("", &two, "same"), ("--king-buckets", &three, "split")] {
        let flags = if flags.is_empty() { String::new() } else { format!(" {flags} {layout}") };
        desk.succeeds(&format!("train net/trained.toml games.vf --fine-tune --out {out}{flags}"));
        desk.expect(&format!("show {out}/trained.toml"), 0, &[layout]);
    }
    let line = "train player.toml games.vf --out refused --king-buckets";
    desk.fails(&format!("{line} 0,1"), 2, "it lists 2 squares");
    desk.fails(&format!("{line} {two} --no-mirror"), 1, "not mirrored has 64");
    desk.fails(&format!("{line} {} --hidden 4096", layout("63,0,0,0")), 1, "128 at most");
    assert!(!desk.exists("refused"));
}

#[test]
fn games_and_samples_that_end_in_zeros_are_played_again() {
    let desk = Desk::new();
    let line = format!("{SELFPLAY} --games 4 --static 3 --out data");
    desk.succeeds(&line);
    let names = ["data/games.vf", "data/static.marlin"];
    let sound = names.map(|name| desk.bytes(name));
    for (name, bytes) in names.into_iter().zip(&sound) {
        for (lost, zeros) in [(6, 6), (40, 40), (40, 4), (0, 99), (bytes.len() / 2, 5000)] {
            desk.write(name, [&bytes[..bytes.len() - lost], &vec![0; zeros]].concat());
            desk.succeeds(&line);
            assert!(names.map(|name| desk.bytes(name)) == sound, "{name} {lost} {zeros}");
        }
    }
}
