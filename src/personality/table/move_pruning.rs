family! { $move_pruning "Pruning single moves"

    /// Skip the remaining quiet moves once enough moves have been tried.
    ///
    /// With good move ordering, a late quiet move near the horizon is almost never the best.
    ///
    /// Known as: late move pruning (LMP), move-count pruning.
    heuristic late_move_pruning: LateMovePruning, uses(Improving) {
        /// Moves tried at depth 0.
        moves: i32 = 3, range(1, 30), tune(1);
        /// Moves added, as a percentage of depth squared.
        growth_percent: i32 = 100, range(10, 400), tune(25);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 8, range(1, 127);
    }

    /// Let late move pruning begin later for a move with a good history, and sooner for a bad one.
    ///
    /// Quiet moves come in the order of their history, so the history of this one also says how
    /// little to hope from the rest.
    ///
    /// Known as: history-adjusted LMP.
    heuristic history_lmp: HistoryLmp, needs("late_move_pruning"), needs("history") {
        /// One move more for this much history.
        divisor: i32 = 4000, range(16, 65536), tune(1000);
    }

    /// Skip moves that lose too much by static exchange.
    ///
    /// A sacrifice needs depth to pay off, so the loss that is tolerated grows with the depth that
    /// is left.
    ///
    /// Known as: SEE pruning.
    heuristic see_pruning: SeePruning {
        /// The loss allowed to a quiet move, per ply of depth.
        quiet_margin: i32 = 60, range(0, 300), tune(15);
        /// The loss allowed to a capture, per ply of depth.
        capture_margin: i32 = 100, range(0, 300), tune(25);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 7, range(1, 127);
    }

    /// Never prune a quiet check that loses little by static exchange, if its turn comes.
    ///
    /// The static score and history say little about a check. It is still lost if the quiet moves
    /// are skipped before its turn, so this works best with `check_ordering`. It acts only below
    /// `search.check_depth`.
    ///
    /// Known as: the check exemption from futility pruning.
    heuristic safe_checks: SafeChecks,
        acts_with(
            "late_move_pruning.enabled=true", "eval_futility.enabled=true",
            "history_pruning.enabled=true", "see_pruning.enabled=true"
        )
    {
        /// The loss allowed, per ply of depth.
        margin_per_depth: i32 = 75, range(0, 300), tune(25);
        /// The least depth at which it applies.
        min_depth: i32 = 2, range(1, 127);
    }

    /// Widen the futility and SEE margins of a quiet move with a good history, and narrow a bad one's.
    ///
    /// Those margins grow with the depth that is left after the move's reduction, and history
    /// changes that reduction.
    ///
    /// Known as: history-adjusted LMR depth.
    heuristic history_depth: HistoryDepth,
        needs("history"),
        acts_with("eval_futility.enabled=true", "see_pruning.enabled=true")
    {
        /// The margins of one ply more for this much history.
        divisor: i32 = 10000, range(16, 65536), tune(2500);
    }

    /// Skip quiet moves with a very bad history.
    ///
    /// A move that has failed again and again elsewhere is unlikely to succeed here. Only a malus
    /// can make a history negative.
    ///
    /// Known as: history pruning.
    heuristic history_pruning: HistoryPruning,
        needs("history"),
        acts_with(
            "history.penalty=true",
            "continuation_history.penalty=always",
            "attack_history.penalty=always"
        )
    {
        /// How far below zero the history must be, per ply of depth.
        threshold: i32 = 2000, range(1, 16000), tune(600);
        /// The least depth at which it applies.
        min_depth: i32 = 1, range(1, 127);
        /// The greatest depth at which it applies.
        max_depth: i32 = 4, range(1, 127);
    }
}
