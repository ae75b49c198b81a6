//! Pruning of nodes and of moves.

use super::*;

#[test]
fn heinzs_three_prunings_each_act_at_their_own_depth() {
    let flagged = |text, depth| {
        at_node(text, QUEEN_DOWN, "h7h6", |worker| {
            let mut node = node(worker, 50, depth);
            worker.flag_futile(&mut node);
            (node.futile.map(|score| score.0), node.depth.0)
        })
    };
    assert_eq!([1, 2].map(|depth| flagged("[futility]", depth)), [(Some(-675), 1), (None, 2)]);
    assert_eq!(
        [1, 2].map(|depth| flagged("[extended_futility]", depth)),
        [(None, 1), (Some(-375), 2)]
    );
    assert_eq!(flagged("[razoring]\n[extended_futility]", 3), (Some(-375), 2));
    assert_eq!(flagged("razoring.margin = 1100", 3), (None, 3));
}

#[test]
fn a_futile_node_still_tries_checks_and_big_captures() {
    at_node("[futility]", "qq2k3/7p/8/8/8/8/R6r/4K3 b - -", "h7h6", |worker| {
        let mut node = node(worker, -800, 1);
        worker.flag_futile(&mut node);
        let skipped = ["a2a3", "a2h2", "a2e2", "a2a8"]
            .map(|text| worker.is_futile_move(&mut node, mv(worker, text)));
        assert_eq!(skipped, [true, true, false, false]);
    });
}

#[test]
fn a_larger_or_adaptive_r_makes_the_null_search_cheaper() {
    let cost = |text: &str, depth| {
        at_node(&format!("[quiescence]\n[null_move]\n{text}"), QUEEN_UP, "h7h6", |worker| {
            let mut node = node(worker, 0, depth);
            assert!(worker.null_move_pruning(&mut node).is_break());
            worker.nodes()
        })
    };
    assert!(cost("reduction = 3", 8) < cost("", 8));
    assert_eq!(cost("adaptive = true\nadaptive_depth = 8", 8), cost("", 8));
    assert!(cost("adaptive = true\nadaptive_depth = 7", 8) < cost("", 8));
    assert!(cost("[dynamic_null_move]", 8) < cost("reduction = 3", 8));
    assert_ne!(cost("recursive = false", 7), cost("", 7));
}

#[test]
fn a_material_threshold_or_a_verification_keeps_the_null_move_from_cutting_in_zugzwang() {
    // After Morphy's Ra6, every black move allows mate, and a pass does not.
    let cuts = |text: &str| {
        at_node(
            &format!("[null_move]\n{text}"),
            "kbK5/pp6/1P6/8/8/8/8/R7 w - -",
            "a1a6",
            |worker| {
                let mut node = node(worker, -2000, 6);
                worker.null_move_pruning(&mut node).is_break()
            },
        )
    };
    let guards = ["", "min_pieces = 2", "prune = false", "[null_verification]\nmin_depth = 1"];
    assert_eq!(guards.map(cuts), [true, false, false, false]);
}

#[test]
fn static_scores_far_outside_the_window_cut_the_node() {
    at_node("[reverse_futility]", QUEEN_UP, "h7h6", |worker| {
        let cuts = [0, 900].map(|beta| {
            let node = node(worker, beta, 4);
            worker.reverse_futility_pruning(&node).is_break()
        });
        assert_eq!(cuts, [true, false]);
    });
    at_node("[eval_razoring]\n[quiescence]", QUEEN_DOWN, "h7h6", |worker| {
        let cuts = [1, 4].map(|depth| {
            let node = node(worker, 0, depth);
            worker.eval_razoring(&node).is_break()
        });
        assert_eq!(cuts, [true, false]);
    });
}

#[test]
fn probcut_cuts_on_a_capture_that_wins_by_a_margin() {
    at_node("[probcut]\n[quiescence]", TWO_CAPTURES, "h7h6", |worker| {
        let cuts = [200, 700].map(|beta| {
            let mut node = node(worker, beta, 6);
            worker.probcut(&mut node).is_break()
        });
        assert_eq!(cuts, [true, false]);
    });
}

#[test]
fn mate_distance_cuts_where_a_quicker_mate_is_known() {
    at_node("[mate_distance]", QUEEN_UP, "h7h6 a2a3", |worker| {
        let cuts = [2, 3].map(|ply| {
            let node = node(worker, Score::mate_in(Ply(ply)).0, 3);
            worker.mate_distance_pruning(&node).is_break()
        });
        assert_eq!(cuts, [true, false]);
    });
}

#[test]
fn a_repetition_one_move_away_is_worth_a_draw() {
    let claim = |line| {
        at_node("[upcoming_repetition]", QUEEN_DOWN, line, |worker| {
            let mut node = node(worker, -100, 3);
            worker.claim_upcoming_repetition(&mut node).break_value()
        })
    };
    assert_eq!(claim("h7h6 a2a3 g8f6 g1f3 f6g8"), Some(Score::DRAW));
    assert_eq!(claim("h7h6 a2a3 g8f6 g1f3 f6d5"), None);
}

/// Whether the move is skipped at depth 1 and whether quiet moves go on, once Qc1 has cut and Qd2 failed.
fn skips(text: &str, beta: i32, move_count: i32, name: &str) -> (bool, bool) {
    at_node(text, POISONED_PAWN, "h7h6", |worker| {
        let mut list = worker.lists.open();
        let mut node = node(worker, beta, 1);
        let mut picker = Picker::new(&mut list, None);
        node.best_score = Score::DRAW;
        node.move_count = move_count;
        cut_after(worker, "d1d2", "d1c1", 50);
        (worker.prunes_move(&node, mv(worker, name), &mut picker), picker.quiets == Quiets::All)
    })
}

