//! Extensions.

use super::*;

#[test]
fn deep_search_extends_a_good_looking_node_where_passing_loses_a_piece() {
    let threatened = |text, line, depth| {
        at_node(text, "4k3/2n5/3p4/8/3N4/8/8/R3K3 b - -", line, |worker| {
            let beta = worker.evaluate().0;
            let mut node = node(worker, beta, depth);
            let _ = worker.null_move_pruning(&mut node);
            node.threatened
        })
    };
    let text = "[quiescence]\n[null_move]\n[deep_search]\nmargin = 200";
    assert!(threatened(text, "c7e6", 2));
    assert!(!threatened(text, "c7e6", 3));
    assert!(!threatened(text, "e8d7", 2));
}

#[test]
fn the_singular_test_extends_an_only_move_and_cuts_or_reduces_when_there_are_rivals() {
    let verdict = |text: &str, fen, name, score, beta| {
        at_node(
            &format!("[quiescence]\n[tt]\n[singular_extension]\n{text}"),
            fen,
            "h7h6",
            |worker| {
                let mut node = node(worker, beta, 7);
                let mv = mv(worker, name);
                node.tt_entry =
                    TtEntry::new(Some(mv), Score(score), Bound::Lower, Depth(6), worker.ply);
                worker.singular_extension(&node, mv).continue_value()
            },
        )
    };
    let free_queen = "4k3/7p/8/8/q7/8/8/R3K3 b - -";
    assert_eq!(verdict("", free_queen, "a1a4", 350, 300), Some(1));
    assert_eq!(verdict("[double_extension]", free_queen, "a1a4", 350, 300), Some(2));
    assert_eq!(verdict("", QUEEN_UP, "e2e4", 500, 300), Some(0));
    assert_eq!(verdict("[negative_extension]", QUEEN_UP, "e2e4", 500, 300), Some(-1));
    assert_eq!(verdict("[multi_cut]", QUEEN_UP, "e2e4", 500, 300), None);
}
