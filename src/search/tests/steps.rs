//! Each heuristic's own rule, tested on one node.

use super::*;
use crate::chess::{Ply, Variant};
use crate::search::clock::Timer;
use crate::search::node::{Node, Window};
use crate::search::picker::{Picker, Quiets};
use crate::search::table::{Entry, Table};
use crate::search::worker::Worker;

type Searcher = Worker<Live<Usual>>;

/// After h7h6, White is a queen up and can only make quiet moves.
const QUEEN_UP: &str = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq -";
const QUEEN_DOWN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq -";
/// After h7h6, White's queen can take a rook for nothing or a pawn that is defended.
const TWO_CAPTURES: &str = "4k3/7p/2p5/3p4/r7/8/8/3QK3 b - -";
const POISONED_PAWN: &str = "4k3/7p/2p5/3p4/8/8/8/3QK3 b - -";

/// Runs `test` in iteration 8, at the node that `line` leads to from the root `fen`.
fn at_node<T>(text: &str, fen: &str, line: &str, test: impl FnOnce(&mut Searcher) -> T) -> T {
    fn descend<T>(
        worker: &mut Searcher,
        line: &[Move],
        test: impl FnOnce(&mut Searcher) -> T,
    ) -> T {
        let Some((&mv, rest)) = line.split_first() else { return test(worker) };
        worker.with_move(mv, |worker| descend(worker, rest, test)).continue_value().unwrap()
    }
    let table = Table::new(1).unwrap();
    let mut worker = Worker::new(Live::new(toml(text)), table.clone(), Default::default());
    worker.begin(&game(fen, ""), &table, Timer::untimed(&Signals::default()), None);
    worker.iteration = Depth(8);
    descend(&mut worker, game(fen, line).moves(), test)
}

/// A null-window node, with its static score taken.
fn node(worker: &mut Searcher, beta: i32, depth: i32) -> Node {
    let mut node =
        Node::new(Window::at_least(Score(beta)), Depth(depth), worker.position().in_check());
    worker.static_eval(&mut node);
    node
}

fn mv(worker: &Searcher, text: &str) -> Move {
    worker.position().parse_uci(text).unwrap()
}

fn picked(worker: &mut Searcher) -> Vec<String> {
    let mut list = worker.lists.open();
    let mut picker = Picker::new(&mut list, None);
    let moves = std::iter::from_fn(|| picker.next(worker)).map(|mv| format!("{mv:?}")).collect();
    picker.close(worker);
    moves
}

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
fn deep_search_extends_a_good_looking_node_where_passing_loses_a_piece() {
    let threatened = |text, line, depth| {
        at_node(text, "4k3/2n5/3p4/8/3N4/8/8/R3K3 b - -", line, |worker| {
            let beta = worker.evaluate().0;
            let mut node = node(worker, beta, depth);
            let _ = worker.try_null_move(&mut node);
            node.threatened
        })
    };
    let text = "[quiescence]\n[null_move]\n[deep_search]\nmargin = 200";
    assert!(threatened(text, "c7e6", 2));
    assert!(!threatened(text, "c7e6", 3));
    assert!(!threatened(text, "e8d7", 2));
}

#[test]
fn a_larger_or_adaptive_r_makes_the_null_search_cheaper() {
    let cost = |text: &str, depth| {
        at_node(&format!("[quiescence]\n[null_move]\n{text}"), QUEEN_UP, "h7h6", |worker| {
            let mut node = node(worker, 0, depth);
            assert!(worker.try_null_move(&mut node).is_break());
            worker.nodes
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
                worker.try_null_move(&mut node).is_break()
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
            worker.prune_by_reverse_futility(&node).is_break()
        });
        assert_eq!(cuts, [true, false]);
    });
    at_node("[eval_razoring]\n[quiescence]", QUEEN_DOWN, "h7h6", |worker| {
        let cuts = [1, 4].map(|depth| {
            let node = node(worker, 0, depth);
            worker.razor_by_eval(&node).is_break()
        });
        assert_eq!(cuts, [true, false]);
    });
}

