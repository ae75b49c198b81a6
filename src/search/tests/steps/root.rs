//! The root and the clock.

use super::*;

#[test]
fn root_moves_follow_what_the_history_has_learnt() {
    at_node("[history]\n[root_ordering]", Variant::Chess.start_fen(), "", |worker| {
        let mut moves = crate::search::root_moves::RootMoves::new();
        worker.list_root_moves(&[], &mut moves);
        let node = node(worker, 0, 5);
        let last = moves[19].mv();
        worker.update_cutoff_history(&node, last, &Default::default());
        worker.reorder_root_moves(&mut moves);
        assert_eq!(moves[0].mv(), last);
    });
}

#[test]
fn a_settled_best_move_shortens_the_soft_limit() {
    // The limits after four iterations with one best move, which has this share of the nodes.
    let soft_limits = |text: &str, share: u64| {
        at_node(&format!("[soft_time]\n{text}"), Variant::Chess.start_fen(), "", |worker| {
            let mut best = worker.iterative_deepening(&to_depth(3), |_, _| ()).unwrap();
            best.nodes = (share * worker.nodes()).div_ceil(100);
            let clock =
                PlayerClock { remaining: Duration::from_secs(2200), ..PlayerClock::default() };
            let limits = SearchLimits { clock: Some(clock), ..SearchLimits::default() };
            let p = &worker.p;
            let root = *worker.position();
            worker.timer =
                TimeManager::new(&limits, &Signals::default(), p.soft_time(), p.time_extension());
            worker.state.clear(p, &root);
            worker.iteration = Depth(8);
            [(); 4].map(|()| {
                assert!(worker.has_time_to_deepen(&best));
                worker.timer.soft_limit().unwrap().as_secs()
            })
        })
    };
    assert_eq!(soft_limits("", 30), [100; 4]);
    assert_eq!([30, 90].map(|share| soft_limits("[node_share]", share)[0]), [162, 81]);
    assert_eq!(soft_limits("[move_stability]", 30), [180, 130, 105, 92]);
}

#[test]
fn the_window_is_centred_on_the_mean_of_a_moves_scores() {
    at_node("[aspiration]\n[mean_aspiration]", QUEEN_UP, "", |worker| {
        let mut best = worker.iterative_deepening(&to_depth(1), |_, _| ()).unwrap();
        let centres = [100, 20, 100].map(|score| {
            best.score = Score(score);
            worker.aspiration_centre(&best).0
        });
        assert_eq!(centres, [100, 60, 80]);
    });
}
