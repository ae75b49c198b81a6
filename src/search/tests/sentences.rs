//! Every heuristic explains itself.

use super::*;
use crate::chess::Variant;
use crate::personality::{Modifier, TABLE};
use std::fs;
use std::path::Path;

/// These take no decision in one thread's search of one position.
const UNSEEN: [&str; 8] = [
    "book",
    "win_rate",
    "eval_sampling",
    "thread_vote",
    "pawn_hash",
    "style",
    "middlegame_style",
    "endgame_style",
];

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn every_heuristic_has_a_sentence_or_a_row_of_the_evaluation() {
    let search = source(Path::new("src/search"));
    let terms = ["classical/breakdown.rs", "network/mod.rs"]
        .map(|file| source(&Path::new("src/eval").join(file)))
        .concat();
    let is_explained = |name: &str| {
        ["count", "remark"].iter().any(|call| search.contains(&format!("{call}!(self, \"{name}\"")))
            || terms.contains(&format!("\"{name}\""))
    };
    let heuristics = TABLE
        .iter()
        .filter(|group| group.switch().is_some_and(|switch| !switch.has(Modifier::ClockOnly)));
    let silent: Vec<&str> = heuristics
        .map(|group| group.name)
        .filter(|name| !UNSEEN.contains(name) && !is_explained(name))
        .collect();
    assert_eq!(silent, [""; 0], "give each a `count!` with a sentence");
}

#[test]
fn the_terms_add_up_to_the_score_but_for_rounding() {
    for name in ["flagship", "darkthought", "attacker"] {
        let mut engine = engine::<Usual>(&shipped(name));
        for position in crate::uci::bench_positions(Variant::Chess) {
            let terms = engine.breakdown(&position);
            assert_eq!(
                terms.total(),
                engine.evaluate(&position).0 * position.side_to_move().sign()
            );
            let rounding = terms.families.iter().find(|family| family.name == "rounding");
            assert!(
                rounding.is_none_or(|row| row.total.abs() < terms.families.len() as i32),
                "{terms}"
            );
        }
    }
}
