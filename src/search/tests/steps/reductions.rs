//! Reductions, and the static score that steers them.

use super::*;

#[test]
fn corrections_move_the_static_score_towards_what_searches_found() {
    at_node("[correction_history]", QUEEN_UP, "h7h6", |worker| {
        let raw = worker.evaluate();
        let mut node = node(worker, 0, 8);
        node.best_score = raw + 100;
        (0..4).for_each(|_| worker.update_correction_history(&node));
        assert!((raw + 20..raw + 150).contains(&worker.corrected(raw)));
    });
}

#[test]
fn a_stored_bound_improves_the_static_score_and_improving_looks_two_plies_back() {
    at_node("[tt]\n[tt_eval]\n[improving]\n[reverse_futility]", QUEEN_UP, "h7h6", |worker| {
        for (bound, earlier, improved) in [(Bound::Lower, 0, true), (Bound::Upper, 5000, false)] {
            pretend_eval(worker, Score(earlier));
            after(worker, "a2a3 h6h5", |worker| {
                let mut node = node(worker, 0, 8);
                node.tt_entry = TtEntry::new(None, Score(2000), bound, Depth(1), worker.ply);
                worker.find_static_eval(&mut node);
                assert_eq!(worker.static_eval(&node) == Some(Score(2000)), improved);
                assert_eq!(worker.improving(&node), Some(improved));
            });
        }
    });
}

#[test]
fn reductions_grow_with_depth_and_lateness_and_shrink_with_history() {
    at_node("[late_move_reductions]\n[lmr_adjustments]", QUEEN_UP, "h7h6", |worker| {
        let quiet = mv(worker, "a2a3");
        let mut plies = |depth, move_count, history, cut_node| {
            let node = Node { move_count, cut_node, ..node(worker, 0, depth) };
            worker.reduction(&node, quiet, history)
        };
        assert_eq!(
            [plies(10, 1, 0, false), plies(2, 30, 0, false), plies(10, 3, 0, false)],
            [0, 0, 1]
        );
        assert_eq!(
            [plies(10, 20, 0, false), plies(10, 20, 16_384, false), plies(10, 20, 0, true)],
            [3, 1, 5]
        );
    });
}

#[test]
fn hindsight_deepens_after_a_move_that_gained_and_reduces_after_one_that_lost() {
    at_node("[late_move_reductions]\n[hindsight]", QUEEN_UP, "", |worker| {
        let mut depth = |reduction, loss| {
            let eval = after(worker, "h7h6", Searcher::evaluate);
            pretend_eval(worker, -eval + loss);
            after(worker, "h7h6", |worker| {
                let mut node = node(worker, 0, 5);
                worker.note_reduction(reduction);
                worker.hindsight(&mut node);
                node.depth.0
            })
        };
        assert_eq!([depth(3, -1), depth(2, -1), depth(1, 100), depth(0, 100)], [6, 5, 4, 5]);
    });
}

#[test]
fn a_second_search_is_deeper_after_a_large_lead_and_shallower_after_a_slight_one() {
    at_node("[late_move_reductions]\n[adaptive_research]", QUEEN_UP, "h7h6", |worker| {
        let node = Node { best_score: Score::DRAW, ..node(worker, 1, 8) };
        assert_eq!([100, 20, 1].map(|n| worker.research_adjustment(&node, Score(n))), [1, 0, -1]);
    });
}

#[test]
fn with_no_table_move_a_node_is_reduced_or_searched_for_one() {
    at_node("[tt]\n[internal_reduction]\n[internal_deepening]", TWO_CAPTURES, "h7h6", |worker| {
        let mut node = Node::new(Window::FULL, Depth(5), false);
        worker.internal_iterative_reduction(&mut node);
        assert_eq!(node.depth, Depth(4));
        let _ = worker.internal_iterative_deepening(&mut node);
        worker.internal_iterative_reduction(&mut node);
        assert_eq!((node.tt_move, node.depth), (Some(mv(worker, "d1a4")), Depth(4)));
    });
}

#[test]
fn a_quiet_move_is_reduced_by_how_far_the_static_score_is_below_alpha() {
    let text = "[late_move_reductions]\n[eval_reduction]\npercent = 200";
    at_node(text, QUEEN_UP, "h7h6", |worker| {
        let eval = worker.evaluate();
        let quiet = mv(worker, "a2a3");
        let plies = [-900, -50, 0, 50, 900].map(|deficit| {
            let node = Node { move_count: 20, ..node(worker, eval.0 + deficit + 1, 10) };
            worker.reduction(&node, quiet, 0)
        });
        assert_eq!(plies, [1, 2, 3, 4, 6]);
    });
}
