//! Move ordering and the histories.

use super::*;
use crate::personality::HistoryVariant;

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
            let first = picked(worker).remove(0);
            cut_after(worker, &first, "b1c3", 5);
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
            let node = node(worker, 0, 20);
            let mv = mv(worker, "b1c3");
            (0..500).for_each(|_| worker.update_cutoff_history(&node, mv, &Default::default()));
            let root = *worker.position();
            worker.state.clear(&worker.p, &root);
            worker.history_of(mv)
        })
    };
    assert!((16_000..=16_384).contains(&learnt("[history]\n[history_gravity]")));
    assert_eq!(["[history]", "[history]\n[history_gravity]\npersist = false"].map(learnt), [0, 0]);
}

#[test]
fn the_history_layouts_tell_different_movers_apart() {
    fn shares_a_row(variant: HistoryVariant, other: &str) -> bool {
        let row = |fen: &str| {
            let position = position(&format!("7k/8/8/8/8/8/{fen} w - -"));
            let mv = position
                .legal_moves()
                .into_iter()
                .find(|mv| format!("{mv:?}").ends_with("d3"))
                .unwrap();
            AnyHistory::row(variant, position.moved_piece(mv), mv)
        };
        row("8/K2R4") == row(other)
    }
    let other_origin = "3R4/K7";
    let other_piece = "8/K2Q4";
    let shares = |variant| [other_origin, other_piece].map(|other| shares_a_row(variant, other));
    assert_eq!(shares(HistoryVariant::PieceTo), [true, false]);
    assert_eq!(shares(HistoryVariant::FromTo), [false, true]);
    assert_eq!(shares(HistoryVariant::PieceFromTo), [false, false]);
}

#[test]
fn an_attacked_piece_flees_first_and_walks_into_attack_last() {
    at_node("[attack_ordering]", "4k3/8/1p6/2p5/8/1N6/8/4K3 b - -", "c5c4", |worker| {
        worker.find_attacked_squares();
        assert!(picked(worker)[..4].iter().all(|mv| mv.starts_with("b3")));
    });
    at_node("[attack_ordering]", "4k3/8/8/2p5/8/1N6/8/4K3 b - -", "e8e7", |worker| {
        worker.find_attacked_squares();
        assert_eq!(picked(worker).last().unwrap(), "b3d4");
    });
}

#[test]
fn attack_history_tells_a_flight_from_the_same_move_made_at_leisure() {
    at_node("[attack_history]", "4k3/8/8/2p5/8/1N6/8/4K3 b - -", "", |worker| {
        let mut history_after = |name, learns| {
            let step = worker.with_move(mv(worker, name), |worker| {
                let node = node(worker, 0, 5);
                let flight = mv(worker, "b3d2");
                worker.find_attacked_squares();
                if learns {
                    worker.update_cutoff_history(&node, flight, &Default::default());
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
    at_node("[history]\n[fail_low_bonus]", QUEEN_UP, "", |worker| {
        let rewards = [false, true].map(|cut_node| {
            after(worker, "h7h6", |worker| {
                let node = Node { cut_node, ..node(worker, 0, 5) };
                worker.update_fail_low_history(&node);
            });
            worker.history_of(mv(worker, "h7h6"))
        });
        assert_eq!(rewards, [0, 25]);
    });
}

#[test]
fn each_history_table_has_a_malus_of_its_own() {
    let malus = |text| {
        at_node(text, QUEEN_UP, "h7h6", |worker| {
            worker.find_attacked_squares();
            cut_after(worker, "a2a3", "b1c3", 5);
            worker.history_of(mv(worker, "a2a3"))
        })
    };
    assert_eq!(malus("history.penalty = true\n[attack_history]"), -50);
    assert_eq!(malus("history.penalty = true\nattack_history.penalty = 'never'"), -25);
    assert_eq!(malus("[history]\n[attack_history]"), 0);
    assert_eq!(malus("continuation_history.penalty = 'always'"), -25);
}

#[test]
fn a_cutoff_that_the_static_score_did_not_foresee_counts_a_ply_deeper() {
    let bonus = |fen| {
        at_node("[history]\n[surprise_bonus]", fen, "h7h6", |worker| {
            cut_after(worker, "a2a3", "b1c3", 5);
            worker.history_of(mv(worker, "b1c3"))
        })
    };
    assert_eq!([QUEEN_UP, QUEEN_DOWN].map(bonus), [25, 36]);
}

#[test]
fn a_sacrifice_that_has_often_cut_is_tried_early() {
    let text = "[see_ordering]\n[capture_history]\n[dynamic_see]\nhistory_divisor = 2";
    at_node(text, POISONED_PAWN, "h7h6", |worker| {
        assert_eq!(picked(worker).last().unwrap(), "d1d5");
        cut_after(worker, "d1d2", "d1d5", 50);
        assert_eq!(picked(worker)[0], "d1d5");
    });
}

#[test]
fn a_check_comes_first_unless_it_loses_material() {
    let checks_first =
        |fen| at_node("[check_ordering]", fen, "a7a6", |worker| picked(worker).remove(0) == "g4f6");
    assert!(checks_first("4k3/p7/8/8/6N1/8/8/K7 b - -"));
    assert!(!checks_first("4k3/p5p1/8/8/6N1/8/8/K7 b - -"));
}

#[test]
fn a_first_move_that_cuts_near_the_horizon_gains_no_history() {
    let bonus = |(move_count, depth)| {
        at_node("[history]\n[easy_cutoffs]", QUEEN_UP, "h7h6", |worker| {
            let node = Node { move_count, ..node(worker, 0, depth) };
            let mv = mv(worker, "b1c3");
            worker.update_cutoff_history(&node, mv, &Default::default());
            worker.history_of(mv)
        })
    };
    assert_eq!([(1, 2), (2, 2), (1, 3)].map(bonus), [0, 4, 9]);
}

#[test]
fn the_malus_is_a_percentage_of_the_bonus() {
    let text = "history.penalty = true\nhistory_gravity.malus_percent = 150";
    at_node(text, QUEEN_UP, "h7h6", |worker| {
        cut_after(worker, "a2a3", "b1c3", 5);
        assert_eq!(["b1c3", "a2a3"].map(|name| worker.history_of(mv(worker, name))), [1250, -1875]);
    });
}
