family! { $static_score "The static score"

    /// Learn the static evaluation's error for each pawn structure and piece placement.
    ///
    /// The evaluation errs in the same way in similar positions. Averaging the difference between
    /// search results and static scores, and adding it back, removes part of that error.
    ///
    /// Known as: correction history, corrhist.
    heuristic correction_history: CorrectionHistory, uses(StaticEval, PrevMove) {
        /// Weight of the error learnt for the pawn structure.
        pawn_percent: i32 = 60, range(0, 200), tune(20);
        /// Weight of the error learnt for each side's pieces.
        piece_percent: i32 = 40, range(0, 200), tune(15);
        /// Weight of the error learnt for the material on the board.
        material_percent: i32 = 30, range(0, 200), tune(15);
        /// Weight of the error learnt for the last two moves.
        continuation_percent: i32 = 0, range(0, 200), tune(15);
        /// Weight of the error learnt for the rooks, queens and kings.
        major_percent: i32 = 0, range(0, 200), tune(15);
        /// Weight of the error learnt for the last move.
        last_move_percent: i32 = 0, range(0, 200), tune(15);
        /// Weight of the error learnt for the opponent's last two moves.
        opponent_moves_percent: i32 = 0, range(0, 200), tune(15);
        /// How fast errors are learnt.
        rate_percent: i32 = 100, range(10, 400), tune(25);
    }

    /// Shrink the static score as the fifty-move counter grows.
    ///
    /// An advantage that has led to no capture or pawn move for long may not be one, and the side
    /// that has it is pushed to make progress.
    ///
    /// Known as: fifty-move scaling.
    heuristic fifty_move_scaling: FiftyMoveScaling {
        /// The score would reach zero after this many plies.
        plies: i32 = 200, range(101, 1000), tune(30);
    }

    /// Shift every static score towards the side that the last iteration favoured.
    ///
    /// The side that is ahead then avoids draws, and the side that is behind seeks them.
    ///
    /// Known as: trend, dynamic contempt, optimism.
    heuristic trend: Trend {
        /// The shift, as a percentage of the root's score.
        percent: i32 = 40, range(1, 100), tune(12);
        /// The largest shift.
        cap: i32 = 24, range(1, 200), tune(8);
    }

    /// With the static score above that of two plies ago, cut sooner, and prune and reduce moves less.
    ///
    /// A rising static score makes a fail high more likely, and a falling one makes late moves less
    /// likely to help.
    ///
    /// Known as: the improving flag.
    heuristic improving: Improving, uses(StaticEval), serves(Improving) {
        /// Hundredths of a ply more of late move reduction when not improving.
        reduction_percent: i32 = 100, range(0, 300), tune(40);
        /// Take one ply's margin off reverse futility pruning when improving.
        narrow_margin: bool = true;
        /// Halve the moves that late move pruning allows when not improving.
        halve_moves: bool = true;
    }

    /// Keep some of the positions that the search evaluates, for `selfplay --static`.
    ///
    /// They cost nothing to label, and are the very positions that a network will be asked about. So
    /// a new network can first learn from them all that the old evaluation knows.
    ///
    /// Known as: distillation of the static evaluation.
    heuristic eval_sampling: EvalSampling, not_ablated() {
        /// One evaluation in this many is kept.
        interval: i32 = 32, range(1, 1000000);
    }
}