#[test]
fn probcut_cuts_on_a_capture_that_wins_by_a_margin() {
    at_node("[probcut]\n[quiescence]", TWO_CAPTURES, "h7h6", |worker| {
        let cuts = [200, 700].map(|beta| {
            let mut node = node(worker, beta, 6);
            worker.try_probcut(&mut node).is_break()
        });
        assert_eq!(cuts, [true, false]);
    });
}

#[test]
fn mate_distance_cuts_where_a_quicker_mate_is_known() {
    at_node("[mate_distance]", QUEEN_UP, "h7h6 a2a3", |worker| {
        let cuts = [2, 3].map(|ply| {
            let node = node(worker, Score::mate_in(Ply(ply)).0, 3);
            worker.prune_by_mate_distance(&node).is_break()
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

#[test]
fn each_move_pruning_skips_its_own_kind_of_move() {
    let skips = |text: &str, beta, moves_seen, name| {
        at_node(text, POISONED_PAWN, "h7h6", |worker| {
            let mut list = worker.lists.open();
            let (mut node, mut picker) = (node(worker, beta, 1), Picker::new(&mut list, None));
            (node.best_score, node.moves_seen) = (Score::DRAW, moves_seen);
            let (queen, bad) =
                (worker.position().moved_piece(mv(worker, "d1d2")), mv(worker, "d1d2"));
            *worker.histories.main_entry(queen, bad).unwrap() = -3000;
            (worker.prunes_move(&node, mv(worker, name), &mut picker), picker.quiets == Quiets::All)
        })
    };
    let (kept, skipped, rest_skipped) = ((false, true), (true, true), (true, false));
    assert_eq!([5, 6].map(|n| skips("[late_move_pruning]", 1, n, "d1d3")), [kept, rest_skipped]);
    assert_eq!(
        [1, 2000].map(|beta| skips("[eval_futility]", beta, 2, "d1d3")),
        [kept, rest_skipped]
    );
    assert_eq!(["d1d3", "d1d5"].map(|name| skips("[see_pruning]", 1, 2, name)), [kept, skipped]);
    assert_eq!(
        ["d1d3", "d1d2"].map(|name| skips("[history]\n[history_pruning]", 1, 2, name)),
        [kept, skipped]
    );
    assert!(!skips("[late_move_pruning]", 1, 20, "d1h5").0, "a check is followed");
}

#[test]
fn quiescence_prunings_leave_out_hopeless_and_losing_captures() {
    let nodes = |text: &str, beta| {
        at_node(&format!("[quiescence]\n{text}"), POISONED_PAWN, "h7h6", |worker| {
            worker.quiesce(Window::at_least(Score(beta)), Depth(0));
            worker.nodes - 1
        })
    };
    assert!(nodes("", 3000) > 0);
    assert_eq!(nodes("[delta_pruning]", 3000), 0);
    assert_eq!(nodes("[quiescence_see]", 3000), 0);
}

#[test]
fn captures_come_by_victim_and_losing_ones_last() {
    at_node("[mvv_lva]", TWO_CAPTURES, "h7h6", |worker| {
        assert_eq!(picked(worker)[..2], ["d1a4", "d1d5"])
    });
    at_node("[see_ordering]", TWO_CAPTURES, "h7h6", |worker| {
        assert_eq!(picked(worker).last().unwrap(), "d1d5")
    });
}

#[test]
fn staged_generation_lists_no_quiet_move_before_it_is_needed() {
    let listed = |text| {
        at_node(text, KIWIPETE, "", |worker| {
            Picker::new(&mut worker.lists.open(), None).next(worker);
            worker.lists.open()
        })
    };
    assert_eq!((listed(""), listed("[staged_generation]")), (48, 8));
}

#[test]
fn a_cutoff_brings_its_move_forward_and_a_penalty_sends_failures_back() {
    for text in ["[killers]", "[history]", "[continuation_history]", "[history]\npenalty = true"] {
        at_node(text, QUEEN_UP, "h7h6", |worker| {
            let (node, first) = (node(worker, 0, 5), picked(worker).remove(0));
            let tried = [mv(worker, &first)].into_iter().collect();
            worker.learn_from_cutoff(&node, mv(worker, "b1c3"), &tried);
            let order = picked(worker);
            assert_eq!(order[0], "b1c3", "{text}");
            assert_eq!(order[19] == first, text.contains("penalty"), "{text}");
        });
    }
}

#[test]
fn gravity_bounds_the_history_and_keeps_it_between_searches() {
    let learnt = |text| {
        at_node(text, QUEEN_UP, "h7h6", |worker| {
            let (node, mv) = (node(worker, 0, 20), mv(worker, "b1c3"));
            (0..500).for_each(|_| worker.learn_from_cutoff(&node, mv, &Default::default()));
            worker.age_history();
            worker.history_of(mv)
        })
    };
    assert!((16_000..=16_384).contains(&learnt("[history]\n[history_gravity]")));
    assert_eq!(learnt("[history]"), 0);
}

#[test]
fn the_history_layouts_tell_different_movers_apart() {
    fn shares_a_row<H: QuietHistory>(other: &str) -> bool {
        let row = |fen: &str| {
            let position = position(&format!("7k/8/8/8/8/8/{fen} w - -"));
            let mv = position
                .legal_moves()
                .into_iter()
                .find(|mv| format!("{mv:?}").ends_with("d3"))
                .unwrap();
            H::row(position.moved_piece(mv), mv)
        };
        row("8/K2R4") == row(other)
    }
    let (other_origin, other_man) = ("3R4/K7", "8/K2Q4");
    assert_eq!([other_origin, other_man].map(shares_a_row::<PieceTo>), [true, false]);
    assert_eq!([other_origin, other_man].map(shares_a_row::<FromTo>), [false, true]);
    assert_eq!([other_origin, other_man].map(shares_a_row::<PieceFromTo>), [false, false]);
}

#[test]
fn corrections_move_the_static_score_towards_what_searches_found() {
    at_node("[correction_history]", QUEEN_UP, "h7h6", |worker| {
        let (raw, mut node) = (worker.evaluate(), node(worker, 0, 8));
        node.best_score = raw + 100;
        (0..4).for_each(|_| worker.learn_correction(&node));
        assert!((raw + 20..raw + 150).contains(&worker.corrected(raw)));
    });
}

#[test]
fn a_stored_bound_improves_the_static_score_and_improving_looks_two_plies_back() {
    at_node("[tt]\n[tt_eval]\n[improving]", QUEEN_UP, "h7h6 a2a3 h6h5", |worker| {
        let mut node = node(worker, 0, 8);
        for (bound, earlier, improved) in [(Bound::Lower, 0, true), (Bound::Upper, 5000, false)] {
            worker.frames.at(Ply(1)).eval = Some(Score(earlier));
            node.entry = Entry::new(None, Score(2000), bound, Depth(1), worker.ply);
            worker.static_eval(&mut node);
            assert_eq!((node.eval == Some(Score(2000)), node.improving), (improved, improved));
        }
    });
}

#[test]
fn reductions_grow_with_depth_and_lateness_and_shrink_with_history() {
    at_node("[late_move_reductions]\n[lmr_adjustments]", QUEEN_UP, "h7h6", |worker| {
        let quiet = mv(worker, "a2a3");
        let mut plies = |depth, moves_seen, history, cut_node| {
            let node = Node { moves_seen, cut_node, ..node(worker, 0, depth) };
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
    at_node("[late_move_reductions]\n[hindsight]", QUEEN_UP, "h7h6", |worker| {
        let mut depth = |reduction, loss| {
            let mut node = node(worker, 0, 5);
            worker.frames.at(Ply(0)).eval = node.eval.map(|eval| -eval + loss);
            worker.frames.at(Ply(1)).reduction = reduction;
            worker.reconsider_reduction(&mut node);
            node.depth.0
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
fn an_attacked_piece_flees_first_and_walks_into_attack_last() {
    at_node("[attack_ordering]", "4k3/8/1p6/2p5/8/1N6/8/4K3 b - -", "c5c4", |worker| {
        worker.survey_attacks();
        assert!(picked(worker)[..4].iter().all(|mv| mv.starts_with("b3")));
    });
    at_node("[attack_ordering]", "4k3/8/8/2p5/8/1N6/8/4K3 b - -", "e8e7", |worker| {
        worker.survey_attacks();
        assert_eq!(picked(worker).last().unwrap(), "b3d4");
    });
}

#[test]
fn attack_history_tells_a_flight_from_the_same_move_made_at_leisure() {
    at_node("[attack_history]", "4k3/8/8/2p5/8/1N6/8/4K3 b - -", "", |worker| {
        let mut history_after = |name, learns| {
            let step = worker.with_move(mv(worker, name), |worker| {
                let (node, flight) = (node(worker, 0, 5), mv(worker, "b3d2"));
                worker.survey_attacks();
                if learns {
                    worker.learn_from_cutoff(&node, flight, &Default::default());
                }
                worker.history_of(flight)
            });
            step.continue_value().unwrap()
        };
        assert_eq!([history_after("c5c4", true), history_after("e8e7", false)], [25, 0]);
    });
}

#[test]
fn an_unexpected_fail_low_rewards_the_move_before() {
    at_node("[history]\n[fail_low_bonus]", QUEEN_UP, "h7h6", |worker| {
        let (pawn, push) = worker.frame().prev_move.unwrap();
        let rewards = [false, true].map(|cut_node| {
            let node = Node { cut_node, ..node(worker, 0, 5) };
            worker.learn_from_fail_low(&node);
            *worker.histories.main_entry(pawn, push).unwrap()
        });
        assert_eq!(rewards, [0, 25]);
    });
}

#[test]
fn root_moves_follow_what_the_history_has_learnt() {
    at_node("[history]\n[root_ordering]", Variant::Chess.start_fen(), "", |worker| {
        let mut moves = crate::search::root_moves::RootMoves::new();
        worker.list_root_moves(&[], &mut moves);
        let (node, last) = (node(worker, 0, 5), moves[19].mv());
        worker.learn_from_cutoff(&node, last, &Default::default());
        worker.reorder_root_moves(&mut moves);
        assert_eq!(moves[0].mv(), last);
    });
}

#[test]
fn with_no_table_move_a_node_is_reduced_or_searched_for_one() {
    at_node("[tt]\n[internal_reduction]\n[internal_deepening]", TWO_CAPTURES, "h7h6", |worker| {
        let mut node = Node::new(Window::FULL, Depth(5), false);
        worker.reduce_internally(&mut node);
        assert_eq!(node.depth, Depth(4));
        let _ = worker.deepen_internally(&mut node);
        worker.reduce_internally(&mut node);
        assert_eq!((node.tt_move, node.depth), (Some(mv(worker, "d1a4")), Depth(4)));
    });
}

#[test]
fn the_singular_test_extends_an_only_move_and_cuts_or_reduces_when_there_are_rivals() {
    let verdict = |text: &str, fen, name, score, beta| {
        at_node(
            &format!("[quiescence]\n[tt]\n[singular_extension]\n{text}"),
            fen,
            "h7h6",
            |worker| {
                let (mut node, mv) = (node(worker, beta, 7), mv(worker, name));
                node.entry = Entry::new(Some(mv), Score(score), Bound::Lower, Depth(6), worker.ply);
                worker.test_singularity(&node, mv).continue_value()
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

#[test]
fn a_settled_best_move_shortens_the_soft_limit() {
    at_node(
        "[soft_time]\n[node_share]\n[move_stability]",
        Variant::Chess.start_fen(),
        "",
        |worker| {
            let mut best = worker.deepen(&to_depth(2), |_, _, _| ()).unwrap();
            worker.nodes = 1000;
            let shares = [300, 900].map(|nodes| {
                best.nodes = nodes;
                worker.node_share_percent(&best)
            });
            assert_eq!(shares, [162, 81]);
            assert_eq!(
                [0, 1, 2, 10].map(|held| worker.stability_percent(held)),
                [180, 130, 105, 80]
            );
        },
    );
}
