//! `cycle`: its rounds, its winners, and its resuming.

use crate::support::{Desk, assert_holds};

const CYCLE: &str = "cycle player.toml --hidden 16 --positions 12000 --nodes 30 --history 2 \
                     --alone --epochs 2 --test-nodes 30 --test-games 10 --jobs 1 --out run";

/// The words of each line of the journal.
fn journal(desk: &Desk) -> Vec<Vec<String>> {
    desk.read("run/rounds.txt")
        .lines()
        .map(|line| line.split(' ').map(String::from).collect())
        .collect()
}

#[test]
fn a_winner_plays_the_next_games_and_a_stopped_round_ends_as_it_would_have() {
    let desk = Desk::new();
    desk.expect(&format!("{CYCLE} --rounds 1"), 0, &["Round 1: testing against player"]);
    let [mut first] = journal(&desk).try_into().unwrap();
    let pairs = Vec::from_iter(first[3].split(',').map(|count| count.parse::<i32>().unwrap()));
    let lead: i32 = pairs.iter().zip(-2..).map(|(count, points)| count * points).sum();
    assert_eq!((pairs.iter().sum::<i32>(), &first[4]), (5, &(lead > 0).to_string()));
    assert_eq!(desk.exists("run/best.toml"), lead > 0);

    // So few games are luck, so the test decides who has won.
    first[4] = "true".into();
    desk.write("run/rounds.txt", first.join(" ") + "\n");
    let ended = desk.expect("resume run --rounds 2", 0, &["Round 2: self-play by round-1"]);
    assert!(!ended.stderr.contains("Round 1:"), "{}", ended.stderr);
    assert_holds(&desk.read("run/round-2/games/selfplay.toml"), &[&first[5]]);
    let training = desk.read("run/round-2/training/train.toml");
    assert_holds(&training, &[&first[5], "fine_tune = true", "round-2/games", "round-1/games"]);
    assert_holds(&desk.read("run/round-2/test/run.toml"), &["round-2", "round-1"]);
    let rounds = journal(&desk);
    let best = rounds.iter().rfind(|round| round[4] == "true").unwrap();
    desk.expect("show run/best.toml", 0, &[&best[5]]);

    // A kill during the test, and one during self-play.
    for lost in [&["test"][..], &["test", "training"]] {
        desk.write("run/rounds.txt", first.join(" ") + "\n2 123");
        for step in lost {
            std::fs::remove_dir_all(desk.path("run/round-2").join(step)).unwrap();
        }
        let games = desk.bytes("run/round-2/games/games.vf");
        desk.write("run/round-2/games/games.vf", &games[..games.len() - 999 * (lost.len() - 1)]);
        desk.succeeds(&format!("{CYCLE} --rounds 2"));
        assert_eq!(journal(&desk), rounds);
    }
    desk.expect("resume run --json", 0, &["\"round\": 2", "best.toml"]);
    desk.expect("runs .", 0, &["cycle", "finished"]);

    desk.fails(&CYCLE.replace("--history 2", "--history 3"), 1, "history was 2");
    let file = format!("run/{}", best[6]);
    desk.write(&file, desk.read(&file).replace("scale = 400", "scale = 100"));
    desk.fails("resume run --rounds 3", 1, "trained.toml has been changed");
}

#[test]
fn mistakes_are_found_before_a_folder_is_made() {
    let desk = Desk::new();
    for (flags, code, cause) in [
        ("absent.vf", 1, "absent.vf"),
        ("--from player.toml", 1, "player has no network"),
        ("--from flagship --hidden 32", 2, "cannot be used together"),
        ("--generator los-alamos", 1, "viriformat cannot hold"),
        ("--generator turochamp", 1, "no classical score"),
        ("--book absent.epd", 1, "absent.epd"),
        ("--tc inf", 2, "a test needs a limit"),
        ("--test-nodes 0", 2, "--test-nodes 0"),
    ] {
        desk.fails(&format!("cycle player.toml --out run {flags}"), code, cause);
    }
    assert!(!desk.exists("run"));
}
