use super::*;
use crate::chess::tests::position;

const ALL: Recognizers = Recognizers { enabled: true, draws: true, lone_king: true, kpk: true };

fn verdict(fen: &str) -> Option<Recognition> {
    let position = position(&format!("{fen} - -"));
    let verdict = recognize(ALL, &position);
    assert!(verdict.is_none() || might_apply(&position), "{fen}");
    verdict
}

fn score(fen: &str) -> Score {
    verdict(fen).unwrap().score()
}

#[test]
fn dead_draws() {
    for fen in [
        "8/8/3k4/8/8/3K4/8/8 w",
        "k7/8/1K6/8/8/8/8/6B1 w",
        "8/8/3k4/1n6/8/3K4/8/6B1 w",
        "8/8/3k4/8/8/3K4/8/5NN1 b",
        "7k/8/6KP/7P/8/8/8/1B6 w",
        "7k/5Q2/6K1/8/8/8/8/8 b",
    ] {
        assert_eq!(verdict(fen), Some(Recognition::Draw), "{fen}");
    }
    assert_eq!(verdict("7k/8/6KP/8/8/8/8/2B5 w"), None, "the bishop controls the corner");
    assert_eq!(verdict("8/8/3k4/1n6/8/3K4/8/5BB1 w"), None);
}

#[test]
fn mates_in_drawn_material_are_left_to_the_search() {
    for fen in ["kn6/8/1K6/3N4/8/8/8/8 w", "k7/3N4/1K6/3N4/8/8/8/8 w", "8/8/3k4/1n6/8/3K4/8/5NN1 w"]
    {
        assert_eq!(verdict(fen), Some(Recognition::Guess(Score::DRAW)), "{fen}");
    }
    assert_eq!(verdict("R6k/8/6K1/8/8/8/8/8 b"), None);
}

#[test]
fn a_lone_king_is_lost_unless_it_can_take_something() {
    assert!(
        matches!(verdict("8/8/3k4/8/8/3K4/8/R7 w"), Some(Recognition::Win(s)) if s > KNOWN_WIN)
    );
    assert!(
        matches!(verdict("8/8/3k4/8/8/3K4/8/r7 w"), Some(Recognition::Loss(s)) if s < -KNOWN_WIN)
    );
    assert!(matches!(verdict("8/8/3k4/2R5/8/3K4/8/8 b"), Some(Recognition::Guess(_))));
}

#[test]
fn scores_drive_the_king_to_where_it_can_be_mated() {
    assert!(score("3k4/8/3K4/8/8/8/8/R7 w") > score("8/8/8/3k4/8/3K4/8/R7 w"));
    assert!(score("7k/8/5K2/8/8/8/8/2BN4 w") > score("k7/8/2K5/8/8/8/8/2BN4 w") + 200);
    assert!(score("k7/8/2K5/8/8/8/8/1B1N4 w") > score("7k/8/5K2/8/8/8/8/1B1N4 w") + 200);
    assert!(-score("1R6/8/8/3k4/8/8/8/K7 b") > score("8/1P6/8/3k4/8/8/8/K7 w"), "promoting gains");
}

#[test]
fn king_and_pawn_turns_on_the_opposition() {
    assert_eq!(verdict("8/4k3/8/4K3/4P3/8/8/8 w"), Some(Recognition::Draw));
    assert!(matches!(verdict("8/4k3/8/4K3/4P3/8/8/8 b"), Some(Recognition::Loss(_))));
    assert_eq!(verdict("8/8/8/1p6/1k6/8/1K6/8 b"), Some(Recognition::Draw));
    assert!(matches!(verdict("8/8/8/1p6/1k6/8/1K6/8 w"), Some(Recognition::Loss(_))));
    assert_eq!(verdict("5k2/8/6K1/7P/8/8/8/8 b"), Some(Recognition::Draw));
}

#[test]
fn each_key_turns_its_own_class_off() {
    for (settings, fen) in [
        (Recognizers { draws: false, ..ALL }, "8/8/3k4/8/8/3K4/8/5NN1 b - -"),
        (Recognizers { lone_king: false, ..ALL }, "8/8/3k4/8/8/3K4/8/R7 w - -"),
        (Recognizers { kpk: false, ..ALL }, "8/4k3/8/4K3/4P3/8/8/8 w - -"),
    ] {
        assert!(recognize(ALL, &position(fen)).is_some());
        assert_eq!(recognize(settings, &position(fen)), None);
    }
}