#[test]
fn history_moves_the_limit_on_late_moves_and_the_futility_margin() {
    let skipped = |text: &str, beta, move_count| {
        let text = format!("history.penalty = true\n{text}");
        ["d1c1", "d1d3", "d1d2"].map(|name| skips(&text, beta, move_count, name).0)
    };
    let lmp = "[late_move_pruning]\n[history_lmp]\ndivisor = 1000";
    assert_eq!([5, 6].map(|n| skipped(lmp, 1, n)), [[false, false, true], [false, true, true]]);
    assert_eq!(skipped("[eval_futility]", 1500, 2), [true; 3]);
    let futility = "[eval_futility]\nmargin_per_depth = 300\n[history_depth]\ndivisor = 500";
    assert_eq!(skipped(futility, 1500, 2), [false, true, true]);
}

#[test]
fn a_capture_is_futile_unless_its_gain_or_a_check_gives_hope() {
    at_node("[capture_futility]", "4k3/7p/8/3p3p/r7/8/8/3QK3 b - -", "e8f8", |worker| {
        let mut list = worker.lists.open();
        let beta = worker.evaluate().0 + 500;
        let node = Node { best_score: Score::DRAW, move_count: 2, ..node(worker, beta, 1) };
        let mut picker = Picker::new(&mut list, None);
        let skipped =
            ["d1d5", "d1a4"].map(|text| worker.prunes_move(&node, mv(worker, text), &mut picker));
        assert_eq!(skipped, [true, false]);
    });
    let check = "[search]\ncheck_depth = 127\n[capture_futility]";
    at_node(check, "6k1/7p/8/3p3p/8/8/8/3QK3 b - -", "h7h6", |worker| {
        let mut list = worker.lists.open();
        let node = Node { best_score: Score::DRAW, move_count: 2, ..node(worker, 3000, 1) };
        let mut picker = Picker::new(&mut list, None);
        let skipped =
            ["d1h5", "d1d5"].map(|text| worker.prunes_move(&node, mv(worker, text), &mut picker));
        assert_eq!(skipped, [true, false]);
    });
}

#[test]
fn a_least_margin_or_a_large_correction_keeps_reverse_futility_from_cutting() {
    let cuts = |text: &str| {
        at_node(
            &format!("[correction_history]\n[reverse_futility]\n{text}"),
            QUEEN_UP,
            "h7h6",
            |worker| {
                let raw = worker.evaluate();
                let taught = Node { best_score: raw + 100, ..node(worker, 0, 8) };
                (0..4).for_each(|_| worker.update_correction_history(&taught));
                let node = node(worker, worker.corrected(raw).0 - 80, 1);
                worker.reverse_futility_pruning(&node).is_break()
            },
        )
    };
    let margins = ["", "min_margin = 80", "min_margin = 81", "[correction_margin]"];
    assert_eq!(margins.map(cuts), [true, true, false, false]);
}

#[test]
fn each_move_pruning_skips_its_own_kind_of_move() {
    let kept = (false, true);
    let skipped = (true, true);
    let rest_skipped = (true, false);
    assert_eq!([5, 6].map(|n| skips("[late_move_pruning]", 1, n, "d1d3")), [kept, rest_skipped]);
    assert_eq!(
        [1, 2000].map(|beta| skips("[eval_futility]", beta, 2, "d1d3")),
        [kept, rest_skipped]
    );
    assert_eq!(["d1d3", "d1d5"].map(|name| skips("[see_pruning]", 1, 2, name)), [kept, skipped]);
    assert_eq!(
        ["d1d3", "d1d2"].map(|name| skips("history.penalty = true\n[history_pruning]", 1, 2, name)),
        [kept, skipped]
    );
    assert!(!skips("[late_move_pruning]", 1, 20, "d1h5").0, "a check is followed");
}

#[test]
fn quiescence_prunings_leave_out_hopeless_and_losing_captures() {
    let nodes = |text: &str, beta| {
        at_node(&format!("[quiescence]\n{text}"), POISONED_PAWN, "h7h6", |worker| {
            worker.qsearch(Window::at_least(Score(beta)), Depth(0));
            worker.nodes() - 1
        })
    };
    assert!(nodes("", 3000) > 0);
    assert_eq!(nodes("[delta_pruning]", 3000), 0);
    assert_eq!(nodes("[quiescence_see]", 3000), 0);
}

#[test]
fn a_late_check_is_spared_unless_it_loses_material() {
    let skipped = |fen, depth| {
        at_node(
            "search.check_depth = 127\n[late_move_pruning]\n[safe_checks]",
            fen,
            "a7a6",
            |worker| {
                let mut list = worker.lists.open();
                let node =
                    Node { best_score: Score::DRAW, move_count: 30, ..node(worker, 1, depth) };
                worker.prunes_move(&node, mv(worker, "g4f6"), &mut Picker::new(&mut list, None))
            },
        )
    };
    let safe = "4k3/p7/8/8/6N1/8/8/K7 b - -";
    let guarded = "4k3/p5p1/8/8/6N1/8/8/K7 b - -";
    assert_eq!([skipped(safe, 2), skipped(safe, 1), skipped(guarded, 2)], [false, true, true]);
}
