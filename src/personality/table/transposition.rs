family! { $transposition "The transposition table"

    /// The transposition table.
    ///
    /// Many move orders lead to the same position, and each iteration revisits the positions of the
    /// last. A stored bound can settle a node at once, and a stored best move is the best guess at
    /// what to try first.
    ///
    /// Known as: transposition table (TT), hash table.
    heuristic tt: Tt {
        /// Adjacent slots examined per access.
        probes: i32 = 4, range(1, 16), step(1), when("tt.layout", ["wide"]);
        /// Read at this depth and above; 0 is the horizon.
        read_depth: i32 = -1, range(-127, 127), step(1);
        /// Write at this depth and above.
        write_depth: i32 = -1, range(-127, 127), step(1);
        /// Let a stored bound cut where the window is open too, not only on null windows.
        cut_on_pv: bool = true;
        /// Replace entries left by earlier searches first.
        ageing: bool = true;
        /// Fetch a child's slots into the cache as soon as its key is known.
        prefetch: bool = false, speed_only();
        /// Slots of 16 bytes with the whole key, or three to 32 bytes with 21 bits of it.
        layout: TtLayout = Wide;
        /// Store a new static score at once, since pruning may end the node before it stores.
        store_eval: bool = false;
    }

    /// Prune on the table's score instead of the static one where its bound is the better guess.
    ///
    /// A search has seen more than the evaluation can, so its score makes the pruning decisions
    /// more accurate.
    ///
    /// Known as: TT-adjusted static evaluation.
    heuristic tt_eval: TtEval, needs("tt") {}

    /// Reduce and prune less at a position that was once on the principal variation.
    ///
    /// Such a position is nearly good enough to be played, so a small error there changes the move.
    ///
    /// Known as: ttPv.
    heuristic former_pv: FormerPv,
        needs("tt"), needs("late_move_reductions"), when("tt.layout", ["dense"])
    {
        /// Hundredths of a ply less of late move reduction.
        reduction_percent: i32 = 75, range(0, 300), tune(30);
        /// Leave out reverse futility pruning there.
        spare_node: bool = true;
    }

    /// Cut when a somewhat shallower entry of the table is far above beta.
    ///
    /// The few plies that the entry lacks are unlikely to bring so high a score back down.
    ///
    /// Known as: small ProbCut.
    heuristic tt_probcut: TtProbcut, needs("tt") {
        /// How far above beta the entry must be.
        margin: i32 = 250, range(25, 1000), tune(60);
        /// The entry may be this much shallower.
        depth_slack: i32 = 3, range(1, 8);
    }
}
